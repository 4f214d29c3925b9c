package read

import (
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func standIn(id, library string) *dna {
	s := record("ID", "name", id, "*lib", datablock("Library", "LILibrary", "name", "//"+library))
	s.Code = "ID"
	return s
}

func instanceOf(name string, instanced *dna, fields ...any) *dna {
	return objectWith(name, nil, "transflag", int16(1<<8), "*dup_group", instanced).Set(fields...)
}

func TestOnlyWhatTheViewportShowsIsKept(t *testing.T) {
	mesh := roof(v4)
	parent, closedEye, twice := objectWith("Parent", mesh, "restrictflag", byte(1)), objectWith("Eye", mesh), objectWith("Twice", mesh)
	var children, layers list
	for _, c := range []struct {
		collection *dna
		layerFlags int16
	}{
		{collection("Disabled", objectWith("Disabled", mesh), twice).Set("flag", byte(1)), 0},
		{collection("Excluded", objectWith("Excluded", mesh)), excludedFromLayer},
		{collection("Unseen", objectWith("Unseen", mesh)), hiddenInLayer},
		{collection("Open", twice, parent, closedEye, objectWith("Child", mesh, "*parent", parent, "restrictflag", byte(4))), 0},
	} {
		children = append(children, record("CollectionChild", "*collection", c.collection))
		layers = append(layers, record("LayerCollection", "*collection", c.collection, "flag", c.layerFlags))
	}
	view := record("ViewLayer", "name", "Second", "layer_collections", list{record("LayerCollection", "layer_collections", layers)},
		"object_bases", list{record("Base", "*object", closedEye, "flag", int16(hiddenBase))})
	stage := stageOf().Set("*master_collection", record("Collection", "children", children), "view_layers", list{record("ViewLayer"), view})
	global := record("FileGlobal", "*curscene", stage)
	global.Code = "GLOB"
	manager := datablock("wmWindowManager", "WMMain", "windows", list{record("wmWindow", "*scene", stage, "view_layer_name", "Second")})

	s, log := blend.Read(t, testkit.BlendFile(v4, datablock("Scene", "SCFirst"), global, manager))
	testkit.Equal(t, names(s), "[Twice Parent Child]")
	if testkit.Find(s, "Parent").Mesh != nil || len(s.Meshes()) != 1 {
		t.Errorf("a hidden parent has the mesh %v, and there are %d", testkit.Find(s, "Parent").Mesh, len(s.Meshes()))
	}
	warnsOf(t, log, "object-hidden", `"Disabled", "Excluded", "Unseen", "Parent", "Eye"`)
	warnsOf(t, log, "scene-skipped", "First")
}

func TestInstancesNestAndShareTheirMeshes(t *testing.T) {
	part := collection("Part", objectWith("Roof", roof(v4), "loc", []float64{5, 0, 1})).Set("dupli_ofs", []float64{5, 0, 0})
	pair := collection("Pair", instanceOf("Left", part), instanceOf("Right", part, "loc", []float64{2, 0, 0}))
	s, log := blend.Read(t, fileOf(v4, instanceOf("Nested", pair, "size", []float64{2, 2, 2})))
	testkit.Warns(t, log)
	box := testkit.Rest(s).Bounds()
	near(t, "the bounds", append(box.Min[:], box.Max[:]...), []float64{0, 0, -2, 6, 2, 0}, 1e-9)
	testkit.Equal(t, len(s.Meshes()), "1")
}

func TestASlotMayBelongToTheObject(t *testing.T) {
	mesh := withMaterial(roof(v4, attribute{"material_index", intLayer, onFaces, []int32{0, 5}}), datablock("Material", "MAShared"))
	own := objectWith("Own", mesh, "totcol", 1, "**mat", []*dna{datablock("Material", "MAOwn")}, "*matbits", []byte{1})
	s, _ := blend.Read(t, fileOf(v4, objectWith("Plain", mesh), own))
	var got []string
	for _, p := range s.Primitives() {
		got = append(got, p.Material.Name)
	}
	testkit.Equal(t, got, "[Shared Own]")
}

func TestLibrariesAreReadWhenTheyAreThere(t *testing.T) {
	image := datablock("Image", "IMWood", "name", "//wood.png")
	paint, surface := record("bNodeSocket", "identifier", "Color", "type", int16(colorSocket)), record("bNodeSocket", "identifier", "Surface")
	picture := record("bNode", "idname", "ShaderNodeTexImage", "*id", image)
	nodes := record("bNodeTree", "nodes", list{picture, record("bNode", "idname", "ShaderNodeOutputMaterial", "inputs", list{surface})},
		"links", list{record("bNodeLink", "*fromnode", picture, "*fromsock", paint, "*tosock", surface)})
	wood := datablock("Material", "MAWood", "use_nodes", byte(1), "*nodetree", nodes)
	library := testkit.BlendFile(v5, collection("Props", objectWith("Chair", withMaterial(roof(v5), wood))))
	file := fileOf(v4, objectWith("Own", roof(v4)), instanceOf("Linked", standIn("GRProps", "kit/props.blend")), instanceOf("Stale", standIn("GRGone", "kit/props.blend")))

	s, log := blend.Read(t, file, "kit/props.blend", library)
	testkit.Equal(t, names(s), "[Own Linked Chair Stale]")
	testkit.Equal(t, log.Used(), "[kit/props.blend]")
	testkit.Equal(t, s.Materials()[0].Textures[scene.BaseColorSlot].Image.Referrer, "kit/props.blend")
	warnsOf(t, log, "library-missing", "has no", "Gone")

	_, log = blend.Read(t, file)
	testkit.Equal(t, log.Missing(), "[kit/props.blend]")
	warnsOf(t, log, "library-missing", "kit/props.blend was not found", `"Props", "Gone"`)

	_, log = blend.Read(t, file, "kit/props.blend", library[:100])
	warnsOf(t, log, "library-missing", "cut short", "Props")
}

func TestUnassignedActionsGoToTheArmatureThatHasTheirBones(t *testing.T) {
	walk := datablock("bAction", "ACWalk", "curves", list{fcurve(`pose.bones["Root"].location`, 0, 0, 0, 30, 3)}, "flag", 1<<12, "frame_start", 10.0, "frame_end", 20.0)
	stray := datablock("bAction", "ACStray", "curves", list{fcurve("location", 0, 0, 0, 10, 1)})
	s, log := blend.Read(t, testkit.BlendFile(v4, stageOf(objectWith("Roof", roof(v4)), rigWith()), walk, stray))
	if len(s.Clips) != 1 || s.Clips[0].Name != "Walk" {
		t.Fatalf("the clips are %+v", s.Clips)
	}
	if values := s.Clips[0].Channels[0].Values; !slices.Equal(values, []float32{1, 0, 0, 2, 0, 0}) {
		t.Errorf("over its manual range the bone moves by %v", values)
	}
	warnsOf(t, log, "action-unused", "Stray")
}

func TestAnActionThatHoldsTheRestPoseIsStillAClip(t *testing.T) {
	s, _ := blend.Read(t, fileOf(v4, objectWith("Roof", roof(v4)), rigWith("*adt", playing(fcurve(`pose.bones["Root"].location`, 0, 0, 0, 20, 0)))))
	if len(s.Clips) != 1 || len(s.Clips[0].Channels) != 1 {
		t.Fatalf("the clips are %+v", s.Clips)
	}
	testkit.Equal(t, s.Clips[0].Channels[0].Times, "[0 2]")
}

func TestTheRateOptionSamplesCurves(t *testing.T) {
	file := fileOf(v4, objectWith("Roof", roof(v4), "*adt", playing(fcurve("location", 0, 0, 0, 3, 5, 4, 0, 10, 1))))
	s, _ := formatWith(Options{FPS: 2}).Read(t, file)
	testkit.Equal(t, s.Clips[0].Channels[0].Times, "[0 0.5 1]")
}

func TestWhatIsNotEvaluatedIsNamed(t *testing.T) {
	thing := func(fields ...any) *dna { return objectWith("Thing", roof(v4), fields...) }
	drivers := func() *dna { return record("AnimData", "drivers", list{record("FCurve")}) }
	pose := func(fields ...any) *dna {
		return record("bPose", "chanbase", list{record("bPoseChannel", "name", "Root").Set(fields...)})
	}
	unsaved := record("MTex", "texco", int16(16), "*tex", datablock("Tex", "TEPaint", "type", int16(8), "*ima", datablock("Image", "IMUntitled", "source", int16(generated))))
	absolute := datablock("Key", "KEKey", "block", list{record("KeyBlock"), record("KeyBlock", "name", "Second")})
	for _, c := range []struct {
		code, words string
		object      *dna
	}{
		{"modifier-skipped", "Thing > Decimate", thing("modifiers", list{modifierOf("Decimate")})},
		{"modifier-skipped", "Geometry nodes", thing("modifiers", list{modifierOf("Nodes", "*node_group", datablock("bNodeTree", "NTScatter"))})},
		{"modifier-skipped", "one skin", thing("modifiers", list{modifierOf("Armature", "*object", rigWith()), modifierOf("Armature", "*object", rigWith())})},
		{"modifier-approximated", "Thing > Solidify > Complex", thing("modifiers", list{modifierOf("Solidify", "mode", byte(1))})},
		{"skin-approximated", "preserve volume", thing("modifiers", list{modifierOf("Armature", "*object", rigWith(), "deformflag", int16(5))})},
		{"constraint-skipped", "Thing", thing("constraints", list{record("bConstraint")})},
		{"constraint-skipped", "Rig > Root", rigWith("*pose", pose("constraints", list{record("bConstraint")}))},
		{"constraint-skipped", "a vertex", thing("*parent", objectWith("Other", nil), "partype", int16(parentIsVertex))},
		{"pose-skipped", "Rig", rigWith("*pose", pose("loc", []float64{1, 0, 0}))},
		{"driver-skipped", "Thing", thing("*adt", drivers())},
		{"driver-skipped", "Glow", objectWith("Thing", withMaterial(roof(v4), datablock("Material", "MAGlow", "*adt", drivers())))},
		{"animation-skipped", "Thing", thing("*adt", playing(fcurve("hide_viewport", 0, 0, 0, 5, 1)))},
		{"animation-skipped", "only Cycles", thing("*adt", playing(fcurve("location", 0, 0, 0).Set("modifiers", list{record("FModifier", "type", int16(5))})))},
		{"animation-skipped", "Blender 2.4", thing("*ipo", datablock("Ipo", "IPIpo"))},
		{"instances-skipped", "Thing", thing("transflag", int16(16))},
		{"object-skipped", "Convert > Mesh", objectWith("Thing", datablock("Curve", "CUText"))},
		{"faces-missing", "Thing", objectWith("Thing", datablock("Mesh", "MEWire"))},
		{"bad-polygon", "", objectWith("Thing", meshOf(v4, roofPoints, []int32{0, 1, 2, 0, 1, 9}, []int32{0, 3, 6}))},
		{"attribute-dropped", "Roof.heat", objectWith("Thing", roof(v4, attribute{"heat", floatLayer, onFaces, []float32{1, 2}}))},
		{"shapes-approximated", "Thing", objectWith("Thing", roof(v4).Set("*key", absolute))},
		{"image-unsaved", "Untitled", objectWith("Thing", withMaterial(roof(v4), datablock("Material", "MAPaint", "*mtex", unsaved)))},
		{"light-approximated", "Panel", objectWith("Thing", datablock("Lamp", "LAPanel", "type", int16(4)))},
		{"camera-approximated", "Fisheye", objectWith("Thing", datablock("Camera", "CAFisheye", "type", byte(2)))},
	} {
		t.Run(c.code+" "+c.words, func(t *testing.T) {
			_, log := blend.Read(t, fileOf("BLENDER-v279", objectWith("Roof", roof(v4)), c.object))
			warnsOf(t, log, c.code, c.words)
			testkit.Warns(t, log, c.code)
		})
	}
}

func TestAUnitScaleIsOfferedAsAnOption(t *testing.T) {
	stage := stageOf(objectWith("Roof", roof(v4))).Set("unit", record("UnitSettings", "scale_length", 0.01, "system", byte(1)))
	_, log := blend.Read(t, testkit.BlendFile(v4, stage))
	if len(log.Guesses) != 1 || log.Guesses[0].Code != "unit-scale" || log.Guesses[0].Text.Args[0].English != "--scale 0.01" {
		t.Errorf("the guesses are %+v", log.Guesses)
	}
}
