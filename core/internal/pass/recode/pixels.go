package recode

import (
	"image"
	"math"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
)

// makeOpaque tells whether it changed anything.
func makeOpaque(pixels *image.NRGBA) bool {
	if raster.IsOpaque(pixels) {
		return false
	}
	for i := 3; i < len(pixels.Pix); i += 4 {
		pixels.Pix[i] = 255
	}
	return true
}

// asGrey returns nil if the picture has any colour.
func asGrey(pixels *image.NRGBA) *image.Gray {
	for p := pixels.Pix; len(p) >= 4; p = p[4:] {
		if p[0] != p[1] || p[0] != p[2] {
			return nil
		}
	}
	grey := image.NewGray(pixels.Rect)
	for i := range grey.Pix {
		grey.Pix[i] = pixels.Pix[4*i]
	}
	return grey
}

// keepsNormals tells whether a file's normals lie within 5 degrees of a picture's, on average.
func keepsNormals(pixels *image.NRGBA, file []byte) bool {
	decoded, err := raster.Decode(file, raster.AsData)
	if err != nil {
		return false
	}
	sum := 0.0
	for y := range pixels.Rect.Dy() {
		sum += chords(raster.Row(pixels, y), raster.Row(decoded.NRGBA, y))
	}
	return sum <= 5*math.Pi/180*float64(len(pixels.Pix)/4)
}

// chords sums the distances between the unit normals of two rows, which are about their angles.
func chords(a, b []byte) (sum float64) {
	for i := 0; i < len(a); i += 4 {
		var ab, aa, bb int64
		for k := range 3 {
			p, q := 2*int64(a[i+k])-255, 2*int64(b[i+k])-255
			ab, aa, bb = ab+p*q, aa+p*p, bb+q*q
		}
		sum += math.Sqrt(max(0, 2-float64(2*ab)/math.Sqrt(float64(aa*bb))))
	}
	return sum
}

const tileSide = 8

// smoothClear gives each tile that is invisible, like all around it, its mean colour. Filtering mixes clear pixels
// into visible ones, so those nearby are kept, and small mipmaps come out as before.
func smoothClear(pixels *image.NRGBA) {
	columns, rows := (pixels.Rect.Dx()+tileSide-1)/tileSide, (pixels.Rect.Dy()+tileSide-1)/tileSide
	tile := func(column, row int) image.Rectangle {
		return image.Rect(column*tileSide, row*tileSide, (column+1)*tileSide, (row+1)*tileSide).Intersect(pixels.Rect)
	}
	nearVisible := make([]bool, columns*rows)
	for i := range nearVisible {
		if sumOf(pixels, tile(i%columns, i/columns))[3] > 0 {
			for k := range 9 { // A texture may repeat.
				nearVisible[(i/columns+rows+k/3-1)%rows*columns+(i%columns+columns+k%3-1)%columns] = true
			}
		}
	}
	for i, kept := range nearVisible {
		if kept {
			continue
		}
		area := tile(i%columns, i/columns)
		sum, count := sumOf(pixels, area), area.Dx()*area.Dy()
		r, g, b := uint8((sum[0]+count/2)/count), uint8((sum[1]+count/2)/count), uint8((sum[2]+count/2)/count)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for p := raster.Row(pixels, y)[4*area.Min.X : 4*area.Max.X]; len(p) >= 4; p = p[4:] {
				p[0], p[1], p[2] = r, g, b
			}
		}
	}
}

func sumOf(pixels *image.NRGBA, area image.Rectangle) (sum [4]int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for i, value := range raster.Row(pixels, y)[4*area.Min.X : 4*area.Max.X] {
			sum[i&3] += int(value)
		}
	}
	return sum
}
