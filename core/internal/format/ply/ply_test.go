package ply

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var format = testkit.Format{File: "model.ply", Reader: Read}

const (
	xyz         = "property float x\nproperty float y\nproperty float z\n"
	rgb         = "property uchar red\nproperty uchar green\nproperty uchar blue\n"
	indices     = "property list uchar int vertex_indices\n"
	squareHead  = "element vertex 4\n" + xyz
	square      = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
	oneTriangle = squareHead + "element face 1\n" + indices
)

func file(encoding, header, body string) string {
	return "ply\nformat " + encoding + " 1.0\n" + header + "end_header\n" + body
}

func TestBlenderExports(t *testing.T) {
	text, data := testkit.Fixture(t, "ply/blender_roof_ascii.ply"), testkit.Fixture(t, "ply/blender_roof_binary.ply")
	files := testkit.Variants(text)
	files["ASCII"], files["binary"], files["upper case"] = text, data, strings.ToUpper(text)
	files["binary with a last newline"] = data + "\r\n"
	files["rows over several lines"] = strings.ReplaceAll(text, " 188", "\n188")
	files["comment without its keyword"] = strings.Replace(text, "comment ", "", 1)
	for name, file := range files {
		t.Run(name, func(t *testing.T) {
			s, log := format.Read(t, file)
			g := s.Geometries()[0]
			testkit.Equal(t, g.Values(scene.Position, 0), "[0 0 0 1 0 0 1 1 0 0 1 0 2 0 1]")
			testkit.Equal(t, g.Indices, "[0 1 2 0 2 3 1 4 2]")
			testkit.Equal(t, g.Values(scene.TexCoord, 0), "[0 1 0.25 1 0.25 0.75 0 0.75 0.5 1]")
			testkit.Equal(t, fmt.Sprintf("%.2f %.2f", g.Values(scene.Normal, 0)[12:], g.Values(scene.Color, 0)[12:]), "[-0.71 0.00 0.71] [0.50 0.20 0.00]")
			testkit.Equal(t, len(log.Guesses), "2")
			if !Sniff([]byte(file), int64(len(file))) {
				t.Error("it is not recognised")
			}
			testkit.Warns(t, log)
		})
	}
}

func TestEveryTypeInBothByteOrders(t *testing.T) {
	for name, values := range map[string]any{
		"char": []int8{-1, 2, 3}, "uchar": []uint8{200, 2, 3}, "short": []int16{-300, 2, 3}, "ushort": []uint16{40000, 2, 3},
		"int": []int32{-70000, 2, 3}, "uint32": []uint32{1 << 31, 2, 3}, "int64": []int64{-5, 2, 3}, "uint64": []uint64{5, 2, 3},
		"float": []float32{-0.5, 2, 3}, "double": []float64{0.25, 2, 3},
	} {
		for encoding, order := range map[string]binary.ByteOrder{littleEndian: binary.LittleEndian, bigEndian: binary.BigEndian} {
			body, _ := binary.Append(nil, order, values)
			s, _ := format.Read(t, file(encoding, "element vertex 1\n"+strings.ReplaceAll(xyz, "float", name), string(body)))
			testkit.Equal(t, fmt.Sprintf("%.10g", s.Geometries()[0].Values(scene.Position, 0)), fmt.Sprint(values))
			testkit.Equal(t, s.Geometries()[0].Mode, fmt.Sprint(scene.Points))
		}
	}
}

func TestBinaryDataMayStartWithALineFeed(t *testing.T) {
	header := file(littleEndian, "element vertex 1\n"+strings.ReplaceAll(xyz, "float", "uchar"), "")
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		s, _ := format.Read(t, strings.ReplaceAll(header, "\n", lineEnd)+"\n\r\n")
		testkit.Equal(t, s.Geometries()[0].Values(scene.Position, 0), "[10 13 10]")
	}
}

func TestVertexColors(t *testing.T) {
	typed := func(name string) string { return strings.ReplaceAll(rgb, "uchar", name) }
	for _, c := range []struct{ properties, values, want string }{
		{strings.ReplaceAll(rgb, "uchar ", "uchar diffuse_"), "255 128 0", "1 0.216 0"},
		{rgb + "property uchar alpha\n", "255 128 0 51", "1 0.216 0 0.2"},
		{rgb + "property uchar alpha\n", "255 128 0 0", "1 0.216 0"},
		{rgb + "property float alpha\n", "255 128 0 0.5", "1 0.216 0 0.5"},
		{typed("float"), "1 0.5 -1", "1 0.214 0"},
		{typed("float"), "255 128 0", "1 0.216 0"},
		{typed("ushort"), "65535 32896 0", "1 0.216 0"},
		{typed("ushort"), "255 128 0", "1 0.216 0"},
		{"property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n", "9 0 -9", "1 0.214 0"},
	} {
		s, _ := format.Read(t, file(ascii, "element vertex 1\n"+xyz+c.properties, "0 0 0 "+c.values))
		testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Color), c.want)
	}
}

func TestFaceColorsWinOverUniformVertexColors(t *testing.T) {
	s, _ := format.Read(t, file(ascii, squareHead+rgb+"element face 2\n"+indices+rgb,
		strings.ReplaceAll(square, "\n", " 9 9 9\n")+"3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n"))
	testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Color), "1 0 0, 1 0 0, 1 0 0, 0 0 1, 0 0 1, 0 0 1")
}

const texturedHead = "comment TextureFile  My Bark.png \ncomment texturefile maps\\leaf.png\n" + squareHead +
	"element face 2\n" + indices + "property list uchar float texcoord\nproperty int texnumber\n"

const texturedBody = square + "3 0 1 2 6 0 0 1 0 1 0.25 1\n3 0 2 3 0 0\n"

func TestTexturesPerFace(t *testing.T) {
	s, log := format.Read(t, file(ascii, texturedHead, texturedBody))
	testkit.Equal(t, []any{s.Images()[0].Paths, s.Images()[1].Paths, s.Materials()[1].Name}, `[[My Bark.png] [maps\leaf.png] leaf]`)
	testkit.Equal(t, testkit.Corners(s.Geometries()[1], scene.TexCoord), "0 1, 1 1, 1 0.75")
	testkit.Warns(t, log)
}

func TestStripsAndEdgesBeforeTheVertices(t *testing.T) {
	s, _ := format.Read(t, file(ascii, "element tristrips 1\nproperty list int int vertex_indices\n"+
		"element edge 1\nproperty int vertex1\nproperty int vertex2\n"+squareHead, "8 0 1 3 2 -1 2 1 0\n1 3\n"+square))
	testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Position), "0 0 0, 1 0 0, 0 1 0, 1 0 0, 1 1 0, 0 1 0, 1 1 0, 1 0 0, 0 0 0")
	testkit.Equal(t, testkit.Corners(s.Geometries()[1], scene.Position), "1 0 0, 0 1 0")
}

func TestMapCoordinatesKeepTheirPrecision(t *testing.T) {
	s, _ := format.Read(t, file(ascii, "element vertex 1\n"+xyz, "1 4649776.02 3\n"))
	testkit.Equal(t, fmt.Sprintf("%.0f %s", s.Roots[0].Translation, testkit.Corners(s.Geometries()[0], scene.Position)), "[0 4649776 0] 1 0.02 3")
}

func TestWhatIsSkippedIsReported(t *testing.T) {
	for _, c := range []struct{ header, body, code string }{
		{"property list uchar float marks\n", " 2 7 7", "ply-property-dropped"},
		{"element camera 1\nproperty float fov\nelement none 999999999999\n", "\n45", "ply-element-dropped"},
		{"element face 2\n" + indices, "\n3 0 1 4\n3 0 1 -1", "bad-polygon"},
		{"property list uchar float texcoord\n", " 2 0 0", "ply-bad-texcoord"},
		{"comment TextureFile a.png\n", "", "ply-texture-without-uvs"},
		{"", " 255", "ply-extra-numbers"},
		{"", "\n3 0 2 3", "trailing-data"},
	} {
		s, log := format.Read(t, file(ascii, oneTriangle+c.header, square+"3 0 1 2"+c.body))
		testkit.Equal(t, testkit.Corners(s.Geometries()[0], scene.Position), "0 0 0, 1 0 0, 1 1 0")
		testkit.Warns(t, log, c.code)
	}
}

func TestRefusals(t *testing.T) {
	for text, cause := range map[string]string{
		"solid\n":                                                      "no PLY file",
		"ply\nformat ascii 1.0\n":                                      `no "end_header"`,
		"ply\nend_header\n":                                            `no "format"`,
		file("binary", "", ""):                                         "line 2 of the header",
		file(ascii, xyz, ""):                                           "line 3 of the header",
		file(ascii, "element face -1\n", ""):                           "line 3 of the header",
		file(ascii, oneTriangle, square+"3 0"):                         "face 1 of 1 cannot be read: the file ends",
		file(ascii, oneTriangle, square+"-3"):                          "on line 14, -3 is no length",
		file(ascii, oneTriangle, square+"3 0 x 2"):                     `line 14 has "x 2"`,
		file(ascii, oneTriangle, square+"3 7 8 9"):                     "none of its 1 faces",
		file(ascii, oneTriangle, "0 0\n"+square+"3 0 1 2"):             "line 10 has fewer numbers",
		file(bigEndian, "element vertex 4000000000\n"+xyz, "01234567"): "no room for 4000000000",
		file(bigEndian, "element face 1\nproperty list uint int vertex_index\n", "\x01\xff\xff\xff"): "the file ends",
	} {
		format.Refuses(t, text, diag.CodeMalformed, cause)
	}
	format.Refuses(t, file(ascii, "element vertex 0\n"+xyz, ""), diag.CodeEmpty, "no vertices")
	format.Refuses(t, "ply\n"+strings.Repeat("comment\n", maxHeaderBytes/8), diag.CodeLimit, "1 MiB")
}

// randomMesh returns a file in each encoding, and the corners of its triangles.
func randomMesh(vertices int) (files map[string]string, corners string) {
	random := rand.New(rand.NewPCG(9, 10))
	bodies := map[string][]byte{}
	add := func(values ...any) {
		for _, value := range values {
			bodies[littleEndian], _ = binary.Append(bodies[littleEndian], binary.LittleEndian, value)
			bodies[bigEndian], _ = binary.Append(bodies[bigEndian], binary.BigEndian, value)
		}
		bodies[ascii] = fmt.Appendln(bodies[ascii], values...)
	}
	var positions, want []string
	for range vertices {
		x, y, z := float32(random.IntN(99))/10, float32(random.IntN(99))/10, float32(random.IntN(99))/10
		positions = append(positions, fmt.Sprint(x, y, z))
		add(x, y, z, uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()))
	}
	for i := range 2 * vertices {
		a, b, c := i/2, (i/2+1+random.IntN(9))%vertices, (i/2+10+random.IntN(9))%vertices
		want = append(want, positions[a], positions[b], positions[c])
		add(uint8(3), int32(a), int32(b), int32(c))
	}
	files = map[string]string{}
	for encoding, body := range bodies {
		files[encoding] = file(encoding, fmt.Sprintf("element vertex %d\n%selement face %d\n%s", vertices, xyz+rgb, 2*vertices, indices), string(body))
	}
	return files, strings.Join(want, ", ")
}

func TestRandomMeshComesBackFromEveryEncoding(t *testing.T) {
	files, want := randomMesh(9000)
	for encoding, file := range files {
		if s, _ := format.Read(t, file); testkit.Corners(s.Geometries()[0], scene.Position) != want {
			t.Errorf("%s gives other triangles", encoding)
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	format.SurvivesDamage(t, file(ascii, texturedHead, texturedBody))
	format.SurvivesDamage(t, testkit.Fixture(t, "ply/blender_roof_binary.ply"))
}

func FuzzRead(f *testing.F) {
	f.Add(file(ascii, texturedHead, texturedBody))
	f.Add(file(ascii, squareHead+"element tristrips 1\n"+indices+"element face 1\n"+indices+rgb, square+"4 0 1 3 2\n3 0 1 2 1 2 3\n"))
	f.Add(testkit.Fixture(f, "ply/blender_roof_binary.ply"))
	f.Fuzz(func(t *testing.T, file string) {
		Sniff([]byte(file), int64(len(file)))
		format.Survives(t, file)
	})
}

func BenchmarkRead(b *testing.B) {
	files, _ := randomMesh(100000)
	for _, encoding := range []string{littleEndian, ascii} {
		b.Run(encoding, func(b *testing.B) { format.Benchmark(b, []byte(files[encoding])) })
	}
}
