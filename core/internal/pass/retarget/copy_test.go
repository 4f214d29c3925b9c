package retarget

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func file(name string, s *scene.Scene) edit.Part { return edit.Part{File: name, Scene: s} }

func combine(options Options, log *diag.Log, parts ...edit.Part) (*scene.Scene, error) {
	rest, _, err := Merge(parts, options, log)
	if err != nil {
		return nil, err
	}
	return edit.Combine(rest), nil
}

// says fails the test unless the log has a warning, guess or note with each code.
func says(t *testing.T, log *diag.Log, codes ...string) {
	t.Helper()
	var got []string
	for _, warning := range log.Warnings() {
		got = append(got, warning.Code)
	}
	for _, guess := range log.Guesses {
		got = append(got, guess.Code)
	}
	for _, note := range log.Notes {
		got = append(got, note.Code)
	}
	for _, code := range codes {
		if !slices.Contains(got, code) {
			t.Errorf("the log has %v, and not %s", got, code)
		}
	}
}

func character() edit.Part {
	s := testkit.Arm("mixamorig:")
	s.Clips = nil
	return file("hero.fbx", s)
}

func TestAClipMovesTheCharacterAsItMovedItsOwnMesh(t *testing.T) {
	for name, alter := range map[string]func(*scene.Scene){
		"as it is":      func(*scene.Scene) {},
		"100 times":     func(s *scene.Scene) { edit.Rebase(s, vmath.Identity, 100) },
		"scaled holder": func(s *scene.Scene) { edit.Rebase(s, vmath.Identity, 100); s.Roots[0].Scale = vmath.One.Scale(0.01) },
		"other holder":  func(s *scene.Scene) { s.Roots[0].Name = "Rig" },
		"no holder":     func(s *scene.Scene) { s.Roots[0] = s.Roots[0].Children[0] },
		"z up": func(s *scene.Scene) {
			s.Roots[0].Rotation = testkit.Turn(1, 0, 0, math.Pi/2)
			edit.Rebase(s, vmath.Mat4{0: 1, 6: -1, 9: 1, 15: 1}, 1)
		},
		"shapes in another order": func(s *scene.Scene) {
			s.Meshes()[0].TargetNames, s.Clips[0].Channels[3].Values = []string{"blink", "smile"}, []float32{0, 0, 0.25, 1}
		},
	} {
		// The head is held, without a channel, away from the character's rest.
		donor := testkit.Arm("mixamorig1:")
		donor.Skins()[0].Joints[2].Rotation = testkit.Turn(1, 0, 0, 1)
		want := testkit.Posed(donor)
		alter(donor)
		var log diag.Log
		merged, err := combine(Options{}, &log, file("clips/hero@Run.fbx", donor), character())
		if err != nil || len(merged.Meshes()) != 1 || merged.Clips[0].Name != "Run" || !strings.HasPrefix(log.Notes[0].Text.String(), "3 of 3 bones") {
			t.Fatalf("%s: %v, %v, %v", name, merged, err, log.Notes)
		}
		testkit.SamePoints(t, name, testkit.Posed(merged), want)
	}
}

func otherCreature() *scene.Scene {
	s := testkit.Arm("")
	for _, joint := range s.Skins()[0].Joints[1:] {
		joint.Name += "OfASnake"
	}
	return s
}

func TestAClipForAnotherSkeletonIsRefusedByName(t *testing.T) {
	_, err := combine(Options{}, &diag.Log{}, character(), file("slither.fbx", otherCreature()))
	if err == nil || !strings.HasPrefix(err.Error(), "slither.fbx: its clip is for another skeleton: 1 of its 3") {
		t.Errorf("got %v", err)
	}
}

func TestTwoAnimatedCharactersBecomeSiblings(t *testing.T) {
	var log diag.Log
	s, err := combine(Options{}, &log, file("hero.fbx", testkit.Arm("")), file("snake.fbx", otherCreature()))
	if err != nil || len(s.Roots) != 2 || len(s.Skins()) != 2 || len(s.Clips) != 2 || log.Warnings()[0].Code != "other-skeleton" {
		t.Errorf("got %v, %v, %v", s, err, log.Warnings())
	}
}

func TestBonesThatTheCharacterLacksAreNamed(t *testing.T) {
	donor := testkit.Arm("")
	donor.Skins()[0].Joints[2].Name = "Hat"
	var log diag.Log
	if _, err := combine(Options{}, &log, character(), file("run.fbx", donor)); err != nil || !strings.Contains(log.Warnings()[0].Text.String(), `"Hat"`) {
		t.Errorf("got %v, %v", err, log.Warnings())
	}
}

func TestOtherBoneAxesAreReported(t *testing.T) {
	donor := testkit.Arm("")
	donor.Skins()[0].Joints[1].Translation = vmath.Vec3{2, 0.1, 0.3}
	var log diag.Log
	if _, err := combine(Options{Retarget: "no"}, &log, character(), file("run.fbx", donor)); err != nil || log.Warnings()[0].Code != "bone-axes-differ" {
		t.Errorf("got %v, %v", err, log.Warnings())
	}
}

func TestNamesMatchUnderAnyPrefix(t *testing.T) {
	for _, prefix := range []string{"", "mixamorig_", "mixamorig1_", "mixamorig", "Armature|", "Character1_"} {
		donor := testkit.Arm(prefix)
		want := testkit.Posed(donor)
		merged, err := combine(Options{}, &diag.Log{}, character(), file("run.fbx", donor))
		if err != nil {
			t.Fatalf("%s: %v", prefix, err)
		}
		testkit.SamePoints(t, prefix, testkit.Posed(merged), want)
	}
}

func TestWhatACopyLeavesOutIsReported(t *testing.T) {
	donor := testkit.Arm("")
	edit.Rebase(donor, vmath.Identity, 2)
	donor.Meshes()[0].TargetNames[1] = "frown"
	donor.Geometries()[0].Indices = []uint32{0, 1, 2, 2, 1, 0}
	hat := scene.NewNode("Hat")
	donor.Skins()[0].Joints[2].Children = []*scene.Node{hat}
	donor.Clips[0].Channels = append(donor.Clips[0].Channels, testkit.Turning(hat, testkit.Turn(0, 1, 0, 1)))
	var log diag.Log
	if _, err := combine(Options{Bones: map[string]string{"Tail": "Head"}}, &log, character(), file("run.fbx", donor)); err != nil {
		t.Fatal(err)
	}
	says(t, &log, "clips-merged", "clip-rescaled", "morph-unmatched", "bone-unmatched", "bone-unknown", "clip-mesh-dropped", "clip-mesh-ignored", "clip-file")
}

func TestASecondCharacterCanStay(t *testing.T) {
	s, err := combine(Options{KeepsCharacters: true}, &diag.Log{}, character(), file("twin.fbx", testkit.Arm("mixamorig:")))
	if err != nil || len(s.Meshes()) != 2 || len(s.Skins()) != 2 || !slices.Contains(s.Skins()[1].Joints, s.Clips[0].Channels[0].Node) {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestAnAnimalWithOtherBoneAxesTurnsAsItsSourceDoes(t *testing.T) {
	donor, target := testkit.Arm(""), character()
	donor.Clips[0].Channels = donor.Clips[0].Channels[:2]
	want := testkit.Posed(donor)
	// The same creature, with each bone's axes turned otherwise.
	skin, above := target.Scene.Skins()[0], vmath.NoRotation
	for i, joint := range skin.Joints {
		own := testkit.Turn(1, float64(i), 2, 1+float64(i))
		joint.Translation, joint.Rotation = above.Inverse().Rotate(joint.Translation), above.Inverse().Mul(joint.Rotation).Mul(own)
		skin.InverseBinds[i], above = turned(own.Inverse(), skin.InverseBinds[i]), own
	}
	merged, err := combine(Options{}, &diag.Log{}, target, file("run.fbx", donor))
	if err != nil {
		t.Fatal(err)
	}
	testkit.SamePoints(t, "pose", testkit.Posed(merged), want)
}
