package read

import (
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// values gives properties by name. A number stands for itself, and a vec for a colour.
type values map[string]any

func painted(f *testkit.FBX, name string) *testkit.FBXObject {
	model := f.Model(name)
	f.Triangle(uvSet("map", 0, 1, 0)).In(model)
	return f.Object("Material", name, "").In(model)
}

func texture(f *testkit.FBX, path string, content ...*testkit.Record) *testkit.FBXObject {
	return f.Object("Texture", "file", "", rec("RelativeFilename", path)).With(content...)
}

// readMaterial reads a material that has a texture, named after it, on each of some properties.
func readMaterial(t *testing.T, prefix string, properties values, textured string) (*scene.Material, *diag.Log) {
	t.Helper()
	f := testkit.NewFBX()
	material := painted(f, "Paint")
	for name, value := range properties {
		if color, ok := value.(vec); ok {
			material.With(vectorProp(prefix+name, color))
		} else if name == "ShadingModel" {
			material.With(rec(name, value))
		} else {
			material.With(prop(prefix+name, value))
		}
	}
	for _, name := range strings.Fields(textured) {
		texture(f, name+".png").On(material, prefix+name)
	}
	s, log := read(t, f)
	return s.Materials()[0], log
}

func slotsOf(m *scene.Material) string {
	var slots []string
	for slot, t := range m.Textures {
		if t != nil {
			marks := map[bool]string{true: " inverted"}[t.Invert] + map[bool]string{true: " or height"}[t.MayBeHeight]
			slots = append(slots, scene.SlotNames[slot]+"="+t.Image.Name+marks)
		}
	}
	return strings.Join(slots, ", ")
}

var (
	orange = vec{1, 0.5, 0}
	green  = vec{0, 1, 0}
)

func TestEveryKindOfMaterial(t *testing.T) {
	for name, c := range map[string]struct {
		prefix     string
		properties values
		// Base colour and alpha, metallic, roughness and emission, without textures.
		want            []float64
		textured, slots string
	}{
		"Lambert": {
			"", values{"ShadingModel": "lambert", "DiffuseColor": orange, "DiffuseFactor": 0.8, "TransparencyFactor": 1, "TransparentColor": vec{}},
			[]float64{0.8, 0.4, 0, 1, 0, 1, 0, 0, 0},
			"DiffuseColor Bump TransparentColor", "baseColor=DiffuseColor, normal=Bump or height, opacity=TransparentColor",
		},
		"Phong": {
			"", values{"DiffuseColor": orange, "ShininessExponent": 30, "ReflectionFactor": 1, "EmissiveColor": green, "EmissiveFactor": 2, "TransparencyFactor": 0.25},
			[]float64{1, 0.5, 0, 0.75, 0, 0.5, 0, 2, 0},
			"NormalMap Bump EmissiveColor ShininessExponent", "normal=NormalMap, emissive=EmissiveColor, roughness=ShininessExponent inverted",
		},
		"Stingray": {
			"Maya|", values{"use_color_map": 1, "use_ao_map": 0, "base_color": orange, "metallic": 0.3, "roughness": 0.6, "emissive": green, "emissive_intensity": 3, "opacity": 0.5},
			[]float64{1, 0.5, 0, 0.5, 0.3, 0.6, 0, 3, 0},
			"TEX_color_map TEX_normal_map TEX_ao_map TEX_metallic_map TEX_roughness_map TEX_emissive_map",
			"baseColor=TEX_color_map, normal=TEX_normal_map, emissive=TEX_emissive_map, roughness=TEX_roughness_map, metallic=TEX_metallic_map",
		},
		"Standard Surface and Arnold": {
			"Maya|", values{"base": 0.5, "baseColor": orange, "metalness": 0.3, "specularRoughness": 0.6, "emission": 2, "emissionColor": green, "opacity": vec{0.4, 0.4, 0.4}},
			[]float64{0.5, 0.25, 0, 0.4, 0.3, 0.6, 0, 2, 0},
			"baseColor normalCamera specularRoughness metalness opacity",
			"baseColor=baseColor, normal=normalCamera or height, opacity=opacity, roughness=specularRoughness, metallic=metalness",
		},
		"Maya OpenPBR": {
			"Maya|", values{"baseColor": orange, "baseMetalness": 0.3, "specularRoughness": 0.6, "emissionLuminance": 750, "emissionColor": green, "geometryOpacity": 0.4},
			[]float64{1, 0.5, 0, 0.4, 0.3, 0.6, 0, 0.5, 0},
			"baseMetalness", "metallic=baseMetalness",
		},
		"Max physical": {
			"3dsMax|Parameters|", values{"base_weight": 0.5, "base_color": orange, "metalness": 0.3, "roughness": 0.6, "roughness_inv": 1, "emission": 0.5, "emit_color": green, "metalness_map_on": 0},
			[]float64{0.5, 0.25, 0, 1, 0.3, 0.4, 0, 0.5, 0},
			"base_color_map bump_map cutout_map roughness_map metalness_map",
			"baseColor=base_color_map, normal=bump_map or height, opacity=cutout_map, roughness=roughness_map inverted",
		},
		"Max OpenPBR": {
			"3dsMax|Parameters|", values{"base_color": orange, "base_metalness": 0.3, "specular_roughness": 0.6, "emission_weight": 0.5, "emission_luminance": 3000, "emission_color": green},
			[]float64{1, 0.5, 0, 1, 0.3, 0.6, 0, 1, 0},
			"specular_roughness_map emission_color_map", "emissive=emission_color_map, roughness=specular_roughness_map",
		},
		"Max metal/rough": {
			"3dsMax|main|", values{"base_color_map": 0, "basecolor": orange, "metalness": 0.3, "roughness": 0.6, "useGlossiness": 2, "emit_color": green},
			[]float64{1, 0.5, 0, 1, 0.3, 0.6, 0, 1, 0},
			"norm_map ao_map Roughness_Map", "normal=norm_map, occlusion=ao_map, roughness=Roughness_Map",
		},
		"Max spec/gloss": {
			"3dsMax|main|", values{"base_color_map": 0, "baseColor": orange, "glossiness": 0.9, "useGlossiness": 1},
			[]float64{1, 0.5, 0, 1, 0, 0.1, 0, 0, 0},
			"glossiness_map opacity_map", "opacity=opacity_map, roughness=glossiness_map inverted",
		},
		"Max glTF": {
			"3dsMax|main|", values{"alphaMode": 2, "baseColor": orange, "metalness": 0.3, "roughness": 0.6, "emissionColor": green},
			[]float64{1, 0.5, 0, 1, 0.3, 0.6, 0, 1, 0},
			"baseColorMap normalMap ambientOcclusionMap AlphaMap", "baseColor=baseColorMap, normal=normalMap, occlusion=ambientOcclusionMap, opacity=AlphaMap",
		},
	} {
		m, _ := readMaterial(t, c.prefix, c.properties, "")
		near(t, name, []any{m.BaseColor, m.Metallic, m.Roughness, m.Emissive}, c.want)
		m, _ = readMaterial(t, c.prefix, c.properties, c.textured)
		equal(t, name, slotsOf(m), c.slots)
	}
}

func TestATextureReplacesItsValue(t *testing.T) {
	m, log := readMaterial(t, "Maya|", values{"base": 0.8, "baseColor": vec{}, "metalness": 0, "specularRoughness": 0, "opacity": vec{}},
		"baseColor metalness specularRoughness opacity subsurfaceColor")
	near(t, "factors", []any{m.BaseColor, m.Metallic, m.Roughness}, 0.8, 0.8, 0.8, 1, 1, 1)
	warned(t, log, "texture-dropped", "Paint.subsurfaceColor")
}

func TestCoatsAndGlassBecomeExtensions(t *testing.T) {
	m, _ := readMaterial(t, "Maya|", values{"specularRoughness": 0, "coat": 0.5, "coatRoughness": 0.25, "transmission": 1, "specularIOR": 1.33}, "")
	equal(t, "extensions", m.Extensions, map[string]map[string]any{
		"KHR_materials_clearcoat":    {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25},
		"KHR_materials_transmission": {"transmissionFactor": 1.0},
		"KHR_materials_ior":          {"ior": 1.33},
	})
}

func TestMaxGLTFKeepsItsModesAndExtensions(t *testing.T) {
	m, log := readMaterial(t, "3dsMax|", values{
		"main|alphaMode": 2, "main|alphaCutoff": 0.25, "main|DoubleSided": 1, "extension|clearcoat": 1, "extension|enableVolume": 1,
		"extension|enableSheen": 1, "extension|sheenColor": orange, "extension|sheenRoughness": 0.5,
		"extension|enableSpecular": 1, "extension|Specular": 0.5, "extension|specularcolor": green,
	}, "")
	equal(t, "modes", []any{m.Alpha, m.AlphaCutoff, m.DoubleSided}, []any{scene.AlphaMask, 0.25, true})
	equal(t, "extensions", m.Extensions, map[string]map[string]any{
		"KHR_materials_sheen":    {"sheenColorFactor": []any{1.0, 0.5, 0.0}, "sheenRoughnessFactor": 0.5},
		"KHR_materials_specular": {"specularColorFactor": []any{0.0, 1.0, 0.0}, "specularFactor": 0.5},
	})
	warned(t, log, "material-simplified", "Paint.enableVolume")
}

func TestOpacityOutranksTransparency(t *testing.T) {
	m, _ := readMaterial(t, "", values{"Opacity": 0.3, "TransparencyFactor": 1}, "")
	near(t, "stated", m.BaseColor[3], 0.3)
	m, log := readMaterial(t, "", values{"TransparencyFactor": 1, "TransparentColor": vec{1, 1, 1}}, "")
	near(t, "wholly transparent", m.BaseColor[3], 1)
	warned(t, log, "invisible-material", "Paint")
}

func TestATextureFindsItsUVSetInEachMesh(t *testing.T) {
	f := testkit.NewFBX()
	material := f.Object("Material", "Paint", "")
	texture(f, "a.png", prop("UVSet", "light")).On(material, "DiffuseColor")
	for _, names := range [][2]string{{"map", "light"}, {"light", "map"}, {"other", "light"}} {
		model := f.Model(names[0])
		f.Triangle(uvSet(names[0], 0, 0, 0), uvSet(names[1], 1, 1, 1)).In(model)
		material.In(model)
	}
	s, _ := read(t, f)
	var sets []int
	for _, primitive := range s.Primitives() {
		sets = append(sets, primitive.Material.Textures[scene.BaseColorSlot].UVSet)
	}
	near(t, "sets, then materials and images", append(sets, len(s.Materials()), len(s.Images())), 1, 0, 1, 2, 1)
}

// lookUp returns where in the image, with V from the bottom as in FBX, a texture reads for such a UV.
func lookUp(t *scene.Texture, u, v float64) vec {
	x := t.Transform
	m := product(moved(vec{x.Offset[0], x.Offset[1]}), turned("z", vec{2: -x.Rotation / vmath.RadiansPerDegree}), scaled(vec{x.Scale[0], x.Scale[1]}))
	found := m.Point(vec{u, 1 - v})
	return vec{found[0], 1 - found[1]}
}

func TestWrapAndTransform(t *testing.T) {
	f := testkit.NewFBX()
	material := painted(f, "Paint")
	texture(f, "a.png", prop("WrapModeV", 1), prop("Translation", 0.1, 0.2, 0), prop("Rotation", 0, 0, 90), prop("Scaling", 2, 4, 1)).On(material, "DiffuseColor")
	texture(f, "a.png", prop("UVSwap", 1)).On(material, "NormalMap")
	texture(f, "a.png").On(material, "EmissiveColor")
	s, _ := read(t, f)
	slots := s.Materials()[0].Textures
	equal(t, "sampler", slots[scene.BaseColorSlot].Sampler, scene.Sampler{WrapV: scene.WrapClamp})
	near(t, "transformed", lookUp(slots[scene.BaseColorSlot], 1, 0.25), -0.9, 2.2, 0)
	near(t, "swapped", lookUp(slots[scene.NormalSlot], 1, 0.25), 0.25, 1, 0)
	equal(t, "no transform", slots[scene.EmissiveSlot].Transform == nil, true)
}

func TestLayersAndGraphsGiveTheirBaseImage(t *testing.T) {
	f := testkit.NewFBX()
	material := painted(f, "Paint")
	layers := f.Object("LayeredTexture", "", "").On(material, "DiffuseColor")
	texture(f, "base.png").In(layers)
	texture(f, "dirt.png").In(layers)
	f.Object("Texture", "", "", prop("3dsMax|UberBitmap|Filename", `C:\maps\dents.png`)).On(texture(f, "").On(material, "Bump"), "source")
	loop := texture(f, "").On(material, "EmissiveColor")
	loop.In(loop)
	s, log := read(t, f)
	equal(t, "slots", slotsOf(s.Materials()[0]), "baseColor=base, normal=dents or height")
	warned(t, log, "texture-layers", "Paint.DiffuseColor")
	warned(t, log, "texture-procedural", "Paint.EmissiveColor")
}

func TestEmbeddedImagesGoByVideoAndThenByPath(t *testing.T) {
	f := testkit.NewFBX()
	for _, content := range []string{"", "first", "second"} {
		video := f.Object("Video", "a", "Clip", rec("RelativeFilename", "a.png"), rec("Content", []byte(content)))
		video.In(texture(f, "a.png").On(painted(f, content), "DiffuseColor"))
	}
	s, _ := read(t, f)
	var contents []string
	for _, material := range s.Materials() {
		contents = append(contents, string(material.Textures[scene.BaseColorSlot].Image.Data))
	}
	equal(t, "contents", contents, []string{"first", "first", "second"})
}
