package draco

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var fixtureFolder = flag.String("fixtures", "", "a folder of streams with a digests.txt, instead of testdata/draco")

type fixture struct {
	name    string
	data    []byte
	digests []string // of what draco3d decodes: the indices, then each attribute
}

func fixtures(t testing.TB) (all []fixture) {
	read := func(name string) []byte {
		if *fixtureFolder == "" {
			return []byte(testkit.Fixture(t, "draco/"+name))
		}
		data, err := os.ReadFile(filepath.Join(*fixtureFolder, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for line := range strings.Lines(string(read("digests.txt"))) {
		fields := strings.Fields(line)
		all = append(all, fixture{fields[0], read(fields[0] + ".drc"), fields[1:]})
	}
	return all
}

func digest(arrays ...any) string {
	hash := sha256.New()
	for _, array := range arrays {
		_ = binary.Write(hash, binary.LittleEndian, array)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:4])
}

func TestMatchesTheReferenceBitForBit(t *testing.T) {
	for _, f := range fixtures(t) {
		mesh, err := Decode(f.data)
		if err != nil {
			t.Errorf("%s: %v", f.name, err)
			continue
		}
		var got []string
		if mesh.Indices != nil {
			got = append(got, digest(mesh.Indices))
		}
		for id := range mesh.Attributes {
			got = append(got, digest(mesh.Attribute(id).Floats, mesh.Attribute(id).Ints))
		}
		if !slices.Equal(got, f.digests) {
			t.Errorf("%s: the arrays have the digests %v, want %v", f.name, got, f.digests)
		}
	}
}

// stream joins a header and parts, of which a uint is a varint.
func stream(header string, parts ...any) []byte {
	data := []byte("DRACO" + header + "\x00\x00")
	for _, part := range parts {
		switch part := part.(type) {
		case uint:
			data = binary.AppendUvarint(data, uint64(part))
		case string:
			data = append(data, part...)
		}
	}
	return data
}

const (
	sequentialMesh  = "\x02\x02\x01\x00"
	edgebreakerMesh = "\x02\x02\x01\x01"
	// One group with one attribute of one signed byte, with the id 7.
	oneByteEach = "\x01\x01\x04\x01\x01\x00\x07"
)

// draco3d's interface has no way to ask for these codings.
func TestRareCodings(t *testing.T) {
	// One tag, 3, is certain. The steps +2, -1 and -1 follow in three bits each.
	const steps = "\x00" + "\x04\x0b\x01\x40" + "\x01\x00" + "\xdc\x00"
	mesh, err := Decode(stream(sequentialMesh, uint(1), uint(3), "\x00", steps, oneByteEach, "\x01\xfe\x00\x01", "\x01\x02\x05"))
	if err != nil {
		t.Fatal(err)
	}
	testkit.Equal(t, mesh.Indices, "[2 1 0]")
	testkit.Equal(t, mesh.Attribute(7).Ints, "[-1 1 -3]")
	if mesh.Attribute(0) != nil {
		t.Error("an attribute is found by its place, not its id")
	}

	mesh, err = Decode(stream(sequentialMesh, uint(1), uint(70000), "\x01", uint(69999), uint(0), uint(200),
		oneByteEach, "\x00", strings.Repeat("\xff", 70000)))
	if err != nil {
		t.Fatal(err)
	}
	testkit.Equal(t, mesh.Indices, "[69999 0 200]")
	testkit.Equal(t, mesh.Attribute(7).Ints[69999], "-1")
}

func TestRefusals(t *testing.T) {
	sound := []byte(testkit.Fixture(t, "draco/valence.drc"))
	flipped := slices.Clone(sound)
	flipped[len(flipped)/14] ^= 0x10
	const huge = uint(200_000_000)
	for _, c := range []struct {
		data        []byte
		code, cause string
	}{
		{[]byte("glTF"), diag.CodeMalformed, "signature"},
		{sound[:len(sound)/2], diag.CodeMalformed, "ends too soon"},
		{flipped, diag.CodeMalformed, "damaged in a run of entropy-coded values"},
		{stream("\x01\x02\x01\x01"), diag.CodeUnsupported, "version 1.2"},
		{stream("\x02\x02\x05\x01"), diag.CodeMalformed, "its header"},
		{stream(sequentialMesh, uint(1), uint(2), "\x01\x00\x01\x02"), diag.CodeMalformed, "its triangles"},
		{stream(sequentialMesh, huge, uint(3), "\x01\x00\x01\x02"), diag.CodeMalformed, "ends too soon"},
		{stream(sequentialMesh, uint(0), huge, "\x01", oneByteEach, "\x01"), diag.CodeLimit, "2 GiB"},
		{stream(sequentialMesh, uint(0), uint(0), "\x01\x01\x01\x04\x0a\x01\x00\x00\x00"), diag.CodeUnsupported, "type 10"},
		{stream(sequentialMesh, uint(0), uint(0), "\x01", oneByteEach, "\x01\x00\x02"), diag.CodeUnsupported, "predicts"},
		{stream(edgebreakerMesh, "\x00", uint(3), huge, "\x00", huge, uint(0), uint(0), uint(1), "\x07"), diag.CodeMalformed, "its triangles"},
	} {
		err := survives(t, c.data)
		if refusal, ok := errors.AsType[*diag.Error](err); !ok || refusal.Code != c.code || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q gives the error %v, want %s with %q", c.data, err, c.code, c.cause)
		}
	}
}

// survives checks that data gives a sound mesh or a refusal.
func survives(t testing.TB, data []byte) error {
	mesh, err := Decode(data)
	if err != nil {
		if _, ok := errors.AsType[*diag.Error](err); !ok {
			t.Fatalf("the error %v is bare", err)
		}
		return err
	}
	if len(mesh.Indices) > 0 && int(slices.Max(mesh.Indices)) >= mesh.Points {
		t.Fatalf("the index %d is past %d points", slices.Max(mesh.Indices), mesh.Points)
	}
	for _, a := range mesh.Attributes {
		if got := len(a.Floats) + len(a.Ints); got != mesh.Points*a.Components {
			t.Fatalf("attribute %d has %d values for %d points of %d", a.ID, got, mesh.Points, a.Components)
		}
	}
	return nil
}

func TestDamage(t *testing.T) {
	for _, f := range fixtures(t) {
		// Most counts are at the front.
		for at := 0; at < len(f.data); at += 1 + at/100 {
			if survives(t, f.data[:at]) == nil {
				t.Errorf("%s is accepted when cut to %d of %d bytes", f.name, at, len(f.data))
			}
			damaged := slices.Clone(f.data)
			damaged[at] ^= 1 << (at % 8)
			_ = survives(t, damaged)
		}
	}
}

func TestDeclaredSizesTakeNoMemory(t *testing.T) {
	// Ten million triangles whose symbols are all the same, and so take no bytes.
	const faces, noFlags = uint(10_000_000), "\x80\x01\x00"
	data := stream(edgebreakerMesh, "\x02", faces, faces, "\x00", faces, uint(0), uint(0), noFlags, faces-1, "\x01\x01\x01\x01\x40\x01\x00")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Decode(data)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1<<20 {
		t.Errorf("%d bytes took %d of memory, with the error %v", len(data), used, err)
	}
}

func TestWholeRoot(t *testing.T) {
	for _, root := range []uint64{1, 2, 3, 1 << 20, 3037000500, math.MaxUint32} {
		for square, want := range map[uint64]uint64{root*root - 1: root - 1, root * root: root, root*root + 2*root: root} {
			if got := wholeRoot(square); got != int64(want) {
				t.Errorf("the root of %d is %d, want %d", square, got, want)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, fixture := range fixtures(f) {
		f.Add(fixture.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { _ = survives(t, data) })
}

func BenchmarkDecode(b *testing.B) {
	for _, f := range fixtures(b) {
		b.Run(f.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Decode(f.data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
