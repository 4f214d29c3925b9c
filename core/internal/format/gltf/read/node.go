package read

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func (r *reader) scenes() *scene.Scene {
	def, index := r.DefaultScene()
	s := &scene.Scene{Name: def.Name, Copyright: r.Asset.Copyright, Roots: document.Pick(r.nodes, def.Nodes), Extras: extrasOf(def.Extras)}
	for i, other := range r.Scenes {
		if i != index {
			s.Alternates = append(s.Alternates, scene.Alternate{Name: other.Name, Roots: document.Pick(r.nodes, other.Nodes)})
		}
	}
	r.shown = make(map[*scene.Node]bool, len(r.nodes))
	r.show(s.Nodes())
	r.showSkeletons(s)
	return s
}

func (r *reader) show(nodes []*scene.Node) {
	for _, node := range nodes {
		r.shown[node] = true
	}
}

// showSkeletons adds the trees of joints that no scene lists, whole, so that they keep their pose.
func (r *reader) showSkeletons(s *scene.Scene) {
	visited := make([]bool, len(r.Skins))
	for i, node := range r.nodes {
		skin := r.Nodes[i].Skin
		if !r.shown[node] || !skin.Set() || visited[skin.Index()] {
			continue
		}
		visited[skin.Index()] = true
		for _, joint := range r.Skins[skin.Index()].Joints {
			if r.shown[r.nodes[joint.Index()]] {
				continue
			}
			for r.Parents[joint.Index()].Set() {
				joint = r.Parents[joint.Index()]
			}
			root := r.nodes[joint.Index()]
			s.Roots = append(s.Roots, root)
			r.show(scene.Descendants([]*scene.Node{root}))
			r.Log.WarnAbout("joint-adopted", 1, root.Name, "The skeleton {} is in no scene, and was added to the default one.")
		}
	}
}

// showAllMeshes gives a file that is only a library of meshes something to show.
func (r *reader) showAllMeshes(s *scene.Scene) {
	for i := range r.Meshes {
		node := scene.NewNode(r.Meshes[i].Name)
		node.Mesh = document.Made(r.meshes, document.RefTo(i), r.mesh)
		s.Roots = append(s.Roots, node)
	}
}

func (r *reader) furnish(node *scene.Node, def *document.Node) {
	node.Mesh = document.Made(r.meshes, def.Mesh, r.mesh)
	if node.Mesh != nil {
		node.Skin = document.Made(r.skins, def.Skin, r.skin)
		node.Weights = def.Weights
	}
	node.Camera = document.Made(r.cameras, def.Camera, r.camera)
	node.Light = document.Made(r.lights, def.Extensions.Light.Light, r.light)
	node.Extras, node.Hidden = extrasOf(def.Extras), !document.ValueOr(def.Extensions.Visibility.Visible, true)
	if def.Matrix != nil && !isComposed(vmath.Mat4(def.Matrix), node) {
		r.Log.WarnAbout("shear-dropped", 1, node.Name,
			"The matrix of node {} is more than a translation, rotation and scale, which glTF forbids. The rest was left out.")
	}
	if attributes := def.Extensions.Instancing.Attributes; len(attributes) > 0 && node.Mesh != nil {
		r.instantiate(node, attributes)
	}
}

func isComposed(m vmath.Mat4, node *scene.Node) bool {
	return m.Near(node.Local(), 1e-3*(m.Column(0).Length()+m.Column(1).Length()+m.Column(2).Length()))
}

func (r *reader) skin(index int) *scene.Skin {
	def := &r.Skins[index]
	skin := &scene.Skin{Name: def.Name, Joints: document.Pick(r.nodes, def.Joints)}
	skin.InverseBinds = slices.Repeat([]vmath.Mat4{vmath.Identity}, len(def.Joints))
	if def.InverseBindMatrices.Set() {
		values := r.sharedValues(def.InverseBindMatrices)
		for i, value := range values[:min(len(values), 16*len(def.Joints))] {
			skin.InverseBinds[i/16][i%16] = float64(value)
		}
	}
	return skin
}

func (r *reader) camera(index int) *scene.Camera {
	def := &r.Cameras[index]
	lens := cmp.Or(def.Perspective, def.Orthographic)
	if lens == nil {
		r.ok(diag.Malformed("camera %d is neither perspective nor orthographic", index))
		return nil
	}
	return &scene.Camera{
		Name: def.Name, Orthographic: def.Perspective == nil, YFov: lens.YFov, Aspect: lens.AspectRatio,
		XMag: lens.XMag, YMag: lens.YMag, Near: lens.ZNear, Far: lens.ZFar, Extras: extrasOf(def.Extras),
	}
}

func (r *reader) light(index int) *scene.Light {
	def := &r.Extensions.Lights.Lights[index]
	light := &scene.Light{
		Name: def.Name, Kind: def.Type, Color: document.ValueOr(def.Color, [3]float64{1, 1, 1}), Intensity: document.ValueOr(def.Intensity, 1),
		Range: def.Range, Extras: extrasOf(def.Extras),
	}
	if light.Kind == scene.SpotLight {
		light.InnerCone, light.OuterCone = def.Spot.InnerConeAngle, document.ValueOr(def.Spot.OuterConeAngle, math.Pi/4)
	}
	return light
}
