package read

import (
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var roofUVs = []float32{0, 0, 1, 0, 1, 1, 0, 1, 0.5, 0, 0, 0.5, 0.5, 0.5}

const (
	flatRoof   = "0 1 0, 0 1 0, 0 1 0, 0 1 0, 0 1 0, 0 1 0, 1 0 0, 1 0 0, 1 0 0"
	smoothRoof = "0 1 0, 0.707 0.707 0, 0.447 0.894 0, 0 1 0, 0.447 0.894 0, 0 1 0, 0.447 0.894 0, 0.707 0.707 0, 1 0 0"
)

func oldVertices() (vertices []*dna) {
	for p := range slices.Chunk(roofPoints, 3) {
		vertices = append(vertices, record("MVert", "co", []float64{float64(p[0]), float64(p[1]), float64(p[2])}))
	}
	return vertices
}

func oneLayer(kind int, data any) *dna {
	return record("CustomData", "totlayer", 1, "*layers", []*dna{record("CustomDataLayer", "type", kind, "*data", data), record("CustomDataLayer")})
}

func roofOfFaces() *dna {
	return datablock("Mesh", "MERoof", "totvert", 5, "totface", 2, "*mvert", oldVertices(),
		"*mface", []*dna{record("MFace", "v1", 0, "v2", 1, "v3", 2, "v4", 3, "flag", byte(0)), record("MFace", "v1", 2, "v2", 1, "v3", 4)},
		"fdata", oneLayer(oldUVLayer, []*dna{
			record("MTFace", "uv", []float64{0, 0, 1, 0, 1, 1, 0, 1}), record("MTFace", "uv", []float64{0.5, 0, 0, 0.5, 0.5, 0.5, 9, 9}),
		}))
}

func roofOfLoops() *dna {
	var loops, uvs []*dna
	for corner, point := range roofCorners {
		loops = append(loops, record("MLoop", "v", int(point)))
		uvs = append(uvs, record("MLoopUV", "uv", []float64{float64(roofUVs[2*corner]), float64(roofUVs[2*corner+1])}, "flag", 7))
	}
	return datablock("Mesh", "MERoof", "totvert", 5, "totpoly", 2, "totloop", 7, "*mvert", oldVertices(), "*mloop", loops, "ldata", oneLayer(loopUVLayer, uvs),
		"*mpoly", []*dna{record("MPoly", "loopstart", 0, "totloop", 4, "flag", byte(0)), record("MPoly", "loopstart", 4, "totloop", 3)})
}

func geometryOf(t *testing.T, header string, mesh *dna, fields ...any) *scene.Geometry {
	t.Helper()
	s, log := blend.Read(t, fileOf(header, objectWith("Roof", mesh, fields...)))
	testkit.Warns(t, log)
	return s.Geometries()[0]
}

func TestEveryGenerationOfStorageGivesTheSameMesh(t *testing.T) {
	uvs := attribute{"Any name", floatPairLayer, onCorners, roofUVs}
	for header, mesh := range map[string]*dna{
		"BLENDER_v249": roofOfFaces(), "BLENDER_V260": roofOfFaces(), v3: roofOfLoops(),
		v4: roof(v4, uvs, attribute{"sharp_face", boolLayer, onFaces, []byte{1, 1}}),
		v5: roof(v5, uvs, attribute{"sharp_face", boolLayer, onFaces, []byte{1}}, attribute{".select_uv", floatPairLayer, onCorners, roofUVs}),
	} {
		t.Run(header, func(t *testing.T) {
			g := geometryOf(t, header, mesh)
			testkit.Equal(t, testkit.Corners(g, scene.Position), "0 0 0, 1 0 0, 1 0 -1, 0 0 0, 1 0 -1, 0 0 -1, 1 0 -1, 1 0 0, 1 -1 0")
			testkit.Equal(t, testkit.Corners(g, scene.Normal), flatRoof)
			testkit.Equal(t, testkit.Corners(g, scene.TexCoord), "0 1, 1 1, 1 0, 0 1, 1 0, 0 0, 0.5 1, 0 0.5, 0.5 0.5")
			testkit.Equal(t, g.Faces, "[{1 2} {1 1}]")
			testkit.Equal(t, g.Sets(scene.TexCoord), "1")
		})
	}
}

func TestSharpEdgesNeedAutoSmoothOnlyBefore41(t *testing.T) {
	for header, want := range map[string]string{"BLENDER-v400": smoothRoof, "BLENDER-v401": flatRoof, v5: flatRoof} {
		mesh := roof(header, attribute{"sharp_edge", boolLayer, onEdges, []byte{0, 1, 0, 0, 0, 0}}, attribute{".corner_edge", intLayer, onCorners, []int32{0, 1, 2, 3, 1, 4, 5}})
		testkit.Equal(t, testkit.Corners(geometryOf(t, header, mesh), scene.Normal), want)
	}
}

func TestCustomNormalsMayBeDirections(t *testing.T) {
	mesh := roof(v5, attribute{"custom_normal", floatTripleLayer, onFaces, []float32{0, 0, 2, 0, 3, 0}})
	testkit.Equal(t, testkit.Corners(geometryOf(t, v5, mesh), scene.Normal), "0 1 0, 0 1 0, 0 1 0, 0 1 0, 0 1 0, 0 1 0, 0 0 -1, 0 0 -1, 0 0 -1")
}

func TestSmoothByAngleIsKnownByItsGroup(t *testing.T) {
	property := func(name string, kind byte, value int) *dna {
		return record("IDProperty", "name", name, "type", kind, "data", record("IDPropertyData", "val", value))
	}
	for _, c := range []struct {
		degrees      float32
		flat, ignore byte
		want         string
	}{{80, 0, 0, flatRoof}, {100, 0, 0, smoothRoof}, {100, 1, 0, flatRoof}, {100, 1, 1, smoothRoof}} {
		inputs := record("IDProperty", "type", byte(groupProperty), "data", record("IDPropertyData", "group", list{
			property("Input_1", floatProperty, int(math.Float32bits(c.degrees*math.Pi/180))), property("Input_1_use_attribute", boolProperty, 1),
			property("Socket_1", boolProperty, int(c.ignore)),
		}))
		// The group stays in the library that Blender comes with.
		nodes := modifierOf("Nodes", "*node_group", standIn("NTSmooth by Angle.001", "essentials.blend"), "settings", record("NodesModifierSettings", "*properties", inputs))
		g := geometryOf(t, v4, roof(v4, attribute{"sharp_face", boolLayer, onFaces, []byte{c.flat, c.flat}}), "modifiers", list{nodes})
		testkit.Equal(t, testkit.Corners(g, scene.Normal), c.want)
	}
}

func TestSlotsOfOneActionMakeOneClip(t *testing.T) {
	bag := func(handle int, f *dna) *dna {
		return record("ActionChannelBag", "slot_handle", handle, "**fcurve_array", []*dna{f}, "fcurve_array_num", 1)
	}
	bags := []*dna{bag(90, fcurve("location", 0, 5, 0, 15, 4)), bag(7, fcurve("location", 2, 10, 0, 25, 6))}
	action := datablock("bAction", "ACDance", "curves", list{fcurve("scale", 0, 0, 9, 99, 1)},
		"**layer_array", []*dna{record("ActionLayer", "**strip_array", []*dna{record("ActionStrip", "data_index", 1)}, "strip_array_num", 1)}, "layer_array_num", 1,
		"**strip_keyframe_data_array", []*dna{nil, record("ActionStripKeyframeData", "**channelbag_array", bags, "channelbag_array_num", 2)},
		"strip_keyframe_data_array_num", 2)
	stashed := list{record("NlaTrack", "flag", 4, "strips", list{record("NlaStrip", "*act", action, "action_slot_handle", 90)})}
	s, log := blend.Read(t, fileOf("BLENDER-v404",
		objectWith("Up", roof(v4), "*adt", record("AnimData", "*action", action, "slot_handle", 7)), objectWith("Right", nil, "*adt", record("AnimData", "nla_tracks", stashed))))
	testkit.Warns(t, log)
	if len(s.Clips) != 1 || s.Clips[0].Name != "Dance" || len(s.Clips[0].Channels) != 2 {
		t.Fatalf("the clips are %+v", s.Clips)
	}
	pose := testkit.At(s, s.Clips[0], 1)
	up, right := pose.World(testkit.Find(s, "Up")).Column(3), pose.World(testkit.Find(s, "Right")).Column(3)
	near(t, "the places at frame 15", append(up[:], right[:]...), []float64{0, 2, 0, 4, 0, 0}, 1e-5)
}

func TestOldScenesShowTheirLayersAndOldMaterialsTheirTextures(t *testing.T) {
	texture := datablock("Tex", "TEWood", "type", int16(8), "*ima", datablock("Image", "IMwood.png", "name", `//..\maps\wood.png`))
	slot := record("MTex", "*tex", texture, "texco", int16(16), "mapto", int16(1), "size", []float64{2, 2, 1})
	wood := datablock("Material", "MAWood", "r", 0.5, "g", 0.25, "b", 0.0, "alpha", 0.5, "mode", 1<<16, "*mtex", slot)
	bases := list{record("Base", "lay", 2, "*object", objectWith("Shown", withMaterial(roofOfFaces(), wood))), record("Base", "lay", 4, "*object", objectWith("Other", nil))}
	s, log := blend.Read(t, testkit.BlendFile("BLENDER_v249", datablock("Scene", "SCScene", "lay", 3, "base", bases)))
	testkit.Equal(t, names(s), "[Shown]")
	warnsOf(t, log, "object-hidden", "Other")
	m := s.Materials()[0]
	testkit.Equal(t, m.BaseColor, "[1 1 1 0.5]")
	testkit.Equal(t, m.Textures[scene.BaseColorSlot].Image.Paths, `[..\maps\wood.png]`)
	testkit.Equal(t, *m.Textures[scene.BaseColorSlot].Transform, "{[-0.5 -0.5] 0 [2 2]}")
}
