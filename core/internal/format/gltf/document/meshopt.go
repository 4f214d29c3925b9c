package document

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/codec/meshopt"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// CompressionExtensions are those that decompressing removes.
var CompressionExtensions = []string{ExtensionDraco, ExtensionMeshoptEXT, ExtensionMeshoptKHR}

// Decoded data counts as this many times fewer bytes read, so that it may be unpacked a few times over.
const decodedShare = maxExpansion / 8

// IsCompressed tells whether the file has Draco or meshopt data, or says that it does.
func (a *File) IsCompressed() bool {
	hasDraco := func(p Primitive) bool { return p.Extensions.Draco != nil }
	return slices.ContainsFunc(a.ExtensionsUsed, func(name string) bool { return slices.Contains(CompressionExtensions, name) }) ||
		slices.ContainsFunc(a.BufferViews, func(v View) bool { return v.Extensions.EXT != nil || v.Extensions.KHR != nil }) ||
		slices.ContainsFunc(a.Meshes, func(m Mesh) bool { return slices.ContainsFunc(m.Primitives, hasDraco) })
}

// admit counts the bytes that a stream decodes to. Only its first decoding earns an allowance for them,
// since any number of views may name the same stream.
func (c *checker) admit(size, streamSize int) bool {
	if c.streamBytes += int64(streamSize); c.streamBytes <= c.fileBytes {
		c.loaded += int64(size / decodedShare)
	}
	c.err = c.Spend(size)
	return c.err == nil
}

func (c *checker) failToDecode(err error) {
	c.err = diag.Errorf(diag.InFile("", err).Code, "%v %d cannot be decompressed: %v", c.kind, c.index, err)
}

func (c *checker) decodeMeshopt(def *View) {
	from, _ := def.Compressed()
	if from == nil {
		return
	}
	if uint64(from.Count)*uint64(from.ByteStride) != uint64(def.ByteLength) {
		c.fail("has %d bytes, but its meshopt data is %d elements of %d", def.ByteLength, from.Count, from.ByteStride)
		return
	}
	if !c.admit(int(def.ByteLength), int(from.ByteLength)) {
		return
	}
	var err error
	layout := meshopt.Layout{Mode: from.Mode, Filter: from.Filter, Count: int(from.Count), Stride: int(from.ByteStride)}
	if def.Decoded, err = meshopt.Decode(c.Data[from.Buffer.Index()][from.ByteOffset:][:from.ByteLength], layout); err != nil {
		c.failToDecode(err)
	}
	def.ByteOffset = 0
}

// RestateBounds makes an accessor's bounds those of its decoded data. A file states those from before compression.
func (a *File) RestateBounds(def *Accessor) error {
	if columns, _ := def.Shape(); def.Min == nil && def.Max == nil || columns > 1 && def.ComponentType != TypeFloat32 {
		return nil
	}
	stored, width := *def, def.Width()
	stored.Normalized = false
	values, err := unpack(a, &stored, DecodeFloats)
	if err != nil {
		return err
	}
	def.Min, def.Max = slices.Repeat([]float64{math.MaxFloat32}, width), slices.Repeat([]float64{-math.MaxFloat32}, width)
	for block := range slices.Chunk(values, width*BlockSize) {
		stretch(def.Min, def.Max, block)
	}
	return nil
}

func stretch(low, high []float64, values []float32) {
	for ; len(values) > 0; values = values[len(low):] {
		for i := range low {
			value := float64(values[i])
			if value < low[i] && value >= -math.MaxFloat32 {
				low[i] = value
			}
			if value > high[i] && value <= math.MaxFloat32 {
				high[i] = value
			}
		}
	}
}
