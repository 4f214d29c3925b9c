package obj

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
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

// lockedLibraries lists its libraries, but does not let them be opened.
type lockedLibraries struct{ fstest.MapFS }

func (l lockedLibraries) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, ".mtl") {
		return nil, fs.ErrPermission
	}
	return l.MapFS.Open(name)
}

func TestAnUnreadableLibraryCostsOnlyItsMaterials(t *testing.T) {
	files, log := fstest.MapFS{"a.obj": {Data: []byte("mtllib a.mtl\n" + texturedTriangle)}, "a.mtl": {}}, &diag.Log{}
	if _, err := Read(fileset.New(lockedLibraries{files}), "a.obj", log); err != nil {
		t.Fatal(err)
	}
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
