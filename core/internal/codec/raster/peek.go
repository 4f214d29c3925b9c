package raster

import (
	"encoding/binary"
	"image"

	"github.com/meshferry/meshferry/core/internal/codec/inflate"
)

// A PNG that passes through is still looked at, for its alpha or for the kind of normals that it holds. These
// functions decode only what that takes; BenchmarkPeek compares them with a whole decoding.

// A pngStream gives the rows of a PNG of 8-bit channels, without a palette or interlacing, one after another.
type pngStream struct {
	width, height, channels int
	inflater                *inflate.Decoder
	row, above              []byte // each starts with one pixel of zeros
}

// Where the fields of a PNG's header are.
const (
	pngWidthAt     = 16
	pngDepthAt     = 24
	pngColorTypeAt = 25
	pngInterlaceAt = 28
)

// openPNG prepares for a share of the rows. The file must have passed Inspect.
func openPNG(data []byte, oneIn int) *pngStream {
	if !hasPrefix(data, pngSignature) || data[pngDepthAt] != 8 || data[pngInterlaceAt] != 0 {
		return nil
	}
	s := &pngStream{width: int(binary.BigEndian.Uint32(data[pngWidthAt:])), height: int(binary.BigEndian.Uint32(data[pngWidthAt+4:]))}
	if s.channels = map[byte]int{pngRGB: 3, pngRGBA: 4}[data[pngColorTypeAt]]; s.channels == 0 {
		return nil
	}
	const fewestRows, zlibHeader = 64, 2
	s.height = min(s.height, max(fewestRows, s.height/oneIn))
	enough := (s.width*s.channels+1)*s.height*9/8 + 1<<16
	stream := make([]byte, 0, min(len(data), enough))
	for chunk := range pngChunks(data) {
		if chunk.kind() == "IDAT" {
			stream = append(stream, chunk.body()[:min(len(chunk.body()), cap(stream)-len(stream))]...)
		}
	}
	s.inflater = new(inflate.Decoder)
	s.inflater.Reset(stream[min(zlibHeader, len(stream)):])
	s.row, s.above = make([]byte, (s.width+1)*s.channels), make([]byte, (s.width+1)*s.channels)
	return s
}

// next returns a row in which the channels from one on are decoded, or nil. A filter never mixes channels.
func (s *pngStream) next(firstChannel int) []byte {
	s.row, s.above = s.above, s.row
	head, err := s.inflater.Take(1)
	if err != nil || head[0] > pngFilterPaeth {
		return nil
	}
	filter := head[0]
	for rest := s.row[s.channels:]; len(rest) > 0; {
		part, err := s.inflater.Take(min(len(rest), inflate.MaxTake))
		if err != nil {
			return nil
		}
		rest = rest[copy(rest, part):]
	}
	for channel := firstChannel; channel < s.channels && filter != pngFilterNone; channel++ {
		unfilter(filter, s.row[channel:], s.above[channel:], s.channels)
	}
	return s.row[s.channels:]
}

func unfilter(filter byte, row, above []byte, step int) {
	for i := step; i < len(row); i += step {
		left, up, corner := row[i-step], above[i], above[i-step]
		switch {
		case filter == pngFilterUp:
			row[i] += up
		case filter == pngFilterAverage:
			row[i] += byte((int(left) + int(up)) / 2)
		case filter == pngFilterSub, up == corner:
			row[i] += left
		default:
			row[i] += paeth(int(left), int(up), int(corner))
		}
	}
}

// paeth picks the neighbour that is nearest to left + up - corner.
func paeth(left, up, corner int) byte {
	distance := func(value int) int { return max(left+up-corner-value, value+corner-left-up) }
	nearest := left
	if distance(up) < distance(nearest) {
		nearest = up
	}
	if distance(corner) < distance(nearest) {
		nearest = corner
	}
	return byte(nearest)
}

// PeekTop returns the first eighth of the rows of an image that has passed Inspect, or nil if that takes a Decode.
func PeekTop(data []byte) *image.NRGBA {
	s := openPNG(data, 8)
	if s == nil {
		return nil
	}
	const mostRows = 512
	pixels := newPixels(s.width, min(s.height, mostRows))
	for y := range pixels.Rect.Dy() {
		row := s.next(0)
		if row == nil {
			return nil
		}
		spreadRow(Row(pixels, y), row, s.channels)
	}
	return pixels
}

func spreadRow(dst, src []byte, channels int) {
	for ; len(src) >= channels; dst, src = dst[4:], src[channels:] {
		dst[0], dst[1], dst[2], dst[3] = src[0], src[1], src[2], 255
		if channels == 4 {
			dst[3] = src[3]
		}
	}
}

// Alphas counts pixels by their alpha.
type Alphas [256]int

// AlphasOf counts all the pixels.
func AlphasOf(pixels *image.NRGBA) *Alphas {
	counts := new(Alphas)
	for y := range pixels.Rect.Dy() {
		counts.add(Row(pixels, y))
	}
	return counts
}

func (a *Alphas) add(row []byte) {
	if isOpaqueRow(row) {
		a[255] += len(row) / 4
		return
	}
	for i := 3; i < len(row); i += 4 {
		a[row[i]]++
	}
}

// HasAlpha tells whether an image that has passed Inspect is of a kind that can be transparent.
func HasAlpha(data []byte) bool {
	if !hasPrefix(data, pngSignature) {
		return false
	}
	for chunk := range pngChunks(data) {
		if chunk.kind() == "tRNS" {
			return true
		}
	}
	const alphaBit = 4
	return data[pngColorTypeAt]&alphaBit != 0
}

// PeekAlphas counts the pixels of an image that has passed Inspect, or returns nil if that takes a Decode.
func PeekAlphas(data []byte) *Alphas {
	s := openPNG(data, 1)
	if s == nil || s.channels != 4 {
		return nil
	}
	counts := new(Alphas)
	for range s.height {
		row := s.next(3)
		if row == nil {
			return nil
		}
		counts.add(row)
	}
	return counts
}
