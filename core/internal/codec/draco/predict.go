package draco

import "github.com/meshferry/meshferry/core/internal/diag"

// What predicts a value. The stream holds only corrections.
const (
	byNothing        = -2
	byPrevious       = 0
	byParallelogram  = 1
	byParallelograms = 4
	byTriangleShape  = 5
	byFaceNormals    = 6
)

// How a correction applies to a prediction.
const (
	wrapped      = 1
	onOctahedron = 3
)

// positions are the quantized positions, which predict UVs and normals.
type positions struct {
	vertex []int32    // by corner
	xyz    [][3]int32 // by vertex
}

func positionsOf(o *order, numbers []int32) *positions {
	p := &positions{o.vertex, make([][3]int32, len(o.valueOf))}
	for v := 1; v < len(p.xyz); v++ {
		at := 3 * int(o.valueOf[v])
		p.xyz[v][0], p.xyz[v][1], p.xyz[v][2] = numbers[at], numbers[at+1], numbers[at+2]
	}
	return p
}

// quotient divides by a positive number. Go's signed 64-bit division is a call in WebAssembly.
func quotient(n, by int64) int64 {
	sign := n >> 63
	return int64(uint64(n^sign-sign)/uint64(by)) ^ sign - sign
}

type vector [3]int64

func (p *positions) at(c int32) (x, y, z int64) {
	xyz := &p.xyz[p.vertex[c]]
	return int64(xyz[0]), int64(xyz[1]), int64(xyz[2])
}

// readPredicted returns the numbers of an attribute with `count` values.
func (d *decoder) readPredicted(c *column, count int, o *order) []int32 {
	width, transform := c.Components, wrapped
	if c.coding == asOctahedral {
		width, transform = 2, onOctahedron
	}
	scheme := int(int8(d.byte()))
	if scheme != byNothing && d.byte() != transform {
		d.unknownScheme()
	}
	var numbers []int32
	if d.byte() != 0 {
		numbers = d.readNumbers(count, width)
	} else {
		numbers = d.readPlain(count*width, d.byte())
	}
	needsPositions := scheme == byTriangleShape || scheme == byFaceNormals
	switch {
	case d.err != nil:
	case scheme == byNothing:
		for i, number := range numbers {
			numbers[i] = unfold(number)
		}
	case scheme > byPrevious && o == nil, needsPositions && (d.positions == nil || width != 2):
		d.damaged(partAttributes)
	case transform == onOctahedron:
		d.predictNormals(numbers, scheme, o)
	case scheme == byPrevious:
		d.readWrap().afterPrevious(numbers, width)
	case scheme == byParallelogram:
		d.readWrap().afterParallelogram(numbers, width, o)
	case scheme == byParallelograms:
		d.predictByParallelograms(numbers, width, o)
	case scheme == byTriangleShape:
		d.predictUVs(numbers, o)
	default:
		d.unknownScheme()
	}
	return numbers
}

func (in *input) unknownScheme() {
	in.fail(diag.Unsupported("the Draco data predicts an attribute in a way that its version does not have; it may be damaged"))
}

// wrap is the range of an attribute's numbers. A correction may leave it at one end and come in at the other.
type wrap struct{ least, most int32 }

func (in *input) readWrap() wrap {
	w := wrap{int32(in.fixed(4)), int32(in.fixed(4))}
	if w.least > w.most {
		in.damaged(partAttributes)
	}
	return w
}

func (w wrap) correct(prediction, correction int32) int32 {
	value := min(max(prediction, w.least), w.most) + unfold(correction)
	if value > w.most {
		return value - (w.most - w.least + 1)
	}
	if value < w.least {
		return value + (w.most - w.least + 1)
	}
	return value
}

// afterPrevious predicts each value to be the one before it, and the first to be zero.
func (w wrap) afterPrevious(numbers []int32, width int) {
	for i, correction := range numbers {
		var prediction int32
		if i >= width {
			prediction = numbers[i-width]
		}
		numbers[i] = w.correct(prediction, correction)
	}
}

// across returns the values of the triangle across from a corner, the far one last, if all come before `value`.
func (o *order) across(c, value int32) (a, b, far int32, known bool) {
	other := o.opposite[c]
	if far = o.valueAt(other); far >= value {
		return 0, 0, 0, false
	}
	a, b = o.valueAt(next(other)), o.valueAt(previous(other))
	return a, b, far, a < value && b < value
}

func (w wrap) afterParallelogram(numbers []int32, width int, o *order) {
	if o.parallelograms == nil {
		o.parallelograms = make([][3]int32, len(o.corners))
		for from := 1; from < len(o.corners); from += block {
			o.findParallelograms(from, min(from+block, len(o.corners)))
		}
	}
	w.afterPrevious(numbers[:min(width, len(numbers))], width)
	for from := 1; from < len(o.corners); from += block {
		w.completeParallelograms(numbers, width, from, o.parallelograms[from:min(from+block, len(o.corners))])
	}
}

func (o *order) findParallelograms(from, to int) {
	for value := int32(from); value < int32(to); value++ {
		a, b, far, known := o.across(o.corners[value], value)
		if !known {
			a, b, far = value-1, 0, 0
		}
		o.parallelograms[value] = [3]int32{a, b, far}
	}
}

func (w wrap) completeParallelograms(numbers []int32, width, from int, parallelograms [][3]int32) {
	at := from * width
	for i := range parallelograms {
		p := &parallelograms[i]
		a, b, far := int(p[0])*width, int(p[1])*width, int(p[2])*width
		for k := range width {
			numbers[at] = w.correct(numbers[a+k]+numbers[b+k]-numbers[far+k], numbers[at])
			at++
		}
	}
}

const maxParallelograms = 4

// fanPredictor takes the mean of the parallelograms around a vertex, but for those that cross a crease.
type fanPredictor struct {
	*order
	wrap
	numbers []int32
	sum     []int32
	// Each number of parallelograms that a vertex may have has its own flags.
	creases [maxParallelograms]flags
	unread  [maxParallelograms]int
}

func (d *decoder) predictByParallelograms(numbers []int32, width int, o *order) {
	p := fanPredictor{order: o, numbers: numbers, sum: make([]int32, width)}
	for i := range p.creases {
		if p.unread[i] = d.count(); p.unread[i] > 0 {
			p.creases[i] = d.readFlags()
		}
	}
	p.wrap = d.readWrap()
	p.afterPrevious(numbers[:min(width, len(numbers))], width)
	for value := 1; value < len(o.corners); value++ {
		p.predict(int32(value))
	}
	if min(p.unread[0], p.unread[1], p.unread[2], p.unread[3]) < 0 {
		d.damaged(partAttributes)
	}
}

func (p *fanPredictor) predict(value int32) {
	var found [maxParallelograms][3]int32
	count, start, leftward := 0, p.corners[value], true
	for c := start; c >= firstCorner && count < maxParallelograms; {
		if a, b, far, known := p.across(c, value); known {
			found[count] = [3]int32{a, b, far}
			count++
		}
		if !leftward {
			c = p.right(c)
		} else if c = p.left(c); c == start {
			break
		} else if c < firstCorner {
			c, leftward = p.right(start), false
		}
	}
	numbers, sum, width, used := p.numbers, p.sum, len(p.sum), int32(0)
	for i := range count {
		if p.unread[count-1]--; p.creases[count-1].next() {
			continue
		}
		used++
		a, b, far := int(found[i][0])*width, int(found[i][1])*width, int(found[i][2])*width
		for k := range sum {
			sum[k] += numbers[a+k] + numbers[b+k] - numbers[far+k]
		}
	}
	at := int(value) * width
	for k, prediction := range sum {
		if used == 0 {
			prediction = numbers[at+k-width]
		} else if used > 1 {
			prediction = int32(quotient(int64(prediction), int64(used)))
		}
		numbers[at+k], sum[k] = p.correct(prediction, numbers[at+k]), 0
	}
}
