package gltf

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// A whole is a count or an offset. glTF lets it be written as 3, 3.0 or 3e0.
type whole int

func (w *whole) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || value < 0 || value > math.MaxUint32 || value != math.Trunc(value) {
		return &json.UnmarshalTypeError{Value: excerpt(string(text)), Type: reflect.TypeFor[whole]()}
	}
	*w = whole(value)
	return nil
}

// A ref is an index into one of the document's arrays, plus one, so that zero means none.
type ref int

func refTo(index int) ref { return ref(index + 1) }

func (r *ref) UnmarshalJSON(text []byte) error {
	index := whole(-1)
	err := index.UnmarshalJSON(text)
	*r = refTo(int(index))
	return err
}

func (r ref) set() bool  { return r > 0 }
func (r ref) index() int { return int(r) - 1 }

// present records that a member exists, without keeping its value.
type present bool

func (p *present) UnmarshalJSON(text []byte) error {
	*p = string(text) != "null" && string(text) != "{}"
	return nil
}

// valueOr returns a member, or its default.
func valueOr[T any](member *T, usual T) T {
	if member == nil {
		return usual
	}
	return *member
}

// excerpt shortens text from the file for a message.
func excerpt(text string) string {
	const limit = 60
	if len(text) > limit {
		return string([]rune(text[:limit])) + "…"
	}
	return text
}

func (p *primitiveDef) mode() int { return int(valueOr(p.Mode, modeTriangles)) }

// compressed returns where a view's meshopt data lies, and the extension that says so.
func (v *viewDef) compressed() (*spanDef, string) {
	if v.Extensions.KHR != nil {
		return v.Extensions.KHR, extensionMeshoptKHR
	}
	return v.Extensions.EXT, extensionMeshoptEXT
}

// An extensionSource is the image that an extension of a texture names, if it has the usual form.
type extensionSource struct{ image ref }

func (e *extensionSource) UnmarshalJSON(text []byte) error {
	var members struct{ Source ref }
	if json.Unmarshal(text, &members) == nil {
		e.image = members.Source
	}
	return nil
}

func (t *textureDef) sourceIn(extension string) ref { return t.Extensions[extension].image }

// bestSource returns the texture's image in the most widely read format.
func (t *textureDef) bestSource() ref {
	source := t.Source
	for _, format := range imageFormats {
		if !source.set() && format.extension != "" {
			source = t.sourceIn(format.extension)
		}
	}
	return source
}

func (m *materialDef) slots() [5]*textureUseDef {
	pbr := valueOr(m.PBR, pbrDef{})
	return [...]*textureUseDef{
		scene.BaseColorSlot: pbr.BaseColorTexture, scene.MetallicRoughnessSlot: pbr.MetallicRoughnessTexture,
		scene.NormalSlot: m.NormalTexture, scene.OcclusionSlot: m.OcclusionTexture, scene.EmissiveSlot: m.EmissiveTexture,
	}
}

// textureUseIn returns the member of a material extension as a texture, or nil if it is something else.
func textureUseIn(key string, text json.RawMessage) *textureUseDef {
	var use textureUseDef
	if !strings.HasSuffix(key, "Texture") || json.Unmarshal(text, &use) != nil || !use.Index.set() {
		return nil
	}
	return &use
}
