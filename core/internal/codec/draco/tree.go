package draco

import (
	"encoding/binary"
	"math/bits"
)

// A point cloud may be coded as a k-d tree over all components of all its attributes: a cell is halved
// along one axis after another, and the stream says how many of its points fall on each side.
type tree struct {
	depth      int // bits in a coordinate
	chooseAxes bool
	imbalance  func(width int) uint32
	// Plain bits: the rest of the coordinates of a cell's last points, chosen axes, and which half has more.
	tails, axes, sides wordBits

	columns []column
	cells   []cell
	// For each of the cells, the coordinates of its low corner, and how often it was halved along each axis.
	corners []uint32
	halved  []uint8
}

type cell struct{ points, lastAxis int }

// wordBits are read from the highest bit of each 32-bit word.
type wordBits struct {
	data []byte
	at   uint64
}

func (in *input) readWordBits() wordBits { return wordBits{data: in.take(in.checked(in.fixed(4)))} }

func (w *wordBits) read(width int) uint32 {
	var window uint64
	if first := w.at >> 5 << 2; first+8 <= uint64(len(w.data)) {
		window = bits.RotateLeft64(binary.LittleEndian.Uint64(w.data[first:]), 32)
	} else if first+4 <= uint64(len(w.data)) {
		window = uint64(binary.LittleEndian.Uint32(w.data[first:])) << 32
	}
	window <<= w.at & 31
	w.at += uint64(width)
	return uint32(window >> 32 >> uint(32-width))
}

func (w *wordBits) ranOut() bool { return w.at > 8*uint64(len(w.data)) }

func (d *decoder) readTree(columns []column) {
	effort := d.byte()
	t := tree{depth: d.checked(d.fixed(4)), chooseAxes: effort == 6, columns: columns}
	dimensions := 0
	for _, c := range columns {
		dimensions += c.Components
	}
	if points := d.checked(d.fixed(4)); effort > 6 || t.depth > 32 || points != d.mesh.Points {
		d.damaged(partAttributes)
	}
	// A cell may wait at every level of the tree.
	if !d.afford(dimensions*t.depth+1, 5*dimensions) {
		return
	}
	if d.mesh.Points > 0 {
		t.imbalance = d.readImbalances(effort)
		t.tails, t.axes, t.sides = d.readWordBits(), d.readWordBits(), d.readWordBits()
		if d.err != nil || !t.decode(d.mesh.Points, dimensions) {
			d.damaged(partAttributes)
		}
	}
	for i := range columns {
		if c := &columns[i]; c.Type == Float32 {
			c.coding = asQuantized
			d.finish(c, nil)
		}
	}
	for i := range columns {
		c := &columns[i]
		for k := 0; k < c.Components && c.Type.signed(); k++ {
			least := unfold(int32(d.varint()))
			for at := k; at < len(c.numbers); at += c.Components {
				c.numbers[at] += least
			}
		}
		if c.Type != Float32 {
			d.finish(c, nil)
		}
	}
}

// readImbalances returns the source of the numbers that say how far a split is from even. With more effort they
// are plain bits, one run of flags, or a run for each of their digits.
func (in *input) readImbalances(effort int) func(width int) uint32 {
	if effort < 2 {
		plain := in.readWordBits()
		return plain.read
	}
	runs := make([]flags, 1)
	if effort >= 4 {
		runs = make([]flags, 33) // The last is never used.
	}
	for i := range runs {
		runs[i] = in.readFlags()
	}
	return func(width int) (number uint32) {
		for digit := range width {
			if number <<= 1; runs[min(digit, len(runs)-1)].next() {
				number++
			}
		}
		return number
	}
}

func (t *tree) decode(points, dimensions int) bool {
	for i := range t.columns {
		t.columns[i].numbers = make([]int32, 0, points*t.columns[i].Components)
	}
	t.cells, t.corners, t.halved = []cell{{points: points}}, make([]uint32, dimensions), make([]uint8, dimensions)
	point := make([]uint32, dimensions)
	for len(t.cells) > 0 {
		if !t.step(point) || t.tails.ranOut() || t.axes.ranOut() || t.sides.ranOut() {
			return false
		}
	}
	return true
}

// step halves the last cell, or if that is as small as it gets, replaces it by its points.
func (t *tree) step(point []uint32) bool {
	last, dimensions := len(t.cells)-1, len(point)
	c, corner, halved := t.cells[last], t.corners[last*dimensions:], t.halved[last*dimensions:]
	axis := t.axisOf(c, halved)
	if axis >= dimensions {
		return false
	}
	spare := t.depth - int(halved[axis])
	if spare == 0 || c.points <= 2 {
		for range c.points {
			copy(point, corner)
			for k := 0; k < dimensions && spare > 0; k++ {
				along := (axis + k) % dimensions
				point[along] |= t.tails.read(t.depth - int(halved[along]))
			}
			t.emit(point)
		}
		t.cells, t.corners, t.halved = t.cells[:last], t.corners[:last*dimensions], t.halved[:last*dimensions]
		return true
	}
	low := c.points/2 - int(t.imbalance(bits.Len(uint(c.points))-1))
	if low < 0 {
		return false
	}
	if 2*low != c.points && t.sides.read(1) == 0 {
		low = c.points - low
	}
	halved[axis]++
	t.cells[last] = cell{low, axis}
	if low == c.points {
		return true
	}
	if low > 0 {
		t.cells, t.corners, t.halved = append(t.cells, cell{}), append(t.corners, corner...), append(t.halved, halved...)
		last++
	}
	t.cells[last] = cell{c.points - low, axis}
	t.corners[last*dimensions+axis] |= 1 << (spare - 1)
	return true
}

func (t *tree) axisOf(c cell, halved []uint8) int {
	if !t.chooseAxes {
		return (c.lastAxis + 1) % len(halved)
	}
	if c.points >= 64 {
		return int(t.axes.read(4))
	}
	longest := 0
	for axis, times := range halved {
		if times < halved[longest] {
			longest = axis
		}
	}
	return longest
}

func (t *tree) emit(point []uint32) {
	for i := range t.columns {
		c := &t.columns[i]
		for _, coordinate := range point[:c.Components] {
			c.numbers = append(c.numbers, int32(coordinate))
		}
		point = point[c.Components:]
	}
}
