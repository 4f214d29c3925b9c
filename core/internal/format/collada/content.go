package collada

import (
	"cmp"
	"encoding/binary"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A content is an instance of a geometry, controller, camera or light, and what it has become.
type content struct {
	instance element
	isRead   bool
	shape    *shape
	mesh     *scene.Mesh
	joints   []element // of the shape's skin
	camera   *scene.Camera
	light    *scene.Light
}

type meshKey struct {
	shape     *shape
	materials string
}

func (r *reader) addContent(n *node, c *content) {
	if !c.isRead {
		r.readContent(c)
	}
	holder := n.inner
	holdApart := func(name string) {
		r.afford(len(name) / 64)
		holder = scene.NewNode(cmp.Or(name, n.name))
		n.inner.Children = append(n.inner.Children, holder)
	}
	switch {
	case c.camera != nil:
		if holder.Camera != nil {
			holdApart(c.camera.Name)
		}
		holder.Camera = c.camera
	case c.light != nil:
		if holder.Light != nil {
			holdApart(c.light.Name)
		}
		holder.Light = c.light
	case c.mesh != nil:
		if holder.Mesh != nil || c.shape.origin != (vmath.Vec3{}) {
			holdApart(c.shape.name)
			holder.Translation = c.shape.origin
		}
		if holder.Mesh = c.mesh; c.shape.skin != nil {
			holder.Skin = r.skinFor(n, c)
		}
		if m := c.shape.morph; m != nil {
			m.holders = append(m.holders, holder)
		}
	}
}

func (r *reader) readContent(c *content) {
	c.isRead = true
	switch c.instance.Name() {
	case "instance_camera":
		c.camera = readCamera(r.follow(c.instance, "url", "camera"))
		return
	case "instance_light":
		c.light = r.readLight(r.follow(c.instance, "url", "light"))
		return
	case "instance_controller":
		c.shape = r.shapeOf(r.follow(c.instance, "url", "controller", "geometry"))
	default:
		c.shape = r.shapeOf(r.follow(c.instance, "url", "geometry", "controller"))
	}
	if len(c.shape.parts) > 0 {
		c.mesh = r.meshOf(c.shape, c.instance.Child("bind_material", "technique_common"))
		c.joints = r.findJoints(c)
	}
}

// shapeOf reads a geometry, or a controller with the geometry below it.
func (r *reader) shapeOf(e element) *shape {
	if s := r.shapes[e]; s != nil {
		return s
	}
	var skin, morph element
	base := e
	for base.Name() == "controller" {
		control := cmp.Or(base.Child("skin"), base.Child("morph"))
		if control == skin || control == morph {
			r.fail(base.Malformed("the controller %q is its own source, or has no skin or morph", nameOf(base)))
			return &shape{}
		}
		latest := &morph
		if control.Name() == "skin" {
			latest = &skin
		}
		if latest.Exists() {
			r.log.WarnAbout(codeSkipped, 1, nameOf(latest.Parent()), "glTF allows a mesh one skin and one set of morphs, so the controller {} was left out.")
		}
		if *latest, base = control, r.follow(control, "source", "geometry", "controller"); !r.afford(1 << 10) {
			return &shape{}
		}
	}
	s := &shape{}
	if base.Exists() {
		// Blender writes a mesh's shape keys as a morph that nothing refers to.
		if !morph.Exists() && r.isFrom("blender") {
			if unused := r.all("morph", "source", "#"+base.Attr("id")); unused != nil {
				morph = unused[0]
			}
		}
		var positions []float32
		if s, positions = r.readGeometry(base); morph.Exists() && len(s.parts) > 0 {
			s.morph = r.readMorph(morph, s, positions)
		}
		if skin.Exists() && len(s.parts) > 0 {
			s.skin = r.readSkin(skin, s)
		}
	}
	for i := range s.parts {
		s.parts[i].Points = nil
	}
	r.shapes[e] = s
	return s
}

// meshOf returns the mesh that shows a shape with the materials that an instance binds to it.
func (r *reader) meshOf(s *shape, bindings element) *scene.Mesh {
	bound := map[string]element{}
	for binding := range bindings.Children("instance_material") {
		bound[binding.Attr("symbol")] = binding
	}
	if !r.afford(16 * len(s.parts)) {
		return nil
	}
	m := &scene.Mesh{Name: s.name, Primitives: make([]*scene.Primitive, len(s.parts))}
	var key []byte
	for i, p := range s.parts {
		binding, found := bound[p.symbol]
		// Exporters that have one material do not always spell its symbol alike, or give one.
		if !found && len(bound) == 1 && (len(s.parts) == 1 || p.symbol == "" && p.Geometry.Mode == scene.Triangles) {
			binding = bindings.Child("instance_material")
		}
		definition := r.follow(binding, "target", "material")
		if !binding.Exists() {
			definition = r.byID(p.symbol, "material")
		}
		v := r.variantOf(definition, binding, p.uvSets, s.doubleSided)
		m.Primitives[i] = &scene.Primitive{Geometry: p.Geometry, Material: v.material}
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(definition.Number())), uint64(v.number))
	}
	if same := r.meshes[meshKey{s, string(key)}]; same != nil {
		return same
	}
	if s.morph != nil && r.afford(len(s.parts)*len(s.morph.names)) {
		m.TargetNames = s.morph.names
		for _, weight := range s.morph.weights {
			m.Weights = append(m.Weights, float32(weight))
		}
	}
	r.meshes[meshKey{s, string(key)}] = m
	return m
}
