package read

import (
	"math"
	"slices"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestGlassTakesTheColourOfItsTransmission(t *testing.T) {
	maya := func(base, transmission, metalness float64) values {
		return values{"specularRoughness": 0, "base": base, "baseColor": orange, "metalness": metalness, "transmission": transmission, "transmissionColor": green}
	}
	for name, c := range map[string]struct {
		prefix     string
		properties values
		want       vec
	}{
		"clear, with no base": {"Maya|", maya(0, 1, 0), green},
		"half":                {"Maya|", maya(1, 0.5, 0), vec{0.5, 0.75, 0}},
		"solid":               {"Maya|", maya(1, 0, 0), orange},
		"metal":               {"Maya|", maya(1, 1, 1), orange},
		"Maya OpenPBR":        {"Maya|", values{"baseMetalness": 0, "transmissionWeight": 1}, vec{1, 1, 1}},
		"Max physical":        {"3dsMax|Parameters|", values{"roughness_inv": 0, "transparency": 1, "trans_color": green}, green},
		"Max OpenPBR":         {"3dsMax|Parameters|", values{"base_metalness": 0, "transmission_weight": 1, "transmission_color": green}, green},
	} {
		m, _ := readMaterial(t, c.prefix, c.properties, "")
		near(t, name, m.BaseColor[:3], c.want)
	}
	m, _ := readMaterial(t, "Maya|", maya(1, 1, 0), "baseColor transmissionColor")
	equal(t, "the map of glass", slotsOf(m), "baseColor=transmissionColor")
}

func TestAMapRemembersTheValueThatItReplaces(t *testing.T) {
	m, _ := readMaterial(t, "", values{"DiffuseColor": orange, "DiffuseFactor": 0.5}, "DiffuseColor")
	near(t, "factor", m.BaseColor[:3], 0.5, 0.5, 0.5)
	near(t, "fallback", *m.Textures[scene.BaseColorSlot].Fallback, 0.5, 0.25, 0)
	if m, _ = readMaterial(t, "", values{"DiffuseColor": vec{}}, "DiffuseColor"); m.Textures[scene.BaseColorSlot].Fallback != nil {
		t.Error("Maya's black placeholder would show when the image is missing")
	}
}

func TestSwitchesInvertTheAxesOfANormalMap(t *testing.T) {
	m, _ := readMaterial(t, "3dsMax|", values{"main|base_color_map": 0, "settings|normal_flip_red": 0, "settings|normal_flip_green": 1}, "main|norm_map")
	equal(t, "the material's red", m.Textures[scene.NormalSlot].FlipRed, false)
	equal(t, "the material's green", m.Textures[scene.NormalSlot].FlipGreen, true)

	f := testkit.NewFBX()
	node := f.Object("Texture", "Normal Bump", "", prop("3dsMax|parameters|flipred", 1)).On(painted(f, "Paint"), "Bump")
	texture(f, "n.png").On(node, "3dsMax|parameters|normal_map")
	s, _ := read(t, f)
	equal(t, "the map's red", s.Materials()[0].Textures[scene.NormalSlot].FlipRed, true)
}

func TestATextureScalesAndTurnsAboutItsPivots(t *testing.T) {
	f := testkit.NewFBX()
	texture(f, "a.png", prop("Scaling", 2, 3, 1), prop("TextureScalingPivot", 0.5, 0.5, 0), prop("Rotation", 0, 0, 90),
		prop("TextureRotationPivot", 1, 0, 0), prop("Translation", 0.1, 0, 0)).On(painted(f, "Paint"), "DiffuseColor")
	s, _ := read(t, f)
	// (0.4, 0.3) grows to (0.3, -0.1), turns to (1.1, -0.7) and moves to (1.2, -0.7), with V from the bottom.
	m := s.Materials()[0].Textures[scene.BaseColorSlot].Transform
	u, v := 0.4*m.Scale[0], 0.7*m.Scale[1]
	sin, cos := math.Sincos(m.Rotation)
	near(t, "UV", []float64{cos*u + sin*v + m.Offset[0], cos*v - sin*u + m.Offset[1]}, 1.2, 1.7)
}

func TestThePictureDecidesACamerasAspectAndAngle(t *testing.T) {
	for name, c := range map[string]struct{ mode, width, height float64 }{
		"fixed ratio": {1, 4, 1}, "fixed resolution": {2, 2000, 500}, "fixed width": {3, 2000, 0.25}, "fixed height": {4, 4, 500},
	} {
		f := testkit.NewFBX()
		f.Object("NodeAttribute", "", "Camera", prop("AspectRatioMode", c.mode), prop("AspectWidth", c.width), prop("AspectHeight", c.height),
			prop("ApertureMode", 1), prop("FieldOfView", 90), prop("FilmOffsetY", 0.4)).In(f.Model("Camera"))
		s, log := read(t, f)
		near(t, name, []float64{s.Roots[0].Camera.Aspect, math.Tan(s.Roots[0].Camera.YFov / 2)}, 4, 0.25)
		warned(t, log, "camera-shift-dropped", "Camera")
	}
}

func TestALampIsAsBrightAtTheModelWhateverItsDecay(t *testing.T) {
	for decay, want := range []float64{200, 20, 2, 0.2} {
		f := testkit.NewFBX()
		f.Triangle().In(f.Model("Thing"))
		f.Object("NodeAttribute", "", "Light", prop("DecayType", decay), prop("Intensity", 200)).In(f.Model("Lamp", prop("Lcl Translation", 0.5, 0.5, 10.5)))
		s, log := read(t, f)
		if near(t, "intensity", find(t, s, "Lamp").Light.Intensity, want); decay == 2 {
			testkit.Warns(t, log)
		} else {
			warned(t, log, "light-decay", "Lamp")
		}
	}
}

func TestFarPointsKeepTheirDigits(t *testing.T) {
	site := []float64{500000.123, 12.5, 6280752.806, 500000.323, 12.5, 6280752.606, 500000.123, 12.7, 6280752.606}
	for name, c := range map[string]struct {
		points []float64
		model  *testkit.Record
		place  func(vec) vec
	}{
		"as they are": {site, prop("Show", 1), func(p vec) vec { return p }},
		"turned":      {site, prop("GeometricRotation", 0, 0, 90), func(p vec) vec { return vec{-p[1], p[0], p[2]} }},
		"mirrored":    {site, prop("GeometricScaling", -1, 1, 1), func(p vec) vec { return vec{-p[0], p[1], p[2]} }},
		"moved far": {
			[]float64{0.123, 0, 0, 0, 0.321, 0, 0, 0, 0.2}, prop("GeometricTranslation", 7e6, 0, 0), func(p vec) vec { return p.Add(vec{7e6}) },
		},
	} {
		f := testkit.NewFBX()
		f.Mesh(c.points, []int32{0, 1, ^2}).In(f.Model("Site", c.model))
		s, _ := read(t, f)
		holder := find(t, s, "Site_geometry")
		world := s.Worlds()[holder]
		for i, stored := range slices.Collect(slices.Chunk(holder.Mesh.Primitives[0].Values(scene.Position, 0), 3)) {
			near(t, name, world.Point(vec{float64(stored[0]), float64(stored[1]), float64(stored[2])}), c.place(vec(c.points[i*3:])))
		}
	}
}

func TestNormalsTurnWithABlendShapeThatStatesNone(t *testing.T) {
	f := testkit.NewFBX()
	geometry := f.Mesh([]float64{0, 0, 0, 1, 0, 0, 0, 1, 0}, []int32{0, 1, ^2}, element("Normal", "AllSame", rec("Normals", []float64{0, 0, 1})))
	deformer := f.Object("Deformer", "", "BlendShape").In(geometry.In(f.Model("Flap")))
	shape(f, 2, vec{0, -1, 1}).In(f.Object("Deformer", "up", "BlendShapeChannel").In(deformer))
	s, _ := read(t, f)
	near(t, "offsets of the normals", s.Geometries()[0].Targets[0].Normals, 0, -1, -1, 0, -1, -1, 0, -1, -1)
}

func TestCopiesOfAGeometryStayApart(t *testing.T) {
	f := testkit.NewFBX()
	for _, seed := range []int32{0, 0, 0, 1, 0} {
		terrain(f, 3, seed).In(f.Model("Piece"))
	}
	s, _ := read(t, f)
	for _, copied := range []int{1, 2, 4} {
		equal(t, "a copy", s.Geometries()[copied], s.Geometries()[0])
	}
	near(t, "the other one", s.Geometries()[3].Values(scene.Position, 0)[:3], 0, 0, math.Sin(1))
}
