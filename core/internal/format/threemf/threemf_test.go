package threemf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var format = testkit.Format{File: "a.3mf", Reader: Read}

const (
	vertices = `<vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/><vertex x="0" y="0" z="3"/></vertices>`
	item     = `<item objectid="1"/>`
)

// shape is an object whose triangles have these further attributes. The first spans 1 by 2 by 3.
func shape(attributes string, triangles ...string) string {
	text := `<object ` + attributes + `><mesh>` + vertices + `<triangles>`
	for _, more := range triangles {
		text += `<triangle v1="1" v2="2" v3="3" ` + more + `/>`
	}
	return text + `</triangles></mesh></object>`
}

func model(resources, items string) string {
	return `<model unit="meter"><resources>` + resources + `</resources><build>` + items + `</build></model>`
}

func pack(root string, more ...string) string {
	return testkit.Archive(append([]string{"3D/3dmodel.model", root}, more...)...)
}

var plainModel = model(shape(`id="1"`, ""), item)

func TestUnitsAndAxes(t *testing.T) {
	for unit, metres := range map[string]float64{``: 1e-3, `unit="micron"`: 1e-6, `unit="centimeter"`: 0.01, `unit="Inch"`: 0.0254, `unit="foot"`: 0.3048} {
		s, log := format.Read(t, pack(strings.Replace(plainModel, `unit="meter"`, unit, 1)))
		testkit.Spans(t, testkit.Rest(s), vmath.Vec3{0, 0, -2 * metres}, vmath.Vec3{metres, 3 * metres, 0})
		testkit.Warns(t, log)
	}
}

func TestComponentsAcrossPartsShareTheirMesh(t *testing.T) {
	root := model(`<object id="1" name="Pair"><components>
		<component objectid="1" p:path="/3D/Objects/my%20part.model"/>
		<component objectid="1" p:path="/3d/objects/MY PART.model" transform="0 1 0 -1 0 0 0 0 1 0 0 10"/>
		</components></object>`+shape(`id="2" name="Spare"`, ""), `<item objectid="1" transform="1 0 0 0 1 0 0 0 1 100 0 0" printable="0"/>`)
	other := strings.Replace(model(shape(`id="1" name="Leaf"`, ""), ""), "meter", "centimeter", 1)
	s, log := format.Read(t, testkit.Archive(
		"_rels/.rels", `<Relationships><Relationship Type="http://x/2013/01/3dmodel" Target="/main.model"/></Relationships>`,
		"main.model", root, "3D/Objects/my part.model", other))
	testkit.Equal(t, testkit.Tree(s.Roots), "Pair(Leaf* Leaf*)")
	testkit.Equal(t, len(s.Meshes()), "1")
	testkit.Spans(t, testkit.Rest(s), vmath.Vec3{99.98, 0, -0.02}, vmath.Vec3{100.01, 10.03, 0})
	testkit.Equal(t, fmt.Sprintf("%.2f", testkit.Rest(s).Points()[4][0]), "99.98")
	testkit.Warns(t, log, "3mf-unused-object")
}

func TestAShearedItemKeepsItsShape(t *testing.T) {
	s, _ := format.Read(t, pack(model(shape(`id="1"`, ""), `<item objectid="1" transform="1 0 0 0 1 0 1 0 1 0 0 0"/>`)))
	testkit.Spans(t, testkit.Rest(s), vmath.Vec3{0, 0, -2}, vmath.Vec3{3, 3, 0})
}

func TestFilesSavedOtherwiseReadTheSame(t *testing.T) {
	clean, _ := format.Read(t, pack(strings.Replace(plainModel, `x="1"`, `x="1.5"`, 1)))
	variants := testkit.Variants(strings.NewReplacer(`x="1"`, `x="1.5"`, "><", ">\n<").Replace(plainModel))
	variants["decimal commas"] = strings.Replace(plainModel, `x="1"`, `x="1,5"`, 1)
	variants["other rows"] = strings.NewReplacer(`x="1" y="0"`, `y='0' x=" 15e-1 "`, `v3="3" />`, `v3="&#51;"><!-- last --></triangle>`).Replace(plainModel)
	for name, text := range variants {
		if s, _ := format.Read(t, pack(text)); testkit.Describe(s) != testkit.Describe(clean) {
			t.Errorf("with %s it is\n%s", name, testkit.Describe(s))
		}
	}
}

func looks(s *scene.Scene) string {
	var list []string
	for _, p := range s.Primitives() {
		if p.Material == nil {
			list = append(list, "none")
			continue
		}
		list = append(list, strings.TrimSpace(fmt.Sprintf("%s %.2g %s", p.Material.Name, p.Material.BaseColor, testkit.Corners(p.Geometry, scene.Color))))
		if texture := p.Material.Textures[scene.BaseColorSlot]; texture != nil && texture.Backdrop != nil {
			list[len(list)-1] += fmt.Sprint(" on ", *texture.Backdrop)
		}
	}
	return strings.Join(list, "; ")
}

const groups = `<basematerials id="10"><base name="Grey" displaycolor="#80808000"/><base name="Glass" displaycolor="#ff000080"/></basematerials>
	<m:colorgroup id="11"><m:color color="#FF0000"/><m:color color="#00FF00"/><m:color color="#0000FF80"/></m:colorgroup>
	<m:texture2d id="12" path="/3D/logo.png" tilestyleu="mirror" tilestylev="none"/>
	<m:texture2dgroup id="13" texid="12"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.25"/></m:texture2dgroup>
	<m:compositematerials id="14" matid="10" matindices="1 0"><m:composite values="3 1"/></m:compositematerials>
	<m:multiproperties id="15" pids="10 11"><m:multi pindices="1 2"/></m:multiproperties>
	<m:multiproperties id="16" pids="11 13" blendmethods="multiply"><m:multi pindices="1 1"/></m:multiproperties>
	<m:multiproperties id="17" pids="11 13"><m:multi pindices="1"/></m:multiproperties>
	<m:multiproperties id="18" pids="13 13"><m:multi pindices="0 1"/></m:multiproperties>`

func TestProperties(t *testing.T) {
	for _, test := range []struct{ object, triangle, want, warning string }{
		{``, ``, "none", ""},
		{`pid="10" pindex="0"`, ``, "Grey [0.22 0.22 0.22 1]", ""},
		{`pid="10" pindex="0"`, `p1="1"`, "Glass [1 0 0 0.5]", ""},
		{`pid="10" pindex="1"`, `pid="11" p1="1"`, "Colour 1 [0 1 0 1]", ""},
		{``, `pid="11" p1="0" p2="1" p3="2"`, "Vertex colours [1 1 1 1] 1 0 0 1, 0 1 0 1, 0 0 1 0.502", ""},
		{``, `pid="14" p1="0"`, "Colour 1 [0.8 0.054 0.054 0.63]", ""},
		{``, `pid="15" p1="0"`, "Colour 1 [0.5 0 0.5 1]", ""},
		{``, `pid="16" p1="0"`, "logo [1 1 1 1] 0 1 0 1, 0 1 0 1, 0 1 0 1", ""},
		{``, `pid="17" p1="0"`, "logo [1 1 1 1] on [0 1 0]", ""},
		{``, `pid="18" p1="0"`, "logo [1 1 1 1]", "3mf-layers-reduced"},
		{``, `pid="11" p1="3"`, "none", "3mf-bad-property"},
		{`pid="99"`, ``, "none", "3mf-bad-property"},
	} {
		s, log := format.Read(t, pack(model(groups+shape(`id="1" `+test.object, test.triangle), item), "3D/logo.png", "pixels"))
		testkit.Equal(t, looks(s), test.want)
		testkit.Warns(t, log, strings.Fields(test.warning)...)
	}
}

func TestTextures(t *testing.T) {
	text := model(groups+shape(`id="1"`, `pid="13" p1="0" p2="1" p3="0"`, `pid="10" p1="0"`), item)
	s, _ := format.Read(t, pack(text, "3D/Logo.PNG", "pixels"))
	textured, bare := s.Primitives()[0], s.Primitives()[1]
	texture := textured.Material.Textures[scene.BaseColorSlot]
	testkit.Equal(t, testkit.Corners(textured.Geometry, scene.TexCoord), "0 1, 1 0.75, 0 1")
	testkit.Equal(t, string(texture.Image.Data), "pixels")
	testkit.Equal(t, texture.Sampler, fmt.Sprint(scene.Sampler{WrapU: scene.WrapMirror, WrapV: scene.WrapClamp}))
	testkit.Equal(t, len(bare.Streams), "1")

	_, log := format.Read(t, pack(text))
	testkit.Warns(t, log, "3mf-bad-property")
	testkit.Equal(t, log.Missing(), "[/3D/logo.png]")
}

func TestMetallicDisplayProperties(t *testing.T) {
	s, _ := format.Read(t, pack(model(`<m:pbmetallicdisplayproperties id="2"><m:pbmetallic name="Gold" metallicness="1" roughness="0.25"/></m:pbmetallicdisplayproperties>
		<m:colorgroup id="3" displaypropertiesid="2"><m:color color="#FFFF00"/></m:colorgroup>`+shape(`id="1" pid="3" pindex="0"`, ""), item)))
	m := s.Materials()[0]
	testkit.Equal(t, fmt.Sprintf("%s metallic %v roughness %v", m.Name, m.Metallic, m.Roughness), "Gold metallic 1 roughness 0.25")
}

func TestBambuPartsHaveRolesAndFilaments(t *testing.T) {
	component := `<component objectid="2"/>`
	s, log := format.Read(t, pack(model(shape(`id="2"`, "")+`<object id="1"><components>`+strings.Repeat(component, 4)+`</components></object>`, item),
		"Metadata/model_settings.config", `<config><object id="1"><metadata key="name" value="Toy"/><metadata key="extruder" value="2"/>
			<part id="2" subtype="modifier_part"><metadata key="name" value="Dense"/></part>
			<part id="2" subtype="normal_part"><metadata key="name" value="Body"/><metadata key="extruder" value="0"/></part>
			<part id="2" subtype="negative_part"/>
			<part id="2" subtype="normal_part"><metadata key="name" value="Eye"/><metadata key="extruder" value="1"/></part></object></config>`,
		"Metadata/project_settings.config", `{"filament_colour": ["#000000", "#00FF00"]}`))
	testkit.Equal(t, testkit.Tree(s.Roots), "Toy(Body* Eye*)")
	testkit.Equal(t, looks(s), "Filament 2 [0 1 0 1]; Filament 1 [0 0 0 1]")
	testkit.Equal(t, len(s.Geometries()), "1")
	testkit.Warns(t, log, "3mf-helper-part", "3mf-negative-part")
	testkit.Equal(t, log.Notes[0].Code, "3mf-filament-colors")
}

func TestPrusaVolumesAreRangesOfTriangles(t *testing.T) {
	volume := func(first, last int, name, kind string) string {
		return fmt.Sprintf(`<volume firstid="%d" lastid="%d"><metadata key="name" value="%s"/><metadata key="volume_type" value="%s"/><metadata key="extruder" value="%d"/></volume>`,
			first, last, name, kind, first)
	}
	s, log := format.Read(t, pack(model(shape(`id="1" name="Box"`, "", "", "", "", "", ""), item),
		"Metadata/Slic3r_PE_model.config", `<config><object id="1">`+volume(0, 0, "Lid", "ModelPart")+volume(1, 1, "Hole", "NegativeVolume")+
			volume(5, 5, "Zone", "ParameterModifier")+volume(2, 4, "Base", "ModelPart")+`</object></config>`,
		"Metadata/Slic3r_PE.config", "; extruder_colour = \"\";#0000FF\n; filament_colour = #FF0000;#FF0000\n"))
	testkit.Equal(t, testkit.Tree(s.Roots), "Box(Lid* Base*)")
	testkit.Equal(t, s.Geometries()[1].IndexCount(), "9")
	testkit.Equal(t, looks(s), "Filament 1 [1 0 0 1]; Filament 2 [0 0 1 1]")
	testkit.Warns(t, log, "3mf-negative-part", "3mf-helper-part")
}

func TestWhatIsNotAppliedIsNamed(t *testing.T) {
	change := func(from, to string) string { return pack(strings.Replace(plainModel, from, to, 1)) }
	cura := strings.Replace(shape(`id="2"`, ""), "</object>", `<metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup></object>`, 1)
	for _, test := range []struct{ data, code, words string }{
		{change(`v3="3"`, `v3="3" paint_color="8"`), "3mf-not-applied", "colours painted"},
		{change(`v3="3"`, `v3="3" slic3rpe:custom_supports="4"`), "3mf-not-applied", "supports"},
		{change(`</mesh>`, `<b:beamlattice><b:beams><b:beam v1="0" v2="1"/></b:beams></b:beamlattice></mesh>`), "3mf-not-applied", "lattice"},
		{change(`id="1"`, `id="1" s:slicestackid="5"`), "3mf-not-applied", "slices"},
		{change(`<model`, `<model xmlns:q="urn:new" requiredextensions="q"`), "3mf-not-applied", "q=urn:new"},
		{pack(strings.ReplaceAll(plainModel, "mesh>", "d:displacementmesh>")), "3mf-not-applied", "displacement"},
		{pack(model(shape(`id="2"`, "")+`<object id="1"><bo:booleanshape objectid="2" operation="difference"/></object>`, item)), "3mf-not-applied", "Boolean"},
		{change(item, ""), "3mf-empty-build", "every mesh"},
		{pack(model(shape(`id="1"`, "")+cura, item+`<item objectid="2"/>`)), "3mf-helper-part", "Object 2"},
		{pack(plainModel, "Metadata/model_settings.config", "<config>"), "3mf-settings-unreadable", "cut short"},
	} {
		s, log := format.Read(t, test.data)
		if testkit.Warns(t, log, test.code); !strings.Contains(fmt.Sprint(log.Warnings()), test.words) || len(s.Meshes()) != 1 {
			t.Errorf("there are %d meshes and the warnings %v, want one that has %q", len(s.Meshes()), log.Warnings(), test.words)
		}
	}
}

func TestRefusals(t *testing.T) {
	change := func(from, to string) string { return pack(strings.Replace(plainModel, from, to, 1)) }
	doubling := shape(`id="41"`, "")
	for id := 40; id > 0; id-- {
		doubling += fmt.Sprintf(`<object id="%d"><components><component objectid="%d"/><component objectid="%[2]d"/></components></object>`, id, id+1)
	}
	whole := pack(plainModel)
	format.Refuses(t, whole[:len(whole)-30], diag.CodeMalformed, "cut short")
	format.Refuses(t, pack(plainModel[:120]), diag.CodeMalformed, "in its part 3D/3dmodel.model, it is cut short")
	format.Refuses(t, testkit.Archive("a.txt", ""), diag.CodeMalformed, "without the 3MF model part")
	format.Refuses(t, change("meter", "cubit"), diag.CodeMalformed, `the unit "cubit"`)
	format.Refuses(t, change(`x="1"`, `x="one"`), diag.CodeMalformed, `line 1: a vertex has "one"`)
	format.Refuses(t, change(`x="1"`, ``), diag.CodeMalformed, "lacks x, y or z")
	format.Refuses(t, change(`v2="2"`, `v2="4294967298"`), diag.CodeMalformed, "not three vertex numbers")
	format.Refuses(t, change(`objectid="1"`, `objectid="7"`), diag.CodeMalformed, `no object with the id "7"`)
	format.Refuses(t, change(`objectid="1"`, `objectid="1" p:path="/gone.model"`), diag.CodeMalformed, "lacks the part /gone.model")
	format.Refuses(t, change(`objectid="1"`, `objectid="1" transform="1 0 0"`), diag.CodeMalformed, "not 12 numbers")
	format.Refuses(t, pack(model(`<object id="1" name="Loop"><components><component objectid="1"/></components></object>`, item)), diag.CodeMalformed, `"Loop" contains an instance of itself`)
	format.Refuses(t, pack(model(doubling, item)), diag.CodeLimit, "1000000 nodes")
	format.Refuses(t, pack(model("", ""), "Metadata/plate_1.gcode", "G28"), diag.CodeEmpty, "sliced plate")
}

var richModel = model(groups+shape(`id="2" pid="10" pindex="1"`, `pid="11" p1="0" p2="1" p3="2"`, `pid="16" p1="0"`, "")+
	`<object id="1"><components><component objectid="2" transform="1 0 0 0 1 0 1 0 1 0 0 0"/></components></object>`, item)

const richSettings = `<config><object id="2"><volume firstid="0" lastid="1"/></object><object id="1"><part id="2" subtype="normal_part"/></object></config>`

func TestDamagedModelsAreSurvived(t *testing.T) {
	for damaged := range testkit.DamagedXML(richModel) {
		format.Survives(t, pack(damaged, "3D/logo.png", "pixels"))
	}
	for damaged := range testkit.DamagedXML(richSettings) {
		format.Survives(t, pack(richModel, "Metadata/model_settings.config", damaged))
	}
}

// The fuzzer changes the parts, as any change to the zip would only break its checksums.
func FuzzRead(f *testing.F) {
	f.Add(richModel, richSettings)
	f.Fuzz(func(t *testing.T, root, settings string) {
		format.Survives(t, pack(root, "Metadata/model_settings.config", settings, "3D/logo.png", "pixels"))
	})
}

func BenchmarkRead(b *testing.B) {
	const side = 256
	var rows, triangles strings.Builder
	for i := range side * side {
		fmt.Fprintf(&rows, "<vertex x=\"%.5f\" y=\"%.5f\" z=\"%.7f\" />\n", float64(i%side)/7, float64(i/side)/7, float64(i%97)/991)
		for _, third := range []int{side + 1, side} {
			fmt.Fprintf(&triangles, "<triangle v1=\"%d\" v2=\"%d\" v3=\"%d\" />\n", i, (i+1)%(side*side), (i+third)%(side*side))
		}
	}
	format.Benchmark(b, []byte(pack(model(`<object id="1"><mesh><vertices>`+rows.String()+`</vertices><triangles>`+triangles.String()+`</triangles></mesh></object>`, item))))
}
