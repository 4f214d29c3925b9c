package read

import (
	"math"
	"strconv"
	"testing"

	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	cluster := func(f *testkit.FBX, geometry *testkit.FBXObject) *testkit.FBXObject {
		skin := f.Object("Deformer", "", "Skin").In(geometry)
		return f.Object("Deformer", "", "Cluster", rec("Indexes", []int32{0}), rec("Weights", []float64{1})).In(skin)
	}
	animate := func(f *testkit.FBX, stop float64, c *testkit.FBXObject) {
		_, layer := f.Take("Walk", 0, stop)
		f.Model("Mover").Animate(layer, "Lcl Translation", c)
	}
	directions := func(kind, name string) *testkit.Record {
		return element(kind, "AllSame", rec(kind+"s", []float64{1, 0, 0})).Add(rec("Name", name))
	}
	for code, c := range map[string]struct {
		mention string
		add     func(f *testkit.FBX, body *testkit.FBXObject)
	}{
		"audio-skipped": {"Theme", func(f *testkit.FBX, _ *testkit.FBXObject) { f.Object("Audio", "Theme", "") }},
		"bad-key": {"keys", func(f *testkit.FBX, _ *testkit.FBXObject) {
			animate(f, 1, f.Curve(object.KeyLinear, 0, 0, 1, math.NaN()))
		}},
		"bone-missing": {"Body", func(f *testkit.FBX, body *testkit.FBXObject) { cluster(f, f.Triangle().In(body)) }},
		"clip-coarsened": {"Walk", func(f *testkit.FBX, _ *testkit.FBXObject) {
			animate(f, 1e6, f.Curve(object.KeyLinear, 0, 0, 0.001, 1).With(rec("Post-Extrapolation", rec("Type", testkit.Letter('M')))))
		}},
		"embedded-damaged": {"Photo", func(f *testkit.FBX, _ *testkit.FBXObject) {
			f.Object("Video", "Photo", "", rec("Content", "no base64!")).In(texture(f, "a.png").On(painted(f, "Paint"), "DiffuseColor"))
		}},
		"extra-skin": {"Body", func(f *testkit.FBX, body *testkit.FBXObject) {
			geometry, bone := f.Triangle().In(body), f.Model("Bone")
			bone.In(cluster(f, geometry)).In(cluster(f, geometry))
		}},
		"layer-shown": {"Body", func(f *testkit.FBX, body *testkit.FBXObject) {
			body.In(f.Object("CollectionExclusive", "Layer", "DisplayLayer", prop("Show", 0)))
		}},
		"newer-version": {"8000", func(f *testkit.FBX, _ *testkit.FBXObject) { f.Header.Children[0] = rec("FBXVersion", 8000) }},
		"tangent-sets-dropped": {"Body", func(f *testkit.FBX, body *testkit.FBXObject) {
			f.Triangle(uvSet("a", 0, 1, 0), directions("Normal", ""), directions("Tangent", "a"), directions("Tangent", "b")).In(body)
		}},
		"tangent-velocity": {"velocity", func(f *testkit.FBX, _ *testkit.FBXObject) {
			animate(f, 1, f.Curve(object.KeyCubic|0x10000000, 0, 0, 1, 1))
		}},
		"target-fixed": {"Body", func(f *testkit.FBX, body *testkit.FBXObject) {
			f.Object("NodeAttribute", "", "Camera").In(body)
			f.Model("Target", prop("Lcl Translation", 1, 0, 0)).On(body, "LookAtProperty")
			animate(f, 1, f.Curve(object.KeyLinear, 0, 0, 1, 1))
		}},
		"too-many-sets": {"Body", func(f *testkit.FBX, body *testkit.FBXObject) {
			geometry := f.Triangle().In(body)
			for set := range maxSets + 1 {
				geometry.With(uvSet(strconv.Itoa(set), 0, 1, 0))
			}
		}},
	} {
		f := testkit.NewFBX()
		c.add(f, f.Model("Body"))
		_, log := readBytes(t, f.ASCII())
		warned(t, log, code, c.mention)
	}
}

func TestAnOldFileWithoutUnitsAndWithAStrangeKey(t *testing.T) {
	_, log := readBytes(t, []byte(`; FBX 6.1.0 project file
Objects: { Model: "Model::A", "Null" { } }
Connections: { }
Takes: { Take: "Walk" { Model: "Model::A" { Channel: "Transform" { Channel: "T" { Channel: "X" { Key: 0,0,L,what } } } } } }`))
	warned(t, log, "unknown-key", "unknown kind")
	var guesses []string
	for _, guess := range log.Guesses {
		guesses = append(guesses, guess.Code)
	}
	equal(t, "guesses", guesses, []string{"fbx-unit", "fbx-axes"})
}
