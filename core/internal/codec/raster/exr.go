package raster

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/mokiat/goexr/exr"
)

const maxDeflateRatio = 1032

func decodeEXR(data []byte, use Use) (picture *Picture, err error) {
	defer refuseOnPanic(&err)
	channels, err := checkEXR(data)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(channels, "R") {
		return nil, diag.Unsupported("an EXR without an R channel is not supported")
	}
	decoded, err := exr.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	bounds, isGray := decoded.Bounds(), len(channels) == 1
	if err := checkSize(bounds.Dx(), bounds.Dy(), maxDeflateRatio*int64(len(data))); err != nil {
		return nil, err
	}
	return fromFloats(bounds.Dx(), bounds.Dy(), use, func(x, y int) [4]float32 {
		c, _ := decoded.At(bounds.Min.X+x, bounds.Min.Y+y).(exr.RGBAColor)
		if isGray {
			return [4]float32{c.R, c.R, c.R, 1}
		}
		return [4]float32{c.R, c.G, c.B, c.A}
	}), nil
}

// checkEXR tests the sizes in the header, which the decoder would allocate unseen, and lists the channels.
func checkEXR(data []byte) ([]string, error) {
	attributes := map[string][]byte{}
	for rest := data[min(8, len(data)):]; len(rest) == 0 || rest[0] != 0; {
		parts := bytes.SplitN(rest, []byte{0}, 3) // name, type, the rest
		if len(parts) < 3 || len(parts[2]) < 4 || int64(binary.LittleEndian.Uint32(parts[2])) > int64(len(parts[2])-4) {
			return nil, errCutShort
		}
		end := 4 + binary.LittleEndian.Uint32(parts[2])
		attributes[string(parts[0])], rest = parts[2][4:end], parts[2][end:]
	}

	const channelFields = 16
	var channels []string
	for list := attributes["channels"]; len(list) > channelFields && list[0] != 0; {
		name, fields, _ := bytes.Cut(list, []byte{0})
		channels, list = append(channels, string(name)), fields[min(channelFields, len(fields)):]
	}
	window, compression := attributes["dataWindow"], attributes["compression"]
	if len(window) < 16 || len(compression) < 1 || len(channels) == 0 {
		return nil, diag.Malformed("the image is damaged: its header is incomplete")
	}
	mostPixels := int64(len(data) / len(channels) / 2)
	if compression[0] != 0 {
		mostPixels *= maxDeflateRatio
	}
	edge := func(i int) int { return int(int32(binary.LittleEndian.Uint32(window[i*4:]))) }
	return channels, checkSize(edge(2)-edge(0)+1, edge(3)-edge(1)+1, mostPixels)
}
