package retarget

import (
	"fmt"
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

func put(t *testing.T, donor, target *human, options Options) *diag.Log {
	t.Helper()
	log := &diag.Log{}
	if _, err := combine(options, log, file("hero.fbx", target.Scene), file("lunge.fbx", donor.Scene)); err != nil {
		t.Fatal(err)
	}
	return log
}

// movesAlike compares a character with a plain figure that has its own clip.
func movesAlike(t *testing.T, target *human) {
	const tolerance = 0.01
	t.Helper()
	source, rest := build{}.make().lunging(), target.at(0)
	near := func(what string, got, want vmath.Vec3, tolerance float64) {
		t.Helper()
		if !(got.Sub(want).Length() <= tolerance) {
			t.Errorf("%s is %.3f, want %.3f", what, got, want)
		}
	}
	for _, time := range []float64{0.5, 1} {
		got, want := target.at(time), source.at(time)
		for _, bone := range [][2]string{
			{"L arm", "L forearm"}, {"L forearm", "L hand"}, {"L finger1", "L finger2"}, {"R arm", "R hand"}, {"R arm", "L arm"},
			{"L thigh", "L shin"}, {"L shin", "L foot"}, {"L foot", "L toes"}, {"R thigh", "R foot"}, {"R thigh", "L thigh"},
		} {
			what := fmt.Sprint("at ", time, " s, the line from ", bone[0], " to ", bone[1])
			near(what, got.line(bone[0], bone[1]).Normalize(), want.line(bone[0], bone[1]).Normalize(), tolerance)
			near(what+" in length", vmath.Vec3{got.line(bone[0], bone[1]).Length()}, vmath.Vec3{rest.line(bone[0], bone[1]).Length()}, 1e-3)
		}
		for _, role := range []string{"L hand", "L forearm", "head", "chest", "L toes"} {
			near(fmt.Sprint("at ", time, " s, the front of ", role), got.front(role), want.front(role), tolerance)
		}
		near("the height of the planted foot", vmath.Vec3{got.place("L foot")[1]}, vmath.Vec3{0.08}, tolerance)
		near("the place of the planted foot", got.place("L foot"), vmath.Vec3{0.1, 0.08, 0}, 0.06+tolerance)
	}
}

func TestEveryNamingTakesAndGivesAClip(t *testing.T) {
	for naming := range namings {
		if naming == "french" {
			continue
		}
		t.Run(naming, func(t *testing.T) {
			target := build{naming: naming, oddAxes: true, thigh: 0.3, shin: 0.34}.make()
			says(t, put(t, build{}.make().lunging(), target, Options{}), "clip-retargeted", "bone-map")
			movesAlike(t, target)

			target = build{thigh: 0.5, shin: 0.5}.make()
			put(t, build{naming: naming, oddAxes: true}.make().lunging(), target, Options{})
			movesAlike(t, target)
		})
	}
}

func TestSkeletonsMayDifferInEveryWay(t *testing.T) {
	back, zUp := testkit.Turn(0, 1, 0, math.Pi), testkit.Turn(1, 0, 0, math.Pi/2)
	for name, pair := range map[string][2]build{
		"A-pose":           {{}, {armsDown: 0.8, oddAxes: true}},
		"bone axes alone":  {{}, {oddAxes: true}},
		"centimetres":      {{size: 100}, {naming: "unreal"}},
		"facing back":      {{}, {holder: back}},
		"clip facing back": {{holder: back}, {}},
		"clip with Z up":   {{holder: zUp}, {naming: "unity"}},
		"model with Z up":  {{}, {naming: "unity", holder: zUp}},
		"fewer spines":     {{}, {naming: "kaykit", spines: 1}},
		"more spines":      {{}, {naming: "unreal", spines: 5}},
		"feet on the root": {{}, {naming: "unity", feetOnRoot: true}},
		"Biped's thighs":   {{}, {naming: "biped", thighsOnSpine: true}},
	} {
		t.Run(name, func(t *testing.T) {
			target := pair[1].make()
			put(t, pair[0].make().lunging(), target, Options{})
			movesAlike(t, target)
		})
	}
}

// freeze makes a moment of a clip the figure's pose at rest, as a file that was saved at that frame has it.
func freeze(clip *scene.Clip) {
	for _, c := range clip.Channels {
		if value := testkit.Sample(c, 1); c.Path == scene.RotationPath {
			c.Node.Rotation = vmath.QuatAt(value, 0)
		} else {
			c.Node.Translation = vmath.At(value, 0)
		}
	}
}

func withoutSkin(h *human) *human {
	h.Roots = h.Roots[:1]
	return h
}

func TestFilesSavedMidStride(t *testing.T) {
	saved := func(b build) *human {
		h := b.make().lunging()
		freeze(h.Clips[0])
		return h
	}
	t.Run("a character stands in its bind pose", func(t *testing.T) {
		target := saved(build{naming: "unreal", oddAxes: true})
		target.Clips = nil
		put(t, build{}.make().lunging(), target, Options{})
		movesAlike(t, target)
	})
	t.Run("a clip without a skin stands as a like character does", func(t *testing.T) {
		target := build{thigh: 0.3, shin: 0.3}.make()
		put(t, withoutSkin(saved(build{})), target, Options{})
		movesAlike(t, target)
	})
	t.Run("any other is straightened", func(t *testing.T) {
		target := build{naming: "unreal"}.make()
		says(t, put(t, withoutSkin(saved(build{oddAxes: true})), target, Options{}), "no-standing-pose")
		got, want := target.at(1), build{}.make().lunging().at(1)
		for _, bone := range [][2]string{{"L arm", "L forearm"}, {"L forearm", "L hand"}, {"L thigh", "L shin"}, {"R thigh", "R foot"}} {
			testkit.SamePoints(t, bone[0], []vmath.Vec3{got.line(bone[0], bone[1])}, []vmath.Vec3{want.line(bone[0], bone[1])})
		}
	})
}

func TestACaptureWhoseHipsRestAtTheOriginWalksOnTheFloor(t *testing.T) {
	donor, target := withoutSkin(build{}.make().lunging()), build{naming: "unreal"}.make()
	donor.bone["hips"].Translation = vmath.Vec3{}
	put(t, donor, target, Options{})
	movesAlike(t, target)
}

func TestTheSameSkeletonIsCopiedExactlyUnlessToldOtherwise(t *testing.T) {
	for retarget, isCopied := range map[string]bool{"": true, "no": true, "yes": false} {
		donor, target := build{oddAxes: true}.make().lunging(), build{oddAxes: true}.make()
		want := slices.Clone(donor.Clips[0].Channels[0].Values)
		put(t, donor, target, Options{Retarget: retarget})
		if got := target.Clips[0].Channels[0].Values; slices.Equal(got, want) != isCopied {
			t.Errorf("with %q the first channel has %d values, and the source's %d", retarget, len(got), len(want))
		}
		movesAlike(t, target)
	}
}

func TestATwistBoneTakesItsShareOfTheHandsRoll(t *testing.T) {
	donor, target := build{}.make(), build{naming: "unreal"}.make()
	donor.Clips = []*scene.Clip{{}}
	donor.turn("L hand", 1, 0, 0, 1)
	twist := scene.NewNode("lowerarm_twist_01_l")
	twist.Translation = target.bone["L hand"].Translation.Scale(0.5)
	target.bone["L forearm"].Children = append(target.bone["L forearm"].Children, twist)
	put(t, donor, target, Options{})
	if _, got, _ := target.at(1).pose.World(twist).Decompose(); !isWithin(got, testkit.Turn(1, 0, 0, 0.5), 0.1) {
		t.Errorf("the twist bone has turned by %v", got)
	}
}

func TestStretchingIsLeftOutWithAWarning(t *testing.T) {
	donor, target := build{}.make().lunging(), build{naming: "unreal"}.make()
	donor.Clips[0].Channels = append(donor.Clips[0].Channels,
		&scene.Channel{Node: donor.bone["head"], Path: scene.ScalePath, Times: []float32{0, 1}, Values: []float32{1, 1, 1, 2, 2, 2}})
	says(t, put(t, donor, target, Options{}), "bone-stretch-dropped")
}

func TestBonesCanBePairedByHand(t *testing.T) {
	donor, target := build{}.make().lunging(), build{naming: "french", armsDown: 0.7, oddAxes: true}.make()
	_, boneMap, err := Merge([]edit.Part{file("hero.fbx", target.Scene), file("lunge.fbx", donor.Scene)}, Options{}, &diag.Log{})
	if err == nil || !strings.HasPrefix(err.Error(), "lunge.fbx: ") || len(boneMap.Pairs) != 27 || !slices.Contains(boneMap.Targets, "tete") {
		t.Fatalf("without a map: %v, %v", err, boneMap)
	}
	bones := map[string]string{}
	for role, bone := range donor.bone {
		if role != "" && !strings.HasPrefix(role, "spine") && role != "chest" {
			bones[strings.TrimPrefix(bone.Name, "mixamorig:")] = target.bone[role].Name
		}
	}
	put(t, donor, target, Options{Bones: bones})
	movesAlike(t, target)

	donor, target = build{}.make().lunging(), build{naming: "unreal"}.make()
	put(t, donor, target, Options{Bones: map[string]string{"Head": "none"}})
	if slices.ContainsFunc(target.Clips[0].Channels, func(c *scene.Channel) bool { return c.Node == target.bone["head"] }) {
		t.Error("the head moves, though it is left out")
	}
	_, err = combine(Options{Bones: map[string]string{"Head": "skull"}}, &diag.Log{}, file("a", build{}.make().Scene), file("b", build{}.make().lunging().Scene))
	if err == nil || !strings.Contains(err.Error(), `"skull"`) {
		t.Errorf("an unknown bone gives %v", err)
	}
}

func TestInPlaceKeepsHeightAndSway(t *testing.T) {
	for name, c := range map[string]struct{ path, want []float32 }{
		"a walk":  {[]float32{0, 1, 0, 0.03, 0.9, 1, 0, 1, 2}, []float32{0, 1, 0, 0.03, 0.9, 0, 0, 1, 0}},
		"a curve": {[]float32{0, 1, 0, 1, 0.9, 1, 0, 1, 2}, []float32{0, 1, 0, 0, 0.9, 0, 0, 1, 0}},
	} {
		// The hips' own space has Z up, as under Blender's armatures.
		h := build{}.make()
		holder, hips := h.bone[""], h.bone["hips"]
		holder.Rotation, hips.Rotation = testkit.Turn(1, 0, 0, -math.Pi/2), testkit.Turn(1, 0, 0, math.Pi/2)
		for key := range 3 {
			hips.Rotation.Rotate(vmath.At(c.path, key)).Put(c.path[key*3:])
		}
		h.Clips = []*scene.Clip{{Channels: []*scene.Channel{{Node: hips, Path: scene.TranslationPath, Times: []float32{0, 1, 2}, Values: c.path}}}}
		log := &diag.Log{}
		InPlace(h.Scene, log)
		for key := range 3 {
			testkit.SamePoints(t, name, []vmath.Vec3{h.at(float64(key)).pose.World(hips).Column(3)}, []vmath.Vec3{vmath.At(c.want, key)})
		}
		says(t, log, "travel-removed")
	}
}

func TestInPlaceHoldsTheRootOfAnySkeleton(t *testing.T) {
	s := testkit.Arm("")
	InPlace(s, &diag.Log{})
	testkit.Equal(t, s.Clips[0].Channels[1].Values, "[0 1 0 0 1 0]")
}

func BenchmarkMerge(b *testing.B) {
	for _, clips := range []int{5, 50, 500} {
		b.Run(fmt.Sprint(clips), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				parts := []edit.Part{file("hero.fbx", build{naming: "unreal"}.make().Scene)}
				for i := range clips {
					parts = append(parts, file(fmt.Sprint(i, ".fbx"), build{}.make().lunging().Scene))
				}
				b.StartTimer()
				if _, _, err := Merge(parts, Options{}, &diag.Log{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
