package core

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/testkit"
)

// hillOBJ has 400 quads.
func hillOBJ() string {
	var text strings.Builder
	for i := range 21 * 21 {
		x, z := i%21-10, i/21-10
		fmt.Fprintf(&text, "v %d %g %d\n", x, -0.02*float64(x*x+z*z), z)
		if x > -10 && z > -10 {
			fmt.Fprintf(&text, "f %d %d %d %d\n", i+1, i-20, i-21, i)
		}
	}
	return text.String()
}

func TestSimplifyWorksForEveryFormat(t *testing.T) {
	files := filesOf("hill.obj", hillOBJ())
	for _, format := range writerNames() {
		whole, simple := Convert(files, Options{Format: format})[0], Convert(files, Options{Format: format, Simplify: 0.25})[0]
		if simple.Error != nil {
			t.Fatalf("%s: %v", format, simple.Error)
		}
		if got := simple.Report.Counts.Triangles; got < 199 || got > 200 {
			t.Errorf("%s: %d of 800 triangles remain, want a quarter", format, got)
		}
		if before, after := len(whole.Outputs[0].Data), len(simple.Outputs[0].Data); after > before && format != "gltf-separate" {
			t.Errorf("%s: %d bytes became %d", format, before, after)
		}
	}
}

func TestSimplifyTakesGLTFThroughTheScene(t *testing.T) {
	glb := Convert(filesOf("hill.obj", hillOBJ()), Options{})[0].Outputs[0].Data
	s := readBack(t, Convert(filesOf("hill.glb", string(glb)), Options{Simplify: 0.5}))
	testkit.Equal(t, (s.Geometries()[0].IndexCount()/3+1)/2*2, "400")
}
