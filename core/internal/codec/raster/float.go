package raster

import (
	"math"
	"sync"

	"github.com/meshferry/meshferry/core/internal/diag"
)

const srgbSteps = 1 << 14

// srgbOf encodes linear values. Square and cube roots give the same bits on every platform; Pow does not.
var srgbOf = sync.OnceValue(func() []byte {
	table := make([]byte, srgbSteps+1)
	for i := range table {
		value := float64(i) / srgbSteps
		if value <= 0.0031308 {
			value *= 12.92
		} else {
			root := math.Cbrt(value)
			value = 1.055*root*math.Sqrt(math.Sqrt(root)) - 0.055 // value^(5/12)
		}
		table[i] = byte(value*255 + 0.5)
	}
	return table
})

// fromFloats stores floating-point pixels in 8 bits: colours as sRGB, data as it is.
func fromFloats(width, height int, use Use, at func(x, y int) [4]float32) *Picture {
	var srgb []byte
	if use == AsColor && !holdsBytes(width, height, at) {
		srgb = srgbOf()
	}
	picture, clamped := &Picture{NRGBA: newPixels(width, height)}, false
	for y := range height {
		clamped = storeRow(Row(picture.NRGBA, y), y, at, srgb) || clamped
	}
	if clamped {
		picture.Losses = []diag.Template{"values outside 0 to 1 are clamped"}
	}
	return picture
}

func storeRow(row []byte, y int, at func(x, y int) [4]float32, srgb []byte) (clamped bool) {
	for x := range len(row) / 4 {
		for channel, value := range at(x, y) {
			if !(value >= 0 && value <= 1) {
				clamped = clamped || !(value > -0.01 && value < 1.01)
				value = float32(count(value > 1))
			}
			if srgb != nil && channel < 3 {
				row[x*4+channel] = srgb[int(value*srgbSteps+0.5)]
			} else {
				row[x*4+channel] = byte(value*255 + 0.5)
			}
		}
	}
	return clamped
}

// holdsBytes tells whether the values are whole 255ths. RenderDoc saves a texture that is not marked sRGB
// unchanged, and encoding those values again would wash them out.
func holdsBytes(width, height int, at func(x, y int) [4]float32) bool {
	const grid = 32
	for i := range grid * grid {
		pixel := at(i%grid*width/grid, i/grid*height/grid)
		for _, value := range pixel[:3] {
			// A half float is off by up to one part in 2048, and may have been cut instead of rounded.
			if steps := float64(value) * 255; !(math.Abs(steps-math.Round(steps)) <= steps/1000) {
				return false
			}
		}
	}
	return true
}

func fromHalf(half uint16) float32 {
	// Moving the bits into place gives the value times 2^-112, subnormal ones included.
	return math.Float32frombits(uint32(half&0x8000)<<16|uint32(half&0x7fff)<<13) * 0x1p112
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// straightened undoes the multiplication of colours by alpha.
func straightened(at func(x, y int) [4]float32) func(x, y int) [4]float32 {
	return func(x, y int) [4]float32 {
		p := at(x, y)
		if alpha := p[3]; alpha > 0 && alpha < 1 {
			p[0], p[1], p[2] = p[0]/alpha, p[1]/alpha, p[2]/alpha
		}
		return p
	}
}

// looksPremultiplied tells whether hardly a colour is brighter than its alpha would leave it.
func looksPremultiplied(width, height int, at func(x, y int) [4]float32) bool {
	const grid = 32
	partial, brighter := 0, 0
	for i := range grid * grid {
		if p := at(i%grid*width/grid, i/grid*height/grid); p[3] > 0 && p[3] < 1 {
			partial, brighter = partial+1, brighter+count(max(p[0], p[1], p[2]) > p[3]*1.01)
		}
	}
	return brighter*20 <= partial && (partial == 0 || !holdsBytes(width, height, at))
}

// Linear returns the light that each sRGB byte stands for, in the steps that SRGB takes.
var Linear = sync.OnceValue(func() *[256]uint16 {
	var first, last, linear [256]uint16
	for step, encoded := range srgbOf() {
		if last[encoded] = uint16(step); first[encoded] == 0 {
			first[encoded] = uint16(step)
		}
	}
	for encoded := 1; encoded < 255; encoded++ {
		linear[encoded] = (first[encoded] + last[encoded]) / 2
	}
	linear[255] = srgbSteps
	return &linear
})

// SRGB returns the byte for each step of linear light.
func SRGB() []byte { return srgbOf() }
