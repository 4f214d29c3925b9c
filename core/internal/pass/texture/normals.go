package texture

import (
	"image"
	"math"

	"github.com/meshferry/meshferry/core/internal/codec/raster"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A height map states no depth. From black to white is taken as this share of the image's width.
const heightDepth = 0.01

func (b *baker) normals(m *scene.Material) *scene.Texture {
	t := m.Textures[scene.NormalSlot]
	if t == nil {
		return nil
	}
	in := b.input(t)
	in.isColor = !in.exact && in.source == b.input(m.Textures[scene.BaseColorSlot]).source
	return b.result(recipe{kind: normalImage, first: in}).usedAs(t)
}

// normalMap makes a normal map of glTF's kind of whatever lies in a slot for one.
func (b *baker) normalMap(in input) *scene.Image {
	flips := in.flipRed || in.flipGreen
	if in.exact && !flips {
		return b.whole(in, raster.AsData)
	}
	data := b.read(in)
	if !flips && !in.isColor && b.passes(in, data) {
		if top := raster.PeekTop(data); top != nil && lookOf(top, in.mostLean()) == wholeNormals {
			b.checkGreen(in, top)
			return b.unchanged(in, data)
		}
		if width, height, _ := raster.Inspect(data); !in.mayBeHeight && !b.budget.Allows(width, height) {
			return b.unchanged(in, data)
		}
	}
	pixels := b.decode(in, data, raster.AsData)
	if pixels == nil {
		return nil
	}
	switch kind := lookOf(pixels, in.mostLean()); {
	case kind == gray, in.isColor && kind != wholeNormals, kind == colorful && in.mayBeHeight:
		heightsToNormals(pixels)
		b.log.WarnAbout("height-to-normal", 1, in.label(),
			"glTF has no bump maps, so {} became a normal map whose depth is a guess. Bake a normal map for an exact look.")
		return b.encode(in.name(), pixels, raster.AsData, nil)
	case kind == objectNormals:
		b.log.WarnAbout("normal-map-dropped", 1, in.label(),
			"The normals of {} point every way, as in object space, which glTF lacks, so it was left out. Bake it in tangent space.")
		return nil
	case kind == colorful:
		b.log.WarnAbout("normal-map-doubtful", 1, in.label(), "{} is used as a normal map, but does not look like one. Check the shading.")
	case kind != wholeNormals:
		for y := range pixels.Rect.Dy() {
			rebuildZ(raster.Row(pixels, y), kind)
		}
		b.log.WarnAbout("normal-z-rebuilt", 1, in.label(), "Rebuilt the third channel of the two-channel normal map {}.")
		data = nil
	}
	return b.storeNormals(in, data, pixels)
}

// storeNormals takes the data that the pixels still equal, or nil.
func (b *baker) storeNormals(in input, data []byte, pixels *image.NRGBA) *scene.Image {
	if !in.flipRed && !in.flipGreen {
		b.checkGreen(in, pixels)
		return b.keep(in, data, pixels, raster.AsData)
	}
	if in.flipRed {
		invertChannel(pixels, scene.RedChannel)
	}
	if in.flipGreen {
		invertChannel(pixels, scene.GreenChannel)
	}
	return b.encode(in.name(), pixels, raster.AsData, data)
}

func (in input) mostLean() float64 {
	if in.mayBeHeight {
		return bumpLean
	}
	return declaredLean
}

func (b *baker) checkGreen(in input, pixels *image.NRGBA) {
	if greenPointsDown(pixels) {
		b.log.WarnAbout("normal-green-down", 1, in.label(), "By its slopes, green points down in the normal map {}, as in DirectX "+
			`and unlike in glTF. If its bumps look like dents, end its name with "_DirectX", and green will be inverted.`)
	}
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

// heightsToNormals takes brightness for height. The map is taken to tile, and glTF's green points up the image.
func heightsToNormals(pixels *image.NRGBA) {
	heights, rows := image.NewGray(pixels.Rect), pixels.Rect.Dy()
	for y := range rows {
		brightnesses(grayRow(heights, y), raster.Row(pixels, y))
	}
	for y := range rows {
		slopesToNormals(raster.Row(pixels, y), grayRow(heights, (y+rows-1)%rows), grayRow(heights, y), grayRow(heights, (y+1)%rows))
	}
}

func brightnesses(dst, row []byte) {
	for x := range dst {
		dst[x] = byte((54*int(row[x*4]) + 183*int(row[x*4+1]) + 19*int(row[x*4+2])) >> 8)
	}
}

func slopesToNormals(dst, above, row, below []byte) {
	width := len(row)
	steepness := heightDepth * float64(width) / 255 / 2
	for x, left := 0, width-1; x < width; x, left = x+1, x {
		right := (float64(row[left]) - float64(row[(x+1)%width])) * steepness
		up := (float64(below[x]) - float64(above[x])) * steepness
		unit := 1 / math.Sqrt(right*right+up*up+1)
		dst[x*4], dst[x*4+1], dst[x*4+2], dst[x*4+3] = unsigned(right*unit), unsigned(up*unit), unsigned(unit), 255
	}
}
