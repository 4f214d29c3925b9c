package draco

import "math"

// uvPredictor expects a triangle to have the same shape in the texture as in space. That leaves two places
// for its third corner, one on each side of the known edge.
type uvPredictor struct {
	*order
	positions *positions
	numbers   []int32
	sides     []bool // taken from the end
	ranOut    bool
}

func (d *decoder) predictUVs(numbers []int32, o *order) {
	count := d.fixed(4)
	if count > uint32(len(o.corners)) {
		d.damaged(partAttributes)
		return
	}
	p := uvPredictor{order: o, positions: d.positions, numbers: numbers, sides: make([]bool, count)}
	same, side := d.readFlags(), true
	for i := range p.sides {
		side = side == same.next()
		p.sides[i] = side
	}
	w := d.readWrap()
	for value := range o.corners {
		u, v := p.predict(int32(value))
		numbers[2*value], numbers[2*value+1] = w.correct(int32(u), numbers[2*value]), w.correct(int32(v), numbers[2*value+1])
	}
	if p.ranOut {
		d.damaged(partAttributes)
	}
}

func (p *uvPredictor) uv(value int32) (u, v int64) {
	return int64(p.numbers[2*int(value)]), int64(p.numbers[2*int(value)+1])
}

func (p *uvPredictor) predict(value int32) (u, v int64) {
	c := p.corners[value]
	from, to := p.valueAt(next(c)), p.valueAt(previous(c))
	switch {
	case value == 0:
		return 0, 0
	case from >= value:
		return p.uv(value - 1)
	case to >= value:
		return p.uv(from)
	}
	u, v = p.uv(from)
	du, dv := p.uv(to)
	du, dv = du-u, dv-v
	x, y, z := p.positions.at(next(c))
	ex, ey, ez := p.positions.at(previous(c))
	ex, ey, ez = ex-x, ey-y, ez-z
	edge := ex*ex + ey*ey + ez*ez
	if edge == 0 || du == 0 && dv == 0 {
		return u, v
	}
	if len(p.sides) == 0 {
		p.ranOut = true
		return 0, 0
	}
	// The tip's distances along and from the edge are both kept times the edge's length, to stay whole.
	tx, ty, tz := p.positions.at(c)
	tx, ty, tz = tx-x, ty-y, tz-z
	along := tx*ex + ty*ey + tz*ez
	tx, ty, tz = tx-quotient(ex*along, edge), ty-quotient(ey*along, edge), tz-quotient(ez*along, edge)
	away := wholeRoot(uint64((tx*tx + ty*ty + tz*tz) * edge))
	last := len(p.sides) - 1
	if !p.sides[last] {
		away = -away
	}
	p.sides = p.sides[:last]
	return quotient(u*edge+du*along+dv*away, edge), quotient(v*edge+dv*along-du*away, edge)
}

// wholeRoot is the square root, rounded down.
func wholeRoot(square uint64) int64 {
	root := uint64(min(int64(2*math.Sqrt(float64(int64(square>>2))))+1, math.MaxUint32))
	for root*root > square {
		root--
	}
	return int64(root)
}
