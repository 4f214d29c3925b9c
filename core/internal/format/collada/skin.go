package collada

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const codeJointMissing diag.Code = "collada-joint-missing"

// A skin is what the instances of a <skin> have in common.
type skin struct {
	name       string
	joints     []string
	namedByID  bool
	bindShape  vmath.Mat4   // from the vertices as they are stored
	unbindings []vmath.Mat4 // from there to each joint
	// hasLoose says that some vertices follow no joint. They follow one more, which is the mesh's node.
	hasLoose bool
}

func (r *reader) readSkin(e element, s *shape) *skin {
	names := r.sourceOf(inputOf(e.Child("joints"), "JOINT"), e)
	k := &skin{name: nameOf(e.Parent()), joints: r.words(names), namedByID: names.array.Name() == "IDREF_array", bindShape: vmath.Identity}
	if stated := r.numbers(e.Child("bind_shape_matrix")); len(stated) >= 16 {
		k.bindShape = matrixOf(stated)
	}
	k.bindShape = k.bindShape.Mul(vmath.Compose(s.origin, vmath.NoRotation, vmath.One))
	matrices := valuesOf[float64](r, r.sourceOf(inputOf(e.Child("joints"), "INV_BIND_MATRIX"), e), nil)
	if len(matrices) < 16*len(k.joints) {
		r.fail(e.Malformed("the skin %q has %d joints but %d bind matrices; the name of a joint may not have a space", k.name, len(k.joints), len(matrices)/16))
		return nil
	}
	for joint := range k.joints {
		k.unbindings = append(k.unbindings, matrixOf(matrices[16*joint:]))
	}
	r.weighVertices(k, e, s)
	return k
}

func (r *reader) weighVertices(k *skin, e element, s *shape) {
	starts, influences := r.readInfluences(k, e)
	loose := []mesh.Influence{{Joint: int32(len(k.joints)), Weight: 1}}
	influencesAt := func(point int32) []mesh.Influence {
		if int(point)+1 < len(starts) && starts[point] < starts[point+1] {
			return influences[starts[point]:starts[point+1]]
		}
		k.hasLoose = true
		return loose
	}
	for _, p := range s.parts {
		most := 0
		for _, point := range p.Points {
			most = max(most, len(influencesAt(point)))
		}
		if r.afford(2 * most * len(p.Points)) {
			mesh.SetInfluences(p.Geometry, func(vertex int) []mesh.Influence { return influencesAt(p.Points[vertex]) })
		}
	}
}

// readInfluences lists those of all control points, and where each point's start.
func (r *reader) readInfluences(k *skin, e element) (starts []int32, influences []mesh.Influence) {
	table := e.Child("vertex_weights")
	weighing := inputOf(table, "WEIGHT")
	jointAt, weightAt := max(inputOf(table, "JOINT").IntAttr("offset", 0), 0), max(weighing.IntAttr("offset", 1), 0)
	stride := max(jointAt, weightAt) + 1
	weights, rows := r.vectors(r.sourceOf(weighing, e), 1, 0), r.indices(table.Child("v"), 0)
	starts = []int32{0}
	for _, count := range r.indices(table.Child("vcount"), table.IntAttr("count", 0)) {
		if int(count) > len(rows)/stride {
			r.warnOfShortList(e.Parent())
			break
		}
		for range count {
			joint, weight := rows[jointAt], rows[weightAt]
			if rows = rows[stride:]; uint(weight) >= uint(len(weights)) || !(weights[weight] > 0) {
				continue
			}
			// Joint -1 is the bind shape itself.
			if uint(joint) >= uint(len(k.joints)) {
				joint, k.hasLoose = int32(len(k.joints)), true
			}
			influences = append(influences, mesh.Influence{Joint: joint, Weight: weights[weight]})
		}
		starts = append(starts, int32(len(influences)))
	}
	return starts, influences
}

// findJoints returns the <node> of each joint of an instance's skin. The rule is a sid below one of its skeletons,
// but exporters also use ids and names, and leave the skeletons out.
func (r *reader) findJoints(c *content) []element {
	k := c.shape.skin
	if k == nil {
		return nil
	}
	var skeletons []element
	for skeleton := range c.instance.Children("skeleton") {
		skeletons = append(skeletons, r.byID(skeleton.Text(), "node"))
	}
	attributes := []string{"sid", "id", "name"}
	if k.namedByID {
		attributes = []string{"id", "sid", "name"}
	}
	joints := make([]element, len(k.joints))
	for i, name := range k.joints {
		if joints[i] = r.findJoint(name, attributes, skeletons); !joints[i].Exists() {
			r.log.WarnAbout(codeJointMissing, 1, strings.Clone(name), "A skin names the joint {}, which is not in the scene, so its vertices stay with their mesh. Export the whole skeleton.")
		}
	}
	return joints
}

func (r *reader) findJoint(name string, attributes []string, skeletons []element) (outside element) {
	for _, attribute := range attributes {
		candidates := r.all("node", attribute, name)
		if !r.afford(1 + len(candidates)*(1+len(skeletons))/16) {
			break
		}
		for _, e := range candidates {
			if d := r.definitions[e]; d == nil || len(d.copies) == 0 {
				continue
			}
			if slices.ContainsFunc(skeletons, func(skeleton element) bool { return skeleton.Contains(e) }) {
				return e
			}
			if !outside.Exists() {
				outside = e
			}
		}
	}
	return outside
}

// skinFor makes the skin of one copy of an instance.
func (r *reader) skinFor(n *node, c *content) *scene.Skin {
	k := c.shape.skin
	if !r.afford(32 * len(c.joints)) {
		return nil
	}
	made := &scene.Skin{Name: k.name}
	add := func(joint *scene.Node, unbinding vmath.Mat4) {
		made.Joints, made.InverseBinds = append(made.Joints, joint), append(made.InverseBinds, unbinding.Mul(k.bindShape))
	}
	toNode, _ := n.world.Inverse()
	for i, e := range c.joints {
		if joint := r.copyFor(e, n); joint != nil {
			add(joint.inner, k.unbindings[i])
			continue
		}
		standIn := scene.NewNode(strings.Clone(k.joints[i]))
		n.inner.Children = append(n.inner.Children, standIn)
		add(standIn, toNode)
	}
	if k.hasLoose {
		add(n.inner, toNode)
	}
	return made
}
