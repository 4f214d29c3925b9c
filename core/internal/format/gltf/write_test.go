package gltf

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestSceneSurvivesRoundTrip(t *testing.T) {
	var outputs []scene.File
	for _, container := range []Container{Binary, Embedded, Separate} {
		files := mustWrite(t, fullScene(), fmt.Sprint("full ", container), container)
		outputs = append(outputs, files...)
		if container == Separate { // the reader leaves image files to the texture pass
			files, _ = mustRepack(t, files, Binary)
		}
		var log diag.Log
		s, err := Read(setOf(files), files[0].Name, &log)
		if err != nil {
			t.Fatal(err)
		}
		testkit.Warns(t, &log)
		sameScenes(t, s, fullScene())
	}
	testkit.Validate(t, append(outputs, mustWrite(t, &scene.Scene{}, "empty", Binary)...)...)
}

func TestSharedDataIsWrittenOnce(t *testing.T) {
	a := mustLoad(t, mustWrite(t, fullScene(), "m", Binary))
	primitives, samplers := a.Meshes[0].Primitives, a.Animations[0].Samplers
	testkit.Equal(t, primitives[1].Attributes, fmt.Sprint(primitives[0].Attributes))
	testkit.Equal(t, samplers[2].Input, fmt.Sprint(samplers[0].Input))
	testkit.Equal(t, []int{len(a.Images), len(a.Textures), len(a.Samplers)}, "[1 2 1]")
}

func TestMorphTargetsTakeTheSmallestForm(t *testing.T) {
	a := mustLoad(t, mustWrite(t, fullScene(), "m", Binary))
	var forms []string
	for _, target := range a.Meshes[0].Primitives[0].Targets {
		def := a.Accessor(target["POSITION"])
		form := "zeros"
		if def.Sparse != nil {
			form = "sparse"
		} else if def.BufferView.Set() {
			form = "dense"
		}
		forms = append(forms, fmt.Sprint(form, document.SortedKeys(target), def.Min, def.Max))
	}
	testkit.Equal(t, forms, "[sparse[NORMAL POSITION] [0 0 0] [4 5 6] dense[NORMAL POSITION] [1 -1 2] [1 -1 2] zeros[NORMAL POSITION] [0 0 0] [0 0 0]]")
}

func TestIndicesAvoidTheRestartValue(t *testing.T) {
	for vertexCount, want := range map[int]document.Whole{65535: document.TypeUint16, 65536: document.TypeUint32} {
		a := mustLoad(t, mustWrite(t, showing(grid(vertexCount)), "m", Binary))
		accessor := a.Meshes[0].Primitives[0].Indices
		if indices, _ := a.Indices(accessor); a.Accessor(accessor).ComponentType != want || !slices.Equal(indices, grid(vertexCount).Indices) {
			t.Errorf("%d vertices have wrong indices, of type %d", vertexCount, a.Accessor(accessor).ComponentType)
		}
	}
}

func TestJointsWidenPast255(t *testing.T) {
	for highest, want := range map[float32]document.Whole{255: document.TypeUint8, 256: document.TypeUint16} {
		g := fullGeometry()
		g.Values(scene.Joints, 0)[4] = highest
		a := mustLoad(t, mustWrite(t, showing(g), "m", Binary))
		accessor := a.Meshes[0].Primitives[0].Attributes["JOINTS_0"]
		if joints, _ := a.Floats(accessor); a.Accessor(accessor).ComponentType != want || joints[4] != highest {
			t.Errorf("joint %v was written as %v of type %d", highest, joints[4], a.Accessor(accessor).ComponentType)
		}
	}
}

func TestSideFilesHaveSafeDistinctNames(t *testing.T) {
	s, m := showing(grid(3)), scene.NewMaterial("")
	s.Primitives()[0].Material = m
	for slot, name := range []string{"../a b.tga", "A B.png", "", `c:\#1%?.jpg`} {
		m.Textures[slot] = &scene.Texture{Image: &scene.Image{Name: name, Data: onePixel(0, 0, byte(slot)), MIME: "image/png"}}
	}
	files := mustWrite(t, s, "é", Separate)
	var names, uris []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	for _, image := range mustLoad(t, files).Images {
		uris = append(uris, image.URI)
	}
	testkit.Equal(t, names, "[é.gltf é_a b.png é_A B_2.png é.png é_c__#1%_.png é.bin]")
	testkit.Equal(t, uris, "[%C3%A9_a%20b.png %C3%A9_A%20B_2.png %C3%A9.png %C3%A9_c__%231%25_.png]")
	testkit.Validate(t, files...)
}

func TestImageOfAnExtensionRequiresIt(t *testing.T) {
	s, m := showing(grid(3)), scene.NewMaterial("")
	s.Primitives()[0].Material = m
	m.Textures[scene.BaseColorSlot] = &scene.Texture{Image: &scene.Image{Data: []byte("ktx"), MIME: "image/ktx2"}}
	files := mustWrite(t, s, "m", Binary)
	testkit.Equal(t, member(t, files, "textures"), `[{"extensions":{"KHR_texture_basisu":{"source":0}}}]`)
	testkit.Equal(t, member(t, files, "extensionsRequired"), `["KHR_texture_basisu"]`)
}

func TestExtrasThatCannotBeWrittenAreNamed(t *testing.T) {
	s := showing(grid(3))
	s.Roots[0].Extras = struct{ X float64 }{math.NaN()}
	var log diag.Log
	files, _ := Write(s, "m", Binary, &log)
	testkit.Warns(t, &log, "extras-dropped")
	testkit.Equal(t, member(t, files, "nodes"), `[{"name":"Object0","mesh":0}]`)
}

func level(meshes, vertices int) *scene.Scene {
	geometries := make([]*scene.Geometry, meshes)
	for i := range geometries {
		geometries[i] = grid(vertices)
	}
	s := showing(geometries...)
	for i, node := range s.Roots {
		node.Translation, node.Rotation = vmath.Vec3{float64(i%100) / 7, 0.3, float64(i) / 1300}, vmath.AxisAngle(vmath.Vec3{0, 1, 0}, float64(i))
	}
	return s
}

func benchmarkSizes(b *testing.B, run func(b *testing.B, s *scene.Scene)) {
	for _, size := range [][2]int{{1, 500_000}, {2000, 100}, {50_000, 8}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			b.ReportAllocs()
			run(b, level(size[0], size[1]))
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, s *scene.Scene) {
		for b.Loop() {
			mustWrite(b, s, "m", Binary)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, s *scene.Scene) { format.Benchmark(b, mustWrite(b, s, "m", Binary)[0].Data) })
}

func BenchmarkRepack(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, s *scene.Scene) {
		files := mustWrite(b, s, "m", Embedded)
		for b.Loop() {
			mustRepack(b, files, Binary)
		}
	})
}

func TestStreamsTakeTheirStorage(t *testing.T) {
	g := grid(4)
	g.Streams[0].Values = []float32{0, 0, -3, 0, 700, -3, 100, 0, -3, 100, 700, -3}
	g.Streams[0].Storage, g.Streams[1].Storage, g.Streams[2].Storage = scene.Int16, scene.Snorm8, scene.Unorm8
	files := mustWrite(t, showing(g), "m", Binary)
	testkit.Equal(t, member(t, files, "extensionsRequired"), `["KHR_mesh_quantization"]`)
	s, _ := format.Read(t, string(files[0].Data))
	testkit.Equal(t, s.Geometries()[0].Values(scene.Position, 0), fmt.Sprint(g.Streams[0].Values))
	testkit.Equal(t, s.Geometries()[0].Values(scene.Normal, 0), fmt.Sprint(g.Streams[1].Values))
	testkit.Equal(t, fmt.Sprintf("%.3f", s.Geometries()[0].Values(scene.TexCoord, 0)), "[0.000 0.000 0.251 1.000 0.502 0.000 0.749 1.000]")
	testkit.Validate(t, files...)
}
