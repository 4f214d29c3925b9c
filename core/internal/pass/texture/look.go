package texture

import (
	"image"
	"math"
)

// A look is what an image's pixels suggest that it holds.
type look int

const (
	colorful look = iota
	gray
	objectNormals // which point every way
	wholeNormals
	normalsInRedGreen   // as BC5 stores them
	normalsInAlphaGreen // as "DXT5nm" stores them
)

// How far normals may lean on average: where nothing else speaks for normals, and where the slot does.
const (
	strictLean   = 0.15
	bumpLean     = 0.35
	declaredLean = 1
)

const sampleGrid = 48

func sampleAt(pixels *image.NRGBA, i int) (x, y int) {
	return (2*(i%sampleGrid) + 1) * pixels.Rect.Dx() / (2 * sampleGrid), (2*(i/sampleGrid) + 1) * pixels.Rect.Dy() / (2 * sampleGrid)
}

// A survey is the votes of a grid of pixels.
type survey struct {
	votes            [normalsInAlphaGreen + 1]int
	voters, backward int
	sum              [4]float64
}

// lookOf judges by a grid of pixels. Normals are about 1 long, and lean little on average.
func lookOf(pixels *image.NRGBA, mostLean float64) look {
	var s survey
	for i := range sampleGrid * sampleGrid {
		s.add(pixels.Pix[pixels.PixOffset(sampleAt(pixels, i)):][:4], mostLean > strictLean)
	}
	most := func(kind look) bool { return s.votes[kind]*10 >= s.voters*9 }
	leansLittle := func(across int, limit float64) bool {
		return max(math.Abs(s.sum[across]), math.Abs(s.sum[1])) < limit*float64(s.voters)
	}
	// Some tools copy y to all three colours, which only the slot tells from a grey image with alpha.
	isWhole := most(wholeNormals) && leansLittle(0, min(2*mostLean-strictLean, 0.8))
	mayBeInAlpha := !isWhole && (!most(gray) || mostLean > strictLean && leansLittle(3, strictLean))
	switch {
	case s.voters == 0:
		return gray
	case most(normalsInAlphaGreen) && mayBeInAlpha && leansLittle(3, min(mostLean, 0.6)):
		return normalsInAlphaGreen
	case most(gray):
		return gray
	case isWhole:
		return wholeNormals
		// Few pictures have full blue throughout, but many have none.
	case most(normalsInRedGreen) && (leansLittle(0, mostLean) || mostLean > strictLean && s.backward == 0):
		return normalsInRedGreen
	case most(objectNormals) && min(s.backward, s.voters-s.backward)*8 > s.voters && s.votes[objectNormals]*50 >= s.voters*49:
		return objectNormals
	}
	return colorful
}

func (s *survey) add(p []byte, lenient bool) {
	// Bakers leave what lies between the UV islands black or white.
	if max(p[0], p[1], p[2]) < 8 || lenient && min(p[0], p[1], p[2]) > 247 {
		return
	}
	x, y, z, w := signed(p[0]), signed(p[1]), signed(p[2]), signed(p[3])
	for c, value := range [4]float64{x, y, z, w} {
		s.sum[c] += value
	}
	offUnit := math.Abs(x*x + y*y + z*z - 1)
	for kind, fits := range [...]bool{
		gray:          max(p[0], p[1], p[2])-min(p[0], p[1], p[2]) < 8,
		objectNormals: offUnit < 0.1,
		// Painted and filtered maps are not normalised.
		wholeNormals:        z > 0 && offUnit < 0.25 || lenient && z > 0.5 && p[2] < 255 && z > max(math.Abs(x), math.Abs(y)),
		normalsInRedGreen:   (p[2] < 8 || p[2] == 255) && x*x+y*y < 1.1,
		normalsInAlphaGreen: (p[0] == 255 || p[0] == 0 || max(p[0], p[1])-min(p[0], p[1]) < 8) && p[3] < 255 && w*w+y*y < 1.1,
	} {
		if fits {
			s.votes[kind]++
		}
	}
	if s.voters++; z < 0 {
		s.backward++
	}
}

func signed(value byte) float64 { return float64(value)/127.5 - 1 }

func unsigned(value float64) byte { return byte(value*127.5 + 128) }

// greenPointsDown tells whether a normal map has DirectX's convention. On any surface, the change of the
// rightward lean going up equals that of the upward lean going right; with green inverted they are opposite.
func greenPointsDown(pixels *image.NRGBA) bool {
	const fewestSlopes = 100
	agree, disagree := 0, 0
	for i := range sampleGrid * sampleGrid {
		x, y := sampleAt(pixels, i)
		if x == 0 || y == 0 || x+1 >= pixels.Rect.Dx() || y+1 >= pixels.Rect.Dy() {
			continue
		}
		at := func(x, y, channel int) int { return int(pixels.Pix[pixels.PixOffset(x, y)+channel]) }
		const noise = 4
		if product := (at(x, y-1, 0) - at(x, y+1, 0)) * (at(x+1, y, 1) - at(x-1, y, 1)); product > noise {
			agree++
		} else if product < -noise {
			disagree++
		}
	}
	return disagree >= fewestSlopes && disagree > 4*agree
}
