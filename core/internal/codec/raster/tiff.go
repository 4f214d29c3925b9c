package raster

import (
	"encoding/binary"
	"slices"

	"golang.org/x/image/tiff"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// Tags, and the values of theirs that matter here.
const (
	tiffSamplesPerPixel = 277
	tiffPlanarLayout    = 284
	tiffExtraSamples    = 338

	tiffSeparatePlanes = 2
	tiffStraightAlpha  = 2
	tiffEntrySize      = 12
	tiffShort          = 3
)

// decodeTIFF covers two things that the library does not: it refuses a fourth channel of unstated meaning, which
// is how Photoshop saves an alpha channel, and it takes separate planes for interleaved ones.
func decodeTIFF(data []byte, use Use, budget *Budget) (*Picture, error) {
	d := readTIFFDirectory(data)
	samples := d.short(tiffSamplesPerPixel)
	if samples > 1 && d.short(tiffPlanarLayout) == tiffSeparatePlanes {
		return nil, diag.Unsupported("a TIFF with a plane for each channel is not supported")
	}
	if samples == 4 && d.short(tiffExtraSamples) == 0 {
		data = d.with(data, tiffExtraSamples, tiffStraightAlpha)
	}
	picture, err := byLibrary(tiff.DecodeConfig, tiff.Decode, maxPixelsPerByte)(data, use, budget)
	if err == nil && samples == 4 {
		fillUnusedAlpha(picture.Pix)
	}
	return picture, err
}

type tiffDirectory struct {
	order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
	entries [][]byte
}

// readTIFFDirectory returns no entries for a damaged file, which the decoder then reports.
func readTIFFDirectory(data []byte) (d tiffDirectory) {
	if d.order = binary.LittleEndian; data[0] == 'M' {
		d.order = binary.BigEndian
	}
	if len(data) < 8 || int64(d.order.Uint32(data[4:]))+2 > int64(len(data)) {
		return d
	}
	rest := data[d.order.Uint32(data[4:]):]
	if size := int(d.order.Uint16(rest)) * tiffEntrySize; size <= len(rest)-2 {
		d.entries = slices.Collect(slices.Chunk(rest[2:2+size], tiffEntrySize))
	}
	return d
}

// short returns the 16-bit value of a tag, or 0.
func (d tiffDirectory) short(tag uint16) uint16 {
	for _, entry := range d.entries {
		if d.order.Uint16(entry) == tag && d.order.Uint16(entry[2:]) == tiffShort {
			return d.order.Uint16(entry[8:])
		}
	}
	return 0
}

// with returns a copy of the file whose directory, written anew at its end, gives a tag a value.
func (d tiffDirectory) with(data []byte, tag, value uint16) []byte {
	added := d.order.AppendUint16(d.order.AppendUint16(nil, tag), tiffShort)
	added = append(d.order.AppendUint16(d.order.AppendUint32(added, 1), value), 0, 0)
	entries := slices.DeleteFunc(slices.Clone(d.entries), func(entry []byte) bool { return d.order.Uint16(entry) == tag })
	at, _ := slices.BinarySearchFunc(entries, tag, func(entry []byte, tag uint16) int { return int(d.order.Uint16(entry)) - int(tag) })
	entries = slices.Insert(entries, at, added)
	file := slices.Concat(data, d.order.AppendUint16(nil, uint16(len(entries))), slices.Concat(entries...), make([]byte, 4))
	d.order.PutUint32(file[4:], uint32(len(data)))
	return file
}
