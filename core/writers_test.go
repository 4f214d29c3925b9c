package core

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func convertedTo(t *testing.T, options Options, name, content string) []byte {
	t.Helper()
	result := Convert(filesOf(name, content), options, name)[0]
	if result.Error != nil {
		t.Fatal(result.Error)
	}
	return result.Outputs[0].Data
}

func TestSTLIsInMillimetresOnlyWhenTheSourceHasAUnit(t *testing.T) {
	glb := string(convertedTo(t, Options{}, "a.obj", triangleOBJ))
	for _, c := range []struct {
		name, content string
		options       Options
		want          string
	}{
		{"a.obj", triangleOBJ, Options{}, "[0 2 3]"},
		{"a.obj", triangleOBJ, Options{Up: "y"}, "[0 -3 2]"},
		{"a.obj", triangleOBJ, Options{Up: "z", Scale: 2}, "[0 4 6]"},
		{"a.csv", triangleCSV, Options{}, "[0 1 0]"},
		{"a.glb", glb, Options{}, "[0 -3000 2000]"},
		{"a.stl", string(convertedTo(t, Options{Format: "stl"}, "a.glb", glb)), Options{}, "[0 -3000 2000]"},
	} {
		c.options.Format = "stl"
		var last [3]float32
		if _, err := binary.Decode(convertedTo(t, c.options, c.name, c.content)[84+36:], binary.LittleEndian, &last); err != nil || fmt.Sprint(last) != c.want {
			t.Errorf("%s with up %q ends in the corner %v, want %s: %v", c.name, c.options.Up, last, c.want, err)
		}
	}
}

func TestSTLHasZUpWhenTheSourceHasAnUpAxisButNoUnit(t *testing.T) {
	data := convertedTo(t, Options{Format: "stl"}, "a.3ds", testkit.Fixture(t, "exchange/pyramid.3ds"))
	var highest [3]float32
	for facet := range slices.Chunk(data[84:], 50) {
		var corners [9]float32
		if _, err := binary.Decode(facet[12:], binary.LittleEndian, &corners); err != nil {
			t.Fatal(err)
		}
		for i, value := range corners {
			highest[i%3] = max(highest[i%3], value)
		}
	}
	testkit.Equal(t, highest, "[2 4 3]")
}

func TestPolygonsSurviveEveryCorrection(t *testing.T) {
	const house = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\nv 0 0 1\nv 2 0 1\nf 1 2 3 4 5\nf 1 6 7 2\nf 1 5 6\n"
	for _, options := range []Options{{}, {Mirror: "x"}, {FlipWinding: true}, {Up: "z", Scale: 3}, {DoubleSided: true}} {
		for _, format := range []string{"fbx", "obj", "ply"} {
			options.Format = format
			text := convertedTo(t, Options{Format: "obj"}, "a."+format, string(convertedTo(t, options, "a.obj", house)))
			var sizes []int
			for line := range bytes.Lines(text) {
				if line[0] == 'f' {
					sizes = append(sizes, bytes.Count(line, []byte(" ")))
				}
			}
			if fmt.Sprint(sizes) != "[5 4 3]" {
				t.Errorf("with %+v the faces have %v corners, want [5 4 3]", options, sizes)
			}
		}
	}
}

func TestAPreviewShowsWhatTheFormatHoldsAndChangesNoOutput(t *testing.T) {
	batch := Open(testdata, "suzanne/suzanne.glb")
	model := batch.Models(Options{})[0]
	for format, textures := range map[string]int{"fbx": 1, "obj": 1, "stl": 0, "ply": 1, "usdz": 1, "mesh": 1} {
		plain, none := batch.ConvertWithDetails(model, Options{Format: format})
		result, details := batch.ConvertWithDetails(model, Options{Format: format, Preview: true})
		if none.Preview != nil || !bytes.Equal(plain.Outputs[0].Data, result.Outputs[0].Data) {
			t.Errorf("%s has a preview unasked, or other bytes beside one", format)
		}
		s := readBack(t, []Result{{Outputs: []Output{{Data: details.Preview}}}})
		if g := s.Geometries()[0]; len(s.Images()) != textures || g.Sets(scene.TexCoord) != textures {
			t.Errorf("the preview of %s has %d images and %d UV sets, want %d", format, len(s.Images()), g.Sets(scene.TexCoord), textures)
		}
	}
	_, details := batch.ConvertWithDetails(model, Options{Preview: true})
	testkit.Equal(t, details.Preview, "[]")
}
