package optimize

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/codec/meshopt"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	// A position's step is the largest power of two within this share of the meshes' diagonal.
	positionShare = 1e-4
	// However small a mesh is beside the others, it keeps this many steps along its own diagonal.
	leastSteps = 128
	// Without normals, shading follows the rounded corners. It shows on edges of fewer steps than this.
	flatEdgeSteps = 64
	// A camera sees a turn as if it moved something this many times the model's size away.
	cameraReach = 4
)

// A use is a geometry with all that depends on where it is shown.
type use struct {
	*scene.Geometry
	name      string
	box       scene.Box
	scale     float64 // the most that it is magnified
	materials map[*scene.Material]bool
}

// measures say how much an error in each part of a scene would show.
type measures struct {
	uses []*use
	// size is the model's diagonal, and extent that of all meshes together without their nodes' translations.
	size, extent float64
	// By node, in metres: the most that one unit of its parent's space becomes, and how far away it moves anything.
	parentScale, reach map[*scene.Node]float64
	small              map[*scene.Image]bool
}

func measure(s *scene.Scene, size float64) *measures {
	nodes := s.Nodes()
	m := &measures{size: size, parentScale: make(map[*scene.Node]float64, len(nodes)), reach: map[*scene.Node]float64{}, small: map[*scene.Image]bool{}}
	scales := m.measureScales(nodes, s.Clips)
	uses := map[*scene.Geometry]*use{}
	skinScales, seen := map[*scene.Skin]float64{}, map[*scene.Mesh]float64{}
	for _, node := range nodes {
		if node.Mesh == nil {
			continue
		}
		scale := scales[node]
		if node.Skin != nil {
			if _, known := skinScales[node.Skin]; !known {
				skinScales[node.Skin] = skinScale(node.Skin, scales)
			}
			scale = skinScales[node.Skin]
		}
		if most, known := seen[node.Mesh]; !known || scale > most {
			seen[node.Mesh] = scale
			m.show(node, scale, uses)
		}
	}
	var all scene.Box
	for _, u := range m.uses {
		all.Add(u.box.Min.Scale(u.scale))
		all.Add(u.box.Max.Scale(u.scale))
	}
	if m.extent = all.Size().Length(); size > 0 {
		m.extent = min(m.extent, size)
	}
	if len(s.Clips) > 0 {
		m.measureReach(nodes, scales, uses)
	}
	return m
}

func (m *measures) show(node *scene.Node, scale float64, uses map[*scene.Geometry]*use) {
	for _, p := range node.Mesh.Primitives {
		u := uses[p.Geometry]
		if u == nil {
			u = &use{Geometry: p.Geometry, name: cmp.Or(node.Mesh.Name, node.Name), box: boxOf(p.Values(scene.Position, 0)), materials: map[*scene.Material]bool{}}
			uses[p.Geometry], m.uses = u, append(m.uses, u)
		}
		u.scale = max(u.scale, scale)
		for _, material := range p.Materials() {
			u.materials[material] = true
		}
	}
}

// measureScales returns the most that each node magnifies, at rest or in any clip.
func (m *measures) measureScales(nodes []*scene.Node, clips []*scene.Clip) map[*scene.Node]float64 {
	scales := make(map[*scene.Node]float64, len(nodes))
	for _, clip := range clips {
		for _, c := range clip.Channels {
			if c.Path == scene.ScalePath {
				scales[c.Node] = max(scales[c.Node], float64(meshopt.Peak(c.Values)))
			}
		}
	}
	for _, node := range nodes {
		above, hasParent := m.parentScale[node]
		if !hasParent {
			above, m.parentScale[node] = 1, 1
		}
		// A node of no size is one that a program will scale up.
		own := cmp.Or(max(scales[node], math.Abs(node.Scale[0]), math.Abs(node.Scale[1]), math.Abs(node.Scale[2])), 1)
		scales[node] = min(max(above*own, 1e-30), 1e30)
		for _, child := range node.Children {
			m.parentScale[child] = scales[node]
		}
	}
	return scales
}

func skinScale(skin *scene.Skin, scales map[*scene.Node]float64) (most float64) {
	for i, joint := range skin.Joints {
		bind := &skin.InverseBinds[i]
		most = max(most, scales[joint]*max(bind.Column(0).Length(), bind.Column(1).Length(), bind.Column(2).Length()))
	}
	return most
}

func (m *measures) measureReach(nodes []*scene.Node, scales map[*scene.Node]float64, uses map[*scene.Geometry]*use) {
	if m.size == 0 { // a skeleton by itself
		for _, node := range nodes {
			m.size += node.Translation.Length() * m.parentScale[node] / 4
		}
		m.size = cmp.Or(m.size, 1)
	}
	for _, node := range nodes {
		if node.Camera != nil || node.Light != nil {
			m.reach[node] = max(m.reach[node], cameraReach*m.size)
		}
		if node.Mesh == nil {
			continue
		}
		for _, p := range node.Mesh.Primitives {
			if box := &uses[p.Geometry].box; node.Skin == nil {
				m.reach[node] = max(m.reach[node], scales[node]*(box.Min.Add(box.Max).Length()+box.Size().Length())/2)
			} else {
				m.reachVertices(p.Geometry, node.Skin, scales)
			}
		}
	}
	for _, node := range slices.Backward(nodes) {
		for _, child := range node.Children {
			m.reach[node] = max(m.reach[node], child.Translation.Length()*scales[node]+m.reach[child])
		}
	}
}

// reachVertices extends each joint's reach to the vertices that it holds, by their weight. It looks at a sample.
func (m *measures) reachVertices(g *scene.Geometry, skin *scene.Skin, scales map[*scene.Node]float64) {
	const samples = 4096
	positions, joints, weights := g.Values(scene.Position, 0), g.Values(scene.Joints, 0), g.Values(scene.Weights, 0)
	farthest := make([]float64, len(skin.Joints))
	for vertex, step := 0, 1+g.VertexCount()/samples; 4*vertex < len(weights); vertex += step {
		for at := 4 * vertex; at < 4*vertex+4; at++ {
			if joint := int(joints[at]); weights[at] > 0 {
				farthest[joint] = max(farthest[joint], float64(weights[at])*skin.InverseBinds[joint].Point(vmath.At(positions, vertex)).Length())
			}
		}
	}
	for i, joint := range skin.Joints {
		m.reach[joint] = max(m.reach[joint], farthest[i]*scales[joint])
	}
}

// positionStep is the same for all meshes of one scale that are not tiny, so that no cracks open between them.
func (m *measures) positionStep(u *use) float64 {
	step := positionShare * m.extent / u.scale
	if own := u.box.Size().Length() / leastSteps; own > 0 && !(step < own) {
		step = own
	}
	if step = powerOfTwoBelow(step); u.Mode == scene.Triangles && u.Sets(scene.Normal) == 0 && usualEdge(u.Geometry) < flatEdgeSteps*step {
		return step / 2
	}
	return step
}

// usualEdge is the mean length of a sample of the edges.
func usualEdge(g *scene.Geometry) float64 {
	const samples = 256
	positions, indices, sum := g.Values(scene.Position, 0), g.EnsureIndices(), 0.0
	for i := range samples {
		triangle := indices[len(indices)/3*i/samples*3:]
		sum += vmath.At(positions, int(triangle[i%3])).Sub(vmath.At(positions, int(triangle[(i+1)%3]))).Length()
	}
	return sum / samples
}

// powerOfTwoBelow gives the finest step there is for anything but a positive number.
func powerOfTwoBelow(value float64) float64 {
	exponent := -meshopt.MaxExponent
	if value > 0 && vmath.Finite(value) {
		_, exponent = math.Frexp(value)
	}
	return meshopt.PowerOfTwo(min(max(exponent-1, -meshopt.MaxExponent), meshopt.MaxExponent))
}

func boxOf(positions []float32) (box scene.Box) {
	for block := range slices.Chunk(positions, blockSize) {
		var low, high vmath.Vec3
		for axis := range 3 {
			low[axis], high[axis] = rangeOf(block[axis:], 3)
		}
		box.Add(low)
		box.Add(high)
	}
	return box
}

// rangeOf looks at every stride-th value.
//
//go:noinline
func rangeOf(values []float32, stride int) (low, high float64) {
	least, most := values[0], values[0]
	for at := 0; at < len(values); at += stride {
		if value := values[at]; value < least {
			least = value
		} else if value > most {
			most = value
		}
	}
	return float64(least), float64(most)
}
