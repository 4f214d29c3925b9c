package threeds

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var format = testkit.Format{File: "a.3ds", Reader: func(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
	return Read(files, path, Options{}, log)
}}

func fields[T uint16 | uint32 | float32](values ...T) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

var u16, u32, f32 = fields[uint16], fields[uint32], fields[float32]

func wrap(id uint16, parts ...string) string {
	body := strings.Join(parts, "")
	return u16(id) + u32(uint32(6+len(body))) + body
}

func file(editor string, nodes ...string) string {
	return wrap(0x4D4D, wrap(0x0002, u32(3)), wrap(0x3D3D, editor), wrap(0xB000, nodes...))
}

// triangle is stored from x = 10 to 11, y = 0 to 2 and z = 0 to 3.
func triangle(name, faceChunks, meshChunks string) string {
	return wrap(0x4000, name+"\x00", wrap(0x4100,
		wrap(0x4110, u16(3), f32(11, 0, 0, 10, 2, 0, 10, 0, 3)), wrap(0x4120, u16(1, 0, 1, 2, 7), faceChunks), meshChunks))
}

var atTen = wrap(0x4160, f32(1, 0, 0, 0, 1, 0, 0, 0, 1, 10, 0, 0))

func entry(id, parent uint16, object string, more ...string) string {
	return wrap(0xB002, wrap(0xB030, u16(id)), wrap(0xB010, object+"\x00", u16(0, 0, parent)), strings.Join(more, ""))
}

// keys are 30 frames apart.
func keys(id uint16, values ...string) string {
	body := u16(0) + u32(0, 0, uint32(len(values)))
	for i, value := range values {
		body += u32(uint32(30*i)) + u16(0) + value
	}
	return wrap(id, body)
}

func TestWithoutAKeyframerVerticesStayWhereTheyAre(t *testing.T) {
	s, log := format.Read(t, file(triangle("A", "", atTen)))
	testkit.Spans(t, testkit.Rest(s), vmath.Vec3{10, 0, -2}, vmath.Vec3{11, 3, 0})
	testkit.Equal(t, log.Guesses[0].Code, "unit")
	testkit.Warns(t, log)
}

func TestHierarchyPivotsAndInstances(t *testing.T) {
	s, log := format.Read(t, file(triangle("A", "", atTen)+triangle("Loose", "", ""),
		entry(5, 9, "A", wrap(0xB013, f32(1, 0, 0))),
		entry(9, 0xFFFF, "$$$DUMMY", wrap(0xB011, "Group\x00"), keys(0xB020, f32(0, 0, 100)), keys(0xB021, f32(math.Pi/2, 0, 0, 1))),
		entry(6, 0xFFFF, "A", wrap(0xB011, "Copy\x00"), keys(0xB022, f32(2, 2, 2))),
		entry(7, 0xFFFF, "Gone")))
	testkit.Equal(t, testkit.Tree(s.Roots), "Group(A*) Copy(Copy_geometry*) Gone Loose*")
	testkit.Equal(t, len(s.Meshes()), "2")
	for i, want := range map[int]vmath.Vec3{1: {2, 100, -1}, 4: {0, 0, -4}} {
		if got := testkit.Rest(s).Points()[i]; got.Sub(want).Length() > 1e-5 {
			t.Errorf("point %d is at %v, want %v", i, got, want)
		}
	}
	testkit.Warns(t, log, "3ds-mesh-missing")
}

func TestNamesakesAreTakenInTurn(t *testing.T) {
	s, _ := format.Read(t, file(triangle("LongName01", "", "")+triangle("LongName01", "", ""), entry(0, 0xFFFF, "LongName01"), entry(1, 0, "LongName01")))
	testkit.Equal(t, testkit.Tree(s.Roots), "LongName01*(LongName01*)")
	testkit.Equal(t, len(s.Meshes()), "2")
}

func TestAMirroredMeshKeepsItsPlaceAndFront(t *testing.T) {
	mirrored := triangle("A", "", wrap(0x4160, f32(-1, 0, 0, 0, 1, 0, 0, 0, 1, 10, 0, 0)))
	for _, scale := range []float32{1, -1} {
		s, _ := format.Read(t, file(mirrored, entry(0, 0xFFFF, "A", keys(0xB020, f32(10, 0, 0)), keys(0xB022, f32(scale, 1, 1)))))
		testkit.Spans(t, testkit.Rest(s), vmath.Vec3{10, 0, -2}, vmath.Vec3{11, 3, 0})
		p := testkit.Rest(s).Points()
		if front := p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Scale(float64(scale)); front[0] <= 0 {
			t.Errorf("with a scale of %v, the front faces %v", scale, front)
		}
	}
}

func TestSmoothingGroupsJoinFacesAcrossSeams(t *testing.T) {
	roof := func(first, second uint32) string {
		return file(wrap(0x4000, "Roof\x00", wrap(0x4100,
			wrap(0x4110, u16(6), f32(0, 0, 1, 0, 1, 1, -1, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 0)),
			wrap(0x4120, u16(2, 0, 1, 2, 0, 3, 4, 5, 0), wrap(0x4150, u32(first, second))))))
	}
	for groups, want := range map[[2]uint32]string{{1, 2}: "-0.707 0.707 0", {3, 6}: "-0.237 0.972 0", {0, 0}: ""} {
		s, _ := format.Read(t, roof(groups[0], groups[1]))
		got, _, _ := strings.Cut(testkit.Corners(s.Geometries()[0], scene.Normal), ",")
		testkit.Equal(t, got, want)
	}
}

func TestBothSidesOfASheetHaveNormals(t *testing.T) {
	s, _ := format.Read(t, file(wrap(0x4000, "Leaf\x00", wrap(0x4100, wrap(0x4110, u16(3), f32(0, 0, 0, 1, 0, 0, 0, 1, 0)),
		wrap(0x4120, u16(2, 0, 1, 2, 0, 0, 2, 1, 0), wrap(0x4150, u32(1, 1)))))))
	testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Normal), "0 1 0, 0 1 0, 0 1 0, 0 -1 0, 0 -1 0, 0 -1 0")
}

func painted(properties ...string) string {
	return file(wrap(0xAFFF, wrap(0xA000, "M\x00"), strings.Join(properties, "")) +
		triangle("A", wrap(0x4130, "M\x00", u16(1, 0)), wrap(0x4140, u16(3), f32(0, 0, 1, 0, 0, 0.25))))
}

func percent(id, value uint16) string { return wrap(id, wrap(0x0030, u16(value))) }

func mapOf(id uint16, name string, more ...string) string {
	return wrap(id, wrap(0xA300, name+"\x00"), strings.Join(more, ""))
}

func TestMaterial(t *testing.T) {
	s, log := format.Read(t, painted(wrap(0xA020, wrap(0x0011, "\xff\x80\x00")), wrap(0xA030, wrap(0x0010, f32(1, 1, 1))),
		percent(0xA040, 50), percent(0xA050, 25), percent(0xA084, 50), wrap(0xA081)))
	m := s.Materials()[0]
	testkit.Equal(t, fmt.Sprintf("colour %.2g glow %.2g roughness %.2g two-sided %v", m.BaseColor, m.Emissive, m.Roughness, m.DoubleSided),
		"colour [1 0.22 0 0.75] glow [0.5 0.11 0] roughness 0.49 two-sided true")
	testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.TexCoord), "0 1, 1 1, 0 0.75")
	testkit.Warns(t, log)

	s, log = format.Read(t, painted(percent(0xA050, 100), mapOf(0xA220, "SKY.JPG")))
	testkit.Equal(t, s.Materials()[0].BaseColor, "[1 1 1 1]")
	testkit.Warns(t, log, "3ds-map-dropped", "3ds-invisible-material")

	_, log = format.Read(t, file(triangle("A", wrap(0x4130, "M\x00", u16(1, 0)), "")))
	testkit.Warns(t, log, "3ds-material-missing")
}

func TestMaps(t *testing.T) {
	s, _ := format.Read(t, painted(mapOf(0xA200, "A.PNG", wrap(0xA351, u16(2)), wrap(0xA354, f32(3)), wrap(0xA35A, f32(0.25))),
		mapOf(0xA210, "B.PNG", wrap(0xA351, u16(8))), mapOf(0xA230, "C.PNG")))
	textures := s.Materials()[0].Textures
	testkit.Equal(t, *textures[scene.BaseColorSlot].Transform, "{[-1 0.25] 0 [3 1]}")
	testkit.Equal(t, textures[scene.BaseColorSlot].Sampler.WrapU, fmt.Sprint(scene.WrapMirror))
	if opacity := textures[scene.OpacitySlot]; !opacity.Invert || opacity.Transform != nil || !textures[scene.NormalSlot].MayBeHeight {
		t.Errorf("the opacity map is %+v and the bump map %+v", opacity, textures[scene.NormalSlot])
	}
}

func TestShortNamesFindLongOnes(t *testing.T) {
	side := []string{"Brick Wall.jpeg", "", "textures/wood_planks.png", "", "metal_plate_a.png", "", "metal_plate_b.png", "", "stones.png", ""}
	for name, want := range map[string]string{
		"BRICKW~1.JPE": "Brick Wall.jpeg", "WOOD_PLA.PNG": "textures/wood_planks.png", "wood_planks.": "", "METAL_PL.PNG": "", "STONE.PNG": "",
	} {
		s, log := format.Read(t, painted(mapOf(0xA200, name)), side...)
		testkit.Equal(t, s.Images()[0].File, want)
		if name == "METAL_PL.PNG" {
			testkit.Warns(t, log, "3ds-short-name")
		} else if want != "" {
			testkit.Equal(t, log.Guesses[0].Code, "3ds-short-name")
		}
	}
}

var animated = file(triangle("A", "", atTen), entry(0, 0xFFFF, "A",
	keys(0xB020, f32(0, 0, 0), f32(0, 0, 8)), keys(0xB021, f32(0, 0, 0, 1), f32(2*math.Pi, 0, 0, -1)), keys(0xB029, "", "")))

func TestTracksBecomeAClipWithWholeTurns(t *testing.T) {
	s, log := format.Read(t, animated)
	testkit.Spans(t, testkit.At(s, s.Clips[0], 0.25), vmath.Vec3{-2, 2, -1}, vmath.Vec3{0, 5, 0})
	testkit.Warns(t, log, "3ds-track-dropped")
}

func TestCamerasAndLightsFaceTheirTargets(t *testing.T) {
	s, _ := format.Read(t, file(triangle("A", "", "")+
		wrap(0x4000, "Eye\x00", wrap(0x4700, f32(0, 0, 0, 5, 0, 0, 0, 40)))+
		wrap(0x4000, "Lamp\x00", wrap(0x4600, f32(0, 0, 9), wrap(0x0010, f32(1, 0, 0)), wrap(0x4610, f32(0, 0, 0, 30, 60)), wrap(0x465B, f32(2))))))
	eye, lamp := testkit.Find(s, "Eye"), testkit.Find(s, "Lamp")
	for node, want := range map[*scene.Node]vmath.Vec3{eye: {1, 0, 0}, lamp: {0, -1, 0}} {
		if got := node.Rotation.Rotate(vmath.Vec3{0, 0, -1}); got.Sub(want).Length() > 1e-6 {
			t.Errorf("%s faces %v, want %v", node.Name, got, want)
		}
	}
	testkit.Equal(t, fmt.Sprintf("%.3g", eye.Camera.YFov), "0.817")
	testkit.Equal(t, fmt.Sprintf("%s %v x%v %.3g", lamp.Light.Kind, lamp.Light.Color, lamp.Light.Intensity, lamp.Light.OuterCone), "spot [1 0 0] x2 0.524")
}

func TestRefusals(t *testing.T) {
	for cut := 1; cut < len(animated); cut++ {
		format.Refuses(t, animated[:cut], diag.CodeMalformed, "cut short")
	}
	format.Refuses(t, "not a model", diag.CodeMalformed, "does not start as a 3DS file")
	format.Refuses(t, file(""), diag.CodeEmpty, "no faces")
	format.Refuses(t, file(u16(0x4000)+u32(99)), diag.CodeMalformed, "chunk 4000 at byte 22 claims 99 bytes")
	format.Refuses(t, file(triangle("A", "", wrap(0x4140, u16(9)))), diag.CodeMalformed, "chunk 4140 at byte 96 is too short")
	format.Refuses(t, file(triangle("A", "", ""), entry(0, 1, "A"), entry(1, 0, "A")), diag.CodeMalformed, "cycle")
	if Sniff([]byte("MM\x00*\x00\x00\x00\x08\x00\x00\x00\x00"), 1<<30) || !Sniff([]byte(animated), int64(len(animated))) {
		t.Error("3DS is not told from TIFF")
	}
}

var textured = painted(percent(0xA040, 50), wrap(0xA020, wrap(0x0011, "abc")), mapOf(0xA200, "LONGNA~1.PNG", wrap(0xA35C, f32(45))))

func TestDamageIsSurvived(t *testing.T) {
	format.SurvivesDamage(t, animated)
	format.SurvivesDamage(t, textured)
}

func FuzzRead(f *testing.F) {
	f.Add(animated)
	f.Add(textured)
	f.Fuzz(func(t *testing.T, data string) { format.Survives(t, data) })
}

func BenchmarkRead(b *testing.B) {
	const side = 128
	var points []float32
	var faces []uint16
	var groups []uint32
	for i := range uint16(side * side) {
		points = append(points, float32(i%side), float32(i/side), float32(i%7))
		if i%side < side-1 && i/side < side-1 {
			faces, groups = append(faces, i, i+1, i+side, 0, i+1, i+side+1, i+side, 0), append(groups, 1, 1)
		}
	}
	format.Benchmark(b, []byte(file(wrap(0x4000, "A\x00", wrap(0x4100, wrap(0x4110, u16(side*side), f32(points...)),
		wrap(0x4120, u16(uint16(len(groups))), u16(faces...), wrap(0x4150, u32(groups...))))))))
}
