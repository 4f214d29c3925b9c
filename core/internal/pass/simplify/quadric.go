package simplify

// A quadric is a weighted sum of squared linear functions of a place: xᵀAx + 2b·x + c. Each is kept relative
// to the point that owns it, which lets float32 suffice.
type quadric struct {
	xx, yy, zz, xy, xz, yz float32
	x, y, z, c             float32
	area                   float32
}

// addSquare adds weight × (slope·x)².
func (q *quadric) addSquare(slope vec, weight float64) {
	s := slope.times(weight)
	q.xx, q.yy, q.zz = q.xx+float32(s.x*slope.x), q.yy+float32(s.y*slope.y), q.zz+float32(s.z*slope.z)
	q.xy, q.xz, q.yz = q.xy+float32(s.x*slope.y), q.xz+float32(s.x*slope.z), q.yz+float32(s.y*slope.z)
}

func (q *quadric) add(o *quadric) {
	q.xx, q.yy, q.zz, q.xy, q.xz, q.yz = q.xx+o.xx, q.yy+o.yy, q.zz+o.zz, q.xy+o.xy, q.xz+o.xz, q.yz+o.yz
	q.x, q.y, q.z, q.c, q.area = q.x+o.x, q.y+o.y, q.z+o.z, q.c+o.c, q.area+o.area
}

// at returns the value at a place, and what b is for the same quadric around that place.
func (q *quadric) at(p vec) (value float64, bx, by, bz float64) {
	x, y, z, xy, xz, yz := float64(q.x), float64(q.y), float64(q.z), float64(q.xy), float64(q.xz), float64(q.yz)
	bx = x + mul(float64(q.xx), p.x) + mul(xy, p.y) + mul(xz, p.z)
	by = y + mul(xy, p.x) + mul(float64(q.yy), p.y) + mul(yz, p.z)
	bz = z + mul(xz, p.x) + mul(yz, p.y) + mul(float64(q.zz), p.z)
	return mul(bx+x, p.x) + mul(by+y, p.y) + mul(bz+z, p.z) + float64(q.c), bx, by, bz
}

// moveTo makes a place the origin.
func (q *quadric) moveTo(p vec) {
	c, x, y, z := q.at(p)
	q.c, q.x, q.y, q.z = float32(c), float32(x), float32(y), float32(z)
}

// A channel is one number of a wedge that should vary over the new surface as it did over the old, such as
// a texture's u. Over each old triangle it is linear. The wedge's quadric sums the squares of those functions
// and the channel sums the functions themselves, by area, which gives the error of any value at any place.
type channel struct {
	value           float32
	x, y, z, offset float32 // relative to the wedge's place and value
}

func (c *channel) slope() vec { return vec{float64(c.x), float64(c.y), float64(c.z)} }

// wedgeError returns the error of moving a wedge by a step and giving it the values of other channels.
// The first `kept` of its own stay as they are.
func wedgeError(q *quadric, own, other []channel, kept int, step vec) float64 {
	sum, _, _, _ := q.at(step)
	area := float64(q.area)
	for k := kept; k < len(own); k++ {
		c := &own[k]
		change := float64(other[k].value - c.value)
		expected := c.slope().dot(step) + float64(c.offset)
		sum += mul(change, mul(area, change)-expected-expected)
	}
	return max(sum, 0)
}

// moveWedge does what wedgeError weighs.
func moveWedge(q *quadric, own, other []channel, kept int, step vec) {
	sum := wedgeError(q, own, other, kept, step)
	q.moveTo(step)
	q.c = float32(sum)
	for k := range own {
		c := &own[k]
		c.offset += float32(c.slope().dot(step))
		if k >= kept {
			change := other[k].value - c.value
			q.x, q.y, q.z = q.x-float32(c.x*change), q.y-float32(c.y*change), q.z-float32(c.z*change)
			c.value, c.offset = other[k].value, c.offset-float32(q.area*change)
		}
	}
}
