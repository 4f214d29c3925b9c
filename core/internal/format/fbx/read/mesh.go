package read

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A geometryUse is what the instances of a geometry have in common.
type geometryUse struct {
	// baked is the placement that all have, which then goes into the vertices. Otherwise it is inPlace.
	baked     placement
	materials int // the most that an instance has
	// forms has one entry, unless instances lie under roots that fold different scales away.
	forms []*form
}

// A form is a geometry made into vertices.
type form struct {
	inner float64
	baked vmath.Mat4 // takes the geometry's points to the vertices
	// origin is zero, or for far geometry the point from which the vertices are measured.
	origin  vmath.Vec3
	parts   []mesh.Part
	points  int
	uvNames []string
	shapes  *shapeSet
	binding *binding
	meshes  map[string]*scene.Mesh // by their materials
}

func (r *reader) addMesh(n *node) {
	geometry := n.model.Part("Geometry")
	if geometry == nil || r.allowance < 0 {
		return
	}
	if geometry.Kind != "Mesh" && geometry.Kind != "Line" && geometry.Kind != "" {
		r.log.WarnAbout("nurbs-skipped", 1, n.model.Name, "The NURBS or patch geometry of {} was left out. Convert it to polygons before you export.")
		return
	}
	use := r.useOf(geometry, n)
	f := r.formOf(geometry, use, n)
	if len(f.parts) == 0 {
		return
	}
	n.holder = n.out
	placed := n.placement
	if placed != use.baked {
		n.holder = n.addChild("_geometry")
		n.holder.Translation, n.holder.Rotation, n.holder.Scale = placed.translation.Scale(n.inner), vmath.XYZ.Rotation(placed.rotation), placed.scale
	}
	if f.origin != (vmath.Vec3{}) {
		if n.holder == n.out {
			n.holder = n.addChild("_geometry")
		}
		local := n.holder.Local()
		n.holder.Translation = local.Point(f.origin)
	}
	n.holder.Mesh = r.meshOf(f, cmp.Or(geometry.Name, n.model.Name), n.model.PartsOf("Material", ""))
	if f.binding != nil {
		unbake, _ := f.baked.Inverse()
		n.holder.Skin = r.skinOf(f.binding, n, placed.matrix().Mul(unbake))
	}
	if f.shapes != nil && n.hiddenIn == "" {
		f.shapes.holders = append(f.shapes.holders, n.holder)
	}
}

func (r *reader) useOf(geometry *object.Object, first *node) *geometryUse {
	use := r.uses[geometry]
	if use != nil {
		return use
	}
	use = &geometryUse{baked: first.placement}
	r.uses[geometry] = use
	for _, owner := range geometry.Owners {
		if n := r.nodeOf[owner.Object]; n != nil && r.afford(len(owner.Parts)/16) {
			use.materials = max(use.materials, len(owner.PartsOf("Material", "")))
			if n.placement != use.baked {
				use.baked = inPlace
			}
		}
	}
	if volume := use.baked.matrix().Determinant(); !(volume > 1e-30 && vmath.Finite(volume)) {
		use.baked = inPlace
	}
	return use
}

func (r *reader) formOf(geometry *object.Object, use *geometryUse, n *node) *form {
	if i := slices.IndexFunc(use.forms, func(f *form) bool { return f.inner == n.inner }); i >= 0 {
		return use.forms[i]
	}
	f := &form{inner: n.inner, baked: scaleMatrix(n.inner).Mul(use.baked.matrix()), meshes: map[string]*scene.Mesh{}}
	use.forms = append(use.forms, f)

	g := geometryReader{reader: r, geometry: geometry, name: n.model.Name, metres: r.space.metres * r.space.folded * n.inner}
	g.read(use.materials)
	turn := f.baked
	if origin := f.baked.Point(g.origin); g.origin != (vmath.Vec3{}) || origin.Length()*r.space.metres*r.space.folded >= plain.Far {
		f.origin, turn[12], turn[13], turn[14] = origin, 0, 0, 0
		f.baked = vmath.Compose(origin.Scale(-1), vmath.NoRotation, vmath.One).Mul(f.baked)
	}
	if turn != vmath.Identity {
		g.bake(turn)
	}
	if !r.afford(len(g.Corners) * max(0, len(g.Attributes)-8) / 4) {
		return f
	}
	f.parts = slices.DeleteFunc(mesh.Build(&g.Polygons, r.log), func(part mesh.Part) bool { return part.Group == holeGroup })
	f.points, f.uvNames = len(g.Positions)/3, g.uvNames
	f.binding = r.readBinding(geometry, f, g.name)
	f.shapes = r.readShapes(geometry, f)
	for i := range f.parts {
		f.parts[i].Points = nil
	}
	return f
}

// meshOf returns the mesh that shows a form with an instance's materials.
func (r *reader) meshOf(f *form, name string, materials []*object.Object) *scene.Mesh {
	var key []byte
	for _, material := range materials {
		key = binary.AppendUvarint(key, uint64(material.Place))
	}
	m := f.meshes[string(key)]
	if m != nil {
		return m
	}
	m = &scene.Mesh{Name: name}
	f.meshes[string(key)] = m
	if !r.afford(len(f.parts) * (4 + len(f.parts[0].Geometry.Targets))) {
		return m
	}
	for _, part := range f.parts {
		primitive := &scene.Primitive{Geometry: part.Geometry}
		if part.Group != noMaterial && len(materials) > 0 {
			// An instance with fewer materials than another uses its own again.
			primitive.Material = r.materialOf(materials[int(part.Group)%len(materials)], f.uvNames)
		}
		m.Primitives = append(m.Primitives, primitive)
	}
	if f.shapes != nil {
		m.TargetNames = f.shapes.names
		for _, weight := range f.shapes.restWeights() {
			m.Weights = append(m.Weights, float32(weight))
		}
	}
	return m
}

// A multimap lists items under small whole numbers, without a slice for each.
type multimap[T any] struct {
	starts []int32
	items  []T
}

// newMultimap calls `each` twice: to count the items and to store them. Keys out of range are left out.
func newMultimap[T any](keys int, each func(add func(key int32, item T))) multimap[T] {
	starts := make([]int32, keys+2)
	each(func(key int32, _ T) {
		if uint(key) < uint(keys) {
			starts[key+2]++
		}
	})
	for key := range keys {
		starts[key+2] += starts[key+1]
	}
	items := make([]T, starts[keys+1])
	each(func(key int32, item T) {
		if uint(key) < uint(keys) {
			items[starts[key+1]] = item
			starts[key+1]++
		}
	})
	return multimap[T]{starts[:keys+1], items}
}

func (m *multimap[T]) at(key int32) []T {
	if uint(key) >= uint(len(m.starts)-1) {
		return nil
	}
	return m.items[m.starts[key]:m.starts[key+1]]
}
