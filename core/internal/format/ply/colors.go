package ply

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// colors holds the sRGB colours of vertices or faces.
type colors struct {
	rgba []float32
	full float32 // as for plain.Colors
}

// adder returns the function that takes the colour from an element's row, or nil if it has none.
func (c *colors) adder(e *element, log *diag.Log) func(*row) {
	scale, offset := 1.0, 0.0
	rgb := e.scalars("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b")
	if rgb != nil {
		c.full = fullValue(e.properties[rgb[0]].kind)
	} else if rgb = e.scalars("f_dc_0 f_dc_1 f_dc_2"); rgb != nil {
		// The constant term of the spherical harmonics.
		c.full, scale, offset = 1, 0.5/math.SqrtPi, 0.5
		warnOfSplats(log)
	} else {
		return c.singlePropertyAdder(e)
	}
	alpha, alphaScale := e.scalars("alpha", "diffuse_alpha", "a"), 1.0
	if alpha != nil {
		alphaScale = float64(max(c.full, 1) / max(fullValue(e.properties[alpha[0]].kind), 1))
	}
	c.rgba = slices.Grow(c.rgba, 4*e.reserve())
	channel := func(value float64) float32 { return float32(float64(value*scale) + offset) }
	return func(r *row) {
		v := r.scalars
		c.rgba = append(plain.Room(c.rgba, 4), channel(v[rgb[0]]), channel(v[rgb[1]]), channel(v[rgb[2]]), plain.Unset)
		if alpha != nil {
			c.rgba[len(c.rgba)-1] = float32(v[alpha[0]] * alphaScale)
		}
	}
}

// singlePropertyAdder takes a colour that is a list of channels, or one number as 0xAARRGGBB.
func (c *colors) singlePropertyAdder(e *element) func(*row) {
	if list := e.list(colorNames...); list >= 0 {
		c.full = fullValue(e.properties[list].kind)
		return func(r *row) {
			color := [4]float32{plain.Unset, plain.Unset, plain.Unset, plain.Unset}
			for i, value := range r.lists[list][:min(len(r.lists[list]), len(color))] {
				color[i] = float32(value)
			}
			c.rgba = append(plain.Room(c.rgba, 4), color[:]...)
		}
	}
	for _, name := range packedColorNames {
		if place := e.place(name, false); place >= 0 && kindSizes[e.properties[place].kind] >= 4 {
			e.properties[place].used, c.full = true, math.MaxUint8
			return func(r *row) { c.addPacked(r.scalars[place], name == "rgba") }
		}
	}
	return nil
}

var (
	colorNames       = []string{"color", "colour", "colors", "rgb", "rgba", "diffuse_color"}
	packedColorNames = []string{"rgb", "rgba"}
)

func (c *colors) addPacked(value float64, hasAlpha bool) {
	// The Point Cloud Library stores the same bits as a float.
	bits := math.Float32bits(float32(value))
	if value == math.Trunc(value) && value >= math.MinInt32 && value <= math.MaxUint32 {
		bits = uint32(int64(value))
	}
	alpha := plain.Unset
	if hasAlpha {
		alpha = float32(bits >> 24)
	}
	c.rgba = append(plain.Room(c.rgba, 4), float32(bits>>16&255), float32(bits>>8&255), float32(bits&255), alpha)
}

func fullValue(k kind) float32 {
	switch k {
	case float32Kind, float64Kind:
		return 0
	case uint16Kind:
		return math.MaxUint16
	}
	return math.MaxUint8
}

// stream returns the linear colours of `count` items, or nil.
func (c *colors) stream(count int) *scene.Stream {
	if len(c.rgba) == 0 {
		return nil
	}
	// Point clouds that come from LAS files often have 8-bit colours in 16-bit properties.
	if c.full == math.MaxUint16 && !slices.ContainsFunc(c.rgba, func(value float32) bool { return value > math.MaxUint8 }) {
		c.full = math.MaxUint8
	}
	return new(plain.Colors(plain.Pad(c.rgba, 4*count, plain.Unset), c.full))
}
