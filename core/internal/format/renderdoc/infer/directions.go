package infer

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// findNormal looks for the directions that stand upright on the faces, and takes the winding from them.
func (m *mapping) findNormal() {
	a, isChosen := m.chosen["normal"]
	if !isChosen {
		a = m.best(m.normalScore)
	}
	if a == nil {
		return
	}
	var fit float64
	m.normal, fit = m.asNormal(a)
	signed, size := m.normal.alignment(m.faces)
	m.clockwise = signed < -0.25 && signed < -size/3
	how := m.normal.remarks()
	if m.normal.turn != nil {
		how = append(how, diag.Say("It is in another space than the positions, so it was turned to fit the faces."))
	}
	switch {
	case isChosen:
		a.reason = append(a.reason, how...)
	case a.says == normal:
		m.assign(a, "normal", how == nil, diag.Say("Its name says so."), how...)
	case len(m.faces) == 0:
		m.assign(a, "normal", false, diag.Say("Its values are unit vectors."), how...)
	default:
		m.assign(a, "normal", false, diag.Say("It stands upright on the faces (mean cosine %.2f).", fit), how...)
	}
}

// asNormal returns the reading of an attribute that fits the faces best, and how well, from 0 to 1.
func (m *mapping) asNormal(a *attribute) (best direction, fit float64) {
	best = direction{attribute: a, code: plain}
	for i, d := range readings(a) {
		if f := m.upright(&d); i == 0 || f > fit+0.02 {
			best, fit = d, f
		}
	}
	if !a.isOutput || a.encoding == nil && a.says != normal {
		return best, fit
	}
	turned := best
	if turned.turn = best.bestTurn(m.faces); turned.turn == nil {
		return best, fit
	}
	// The opposite vectors fit as well with the other winding. An object's transform is taken not to mirror it,
	// but a camera's space may, and then the faces are taken to look outward.
	if m.place.unprojected && bulge(m.faces) < 0 || !m.place.unprojected && turned.turn.Determinant() < 0 {
		*turned.turn = vmath.Scaling(-1).Mul(*turned.turn)
	}
	if f := m.upright(&turned); f > max(fit+0.02, 0.85) {
		return turned, f
	}
	return best, fit
}

// upright also counts normals that fit faces of both windings, as those of two-sided leaves do.
func (m *mapping) upright(d *direction) float64 {
	signed, size := d.alignment(m.faces)
	return max(math.Abs(signed), 2*size-1)
}

func (m *mapping) normalScore(a *attribute) float64 {
	named, unit := a.says == normal, a.encoding != nil
	if a == m.clip() || a.says == offset || a.width() < 2 || a.low.xyz() == a.high.xyz() && a.low.xyz() == (vmath.Vec3{}) {
		return 0
	}
	otherSpace := a.isOutput && (m.place.unprojected || !m.place.isOutput)
	if len(m.faces) == 0 {
		anonymous := (a.says == unknown || a.says == texCoord) && !a.constant() && !a.whole && !sumsToOne(a)
		return bonus(unit && !otherSpace && (named || anonymous), 1+bonus(named, 1)+bonus(a.width() == 3, 0.5))
	}
	_, fit := m.asNormal(a)
	if fit < m.leastFit(a, otherSpace) {
		return 0
	}
	return 1 + fit + bonus(named, 0.4) + bonus(unit, 0.2) - bonus(a.isOutput, 0.5) - bonus(sumsToOne(a) && a.width() == 4, 0.15)
}

// leastFit is how well an attribute must fit the faces to be their normal: the less else speaks for it, the better.
func (m *mapping) leastFit(a *attribute, otherSpace bool) float64 {
	const never = 2
	named, unit := a.says == normal, a.encoding != nil
	// On faces that look one way, any value that hardly changes can fit by chance.
	byChance := flatness(m.faces) > 0.7
	switch {
	case named && unit && !otherSpace:
		return 0
	case named:
		return 0.6
	case !unit && (byChance || a.says == position || len(m.faces) < 8):
		return never
	case !unit:
		return 0.9
	case (a.says == color || a.says == weights) && a.encoding == plain && a.within(0, 1):
		return never
	case a.constant() || a.whole && a.within(0, 1):
		return 0.98
	case a.says != unknown && a.says != texCoord || a.isOutput:
		return 0.8
	}
	return 0.45
}

// findTangent looks for directions at right angles to the normals. The UVs tell them from bitangents.
func (m *mapping) findTangent() {
	a, isChosen := m.chosen["tangent"]
	if !isChosen && m.normal.attribute != nil {
		a = m.best(m.tangentScore)
	}
	if a == nil {
		return
	}
	m.tangent = m.asTangent(a)
	switch how := m.tangent.remarks(); {
	case isChosen:
		a.reason = append(a.reason, how...)
	case a.says == tangent:
		m.assign(a, "tangent", how == nil, diag.Say("Its name says so."), how...)
	default:
		m.assign(a, "tangent", false, diag.Say("Its values are unit vectors at right angles to the normals."), how...)
	}
}

func (m *mapping) asTangent(a *attribute) direction {
	d := readings(a)[0]
	if a.isOutput {
		d.turn = m.normal.turn
	}
	return d
}

// slant returns the mean size of the cosine between two directions.
func slant(a, b *direction) float64 {
	count := a.vertices()
	n := min(count, sampledVertices)
	var sum float64
	for i := range n {
		vertex := uint32(spread(i, n, count))
		sum += math.Abs(a.vector(vertex).Dot(b.vector(vertex)))
	}
	return ratio(sum, n)
}

func (m *mapping) tangentScore(a *attribute) float64 {
	named := a.says == tangent
	if a.width() < 3 || a.isOutput != m.normal.isOutput || a.says == bitangent || a.says == offset {
		return 0
	}
	if a.encoding == nil && (!named || a.constant()) {
		return 0
	}
	d := m.asTangent(a)
	lean := slant(&d, &m.normal)
	if lean > 0.15+bonus(named, 0.7) {
		return 0
	}
	var alongU float64
	uv := m.likelyUV()
	if uv != nil {
		alongU = d.alongU(m.faces, uv)
	}
	// Pure red, or all weight on one joint, is a unit vector too, and on a flat mesh lies along it.
	if !named && a.encoding == plain && a.within(0, 1) && (a.says == color || sumsToOne(a) || alongU < 0.9) {
		return 0
	}
	return 1 - lean + alongU + bonus(named, 1.5) + bonus(d.hasSign(), 0.3)
}

// likelyUV returns what will be the first UV set, or nil.
func (m *mapping) likelyUV() *attribute {
	if a := m.chosen["uv0"]; a != nil {
		return a
	}
	return m.best(func(a *attribute) float64 {
		return bonus(looksLikeUV(a) && (a.width() == 2 || a.encoding == nil && a.says == texCoord), 1)
	})
}

// signSource returns a function that gives the sign of a vertex's bitangent.
func (m *mapping) signSource() func(vertex uint32) float64 {
	n, t := &m.normal, &m.tangent
	fourth := func(d *direction) func(uint32) float64 {
		if d.code == plain && d.width() == 4 {
			return func(vertex uint32) float64 { return float64(d.values[int(vertex)*d.stride+d.columns[3]]) }
		}
		return func(vertex uint32) float64 { return d.code.decode(d.at(vertex))[3] }
	}
	if n.attribute == nil {
		return fourth(t)
	}
	// Unreal keeps the sign with the normal, and anything with the tangent.
	if n.hasSign() && (engineOf(m.attributes) == "unreal" || !t.varies[3] && n.varies[3]) {
		return fourth(n)
	}
	if t.hasSign() {
		return fourth(t)
	}
	third := slices.IndexFunc(m.attributes, func(a *attribute) bool {
		if !a.free() || a.encoding == nil || a.isOutput != t.isOutput {
			return false
		}
		b := m.asTangent(a)
		return slant(&b, n) < 0.3 && slant(&b, t) < 0.5
	})
	if third >= 0 {
		b := m.asTangent(m.attributes[third])
		b.explain("It is the bitangent, of which glTF keeps only the sign.")
		return func(vertex uint32) float64 { return n.vector(vertex).Cross(t.vector(vertex)).Dot(b.vector(vertex)) }
	}
	if n.hasSign() {
		return fourth(n)
	}
	return func(uint32) float64 { return 1 }
}

// vectors returns unit vectors, `width` values apart. Values that are not finite stay so.
func (d *direction) vectors(width int) []float32 {
	values := d.gather(width)
	for block := range slices.Chunk(values, blockSize*width) {
		if d.code != plain || d.turn != nil {
			d.decodeBlock(block, width)
		}
		normalizeBlock(block, width)
	}
	return values
}

func (d *direction) decodeBlock(values []float32, width int) {
	for ; len(values) > 0; values = values[width:] {
		v := d.code.decode(value{float64(values[0]), float64(values[1]), float64(values[2])}).xyz()
		if d.turn != nil {
			v = d.turn.Direction(v)
		}
		v.Put(values)
	}
}

//go:noinline
func normalizeBlock(values []float32, width int) {
	for i := 0; i+2 < len(values); i += width {
		x, y, z := float64(values[i]), float64(values[i+1]), float64(values[i+2])
		// What is only off by the printed digits is left as the file has it.
		if square := x*x + y*y + z*z; square > 0 && (square < 1-1e-4 || square > 1+1e-4) {
			factor := 1 / math.Sqrt(square)
			values[i], values[i+1], values[i+2] = float32(x*factor), float32(y*factor), float32(z*factor)
		}
	}
}

// tangents returns four values for each vertex.
func (m *mapping) tangents() []float32 {
	values, signOf := m.tangent.vectors(4), m.signSource()
	mirrored := m.tangent.turn != nil && m.tangent.turn.Determinant() < 0
	for from := 0; from < m.vertices; from += blockSize {
		putSigns(values, from, min(from+blockSize, m.vertices), signOf, mirrored)
	}
	return values
}

//go:noinline
func putSigns(tangents []float32, from, to int, signOf func(uint32) float64, mirrored bool) {
	for vertex := from; vertex < to; vertex++ {
		tangents[vertex*4+3] = 1
		if signOf(uint32(vertex)) < 0 != mirrored {
			tangents[vertex*4+3] = -1
		}
	}
}
