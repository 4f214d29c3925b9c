package vp8

// A block is 4 by 4 pixels or coefficients, row after row.
type block [16]int32

// The forward transforms keep this many more bits than the decoder has.
const fineBits = 3

// forwardDCT transforms the difference of two blocks.
func forwardDCT(out, source, prediction *block) {
	// √2 cos(π/8) and √2 sin(π/8), in 4096ths.
	const c, s = 5352, 2217
	for i := 0; i < 16; i += 4 {
		p, q := int(source[i]-prediction[i]), int(source[i+1]-prediction[i+1])
		r, t := int(source[i+2]-prediction[i+2]), int(source[i+3]-prediction[i+3])
		out[i], out[i+2] = int32((p+t+q+r)<<4), int32((p+t-q-r)<<4)
		out[i+1], out[i+3] = int32(((p-t)*c+(q-r)*s+128)>>8), int32(((p-t)*s-(q-r)*c+128)>>8)
	}
	for i := range 4 {
		p, q, r, t := int(out[i]), int(out[i+4]), int(out[i+8]), int(out[i+12])
		out[i], out[i+8] = int32((p+t+q+r+2)>>2), int32((p+t-q-r+2)>>2)
		out[i+4], out[i+12] = int32(((p-t)*c+(q-r)*s+8192)>>14), int32(((p-t)*s-(q-r)*c+8192)>>14)
	}
}

// addInverseDCT adds a residue to a prediction exactly as a decoder does (section 14.4). It spoils the coefficients.
func addInverseDCT(pixels, coefficients *block) {
	odd := func(a, b int) (near, far int) {
		return a + a*20091>>16 + b*35468>>16, a*35468>>16 - b - b*20091>>16
	}
	k := coefficients
	for i := range 4 {
		sum, difference := int(k[i]+k[i+8]), int(k[i]-k[i+8])
		near, far := odd(int(k[i+4]), int(k[i+12]))
		k[i], k[i+4], k[i+8], k[i+12] = int32(sum+near), int32(difference+far), int32(difference-far), int32(sum-near)
	}
	for i := 0; i < 16; i += 4 {
		sum, difference := int(k[i]+k[i+2])+4, int(k[i]-k[i+2])+4
		near, far := odd(int(k[i+1]), int(k[i+3]))
		pixels[i], pixels[i+1] = clamp(int(pixels[i])+(sum+near)>>3), clamp(int(pixels[i+1])+(difference+far)>>3)
		pixels[i+2], pixels[i+3] = clamp(int(pixels[i+2])+(difference-far)>>3), clamp(int(pixels[i+3])+(sum-near)>>3)
	}
}

func clamp(value int) int32 {
	if uint(value) > 255 {
		value = ^value >> 31 & 255
	}
	return int32(value)
}

// hadamard is the transform of the sixteen DCs of a macroblock, which is its own inverse but for the scale (section 14.3).
func hadamard(k *block, round, shift int32) {
	for i := range 4 {
		a, b, c, d := k[i]+k[i+12], k[i+4]+k[i+8], k[i+4]-k[i+8], k[i]-k[i+12]
		k[i], k[i+4], k[i+8], k[i+12] = a+b, d+c, a-b, d-c
	}
	for i := 0; i < 16; i += 4 {
		a, b, c, d := k[i]+k[i+3]+round, k[i+1]+k[i+2], k[i+1]-k[i+2], k[i]-k[i+3]+round
		k[i], k[i+1], k[i+2], k[i+3] = (a+b)>>shift, (d+c)>>shift, (a-b)>>shift, (d-c)>>shift
	}
}
