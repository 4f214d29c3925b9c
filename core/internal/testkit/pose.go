package testkit

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Pose is a scene at one moment.
type Pose struct {
	scene   *scene.Scene
	worlds  map[*scene.Node]vmath.Mat4
	weights map[*scene.Node][]float32
}

// Rest poses a scene with no clip playing.
func Rest(s *scene.Scene) *Pose { return At(s, &scene.Clip{}, 0) }

// At poses a scene at a time of a clip, in seconds. The scene is not changed.
func At(s *scene.Scene, clip *scene.Clip, time float64) *Pose {
	p := &Pose{s, map[*scene.Node]vmath.Mat4{}, map[*scene.Node][]float32{}}
	nodes := s.Nodes()
	posed := map[*scene.Node]*scene.Node{}
	for _, node := range nodes {
		posed[node], p.worlds[node] = new(*node), vmath.Identity
	}
	for _, channel := range clip.Channels {
		drive(posed[channel.Node], channel.Path, Sample(channel, time))
	}
	for _, node := range nodes {
		p.worlds[node] = p.worlds[node].Mul(posed[node].Local())
		for _, child := range node.Children {
			p.worlds[child] = p.worlds[node]
		}
		if p.weights[node] = posed[node].Weights; len(p.weights[node]) == 0 && node.Mesh != nil {
			p.weights[node] = node.Mesh.Weights
		}
	}
	return p
}

func drive(node *scene.Node, path scene.Path, value []float32) {
	switch path {
	case scene.TranslationPath:
		node.Translation = vmath.At(value, 0)
	case scene.RotationPath:
		node.Rotation = vmath.QuatAt(value, 0).Normalize()
	case scene.ScalePath:
		node.Scale = vmath.At(value, 0)
	case scene.WeightsPath:
		node.Weights = value
	}
}

// Find returns the first node of a name, or nil.
func Find(s *scene.Scene, name string) *scene.Node {
	nodes := s.Nodes()
	if i := slices.IndexFunc(nodes, func(node *scene.Node) bool { return node.Name == name }); i >= 0 {
		return nodes[i]
	}
	return nil
}

// World returns a node's transform relative to the scene.
func (p *Pose) World(node *scene.Node) vmath.Mat4 { return p.worlds[node] }

// Points returns where every vertex of the default scene is.
func (p *Pose) Points() []vmath.Vec3 {
	var points []vmath.Vec3
	for _, node := range scene.Descendants(p.scene.Roots) {
		points = append(points, p.PointsOf(node)...)
	}
	return points
}

// Bounds returns the box around Points.
func (p *Pose) Bounds() *scene.Box {
	box := &scene.Box{}
	for _, point := range p.Points() {
		box.Add(point)
	}
	return box
}

// PointsOf returns where the vertices of a node's mesh are, primitive after primitive.
func (p *Pose) PointsOf(node *scene.Node) []vmath.Vec3 {
	if node.Mesh == nil {
		return nil
	}
	var points []vmath.Vec3
	for _, primitive := range node.Mesh.Primitives {
		for vertex, point := range morphed(primitive.Geometry, p.weights[node]) {
			points = append(points, p.place(node, primitive.Geometry, vertex, point))
		}
	}
	return points
}

func morphed(g *scene.Geometry, weights []float32) []vmath.Vec3 {
	points := make([]vmath.Vec3, g.VertexCount())
	for i := range points {
		points[i] = vmath.At(g.Values(scene.Position, 0), i)
	}
	for t, target := range g.Targets[:min(len(g.Targets), len(weights))] {
		for i, vertex := range target.Vertices[:len(target.Positions)/3] {
			points[vertex] = points[vertex].Add(vmath.At(target.Positions, i).Scale(float64(weights[t])))
		}
	}
	return points
}

func (p *Pose) place(node *scene.Node, g *scene.Geometry, vertex int, point vmath.Vec3) vmath.Vec3 {
	if node.Skin == nil || g.Sets(scene.Joints) == 0 {
		world := p.worlds[node]
		return world.Point(point)
	}
	var sum vmath.Vec3
	for set := range g.Sets(scene.Joints) {
		for slot := vertex * 4; slot < vertex*4+4; slot++ {
			joint := int(g.Values(scene.Joints, set)[slot])
			skinning := p.worlds[node.Skin.Joints[joint]].Mul(node.Skin.InverseBinds[joint])
			sum = sum.Add(skinning.Point(point).Scale(float64(g.Values(scene.Weights, set)[slot])))
		}
	}
	return sum
}
