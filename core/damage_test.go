package core

import (
	"bytes"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/testkit"
)

var everyPath = []Options{
	{},
	{Scale: 0.5, Up: "z", Mirror: "x", MaxInfluences: 1, MaxTextureSize: 4, Format: "gltf-separate"},
	{Format: "mesh", MeshLayout: "normals"},
}

// smallModels returns the fixtures that are quick to convert many times.
func smallModels(t testing.TB) (names []string) {
	err := fs.WalkDir(testdata, ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && readerByExtension(name) != nil && len(testkit.Fixture(t, name)) < 50_000 {
			names = append(names, name)
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d fixtures: %v", len(names), err)
	}
	return names
}

// damage cuts a file, or changes a few bytes of it: digits to other digits, and others to extreme values.
func damage(r *rand.Rand, data []byte) []byte {
	if r.IntN(4) == 0 {
		return data[:r.IntN(len(data))]
	}
	for range 1 + r.IntN(6) {
		if at := r.IntN(len(data)); data[at] >= '0' && data[at] <= '9' {
			data[at] = "0123456789-e"[r.IntN(12)]
		} else {
			data[at] = []byte{0, 1, 0x7f, 0x80, 0xff, byte(r.Uint32())}[r.IntN(6)]
		}
	}
	return data
}

// checkOutcome wants a refusal that names the file, or an output that is the same again and can be read.
func checkOutcome(t *testing.T, name string, data []byte, options Options) {
	files := filesOf(name, string(data))
	result := underCap(t, 256<<20, files, options, name)
	if result.Error != nil {
		if !strings.Contains(result.Error.Message, name) {
			t.Errorf("the refusal does not name %s: %v", name, result.Error)
		}
		return
	}
	again := Convert(files, options, name)[0]
	if !slices.EqualFunc(result.Outputs, again.Outputs, func(a, b Output) bool { return bytes.Equal(a.Data, b.Data) }) {
		t.Errorf("%s gave other bytes the second time", name)
	}
	written := filesOf()
	for _, output := range result.Outputs {
		written[output.Name] = filesOf("x", string(output.Data))["x"]
	}
	if e := Convert(written, Options{}, result.Outputs[0].Name)[0].Error; e != nil {
		t.Errorf("the output of %s cannot be read: %v", name, e)
	}
}

func TestDamagedFilesConvertOrAreRefused(t *testing.T) {
	for _, name := range smallModels(t) {
		r := rand.New(rand.NewPCG(8, uint64(len(name))))
		for i := range 24 {
			checkOutcome(t, path.Base(name), damage(r, []byte(testkit.Fixture(t, name))), everyPath[i%len(everyPath)])
		}
	}
}

func FuzzConvert(f *testing.F) {
	for i, name := range smallModels(f) {
		f.Add([]byte(testkit.Fixture(f, name)), uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		checkOutcome(t, "model.obj", data, everyPath[int(choice)%len(everyPath)])
	})
}
