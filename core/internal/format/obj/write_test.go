package obj

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var objWriter = testkit.Writer(Write)

// writtenLines returns the lines of a file that start with a keyword, without it.
func writtenLines(file scene.File, keyword string) (lines []string) {
	for line := range strings.SplitSeq(string(file.Data), "\n") {
		if rest, found := strings.CutPrefix(line, keyword+" "); found {
			lines = append(lines, rest)
		}
	}
	return lines
}

func TestAMirroredQuadIsWrittenFacingOutward(t *testing.T) {
	node := testkit.Showing("a", testkit.Grid(1, nil))
	node.Scale = vmath.Vec3{-2, 1, 1}
	files, log := objWriter.Write(t, testkit.SceneOf(node))
	testkit.Notes(t, log, "obj-space")
	testkit.Equal(t, len(files), "1")
	testkit.Equal(t, writtenLines(files[0], "v"), "[0 0 0 -2 0 0 0 1 0 -2 1 0.25]")
	testkit.Equal(t, writtenLines(files[0], "vt"), "[0 0 1 0 0 1 1 1]")
	testkit.Equal(t, writtenLines(files[0], "vn")[2], "0.12403 0 0.99228")
	testkit.Equal(t, writtenLines(files[0], "f"), "[1/1/1 3/3/3 4/4/4 2/2/2]")
}

func TestASkinIsWrittenAsItRests(t *testing.T) {
	s := testkit.Character()
	files, _ := objWriter.Write(t, s)
	back, _ := format.ReadWritten(t, files)
	testkit.SameCloud(t, testkit.Rest(back).Points(), testkit.Rest(s).Points(), 1e-5)
}

func TestMapCoordinatesAreWrittenInFull(t *testing.T) {
	node := testkit.Showing("a", testkit.Grid(1, nil))
	node.Translation, node.Scale = vmath.Vec3{4500000, 0, 0}, vmath.One.Scale(0.001)
	files, _ := objWriter.Write(t, testkit.SceneOf(node))
	testkit.Equal(t, writtenLines(files[0], "v")[1], "4500000.001 0 0")
}

func TestWrittenMaterialsReadBack(t *testing.T) {
	m := scene.NewMaterial(testkit.OddName)
	m.BaseColor, m.Roughness, m.Metallic, m.Emissive, m.NormalScale = [4]float64{0.5, 0.5, 0.5, 0.75}, 0.25, 0.5, [3]float64{4, 2, 0}, 2
	m.Alpha, m.Extensions = scene.AlphaBlend, map[string]map[string]any{"KHR_materials_clearcoat": {"clearcoatFactor": 0.5}}
	m.Textures[scene.BaseColorSlot], m.Textures[scene.NormalSlot] = testkit.Texture("-a #1", 1, 2, 3, 255), testkit.Texture("../n", 128, 128, 255, 255)
	m.Textures[scene.BaseColorSlot].Transform = &scene.UVTransform{Offset: [2]float64{0.25, 0.5}, Scale: [2]float64{2, 3}}
	s := testkit.SceneOf(testkit.Showing(testkit.OddName, testkit.Grid(1, m)), testkit.Showing("bare", testkit.Grid(1, nil)))
	s.Copyright = testkit.OddName
	files, log := objWriter.Write(t, s)
	testkit.Warns(t, log, "name-changed")
	testkit.Equal(t, OwnFiles(files[0].Data, []string{"main"}), "[my_model.mtl my_model_-a__1.png my_model__n.png main]")

	back, log := format.ReadWritten(t, files)
	testkit.Warns(t, log)
	testkit.Equal(t, []string{back.Roots[0].Name, back.Materials()[1].Name}, "[船__hull__f_1_2_3___@::_ material]")
	got := back.Materials()[0]
	testkit.Equal(t, []any{got.BaseColor, got.Roughness, got.Metallic, got.Emissive, got.NormalScale}, "[[0.5 0.5 0.5 0.75] 0.25 0.5 [4 2 0] 2]")
	testkit.Equal(t, *got.Textures[scene.BaseColorSlot].Transform, "{[0.25 0.5] 0 [2 3]}")
	testkit.Equal(t, got.Extensions["KHR_materials_clearcoat"]["clearcoatFactor"], "0.5")
}

func TestATurnedTextureGoesIntoTheUVs(t *testing.T) {
	m := scene.NewMaterial("m")
	m.Textures[scene.BaseColorSlot], m.Textures[scene.NormalSlot] = testkit.Texture("a", 1, 2, 3, 255), testkit.Texture("n", 1, 2, 3, 255)
	m.Textures[scene.BaseColorSlot].Transform = &scene.UVTransform{Rotation: 90 * vmath.RadiansPerDegree, Scale: [2]float64{1, 1}}
	files, log := objWriter.Write(t, testkit.SceneOf(testkit.Showing("a", testkit.Grid(1, m))))
	testkit.Warns(t, log, "obj-mappings-merged")
	testkit.Equal(t, writtenLines(files[0], "vt"), "[1 1 1 2 0 1 0 2]")
	testkit.Equal(t, writtenLines(files[1], "map_Kd"), "[my_model_a.png]")
}

func TestColorsLinesAndPointsAreWritten(t *testing.T) {
	faces, lines, points := testkit.Grid(1, nil), testkit.Grid(1, nil), testkit.Grid(1, nil)
	faces.Streams = append(faces.Streams[:1], scene.Stream{Semantic: scene.Color, Width: 4, Values: slices.Repeat([]float32{0.5, 0, 1, 0.5}, 4)})
	lines.Mode, lines.Indices, points.Mode, points.Indices = scene.Lines, []uint32{0, 3}, scene.Points, []uint32{1}
	files, log := objWriter.Write(t, testkit.SceneOf(testkit.Showing("a", faces), testkit.Showing("b", lines, points)))
	testkit.Warns(t, log, "obj-drops-vertex-alpha", "obj-plain-lines")
	testkit.Equal(t, fmt.Sprintf("%q", writtenLines(files[0], "v")[3:5]), `["1 1 0.25 0.7354 0 1" "0 0 0 1 1 1"]`)
	testkit.Equal(t, slices.Concat(writtenLines(files[0], "l"), writtenLines(files[0], "p")), "[5 8 6]")
}

func BenchmarkWrite(b *testing.B) { objWriter.Benchmark(b) }
