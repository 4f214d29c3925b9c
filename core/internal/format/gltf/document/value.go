package document

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Whole is a count or an offset. glTF lets it be written as 3, 3.0 or 3e0.
type Whole int

// UnmarshalJSON takes null for an absent member.
func (w *Whole) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil || value < 0 || value > math.MaxUint32 || value != math.Trunc(value) {
		return &json.UnmarshalTypeError{Value: Excerpt(string(text)), Type: reflect.TypeFor[Whole]()}
	}
	*w = Whole(value)
	return nil
}

// Ref is an index into one of the document's arrays, plus one, so that zero means none.
type Ref int

// RefTo returns the reference to an index.
func RefTo(index int) Ref { return Ref(index + 1) }

// UnmarshalJSON takes null for an absent member.
func (r *Ref) UnmarshalJSON(text []byte) error {
	index := Whole(-1)
	err := index.UnmarshalJSON(text)
	*r = RefTo(int(index))
	return err
}

// Set tells whether there is an index.
func (r Ref) Set() bool { return r > 0 }

// Index returns the index, or -1.
func (r Ref) Index() int { return int(r) - 1 }

// Present records that a member exists, without keeping its value.
type Present bool

// UnmarshalJSON takes null for an absent member.
func (p *Present) UnmarshalJSON(text []byte) error {
	*p = string(text) != "null" && string(text) != "{}"
	return nil
}

// ValueOr returns a member, or its default.
func ValueOr[T any](member *T, usual T) T {
	if member == nil {
		return usual
	}
	return *member
}

// Excerpt shortens text from the file for a message.
func Excerpt(text string) string {
	const limit = 60
	if len(text) > limit {
		return string([]rune(text[:limit])) + "…"
	}
	return text
}

// DrawMode returns the mode, or its default.
func (p *Primitive) DrawMode() int { return int(ValueOr(p.Mode, ModeTriangles)) }

// Compressed returns where a view's meshopt data lies, and the extension that says so.
func (v *View) Compressed() (*Meshopt, string) {
	if v.Extensions.KHR != nil {
		return v.Extensions.KHR, ExtensionMeshoptKHR
	}
	return v.Extensions.EXT, ExtensionMeshoptEXT
}

// An extensionSource is the image that an extension of a texture names, if it has the usual form.
type extensionSource struct{ image Ref }

// UnmarshalJSON takes null for an absent member.
func (e *extensionSource) UnmarshalJSON(text []byte) error {
	var members struct{ Source Ref }
	if json.Unmarshal(text, &members) == nil {
		e.image = members.Source
	}
	return nil
}

// SourceIn returns the texture's image for an extension.
func (t *Texture) SourceIn(extension string) Ref { return t.Extensions[extension].image }

// BestSource returns the texture's image in the most widely read format.
func (t *Texture) BestSource() Ref {
	source := t.Source
	for _, format := range ImageFormats {
		if !source.Set() && format.Extension != "" {
			source = t.SourceIn(format.Extension)
		}
	}
	return source
}

// Slots lists the material's textures by scene.Slot.
func (m *Material) Slots() [5]*TextureUse {
	pbr := ValueOr(m.PBR, PBR{})
	return [...]*TextureUse{
		scene.BaseColorSlot: pbr.BaseColorTexture, scene.MetallicRoughnessSlot: pbr.MetallicRoughnessTexture,
		scene.NormalSlot: m.NormalTexture, scene.OcclusionSlot: m.OcclusionTexture, scene.EmissiveSlot: m.EmissiveTexture,
	}
}

// TextureUseIn returns the member of a material extension as a texture, or nil if it is something else.
func TextureUseIn(key string, text json.RawMessage) *TextureUse {
	var use TextureUse
	if !strings.HasSuffix(key, "Texture") || json.Unmarshal(text, &use) != nil || !use.Index.Set() {
		return nil
	}
	return &use
}

// Made returns the item that a reference stands for, which it makes the first time.
func Made[Item any](items []*Item, r Ref, build func(index int) *Item) *Item {
	if !r.Set() {
		return nil
	}
	if items[r.Index()] == nil {
		items[r.Index()] = build(r.Index())
	}
	return items[r.Index()]
}

// MemberOr decodes a member, or returns its default if it is absent or of another type.
func MemberOr[T any](members map[string]json.RawMessage, key string, usual T) T {
	value := usual
	if members[key] == nil || json.Unmarshal(members[key], &value) != nil {
		return usual
	}
	return value
}

// SortedKeys lists the keys of an object in a fixed order.
func SortedKeys[Value any](members map[string]Value) []string {
	keys := slices.AppendSeq(make([]string, 0, len(members)), maps.Keys(members))
	slices.Sort(keys)
	return keys
}
