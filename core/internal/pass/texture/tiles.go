package texture

import (
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// UDIM numbers the unit squares of UV space from 1001, ten to a row. Each has an image, and glTF has no such
// thing; but a repeating image shows the same in every square, so a material for each tile does the same.
const (
	firstTile   = 1001
	tilesPerRow = 10
	lastTile    = 1999
)

// What programs write in place of the number.
var tileTokens = []string{"<udim>", "%(udim)d", "_mapid_", "$udim"}

// A tileName is a file's name around the number of a tile, which is 0 for a token.
type tileName struct {
	before, after string
	tile          int
}

func tileNameOf(name string) (tileName, bool) {
	for _, token := range tileTokens {
		for at := range len(name) - len(token) + 1 {
			if name[at] == token[0] && strings.EqualFold(name[at:at+len(token)], token) {
				return tileName{name[:at], name[at+len(token):], 0}, true
			}
		}
	}
	start := strings.LastIndexAny(name, `/\`)
	for at := len(name) - 5; at > start+1; at-- {
		if name[at] == '1' && strings.IndexByte("._-", name[at-1]) >= 0 && strings.IndexByte("._-", name[at+4]) >= 0 {
			if tile, _ := strconv.Atoi(name[at : at+4]); tile >= firstTile {
				return tileName{name[:at], name[at+4:], tile}, true
			}
		}
	}
	return tileName{}, false
}

func (n tileName) of(tile int) string { return n.before + strconv.Itoa(tile) + n.after }

// isTileOf tells whether SplitTiles made a material's name of another.
func isTileOf(name, whole string) bool {
	tiled, found := tileNameOf(name + ".")
	return found && tiled.before == whole+"." && tiled.after == "."
}

// withoutLaterTiles leaves one of each set of tiles in a list of files.
func withoutLaterTiles(files []string) []string {
	hasFirst := map[tileName]bool{}
	for _, file := range files {
		if name, found := tileNameOf(file); found && name.tile == firstTile {
			hasFirst[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		name, _ := tileNameOf(file)
		return name.tile > firstTile && hasFirst[tileName{name.before, name.after, firstTile}]
	})
}

type tiler struct {
	files  *fileset.Set
	log    *diag.Log
	images map[tileOfImage]*scene.Image
	pieces map[mapped]map[int]*scene.Geometry
	// clones are the materials of each one's tiles, and sets the UV set that says which a face has.
	clones map[*scene.Material]map[int]*scene.Material
	sets   map[*scene.Material]int
}

type tileOfImage struct {
	*scene.Image
	tile int
}

type mapped struct {
	*scene.Geometry
	uvSet int
}

// SplitTiles gives the faces of a material with UDIM images a material for each tile.
func SplitTiles(s *scene.Scene, files *fileset.Set, log *diag.Log) {
	materials := slices.DeleteFunc(s.Materials(), func(m *scene.Material) bool { return !slices.ContainsFunc(m.AllTextures(), mayBeTiled) })
	if len(materials) == 0 {
		return
	}
	t := tiler{files, log, map[tileOfImage]*scene.Image{}, map[mapped]map[int]*scene.Geometry{}, map[*scene.Material]map[int]*scene.Material{}, map[*scene.Material]int{}}
	users := map[*scene.Material][]*scene.Geometry{}
	for _, p := range s.Primitives() {
		users[p.Material] = append(users[p.Material], p.Geometry)
	}
	for _, m := range materials {
		t.clone(m, users[m])
	}
	for _, shown := range s.Meshes() {
		var primitives []*scene.Primitive
		for _, p := range shown.Primitives {
			primitives = append(primitives, t.split(p)...)
		}
		shown.Primitives = primitives
	}
}

func mayBeTiled(t *scene.Texture) bool {
	if t.Exact || t.Transform != nil || t.Image == nil {
		return false
	}
	_, found := tileNameOf(labelOf(t.Image))
	return found
}

func (t *tiler) clone(m *scene.Material, geometries []*scene.Geometry) {
	textures := slices.DeleteFunc(m.AllTextures(), func(texture *scene.Texture) bool { return !mayBeTiled(texture) })
	uvSet, used := textures[0].UVSet, map[int]bool{}
	for _, g := range geometries {
		for _, tile := range tilesOf(g, uvSet) {
			used[tile] = true
		}
	}
	tiles, isTiled := slices.Sorted(maps.Keys(used)), map[*scene.Image]bool{}
	for _, texture := range textures {
		if texture.UVSet == uvSet && t.isTiled(texture.Image, tiles) {
			isTiled[texture.Image] = true
		}
	}
	if len(isTiled) == 0 {
		return
	}
	t.clones[m], t.sets[m] = map[int]*scene.Material{}, uvSet
	for _, tile := range tiles {
		clone := m.Clone()
		if len(tiles) > 1 {
			clone.Name += "." + strconv.Itoa(tile)
		}
		for _, texture := range clone.AllTextures() {
			if isTiled[texture.Image] && texture.UVSet == uvSet {
				texture.Image, texture.Sampler.WrapU, texture.Sampler.WrapV = t.image(texture.Image, tile), 0, 0
			}
		}
		t.clones[m][tile] = clone
	}
	if len(tiles) > 1 {
		t.log.Note("udim-split", "glTF has no UDIM tiles, so the material %q became one for each of its %d tiles.", m.Name, len(tiles))
	}
}

// isTiled needs more than a number in the name, which may be a size: a token, or the image of another tile in use.
func (t *tiler) isTiled(image *scene.Image, tiles []int) bool {
	name, _ := tileNameOf(labelOf(image))
	others := slices.DeleteFunc(slices.Clone(tiles), func(tile int) bool { return tile == name.tile })
	switch {
	case name.tile == 0:
		return len(tiles) > 0
	case len(others) == len(tiles) && name.tile != firstTile:
		return false
	case slices.ContainsFunc(others, func(tile int) bool { return !isMissing(t.image(image, tile)) }):
		return true
	case name.tile == firstTile && len(others) > 0:
		t.log.WarnAbout("udim-tiles-missing", 1, labelOf(image),
			"{} is named like the first of a set of UDIM tiles, but no other was found, so it repeats. If there are more, add them.")
	}
	return false
}

func (t *tiler) image(named *scene.Image, tile int) *scene.Image {
	name, _ := tileNameOf(labelOf(named))
	if name.tile == tile {
		return named
	}
	key := tileOfImage{named, tile}
	if t.images[key] == nil {
		image := &scene.Image{Name: fileset.Stem(name.of(tile)), Referrer: named.Referrer}
		if named.File != "" {
			image.Referrer, image.Paths = named.File, []string{path.Base(name.of(tile))}
		}
		for _, spelling := range named.Paths {
			if name, found := tileNameOf(spelling); found && named.File == "" {
				image.Paths = append(image.Paths, name.of(tile))
			}
		}
		image.File, _ = t.files.Find(image.Referrer, image.Paths...)
		t.images[key] = image
	}
	return t.images[key]
}

// tilesOf returns the tile under the middle of each triangle. What lies outside all of them counts as the first.
func tilesOf(g *scene.Geometry, uvSet int) []int {
	uvs, corners := g.Values(scene.TexCoord, uvSet), g.Mode.Corners()
	tiles := slices.Repeat([]int{firstTile}, g.IndexCount()/corners)
	for i := 0; i < len(tiles) && uvs != nil; i++ {
		var u, v float64
		for _, vertex := range g.EnsureIndices()[i*corners:][:corners] {
			if at := int(vertex) * 2; at+1 < len(uvs) {
				u, v = u+float64(uvs[at]), v+float64(uvs[at+1])
			}
		}
		column, row := math.Floor(u/float64(corners)), math.Floor(1-v/float64(corners))
		if column >= 0 && column < tilesPerRow && row >= 0 && firstTile+column+tilesPerRow*row <= lastTile {
			tiles[i] += int(column) + tilesPerRow*int(row)
		}
	}
	return tiles
}

func (t *tiler) split(p *scene.Primitive) (primitives []*scene.Primitive) {
	clones := t.clones[p.Material]
	if clones == nil {
		return []*scene.Primitive{p}
	}
	key := mapped{p.Geometry, t.sets[p.Material]}
	if t.pieces[key] == nil {
		t.pieces[key] = mesh.Partition(p.Geometry, tilesOf(p.Geometry, key.uvSet))
	}
	for _, tile := range slices.Sorted(maps.Keys(t.pieces[key])) {
		piece := *p
		piece.Geometry, piece.Material = t.pieces[key][tile], clones[tile]
		primitives = append(primitives, &piece)
	}
	return primitives
}
