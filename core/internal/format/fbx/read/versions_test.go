package read

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func TestVersion6(t *testing.T) {
	s, log := readBytes(t, fixture(t, "version6.fbx"))
	door, flag := find(t, s, "Tür"), find(t, s, "Flag")
	equal(t, "instances share geometry", door.Mesh.Primitives[0].Geometry == door.Children[0].Mesh.Primitives[0].Geometry, true)
	equal(t, "slots", slotsOf(door.Mesh.Primitives[0].Material), "baseColor=planks, normal=grain or height")
	equal(t, "roots", len(s.Roots), 4)
	warned(t, log, "name-repeated", "Pole")

	near(t, "shape at rest", testkit.Rest(s).PointsOf(door)[0], 0, 0, 1.2)
	near(t, "shape in the clip", testkit.At(s, s.Clips[0], 1.5).PointsOf(door)[0], 0, 0, 1.3)
	near(t, "cubic keys", testkit.At(s, s.Clips[0], 0.8).PointsOf(flag)[0], 1.896, 5, 0.5)
	near(t, "a step and a repeat", testkit.At(s, s.Clips[0], 1.8).PointsOf(flag)[0], 2, 5, 0.5)
}

func TestVersion5(t *testing.T) {
	s, _ := readBytes(t, fixture(t, "version5.fbx"))
	near(t, "at rest", testkit.Rest(s).Points(), triangleUnder(moved(vec{1, 2, 0})))
	near(t, "in the clip", pointsAt(s, 0.5), triangleUnder(moved(vec{2, 2, 0})))
	p := s.Primitives()[0]
	near(t, "colour, normal and UV", []any{p.Material.BaseColor, p.Values(scene.Normal, 0)[:3], p.Values(scene.TexCoord, 0)[:2]}, 1, 0.5, 0, 0.5, 1, 0, 0, 1, 0)
}

func TestTheNewerUnitOfTime(t *testing.T) {
	f, model, take, layer := animated(0, 0)
	f.Header.Add(rec("OtherFlags", rec("TCDefinition", 0)))
	take.With(prop("LocalStop", 2*141120000))
	model.Animate(layer, "Lcl Translation", f.Object("AnimationCurve", "", "", rec("KeyTime", []int64{0, 141120000}), rec("KeyValueFloat", []float32{0, 1})))
	s, _ := read(t, f)
	near(t, "times", s.Clips[0].Channels[0].Times, 0, 1, 2)
}

func TestTextSavedAnotherWayGivesTheSameScene(t *testing.T) {
	for _, text := range []string{string(fixture(t, "version6.fbx")), string(everything().ASCII())} {
		want, _ := readBytes(t, []byte(text))
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		keyword := regexp.MustCompile(`(?m)^\s*[\w-]+:`)
		for name, variant := range map[string]string{
			"CRLF":        strings.ReplaceAll(text, "\n", "\r\n"),
			"CR":          strings.ReplaceAll(text, "\n", "\r"),
			"BOM":         "\uFEFF" + text,
			"UTF-16":      utf16,
			"blank lines": "\n\n" + strings.ReplaceAll(text, "\n", " \t\n\n"),
			"comments":    strings.ReplaceAll(text, "\n", " ; a: \"note {\n"),
			"spacing":     strings.NewReplacer(",", " , ", "\t", "", " {", "{").Replace(text),
			"no last end": strings.TrimSpace(text),
			"upper case":  keyword.ReplaceAllStringFunc(text, strings.ToUpper),
			"lower case":  keyword.ReplaceAllStringFunc(text, strings.ToLower),
		} {
			if got, _, err := tryRead([]byte(variant), Options{}); err != nil || !reflect.DeepEqual(got, want) || !Sniff([]byte(variant), 0) {
				t.Errorf("%s: another result (%v)", name, err)
			}
		}
	}
}

func TestSniff(t *testing.T) {
	equal(t, "binary", Sniff(testkit.NewFBX().Binary(deflated), 0), true)
	equal(t, "OBJ", Sniff([]byte("# converted from FBX\nv 0 0 0\n"), 0), false)
}
