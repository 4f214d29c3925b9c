package write

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
)

// JSON builds compact JSON by appending. In WebAssembly, reflection over tens of thousands of
// accessors costs more than all the rest of writing. A key of "" stands for an item of an array.
type JSON struct{ Text []byte }

func (j *JSON) key(key string) {
	text := withRoom(j.Text, 64)
	if n := len(text); n > 0 && text[n-1] != '{' && text[n-1] != '[' && text[n-1] != ':' {
		text = append(text, ',')
	}
	if key != "" {
		text = append(append(append(text, '"'), key...), '"', ':')
	}
	j.Text = text
}

// ForeignKey starts a member whose key may need escapes. Its value follows with the key "".
func (j *JSON) ForeignKey(key string) {
	j.String("", key)
	j.Text = append(j.Text, ':')
}

// Object opens an object.
func (j *JSON) Object(key string) { j.key(key); j.Text = append(j.Text, '{') }

// EndObject closes it.
func (j *JSON) EndObject() { j.Text = append(j.Text, '}') }

// Array opens an array.
func (j *JSON) Array(key string) { j.key(key); j.Text = append(j.Text, '[') }

// EndArray closes it.
func (j *JSON) EndArray() { j.Text = append(j.Text, ']') }

// Raw writes a value that is JSON already.
func (j *JSON) Raw(key string, value []byte) {
	j.key(key)
	j.Text = append(j.Text, value...)
}

func (j *JSON) flag(key string, set bool) {
	if set {
		j.Raw(key, []byte("true"))
	}
}

// Int writes a whole number.
func (j *JSON) Int(key string, value int) {
	j.key(key)
	j.Text = strconv.AppendInt(j.Text, int64(value), 10)
}

func (j *JSON) intUnlessZero(key string, value int) {
	if value != 0 {
		j.Int(key, value)
	}
}

// float writes the shortest number that reads back the same at the given size in bits.
func (j *JSON) float(key string, value float64, bits int) {
	if math.Abs(value) < 1e6 && value == float64(int(value)) {
		j.Int(key, int(value))
		return
	}
	j.key(key)
	j.Text = strconv.AppendFloat(j.Text, value, 'g', -1, bits)
}

// factor writes a number in single precision, unless it is glTF's default.
func (j *JSON) factor(key string, value, usual float64) {
	if float32(value) != float32(usual) {
		j.float(key, value, 32)
	}
}

// vector writes numbers unless all are glTF's default. Single precision is kept to where its step
// is under a quarter of a millimetre, so that a model placed far from the origin stays in place.
func (j *JSON) vector(key string, values, usual []float64) {
	if slices.EqualFunc(values, usual, func(a, b float64) bool { return float32(a) == float32(b) }) {
		return
	}
	j.Array(key)
	for _, value := range values {
		if math.Abs(value) < 4096 {
			j.float("", value, 32)
		} else {
			j.float("", value, 64)
		}
	}
	j.EndArray()
}

func (j *JSON) floats(key string, values []float32) {
	if len(values) == 0 {
		return
	}
	j.Array(key)
	for _, value := range values {
		j.float("", float64(value), 32)
	}
	j.EndArray()
}

// String writes a string, with escapes if it needs any.
func (j *JSON) String(key, value string) {
	j.key(key)
	for i := range len(value) {
		if c := value[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := marshal(value) // a string always encodes
			j.Text = append(j.Text, quoted...)
			return
		}
	}
	j.Text = append(append(append(j.Text, '"'), value...), '"')
}

func (j *JSON) strings(key string, values []string) {
	if len(values) == 0 {
		return
	}
	j.Array(key)
	for _, value := range values {
		j.String("", value)
	}
	j.EndArray()
}

func (j *JSON) name(name string) {
	if name != "" {
		j.String("name", name)
	}
}

// List writes an array that was built apart, unless it is empty, which glTF forbids.
func (j *JSON) List(key string, items *List) {
	if items.count > 0 {
		j.Array(key)
		j.Text = append(j.Text, items.Text...)
		j.EndArray()
	}
}

// List is the objects of one array.
type List struct {
	JSON
	count int
}

// Add opens the next object and returns its index.
func (l *List) Add() int {
	l.Object("")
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
