package write

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A role is the one thing that a model is or shows.
type role int

const (
	emptyRole role = iota
	boneRole
	meshRole
	linesRole
	pointsRole
	cameraRole
	lightRole
)

var (
	kindOfRole   = [...]string{"Null", "LimbNode", "Mesh", "Line", "Mesh", "Camera", "Light"}
	suffixOfRole = [...]string{meshRole: "_mesh", linesRole: "_lines", pointsRole: "_points", cameraRole: "_camera", lightRole: "_light"}
)

// A model is a node of the file. A node of the scene that has several roles gets a further model for each.
type model struct {
	id     int64
	name   string
	role   role
	parent *model
	node   *scene.Node
	// isFurther says that the node's transform and properties are another model's.
	isFurther bool
	hidden    bool

	translation, scale vmath.Vec3
	rotation           vmath.Quat
	// aim follows the node's rotation, as cameras and lights point along other axes than glTF's.
	aim vmath.Quat
	// bound is where a skinned mesh was at binding.
	bound vmath.Mat4
	// armature is the node above the bones that a bone hangs together with, or nil.
	armature *scene.Node
}

func rolesOf(node *scene.Node, isBone bool) (roles []role) {
	has := [len(kindOfRole)]bool{boneRole: isBone, cameraRole: node.Camera != nil, lightRole: node.Light != nil}
	if node.Mesh != nil {
		for _, primitive := range node.Mesh.Primitives {
			has[meshRole+role(primitive.Mode)] = true
		}
	}
	for r, found := range has {
		if found {
			roles = append(roles, role(r))
		}
	}
	return roles
}

func (w *writer) planModels() {
	nodes := scene.Descendants(w.scene.Roots)
	parents := make(map[*scene.Node]*scene.Node, len(nodes))
	for _, node := range nodes {
		for _, child := range node.Children {
			parents[child] = node
		}
	}
	bones, moves := findBones(nodes, parents), map[*scene.Node]bool{}
	for _, clip := range w.scene.Clips {
		for _, channel := range clip.Channels {
			moves[channel.Node] = moves[channel.Node] || channel.Path != scene.WeightsPath
		}
	}
	for _, node := range nodes {
		parent := w.modelOf[parents[node]]
		m := &model{
			id: w.newID(), name: w.claim("Node", cmp.Or(node.Name, meshName(node))), parent: parent, node: node,
			hidden: node.Hidden || parent != nil && parent.hidden, armature: parents[node],
			translation: node.Translation, rotation: node.Rotation, scale: node.Scale, aim: vmath.NoRotation,
		}
		if parent != nil && parent.role == boneRole {
			m.armature = parent.armature
		}
		w.models, w.modelOf[node] = append(w.models, m), m
		moves[node] = moves[node] || moves[parents[node]] || bones[node]
		w.giveRoles(m, rolesOf(node, bones[node]), moves[node])
	}
	// The nodes have had the first choice of names.
	for _, m := range w.models {
		if m.isFurther {
			m.name = w.names["Node"].Claim("", m.name+suffixOfRole[m.role])
		}
	}
}

func meshName(node *scene.Node) string {
	if node.Mesh == nil {
		return ""
	}
	return node.Mesh.Name
}

func (w *writer) giveRoles(own *model, roles []role, moves bool) {
	node := own.node
	for _, r := range roles {
		m := &model{
			name: own.name, role: r, parent: own, node: node, isFurther: true, hidden: own.hidden,
			rotation: vmath.NoRotation, scale: vmath.One, aim: aimOf(r),
		}
		isLeaf := len(node.Children) == 0 && len(roles) == 1
		fits := own.role == emptyRole && (r < cameraRole || isLeaf && isEven(node.Scale))
		if r == meshRole && node.Skin != nil {
			m.bound = w.bindPose.Place(node, w.worlds)
			w.bindPose.Add(node.Skin, m.bound)
			// glTF ignores the transform of a skinned mesh. Maya does not, so it must stay as it was at binding.
			if fits = isLeaf && !moves && m.bound == w.worlds[node]; !fits {
				m.parent = nil
				m.translation, m.rotation, m.scale = m.bound.Decompose()
			}
		}
		if fits {
			own.role, own.aim, own.bound = r, m.aim, m.bound
		} else {
			m.id, w.models = w.newID(), append(w.models, m)
		}
	}
}

func isEven(scale vmath.Vec3) bool {
	return scale.Sub(vmath.One.Scale(scale[0])).Length() <= 1e-5*scale.Length()
}

// findBones returns the joints, and the nodes that connect those of one skin or lie between two bones. Programs
// make one skeleton only of bones that hang together.
func findBones(nodes []*scene.Node, parents map[*scene.Node]*scene.Node) map[*scene.Node]bool {
	bones, done := map[*scene.Node]bool{}, map[*scene.Skin]bool{nil: true}
	for _, node := range nodes {
		if !done[node.Skin] {
			done[node.Skin] = true
			for _, bone := range flatten.Span(node.Skin.Joints, parents) {
				bones[bone] = true
			}
		}
	}
	belowBone, aboveBone := map[*scene.Node]bool{}, map[*scene.Node]bool{}
	for _, node := range nodes {
		belowBone[node] = bones[parents[node]] || belowBone[parents[node]]
	}
	for _, node := range slices.Backward(nodes) {
		if bones[node] || aboveBone[node] {
			aboveBone[parents[node]], bones[node] = true, bones[node] || belowBone[node]
		}
	}
	return bones
}

func (m *model) angles() vmath.Vec3 { return nearestAngles(m.rotation.Mul(m.aim), vmath.Vec3{}) }

func (w *writer) model(m *model) {
	const inheritsAsInGLTF = 1
	record := w.object("Model", m.id, m.name, "Model", kindOfRole[m.role])
	w.leaf("Version", 232)
	properties := w.open("Properties70")
	w.enum("InheritType", inheritsAsInGLTF)
	w.integer("DefaultAttributeIndex", 0)
	w.triple("Lcl Translation", "Lcl Translation", m.translation.Scale(perMetre))
	w.triple("Lcl Rotation", "Lcl Rotation", m.angles())
	w.triple("Lcl Scaling", "Lcl Scaling", m.scale)
	if m.hidden {
		w.leaf("P", "Visibility", "Visibility", "", "A", 0.0)
	}
	if !m.isFurther {
		w.userProperties(m.node.Extras)
	}
	w.close(properties)
	w.leaf("Shading", true)
	w.leaf("Culling", "CullingOff")
	w.close(record)

	var parent int64 // 0 is the scene
	if m.parent != nil {
		parent = m.parent.id
	}
	w.connect(m.id, parent, "")
	switch m.role {
	case emptyRole:
		w.attribute(m, "Null", func() {})
	case boneRole:
		w.attribute(m, "Skeleton", func() { w.number("Size", 100.0/3) })
	case meshRole:
		w.mesh(m)
	case linesRole, pointsRole:
		w.linesOrPoints(m)
	case cameraRole:
		w.attribute(m, "Camera", func() { w.camera(m.node.Camera) })
	case lightRole:
		w.attribute(m, "Light", func() { w.light(m.node.Light) })
	}
}

// attribute writes the object that says what a model is, unless that is a geometry.
func (w *writer) attribute(m *model, flags string, writeProperties func()) {
	id := w.newID()
	record := w.object("NodeAttribute", id, m.name, "NodeAttribute", kindOfRole[m.role])
	properties := w.open("Properties70")
	writeProperties()
	w.close(properties)
	if w.leaf("TypeFlags", flags); m.role >= cameraRole {
		w.leaf("GeometryVersion", 124)
	}
	w.close(record)
	w.connect(id, m.id, "")
}
