package texture

import (
	"image"
	"math"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
)

// A look is what an image's pixels suggest that it holds.
type look int

const (
	colorful look = iota
	gray
	wholeNormals
	normalsInRedGreen   // as BC5 stores them
	normalsInAlphaGreen // as "DXT5nm" stores them
)

// A height map states no depth. From black to white is taken as this share of the image's width.
const heightDepth = 0.01

// lookOf judges by a grid of pixels. Normals lean no way on average and are no longer than 1.
func lookOf(pixels *image.NRGBA) look {
	const grid = 48
	var votes [normalsInAlphaGreen + 1]int
	var mean [4]float64
	for i := range grid * grid {
		p := pixels.Pix[pixels.PixOffset(i%grid*pixels.Rect.Dx()/grid, i/grid*pixels.Rect.Dy()/grid):][:4]
		x, y, z, w := signed(p[0]), signed(p[1]), signed(p[2]), signed(p[3])
		for c, value := range [4]float64{x, y, z, w} {
			mean[c] += value / (grid * grid)
		}
		for kind, fits := range [...]bool{
			gray:                max(p[0], p[1], p[2])-min(p[0], p[1], p[2]) < 8,
			wholeNormals:        z > 0 && math.Abs(x*x+y*y+z*z-1) < 0.25,
			normalsInRedGreen:   (p[2] == 0 || p[2] == 255) && x*x+y*y < 1.1,
			normalsInAlphaGreen: (p[0] == 255 || p[0] == 0) && w*w+y*y < 1.1,
		} {
			if fits {
				votes[kind]++
			}
		}
	}
	for kind := gray; kind <= normalsInAlphaGreen; kind++ {
		across := mean[0]
		if kind == normalsInAlphaGreen {
			across = mean[3]
		}
		if votes[kind]*10 >= grid*grid*9 && (kind == gray || math.Abs(across) < 0.15 && math.Abs(mean[1]) < 0.15) {
			return kind
		}
	}
	return colorful
}

func signed(value byte) float64 { return float64(value)/127.5 - 1 }

func unsigned(value float64) byte { return byte(value*127.5 + 128) }

// completeNormals makes a whole normal map of a two-channel one or a height map, and tells whether it did.
func (b *baker) completeNormals(in input, pixels *image.NRGBA) bool {
	switch kind := lookOf(pixels); {
	case kind == normalsInRedGreen || kind == normalsInAlphaGreen:
		for y := range pixels.Rect.Dy() {
			rebuildZ(raster.Row(pixels, y), kind)
		}
		b.log.WarnAbout("normal-z-rebuilt", 1, in.label(), "Rebuilt the third channel of the two-channel normal map {}.")
	case kind == gray && in.mayBeHeight:
		heights := append([]byte(nil), pixels.Pix...)
		for y := range pixels.Rect.Dy() {
			slopesToNormals(pixels, heights, y)
		}
		b.log.WarnAbout("height-to-normal", 1, in.label(),
			"glTF has no bump maps, so {} became a normal map whose depth is a guess. Bake a normal map for an exact look.")
	default:
		return false
	}
	return true
}

func rebuildZ(row []byte, kind look) {
	for ; len(row) >= 4; row = row[4:] {
		if kind == normalsInAlphaGreen {
			row[0] = row[3]
		}
		x, y := signed(row[0]), signed(row[1])
		row[2], row[3] = unsigned(math.Sqrt(max(0, 1-x*x-y*y))), 255
	}
}

// slopesToNormals writes one row. The map is taken to tile, and glTF's green points up the image.
func slopesToNormals(dst *image.NRGBA, heights []byte, y int) {
	width, height := dst.Rect.Dx(), dst.Rect.Dy()
	at := func(x, y int) float64 { return float64(heights[dst.PixOffset((x+width)%width, (y+height)%height)]) }
	steepness, row := heightDepth*float64(width)/255/2, raster.Row(dst, y)
	for x := range width {
		right, up := (at(x-1, y)-at(x+1, y))*steepness, (at(x, y+1)-at(x, y-1))*steepness
		unit := 1 / math.Sqrt(right*right+up*up+1)
		row[x*4], row[x*4+1], row[x*4+2], row[x*4+3] = unsigned(right*unit), unsigned(up*unit), unsigned(unit), 255
	}
}
