package usdz

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/meshferry/meshferry/core/internal/base/decimal"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A skin joins one of so many earlier skeletons, if it was bound in the same pose.
const skeletonsTried = 8

// A skeleton deforms the meshes of some nodes. Its joints reach up to the scene, so that it needs no transform.
type skeleton struct {
	nodes  []*scene.Node
	pose   flatten.BindPose
	places map[*scene.Node]vmath.Mat4 // where each mesh was at binding

	joints  []*scene.Node // parents first
	numbers map[*scene.Node]int
}

func (w *writer) skinnedMeshes(root *prim, nodes []*scene.Node) {
	var skeletons []*skeleton
	for _, node := range nodes {
		if node.Skin == nil || len(trianglesOf(node)) == 0 {
			continue
		}
		recent := skeletons[max(0, len(skeletons)-skeletonsTried):]
		at := slices.IndexFunc(recent, func(s *skeleton) bool {
			return s.shares(node.Skin) && s.pose.Fits(node.Skin, s.pose.Place(node, w.worlds))
		})
		s := &skeleton{pose: flatten.BindPose{}, places: map[*scene.Node]vmath.Mat4{}, numbers: map[*scene.Node]int{}}
		if at >= 0 {
			s = recent[at]
		} else {
			skeletons = append(skeletons, s)
		}
		s.nodes, s.places[node] = append(s.nodes, node), s.pose.Place(node, w.worlds)
		s.pose.Add(node.Skin, s.places[node])
		for _, joint := range node.Skin.Joints {
			s.addJoint(joint, w.parents)
		}
	}
	for _, s := range skeletons {
		w.skeleton(root, s)
	}
}

// shares tells whether a skin belongs to the same character.
func (s *skeleton) shares(skin *scene.Skin) bool {
	return slices.ContainsFunc(skin.Joints, func(joint *scene.Node) bool { return s.numbers[joint] > 0 || joint == s.joints[0] })
}

func (s *skeleton) addJoint(joint *scene.Node, parents map[*scene.Node]*scene.Node) {
	first := len(s.joints)
	for ; joint != nil; joint = parents[joint] {
		if _, known := s.numbers[joint]; known {
			break
		}
		s.joints = append(s.joints, joint)
	}
	slices.Reverse(s.joints[first:])
	for number := first; number < len(s.joints); number++ {
		s.numbers[s.joints[number]] = number
	}
}

func (w *writer) skeleton(parent *prim, s *skeleton) {
	if len(s.joints) == 0 {
		s.joints = []*scene.Node{scene.NewNode("root")}
	}
	paths, binds, names := make([]string, len(s.joints)), make([]vmath.Mat4, len(s.joints)), flatten.Names{Legal: identifier}
	for i, joint := range s.joints {
		paths[i], binds[i] = names.Claim(joint.Name, "joint"), joint.Local()
		if above := w.parents[joint]; above != nil {
			paths[i], binds[i] = paths[s.numbers[above]]+"/"+paths[i], binds[s.numbers[above]].Mul(binds[i])
		}
		if bound, isJoint := s.pose[joint]; isJoint {
			binds[i] = bound
		}
	}
	shapes := s.shapeNames()

	p := w.open(parent, "Skeleton", "", `prepend apiSchemas = ["SkelBindingAPI"]`)
	w.put("uniform token[] joints = ").tokens(paths)
	w.put("\nuniform matrix4d[] bindTransforms = ").list(len(binds), func(i int) { w.matrix(binds[i]) })
	w.put("\nuniform matrix4d[] restTransforms = ").list(len(binds), func(i int) { w.matrix(s.joints[i].Local()) })
	w.put("\nrel skel:animationSource = <", p.path(), "/Animation>\n")
	w.open(p, "SkelAnimation", "Animation")
	w.put("uniform token[] joints = ").tokens(paths).put("\n")
	w.jointMotion(s.joints)
	w.shapeMotion(s.nodes, slices.Concat(shapes...))
	w.put("}\n}\n")

	for i, node := range s.nodes {
		for _, primitive := range trianglesOf(node) {
			if w.isFull() {
				return
			}
			mesh := w.openMesh(parent, cmp.Or(node.Name, node.Mesh.Name), primitive.Material, `, "SkelBindingAPI"`)
			w.put("rel skel:skeleton = <", p.path(), ">\n")
			w.geometry(primitive.Geometry)
			w.influences(s, node, primitive.Geometry)
			w.shapes(mesh, primitive.Geometry, shapes[i])
			w.put("}\n")
		}
	}
}

// shapeNames has the blend shapes of each node. The animation knows them by name, so all differ.
func (s *skeleton) shapeNames() [][]string {
	all, names := make([][]string, len(s.nodes)), flatten.Names{Legal: identifier}
	for i, node := range s.nodes {
		given := slices.Concat(node.Mesh.TargetNames, make([]string, node.TargetCount()))
		for _, name := range given[:node.TargetCount()] {
			all[i] = append(all[i], names.Claim(name, "shape"))
		}
	}
	return all
}

// sharedTimes returns the times of all keys, as the nodes of an animation have their samples together. Where
// those are many more than frames, as when each joint's keys are its own, it returns four to a frame.
func (w *writer) sharedTimes(nodes []*scene.Node, path scene.Path) []float32 {
	all, longest := map[float32]bool{}, 0
	for _, node := range nodes {
		if channel := w.tracks[node][path]; channel != nil {
			times := flatten.LinearTimes(channel, w.rate)
			for _, time := range times {
				all[time] = true
			}
			longest = max(longest, len(times))
		}
	}
	times := slices.Sorted(maps.Keys(all))
	if len(times) <= 2*longest {
		return times
	}
	step := func(time float32) int64 { return int64(min(float64(time), 1e9)*w.rate*4 + 0.5) }
	last := times[len(times)-1]
	return slices.Compact(append(slices.CompactFunc(times, func(a, b float32) bool { return step(a) == step(b) }), last))
}

func (w *writer) jointMotion(joints []*scene.Node) {
	for path, attribute := range []string{"float3[] translations", "quatf[] rotations", "half3[] scales"} {
		w.put(attribute, " = ").list(len(joints), func(i int) { w.value(joints[i], scene.Path(path), nil, 0) }).put("\n")
		if times := w.sharedTimes(joints, scene.Path(path)); len(times) > 0 {
			w.samples(attribute, times, func(time float32) {
				w.list(len(joints), func(i int) { w.value(joints[i], scene.Path(path), w.tracks[joints[i]][path], time) })
			})
		}
	}
}

func (w *writer) shapeMotion(nodes []*scene.Node, names []string) {
	if len(names) == 0 {
		return
	}
	writeWeights := func(plays bool, time float32) {
		var all []float32
		for _, node := range nodes {
			weights := flatten.RestWeights(node)
			if channel := w.tracks[node][scene.WeightsPath]; plays && channel != nil {
				channel.Sample(time, weights)
			}
			all = append(all, weights...)
		}
		w.scalars(all, 1, weightPlaces)
	}
	w.put("uniform token[] blendShapes = ").tokens(names).put("\nfloat[] blendShapeWeights = ")
	writeWeights(false, 0)
	w.put("\n")
	if times := w.sharedTimes(nodes, scene.WeightsPath); len(times) > 0 {
		w.samples("float[] blendShapeWeights", times, func(time float32) { writeWeights(true, time) })
	}
}

func (w *writer) influences(s *skeleton, node *scene.Node, g *scene.Geometry) {
	sets := g.Sets(scene.Weights)
	if node.Skin == nil || sets == 0 {
		return
	}
	numbers := make([]uint32, len(node.Skin.Joints))
	for i, joint := range node.Skin.Joints {
		numbers[i] = uint32(s.numbers[joint])
	}
	joints, weights := make([]uint32, 4*sets*g.VertexCount()), make([]float32, 4*sets*g.VertexCount())
	for set := range sets {
		own := g.Values(scene.Joints, set)
		for i, weight := range g.Values(scene.Weights, set) {
			if at := (i/4*sets+set)*4 + i%4; weight > 0 {
				joints[at], weights[at] = numbers[int(own[i])], weight
			}
		}
	}
	layout := " (\nelementSize = " + strconv.Itoa(4*sets) + "\ninterpolation = \"vertex\"\n)\n"
	w.put("int[] primvars:skel:jointIndices = ").indices(joints).put(layout)
	w.put("float[] primvars:skel:jointWeights = ").scalars(weights, 1, weightPlaces).put(layout)
	w.put("matrix4d primvars:skel:geomBindTransform = ").matrix(s.places[node]).put("\n")
	// In glTF the node's own transform says which side is the front, even where it moves nothing.
	if w.worlds[node].Determinant() < 0 {
		w.put("uniform token orientation = \"leftHanded\"\n")
	}
}

func (w *writer) shapes(mesh *prim, g *scene.Geometry, names []string) {
	if len(names) == 0 {
		return
	}
	path := mesh.path()
	w.put("uniform token[] skel:blendShapes = ").tokens(names)
	w.put("\nrel skel:blendShapeTargets = ").list(len(names), func(i int) { w.put("<", path, "/", names[i], ">") }).put("\n")
	for i, target := range g.Targets {
		// Without indices, the offsets would be taken for those of all points.
		if len(target.Vertices) == 0 {
			target = scene.Target{Vertices: []uint32{0}}
		}
		if target.Positions == nil {
			target.Positions = make([]float32, 3*len(target.Vertices))
		}
		w.open(mesh, "BlendShape", names[i])
		w.put("uniform int[] pointIndices = ").indices(target.Vertices)
		w.put("\nuniform vector3f[] offsets = ").tuples(target.Positions, 3, 3, min(decimal.Places(target.Positions), 8), false)
		if target.Normals != nil {
			w.put("\nuniform vector3f[] normalOffsets = ").tuples(target.Normals, 3, 3, normalPlaces, false)
		}
		w.put("\n}\n")
	}
}
