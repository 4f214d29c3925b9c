package draco

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/diag"
)

// How the values of an attribute are coded.
const (
	asStored = iota
	asIntegers
	asQuantized
	asOctahedral
)

const positionRole = 0

// A column is an attribute while it is decoded.
type column struct {
	Attribute
	role, coding int
	numbers      []int32 // in the order of its group
}

// A group is attributes whose values are in the same order.
type group struct {
	order   *order // nil for that of the points
	columns []column
}

func (d *decoder) readAttributes(inTree bool) {
	groups := make([]group, d.byte())
	if d.surface != nil {
		for i := range groups {
			groups[i].order = d.readOrder()
		}
	}
	for i := range groups {
		groups[i].columns = d.readColumns(inTree)
	}
	if len(groups) == 0 {
		d.damaged(partAttributes)
	}
	for _, g := range groups {
		if d.err != nil {
			return
		}
		if inTree {
			d.readTree(g.columns)
		} else {
			d.readGroup(g)
		}
	}
}

func (d *decoder) readOrder() *order {
	layer, hasSeams, traversal := int(int8(d.byte())), d.byte() != 0, d.byte()
	if layer >= len(d.layers) || hasSeams && layer < 0 || traversal > bestPredictedFirst {
		d.damaged(partAttributes)
	}
	if d.err != nil {
		return nil
	}
	s := d.surface
	if hasSeams {
		s = d.layers[layer]
	}
	if s.orders[traversal] == nil && !d.afford(len(s.border), 24) {
		return nil
	}
	return s.orderBy(traversal)
}

func (d *decoder) readColumns(inTree bool) []column {
	count := d.count()
	if count == 0 {
		d.damaged(partAttributes)
	}
	if !d.has(count, 5) {
		return nil
	}
	columns := make([]column, count)
	for i := range columns {
		c := &columns[i]
		c.role, c.Type, c.Components, c.Normalized, c.ID = d.byte(), Type(d.byte()), d.byte(), d.byte() != 0, int(d.varint())
		if c.Type.size() == 0 {
			d.fail(diag.Unsupported("the Draco data has an attribute of type %d, which glTF does not have", c.Type))
		} else if c.Components == 0 {
			d.damaged(partAttributes)
		}
		d.afford(d.mesh.Points, 4*c.Components)
	}
	for i := 0; i < count && !inTree; i++ {
		c := &columns[i]
		c.coding = d.byte()
		fits := c.coding == asStored || (c.coding == asIntegers) == (c.Type != Float32)
		if !fits || c.coding > asOctahedral || c.coding == asOctahedral && c.Components != 3 {
			d.damaged(partAttributes)
		}
	}
	return columns
}

// readGroup reads the numbers of all its attributes, and then what turns each one's numbers into its values.
func (d *decoder) readGroup(g group) {
	count := d.mesh.Points
	var valueOf []int32 // by point
	if g.order != nil {
		count, valueOf = len(g.order.corners), make([]int32, d.mesh.Points)
		for point, c := range d.pointCorner {
			valueOf[point] = g.order.valueAt(c)
		}
	}
	for i := range g.columns {
		c := &g.columns[i]
		if c.coding == asStored {
			c.numbers = d.readPlain(count*c.Components, c.Type.size())
			continue
		}
		c.numbers = d.readPredicted(c, count, g.order)
		if c.role == positionRole && c.Components == 3 && c.coding != asOctahedral && d.positions == nil && g.order != nil && d.afford(count, 12) {
			d.positions = positionsOf(g.order, c.numbers)
		}
	}
	for i := range g.columns {
		d.finish(&g.columns[i], valueOf)
	}
}

func (in *input) readPlain(count, size int) []int32 {
	if size < 1 || size > 4 {
		in.damaged(partAttributes)
	}
	if !in.has(count, size) || !in.afford(count, 4) {
		return nil
	}
	numbers := make([]int32, count)
	readWords(in, numbers, size)
	return numbers
}

// finish adds an attribute to the mesh. A nil valueOf says that its numbers are in the order of the points.
func (d *decoder) finish(c *column, valueOf []int32) {
	if d.err != nil {
		return
	}
	switch {
	case c.coding == asQuantized:
		c.Floats = d.dequantize(c, valueOf)
	case c.coding == asOctahedral:
		c.Floats = d.unitVectors(byPoint(c.numbers, 2, valueOf))
	case c.Type == Float32:
		c.Floats = make([]float32, d.mesh.Points*c.Components)
		for i, number := range byPoint(c.numbers, c.Components, valueOf) {
			c.Floats[i] = math.Float32frombits(uint32(number))
		}
	default:
		c.Ints = byPoint(c.numbers, c.Components, valueOf)
		narrow(c.Ints, c.Type)
	}
	d.mesh.Attributes = append(d.mesh.Attributes, c.Attribute)
	c.numbers = nil
}

func byPoint(numbers []int32, width int, valueOf []int32) []int32 {
	if valueOf == nil {
		return numbers
	}
	gathered := make([]int32, len(valueOf)*width)
	for point, value := range valueOf {
		for k, number := range numbers[int(value)*width:][:width] {
			gathered[point*width+k] = number
		}
	}
	return gathered
}

// narrow keeps the bits that a type has, and extends its sign.
func narrow(numbers []int32, t Type) {
	spare := uint(32-8*t.size()) & 31
	for i, number := range numbers {
		if t.signed() {
			numbers[i] = number << spare >> spare
		} else {
			numbers[i] = int32(uint32(number) << spare >> spare)
		}
	}
}

// dequantize reads the cube that a grid of numbers spans.
func (d *decoder) dequantize(c *column, valueOf []int32) []float32 {
	origin := make([]float32, c.Components)
	for k := range origin {
		origin[k] = d.float()
	}
	side, bits := d.float(), d.byte()
	if bits < 1 || bits > 30 {
		d.damaged(partAttributes)
		return nil
	}
	step := side / float32(int32(1)<<bits-1)
	values := make([]float32, d.mesh.Points*c.Components)
	for from := 0; from < d.mesh.Points; from += block {
		dequantizeBlock(values, c.numbers, valueOf, from, min(from+block, d.mesh.Points), origin, step)
	}
	return values
}

func dequantizeBlock(values []float32, numbers, valueOf []int32, from, to int, origin []float32, step float32) {
	width := len(origin)
	for point := from; point < to; point++ {
		value := point
		if valueOf != nil {
			value = int(valueOf[point])
		}
		source, target := numbers[value*width:][:width], values[point*width:][:width]
		for k, least := range origin {
			target[k] = float32(float32(source[k])*step) + least // The conversion forbids a fused multiply-add.
		}
	}
}
