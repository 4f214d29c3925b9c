// Package scene is the model that readers fill, passes edit and writers write: plain structs in glTF's
// space (metres, Y up, +Z front, counter-clockwise fronts, V from the top). Sharing is by pointer.
package scene

import "github.com/meshferry/meshferry/core/internal/base/vmath"

// Scene is one model. Every node has one parent at most, and there are no cycles.
type Scene struct {
	Name      string
	Copyright string
	Roots     []*Node
	// Alternates are further scenes, which a viewer shows only when asked.
	Alternates []Alternate
	Clips      []*Clip
	Extras     any
	// Variants lists the material variants in their order. A primitive may name others too.
	Variants []*Variant
	// FileExtras and AssetExtras are those of a glTF file's root and of its "asset", where licences are often kept.
	FileExtras, AssetExtras any
	// Twins are the second formats of a glTF file's images.
	Twins []Twin
	// Required names the glTF extensions that the source does not want to be shown without.
	Required []string

	axes vmath.Mat4 // zero until the scene is turned
}

// Axes returns how the scene has been turned or mirrored since its file's own space.
func (s *Scene) Axes() vmath.Mat4 {
	if s.axes == (vmath.Mat4{}) {
		return vmath.Identity
	}
	return s.axes
}

// NoteTurn records a further change of axes for Axes.
func (s *Scene) NoteTurn(axes vmath.Mat4) { s.axes = axes.Mul(s.Axes()) }

// Alternate is a named set of root nodes outside the default scene.
type Alternate struct {
	Name  string
	Roots []*Node
}

// Node is a place in the hierarchy. Make one with NewNode.
type Node struct {
	Name        string
	Translation vmath.Vec3
	Rotation    vmath.Quat
	Scale       vmath.Vec3
	Children    []*Node

	Mesh    *Mesh
	Skin    *Skin
	Weights []float32 // overrides Mesh.Weights
	Camera  *Camera   // looks along -Z with +Y up
	Light   *Light    // shines along -Z
	Extras  any       // anything that encodes as JSON

	// Hidden says that viewers draw neither the node nor those below it.
	Hidden bool
	// Instance marks a leaf that is one of its parent's GPU instances. To all but the glTF writer it is a plain node.
	Instance bool
	// InstanceData has Custom streams with one element for each child that is an Instance.
	InstanceData []Stream
}

// NewNode returns a node with the identity transform.
func NewNode(name string) *Node {
	return &Node{Name: name, Rotation: vmath.NoRotation, Scale: vmath.One}
}

// Local returns the node's transform relative to its parent.
func (n *Node) Local() vmath.Mat4 { return vmath.Compose(n.Translation, n.Rotation, n.Scale) }

// TargetCount counts the morph targets of the node's mesh.
func (n *Node) TargetCount() int {
	if n.Mesh == nil || len(n.Mesh.Primitives) == 0 {
		return 0
	}
	return len(n.Mesh.Primitives[0].Targets)
}

// Skin binds vertices to joints. As in glTF, the transform of the skinned node itself has no effect.
type Skin struct {
	Name         string
	Joints       []*Node
	InverseBinds []vmath.Mat4 // one per joint
}

// Camera is a perspective or orthographic projection.
type Camera struct {
	Name         string
	Orthographic bool
	YFov         float64 // radians
	Aspect       float64 // 0 leaves it to the viewer
	XMag, YMag   float64 // half the orthographic view's size
	Near, Far    float64 // a Far of 0 is infinite
	Extras       any
}

// The kinds of light, as KHR_lights_punctual names them.
const (
	DirectionalLight = "directional"
	PointLight       = "point"
	SpotLight        = "spot"
)

// Light is a punctual light.
type Light struct {
	Name                 string
	Kind                 string
	Color                [3]float64 // linear
	Intensity            float64
	Range                float64 // 0 is unlimited
	InnerCone, OuterCone float64 // radians from the axis
	Extras               any
}
