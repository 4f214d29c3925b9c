package stl

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func writerIn(space Space) testkit.Writer {
	return func(s *scene.Scene, name string, log *diag.Log) ([]scene.File, error) {
		return Write(s, name, space, log)
	}
}

func TestAMirroredFacetInEachSpace(t *testing.T) {
	p := testkit.Grid(1, nil)
	p.Indices = []uint32{0, 1, 2}
	node := testkit.Showing("a", p)
	node.Scale = vmath.Vec3{-2, 1, 1}
	for space, want := range map[Space]string{{}: "[0 0 1 0 0 0 0 1 0 -2 0 0]", {true, true}: "[0 -1 0 0 0 0 0 0 1000 -2000 0 0]"} {
		files, log := writerIn(space).Write(t, testkit.SceneOf(node))
		testkit.Notes(t, log, "stl-space")
		var facet [12]float32
		if _, err := binary.Decode(files[0].Data[headerSize:], binary.LittleEndian, &facet); err != nil || !Sniff(files[0].Data, headerSize+facetSize) {
			t.Fatalf("the file %q is no STL of one facet: %v", files[0].Data, err)
		}
		for i := range facet {
			facet[i] += 0 // The sum turns -0 into 0.
		}
		testkit.Equal(t, fmt.Sprint(facet), want)
	}
}

func TestAFileForSlicersReadsBackAsItWas(t *testing.T) {
	s := testkit.Character()
	files, _ := writerIn(Space{true, true}).Write(t, s)
	back, log := format.ReadWritten(t, files)
	testkit.SameCloud(t, testkit.Rest(back).Points(), testkit.Rest(s).Points(), 1e-6)
	testkit.Notes(t, log, "stl-flat-shading", "stl-own-space")
	testkit.Equal(t, log.Guesses, "[]")
}

func TestAFileWithZUpAndNoUnitReadsBackUpright(t *testing.T) {
	s := testkit.Character()
	files, _ := writerIn(Space{ZUp: true}).Write(t, s)
	back, log := format.ReadWritten(t, files)
	testkit.SameCloud(t, testkit.Rest(back).Points(), testkit.Rest(s).Points(), 1e-6)
	if len(log.Guesses) != 1 || log.Guesses[0].Code != "unit" {
		t.Errorf("the guesses are %v, want the unit alone", log.Guesses)
	}
}

func TestMapCoordinatesAreWarnedOf(t *testing.T) {
	node := testkit.Showing("a", testkit.Grid(1, nil))
	node.Translation[0] = 4500000
	_, log := writerIn(Space{}).Write(t, testkit.SceneOf(node))
	testkit.Warns(t, log, "stl-imprecise")
}

func BenchmarkWrite(b *testing.B) { writerIn(Space{true, true}).Benchmark(b) }
