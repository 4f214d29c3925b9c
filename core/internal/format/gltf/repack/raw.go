package repack

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/jsonscan"
	"github.com/meshferry/meshferry/core/internal/format/gltf/write"
)

// A rawObject is a JSON object whose members stay as the file has them. Of two with one key, the later counts.
// It is no map, because a file may have a million of them.
type rawObject struct{ members []member }

type member struct {
	key   string
	value json.RawMessage
}

// objectOf takes compact JSON, and gives nil for what is no object.
func objectOf(text []byte) *rawObject {
	if len(text) == 0 || text[0] != '{' {
		return nil
	}
	o := &rawObject{make([]member, 0, 4)}
	for w := jsonscan.Members(text); w.Next(); {
		o.add(w.Key, w.Value)
	}
	return o
}

// objectsOf lists the items of an array, as objectOf gives them.
func objectsOf(text []byte) (objects []*rawObject) {
	for w := jsonscan.Items(text); w.Next(); {
		objects = append(objects, objectOf(w.Value))
	}
	return objects
}

func (o *rawObject) find(key string) *member {
	for i := len(o.members) - 1; i >= 0; i-- {
		if o.members[i].key == key {
			return &o.members[i]
		}
	}
	return nil
}

func (o *rawObject) get(key string) json.RawMessage {
	if m := o.find(key); m != nil {
		return m.value
	}
	return nil
}

func (o *rawObject) put(key string, value json.RawMessage) {
	if m := o.find(key); m != nil {
		m.value = value
	} else {
		o.add(key, value)
	}
}

// add is put without the search, for where there may be many.
func (o *rawObject) add(key string, value json.RawMessage) {
	o.members = append(o.members, member{key, value})
}

func (o *rawObject) remove(keys ...string) {
	o.members = slices.DeleteFunc(o.members, func(m member) bool { return slices.Contains(keys, m.key) })
}

// sorted lists the members that count, by key.
func (o *rawObject) sorted() []member {
	slices.SortStableFunc(o.members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	kept := o.members[:0]
	for i, m := range o.members {
		if i+1 == len(o.members) || o.members[i+1].key != m.key {
			kept = append(kept, m)
		}
	}
	o.members = kept
	return kept
}

func (o *rawObject) writeMembers(j *write.JSON) {
	for _, m := range o.sorted() {
		j.ForeignKey(m.key)
		j.Raw("", m.value)
	}
}

func (o *rawObject) setInt(key string, value int) {
	var digits [20]byte
	if text := strconv.AppendInt(digits[:0], int64(value), 10); string(text) != string(o.get(key)) {
		o.put(key, slices.Clone(text))
	}
}

func (o *rawObject) encode() json.RawMessage {
	var j write.JSON
	j.Object("")
	o.writeMembers(&j)
	j.EndObject()
	return j.Text
}

// edit changes a member that is an object, and removes it if that leaves it empty.
func (o *rawObject) edit(key string, change func(member *rawObject)) {
	member := objectOf(o.get(key))
	if member == nil {
		return
	}
	if change(member); len(member.members) == 0 {
		o.remove(key)
	} else {
		o.put(key, member.encode())
	}
}

// set takes strings and finite numbers, which always encode.
func (o *rawObject) set(key string, value any) {
	text, _ := json.Marshal(value)
	o.put(key, text)
}

// decoded returns a member, or nothing if it is absent or of another type.
func decoded[T any](o *rawObject, key string) (value T) {
	if json.Unmarshal(o.get(key), &value) != nil {
		return *new(T)
	}
	return value
}

func (o *rawObject) dropExtensions(names ...string) {
	o.edit("extensions", func(extensions *rawObject) { extensions.remove(names...) })
}

func encodeAll(items []*rawObject) json.RawMessage {
	var j write.JSON
	j.Array("")
	for _, item := range items {
		j.Raw("", item.encode())
	}
	j.EndArray()
	return j.Text
}
