package usdz

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/decimal"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// hierarchy does not recurse, because a deep one would overflow the stack in WebAssembly.
func (w *writer) hierarchy(root *prim, roots []*scene.Node, count int) {
	type level struct {
		*prim
		pending []*scene.Node
	}
	done := 0
	for levels := []level{{root, roots}}; !w.isFull(); {
		top := &levels[len(levels)-1]
		if len(top.pending) == 0 {
			if levels = levels[:len(levels)-1]; len(levels) == 0 {
				return
			}
			w.put("}\n")
			continue
		}
		node := top.pending[0]
		if top.pending = top.pending[1:]; w.shown[node] {
			levels = append(levels, level{w.node(top.prim, node), node.Children})
			done++
			w.log.Progress(float64(done) / float64(count))
		}
	}
}

func (w *writer) node(parent *prim, node *scene.Node) *prim {
	p := w.open(parent, "Xform", node.Name)
	tracks, rest := w.tracks[node], scene.NewNode("")
	var order []string
	operation := func(path scene.Path, kind, name string, isPlain bool) {
		if isPlain && tracks[path] == nil {
			return
		}
		order = append(order, name)
		w.put(kind, " ", name, " = ")
		w.value(node, path, nil, 0)
		if w.put("\n"); tracks[path] != nil {
			w.samples(kind+" "+name, flatten.LinearTimes(tracks[path], w.rate), func(time float32) { w.value(node, path, tracks[path], time) })
		}
	}
	operation(scene.TranslationPath, "double3", "xformOp:translate", node.Translation == rest.Translation)
	operation(scene.RotationPath, "quatf", "xformOp:orient", node.Rotation == rest.Rotation)
	operation(scene.ScalePath, "float3", "xformOp:scale", node.Scale == rest.Scale)
	if order != nil {
		w.put("uniform token[] xformOpOrder = ").tokens(order).put("\n")
	}
	switch primitives := trianglesOf(node); {
	case node.Skin != nil || len(primitives) == 0:
	case node.TargetCount() > 0:
		// Blend shapes get their weights from the animation of a skeleton, even if that has no joint to move.
		w.skeleton(p, &skeleton{nodes: []*scene.Node{node}})
	default:
		for _, primitive := range primitives {
			w.rigidMesh(p, cmp.Or(node.Mesh.Name, node.Name), primitive)
		}
	}
	return p
}

func trianglesOf(node *scene.Node) []*scene.Primitive {
	if node.Mesh == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(node.Mesh.Primitives), func(p *scene.Primitive) bool { return p.Mode != scene.Triangles })
}

// value writes a part of a node's transform: at a time of a channel, or without one at rest.
func (w *writer) value(node *scene.Node, path scene.Path, channel *scene.Channel, time float32) {
	var sampled [4]float32
	switch {
	case path == scene.RotationPath && channel == nil:
		w.rotation(node.Rotation)
	case path == scene.RotationPath:
		channel.Sample(time, sampled[:])
		w.rotation(vmath.QuatAt(sampled[:], 0).Normalize())
	case channel != nil:
		channel.Sample(time, sampled[:3])
		w.vector(vmath.At(sampled[:], 0))
	case path == scene.TranslationPath:
		w.vector(node.Translation)
	default:
		w.vector(node.Scale)
	}
}

func (w *writer) vector(v vmath.Vec3) {
	places := decimal.Places([]float32{float32(v[0]), float32(v[1]), float32(v[2])})
	for i, value := range v {
		w.text = decimal.Append(append(w.text, "(,,"[i]), value, places)
	}
	w.put(")")
}

func (w *writer) timeCode(time float32) { w.text = decimal.Append(w.text, float64(time)*w.rate, 4) }

func (w *writer) samples(attribute string, times []float32, writeValue func(time float32)) {
	w.put(attribute, ".timeSamples = {\n")
	for _, time := range times {
		if w.isFull() {
			return
		}
		w.timeCode(time)
		w.put(": ")
		writeValue(time)
		w.put(",\n")
	}
	w.put("}\n")
}
