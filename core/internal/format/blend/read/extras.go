package read

import (
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
)

// The types of an IDProperty.
const (
	textProperty      = 0
	intProperty       = 1
	floatProperty     = 2
	arrayProperty     = 5
	groupProperty     = 6
	datablockProperty = 7
	doubleProperty    = 8
	listProperty      = 9
	boolProperty      = 10
)

const maxPropertyDepth = 32

// Blender and its bundled add-ons keep their own settings among the user's.
var builtInProperties = []string{"_RNA_UI", "cycles", "cycles_visibility", "cycles_curves", "glTF2ExportSettings"}

// extrasOf returns a datablock's custom properties.
func (r *reader) extrasOf(datablock sdna.Struct) any {
	return r.propertiesOf(datablock.Sub("id").Ref("properties"))
}

func (r *reader) propertiesOf(groups ...sdna.Struct) any {
	var extras map[string]any
	for _, group := range groups {
		for _, p := range group.Sub("data").List("group") {
			if slices.Contains(builtInProperties, p.Text("name")) {
				continue
			}
			if extras == nil {
				extras = map[string]any{}
			}
			extras[validText(p.Text("name"))] = r.valueOf(p, 0)
		}
	}
	if extras == nil {
		return nil
	}
	return extras
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func (r *reader) valueOf(p sdna.Struct, depth int) any {
	data := p.Sub("data")
	if depth > maxPropertyDepth || !r.afford(float64(50+4*len(data.Array("pointer").Bytes())), p.Text("name")) {
		return nil
	}
	switch p.Int("type") {
	case textProperty:
		return validText(data.Text("pointer"))
	case intProperty, floatProperty, doubleProperty:
		return numberOf(p)
	case boolProperty:
		return data.Int("val") != 0
	case arrayProperty:
		return arrayOf(data.Array("pointer"), p.Int("subtype"), p.Int("len"))
	case datablockProperty:
		return validText(data.Array("pointer").At(0).Name())
	case groupProperty:
		members := map[string]any{}
		for _, member := range data.List("group") {
			members[validText(member.Text("name"))] = r.valueOf(member, depth+1)
		}
		return members
	case listProperty:
		items, list := data.Array("pointer"), []any{}
		for i := range min(items.Len(), p.Int("len")) {
			list = append(list, r.valueOf(items.At(i), depth+1))
		}
		return list
	}
	return nil
}

// numberOf reads a number, whose bits are stored as one int or two.
func numberOf(p sdna.Struct) float64 {
	low, high := p.Sub("data").Int("val"), p.Sub("data").Int("val2")
	switch p.Int("type") {
	case floatProperty:
		return float64(math.Float32frombits(uint32(low)))
	case doubleProperty:
		if p.File().IsBigEndian() {
			low, high = high, low
		}
		return math.Float64frombits(uint64(high)<<32 | uint64(uint32(low)))
	}
	return float64(low)
}

func arrayOf(data sdna.Array, kind, count int) []any {
	list := []any{}
	switch kind {
	case intProperty:
		for _, value := range data.Plain(sdna.Int, 1, count).Ints() {
			list = append(list, float64(value))
		}
	case floatProperty:
		for _, value := range data.Plain(sdna.Float, 1, count).Floats() {
			list = append(list, float64(value))
		}
	case doubleProperty:
		for _, value := range data.Doubles(count) {
			list = append(list, value)
		}
	case boolProperty:
		for _, value := range data.Plain(sdna.Byte, 1, count).Flags(0xff) {
			list = append(list, value)
		}
	}
	return list
}
