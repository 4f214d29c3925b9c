package edit

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func turn(x, y, z, angle float64) vmath.Quat {
	return vmath.AxisAngle(vmath.Vec3{x, y, z}.Normalize(), angle)
}

func turning(node *scene.Node, to vmath.Quat) *scene.Channel {
	values := make([]float32, 8)
	node.Rotation.Put(values)
	to.Put(values[4:])
	return &scene.Channel{Node: node, Path: scene.RotationPath, Times: []float32{0, 1}, Values: values}
}

// arm is a triangle with two blend shapes, skinned to a chain of bones that one clip moves in every way.
func arm(namespace string) *scene.Scene {
	root, body := scene.NewNode("Armature"), scene.NewNode("Body")
	skin, parent := &scene.Skin{}, root
	for i, name := range []string{"Hips", "Spine", "Head"} {
		bone := scene.NewNode(namespace + name)
		bone.Translation, bone.Rotation = vmath.Vec3{0.1, 1 + float64(i), 0.3}, turn(1, 2, float64(i), 0.4)
		parent.Children, parent = append(parent.Children, bone), bone
		skin.Joints, skin.InverseBinds = append(skin.Joints, bone), append(skin.InverseBinds, vmath.Compose(vmath.Vec3{0, -1, 2}, turn(3, 1, 1, 1), vmath.One))
	}
	g := &scene.Geometry{
		Streams: []scene.Stream{
			{Semantic: scene.Position, Width: 3, Values: []float32{0, 0, 1, 1, 0, 1, 0, 2, 1}},
			{Semantic: scene.Normal, Width: 3, Values: slices.Repeat([]float32{0, 0, 1}, 3)},
			{Semantic: scene.Tangent, Width: 4, Values: slices.Repeat([]float32{1, 0, 0, 1}, 3)},
		},
		Targets: []scene.Target{{Vertices: []uint32{1}, Positions: []float32{1, 2, 3}}, {Vertices: []uint32{2}, Positions: []float32{3, 0, 1}}},
	}
	mesh.SetInfluences(g, func(vertex int) []mesh.Influence { return []mesh.Influence{{Joint: int32(vertex), Weight: 1}} })
	body.Skin = skin
	body.Mesh = &scene.Mesh{Primitives: []*scene.Primitive{{Geometry: g}}, TargetNames: []string{"smile", "blink"}, Weights: []float32{0, 0}}
	times := []float32{0, 1}
	return &scene.Scene{Name: "arm", Roots: []*scene.Node{root, body}, Clips: []*scene.Clip{{Name: "mixamo.com", Channels: []*scene.Channel{
		turning(skin.Joints[1], turn(0, 1, 1, 2)),
		{Node: skin.Joints[0], Path: scene.TranslationPath, Times: times, Values: []float32{0, 1, 0, 3, 1, 2}},
		{Node: skin.Joints[2], Path: scene.ScalePath, Times: times, Values: []float32{1, 1, 1, 1, 2, 3}},
		{Node: body, Path: scene.WeightsPath, Times: times, Values: []float32{0, 0, 1, 0.25}},
	}}}}
}

func checkPoints(t *testing.T, name string, got, want []vmath.Vec3) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b vmath.Vec3) bool { return a.Sub(b).Length() < 1e-4 }) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func posed(s *scene.Scene) []vmath.Vec3 {
	return testkit.At(s, s.Clips[0], 0.7).Points()
}

func allAxes() (all []vmath.Mat4) {
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		for signs := range 8 {
			axes := vmath.Mat4{15: 1}
			for from, to := range order {
				axes[from*4+to] = float64(1 - 2*(signs>>from&1))
			}
			all = append(all, axes)
		}
	}
	return all
}

func TestRebaseMovesEveryPoseAndKeepsFacesOutward(t *testing.T) {
	for _, axes := range allAxes() {
		s := arm("")
		want := posed(s)
		for i := range want {
			want[i] = axes.Point(want[i]).Scale(2.5)
		}
		Rebase(s, axes, 2.5)
		checkPoints(t, "pose", posed(s), want)

		g := s.Geometries()[0]
		corner := func(i int) vmath.Vec3 { return vmath.At(g.Values(scene.Position, 0), int(g.EnsureIndices()[i])) }
		normal, tangent := vmath.At(g.Values(scene.Normal, 0), 0), g.Values(scene.Tangent, 0)
		face, bitangent := corner(1).Sub(corner(0)).Cross(corner(2).Sub(corner(0))), normal.Cross(vmath.At(tangent, 0)).Scale(float64(tangent[3]))
		checkPoints(t, "frame", []vmath.Vec3{face.Normalize(), normal, bitangent}, []vmath.Vec3{axes.Column(2), axes.Column(2), axes.Column(1)})
	}
}

func TestRebaseKeepsCamerasLookingAtTheSameThings(t *testing.T) {
	for _, axes := range allAxes() {
		for _, children := range [][]*scene.Node{nil, {scene.NewNode("prop")}} {
			node := scene.NewNode("camera")
			node.Camera, node.Rotation, node.Children = &scene.Camera{Near: 1}, turn(1, 2, 3, 1), children
			s := &scene.Scene{Roots: []*scene.Node{node}, Clips: []*scene.Clip{{Channels: []*scene.Channel{turning(node, turn(0, 1, 0, 2))}}}}
			before := axes.Mul(testkit.At(s, s.Clips[0], 0.5).World(node))
			Rebase(s, axes, 3)
			if node.Camera == nil {
				node = node.Children[1]
			}
			after := testkit.At(s, s.Clips[0], 0.5).World(node)
			checkPoints(t, "view", []vmath.Vec3{after.Column(1), after.Column(2), {node.Camera.Near}}, []vmath.Vec3{before.Column(1), before.Column(2), {3}})
		}
	}
}

func character() Part {
	s := arm("mixamorig:")
	s.Clips = nil
	return Part{"hero.fbx", s}
}

func TestAClipMovesTheCharacterAsItMovedItsOwnMesh(t *testing.T) {
	for name, alter := range map[string]func(*scene.Scene){
		"as it is":      func(*scene.Scene) {},
		"100 times":     func(s *scene.Scene) { Rebase(s, vmath.Identity, 100) },
		"scaled holder": func(s *scene.Scene) { Rebase(s, vmath.Identity, 100); s.Roots[0].Scale = vmath.One.Scale(0.01) },
		"other holder":  func(s *scene.Scene) { s.Roots[0].Name = "Rig" },
		"no holder":     func(s *scene.Scene) { s.Roots[0] = s.Roots[0].Children[0] },
		"z up": func(s *scene.Scene) {
			s.Roots[0].Rotation = turn(1, 0, 0, math.Pi/2)
			Rebase(s, vmath.Mat4{0: 1, 6: -1, 9: 1, 15: 1}, 1)
		},
		"shapes in another order": func(s *scene.Scene) {
			s.Meshes()[0].TargetNames, s.Clips[0].Channels[3].Values = []string{"blink", "smile"}, []float32{0, 0, 0.25, 1}
		},
	} {
		// The head is held, without a channel, away from the character's rest.
		donor := arm("mixamorig1:")
		donor.Skins()[0].Joints[2].Rotation = turn(1, 0, 0, 1)
		want := posed(donor)
		alter(donor)
		var log diag.Log
		merged, err := Combine([]Part{{"clips/hero@Run.fbx", donor}, character()}, &log)
		if err != nil || len(merged.Meshes()) != 1 || merged.Clips[0].Name != "Run" || !strings.HasPrefix(log.Notes[0].Text.String(), "3 of 3 bones") {
			t.Fatalf("%s: %v, %v, %v", name, merged, err, log.Notes)
		}
		checkPoints(t, name, posed(merged), want)
	}
}

func otherCreature() *scene.Scene {
	s := arm("")
	for _, joint := range s.Skins()[0].Joints[1:] {
		joint.Name += "OfASnake"
	}
	return s
}

func TestAClipForAnotherSkeletonIsRefusedByName(t *testing.T) {
	_, err := Combine([]Part{character(), {"slither.fbx", otherCreature()}}, &diag.Log{})
	if err == nil || !strings.HasPrefix(err.Error(), "slither.fbx: its clip is for another skeleton: 1 of its 3") {
		t.Errorf("got %v", err)
	}
}

func TestTwoAnimatedCharactersBecomeSiblings(t *testing.T) {
	var log diag.Log
	s, err := Combine([]Part{{"hero.fbx", arm("")}, {"snake.fbx", otherCreature()}}, &log)
	if err != nil || len(s.Roots) != 2 || len(s.Skins()) != 2 || len(s.Clips) != 2 || log.Warnings()[0].Code != "other-skeleton" {
		t.Errorf("got %v, %v, %v", s, err, log.Warnings())
	}
}

func TestBonesThatTheCharacterLacksAreNamed(t *testing.T) {
	donor := arm("")
	donor.Skins()[0].Joints[2].Name = "Hat"
	var log diag.Log
	if _, err := Combine([]Part{character(), {"run.fbx", donor}}, &log); err != nil || !strings.Contains(log.Warnings()[0].Text.String(), `"Hat"`) {
		t.Errorf("got %v, %v", err, log.Warnings())
	}
}

func TestOtherBoneAxesAreReported(t *testing.T) {
	donor := arm("")
	donor.Skins()[0].Joints[1].Translation = vmath.Vec3{2, 0.1, 0.3}
	var log diag.Log
	if _, err := Combine([]Part{character(), {"run.fbx", donor}}, &log); err != nil || log.Warnings()[0].Code != "bone-axes-differ" {
		t.Errorf("got %v, %v", err, log.Warnings())
	}
}
