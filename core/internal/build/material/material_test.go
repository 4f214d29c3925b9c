package material

import (
	"math"
	"reflect"
	"testing"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func TestPhongBecomesRoughness(t *testing.T) {
	for _, c := range []struct{ specular, exponent, want float64 }{{1, 30, 0.5}, {1, 0, 1}, {1, -5, 1}, {0, 30, 1}} {
		s := New("")
		if s.SetPhong(vmath.One.Scale(c.specular), c.exponent, nil); math.Abs(s.Roughness-c.want) > 1e-9 {
			t.Errorf("a highlight of %v with the exponent %v has the roughness %v, want %v", c.specular, c.exponent, s.Roughness, c.want)
		}
	}
}

func TestAMapReplacesItsValue(t *testing.T) {
	s, glosses := New(""), &scene.Texture{}
	s.SetGlossiness(0.75, glosses)
	if want := (&scene.Texture{Invert: true, Fallback: &[3]float64{0.25}}); s.Roughness != 1 || !reflect.DeepEqual(glosses, want) {
		t.Errorf("the roughness is %v and its map %+v, want 1 and %+v", s.Roughness, glosses, want)
	}
}

func TestOnlyAnUnusualSpecularColourNeedsExtensions(t *testing.T) {
	plastic, gold := New(""), New("")
	plastic.SetSpecular(vmath.One.Scale(0.04), nil)
	gold.SetSpecular(vmath.Vec3{1, 0.75, 0.25}, nil)
	want := map[string]map[string]any{
		"KHR_materials_specular": {"specularColorFactor": []any{1.0, 0.75, 0.25}}, "KHR_materials_ior": {"ior": 1000.0},
	}
	if plastic.Extensions != nil || !reflect.DeepEqual(gold.Extensions, want) {
		t.Errorf("plastic has %v and gold %v, want none and %v", plastic.Extensions, gold.Extensions, want)
	}
}
