package threemf

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A mesh or a group with so few plain colours gets a material for each, instead of vertex colours.
const fewColors = 16

// A piece is the whole of an object's mesh, or one of the volumes that a slicer has joined in it.
type piece struct {
	setting
	primitives []*scene.Primitive
}

// A look is what the triangles of one primitive have in common.
type look struct {
	volume            int // 1 + its place, or 0 outside any
	material          *scene.Material
	hasColors, hasUVs bool
}

// A meshBuilder sorts an object's triangles by their looks.
type meshBuilder struct {
	*object
	polygons    mesh.Polygons
	looks       []look
	numberOf    map[look]int32
	colors, uvs []float32 // of each corner
	colorWidth  int
	fallback    property // the object's own
	told        map[*group]bool
	unsound     int
}

// addMeshes lets a node show the object's mesh, or a child for each of its volumes.
func (o *object) addMeshes(node *scene.Node, extruder int) {
	if o.meshes == nil {
		o.meshes = map[int][]*scene.Mesh{}
		o.buildPieces()
	}
	if extruder > len(o.part.slicer.filaments) {
		extruder = 0
	}
	if o.meshes[extruder] == nil {
		for _, p := range o.pieces {
			m := &scene.Mesh{Name: cmp.Or(p.name, node.Name)}
			for _, primitive := range p.primitives {
				shown := *primitive
				if shown.Material == nil {
					shown.Material = o.part.filament(cmp.Or(p.extruder, extruder))
				}
				m.Primitives = append(m.Primitives, &shown)
			}
			o.meshes[extruder] = append(o.meshes[extruder], m)
		}
	}
	for _, m := range o.meshes[extruder] {
		holder := node
		if len(o.pieces) > 1 {
			holder = scene.NewNode(m.Name)
			node.Children = append(node.Children, holder)
		}
		holder.Mesh = m
	}
}

func (o *object) buildPieces() {
	if len(o.rows.corners) == 0 {
		return
	}
	b := meshBuilder{
		object: o, polygons: mesh.Polygons{Positions: o.rows.positions, Corners: o.rows.corners}, colorWidth: 3,
		numberOf: map[look]int32{}, told: map[*group]bool{},
		fallback: property{int32(o.element.IntAttr("pid", -1)), [3]int32{int32(o.element.IntAttr("pindex", 0))}},
	}
	if o.part.translucent {
		b.colorWidth = 4
	}
	volumes := o.settings().volumes
	b.sortTriangles(volumes)
	o.part.log.WarnAbout(codeBadProperty, b.unsound, o.label(),
		"Triangles of {} refer to colours or materials that the file does not have, and go without. Export the model again.")

	pieces := make([]piece, 1+len(volumes))
	for i, v := range volumes {
		pieces[1+i].setting = v.setting
	}
	for _, built := range b.build() {
		l := b.looks[built.Group]
		if !l.hasUVs {
			plain.Drop(built.Geometry, scene.TexCoord)
		}
		if plain.DropWhite(built.Geometry); !l.hasColors {
			plain.Drop(built.Geometry, scene.Color)
		}
		pieces[l.volume].primitives = append(pieces[l.volume].primitives, &scene.Primitive{Geometry: built.Geometry, Material: l.material})
	}
	o.pieces = slices.DeleteFunc(pieces, func(p piece) bool {
		return len(p.primitives) == 0 || !o.part.shows(p.role, cmp.Or(p.name, o.label()))
	})
	o.rows = meshRows{}
}

func (b *meshBuilder) build() []mesh.Part {
	for _, stream := range []scene.Stream{
		{Semantic: scene.TexCoord, Width: 2, Values: b.uvs}, {Semantic: scene.Color, Width: b.colorWidth, Values: b.colors},
	} {
		if stream.Values != nil {
			b.polygons.Attributes = append(b.polygons.Attributes, mesh.Attribute{Stream: stream, Domain: mesh.PerCorner})
		}
	}
	return mesh.Build(&b.polygons, b.part.log)
}

// sortTriangles goes through the stretches in which neither the property nor the volume changes.
func (b *meshBuilder) sortTriangles(volumes []volume) {
	runs, count := b.rows.runs, len(b.rows.corners)/3
	passed := 0 // volumes
	for from, to := 0, 0; from < count; from = to {
		for len(runs) > 1 && int(runs[1].first) <= from {
			runs = runs[1:]
		}
		for passed < len(volumes) && volumes[passed].last < from {
			passed++
		}
		inVolume := 0
		if to = count; len(runs) > 1 {
			to = int(runs[1].first)
		}
		if passed < len(volumes) && volumes[passed].first <= from {
			inVolume, to = 1+passed, min(to-1, volumes[passed].last)+1
		} else if passed < len(volumes) {
			to = min(to, volumes[passed].first)
		}
		l := b.paint(runs[0].property, from, to)
		l.volume = inVolume
		b.setLook(l, from, to)
	}
}

func (b *meshBuilder) setLook(l look, from, to int) {
	number, known := b.numberOf[l]
	if !known {
		number, b.looks = int32(len(b.looks)), append(b.looks, l)
		b.numberOf[l] = number
	}
	if number == 0 {
		return
	}
	if b.polygons.Groups == nil {
		b.polygons.Groups = make([]int32, len(b.rows.corners)/3)
	}
	for triangle := from; triangle < to; triangle++ {
		b.polygons.Groups[triangle] = number
	}
}

// complete fills in what a triangle leaves to its object, or to its first corner.
func (p property) complete(fallback property) property {
	if p.entries[0] < 0 && (p.group < 0 || p.group == fallback.group) {
		p.entries[0] = fallback.entries[0]
	}
	if p.entries[0] = max(p.entries[0], 0); p.group < 0 {
		p.group = fallback.group
	}
	for corner, entry := range p.entries {
		if entry < 0 {
			p.entries[corner] = p.entries[0]
		}
	}
	return p
}

// paint gives some triangles the colours and UVs of a property, and returns their look.
func (b *meshBuilder) paint(p property, from, to int) look {
	if p = p.complete(b.fallback); p.group < 0 {
		return look{}
	}
	g, first := b.part.groups[int(p.group)], p.entries[0]
	if g == nil || int(max(first, p.entries[1], p.entries[2])) >= g.count() {
		b.unsound += to - from
		return look{}
	}
	if g.loss != nil && !b.told[g] {
		b.told[g] = true
		g.loss(b.label())
	}
	l := look{material: cmp.Or(g.textured, b.part.painted), hasColors: g.colors != nil, hasUVs: g.uvs != nil}
	if l.hasUVs && g.materials != nil {
		l.material = g.materials[first]
	} else if !l.hasUVs {
		isFlat := g.colors[first] == g.colors[p.entries[1]] && g.colors[p.entries[1]] == g.colors[p.entries[2]]
		switch {
		case g.materials != nil:
			return look{material: g.materials[first]}
		case isFlat && min(g.count(), len(b.rows.runs)) <= fewColors:
			return look{material: b.part.colorMaterial(g.colors[first])}
		}
	}
	if l.hasUVs && b.uvs == nil {
		b.uvs = make([]float32, 2*len(b.rows.corners))
	}
	if l.hasColors && b.colors == nil {
		b.colors = make([]float32, b.colorWidth*len(b.rows.corners))
	}
	for corner := 3 * from; corner < 3*to; corner++ {
		entry := p.entries[corner%3]
		if l.hasUVs {
			copy(b.uvs[2*corner:], g.uvs[entry][:])
		}
		if l.hasColors {
			shown := g.colors[entry].shown()
			for channel, value := range shown[:b.colorWidth] {
				b.colors[corner*b.colorWidth+channel] = float32(value)
			}
		}
	}
	return l
}
