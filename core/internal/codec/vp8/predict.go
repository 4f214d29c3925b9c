package vp8

// The modes of prediction. A whole macroblock has only the first four.
const (
	modeMean = iota
	modeGradient
	modeVertical
	modeHorizontal
	wholeModes
	blockModes = 10
	// modeBlocks, in place of a mode for all luma of a macroblock, says that each block has its own.
	modeBlocks = wholeModes
)

// The codes of the modes (section 11.2).
var (
	lumaPaths     = paths("0+1-2- 0+1+3+ 0+1-2+ 0+1+3- 0-")
	lumaChances   = []uint8{145, 156, 163, 128}
	chromaPaths   = paths("0- 0+1+2+ 0+1- 0+1+2-")
	chromaChances = []uint8{142, 114, 183}
	blockPaths    = paths("0- 0+1- 0+1+2- 0+1+2+3-4- 0+1+2+3-4+5- 0+1+2+3-4+5+ 0+1+2+3+6- 0+1+2+3+6+7- 0+1+2+3+6+7+8- 0+1+2+3+6+7+8+")
)

// A plane is one component of a picture, in whole macroblocks, inside the frame that prediction assumes around it.
type plane struct {
	pixels        []uint8
	width, height int
	stride        int
}

func newPlane(width, height int) *plane {
	p := &plane{width: width, height: height, stride: 1 + width + 4}
	p.pixels = make([]uint8, p.stride*(1+height))
	for x := range p.stride {
		p.pixels[x] = 127
	}
	for y := range height {
		p.pixels[p.at(-1, y)] = 129
	}
	return p
}

func (p *plane) at(x, y int) int   { return (y+1)*p.stride + x + 1 }
func (p *plane) row(y int) []uint8 { return p.pixels[p.at(0, y):][:p.width] }

// load reads a square of blocks, `side` of them each way.
func (p *plane) load(blocks []block, x, y, side int) {
	for i := range side * side {
		b, at := &blocks[i], p.at(x+i%side*4, y+i/side*4)
		for k := 0; k < 16; k, at = k+4, at+p.stride {
			row := p.pixels[at : at+4]
			b[k], b[k+1], b[k+2], b[k+3] = int32(row[0]), int32(row[1]), int32(row[2]), int32(row[3])
		}
	}
}

func (p *plane) store(b *block, x, y int) {
	for k, at := 0, p.at(x, y); k < 16; k, at = k+4, at+p.stride {
		row := p.pixels[at : at+4]
		row[0], row[1], row[2], row[3] = uint8(b[k]), uint8(b[k+1]), uint8(b[k+2]), uint8(b[k+3])
	}
}

// predictWhole predicts a square of blocks from the pixels above it and to its left (section 12.2).
func (p *plane) predictWhole(blocks []block, x, y, side, mode int) {
	origin := p.at(x, y)
	above, corner := p.pixels[origin-p.stride:][:4*side], int(p.pixels[origin-p.stride-1])
	mean := int32(128)
	if mode == modeMean && x+y > 0 {
		sum, count := uint(0), uint(0)
		for i, value := range above {
			if y > 0 {
				sum, count = sum+uint(value), count+1
			}
			if x > 0 {
				sum, count = sum+uint(p.pixels[origin-1+i*p.stride]), count+1
			}
		}
		mean = int32((sum + count/2) / count)
	}
	for row := range 4 * side {
		left := int32(p.pixels[origin-1+row*p.stride])
		for column := range side {
			out, top := blocks[row>>2*side+column][row&3*4:][:4], above[4*column:][:4]
			switch rise := int(left) - corner; mode {
			case modeMean:
				out[0], out[1], out[2], out[3] = mean, mean, mean, mean
			case modeHorizontal:
				out[0], out[1], out[2], out[3] = left, left, left, left
			case modeVertical:
				out[0], out[1], out[2], out[3] = int32(top[0]), int32(top[1]), int32(top[2]), int32(top[3])
			default:
				out[0], out[1], out[2], out[3] = clamp(int(top[0])+rise), clamp(int(top[1])+rise), clamp(int(top[2])+rise), clamp(int(top[3])+rise)
			}
		}
	}
}

// The edge of a block is 13 pixels: up its left side, the corner, and along its top and the next block's.
// Every mode of section 12.3 fills the block from a few values that follow from them. A palette has
//
//	0 to 12   each pixel smoothed with its two neighbours
//	13 to 24  the mean of each pixel and the next
//	25, 26    the first pixel, and the mean of the left and top
//	32 to 47  the gradient
type palette [64]int32

var patterns = [blockModes][16]uint8{
	{26, 26, 26, 26, 26, 26, 26, 26, 26, 26, 26, 26, 26, 26, 26, 26},
	{32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47},
	{5, 6, 7, 8, 5, 6, 7, 8, 5, 6, 7, 8, 5, 6, 7, 8},
	{3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0},
	{4, 5, 6, 7, 3, 4, 5, 6, 2, 3, 4, 5, 1, 2, 3, 4},            // down and right
	{17, 18, 19, 20, 4, 5, 6, 7, 3, 17, 18, 19, 2, 4, 5, 6},     // steeply so
	{6, 7, 8, 9, 7, 8, 9, 10, 8, 9, 10, 11, 9, 10, 11, 12},      // down and left
	{18, 19, 20, 21, 6, 7, 8, 9, 19, 20, 21, 10, 7, 8, 9, 11},   // steeply so
	{16, 4, 5, 6, 15, 3, 16, 4, 14, 2, 15, 3, 13, 1, 14, 2},     // gently down
	{15, 2, 14, 1, 14, 1, 13, 0, 13, 0, 25, 25, 25, 25, 25, 25}, // gently up
}

// mix fills a palette for the block of luma at a place.
func (p *plane) mix(colors *palette, x, y int) {
	var edge [15]int // with each end twice
	corner := p.at(x-1, y-1)
	beyond := corner + 5
	if x&15 == 12 { // What lies there is not decoded yet, so the row above the macroblock stands in.
		beyond -= y & 15 * p.stride
	}
	sum := 4
	for i := range 4 {
		edge[4-i], edge[6+i], edge[10+i] = int(p.pixels[corner+(i+1)*p.stride]), int(p.pixels[corner+1+i]), int(p.pixels[beyond+i])
		sum += edge[4-i] + edge[6+i]
	}
	edge[0], edge[5], edge[14] = edge[1], int(p.pixels[corner]), edge[13]
	for i := range 13 {
		colors[i], colors[13+i] = int32((edge[i]+2*edge[i+1]+edge[i+2]+2)>>2), int32((edge[i+1]+edge[i+2]+1)>>1)
	}
	colors[25], colors[26] = int32(edge[1]), int32(sum>>3)
	for i := range 16 {
		colors[32+i] = clamp(edge[4-i>>2] + edge[6+i&3] - edge[5])
	}
}

func (colors *palette) paint(out *block, mode int) {
	for i, at := range &patterns[mode] {
		out[i] = colors[at&63]
	}
}

// miss returns the squared error of a mode's prediction.
func (colors *palette) miss(source *block, mode int) (sum int) {
	pattern := &patterns[mode]
	for i := 0; i < 16; i += 4 {
		a, b := int(source[i]-colors[pattern[i]&63]), int(source[i+1]-colors[pattern[i+1]&63])
		c, d := int(source[i+2]-colors[pattern[i+2]&63]), int(source[i+3]-colors[pattern[i+3]&63])
		sum += a*a + b*b + c*c + d*d
	}
	return sum
}

func squaredError(a, b []block) (sum int) {
	for i := range a {
		other := &b[i]
		for k, value := range &a[i] {
			difference := int(value - other[k])
			sum += difference * difference
		}
	}
	return sum
}
