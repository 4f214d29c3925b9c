package enginemesh

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"path"
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Sniff reports whether a file has the magic and the exact size of one of the layouts.
func Sniff(head []byte, size int64) bool { return recognize(head, size) != nil }

// Read reads a .mesh file of any layout. The image named like it becomes its base colour.
func Read(files *fileset.Set, file string, log *diag.Log) (*scene.Scene, error) {
	largest := layouts[len(layouts)-1].fileSize(maxIndices, maxIndices)
	data, size, err := files.Head(file, int64(largest))
	if err != nil {
		return nil, err
	}
	l := recognize(data, size)
	if l == nil {
		return nil, whyNot(data, size)
	}
	g, err := l.decode(data, log)
	if err != nil {
		return nil, err
	}
	stored, _, _ := bytes.Cut(data[magicSize:][:l.nameSize], []byte{0})
	name := cmp.Or(string(stored), fileset.Stem(file))
	primitive := &scene.Primitive{Geometry: g}
	if image, found := imageBeside(files, file); found && g.Sets(scene.TexCoord) > 0 {
		log.Guess("texture-by-name", "texture", "baseColor="+path.Base(image),
			"A .mesh file names no texture, so %q, which is named like it, was taken as its base colour.", diag.File(path.Base(image)))
		primitive.Material = scene.NewMaterial(fileset.Stem(image))
		primitive.Material.Textures[scene.BaseColorSlot] = &scene.Texture{Image: &scene.Image{Name: fileset.Stem(image), File: image}}
	}
	plain.GuessAsStored(log, ".mesh")
	log.Guess("handedness", "mirror", "", "A .mesh file does not say whether it is mirrored, so it was read as stored. "+
		"The engine's Blender script mirrors models; %v undoes that.", diag.Flag("mirror", "z"))
	return &scene.Scene{Name: fileset.Stem(file), Roots: []*scene.Node{plain.Node(name, primitive)}}, nil
}

func whyNot(head []byte, size int64) error {
	var sizes []diag.Text
	var vertices, indices int
	for _, l := range layouts {
		if v, i, ok := l.counts(head); ok {
			vertices, indices = v, i
			sizes = append(sizes, diag.Say("%d bytes in the %s layout", l.fileSize(v, i), l.name))
		}
	}
	switch {
	case sizes != nil:
		return diag.Malformed("it is cut short, or had more than the format's %d indices: its header counts %d vertices and "+
			"%d indices, which take %s, but it has %d", maxIndices, vertices, indices, diag.Join("%v or %v", sizes...), size)
	case size < magicSize || bytes.EqualFold(head[:magicSize], []byte("mesh")):
		return diag.Malformed("it is cut short or damaged within its header")
	}
	return diag.Unsupported(`it is no .mesh file of cpp-game-engine-book, which starts with "mesh" or "Mesh". ` +
		"Ogre, Godot, Roblox and others use the extension for formats of their own; export glTF, FBX or OBJ from them")
}

func (l *layout) decode(data []byte, log *diag.Log) (*scene.Geometry, error) {
	vertices, indices, _ := l.counts(data)
	g := &scene.Geometry{Streams: slices.Clone(l.fields)}
	at, stride := l.headerSize(), l.vertexSize()
	for i := range g.Streams {
		stream := &g.Streams[i]
		stream.Values = readField(data[min(at, len(data)):], stride, stream.Width, vertices)
		at += 4 * stream.Width
	}
	g.Indices = readTriangles(data[len(data)-2*indices:], vertices)
	if len(g.Indices) == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, "it has no triangles: none of its %d indices join its %d vertices", indices, vertices)
	}
	log.Warn("bad-polygon", (indices-len(g.Indices)+2)/3,
		"Dropped triangles that are incomplete or refer to vertices the file does not have. Export the model again.")

	// The format has no way to leave a field out.
	plain.DropWhite(g)
	for _, semantic := range []scene.Semantic{scene.TexCoord, scene.Normal} {
		if !slices.ContainsFunc(g.Values(semantic, 0), func(value float32) bool { return value != 0 }) {
			plain.Drop(g, semantic)
		}
	}
	flipV(g.Values(scene.TexCoord, 0))
	return g, nil
}

func readField(data []byte, stride, width, count int) []float32 {
	values := make([]float32, 0, width*count)
	for vertex := range count {
		for i := range width {
			values = append(values, math.Float32frombits(binary.LittleEndian.Uint32(data[vertex*stride+4*i:])))
		}
	}
	return values
}

func readTriangles(data []byte, vertices int) []uint32 {
	indices := make([]uint32, 0, len(data)/2)
	for ; len(data) >= 6; data = data[6:] {
		a, b, c := binary.LittleEndian.Uint16(data), binary.LittleEndian.Uint16(data[2:]), binary.LittleEndian.Uint16(data[4:])
		if int(max(a, b, c)) < vertices {
			indices = append(indices, uint32(a), uint32(b), uint32(c))
		}
	}
	return indices
}

// imageBeside finds "chair.png" for "chair.mesh" and for "chair.seat.mesh", which is how Write names its files.
func imageBeside(files *fileset.Set, file string) (string, bool) {
	stem := fileset.Stem(file)
	for _, name := range []string{stem, fileset.Stem(stem)} {
		if image, found := files.Find(file, name+".png"); found && path.Dir(image) == path.Dir(file) {
			return image, true
		}
	}
	return "", false
}
