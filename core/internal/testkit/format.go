package testkit

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Format is a reader, and the name under which it is given a test's data.
type Format struct {
	File   string
	Reader func(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error)
}

// Try reads data beside side files, which are given as name, content, name, content.
func (f Format) Try(data string, side ...string) (*scene.Scene, *diag.Log, error) {
	files := fstest.MapFS{f.File: {Data: []byte(data)}}
	for pair := range slices.Chunk(side, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	log := &diag.Log{}
	s, err := f.Reader(fileset.New(files, "."), f.File, log)
	return s, log, err
}

// Read is Try for data that must be accepted.
func (f Format) Read(t testing.TB, data string, side ...string) (*scene.Scene, *diag.Log) {
	t.Helper()
	s, log, err := f.Try(data, side...)
	if err != nil {
		t.Fatal(err)
	}
	checkScene(t, s)
	return s, log
}

// Refuses checks that data is refused with a code, in a message that holds `cause`.
func (f Format) Refuses(t testing.TB, data, code, cause string) {
	t.Helper()
	_, _, err := f.Try(data)
	if refusal, ok := errors.AsType[*diag.Error](err); !ok || refusal.Code != code || !strings.Contains(refusal.Cause.String(), cause) {
		t.Errorf("%.80q gives the error %v, want %s with %q", data, err, code, cause)
	}
}

// Survives checks that data gives a sound scene or a refusal, with no more memory than its size justifies.
func (f Format) Survives(t testing.TB, data string, side ...string) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s, _, err := f.Try(data, side...)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20+1000*uint64(len(data)+len(strings.Join(side, ""))) {
		t.Fatalf("%d bytes took %d of memory", len(data), used)
	}
	if err == nil {
		checkScene(t, s)
	} else if _, ok := errors.AsType[*diag.Error](err); !ok {
		t.Fatalf("%.80q gives the bare error %v", data, err)
	}
}

// SurvivesDamage cuts data at every place, and changes a few random bytes of it.
func (f Format) SurvivesDamage(t testing.TB, data string, side ...string) {
	t.Helper()
	random := rand.New(rand.NewPCG(5, 6))
	for cut := range len(data) {
		f.Survives(t, data[:cut], side...)
		damaged := []byte(data)
		damaged[cut] = "\x00\xff\x7f9-/ \n"[random.IntN(8)]
		f.Survives(t, string(damaged), side...)
	}
}

// Benchmark measures reading data.
func (f Format) Benchmark(b *testing.B, data []byte) {
	files := fileset.New(fstest.MapFS{f.File: {Data: data}}, ".")
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := f.Reader(files, f.File, &diag.Log{}); err != nil {
			b.Fatal(err)
		}
	}
}

func checkScene(t testing.TB, s *scene.Scene) {
	t.Helper()
	if len(s.Geometries()) == 0 {
		t.Fatal("the scene has no geometry")
	}
	for _, g := range s.Geometries() {
		for _, stream := range g.Streams {
			if len(stream.Values) != stream.Width*g.VertexCount() {
				t.Fatalf("stream %d has %d values for %d vertices", stream.Semantic, len(stream.Values), g.VertexCount())
			}
		}
		if indices := g.EnsureIndices(); len(indices)%g.Mode.Corners() != 0 || int(slices.Max(indices)) >= g.VertexCount() {
			t.Fatalf("the indices %v do not fit %d vertices", indices, g.VertexCount())
		}
	}
}

// Corners prints one stream's value at every corner, such as "0 0 0, 1 0 0, 0 1 0"; or "" if there is none.
func Corners(g *scene.Geometry, semantic scene.Semantic) string {
	stream := g.Stream(semantic, 0)
	if stream == nil {
		return ""
	}
	var corners []string
	for _, index := range g.EnsureIndices() {
		corners = append(corners, numbers(stream.Values[int(index)*stream.Width:][:stream.Width]))
	}
	return strings.Join(corners, ", ")
}

func numbers(values []float32) string {
	printed := make([]string, len(values))
	for i, value := range values {
		printed[i] = fmt.Sprintf("%.3g", value+0) // The sum turns -0 into 0.
	}
	return strings.Join(printed, " ")
}

// Describe prints a scene's nodes and everything in their primitives.
func Describe(s *scene.Scene) string {
	var text strings.Builder
	for _, node := range s.Nodes() {
		fmt.Fprintln(&text, node.Name, len(node.Children))
	}
	for _, p := range s.Primitives() {
		fmt.Fprintln(&text, *p.Geometry)
		if m := p.Material; m != nil {
			fmt.Fprintln(&text, m.Name, m.BaseColor, m.Roughness, m.Metallic)
		}
	}
	for _, image := range s.Images() {
		fmt.Fprintln(&text, image.Paths)
	}
	return text.String()
}

// Equal checks that a value prints as `want`.
func Equal(t testing.TB, got any, want string) {
	t.Helper()
	if printed := fmt.Sprint(got); printed != want {
		t.Errorf("got  %s\nwant %s", printed, want)
	}
}

// Warns checks that the log has exactly these warnings, in order.
func Warns(t testing.TB, log *diag.Log, codes ...string) {
	t.Helper()
	var got []string
	for _, warning := range log.Warnings() {
		got = append(got, warning.Code)
	}
	if !slices.Equal(got, codes) {
		t.Errorf("the warnings are %v, want %v", log.Warnings(), codes)
	}
}

// Variants returns text as other systems and editors save it, by the name of the change.
func Variants(text string) map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return map[string]string{
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"BOM":             "\ufeff" + text,
		"UTF-16":          utf16,
		"blank lines":     "\n" + strings.ReplaceAll(text, "\n", "\n \n"),
		"padded lines":    "  " + strings.ReplaceAll(text, "\n", " \t\n\t"),
		"tabs":            strings.ReplaceAll(text, " ", "\t"),
		"no last newline": strings.TrimSuffix(text, "\n"),
		"DOS end of file": text + "\x1a",
	}
}
