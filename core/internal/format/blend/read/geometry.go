package read

import (
	"slices"
	"strconv"

	"github.com/meshferry/meshferry/core/internal/build/blendshape"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Objects share a mesh unless they have modifiers or materials of their own.
type meshKey struct {
	data  sdna.Struct
	owner *object
}

type shownMesh struct {
	*scene.Mesh // nil without faces
	shapes      *shapeKeys
	hasLoose    bool
}

func damagedMesh(data sdna.Struct) error {
	return diag.Malformed("the file is damaged: the mesh %v counts more than the file holds", diag.Names{data.Name()})
}

func (r *reader) addMesh(o *object, data sdna.Struct, nodes []*node) {
	armature, settings := r.armatureOf(o)
	slots, hasOwn := materialSlots(o.Struct, data)
	key := meshKey{data: data}
	if armature != nil || hasOwn || len(enabledModifiers(o.Struct)) > 0 {
		key.owner = o
	}
	if r.meshes[key] == nil {
		r.meshes[key] = r.buildMesh(o, data, slots, armature)
	}
	shown := r.meshes[key]
	if shown.Mesh == nil {
		r.log.WarnAbout(facesMissing, 1, o.Name(), "The mesh of {} has no faces, so it became an empty node. Loose edges and vertices are not kept.")
		return
	}
	if o.shapes = shown.shapes; armature != nil {
		r.warnOfSkin(o, armature, settings)
		moveIntoArmature(o, armature, shown.Mesh)
	}
	for _, n := range nodes {
		if n.out.Mesh = shown.Mesh; armature != nil && r.afford(float64(40*armature.rig.size()), o.Name()) {
			n.out.Skin = skinOf(o, armature, n, shown.hasLoose)
		}
	}
}

// materialSlots also tells whether any is linked to the object instead of the mesh.
func materialSlots(object, data sdna.Struct) (slots []sdna.Struct, hasOwn bool) {
	slots = data.Array("mat").Refs(data.Int("totcol"))
	own, isOwn := object.Array("mat").Refs(object.Int("totcol")), object.Array("matbits").Bytes()
	for i := range min(len(slots), len(own)) {
		// Up to 2.49 the choice is one bit for each of sixteen slots.
		if i < len(isOwn) && isOwn[i] != 0 || !object.Has("matbits") && i < 16 && object.Flag("colbits", 1<<i) {
			slots[i], hasOwn = own[i], true
		}
	}
	return slots, hasOwn
}

func (r *reader) buildMesh(o *object, data sdna.Struct, slots []sdna.Struct, armature *object) *shownMesh {
	c := r.evaluate(o, data, armature != nil, 0)
	if len(c.Ends) == 0 || r.failure != nil {
		return &shownMesh{}
	}
	parts := mesh.Build(c.polygons(len(slots)), r.log)
	shown := &shownMesh{Mesh: &scene.Mesh{Name: data.Name(), Extras: r.extrasOf(data)}, shapes: c.shapes}
	for _, part := range parts {
		var used surface
		if int(part.Group) < len(slots) && slots[part.Group].Type() == "Material" {
			used = r.surfaceOf(slots[part.Group], c)
		}
		for set := range part.Geometry.Sets(scene.TexCoord) {
			flipV(part.Geometry.Values(scene.TexCoord, set))
		}
		r.arrangeColors(part.Geometry, c, used, o.Name())
		shown.Primitives = append(shown.Primitives, &scene.Primitive{Geometry: part.Geometry, Material: used.Material})
	}
	if addTargets(shown.Mesh, c, parts); len(c.Shapes) > 0 {
		blendshape.TurnNormals(parts, func(faces int) bool { return r.afford(float64(faces), o.Name()) })
	}
	if armature != nil {
		shown.hasLoose = r.bind(c.Mesh, parts, armature.rig, o.Name())
	}
	return shown
}

// polygons gives a face whose slot is past the last the last, as Blender does.
func (c *cage) polygons(slots int) *mesh.Polygons {
	p := &mesh.Polygons{Positions: c.Positions, Corners: c.Corners, Ends: c.Ends, Attributes: []mesh.Attribute{c.Normals()}}
	if slots > 1 {
		p.Groups = make([]int32, len(c.Materials))
		for face, slot := range c.Materials {
			p.Groups[face] = max(0, min(slot, int32(slots-1)))
		}
	}
	for _, l := range c.Layers {
		if l.Semantic != scene.Normal {
			p.Attributes = append(p.Attributes, mesh.Attribute{Stream: scene.Stream{Semantic: l.Semantic, Width: l.Width, Values: l.Values}, Domain: mesh.PerCorner})
		}
	}
	return p
}

func flipV(uvs []float32) {
	for i := 1; i < len(uvs); i += 2 {
		uvs[i] = 1 - uvs[i]
	}
}

// arrangeColors puts first the colours that tint the surface. In glTF the first always do, and in Blender only those that
// the material reads; so where it reads none, all are set aside.
func (r *reader) arrangeColors(g *scene.Geometry, c *cage, used surface, name string) {
	names := c.namesOf(scene.Color)
	if len(names) == 0 {
		return
	}
	wanted := used.colorLayer
	if wanted == "" {
		wanted = c.renderedColors
	}
	tinting := slices.Index(names, wanted)
	if used.Material == nil || used.readsColors && (tinting >= 0 || used.colorLayer == "") {
		first, other := g.Stream(scene.Color, 0), g.Stream(scene.Color, max(tinting, 0))
		*first, *other = *other, *first
		return
	}
	for set := range names {
		stream := g.Stream(scene.Color, 0)
		if stream.Semantic, stream.Name = scene.Custom, "_COLOR"; set > 0 {
			stream.Name += "_" + strconv.Itoa(set)
		}
	}
	r.log.WarnAbout(colorsUnused, 1, name, "The material of {} does not read its colour attributes, so they are kept as _COLOR, which viewers ignore. "+
		"To show them, connect a Color Attribute node to Base Color in Blender.")
}
