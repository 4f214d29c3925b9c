package read

import (
	"math"
	"testing"

	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// terrain adds a bumpy grid of quads, with normals and UVs laid out as Blender does.
func terrain(f *testkit.FBX, side, seed int32) *testkit.FBXObject {
	var points, normals, uvs []float64
	var corners, uvIndex []int32
	bump := func(i int32) float64 { return float64(float32(math.Sin(float64(i + seed)))) }
	for i := range side * side {
		x, y := float64(i%side), float64(i/side)
		points, uvs = append(points, x, y, bump(i)), append(uvs, x/float64(side), y/float64(side))
		if i%side == side-1 || i/side == side-1 {
			continue
		}
		corners, uvIndex = append(corners, i, i+1, i+side+1, ^(i+side)), append(uvIndex, i, i+1, i+side+1, i+side)
		for _, point := range uvIndex[len(uvIndex)-4:] {
			normals = append(normals, bump(point), bump(point+1), bump(point+2))
		}
	}
	return f.Mesh(points, corners, element("Normal", "ByPolygonVertex", rec("Normals", normals)),
		element("UV", "ByPolygonVertex", rec("UV", uvs), rec("UVIndex", uvIndex)))
}

// dance animates bones as exporters bake them: a key for each frame, and noise where nothing moves.
func dance(f *testkit.FBX, bones, frames int) {
	_, layer := f.Take("Dance", 0, float64(frames)/30)
	for bone := range bones {
		model := f.Model("Bone")
		for property, amplitude := range map[string]float64{"Lcl Translation": 1e-7, "Lcl Rotation": 20, "Lcl Scaling": 1e-7} {
			var curves []*testkit.FBXObject
			for axis := range 3 {
				var keys []float64
				for frame := range frames + 1 {
					keys = append(keys, float64(frame)/30, 1+amplitude*math.Sin(float64(frame*(axis+1))/20+float64(bone)))
				}
				curves = append(curves, f.Curve(object.KeyLinear, keys...))
			}
			model.Animate(layer, property, curves...)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	scan, level, copies, clip := testkit.NewFBX(), testkit.NewFBX(), testkit.NewFBX(), testkit.NewFBX()
	terrain(scan, 256, 0).In(scan.Model("Scan"))
	for piece := range int32(2000) {
		terrain(level, 9, piece).In(level.Model("Piece"))
		terrain(copies, 9, piece%20).In(copies.Model("Piece"))
	}
	dance(clip, 65, 900)
	for _, c := range []struct {
		name string
		data []byte
	}{{"scan", scan.Binary(deflated)}, {"scan-ascii", scan.ASCII()}, {"level", level.Binary(deflated)}, {"copies", copies.Binary(deflated)}, {"clip", clip.Binary(deflated)}} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.data)))
			b.ReportAllocs()
			for b.Loop() {
				readBytes(b, c.data)
			}
		})
	}
}
