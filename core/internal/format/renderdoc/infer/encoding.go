package infer

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// An encoding is a way of storing a direction. RenderDoc prints the stored values, and the shader decodes them.
type encoding struct {
	// how is a sentence about the attribute, or empty.
	how     diag.Template
	applies func(a *attribute) bool
	decode  func(v value) value
}

var (
	plain = &encoding{"", func(*attribute) bool { return true }, func(v value) value { return v }}

	unsigned = linear("It is stored in 0 to 1, so it was read as 2x - 1.", 0, 1, false)

	// RenderDoc up to 1.26 prints OpenGL's signed 10:10:10:2 format as if it were unsigned.
	misprinted = &encoding{
		"It is signed 10:10:10:2 data that RenderDoc printed as unsigned, which was undone.",
		func(a *attribute) bool { return a.within(0, 1) },
		func(v value) value {
			signed := func(x, steps float64) float64 {
				k := math.Round(x * (2*steps + 1))
				if k > steps {
					k -= 2 * (steps + 1)
				}
				return k / steps
			}
			return value{signed(v[0], 511), signed(v[1], 511), signed(v[2], 511), signed(v[3], 1)}
		},
	}

	encodings = []*encoding{
		plain, unsigned, misprinted,
		linear("It is stored in 0 to 255, so it was read as x / 127.5 - 1.", 0, 255, true),
		linear("It is stored in 0 to 1023, so it was read as x / 511.5 - 1.", 0, 1023, true),
		linear("It is stored in 0 to 65535, so it was read as x / 32767.5 - 1.", 0, 65535, true),
		linear("It is stored in signed bytes, so it was divided by 127.", -127, 127, true),
		linear("It is stored in signed 10-bit integers, so it was divided by 511.", -511, 511, true),
		linear("It is stored in signed 16-bit integers, so it was divided by 32767.", -32767, 32767, true),
	}

	// Any two numbers unfold to a unit vector, so only the faces can show that one of these is right.
	octahedral = []*encoding{folded(plain), folded(unsigned)}
)

// linear maps a range to that from -1 to 1.
func linear(how diag.Template, low, high float64, whole bool) *encoding {
	middle, half := (low+high)/2, (high-low)/2
	return &encoding{
		how,
		func(a *attribute) bool { return (a.whole || !whole) && a.within(low*1.01, high) },
		func(v value) value {
			return value{(v[0] - middle) / half, (v[1] - middle) / half, (v[2] - middle) / half, (v[3] - middle) / half}
		},
	}
}

func folded(inner *encoding) *encoding {
	return &encoding{
		"Its two numbers are an octahedral code, which was unfolded.",
		func(a *attribute) bool { return a.within(-1, 1) && inner.applies(a) },
		func(v value) value {
			v = inner.decode(v)
			x, y := math.Abs(v[0]), math.Abs(v[1])
			if x+y > 1 {
				return value{math.Copysign(1-y, v[0]), math.Copysign(1-x, v[1]), 1 - x - y}
			}
			return value{v[0], v[1], 1 - x - y}
		},
	}
}

// unitEncoding returns the encoding under which nearly all of an attribute's values have length 1, or nil.
// Zeros say nothing, as exporters write them where a direction is undefined.
func unitEncoding(a *attribute) (best *encoding) {
	if a.width() < 3 {
		return nil
	}
	least := 0.025
	for _, e := range encodings {
		if !e.applies(a) {
			continue
		}
		var total float64
		counted := 0
		for _, v := range a.sample {
			if v.xyz() != (vmath.Vec3{}) {
				total += min(math.Abs(e.decode(v).xyz().Length()-1), 0.2)
				counted++
			}
		}
		if miss := ratio(total, counted); miss < least && counted*2 > len(a.sample) {
			best, least = e, miss
		}
	}
	return best
}

// A direction is an attribute read as unit vectors.
type direction struct {
	*attribute
	code *encoding
	// turn, if set, takes the vectors into the space of the positions.
	turn *vmath.Mat4
}

// readings lists the ways in which an attribute could hold directions, the likeliest first.
func readings(a *attribute) (directions []direction) {
	codes := []*encoding{plain, unsigned}
	switch {
	case a.encoding != nil:
		codes = []*encoding{a.encoding}
	case a.width() == 2:
		codes = octahedral
	case a.width() == 1:
		return nil
	}
	for _, code := range codes {
		if code.applies(a) {
			directions = append(directions, direction{attribute: a, code: code})
		}
	}
	return directions
}

// remarks say how the stored values were changed.
func (d *direction) remarks() (remarks []diag.Text) {
	if d.code.how != "" {
		remarks = append(remarks, diag.Say(d.code.how))
	}
	return remarks
}

// vector returns a unit vector, or zeros where the vertex has none.
func (d *direction) vector(vertex uint32) vmath.Vec3 {
	v := d.code.decode(d.at(vertex)).xyz()
	if d.turn != nil {
		v = d.turn.Direction(v)
	}
	return v.Normalize()
}

// hasSign reports whether the fourth component is the sign of a bitangent.
func (d *direction) hasSign() bool {
	return d.width() == 4 && !slices.ContainsFunc(d.sample, func(v value) bool {
		w := math.Abs(d.code.decode(v)[3])
		return w < 0.9 || w > 1.1 && d.code != misprinted
	})
}
