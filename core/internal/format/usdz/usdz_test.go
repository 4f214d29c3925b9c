package usdz

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var usdzWriter = testkit.Writer(Write)

// layerOf checks the archive and the warnings, and returns the names of the entries and the text of the first.
func layerOf(t *testing.T, s *scene.Scene, warnings ...string) (names []string, text string) {
	t.Helper()
	files, log := usdzWriter.Write(t, s)
	testkit.Warns(t, log, warnings...)
	archive, err := zip.NewReader(bytes.NewReader(files[0].Data), int64(len(files[0].Data)))
	if err != nil || !IsOwn(files[0].Data) {
		t.Fatalf("the file is no zip of ours: %v", err)
	}
	for _, entry := range slices.Backward(archive.File) {
		offset, _ := entry.DataOffset()
		content, _ := entry.Open()
		data, err := io.ReadAll(content)
		if err != nil || offset%64 != 0 || entry.Method != zip.Store {
			t.Errorf("%s lies at %d with method %d: %v", entry.Name, offset, entry.Method, err)
		}
		names, text = append([]string{entry.Name}, names...), string(data)
	}
	if opened, closed := strings.Count(text, "{\n"), strings.Count(text, "}\n"); opened != closed {
		t.Errorf("%d braces open and %d close", opened, closed)
	}
	return names, text
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("the layer lacks %s", part)
		}
	}
	if t.Failed() {
		t.Log(text)
	}
}

func TestMeshesAndTheirInstances(t *testing.T) {
	p := testkit.Grid(1, nil)
	p.Streams = append(p.Streams, scene.Stream{Semantic: scene.Color, Width: 4, Values: slices.Repeat([]float32{1, 0, 0, 0.5}, 4)})
	first, second, hidden := testkit.Showing("1 a", p), scene.NewNode("1_a"), testkit.Showing("hidden", p)
	second.Mesh, second.Scale, second.Rotation, hidden.Hidden = first.Mesh, vmath.Vec3{-1, 1, 1}, vmath.Quat{0.6, 0, 0, 0.8}, true
	s := testkit.SceneOf(first, second, hidden, scene.NewNode(testkit.OddName), scene.NewNode("船"))
	s.Copyright = testkit.OddName
	_, text := layerOf(t, s, "usdz-vertex-colors")
	has(t, text, `defaultPrim = "Model"`, "metersPerUnit = 1", `upAxis = "Y"`, `subdivisionScheme = "none"`,
		"extent = [(0,0,0),(1,1,0.25)]", "faceVertexCounts = [3,3]", "faceVertexIndices = [0,1,3,0,3,2]",
		"primvars:st = [(0,0),(1,0),(0,1),(1,1)]", "displayOpacity = [0.5,0.5,0.5,0.5]",
		`def Xform "_1_a_2"`, "prepend references = </Model/_1_a/_1_a>", "xformOp:orient = (0.8,0.6,0,0)", `["xformOp:orient","xformOp:scale"]`,
		`displayName = "船 \"hull\" f 1 2 3 # @:: "`, "def Xform \"Xform\" (\ndisplayName = \"船\"")
	testkit.Equal(t, strings.Count(text, "points ="), "1")
	testkit.Equal(t, strings.Count(text, "hidden"), "0")
}

func TestAMaterialsNetwork(t *testing.T) {
	m := scene.NewMaterial("leaf")
	m.BaseColor, m.Alpha, m.DoubleSided = [4]float64{0.5, 1, 1, 1}, scene.AlphaMask, true
	base := testkit.Texture("叶@", 1, 2, 3, 4)
	base.Sampler.WrapV, base.Transform = scene.WrapMirror, &scene.UVTransform{Offset: [2]float64{0.25, 0.5}, Scale: [2]float64{2, 3}}
	m.Textures[scene.BaseColorSlot], m.Textures[scene.NormalSlot] = base, testkit.Texture("bumps", 128, 128, 255, 255)
	names, text := layerOf(t, testkit.SceneOf(testkit.Showing("a", testkit.Grid(1, m))))
	testkit.Equal(t, names, "[model.usda textures/image.png textures/bumps.png]")
	has(t, text, "inputs:opacity.connect = </Model/Materials/leaf/baseColor.outputs:a>", "opacityThreshold = 0.5", "doubleSided = 1",
		"inputs:scale = (0.5, 1, 1, 1)", "inputs:translation = (0.25, -2.5)", `wrapT = "mirror"`, `string inputs:varname = "st"`,
		"\"raw\"\nfloat4 inputs:scale = (2, 2, 2, 1)\nfloat4 inputs:bias = (-1, -1, -1, 0)")
}

func TestACharacterHasItsSkeletonShapesAndFirstClip(t *testing.T) {
	_, text := layerOf(t, testkit.Character())
	has(t, text, `def SkelRoot "Model"`, "endTimeCode = 60", `joints = ["rig","rig/hips","rig/hips/link","rig/hips/link/arm"]`,
		"jointIndices = [1,0,0,0,1,3,0,0,0,3,0,0,0,3,0,0]", "(0, 1, 2, 1))]\nuniform matrix4d[] restTransforms",
		"29.97: [(0,0,0),(0,0,0),(0,1,0),(0,0,0)],\n30: [(3,0,0),", "30: [(1,1,1),(1.75,1.5,1.5),",
		`blendShapes = ["smile","still"]`, "blendShapeWeights = [0.25,0]", "60: [1,0],", "pointIndices = [0]\nuniform vector3f[] offsets = [(0,0,0)]")
}

func TestADeepHierarchyTakesRoomInProportion(t *testing.T) {
	node := testkit.Showing("leaf", testkit.Grid(1, nil))
	for range 10000 {
		parent := scene.NewNode("n")
		parent.Children, node = []*scene.Node{node}, parent
	}
	if _, text := layerOf(t, testkit.SceneOf(node)); len(text) > 200_000 {
		t.Errorf("the layer has %d bytes", len(text))
	}
}

func BenchmarkWrite(b *testing.B) { usdzWriter.Benchmark(b) }
