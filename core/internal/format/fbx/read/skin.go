package read

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A binding is the skin of a geometry, which each instance makes a scene.Skin of.
type binding struct {
	name     string
	clusters []cluster
	// hasLoose says that some vertices follow no bone. They follow one more joint, which is the mesh's node.
	hasLoose bool
}

type cluster struct {
	bone    *node
	record  record.Record
	points  []int32
	weights []float32
}

// readBinding gives the vertices of a form their joints and weights. It returns nil if it has no skin.
func (r *reader) readBinding(geometry *object.Object, f *form, name string) *binding {
	var b *binding
	for _, skin := range distinct(geometry.PartsOf("Deformer", "Skin")) {
		if b != nil {
			r.log.WarnAbout("extra-skin", 1, name, "glTF allows one skin for a mesh, so only the first of {} was kept. Merge its skins before you export.")
		} else if clusters := r.readClusters(skin, name); len(clusters) > 0 {
			b = &binding{name: skin.Name, clusters: clusters}
			if kind := skin.Field("SkinningType"); kind == "DualQuaternion" || kind == "Blend" {
				r.log.WarnAbout("dual-quaternion", 1, name,
					"The dual-quaternion skin of {} became a linear one, the only kind that glTF has. Twisted joints will look thinner.")
			}
		}
	}
	if b != nil {
		r.weighVertices(b, f)
	}
	return b
}

func (r *reader) readClusters(skin *object.Object, name string) []cluster {
	var clusters []cluster
	for _, o := range distinct(skin.PartsOf("Deformer", "")) {
		c := cluster{
			bone: r.nodeOf[o.Part("Model")], record: o.Record,
			points: record.Numbers[int32](o.Record.Child("Indexes")), weights: record.Numbers[float32](o.Record.Child("Weights")),
		}
		if c.points = c.points[:min(len(c.points), len(c.weights))]; !r.afford(1 + len(c.points)/8) {
			return nil
		}
		if c.bone != nil {
			clusters = append(clusters, c)
		} else if len(c.points) > 0 {
			r.log.WarnAbout("bone-missing", 1, name, "Weights of {} belong to a bone that is not in the file, and were left out. Export the whole skeleton.")
		}
	}
	return clusters
}

func (r *reader) weighVertices(b *binding, f *form) {
	influences := newMultimap(f.points, func(add func(int32, mesh.Influence)) {
		for joint, c := range b.clusters {
			for i, point := range c.points {
				if weight := c.weights[i]; weight > 0 && vmath.Finite(weight) {
					add(point, mesh.Influence{Joint: int32(joint), Weight: weight})
				}
			}
		}
	})
	loose := []mesh.Influence{{Joint: int32(len(b.clusters)), Weight: 1}}
	for _, part := range f.parts {
		most := 0
		for _, point := range part.Points {
			most = max(most, len(influences.at(point)))
		}
		if !r.afford(most / 16 * len(part.Points) * 2) {
			return
		}
		mesh.SetInfluences(part.Geometry, func(vertex int) []mesh.Influence {
			if found := influences.at(part.Points[vertex]); len(found) > 0 {
				return found
			}
			b.hasLoose = true
			return loose
		})
	}
	for i := range b.clusters {
		b.clusters[i].points, b.clusters[i].weights = nil, nil
	}
}

// skinOf makes the skin of one instance. toModel takes its vertices to the space of its model.
func (r *reader) skinOf(b *binding, n *node, toModel vmath.Mat4) *scene.Skin {
	joints := len(b.clusters) + 1
	if !r.afford(4 * joints) {
		return nil
	}
	skin := &scene.Skin{Name: b.name, Joints: make([]*scene.Node, 0, joints), InverseBinds: make([]vmath.Mat4, 0, joints)}
	for _, c := range b.clusters {
		skin.Joints = append(skin.Joints, c.bone.out)
		skin.InverseBinds = append(skin.InverseBinds, scaleMatrix(c.bone.inner).Mul(r.modelToBone(c, n)).Mul(toModel))
	}
	if b.hasLoose {
		skin.Joints, skin.InverseBinds = append(skin.Joints, n.holder), append(skin.InverseBinds, vmath.Identity)
	}
	return skin
}

// modelToBone returns the transform from the skinned model's space to the bone's, when they were bound.
func (r *reader) modelToBone(c cluster, n *node) vmath.Mat4 {
	if stated, ok := matrixOf(c.record.Child("Transform")); ok {
		return stated
	}
	bone, ok := matrixOf(c.record.Child("TransformLink"))
	if !ok {
		bone = r.boundWorld(c.bone)
	}
	toBone, _ := bone.Inverse()
	return toBone.Mul(r.boundWorld(n))
}

// boundWorld returns a node's transform in the bind pose or else at rest, in the file's own space.
func (r *reader) boundWorld(n *node) vmath.Mat4 {
	if bound, ok := matrixOf(r.BindMatrix(n.model)); ok {
		return bound
	}
	return scaleMatrix(r.space.folded).Mul(n.world).Mul(scaleMatrix(n.inner))
}

func matrixOf(r record.Record) (vmath.Mat4, bool) {
	numbers := record.Numbers[float64](r)
	if len(numbers) != len(vmath.Identity) {
		return vmath.Identity, false
	}
	return vmath.Mat4(numbers), true
}

// distinct drops the objects that are connected more than once.
func distinct(objects []*object.Object) []*object.Object {
	seen := map[*object.Object]bool{}
	return slices.DeleteFunc(objects, func(o *object.Object) bool {
		repeated := seen[o]
		seen[o] = true
		return repeated
	})
}
