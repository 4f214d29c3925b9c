package read

import (
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// About what one node takes in memory, on its way to the output.
const nodeBytes = 512

var instanceProperties = map[string]func(*scene.Node) []float64{
	"TRANSLATION": func(n *scene.Node) []float64 { return n.Translation[:] },
	"ROTATION":    func(n *scene.Node) []float64 { return n.Rotation[:] },
	"SCALE":       func(n *scene.Node) []float64 { return n.Scale[:] },
}

// instantiate gives a node one child for each of its GPU instances, so that passes need not know of them.
func (r *reader) instantiate(node *scene.Node, attributes map[string]document.Ref) {
	names, count := document.SortedKeys(attributes), 0
	for _, name := range names {
		count = max(count, int(r.Accessor(attributes[name]).Count))
	}
	if !r.ok(r.SpendNodes(count)) || !r.ok(r.Spend(count*(nodeBytes+len(node.Name)+4*len(node.Weights)))) {
		return
	}
	instances := make([]*scene.Node, count)
	for i := range instances {
		instance := scene.NewNode(node.Name + "_" + strconv.Itoa(i))
		instance.Mesh, instance.Skin, instance.Weights, instance.Instance = node.Mesh, node.Skin, slices.Clone(node.Weights), true
		instances[i] = instance
	}
	for _, name := range names {
		property, accessor := instanceProperties[name], attributes[name]
		switch columns, width := r.Accessor(accessor).Shape(); {
		case columns == 1 && property != nil && len(property(node)) == width:
			for i, value := range r.values(accessor) {
				property(instances[i/width])[i%width] = float64(value)
			}
		case columns == 1 && strings.HasPrefix(name, "_") && !r.isEmpty(accessor):
			node.InstanceData = append(node.InstanceData, scene.Stream{Semantic: scene.Custom, Name: name, Width: width, Values: r.values(accessor)})
		default:
			r.warnOfAttribute(name)
		}
	}
	node.Children, node.Mesh, node.Skin, node.Weights = append(node.Children, instances...), nil, nil, nil
}
