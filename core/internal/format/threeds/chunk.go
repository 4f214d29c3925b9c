package threeds

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// A header is an id of 16 bits and a length of 32, which counts the header too.
const headerSize = 6

// A chunk is read from front to back: its own fields, then the chunks within it. A fault is recorded, and
// what is not there reads as zeros.
type chunk struct {
	id    uint16
	start int // in the file
	rest  []byte
	end   int
	fault *error
}

func (c *chunk) fail(template diag.Template, args ...any) {
	if c.rest = nil; *c.fault == nil {
		*c.fault = diag.Malformed(template, args...)
	}
}

// take returns the next bytes, or nil if there are fewer.
func (c *chunk) take(size int) []byte {
	if size > len(c.rest) {
		c.fail("it is damaged: the chunk %04X at byte %d is too short for what it should hold", c.id, c.start)
		return nil
	}
	taken := c.rest[:size]
	c.rest = c.rest[size:]
	return taken
}

func (c *chunk) uint16() int {
	if field := c.take(2); field != nil {
		return int(binary.LittleEndian.Uint16(field))
	}
	return 0
}

func (c *chunk) uint32() uint32 {
	if field := c.take(4); field != nil {
		return binary.LittleEndian.Uint32(field)
	}
	return 0
}

func (c *chunk) float() float64 { return float64(math.Float32frombits(c.uint32())) }

func (c *chunk) vector() vmath.Vec3 { return vmath.Vec3{c.float(), c.float(), c.float()} }

// floats reads a count of 16 bits, and so many items of a width.
func (c *chunk) floats(width int) []float32 {
	data := c.take(4 * width * c.uint16())
	values := make([]float32, len(data)/4)
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}

// text reads bytes up to a NUL, in whatever code page they are.
func (c *chunk) text() string {
	text, rest, _ := bytes.Cut(c.rest, []byte{0})
	c.rest = rest
	return string(text)
}

// children yields the chunks that make up the rest. Padding may follow them.
func (c *chunk) children(yield func(*chunk) bool) {
	child := &chunk{fault: c.fault}
	for len(c.rest) >= headerSize && *c.fault == nil {
		child.start = c.end - len(c.rest)
		child.id = uint16(c.uint16())
		length := int64(c.uint32())
		if child.id == 0 && length == 0 {
			return
		}
		if length < headerSize || length-headerSize > int64(len(c.rest)) {
			c.fail("it is damaged: the chunk %04X at byte %d claims %d bytes, where %d are left", child.id, child.start, length, len(c.rest)+headerSize)
			return
		}
		child.rest, child.end = c.take(int(length)-headerSize), child.start+int(length)
		if !yield(child) {
			return
		}
	}
}
