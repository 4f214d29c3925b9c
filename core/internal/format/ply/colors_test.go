package ply

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/meshferry/meshferry/core/internal/scene"
	"github.com/meshferry/meshferry/core/internal/testkit"
)

func littleEndianOf(values ...any) string {
	var data []byte
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return string(data)
}

func TestAColourInOneProperty(t *testing.T) {
	const point = "element vertex 1\n" + xyz
	for name, c := range map[string]struct{ file, want string }{
		"list of bytes":  {file(ascii, point+"property list uchar uchar color\n", "0 0 0 3 255 0 255\n"), "[1 0 1]"},
		"list of floats": {file(ascii, point+"property list uchar float rgba\n", "0 0 0 4 0 1 0 0.5\n"), "[0 1 0 0.5]"},
		"integer":        {file(ascii, point+"property uint rgb\n", "0 0 0 16776960\n"), "[1 1 0]"},
		"signed integer": {file(ascii, point+"property int rgba\n", "0 0 0 -16776961\n"), "[0 0 1]"},
		"float as text":  {file(ascii, point+"property float rgb\n", "0 0 0 2.3418052e-38\n"), "[1 0 0]"},
		"float's bits":   {file(littleEndian, point+"property float rgb\n", littleEndianOf([3]float32{}, uint32(0xffff00ff))), "[1 0 1]"},
	} {
		t.Run(name, func(t *testing.T) {
			s, log := format.Read(t, c.file)
			testkit.Equal(t, s.Geometries()[0].Values(scene.Color, 0), c.want)
			testkit.Warns(t, log)
		})
	}
}

func TestCompressedSplatsBecomePoints(t *testing.T) {
	header := "element chunk 1\n"
	for _, name := range []string{"min_x", "min_y", "min_z", "max_x", "max_y", "max_z"} {
		header += "property float " + name + "\n"
	}
	header += "element vertex 2\nproperty uint packed_position\nproperty uint packed_rotation\nproperty uint packed_scale\nproperty uint packed_color\n"
	s, log := format.Read(t, file(littleEndian, header, littleEndianOf(
		[]float32{-1, -2, -3, 1, 2, 3}, []uint32{0x7ff << 21, 0, 0, 0xff000080, 0x3ff << 11, 0, 0, 0x00ffff80})))
	testkit.Equal(t, s.Geometries()[0].Values(scene.Position, 0), "[1 -2 -3 -1 2 -3]")
	testkit.Equal(t, s.Geometries()[0].Values(scene.Color, 0), "[1 0 0 0 1 1]")
	testkit.Warns(t, log, "ply-splats")
}

func TestFarPointsKeepTheirDigitsAfterAStrayOne(t *testing.T) {
	s, _ := format.Read(t, file(ascii, "element vertex 2\n"+xyz, "0 0 0\n6280752.125 0 0\n"))
	testkit.Equal(t, fmt.Sprintf("%.0f %.3f", s.Roots[0].Translation, s.Geometries()[0].Values(scene.Position, 0)[3]), "[6280752 0 0] 0.125")
}
