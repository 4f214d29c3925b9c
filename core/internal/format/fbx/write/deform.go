package write

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A cluster is the control points that one joint moves.
type cluster struct {
	points  []uint32
	weights []float64
}

func clustersOf(s *surface, joints int) []cluster {
	clusters := make([]cluster, joints)
	for point, v := range s.points {
		g := s.geometries[v.Patch]
		for set := range g.Sets(scene.Weights) {
			numbers := g.Values(scene.Joints, set)[4*v.Index:]
			for i, weight := range g.Values(scene.Weights, set)[4*v.Index:][:4] {
				if weight > 0 {
					c := &clusters[int(numbers[i])]
					c.points, c.weights = append(c.points, uint32(point)), append(c.weights, float64(weight))
				}
			}
		}
	}
	return clusters
}

func (w *writer) skin(m *model, s *surface, geometry int64) {
	skin := m.node.Skin
	if skin == nil {
		return
	}
	id := w.newID()
	record := w.object("Deformer", id, legalName(skin.Name), "Deformer", "Skin")
	w.leaf("Version", 101)
	w.leaf("Link_DeformAcuracy", 50.0)
	w.leaf("SkinningType", "Linear")
	w.close(record)
	w.connect(id, geometry, "")

	for joint, c := range clustersOf(s, len(skin.Joints)) {
		bone, clusterID := w.modelOf[skin.Joints[joint]], w.newID()
		record := w.object("Deformer", clusterID, bone.name, "SubDeformer", "Cluster")
		w.leaf("Version", 100)
		if w.leaf("UserData", "", ""); len(c.points) > 0 {
			w.ints("Indexes", c.points...)
			w.doubles("Weights", c.weights...)
		}
		w.matrix("Transform", skin.InverseBinds[joint])
		w.matrix("TransformLink", flatten.Bound(skin, joint, m.bound))
		// Blender takes this for the place of the armature.
		if bone.armature != nil {
			w.matrix("TransformAssociateModel", w.worlds[bone.armature])
		}
		w.close(record)
		w.connect(clusterID, id, "")
		w.connect(bone.id, clusterID, "")
	}
}

// pose writes one bind pose of all skins. The SDK holds it for incomplete without the ancestors of the bones.
func (w *writer) pose() {
	places, count := map[*model]vmath.Mat4{}, 0
	for _, m := range slices.Backward(w.models) {
		place, listed := places[m]
		if bound, isJoint := w.bindPose[m.node]; isJoint && !m.isFurther {
			place, listed = bound, true
		} else if m.role == meshRole && m.node.Skin != nil {
			place, listed = m.bound, true
		}
		if listed {
			if places[m], count = place, count+1; m.parent != nil {
				places[m.parent] = w.worlds[m.parent.node]
			}
		}
	}
	if count == 0 {
		return
	}
	record := w.object("Pose", w.newID(), "BindPose", "Pose", "BindPose")
	w.leaf("Type", "BindPose")
	w.leaf("Version", 100)
	w.leaf("NbPoseNodes", count)
	for _, m := range w.models {
		if place, listed := places[m]; listed {
			// A bone that moves no vertex is where it rests, relative to its parent.
			if _, isJoint := w.bindPose[m.node]; m.role == boneRole && !isJoint && m.parent != nil {
				place = places[m.parent].Mul(m.node.Local())
				places[m] = place
			}
			entry := w.open("PoseNode")
			w.leaf("Node", m.id)
			w.matrix("Matrix", place)
			w.close(entry)
		}
	}
	w.close(record)
}

func (w *writer) blendShapes(node *scene.Node, s *surface, geometry int64) {
	if node.TargetCount() == 0 {
		return
	}
	id := w.newID()
	record := w.object("Deformer", id, s.name, "Deformer", "BlendShape")
	w.leaf("Version", 100)
	w.close(record)
	w.connect(id, geometry, "")

	names := flatten.Names{Legal: legalName, Log: w.log}
	for target, weight := range flatten.RestWeights(node) {
		name := ""
		if target < len(node.Mesh.TargetNames) {
			name = node.Mesh.TargetNames[target]
		}
		name = names.Claim(name, "Shape")
		channel, percent := w.newID(), 100*float64(weight)
		record := w.object("Deformer", channel, name, "SubDeformer", "BlendShapeChannel")
		w.leaf("Version", 100)
		properties := w.open("Properties70")
		w.factor(weightProperty, percent)
		w.close(properties)
		w.leaf(weightProperty, percent)
		w.doubles("FullWeights", 100)
		w.close(record)
		w.connect(channel, id, "")
		w.connect(w.shape(s, target, name), channel, "")
		w.channels[node] = append(w.channels[node], channel)
	}
}

// An offset is what a blend shape does to one control point.
type offset struct{ position, normal vmath.Vec3 }

// offsetsOf has the points that a target moves. A shape turns all normals of a point alike, so where those of the
// target differ, as at hard edges, it gives none, and importers compute them.
func offsetsOf(s *surface, number int) map[uint32]offset {
	offsets, normalsAgree := map[uint32]offset{}, true
	for i, g := range s.geometries {
		target := &g.Targets[number]
		for entry, vertex := range target.Vertices {
			var o offset
			if target.Positions != nil {
				o.position = vmath.At(target.Positions, entry)
			}
			if target.Normals != nil {
				o.normal = vmath.At(target.Normals, entry)
			}
			point := s.patches[i].Points[vertex]
			if earlier, known := offsets[point]; known {
				normalsAgree = normalsAgree && earlier.normal.Sub(o.normal).Length() < 1e-3
			} else if o != (offset{}) {
				offsets[point] = o
			}
		}
	}
	for point, o := range offsets {
		if !normalsAgree {
			offsets[point] = offset{position: o.position}
		}
	}
	// Readers take a shape without points for a damaged one.
	if len(offsets) == 0 {
		offsets[0] = offset{}
	}
	return offsets
}

func (w *writer) shape(s *surface, target int, name string) int64 {
	offsets := offsetsOf(s, target)
	id, points := w.newID(), slices.Sorted(maps.Keys(offsets))
	record := w.object("Geometry", id, name, "Geometry", "Shape")
	w.leaf("Version", 100)
	w.ints("Indexes", points...)
	w.leaf("Vertices", w.pack('d', appendEach(w.items(24*len(points)), len(points), func(items []byte, i int) []byte {
		return appendVector(items, offsets[points[i]].position.Scale(perMetre))
	})))
	w.leaf("Normals", w.pack('d', appendEach(w.items(24*len(points)), len(points), func(items []byte, i int) []byte {
		return appendVector(items, offsets[points[i]].normal)
	})))
	w.close(record)
	return id
}
