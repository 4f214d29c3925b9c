package vp8

import "image"

// Colours are BT.601's, in video's range. Its matrix is in 65536ths here.
func lumaOf(r, g, b int) int { return (16829*r + 33039*g + 6416*b + 16<<16 + 1<<15) >> 16 }

// chromaOf returns U and V in 16ths, around 0.
func chromaOf(r, g, b int) (u, v int) {
	return (-9714*r - 19070*g + 28784*b + 1<<11) >> 12, (28784*r - 24103*g - 4681*b + 1<<11) >> 12
}

// rowOf repeats the last row below the picture.
func rowOf(pixels *image.NRGBA, y int) []uint8 {
	return pixels.Pix[min(max(y, 0), pixels.Rect.Dy()-1)*pixels.Stride:][:4*pixels.Rect.Dx()]
}

// Decoders enlarge chroma by interpolation, which blurs it. Halving it with the filter -1 0 5 5 0 -1 makes up for that.
const taps = 6

// splitChroma fills the planes of U and V.
func (e *encoder) splitChroma(pixels *image.NRGBA) {
	width := e.source[1].width
	wide := make([][2]int32, 2*width+taps-2)
	var halved [taps][][2]int32 // the last rows, each at half its width
	for i := range halved {
		halved[i] = make([][2]int32, width)
	}
	for y := -2; y < 2*e.source[1].height+2; y++ {
		newest := halved[0]
		copy(halved[:], halved[1:])
		halved[taps-1] = newest
		halveRow(newest, wide, rowOf(pixels, y))
		if y >= 3 && y&1 == 1 {
			mergeRows(e.source[1].row((y-3)/2), &halved, 0)
			mergeRows(e.source[2].row((y-3)/2), &halved, 1)
		}
	}
}

func halveRow(halved, wide [][2]int32, row []uint8) {
	for x := range wide {
		p := row[min(max(4*x-8, 0), len(row)-4):][:3]
		u, v := chromaOf(int(p[0]), int(p[1]), int(p[2]))
		wide[x][0], wide[x][1] = int32(u), int32(v)
	}
	for x := range halved {
		w := wide[2*x:][:taps]
		for k := range 2 {
			halved[x][k] = 5*(w[2][k]+w[3][k]) - w[0][k] - w[5][k]
		}
	}
}

func mergeRows(out []uint8, rows *[taps][][2]int32, k int) {
	for x := range out {
		sum := int(5*(rows[2][x][k]+rows[3][x][k]) - rows[0][x][k] - rows[5][x][k])
		out[x] = uint8(clamp(128 + (sum+1<<9)>>10))
	}
}

// splitLuma fills a row of the plane of luma. For data, whose three channels count alike, luma also takes
// up what it can of the error that the decoded chroma has at each pixel.
func (e *encoder) splitLuma(pixels *image.NRGBA, y int) {
	out, row := e.source[0].row(y), rowOf(pixels, y)
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	y = min(y, height-1)
	near, far := y/2, min(max(y/2-1+y&1*2, 0), (height-1)/2)
	nearU, farU, nearV, farV := e.decoded[1].row(near), e.decoded[1].row(far), e.decoded[2].row(near), e.decoded[2].row(far)
	for x := range width {
		r, g, b := int(row[4*x]), int(row[4*x+1]), int(row[4*x+2])
		luma := lumaOf(r, g, b)
		if e.options.Data {
			own, other := x>>1, min(max(x>>1-1+x&1*2, 0), (width-1)>>1)
			u, v := chromaOf(r, g, b)
			u -= 9*int(nearU[own]) + 3*(int(nearU[other])+int(farU[own])) + int(farU[other]) - 128*16
			v -= 9*int(nearV[own]) + 3*(int(nearV[other])+int(farV[own])) + int(farV[other]) - 128*16
			// A step of U adds 0.465 steps of luma to the mean of the channels, and one of V 0.224.
			luma += (119*u + 57*v + 1<<11) >> 12
		}
		out[x] = uint8(clamp(luma))
	}
	for x := width; x < len(out); x++ {
		out[x] = out[width-1]
	}
}
