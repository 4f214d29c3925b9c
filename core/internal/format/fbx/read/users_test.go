package read_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"
	"testing"
	"testing/fstest"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/meshferry/meshferry/core"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/gltf"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

// These tests convert files all the way, in the cases that users most often see go wrong.

var red, blue = color.NRGBA{R: 255, A: 255}, color.NRGBA{B: 255, A: 255}

func picture(encode func(io.Writer, image.Image) error, pixels ...color.NRGBA) []byte {
	row := image.NewNRGBA(image.Rect(0, 0, len(pixels), 1))
	for x, pixel := range pixels {
		row.SetNRGBA(x, 0, pixel)
	}
	var data bytes.Buffer
	if err := encode(&data, row); err != nil {
		panic(err)
	}
	return data.Bytes()
}

func addMaterial(f *testkit.FBX, name string, properties ...*testkit.Record) *testkit.FBXObject {
	model := f.Model(name)
	f.Triangle(testkit.LayerElement("UV", "AllSame", testkit.R("UV", []float64{0, 0}))).In(model)
	return f.Object("Material", name, "", properties...).In(model)
}

func addTexture(f *testkit.FBX, path string) *testkit.FBXObject {
	return f.Object("Texture", "file1", "", testkit.R("FileName", path))
}

func convert(t *testing.T, f *testkit.FBX, sideFiles map[string][]byte) (*scene.Scene, core.Result) {
	t.Helper()
	files := fstest.MapFS{"model.fbx": {Data: f.Binary(testkit.FBXEncoding{Version: 7400, Deflate: true})}}
	for path, data := range sideFiles {
		files[path] = &fstest.MapFile{Data: data}
	}
	result := core.Convert(files, core.Options{})[0]
	if result.Error != nil {
		t.Fatal(result.Error)
	}
	s, err := gltf.Read(fileset.New(fstest.MapFS{"out.glb": {Data: result.Outputs[0].Data}}), "out.glb", &diag.Log{})
	if err != nil {
		t.Fatal(err)
	}
	return s, result
}

// colorOf returns the first pixel of a material's base colour PNG, or nil.
func colorOf(m *scene.Material) color.Color {
	if texture := m.Textures[scene.BaseColorSlot]; texture != nil {
		if decoded, err := png.Decode(bytes.NewReader(texture.Image.Data)); err == nil {
			return color.NRGBAModel.Convert(decoded.At(0, 0))
		}
	}
	return nil
}

func TestAPathFromAnotherMachineIsFoundOrListed(t *testing.T) {
	const written = `C:\Users\art\maps\Wood.tga`
	f := testkit.NewFBX()
	addTexture(f, written).On(addMaterial(f, "Wood"), "DiffuseColor")
	if s, result := convert(t, f, nil); colorOf(s.Materials()[0]) != nil || !slices.Equal(result.Report.MissingFiles, []string{written}) {
		t.Errorf("without the image, missing are %q", result.Report.MissingFiles)
	}
	for _, path := range []string{"Wood.tga", "wood.TGA", "Wood.png", "model.fbm/Wood.tga", "art/maps/Wood.tga"} {
		files := map[string][]byte{path: picture(png.Encode, red)}
		if path == "art/maps/Wood.tga" {
			files["old/maps/Wood.tga"] = picture(png.Encode, blue)
		}
		if s, _ := convert(t, f, files); colorOf(s.Materials()[0]) != red {
			t.Errorf("%s was not used", path)
		}
	}
}

func TestOtherImageFormatsBecomePNG(t *testing.T) {
	dds := make([]byte, 136)
	copy(dds, "DDS \x7c\x00\x00\x00\x07\x10\x00\x00\x04\x00\x00\x00\x04")
	copy(dds[76:], "\x20\x00\x00\x00\x04\x00\x00\x00DXT1")
	copy(dds[128:], "\x00\xf8")
	for name, data := range map[string][]byte{
		"a.tga": []byte("\x00\x00\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x01\x00\x18\x00\x00\x00\xff"),
		"a.bmp": picture(bmp.Encode, red),
		"a.tif": picture(func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }, red),
		"a.dds": dds,
	} {
		f := testkit.NewFBX()
		texture := addTexture(f, name).On(addMaterial(f, "Paint"), "DiffuseColor")
		beside, _ := convert(t, f, map[string][]byte{name: data})
		f.Object("Video", "", "Clip", testkit.R("Filename", name), testkit.R("Content", data)).In(texture)
		embedded, _ := convert(t, f, map[string][]byte{name: picture(png.Encode, blue)})
		if a, b := colorOf(beside.Materials()[0]), colorOf(embedded.Materials()[0]); a != red || b != red {
			t.Errorf("%s: %v beside the model, %v embedded", name, a, b)
		}
	}
}

func TestTwoTexturesWithOneNameStayApart(t *testing.T) {
	f := testkit.NewFBX()
	addTexture(f, `D:\game\hero\skin.png`).On(addMaterial(f, "Hero"), "DiffuseColor")
	addTexture(f, `D:\game\orc\skin.png`).On(addMaterial(f, "Orc"), "DiffuseColor")
	s, _ := convert(t, f, map[string][]byte{"hero/skin.png": picture(png.Encode, red), "orc/skin.png": picture(png.Encode, blue)})
	if hero, orc := colorOf(s.Materials()[0]), colorOf(s.Materials()[1]); hero != red || orc != blue {
		t.Errorf("got %v and %v", hero, orc)
	}
}

func TestOnlyTransparentMaterialsBlendOrMask(t *testing.T) {
	f := testkit.NewFBX()
	addTexture(f, "veil.png").On(addMaterial(f, "Solid"), "DiffuseColor")
	addMaterial(f, "Glass", testkit.P("TransparencyFactor", 0.75))
	addTexture(f, "leaf.png").On(addMaterial(f, "Leaf"), "TransparentColor")
	addTexture(f, "veil.png").On(addMaterial(f, "Veil"), "TransparencyFactor")
	s, _ := convert(t, f, map[string][]byte{
		"leaf.png": picture(png.Encode, color.NRGBA{A: 255}, color.NRGBA{255, 255, 255, 255}),
		"veil.png": picture(png.Encode, color.NRGBA{255, 255, 255, 128}),
	})
	for i, want := range []scene.AlphaMode{scene.AlphaOpaque, scene.AlphaBlend, scene.AlphaMask, scene.AlphaBlend} {
		if m := s.Materials()[i]; m.Alpha != want || m.Metallic != 0 {
			t.Errorf("%s has the alpha mode %d and is %v metallic", m.Name, m.Alpha, m.Metallic)
		}
	}
	if glass, leaf := s.Materials()[1].BaseColor[3], colorOf(s.Materials()[2]).(color.NRGBA).A; glass != 0.25 || leaf != 0 {
		t.Errorf("the alphas are %v and %v", glass, leaf)
	}
}

func TestSeventyBlendShapesAreNamedAndSparse(t *testing.T) {
	f := testkit.NewFBX()
	var points []float64
	var corners []int32
	for i := range int32(100) {
		points, corners = append(points, float64(i), 0, 0, float64(i), 1, 0, float64(i), 0, 1), append(corners, 3*i, 3*i+1, ^(3*i+2))
	}
	deformer := f.Object("Deformer", "", "BlendShape").In(f.Mesh(points, corners).In(f.Model("Tête 头")))
	var names []string
	for i := range int32(70) {
		names = append(names, fmt.Sprint("表情é", i))
		channel := f.Object("Deformer", names[i], "BlendShapeChannel").In(deformer)
		f.Object("Geometry", "", "Shape", testkit.R("Indexes", []int32{i}), testkit.R("Vertices", []float64{0, 0, 1})).In(channel)
	}
	s, result := convert(t, f, nil)
	if got := s.Meshes()[0].TargetNames; !slices.Equal(got, names) || s.Roots[0].Name != "Tête 头" {
		t.Errorf("%q has the targets %q", s.Roots[0].Name, got)
	}
	if sparse := bytes.Count(result.Outputs[0].Data, []byte(`"sparse"`)); sparse != 70 {
		t.Errorf("%d sparse accessors", sparse)
	}
}
