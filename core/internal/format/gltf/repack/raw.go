package repack

import (
	"encoding/json"
	"strconv"

	"github.com/meshferry/meshferry/core/internal/format/gltf/document"
	"github.com/meshferry/meshferry/core/internal/format/gltf/write"
)

// A rawObject is a JSON object whose members stay as the file has them.
type rawObject map[string]json.RawMessage

func (o rawObject) writeMembers(j *write.JSON) {
	for _, key := range document.SortedKeys(o) {
		j.ForeignKey(key)
		j.Raw("", o[key])
	}
}

func (o rawObject) setInt(key string, value int) { o[key] = strconv.AppendInt(nil, int64(value), 10) }

func (o rawObject) encode() json.RawMessage {
	var j write.JSON
	j.Object("")
	o.writeMembers(&j)
	j.EndObject()
	return j.Text
}

// edit changes a member that is an object, and removes it if that leaves it empty.
func (o rawObject) edit(key string, change func(member rawObject)) {
	member := document.MemberOr[rawObject](o, key, nil)
	if member == nil {
		return
	}
	if change(member); len(member) == 0 {
		delete(o, key)
	} else {
		o[key] = member.encode()
	}
}

// set takes strings and finite numbers, which always encode.
func (o rawObject) set(key string, value any) { o[key], _ = json.Marshal(value) }

func (o rawObject) dropExtensions(names ...string) {
	o.edit("extensions", func(extensions rawObject) {
		for _, name := range names {
			delete(extensions, name)
		}
	})
}

func encodeAll(items []rawObject) json.RawMessage {
	var j write.JSON
	j.Array("")
	for _, item := range items {
		j.Raw("", item.encode())
	}
	j.EndArray()
	return j.Text
}
