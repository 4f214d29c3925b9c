package stl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestMeshLabAndMagicsDisagreeOnTheTopBit(t *testing.T) {
	const magics, meshLab = "COLOR=\x00\xff\x00\xff", "COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f"
	for name, c := range map[string]struct {
		title      string
		attributes [2]uint16
		want       string
	}{
		"MeshLab":                    {meshLab, [2]uint16{0x801f, 0xfc00}, "[1 0 0] [0 0 1]"},
		"MeshLab, white and black":   {meshLab, [2]uint16{0xffff, 0x8000}, "[1 1 1] [0 0 0]"},
		"MeshLab's way, other title": {magics, [2]uint16{0x801f, 0xfc00}, "[1 0 0] [0 0 1]"},
		"Magics":                     {magics, [2]uint16{0x001f, 0x7c00}, "[1 0 0] [0 0 1]"},
		"Magics with its default":    {magics, [2]uint16{0x001f, 0x8000}, "[1 0 0] [0 1 0]"},
		"Magics with stale bits":     {magics, [2]uint16{0x001f, 0xfc00}, "[1 0 0] [0 1 0]"},
	} {
		s, log := format.Read(t, binaryFile(c.title, 2, flat(c.attributes[0]), flat(c.attributes[1])))
		colors := s.Geometries()[0].Values(scene.Color, 0)
		if got := fmt.Sprint(colors[:3], colors[len(colors)-3:]); got != c.want {
			t.Errorf("%s: the facets are %s, want %s", name, got, c.want)
		}
		testkit.Equal(t, log.Notes[0].Code, "stl-flat-shading")
	}
}

func TestFarFacetsKeepTheirDigits(t *testing.T) {
	far := strings.NewReplacer("vertex 0 ", "vertex 6280752.125 ", "vertex 1 ", "vertex 6280752.25 ").Replace(textFacet)
	s, log := format.Read(t, "solid a\n"+far+"endsolid\nsolid b\n"+textFacet+"endsolid\n")
	testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Position), "0.125 0 0, 0.25 0 0, 0.125 1 0")
	testkit.Equal(t, fmt.Sprintf("%.0f", s.Roots[0].Translation), "[6280752 0 0]")
	testkit.Equal(t, s.Roots[1].Translation, "[0 0 0]")
	testkit.Warns(t, log)
}
