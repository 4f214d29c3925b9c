//go:build js

package main

import "testing"

func TestAnswer(t *testing.T) {
	scale := func(request modelsRequest) any { return request.Options.Scale }
	for request, want := range map[string]string{
		`{"options": {"scale": 0.01}}`:  `{"value":0.01}`,
		`{"options": {"scale": "big"}}`: `{"invalid":"options.scale cannot be this string"}`,
		`{"options": {"scael": 2}}`:     `{"invalid":"there is no option \"scael\""}`,
	} {
		if got := answer(request, scale); got != want {
			t.Errorf("%s gave %s, want %s", request, got, want)
		}
	}
}
