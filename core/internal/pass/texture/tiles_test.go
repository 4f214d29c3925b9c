package texture

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func TestEachFaceGetsTheImageOfItsTile(t *testing.T) {
	for _, c := range []struct{ named, files, want, said string }{
		{"s.1001.png", "s.1001.png s.1012.png", "M.1001=s.1001.png [] M.1012=s.1012.png [1]", "udim-split"},
		{`C:\art\s_<UDIM>.tga`, "t/s_1001.png t/s_1012.png", "M.1001=t/s_1001.png [] M.1012=t/s_1012.png [1]", "udim-split"},
		{"s.<UDIM>.png", "s.1012.png", "M.1001= [] M.1012=s.1012.png [1]", "udim-split"},
		{"s.1001.png", "s.1001.png", "M=s.1001.png [4]", "udim-tiles-missing"},
		{"wood_1024.png", "wood_1024.png wood_1012.png", "M=wood_1024.png [4]", ""},
	} {
		files := fstest.MapFS{}
		for name := range strings.FieldsSeq(c.files) {
			files[name] = &fstest.MapFile{}
		}
		s, set, log := sceneOf(materialWith(map[scene.Slot]*scene.Texture{scene.BaseColorSlot: named(c.named)})), fileset.New(files), &diag.Log{}
		// The second triangle lies one square to the right and one up, and a target moves its second corner.
		s.Primitives()[0].Geometry = &scene.Geometry{
			Streams: []scene.Stream{
				{Semantic: scene.Position, Width: 3, Values: make([]float32, 18)},
				{Semantic: scene.TexCoord, Width: 2, Values: []float32{0, 1, 1, 1, 0, 0, 1, 0, 2, 0, 1, -1}},
			},
			Targets: []scene.Target{{Vertices: []uint32{4}, Positions: []float32{1, 2, 3}}},
		}
		Locate(s, set)
		SplitTiles(s, set, log)
		var got []string
		for _, p := range s.Primitives() {
			got = append(got, fmt.Sprintf("%s=%s %v", p.Material.Name, p.Material.Textures[scene.BaseColorSlot].Image.File, p.Targets[0].Vertices))
		}
		if checkSaid(t, c.named, log, c.said); strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.named, got, c.want)
		}
	}
}
