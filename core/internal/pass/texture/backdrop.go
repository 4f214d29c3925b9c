package texture

import (
	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// overBackdrop lays an image over a linear colour, which shows where the image is clear.
func (b *baker) overBackdrop(in input, backdrop [3]float64) *scene.Image {
	data := b.read(in)
	pixels := b.decode(in, data, raster.AsColor)
	if pixels == nil {
		return nil
	}
	if raster.IsOpaque(pixels) {
		return b.keep(in, data, pixels, raster.AsColor)
	}
	var below [3]int
	for c, value := range backdrop {
		below[c] = int(min(max(value, 0), 1)*float64(raster.Linear()[255]) + 0.5)
	}
	for y := range pixels.Rect.Dy() {
		layRow(raster.Row(pixels, y), below)
	}
	return b.encode(in.name(), pixels, raster.AsColor, nil)
}

func layRow(row []byte, below [3]int) {
	linear, encoded := raster.Linear(), raster.SRGB()
	for ; len(row) >= 4; row = row[4:] {
		cover := int(row[3])
		for c, under := range below {
			row[c] = encoded[(int(linear[row[c]])*cover+under*(255-cover)+127)/255]
		}
		row[3] = 255
	}
}
