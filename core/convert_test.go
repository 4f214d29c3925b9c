package core

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestCorrections(t *testing.T) {
	for name, c := range map[string]struct {
		options Options
		tip     vmath.Vec3
		second  uint32
		v       float32
	}{
		"none":    {Options{FlipV: "yes"}, vmath.Vec3{0, 2, 3}, 1, 0.75},
		"scale":   {Options{Scale: 2}, vmath.Vec3{0, 4, 6}, 1, 0.75},
		"up":      {Options{Up: "z"}, vmath.Vec3{0, 3, -2}, 1, 0.75},
		"mirror":  {Options{Up: "z", Mirror: "z"}, vmath.Vec3{0, 3, 2}, 2, 0.75},
		"winding": {Options{FlipWinding: true, DoubleSided: true}, vmath.Vec3{0, 2, 3}, 2, 0.75},
		"v":       {Options{FlipV: "no"}, vmath.Vec3{0, 2, 3}, 1, 0.25},
	} {
		p := readBack(t, Convert(filesOf("a.obj", triangleOBJ), c.options)).Primitives()[0]
		if vmath.At(p.Values(scene.Position, 0), 2) != c.tip || p.EnsureIndices()[1] != c.second || p.Values(scene.TexCoord, 0)[1] != c.v ||
			c.options.DoubleSided != (p.Material != nil && p.Material.DoubleSided) {
			t.Errorf("%s: got %v with %v", name, p.Geometry, p.Material)
		}
	}
}

func TestReportAndProgress(t *testing.T) {
	var progress []float64
	result := Convert(filesOf("a.obj", triangleOBJ), Options{OnProgress: func(done float64) { progress = append(progress, done) }})[0]
	r := result.Report
	if r.Counts != (Counts{Nodes: 1, Meshes: 1, Vertices: 3, Triangles: 1, Materials: 1}) || r.Size != [3]float64{1, 2, 3} || result.Outputs[0].Name != "a.glb" {
		t.Errorf("got %+v", r)
	}
	if text, err := json.Marshal(result); err != nil || bytes.Contains(text, []byte("null")) {
		t.Errorf("JSON %s, %v", text, err)
	}
	if !slices.IsSorted(progress) || progress[len(progress)-1] != 1 {
		t.Errorf("progress %v", progress)
	}
}

func TestDrawsCombineAsNodesWithTheirOwnImages(t *testing.T) {
	image := testkit.Fixture(t, "suzanne/quadrants.png")
	results := Convert(filesOf("wall.csv", triangleCSV, "wall_d.png", image, "fbx_floor.csv", triangleCSV, "textures/floor_e.png", image), Options{Combine: true})
	s := readBack(t, results)
	floor, wall := s.Materials()[0], s.Materials()[1]
	if len(s.Roots) != 2 || s.Roots[0].Name != "floor" || s.Roots[1].Name != "wall" || len(s.Images()) != 1 ||
		floor.Textures[scene.EmissiveSlot] == nil || floor.Textures[scene.BaseColorSlot] != nil || wall.Textures[scene.BaseColorSlot] == nil {
		t.Errorf("roots %v, materials %v and %v", s.Roots, floor, wall)
	}
}

func TestWhichImagesAModelWithoutAnyGets(t *testing.T) {
	image := testkit.Fixture(t, "suzanne/quadrants.png")
	files := filesOf("m/a.obj", triangleOBJ, "m/beside.png", image, "far/given.png", image)
	for want, results := range map[string][]Result{
		"m/beside.png":  Convert(files, Options{}, "m/a.obj"),
		"far/given.png": Convert(files, Options{}, "m/a.obj", "far/given.png"),
		"":              Convert(files, Options{Texture: map[string]string{"baseColor": "none"}}, "m/a.obj"),
	} {
		if got := strings.Join(results[0].Report.UsedFiles, " "); got != want || len(readBack(t, results).Images()) != min(len(want), 1) {
			t.Errorf("used %q, want %q", got, want)
		}
	}
}

func TestAMissingTextureIsListedAndTakenAfterwards(t *testing.T) {
	files := filesOf("a.obj", "mtllib a.mtl\nusemtl M\n"+triangleOBJ, "a.mtl", "newmtl M\nmap_Kd C:\\art\\Wood.tga\n")
	if r := Convert(files, Options{})[0]; r.Error != nil || !slices.Equal(r.Report.MissingFiles, []string{`C:\art\Wood.tga`}) {
		t.Errorf("got %v, missing %v", r.Error, r.Report.MissingFiles)
	}
	files["later/wood.png"] = filesOf("x", testkit.Fixture(t, "suzanne/quadrants.png"))["x"]
	if r := Convert(files, Options{})[0].Report; len(r.MissingFiles) > 0 || r.Counts.Textures != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestMergedClipsPoseTheCharacterAsBlenderDid(t *testing.T) {
	checkRobot(t, Convert(testdata, Options{Combine: true}, "rig/robot.fbx", "rig/walk.fbx", "rig/robot@wave.fbx"))

	// A GLB no longer says that its source had Z up.
	wave := string(Convert(testdata, Options{}, "rig/robot@wave.fbx")[0].Outputs[0].Data)
	files := filesOf("robot.fbx", testkit.Fixture(t, "rig/robot.fbx"), "walk.fbx", testkit.Fixture(t, "rig/walk.fbx"), "robot@wave.glb", wave)
	checkRobot(t, Convert(files, Options{Combine: true}))
}

func checkRobot(t *testing.T, results []Result) {
	var truth map[string][]struct {
		Time  float64
		Bones map[string]vmath.Vec3
	}
	if err := json.Unmarshal([]byte(testkit.Fixture(t, "rig/poses.json")), &truth); err != nil {
		t.Fatal(err)
	}
	s, report := readBack(t, results), results[0].Report
	if c := report.Counts; c.Clips != 3 || c.Joints != 11 || c.Meshes != 1 || len(report.Warnings) > 0 {
		t.Fatalf("got %+v", report)
	}
	for _, clip := range s.Clips {
		if len(truth[clip.Name]) == 0 {
			t.Errorf("a clip is named %q", clip.Name)
		}
		for _, moment := range truth[clip.Name] {
			for bone, want := range moment.Bones {
				got := testkit.At(s, clip, moment.Time).World(testkit.Find(s, "mixamorig:"+bone)).Column(3)
				if got.Sub(want).Length() > 0.002 {
					t.Errorf("%s at %.2f s: %s is at %v, want %v", clip.Name, moment.Time, bone, got, want)
				}
			}
		}
	}
}

func TestAClipFileAloneOrWithTheWrongCharacter(t *testing.T) {
	if s := readBack(t, Convert(testdata, Options{}, "rig/walk.fbx")); len(s.Clips) != 1 || len(s.Nodes()) != 12 {
		t.Errorf("%d clips, %d nodes", len(s.Clips), len(s.Nodes()))
	}
	e := Convert(testdata, Options{Combine: true}, "rig/robot.fbx", "rig/snake.fbx")[0].Error
	if e == nil || e.Code != "mismatch" || !strings.HasPrefix(e.Message, "rig/snake.fbx: ") {
		t.Errorf("got %v", e)
	}
}

func TestAnInvalidGLTFIsRepackedWithAWarningAndRepairedOnRequest(t *testing.T) {
	files := filesOf("a.gltf", `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"rotation":[0,0,0,3]}]}`)
	for code, options := range map[string]Options{"source-invalid": {}, "rotation-length": {Rebuild: true}} {
		result := Convert(files, options)[0]
		if w := result.Report.Warnings; len(w) != 1 || w[0].Code != code || bytes.Contains(result.Outputs[0].Data, []byte("0,3]")) == options.Rebuild {
			t.Errorf("warnings %v for %s", w, result.Outputs[0].Data)
		}
	}
}
