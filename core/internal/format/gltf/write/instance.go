package write

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func isInstance(node *scene.Node) bool { return node.Instance }

// foldInstances finds the GPU instances, and returns the nodes that are written as nodes.
func (w *writer) foldInstances(nodes []*scene.Node) []*scene.Node {
	if !slices.ContainsFunc(nodes, isInstance) {
		return nodes
	}
	w.instances = map[*scene.Node][]*scene.Node{}
	folded := map[*scene.Node]bool{}
	for _, node := range nodes {
		instances := slices.DeleteFunc(slices.Clone(node.Children), func(child *scene.Node) bool { return !child.Instance })
		differs := func(n *scene.Node) bool { return n.Mesh == nil || n.Mesh != instances[0].Mesh || len(n.Children) > 0 }
		if len(instances) == 0 || node.Mesh != nil || slices.ContainsFunc(instances, differs) {
			continue
		}
		w.instances[node] = instances
		for _, instance := range instances {
			folded[instance] = true
		}
	}
	return slices.DeleteFunc(nodes, func(node *scene.Node) bool { return folded[node] })
}

// instanceAttributes leaves out rotations and scales that do nothing.
func (w *writer) instanceAttributes(instances []*scene.Node, custom []scene.Stream) {
	var translations, rotations, scales []float32
	var turned, scaled bool
	for _, n := range instances {
		translations, rotations, scales = narrowed(translations, n.Translation[:]), narrowed(rotations, n.Rotation[:]), narrowed(scales, n.Scale[:])
		turned, scaled = turned || n.Rotation != vmath.NoRotation, scaled || n.Scale != vmath.One
	}
	j := &w.nodes.JSON
	attribute := func(name string, values []float32, width int) {
		j.ForeignKey(name)
		j.Int("", w.accessor(array{values: values, width: width, role: offsetRole}))
	}
	j.Object("attributes")
	attribute("TRANSLATION", translations, 3)
	if turned {
		attribute("ROTATION", rotations, 4)
	}
	if scaled {
		attribute("SCALE", scales, 3)
	}
	for _, stream := range custom {
		attribute(stream.Name, stream.Values, stream.Width)
	}
	j.EndObject()
}

// narrowed appends values in single precision.
func narrowed(to []float32, values []float64) []float32 {
	for _, value := range values {
		to = append(to, float32(value))
	}
	return to
}
