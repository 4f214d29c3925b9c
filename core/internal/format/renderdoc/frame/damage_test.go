package frame

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

var format = testkit.Format{File: indexName, Reader: func(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
	f, err := Read(files, path, Options{}, log)
	if err != nil {
		return nil, err
	}
	return f.Scene, nil
}}

func (o outcome) wantRefusal(t *testing.T, code, words string) {
	t.Helper()
	if refusal, ok := errors.AsType[*diag.Error](o.err); !ok || refusal.Code != code || !strings.Contains(refusal.Error(), words) {
		t.Errorf("got %v, want a refusal as %s with %q", o.err, code, words)
	}
}

func TestRefusals(t *testing.T) {
	const start = `{"format":"meshferry-frame",`
	format.Refuses(t, start+`"version":2,"draws":{}}`, diag.CodeUnsupported, "version 2")
	format.Refuses(t, start+`"version":1,"draws":[{"ev`, diag.CodeMalformed, "cut off")
	format.Refuses(t, start+`"version":1,]`, diag.CodeMalformed, "not valid JSON")
	format.Refuses(t, start+`"version":1,"draws":7}`, diag.CodeMalformed, "wrong kind")
	format.Refuses(t, start+`"draws":[]}`, diag.CodeMalformed, "no version")
	format.Refuses(t, start+`"version":1,"later":true}`, diag.CodeEmpty, "no draws")
	format.Refuses(t, `{"version":1}`, diag.CodeUnsupported, "not a frame")

	c := newCapture(openGL).yard()
	c.data = nil
	o := c.attempt(Options{})
	o.wantRefusal(t, diag.CodeMissingFile, "buffers/0.bin")
	testkit.Equal(t, o.log.Missing(), "[buffers/0.bin]")

	c = newCapture(openGL)
	c.pass(grid(rock, 3, 3), by(vmath.Identity)).ColorWrite = false
	c.attempt(Options{}).wantRefusal(t, diag.CodeEmpty, "no draw of a 3D scene")
}

func TestIndexSavedByAnEditor(t *testing.T) {
	c := newCapture(openGL).yard()
	for name, text := range testkit.Variants(strings.ReplaceAll(c.json(), ",", ",\n") + "\n") {
		if s, _ := format.Read(t, text, "buffers/0.bin", string(c.data)); len(s.Roots) != 4 || !Sniff([]byte(text[:99]), 0) {
			t.Errorf("%s: %d nodes, or the file is not known", name, len(s.Roots))
		}
	}
}

func TestDamagedDrawCostsAWarning(t *testing.T) {
	for words, damage := range map[string]func(c *capture, d *call){
		"RenderDoc could not export it: no data": func(_ *capture, d *call) { d.Error = "no data" },
		"PatchList":                              func(_ *capture, d *call) { d.Topology = "PatchList" },
		"buffers/0.bin is cut off":               func(c *capture, _ *call) { c.data = c.data[:len(c.data)-1] },
		"vertex buffer is cut off":               func(c *capture, d *call) { c.Buffers[d.Input.Streams[0].Buffer].Length -= 40 },
		"index buffer is cut off":                func(_ *capture, d *call) { d.Outputs[0].Count = 1 << 30 },
		"no buffer 99":                           func(_ *capture, d *call) { d.Input.Streams[0].Buffer = 99 },
		"not valid":                              func(_ *capture, d *call) { d.Outputs[0].Layout = -1 },
		"clip position":                          func(_ *capture, d *call) { d.Outputs[0].Layout = 0 },
		"outside the folders":                    func(c *capture, _ *call) { c.Buffers[len(c.Buffers)-1].File = "../f/buffers/0.bin" },
	} {
		c := newCapture(openGL).yard()
		damage(c, c.pass(grid(banner, 3, 2), by(vmath.Identity)))
		o := c.read(t, Options{})
		testkit.Equal(t, o.kinds(), "scene* scene* scene* failed")
		if testkit.Warns(t, o.log, "draw-failed"); !t.Failed() && !strings.Contains(o.log.Warnings()[0].Text.String(), words) {
			t.Errorf("the warning is %q, want %q", o.log.Warnings()[0].Text, words)
		}
	}
}

func TestMissingTexturesAndUnknownFormats(t *testing.T) {
	c := newCapture(openGL).yard()
	lost, unsaved := c.texture("lost", "", red), c.texture("unsaved", "", red)
	delete(c.files, "f/"+c.Textures[lost].File)
	c.Textures[unsaved].Error = "unsupported format"
	c.Draws[0].Bindings = []binding{{"albedo", lost}, {"normal", unsaved}, {"", 99}}
	c.Layouts[0][1].Packing = "R5G6B5"
	o := c.read(t, Options{})
	testkit.Warns(t, o.log, "frame-format", "frame-texture-missing", "frame-texture-missing")
	testkit.Equal(t, o.log.Missing(), "[textures/3.png]")
}

func TestDrawsThatNameOneBufferOverAndOverAreBounded(t *testing.T) {
	c := newCapture(openGL)
	d := c.pass(grid(rock, 3, 3), by(vmath.Identity))
	d.Outputs[0].Streams[0].Buffer = c.buffer(append(slices.Clone(c.data[c.Buffers[2].Offset:]), make([]byte, 24<<16)...))
	d.Outputs = slices.Repeat(d.Outputs, maxRows>>16)
	c.attempt(Options{}).wantRefusal(t, diag.CodeLimit, "--draws")
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		element
		data, want string
	}{
		{element{Type: "Float", Count: 4, Bytes: 2}, "\x00\x3c\x00\xc1\x01\x00\x00\x7c", "[1 -2.5 5.9604645e-08 +Inf]"},
		{element{Type: "Float", Count: 1, Bytes: 8}, "\x00\x00\x00\x00\x00\x00\xf8\x3f", "[1.5]"},
		{element{Type: "SNorm", Count: 3, Bytes: 1}, "\x7f\x80\x81", "[1 -1 -1]"},
		{element{Type: "UNorm", Count: 4, Bytes: 1, BGRA: true}, "\xff\x33\x00\xff", "[0 0.2 1 1]"},
		{element{Type: "SInt", Count: 2, Bytes: 2}, "\xfe\xff\x00\x01", "[-2 256]"},
		{element{Type: "UInt", Count: 1, Bytes: 4}, "\x00\x00\x01\x00", "[65536]"},
		{element{Type: "SNorm", Packing: "R10G10B10A2"}, "\xff\x05\x08\xc0", "[1 -1 0 -1]"},
		{element{Type: "Float", Packing: "R11G11B10"}, "\xc0\x03\x20\x70", "[1 2 0.5]"},
	} {
		testkit.Equal(t, c.size(), fmt.Sprint(len(c.data)))
		testkit.Equal(t, (&column{&c.element, []byte(c.data), 0}).decode(nil, []uint32{0}), c.want)
	}
}

func smallFrame() *capture {
	c := newCapture(vulkan)
	c.draw(grid(rock, 2, 2), by(vmath.Identity))
	c.draw(grid(banner, 2, 1), func(p vmath.Vec3) vmath.Vec3 { return p.Scale(p[0]) }).Topology = "TriangleStrip"
	return c
}

func TestDamage(t *testing.T) {
	c := smallFrame()
	text := c.json()
	for i := range len(text) {
		if text[i] >= '0' && text[i] <= '9' {
			for _, number := range []string{"0", "1", "-1", "3", "99999", "9223372036854775807"} {
				format.Survives(t, text[:i]+number+text[i+1:], "buffers/0.bin", string(c.data))
			}
		}
	}
	for i := 0; i < len(c.data); i += 7 {
		format.Survives(t, text, "buffers/0.bin", string(c.data[:i])+"\xff\x7f\xff\x7f"+string(c.data[i:]))
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range []*capture{smallFrame(), newCapture(openGL).yard()} {
		f.Add(c.json(), string(c.data))
	}
	f.Fuzz(func(t *testing.T, index, part string) { format.Survives(t, index, "buffers/0.bin", part) })
}
