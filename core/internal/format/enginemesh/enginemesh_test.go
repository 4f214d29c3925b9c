package enginemesh

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var format = testkit.Format{File: "model.mesh", Reader: Read}

func stream(semantic scene.Semantic, width int, values ...float32) scene.Stream {
	return scene.Stream{Semantic: semantic, Width: width, Values: values}
}

// triangle has UVs and any further streams.
func triangle(material *scene.Material, more ...scene.Stream) *scene.Primitive {
	streams := []scene.Stream{stream(scene.Position, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0), stream(scene.TexCoord, 2, 0, 1, 1, 1, 0, 0.25)}
	return &scene.Primitive{Geometry: &scene.Geometry{Streams: append(streams, more...)}, Material: material}
}

func textured(name string, image *scene.Image) *scene.Material {
	material := scene.NewMaterial(name)
	material.Textures[scene.BaseColorSlot] = &scene.Texture{Image: image}
	return material
}

func write(t testing.TB, layout string, roots ...*scene.Node) ([]scene.File, *diag.Log) {
	t.Helper()
	log := &diag.Log{}
	files, err := Write(&scene.Scene{Roots: roots}, "model", layout, log)
	if err != nil {
		t.Fatal(err)
	}
	return files, log
}

func readBack(t *testing.T, file scene.File) *scene.Geometry {
	t.Helper()
	s, _ := format.Read(t, string(file.Data))
	return s.Geometries()[0]
}

func pack(values ...any) string {
	var data []byte
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return string(data)
}

// spelledOut returns the file of a triangle, put together by hand.
func spelledOut(header string, normal ...float32) string {
	return header + pack([]uint16{3, 3},
		[]float32{0, 0, 0, 1, 1, 1, 1, 0, 0}, normal,
		[]float32{1, 0, 0, 1, 1, 1, 1, 1, 0}, normal,
		[]float32{0, 1, 0, 1, 1, 1, 1, 0, 0.75}, normal,
		[]uint16{0, 1, 2})
}

var (
	namedHeader = "MeshSail" + strings.Repeat("\x00", 28)
	byLayout    = map[string]string{
		"basic": spelledOut("mesh"), "named": spelledOut(namedHeader), "normals": spelledOut(namedHeader, 0, 0, 1),
	}
)

func TestBytesOfEveryLayout(t *testing.T) {
	for layout, want := range byLayout {
		files, log := write(t, layout, plain.Node("Sail", triangle(nil)))
		testkit.Equal(t, fmt.Sprintf("%d %s %x", len(files), files[0].Name, files[0].Data), fmt.Sprintf("1 model.mesh %x", want))
		testkit.Warns(t, log)
		for size, fits := range map[int]bool{len(want): true, len(want) + 1: false} {
			if got := Sniff([]byte(want), int64(size)); got != fits {
				t.Errorf("%d bytes in the %s layout are sniffed as %v", size, layout, got)
			}
		}
	}
}

func TestNameEndsAtItsFirstNUL(t *testing.T) {
	s, log := format.Read(t, spelledOut("MeshSail\x00"+strings.Repeat("\xcc", 27)))
	testkit.Equal(t, []any{s.Roots[0].Name, s.Geometries()[0].Sets(scene.Color), len(log.Guesses)}, "[Sail 0 3]")

	files, log := write(t, "named", plain.Node(strings.Repeat("帆", 20), triangle(nil)))
	s, _ = format.Read(t, string(files[0].Data))
	testkit.Equal(t, s.Roots[0].Name, strings.Repeat("帆", 10))
	testkit.Warns(t, log, "mesh-name-shortened")
}

func randomPrimitive(vertices, triangles int) *scene.Primitive {
	random := rand.New(rand.NewPCG(11, uint64(triangles)))
	g := &scene.Geometry{Streams: slices.Clone(allFields)}
	for range vertices {
		for i, field := range g.Streams[:3] {
			for range field.Width {
				g.Streams[i].Values = append(g.Streams[i].Values, float32(random.IntN(64))/64)
			}
		}
		var normal [3]float32
		normal[random.IntN(3)] = 1
		g.Streams[3].Values = append(g.Streams[3].Values, normal[:]...)
	}
	for range 3 * triangles {
		g.Indices = append(g.Indices, uint32(random.IntN(vertices)))
	}
	return &scene.Primitive{Geometry: g}
}

func TestRoundTripOfEveryLayout(t *testing.T) {
	for _, c := range []struct{ vertices, triangles, files int }{{9, 20, 1}, {500, maxIndices / 3, 1}, {70000, maxIndices/3 + 1, 2}} {
		source := randomPrimitive(c.vertices, c.triangles)
		for _, l := range layouts {
			files, _ := write(t, l.name, plain.Node("Sail", source))
			testkit.Equal(t, len(files), fmt.Sprint(c.files))
			got := map[scene.Semantic][]float32{}
			for _, file := range files {
				g := readBack(t, file)
				if g.VertexCount() > c.vertices || len(g.Streams) != len(l.fields) {
					t.Errorf("%s gives %d vertices with %d streams", l.name, g.VertexCount(), len(g.Streams))
				}
				for _, stream := range g.Streams {
					got[stream.Semantic] = appendCorners(got[stream.Semantic], stream, g.Indices)
				}
			}
			for _, want := range source.Streams[:len(l.fields)] {
				if !slices.Equal(got[want.Semantic], appendCorners(nil, want, source.Indices)) {
					t.Errorf("%s changes stream %d of %d triangles", l.name, want.Semantic, c.triangles)
				}
			}
		}
	}
}

func appendCorners(values []float32, stream scene.Stream, indices []uint32) []float32 {
	for _, index := range indices {
		values = append(values, stream.Values[int(index)*stream.Width:][:stream.Width]...)
	}
	return values
}

func TestWorldTransformsAreApplied(t *testing.T) {
	parent, child := scene.NewNode("parent"), plain.Node("child", triangle(nil))
	parent.Translation, parent.Children, child.Scale = vmath.Vec3{0, 0, 5}, []*scene.Node{child}, vmath.Vec3{-2, 1, 1}
	files, _ := write(t, "normals", parent)
	testkit.Equal(t, testkit.Corners(readBack(t, files[0]), scene.Position), "0 0 5, 0 1 5, -2 0 5")
	testkit.Equal(t, testkit.Corners(readBack(t, files[0]), scene.Normal), "0 0 1, 0 0 1, 0 0 1")
}

func TestMaterialIsBakedIntoVertices(t *testing.T) {
	material := textured("m", &scene.Image{})
	material.BaseColor = [4]float64{0.5, 1, 1, 0.25}
	texture := material.Textures[scene.BaseColorSlot]
	texture.UVSet = 1
	texture.Transform = &scene.UVTransform{Offset: [2]float64{1, 5}, Rotation: math.Pi / 2, Scale: [2]float64{2, 3}}
	primitive := triangle(material, stream(scene.TexCoord, 2, 0, 0, 1, 0, 0, 1), stream(scene.Color, 3, 1, 0, 0, 0, 1, 0, 0, 0, 1))
	files, _ := write(t, "", plain.Node("a", primitive))
	testkit.Equal(t, testkit.Corners(readBack(t, files[0]), scene.TexCoord), "1 5, 1 3, 4 5")
	testkit.Equal(t, testkit.Corners(readBack(t, files[0]), scene.Color), "0.5 0 0 0.25, 0 1 0 0.25, 0 0 1 0.25")
}

func TestEachFileFindsItsOwnImage(t *testing.T) {
	wood := textured("Wood", &scene.Image{Name: "oak", MIME: "image/png", Data: []byte("oak")})
	cloth := textured("Cloth", &scene.Image{Name: "../red.v2", MIME: "image/jpeg", Data: []byte("red")})
	files, _ := write(t, "", plain.Node("Frame", triangle(wood), triangle(wood)), plain.Node("Leg.001", triangle(wood)),
		plain.Node("leg/001", triangle(wood)), plain.Node("Seat", triangle(cloth), triangle(nil)))
	var side, found []string
	for _, file := range files {
		side = append(side, file.Name, string(file.Data))
	}
	for _, file := range files[:len(files)-2] {
		s, _ := testkit.Format{File: file.Name, Reader: Read}.Read(t, string(file.Data), side...)
		found = append(found, fmt.Sprint(file.Name, ":", s.Geometries()[0].IndexCount()))
		for _, image := range s.Images() {
			found = append(found, image.File)
		}
	}
	testkit.Equal(t, found, "[model.mesh:6 model.png model.Leg_001.mesh:3 model.png model.leg_001_2.mesh:3 model.png "+
		"model__red_v2.Seat-Cloth.mesh:3 model__red_v2.jpg model_plain.Seat.mesh:3]")
}

func TestEveryLossIsReported(t *testing.T) {
	material := textured("m", &scene.Image{})
	material.Textures[scene.BaseColorSlot].Sampler.WrapU = scene.WrapClamp
	material.Textures[scene.NormalSlot], material.DoubleSided = &scene.Texture{Image: &scene.Image{}}, true
	zeros := func(semantic scene.Semantic) scene.Stream { return stream(semantic, 4, make([]float32, 12)...) }
	full := triangle(material, stream(scene.Normal, 3, make([]float32, 9)...), stream(scene.TexCoord, 2, make([]float32, 6)...),
		zeros(scene.Tangent), zeros(scene.Color), zeros(scene.Color), zeros(scene.Custom))
	full.Targets = []scene.Target{{}}
	points := triangle(nil)
	points.Mode = scene.Points
	node := plain.Node("a", full, points)
	node.Children, node.Skin, node.Camera, node.Light = []*scene.Node{scene.NewNode("b")}, &scene.Skin{}, &scene.Camera{}, &scene.Light{}
	s := &scene.Scene{Roots: []*scene.Node{node}, Clips: []*scene.Clip{{}}, Alternates: []scene.Alternate{{}}, Copyright: "me"}
	log := &diag.Log{}
	flatten.WarnOfLosses(s, "mesh", Capacity(""), log)
	testkit.Warns(t, log, "mesh-drops-animation", "mesh-drops-scene", "mesh-drops-metadata", "mesh-drops-hierarchy", "mesh-drops-skin",
		"mesh-drops-camera", "mesh-drops-light", "mesh-drops-lines-and-points", "mesh-drops-normals", "mesh-drops-morphs",
		"mesh-drops-tangents", "mesh-drops-uv-sets", "mesh-drops-color-sets", "mesh-drops-attributes", "mesh-drops-textures",
		"mesh-drops-wrap-mode", "mesh-drops-material")
}

func TestSplittingAndGuessingAreReported(t *testing.T) {
	files, log := write(t, "", plain.Node("big", randomPrimitive(9, maxIndices/3+1)))
	testkit.Warns(t, log, "mesh-split")
	testkit.Notes(t, log, "mesh-files")
	_, log = format.Read(t, string(files[1].Data), "model.png", "image")
	testkit.Equal(t, log.Guesses[0].Code, "texture-by-name")
	testkit.Equal(t, log.Guesses[3].Code, "handedness")
}

func TestLongNamesFitAFileSystem(t *testing.T) {
	long := strings.Repeat("n", 200)
	part := func(name string) *scene.Node {
		return plain.Node(long+name, triangle(textured(long, &scene.Image{Name: long, Data: []byte(name)})))
	}
	files, err := Write(testkit.SceneOf(part("a"), part("b"), part("c")), long, "", &diag.Log{})
	names := map[string]bool{}
	for _, file := range files {
		if names[file.Name] = true; len(file.Name) > 255 {
			t.Errorf("%s has %d bytes", file.Name, len(file.Name))
		}
	}
	if err != nil || len(names) != 6 {
		t.Errorf("there are %d names, want 6: %v", len(names), err)
	}
}

func TestWriteRefusals(t *testing.T) {
	big := plain.Node("big", randomPrimitive(10000, 1))
	var instances []*scene.Node
	for range 5000 {
		instances = append(instances, new(*big))
	}
	for code, roots := range map[string][]*scene.Node{diag.CodeEmpty: {scene.NewNode("empty")}, diag.CodeLimit: instances} {
		_, err := Write(&scene.Scene{Roots: roots}, "model", "", &diag.Log{})
		if refusal, ok := errors.AsType[*diag.Error](err); !ok || refusal.Code != code {
			t.Errorf("the error is %v, want %s", err, code)
		}
	}
}

func TestReadRefusals(t *testing.T) {
	basic := byLayout["basic"]
	format.Refuses(t, "Mesh\x00", diag.CodeMalformed, "cut short")
	format.Refuses(t, basic[:len(basic)-1], diag.CodeMalformed, "take 122 bytes in the basic layout, but it has 121")
	format.Refuses(t, "version 2.00\n", diag.CodeUnsupported, "Roblox")
	format.Refuses(t, "mesh\x00\x00\x00\x00", diag.CodeEmpty, "no triangles")
}

func TestBadTrianglesAreDropped(t *testing.T) {
	s, log := format.Read(t, "mesh"+pack([]uint16{3, 7})+byLayout["basic"][8:]+pack([]uint16{0, 1, 3, 0}))
	testkit.Equal(t, []any{s.Geometries()[0].Indices, log.Warnings()[0].Count}, "[[0 1 2] 2]")
}

func TestDamagedFiles(t *testing.T) {
	for _, file := range byLayout {
		format.SurvivesDamage(t, file)
	}
}

func FuzzRead(f *testing.F) {
	for _, l := range layouts {
		f.Add(byLayout[l.name])
	}
	f.Fuzz(func(t *testing.T, file string) { format.Survives(t, file) })
}

func BenchmarkWrite(b *testing.B) {
	node := plain.Node("scan", randomPrimitive(100000, 200000))
	for b.Loop() {
		write(b, "normals", node)
	}
}
