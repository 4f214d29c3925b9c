package obj

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestALibraryThatNothingNamesIsExplained(t *testing.T) {
	_, log := format.Read(t, "mtllib old.mtl\n"+square+"f 1 2 3\n", "model.mtl", "newmtl only")
	var notes []string
	for _, note := range log.Notes {
		notes = append(notes, note.Code)
	}
	testkit.Equal(t, notes[1:], fmt.Sprint([]string{"obj-library-by-name", "mtl-approximated", "obj-only-material"}))
}

func TestAnUnreadableLibraryCostsOnlyItsMaterials(t *testing.T) {
	_, log := format.Read(t, texturedTriangle, "model.mtl", strings.Repeat("x", 65<<20))
	testkit.Warns(t, log, "unreadable-material-library")
}

func TestAMapKeepsItsChannelAndTheColourBesideIt(t *testing.T) {
	s, log := format.Read(t, texturedTriangle, "model.mtl", "newmtl m\nKd 0.5 0.5 0.5\nmap_Kd a.png\nmap_Pr -imfchan g orm.png\n")
	textures := s.Materials()[0].Textures
	testkit.Equal(t, *textures[scene.BaseColorSlot].Fallback, "[0.5 0.5 0.5]")
	if got := textures[scene.RoughnessSlot].Channel; got != scene.GreenChannel {
		t.Errorf("roughness is in channel %d, want green", got)
	}
	testkit.Warns(t, log)
}
