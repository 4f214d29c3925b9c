package gltf

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
)

// jsonText builds compact JSON by appending. In WebAssembly, reflection over tens of thousands of
// accessors costs more than all the rest of writing. A key of "" stands for an item of an array.
type jsonText struct{ text []byte }

func (j *jsonText) key(key string) {
	text := withRoom(j.text, 64)
	if n := len(text); n > 0 && text[n-1] != '{' && text[n-1] != '[' && text[n-1] != ':' {
		text = append(text, ',')
	}
	if key != "" {
		text = append(append(append(text, '"'), key...), '"', ':')
	}
	j.text = text
}

// foreignKey starts a member whose key may need escapes. Its value follows with the key "".
func (j *jsonText) foreignKey(key string) {
	j.string("", key)
	j.text = append(j.text, ':')
}

func (j *jsonText) object(key string) { j.key(key); j.text = append(j.text, '{') }
func (j *jsonText) endObject()        { j.text = append(j.text, '}') }
func (j *jsonText) array(key string)  { j.key(key); j.text = append(j.text, '[') }
func (j *jsonText) endArray()         { j.text = append(j.text, ']') }

func (j *jsonText) raw(key string, value []byte) {
	j.key(key)
	j.text = append(j.text, value...)
}

func (j *jsonText) flag(key string, set bool) {
	if set {
		j.raw(key, []byte("true"))
	}
}

func (j *jsonText) int(key string, value int) {
	j.key(key)
	j.text = strconv.AppendInt(j.text, int64(value), 10)
}

func (j *jsonText) intUnlessZero(key string, value int) {
	if value != 0 {
		j.int(key, value)
	}
}

// float writes the shortest number that reads back the same at the given size in bits.
func (j *jsonText) float(key string, value float64, bits int) {
	if math.Abs(value) < 1e6 && value == float64(int(value)) {
		j.int(key, int(value))
		return
	}
	j.key(key)
	j.text = strconv.AppendFloat(j.text, value, 'g', -1, bits)
}

// factor writes a number in single precision, unless it is glTF's default.
func (j *jsonText) factor(key string, value, usual float64) {
	if float32(value) != float32(usual) {
		j.float(key, value, 32)
	}
}

// vector writes numbers unless all are glTF's default. Single precision is kept to where its step
// is under a quarter of a millimetre, so that a model placed far from the origin stays in place.
func (j *jsonText) vector(key string, values, usual []float64) {
	if slices.EqualFunc(values, usual, func(a, b float64) bool { return float32(a) == float32(b) }) {
		return
	}
	j.array(key)
	for _, value := range values {
		if math.Abs(value) < 4096 {
			j.float("", value, 32)
		} else {
			j.float("", value, 64)
		}
	}
	j.endArray()
}

func (j *jsonText) floats(key string, values []float32) {
	if len(values) == 0 {
		return
	}
	j.array(key)
	for _, value := range values {
		j.float("", float64(value), 32)
	}
	j.endArray()
}

func (j *jsonText) string(key, value string) {
	j.key(key)
	for i := range len(value) {
		if c := value[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := marshal(value) // a string always encodes
			j.text = append(j.text, quoted...)
			return
		}
	}
	j.text = append(append(append(j.text, '"'), value...), '"')
}

func (j *jsonText) strings(key string, values []string) {
	if len(values) == 0 {
		return
	}
	j.array(key)
	for _, value := range values {
		j.string("", value)
	}
	j.endArray()
}

func (j *jsonText) name(name string) {
	if name != "" {
		j.string("name", name)
	}
}

// list writes an array that was built apart, unless it is empty, which glTF forbids.
func (j *jsonText) list(key string, items *jsonList) {
	if items.count > 0 {
		j.array(key)
		j.text = append(j.text, items.text...)
		j.endArray()
	}
}

// A jsonList is the objects of one array.
type jsonList struct {
	jsonText
	count int
}

// add opens the next object and returns its index.
func (l *jsonList) add() int {
	l.object("")
	l.count++
	return l.count - 1
}

func marshal(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}
