package write

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/klauspost/compress/zlib"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
)

var le = binary.LittleEndian

const (
	// A record starts with its end, its number of values and their size, and the length of its name.
	// As many zeros close a list of records.
	recordHead = 13
	// Smaller arrays gain too little from being deflated.
	leastDeflated = 512
)

// An encoder appends the records of a binary file.
type encoder struct {
	data []byte
	// raw is room for the items of an array.
	raw    []byte
	packed bytes.Buffer
	packer *zlib.Writer
}

// An array is a value that has been encoded, and can be written many times.
type array []byte

// leaf writes a record without children. A value is a string, an int (32 bits), an int64, a float64, a bool,
// bytes or an array.
func (e *encoder) leaf(name string, values ...any) { e.end(e.open(name, values...)) }

// open starts a record, and returns its place. The children of one that has any follow, and then close.
func (e *encoder) open(name string, values ...any) int {
	start := len(e.data)
	e.room(recordHead + len(name))
	e.data = append(append(e.data, make([]byte, recordHead-1)...), byte(len(name)))
	e.data = append(e.data, name...)
	for _, value := range values {
		e.value(value)
	}
	le.PutUint32(e.data[start+4:], uint32(len(values)))
	le.PutUint32(e.data[start+8:], uint32(len(e.data)-start-recordHead-len(name)))
	return start
}

func (e *encoder) close(start int) {
	e.data = append(e.data, make([]byte, recordHead)...)
	e.end(start)
}

func (e *encoder) end(start int) { le.PutUint32(e.data[start:], uint32(len(e.data))) }

// room doubles the file's memory where append would take smaller steps, each of which WebAssembly keeps for good.
func (e *encoder) room(size int) {
	if size += 256; cap(e.data)-len(e.data) < size {
		e.data = append(make([]byte, 0, 2*len(e.data)+size), e.data...)
	}
}

func (e *encoder) value(value any) {
	switch v := value.(type) {
	case string:
		e.data = append(le.AppendUint32(append(e.data, 'S'), uint32(len(v))), v...)
	case int:
		e.data = le.AppendUint32(append(e.data, 'I'), uint32(v))
	case int64:
		e.data = le.AppendUint64(append(e.data, 'L'), uint64(v))
	case float64:
		e.data = appendDouble(append(e.data, 'D'), v)
	case bool:
		e.data = append(e.data, 'C', map[bool]byte{false: 0, true: 1}[v])
	case []byte:
		e.room(len(v))
		e.data = append(le.AppendUint32(append(e.data, 'R'), uint32(len(v))), v...)
	case array:
		e.room(len(v))
		e.data = append(e.data, v...)
	default:
		panic("an FBX record cannot hold this type of value")
	}
}

// pack encodes the items of an array of 'i', 'f', 'l' or 'd'. The result lasts until the next call, and the items'
// memory is the next array's.
func (e *encoder) pack(kind byte, items []byte) array {
	const head = 13
	e.raw = items[:0]
	e.packed.Reset()
	e.packed.Write(make([]byte, head))
	deflated := len(items) >= leastDeflated
	if !deflated {
		e.packed.Write(items)
	} else {
		// The level is valid and a buffer takes every write, so nothing here can fail.
		if e.packer == nil {
			e.packer, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed)
		}
		e.packer.Reset(&e.packed)
		_, _ = e.packer.Write(items)
		_ = e.packer.Close()
	}
	value, itemSize := e.packed.Bytes(), 4
	if value[0] = kind; kind == 'l' || kind == 'd' {
		itemSize = 8
	}
	le.PutUint32(value[1:], uint32(len(items)/itemSize))
	if deflated {
		value[5] = 1
	}
	le.PutUint32(value[9:], uint32(len(value)-head))
	return value
}

// items returns empty room for an array of some bytes.
func (e *encoder) items(size int) []byte {
	if cap(e.raw) < size {
		e.raw = make([]byte, 0, size)
	}
	return e.raw[:0]
}

func appendDouble(items []byte, value float64) []byte {
	return le.AppendUint64(items, math.Float64bits(value+0)) // The sum turns -0 into 0.
}

func appendVector(items []byte, v vmath.Vec3) []byte {
	return appendDouble(appendDouble(appendDouble(items, v[0]), v[1]), v[2])
}

// appendEach appends what `item` does for each of a range, a block at a time.
func appendEach(items []byte, count int, item func(items []byte, i int) []byte) []byte {
	flatten.InBlocks(count, func(from, to int) {
		for i := from; i < to; i++ {
			items = item(items, i)
		}
	})
	return items
}

func (e *encoder) ints(name string, values ...uint32) {
	e.leaf(name, e.pack('i', appendEach(e.items(4*len(values)), len(values), func(items []byte, i int) []byte { return le.AppendUint32(items, values[i]) })))
}

func (e *encoder) doubles(name string, values ...float64) {
	e.leaf(name, e.pack('d', appendEach(e.items(8*len(values)), len(values), func(items []byte, i int) []byte { return appendDouble(items, values[i]) })))
}

// matrix writes a transform of the scene in the file's unit.
func (e *encoder) matrix(name string, m vmath.Mat4) {
	m[12], m[13], m[14] = m[12]*perMetre, m[13]*perMetre, m[14]*perMetre
	e.doubles(name, m[:]...)
}
