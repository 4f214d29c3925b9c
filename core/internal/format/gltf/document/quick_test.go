package document

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/jsonscan"
)

const usualItems = `{"asset":{"version":"2.0"},
	"nodes":[{"name":"a\u00e9","mesh":0,"skin":1,"children":[1,2],"translation":[1,-2.5,3e2],"rotation":[],"extras":{"a":1}},{"camera":0}],
	"meshes":[{"name":"m","primitives":[{"attributes":{"POSITION":0},"indices":1,"material":2.0,"mode":4},{"targets":[{"NORMAL":1}]}]}],
	"accessors":[{"bufferView":0,"byteOffset":4,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,1],"normalized":true}],
	"bufferViews":[{"buffer":0,"byteOffset":4294967295,"byteLength":36,"byteStride":12,"target":34962}]}`

func TestUsualItemsDecodeQuickly(t *testing.T) {
	if text, _ := jsonscan.Compact([]byte(usualItems)); !new(Root).decodeQuickly(text) {
		t.Error("they were refused")
	}
}

func FuzzQuickDecodingAgreesWithTheLibrary(f *testing.F) {
	for _, text := range []string{
		usualItems, `[]`, `{"nodes":null}`, `{"nodes":[null,1]}`, `{"nodes":[{"Mesh":1,"mesh":null}],"Nodes":[{}]}`, `{"nodes":[{"mesh":1}],"nodes":[{}]}`,
		`{"nodes":[{"scale":["1"]}]}`, `{"nodes":[{"scale":[1e999]}]}`, `{"accessors":[{"count":-1}]}`, `{"accessors":[{"normalized":null,"type":3}]}`,
		`{"nodes":[{}],"Nodes":null}`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var got, want Root
		if text, valid := jsonscan.Compact(text); valid && got.decodeQuickly(text) {
			if err := json.Unmarshal(text, &want); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s\ngot  %+v\nwant %+v, %v", text, got, want, err)
			}
		}
	})
}
