package jsonscan

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

// rebuild decodes a value by walking it.
func rebuild(t *testing.T, text []byte) (value any) {
	switch text[0] {
	case '{':
		object := map[string]any{}
		for w := Members(text); w.Next(); {
			object[w.Key] = rebuild(t, w.Value)
		}
		return object
	case '[':
		array := []any{}
		for w := Items(text); w.Next(); {
			array = append(array, rebuild(t, w.Value))
		}
		return array
	case '"':
		return String(text)
	}
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func FuzzAgreesWithTheLibrary(f *testing.F) {
	for _, text := range []string{
		` { "a" : [1, -2.5e+3, true, null, {"":{}}, []], "b\"\u00e9" : "x, ]\\", "模":"型" } `, `"a"`, `0`, "", " ", "{", "]", "[1,]", "[,1]", "1,2", "1 2",
		`{"a"}`, `{"a":}`, `{"a":1,}`, `{1:2}`, `{"a":1]`, `["a":1]`, "01", "-", "1.", ".5", "1e", "+1", "tru", "nulll", "truefalse", `"\x"`, `"\u12g4"`, `"\u12`,
		"\"a\nb\"", `"\`, "\"\xff\"", "{\"\xff\":1}", `{"a":1,"a":2}`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var want bytes.Buffer
		err := json.Compact(&want, text)
		got, valid := Compact(text)
		if valid != (err == nil) && len(text) < 10000 { // The library refuses deep nesting, which callers here limit.
			t.Fatalf("%q is valid: %v, but the library says %v", text, valid, err)
		}
		var value any
		if json.Unmarshal(text, &value) != nil {
			return
		}
		if !bytes.Equal(got, want.Bytes()) {
			t.Fatalf("got %q, want %q", got, want.Bytes())
		}
		if walked := rebuild(t, got); !reflect.DeepEqual(walked, value) {
			t.Errorf("walking %q gives %v, want %v", got, walked, value)
		}
	})
}

func BenchmarkCompact(b *testing.B) {
	text := append(bytes.Repeat([]byte(`{"bufferView":12345,"count":3,"type":"VEC3","max":[1.25,1.5,0]},`), 10000), "0]"...)
	text = append([]byte("["), text...)
	b.Run("own", func(b *testing.B) {
		for b.Loop() {
			Compact(text)
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			_ = json.Compact(new(bytes.Buffer), text)
		}
	})
}
