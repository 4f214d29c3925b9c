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

	dimensions  int
	cells       []cell // still to be decoded
	axesOfCells []extent
	points      []int32
}

type extent struct{ start, halved uint32 }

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
	t := tree{depth: d.checked(d.fixed(4)), chooseAxes: effort == 6}
	for _, c := range columns {
		t.dimensions += c.Components
	}
	if points := d.checked(d.fixed(4)); effort > 6 || t.depth > 32 || points != d.mesh.Points {
		d.damaged(partAttributes)
	}
	if !d.afford(t.dimensions*t.depth+1, 8*t.dimensions) || !d.afford(d.mesh.Points, 8*t.dimensions) {
		return
	}
	if d.mesh.Points > 0 {
		t.imbalance = d.readImbalances(effort)
		t.tails, t.axes, t.sides = d.readWordBits(), d.readWordBits(), d.readWordBits()
		if d.err != nil || !t.decode(d.mesh.Points) {
			d.damaged(partAttributes)
		}
	}
	first := 0
	for i := range columns {
		c := &columns[i]
		c.numbers = t.column(first, c.Components)
		if first += c.Components; c.Type == Float32 {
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

func (t *tree) decode(points int) bool {
	// A cell may wait at every level of the tree.
	t.cells = append(make([]cell, 0, t.dimensions*t.depth+1), cell{points: points})
	t.axesOfCells = make([]extent, cap(t.cells)*t.dimensions)
	t.points = make([]int32, 0, points*t.dimensions)
	for len(t.cells) > 0 {
		if !t.descend() || t.tails.ranOut() || t.axes.ranOut() || t.sides.ranOut() {
			return false
		}
	}
	return true
}

// descend halves the last cell, and goes on with its upper half, until that can be replaced by its points.
func (t *tree) descend() bool {
	last, dimensions := len(t.cells)-1, t.dimensions
	c, extents := t.cells[last], t.axesOfCells[last*dimensions:][:dimensions]
	t.cells = t.cells[:last]
	for {
		axis := t.axisOf(c, extents)
		if axis >= dimensions {
			return false
		}
		spare := t.depth - int(extents[axis].halved)
		if spare == 0 || c.points <= 2 {
			t.addPoints(c.points, extents, axis, spare > 0)
			return true
		}
		low := c.points/2 - int(t.imbalance(bits.Len(uint(c.points))-1))
		if low < 0 {
			return false
		}
		if 2*low != c.points && t.sides.read(1) == 0 {
			low = c.points - low
		}
		extents[axis].halved++
		if c.lastAxis = axis; low == c.points {
			continue
		}
		if low > 0 {
			t.cells = append(t.cells, cell{low, axis})
			upper := t.axesOfCells[len(t.cells)*dimensions:][:dimensions]
			copy(upper, extents)
			extents = upper
		}
		c.points -= low
		extents[axis].start |= 1 << uint(spare-1)
	}
}

func (t *tree) addPoints(count int, extents []extent, axis int, hasTails bool) {
	for range count {
		t.points = t.points[:len(t.points)+len(extents)]
		point := t.points[len(t.points)-len(extents):]
		for range extents {
			e := extents[axis]
			if hasTails {
				e.start |= t.tails.read(t.depth - int(e.halved))
			}
			point[axis] = int32(e.start)
			if axis++; axis == len(extents) {
				axis = 0
			}
		}
	}
}

func (t *tree) axisOf(c cell, extents []extent) int {
	if !t.chooseAxes {
		return (c.lastAxis + 1) % len(extents)
	}
	if c.points >= 64 {
		return int(t.axes.read(4))
	}
	longest := 0
	for axis := range extents {
		if extents[axis].halved < extents[longest].halved {
			longest = axis
		}
	}
	return longest
}

// column returns some neighbouring coordinates of every point.
func (t *tree) column(first, width int) []int32 {
	numbers := make([]int32, 0, len(t.points)/t.dimensions*width)
	for at := first; at < len(t.points); at += t.dimensions {
		for k := range width {
			numbers = append(numbers, t.points[at+k])
		}
	}
	return numbers
}
