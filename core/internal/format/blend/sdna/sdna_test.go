package sdna

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var dna, datablock = testkit.Struct, testkit.Datablock

func sampleFile(header string) string {
	mesh := func(name string, x float64) *testkit.DNA {
		return datablock("Mesh", "ME"+name,
			"*mvert", []*testkit.DNA{dna("MVert", "co", []float64{x, 2, 3}, "flag", byte(200)), dna("MVert", "co", []float64{4, 5, 6})},
			"*offsets", []int32{0, -3, 70000}, "*label", name+"!", "groups", testkit.List{dna("Group", "name", "a"), dna("Group", "name", "b")})
	}
	return testkit.BlendFile(header, datablock("Object", "OBCube", "type", int16(-2), "size", 1.5, "**meshes", []*testkit.DNA{mesh("One", 1), nil, mesh("Two", 7)}))
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data)
	w.Close()
	return packed.Bytes()
}

// inFrames compresses as Blender does, but with frames of any size.
func inFrames(data []byte, size int) (packed []byte) {
	encoder, _ := zstd.NewWriter(nil, zstd.WithSingleSegment(true), zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))
	for part := range slices.Chunk(data, size) {
		packed = encoder.EncodeAll(part, packed)
	}
	return append(packed, "\x5e\x2a\x4d\x18\x04\x00\x00\x00seek"...)
}

func streamed(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1))
	_, _ = w.Write(data[:20])
	w.Flush() // so that the frame does not know its size
	_, _ = w.Write(data[20:])
	w.Close()
	return packed.Bytes()
}

func TestEveryHeaderAndCompressionReadsAlike(t *testing.T) {
	for header, version := range map[string]int{"BLENDER_v249": 249, "BLENDER_V260": 260, "BLENDER-V279": 279, "BLENDER-v405": 405, "BLENDER17-01v0501": 501} {
		plain := []byte(sampleFile(header))
		for form, data := range map[string][]byte{"plain": plain, "gzip": gzipped(plain), "frames": inFrames(plain, 19), "stream": streamed(plain)} {
			t.Run(header+" "+form, func(t *testing.T) {
				f, err := Open(data)
				if err != nil || f.Version != version {
					t.Fatalf("got %+v and %v", f, err)
				}
				object := f.All("OB")[0]
				testkit.Equal(t, []any{object.Name(), object.Int("type"), object.Float("size"), object.Int("absent")}, "[Cube -2 1.5 0]")
				meshes := object.Array("meshes").Refs(9)
				if len(meshes) != 3 || meshes[1].Exists() || meshes[0] != f.All("ME")[0] {
					t.Fatalf("the meshes are %v", meshes)
				}
				// Both meshes have their data at the same addresses.
				testkit.Equal(t, meshes[0].Array("mvert").Field("co", 3, 2).Floats(), "[1 2 3 4 5 6]")
				testkit.Equal(t, meshes[2].Array("mvert").Field("co", 2, 2).Floats(), "[7 2 4 5]")
				testkit.Equal(t, meshes[2].Array("mvert").Field("flag", 1, 2).Ints(), "[200 0]")
				testkit.Equal(t, meshes[2].Array("offsets").Plain(Int, 1, 3).Ints(), "[0 -3 70000]")
				testkit.Equal(t, []string{meshes[2].Text("label"), meshes[2].List("groups")[1].Text("name")}, "[Two! b]")
				if f.Err() != nil {
					t.Error(f.Err())
				}
			})
		}
	}
}

func TestFramesThatAreNotNeededAreNotUnpacked(t *testing.T) {
	plain := testkit.BlendFile("BLENDER-v400", datablock("Image", "IMLarge", "*data", make([]byte, 1<<20)), datablock("Object", "OBCube"))
	f, err := Open(inFrames([]byte(plain), 1<<16))
	if err != nil {
		t.Fatal(err)
	}
	unpacked := func() int {
		return len(slices.DeleteFunc(slices.Clone(f.store.chunks), func(c chunk) bool { return c.data == nil }))
	}
	if name := f.All("OB")[0].Name(); name != "Cube" || unpacked() != 2 {
		t.Errorf("reading %q has unpacked %d frames", name, unpacked())
	}
	if size := len(f.All("IM")[0].Array("data").Bytes()); size != 1<<20 || unpacked() != 17 {
		t.Errorf("reading %d bytes has unpacked %d frames", size, unpacked())
	}
}

func refuses(t *testing.T, err error, code, cause string) {
	t.Helper()
	if refusal, ok := errors.AsType[*diag.Error](err); !ok || refusal.Code != code || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %s with %q", err, code, cause)
	}
}

func TestBrokenFilesAreRefusedWithTheCause(t *testing.T) {
	good := sampleFile("BLENDER-v300")
	hugeBlock := binary.LittleEndian.AppendUint32([]byte("BLENDER-v300OB\x00\x00"), 1<<31-1)
	for name, c := range map[string]struct{ data, code, cause string }{
		"another file":    {"Hello, world of text.", diag.CodeMalformed, "not a Blender file"},
		"another archive": {string(gzipped([]byte("Hello, world of text."))), diag.CodeMalformed, "not a Blender file"},
		"a later header":  {"BLENDER17-02v0600" + good[12:], diag.CodeUnsupported, "17-02v0600"},
		"cut":             {good[:len(good)/2], diag.CodeMalformed, "cut short"},
		"cut gzip":        {string(gzipped([]byte(good))[:200]), diag.CodeMalformed, "cut short"},
		"cut zstd":        {string(inFrames([]byte(good), 500)[:300]), diag.CodeMalformed, "cut short"},
		"no catalogue":    {strings.Replace(good, "DNA1", "TEST", 1), diag.CodeMalformed, "no catalogue"},
		"bad catalogue":   {strings.Replace(good, "TLEN", "XXXX", 1), diag.CodeMalformed, "catalogue of types is broken"},
		"a bomb of zeros": {string(gzipped(append([]byte("BLENDER-v300"), make([]byte, 1<<22)...))), diag.CodeMalformed, "a block has no name"},
		"a declared bomb": {string(gzipped(append(hugeBlock, make([]byte, 1<<22)...))), diag.CodeLimit, "2 GiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Open([]byte(c.data))
			refuses(t, err, c.code, c.cause)
		})
	}
}

func TestDamageInsideABlockIsRemembered(t *testing.T) {
	f, _ := Open([]byte(sampleFile("BLENDER-v300")))
	if values := f.All("ME")[0].Array("mvert").Field("co", 3, 1<<30).Floats(); values != nil {
		t.Errorf("got %d values", len(values))
	}
	refuses(t, f.Err(), diag.CodeMalformed, "has room for only 2")

	item := dna("Group")
	f, _ = Open([]byte(testkit.BlendFile("BLENDER-v300", datablock("Mesh", "MELoop", "groups", testkit.List{item.Set("*next", item)}))))
	if items := f.All("ME")[0].List("groups"); items != nil {
		t.Errorf("got %d items", len(items))
	}
	refuses(t, f.Err(), diag.CodeMalformed, "runs in a circle")
}
