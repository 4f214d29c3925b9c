package core

import (
	"cmp"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestWhereOfferedImagesGo(t *testing.T) {
	image := testkit.Fixture(t, "suzanne/quadrants.png")
	twoMaterials := "mtllib two.mtl\nusemtl Body\n" + triangleOBJ + "usemtl Hair\nf 3/1 2/1 1/1\n"
	files := filesOf(
		"d1/mesh.csv", triangleCSV, "d1/albedo.png", image, "d2/mesh.csv", triangleCSV, "d2/albedo.png", image,
		"in/a.csv", triangleCSV, "in/a_d.png", image, "in/b.csv", triangleCSV, "in/b_d.png", image,
		"lone/m.csv", triangleCSV, "tex/stone.png", image, "sky_e.png", image, "lone/bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
		"o/two.obj", twoMaterials, "o/two.mtl", "newmtl Body\nmap_Kd skin.png\nnewmtl Hair\n", "o/skin.png", image, "o/hair_e.png", image,
		"g/s.glb", string(Convert(filesOf("s.obj", triangleOBJ, "s.png", image), Options{})[0].Outputs[0].Data),
	)
	for inputs, want := range map[string]string{
		"d1/mesh.csv d1/albedo.png d2/mesh.csv d2/albedo.png": "d1/mesh.csv:baseColor=d1/albedo.png d2/mesh.csv:baseColor=d2/albedo.png",
		"in/a.csv in/a_d.png in/b.csv":                        "in/a.csv:baseColor=in/a_d.png in/b.csv:baseColor=in/b_d.png",
		"in sky_e.png":                                        "in/a.csv:baseColor=in/a_d.png in/a.csv:emissive=sky_e.png in/b.csv:baseColor=in/b_d.png in/b.csv:emissive=sky_e.png",
		"lone/m.csv tex":                                      "lone/m.csv:baseColor=tex/stone.png",
		"lone/bare.obj tex":                                   "image-unused",
		"o/two.obj o/hair_e.png sky_e.png":                    "o/two.obj:emissive=o/hair_e.png image-unused",
		"g/s.glb sky_e.png":                                   "image-unused",
	} {
		result := Convert(files, Options{Combine: true}, strings.Fields(inputs)...)[0]
		var got []string
		for _, guess := range result.Report.Guesses {
			if guess.Code == "texture-slot" {
				got = append(got, guess.File+":"+guess.Value)
			}
		}
		for _, warning := range result.Report.Warnings {
			got = append(got, warning.Code)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, %v", inputs, got, result.Error)
		}
	}
}

func TestEveryImageOfAnOpenGLCaptureEndsTheSameWayUp(t *testing.T) {
	var first string
	for _, name := range []string{"rgba8.tga", "rgba8.exr", "rgba8.dds", "bc1.dds"} {
		s := readBack(t, Convert(testdata, Options{}, "renderdoc/gl_list_vsin.csv", "renderdoc/images/gl_tex_"+name))
		picture, err := raster.Decode(s.Images()[0].Data, raster.AsColor)
		if err != nil {
			t.Fatal(err)
		}
		// A quarter of the way in lies the middle of one of four coloured squares.
		corner := string(picture.Pix[picture.PixOffset(picture.Rect.Dx()/4, picture.Rect.Dy()/4):][:3])
		if first = cmp.Or(first, corner); corner != first {
			t.Errorf("%s has %x where the first has %x", name, corner, first)
		}
	}
}
