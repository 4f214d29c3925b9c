package raster

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// decodeHDR reads Radiance's format: three mantissas and a shared exponent per pixel.
func decodeHDR(data []byte, use Use, budget *Budget) (*Picture, error) {
	_, rest, _ := bytes.Cut(data, []byte("\n\n"))
	line, rest, _ := bytes.Cut(rest, []byte("\n"))
	fields := strings.Fields(string(line[:min(len(line), 40)]))
	if len(fields) != 4 || fields[0] != "-Y" && fields[0] != "+Y" || fields[2] != "+X" {
		return nil, diag.Unsupported("an HDR laid out as %q is not supported", strings.Join(fields, " "))
	}
	height, _ := strconv.Atoi(fields[1])
	width, _ := strconv.Atoi(fields[3])
	if err := budget.admit(width, height, 16*int64(len(rest))); err != nil {
		return nil, err
	}

	stored := newPixels(width, height)
	for y := range height {
		row := Row(stored, y)
		if fields[0] == "+Y" {
			row = Row(stored, height-1-y)
		}
		var err error
		if rest, err = readHDRRow(row, rest); err != nil {
			return nil, err
		}
	}
	return fromFloats(width, height, use, func(x, y int) [4]float32 {
		rgbe := stored.Pix[(y*width+x)*4:]
		unit := float32(math.Ldexp(1, int(rgbe[3])-136))
		return [4]float32{float32(rgbe[0]) * unit, float32(rgbe[1]) * unit, float32(rgbe[2]) * unit, 1}
	}), nil
}

// readHDRRow fills a row, which is stored flat or as runs in each channel, and returns the data after it.
func readHDRRow(row, data []byte) ([]byte, error) {
	width := len(row) / 4
	if !bytes.HasPrefix(data, []byte{2, 2, byte(width >> 8), byte(width)}) {
		if len(data) < len(row) {
			return nil, errCutShort
		}
		return data[copy(row, data):], nil
	}
	data = data[4:]
	for channel := range 4 {
		for x := 0; x < width; {
			if len(data) < 2 {
				return nil, errCutShort
			}
			length, stored, step := int(data[0]), int(data[0]), 1
			if length > 128 {
				length, stored, step = length-128, 1, 0
			}
			if length == 0 || x+length > width || stored >= len(data) {
				return nil, diag.Malformed("the image is damaged: a run does not fit its row")
			}
			for i := range length {
				row[(x+i)*4+channel] = data[1+i*step]
			}
			x, data = x+length, data[1+stored:]
		}
	}
	return data, nil
}
