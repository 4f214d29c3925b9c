package document

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/jsonscan"
)

// Nodes, meshes, accessors and views are nearly all of a large file's JSON. Their usual members are decoded here,
// without reflection. An item with any other member is left to encoding/json, and so are all faults.

// decodeQuickly is json.Unmarshal for valid, compact text. It may refuse a sound one, and then leaves the root unfit.
func (r *Root) decodeQuickly(text []byte) bool {
	rest, sound := []byte("{"), text[0] == '{'
	for w := jsonscan.Members(text); sound && w.Next(); {
		switch w.Key {
		case "nodes":
			sound = decodeItems(&r.Nodes, w.Value, (*Node).decode)
		case "meshes":
			sound = decodeItems(&r.Meshes, w.Value, (*Mesh).decode)
		case "accessors":
			sound = decodeItems(&r.Accessors, w.Value, (*Accessor).decode)
		case "bufferViews":
			sound = decodeItems(&r.BufferViews, w.Value, (*View).decode)
		default:
			// The library takes another letter case of those four keys for them.
			sound = !slices.ContainsFunc([]string{"nodes", "meshes", "accessors", "bufferViews"},
				func(quick string) bool { return strings.EqualFold(quick, w.Key) })
			key, _ := json.Marshal(w.Key) // A string always encodes.
			rest = append(append(append(append(rest, key...), ':'), w.Value...), ',')
		}
	}
	var others Root
	if !sound || json.Unmarshal(append(rest, `"":0}`...), &others) != nil {
		return false
	}
	others.Nodes, others.Meshes, others.Accessors, others.BufferViews = r.Nodes, r.Meshes, r.Accessors, r.BufferViews
	*r = others
	return true
}

// decodeItems fills an array of objects that has not been met before.
func decodeItems[Item any](items *[]Item, array []byte, decode func(item *Item, key string, value []byte) bool) bool {
	if *items != nil || array[0] != '[' {
		return false
	}
	var few [4][]byte
	texts := few[:0]
	for w := jsonscan.Items(array); w.Next(); {
		texts = append(texts, w.Value)
	}
	*items = make([]Item, len(texts))
	for i, text := range texts {
		if item := &(*items)[i]; !decodeMembers(item, text, decode) {
			if *item = *new(Item); json.Unmarshal(text, item) != nil {
				return false
			}
		}
	}
	return true
}

func decodeMembers[Item any](item *Item, object []byte, decode func(item *Item, key string, value []byte) bool) bool {
	for w := jsonscan.Members(object); w.Next(); {
		if !decode(item, w.Key, w.Value) {
			return false
		}
	}
	return object[0] == '{'
}

func (n *Node) decode(key string, value []byte) bool {
	switch key {
	case "name":
		return decodeString(&n.Name, value)
	case "mesh":
		return n.Mesh.decode(value)
	case "skin":
		return n.Skin.decode(value)
	case "translation":
		return decodeList(&n.Translation, value, decodeFloat)
	case "rotation":
		return decodeList(&n.Rotation, value, decodeFloat)
	case "scale":
		return decodeList(&n.Scale, value, decodeFloat)
	case "matrix":
		return decodeList(&n.Matrix, value, decodeFloat)
	case "children":
		return decodeList(&n.Children, value, (*Ref).decode)
	case "extras":
		n.Extras = slices.Clone(value)
		return true
	}
	return false
}

func (m *Mesh) decode(key string, value []byte) bool {
	return key == "name" && decodeString(&m.Name, value) || key == "primitives" && decodeItems(&m.Primitives, value, (*Primitive).decode)
}

func (p *Primitive) decode(key string, value []byte) bool {
	switch key {
	case "indices":
		return p.Indices.decode(value)
	case "material":
		return p.Material.decode(value)
	case "mode":
		p.Mode = new(Whole)
		return p.Mode.decode(value)
	case "attributes":
		if p.Attributes == nil {
			p.Attributes = map[string]Ref{}
		}
		return decodeMembers(p, value, (*Primitive).decodeAttribute)
	}
	return false
}

func (p *Primitive) decodeAttribute(name string, value []byte) bool {
	var accessor Ref
	sound := accessor.decode(value)
	p.Attributes[name] = accessor
	return sound
}

func (a *Accessor) decode(key string, value []byte) bool {
	switch key {
	case "bufferView":
		return a.BufferView.decode(value)
	case "byteOffset":
		return a.ByteOffset.decode(value)
	case "componentType":
		return a.ComponentType.decode(value)
	case "count":
		return a.Count.decode(value)
	case "type":
		return decodeString(&a.Type, value)
	case "min":
		return decodeList(&a.Min, value, decodeFloat)
	case "max":
		return decodeList(&a.Max, value, decodeFloat)
	case "normalized":
		a.Normalized = value[0] == 't'
		return a.Normalized || value[0] == 'f'
	}
	return key == "name"
}

func (v *View) decode(key string, value []byte) bool {
	switch key {
	case "buffer":
		return v.Buffer.decode(value)
	case "byteOffset":
		return v.ByteOffset.decode(value)
	case "byteLength":
		return v.ByteLength.decode(value)
	case "byteStride":
		return v.ByteStride.decode(value)
	}
	return key == "target" || key == "name"
}

// decode takes up to nine plain digits, which always fit.
func (w *Whole) decode(value []byte) bool {
	whole := 0
	for _, digit := range value {
		if digit-'0' > 9 {
			return false
		}
		whole = whole*10 + int(digit-'0')
	}
	*w = Whole(whole)
	return len(value) <= 9
}

func (r *Ref) decode(value []byte) bool {
	var index Whole
	sound := index.decode(value)
	*r = RefTo(int(index))
	return sound
}

func decodeString(text *string, value []byte) bool {
	if value[0] == '"' {
		*text = jsonscan.String(value)
	}
	return value[0] == '"'
}

func decodeFloat(number *float64, value []byte) bool {
	var whole Whole
	if whole.decode(value) {
		*number = float64(whole)
		return true
	}
	var err error
	*number, err = strconv.ParseFloat(string(value), 64)
	return err == nil
}

func decodeList[Item any](list *[]Item, array []byte, decode func(item *Item, value []byte) bool) bool {
	items := make([]Item, 0, 4)
	for w := jsonscan.Items(array); w.Next(); {
		if items = append(items, *new(Item)); !decode(&items[len(items)-1], w.Value) {
			return false
		}
	}
	*list = items
	return array[0] == '['
}
