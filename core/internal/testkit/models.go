package testkit

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Models for the tests of writers.

// OddName would be syntax in any text format.
const OddName = "船 \"hull\"\nf 1 2 3 # @::\\"

// Grid returns a wavy square of quads, a metre wide, with normals and UVs.
func Grid(side int, material *scene.Material) *scene.Primitive {
	var positions, normals, uvs []float32
	var indices []uint32
	for i := range (side + 1) * (side + 1) {
		u, v := float32(i%(side+1))/float32(side), float32(i/(side+1))/float32(side)
		positions, uvs = append(positions, u, v, u*v/4), append(uvs, u, 1-v)
		normals = append(normals, 0, 0, 0)
		vmath.Vec3{float64(-v / 4), float64(-u / 4), 1}.Normalize().Put(normals[3*i:])
		if a, row := uint32(i), uint32(side+1); i%(side+1) < side && i/(side+1) < side {
			indices = append(indices, a, a+1, a+row+1, a, a+row+1, a+row)
		}
	}
	return &scene.Primitive{Material: material, Geometry: &scene.Geometry{
		Indices: indices, Faces: []scene.FaceRun{{Count: int32(side * side), Triangles: 2}},
		Streams: []scene.Stream{
			{Semantic: scene.Position, Width: 3, Values: positions}, {Semantic: scene.Normal, Width: 3, Values: normals},
			{Semantic: scene.TexCoord, Width: 2, Values: uvs},
		},
	}}
}

// Showing returns a node with a mesh.
func Showing(name string, primitives ...*scene.Primitive) *scene.Node {
	node := scene.NewNode(name)
	node.Mesh = &scene.Mesh{Name: name, Primitives: primitives}
	return node
}

// SceneOf returns a scene with some roots.
func SceneOf(roots ...*scene.Node) *scene.Scene { return &scene.Scene{Roots: roots} }

// Texture returns a baked texture that is one row of RGBA pixels.
func Texture(name string, pixels ...byte) *scene.Texture {
	picture := &image.NRGBA{Pix: pixels, Stride: len(pixels), Rect: image.Rect(0, 0, len(pixels)/4, 1)}
	return &scene.Texture{Image: &scene.Image{Name: name, MIME: raster.PNG, Data: raster.EncodePNG(picture)}}
}

// Character returns a skinned and morphed mesh that rests away from its bind pose, under a node that the clip
// "wave" moves. That clip has every kind of channel and interpolation, and "nod" has one more.
func Character() *scene.Scene {
	p := Grid(1, nil)
	p.Streams = append(p.Streams,
		scene.Stream{Semantic: scene.Joints, Width: 4, Values: slices.Repeat([]float32{0, 1, 0, 0}, 4)},
		scene.Stream{Semantic: scene.Weights, Width: 4, Values: []float32{1, 0, 0, 0, 0.75, 0.25, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}})
	p.Targets = []scene.Target{{Vertices: []uint32{1, 3}, Positions: []float32{0.5, 0, 0, 0, 0, 1}}, {}}
	body, rig, hips, link, arm := Showing("body", p), scene.NewNode("rig"), scene.NewNode("hips"), scene.NewNode("link"), scene.NewNode("arm")
	body.Mesh.TargetNames, body.Mesh.Weights = []string{"smile", "still"}, []float32{0.25, 0}
	rig.Children, hips.Children, link.Children = []*scene.Node{body, hips}, []*scene.Node{link}, []*scene.Node{arm}
	rig.Translation, link.Translation, arm.Rotation = vmath.Vec3{0, 0, 2}, vmath.Vec3{0, 1, 0}, vmath.AxisAngle(vmath.Vec3{1, 0, 0}, 0.5)
	body.Skin = &scene.Skin{Joints: []*scene.Node{hips, arm}, InverseBinds: []vmath.Mat4{vmath.Identity, {0: 1, 5: 1, 10: 1, 13: -1, 15: 1}}}

	const half = math.Sqrt2 / 2
	s := SceneOf(rig)
	s.Clips = []*scene.Clip{{Name: "wave", Channels: []*scene.Channel{
		{Node: arm, Path: scene.RotationPath, Times: []float32{0, 1, 2}, Values: []float32{0.5, 0.5, 0.5, 0.5, 0, half, 0, half, 0.6, 0, 0.8, 0}},
		{Node: rig, Path: scene.TranslationPath, Interpolation: scene.Step, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 3, 0, 0}},
		{Node: hips, Path: scene.ScalePath, Interpolation: scene.CubicSpline, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 2, 2, 2, 0, 0, 0}},
		{Node: body, Path: scene.WeightsPath, Times: []float32{0, 2}, Values: []float32{0, 0, 1, 0}},
	}}, {Name: "nod", Channels: []*scene.Channel{
		{Node: hips, Path: scene.RotationPath, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, half, 0, 0, half}},
	}}}
	return s
}

// SameCloud checks that each of two lists of points has one near every point of the other.
func SameCloud(t testing.TB, got, want []vmath.Vec3, tolerance float64) {
	t.Helper()
	for _, lists := range [][2][]vmath.Vec3{{got, want}, {want, got}} {
		for _, point := range lists[0] {
			if !slices.ContainsFunc(lists[1], func(other vmath.Vec3) bool { return other.Sub(point).Length() <= tolerance }) {
				t.Fatalf("%.4f has no match:\ngot  %.4f\nwant %.4f", point, got, want)
			}
		}
	}
}

// Writer is the function that encodes a format.
type Writer func(s *scene.Scene, name string, log *diag.Log) ([]scene.File, error)

// Write is for a scene that must be accepted. The model is called "my model".
func (w Writer) Write(t testing.TB, s *scene.Scene) ([]scene.File, *diag.Log) {
	t.Helper()
	log := &diag.Log{}
	files, err := w(s, "my model", log)
	if err != nil {
		t.Fatal(err)
	}
	return files, log
}

// Benchmark measures writing one dense mesh, and many small ones that are turned.
func (w Writer) Benchmark(b *testing.B) {
	level := SceneOf()
	for i := range 2000 {
		node := Showing("", Grid(8, nil))
		node.Rotation = vmath.AxisAngle(vmath.Vec3{0, 1, 0}, float64(i))
		level.Roots = append(level.Roots, node)
	}
	for name, s := range map[string]*scene.Scene{"scan": SceneOf(Showing("scan", Grid(512, nil))), "level": level} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				files, _ := w.Write(b, s)
				b.SetBytes(int64(len(files[0].Data)))
			}
		})
	}
}

// ReadWritten reads the first of some files, beside the others.
func (f Format) ReadWritten(t testing.TB, files []scene.File) (*scene.Scene, *diag.Log) {
	t.Helper()
	var side []string
	for _, file := range files[1:] {
		side = append(side, file.Name, string(file.Data))
	}
	return f.Read(t, string(files[0].Data), side...)
}

// Notes checks that the log has exactly these notes, in order.
func Notes(t testing.TB, log *diag.Log, codes ...string) {
	t.Helper()
	var got []string
	for _, note := range log.Notes {
		got = append(got, note.Code)
	}
	if !slices.Equal(got, codes) {
		t.Errorf("the notes are %v, want %v", log.Notes, codes)
	}
}
