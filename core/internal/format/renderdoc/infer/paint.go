package infer

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// leastIntegerUV tells fixed-point UVs from a texture that is tiled a whole number of times.
const leastIntegerUV = 100

func isByteColor(a *attribute) bool {
	return a.width() >= 3 && a.whole && a.within(0, 255) && (a.high[3] == 255 && !a.varies[3] || a.says == color && !a.within(0, 1))
}

// hasRole reports whether the user gave the attribute a set of this kind.
func (a *attribute) hasRole(kind string) bool { return stem(a.role) == kind }

// findColors takes what is named as a colour, and what looks like nothing else.
func (m *mapping) findColors() {
	var candidates []candidate
	for _, a := range m.attributes {
		if m.repeatsInput(a, candidates) || !a.hasRole("color") && !a.free() {
			continue
		}
		if why := whyColor(a, len(candidates) == 0); why != "" {
			candidates = append(candidates, candidate{a, a.says == color, why})
		}
	}
	m.colors = m.assignSets("color", maxColorSets, candidates)
}

// repeatsInput reports whether an attribute is of a VS Output whose VS Input has the kind already.
func (m *mapping) repeatsInput(a *attribute, found []candidate) bool {
	if a == m.clip() {
		return true
	}
	repeats := a.isOutput && len(found) > 0 && !found[0].isOutput
	if repeats && a.role == "" {
		a.explainOnce("Only what the VS Input lacks is taken from the VS Output.")
	}
	return repeats
}

// whyColor returns the evidence that an attribute is a colour, or "".
func whyColor(a *attribute, isFirst bool) diag.Template {
	if a.width() < 3 || a.says == instance || a.says == offset {
		return ""
	}
	// Primary colours have unit length.
	isDirection := a.encoding != nil && !a.whole && !a.constant()
	switch {
	case a.says == color && a.constant():
		// A disabled attribute reads as black, and would hide the model.
		if isFirst && a.within(0, 255) && a.high.xyz().Length() > 0 {
			return "Its name says so."
		}
	case a.says == color && (a.within(-0.1, math.Inf(1)) || a.isOutput):
		return "Its name says so."
	case a.constant() || isDirection || a.says == joints || a.says == weights:
	case isByteColor(a) || a.says == unknown && a.whole && a.within(0, 255) && slices.Max(a.high[:]) > 200:
		return "Its values are whole numbers up to 255."
	case a.inByteSteps() && (a.says != texCoord || a.width() == 4):
		return "Its values lie in 0 to 1, in steps of 1/255."
	case a.within(0, 1) && a.width() == 4 && a.low[3] == 1 && a.varies[2]:
		return "Its values lie in 0 to 1, and the fourth is always 1."
	case a.within(0, 1) && a.width() == 3 && a.varies[2] && (a.says != texCoord || !a.isOutput && stem(a.name) == "texcoord"):
		return "It has three values in 0 to 1 that are no direction."
	}
	return ""
}

// colorValues returns a colour set in 0 to 1, and its width. One or two components are grey, or red and green.
func colorValues(a *attribute) ([]float32, int) {
	width := max(a.width(), 3)
	source := a
	if a.width() == 1 {
		source = &attribute{values: a.values, stride: a.stride, columns: slices.Repeat(a.columns, 3)}
	}
	values := source.gather(width)
	if a.whole && !a.within(0, 1) {
		rescale(values, 1, 1/fullWeight(a), 0)
	}
	return values, width
}

// looksLikeUV reports whether an attribute's first two components could be texture coordinates.
func looksLikeUV(a *attribute) bool {
	if a.width() < 2 || !a.varies[0] && !a.varies[1] {
		return false
	}
	switch a.says {
	case texCoord:
		return true
	case instance, offset, joints, weights:
		return false
	case position:
		if a.isOutput {
			return false
		}
	}
	// Small whole numbers are more likely indices, unless they are the corners of a quad.
	return !a.whole || a.within(0, 1) || hasIntegerUVs(a)
}

func hasIntegerUVs(a *attribute) bool { return a.whole && !a.within(-leastIntegerUV, leastIntegerUV) }

// uvParts returns the UV sets that an attribute holds.
func (m *mapping) uvParts(a *attribute) []*attribute {
	// Shaders pass any vector on under the name of a texture coordinate.
	trusted := a.says == texCoord && (!a.isOutput || stem(a.name) != "texcoord" && stem(a.name) != "vs_texcoord")
	isVector := a.varies[2] && !a.varies[3] || a.encoding != nil && !a.whole && a.varies[2]
	switch {
	case a.width() == 2:
		return []*attribute{a}
	case a.width() == 4 && slices.Contains(a.parts, m.place.attribute):
		return []*attribute{a.part("zw")}
	case a.width() < 2 || a.says != texCoord && a.says != unknown:
		return nil
	case isVector && (!trusted || a.encoding != nil) || a.isOutput && m.holdsPosition(a):
		return nil
	case a.width() == 3:
		return []*attribute{a.part("xy")}
	case a.width() == 4 && (a.says == texCoord || !sumsToOne(a)):
		return []*attribute{a.part("xy"), a.part("zw")}
	}
	return nil
}

// holdsPosition reports whether an output is a position on the screen or in space, with something else in w.
func (m *mapping) holdsPosition(a *attribute) bool {
	return copiesClip(a, m.clip()) || m.unprojectedScore(a) > 0
}

// findUVs takes every pair of numbers that is left, those with a telling name first.
func (m *mapping) findUVs() {
	var candidates []candidate
	for _, a := range m.attributes {
		isOpen := len(a.sample) > 0 && (a.role == "" || a.hasRole("uv"))
		if !isOpen || m.repeatsInput(a, candidates) {
			continue
		}
		for _, part := range m.uvParts(a) {
			if !looksLikeUV(part) || !part.hasRole("uv") && a.overlapsUsedPart(part) {
				continue
			}
			c := candidate{part, a.says == texCoord, "Its name says so."}
			if !c.evident {
				c.why = "It is a pair of numbers that changes across the mesh."
			}
			if part != a && a.width() == 4 {
				c.why = "It is one half of four numbers that are no colour or direction."
			}
			candidates = append(candidates, c)
		}
	}
	order.Stable(candidates, func(a, b candidate) int { return cmp.Compare(uvRank(a.attribute), uvRank(b.attribute)) })
	m.uvs = m.assignSets("uv", maxUVSets, candidates)
}

func (a *attribute) overlapsUsedPart(part *attribute) bool {
	return slices.ContainsFunc(a.parts, func(used *attribute) bool {
		return used.role != "" && slices.ContainsFunc(used.columns, func(column int) bool { return slices.Contains(part.columns, column) })
	})
}

// uvRank puts named sets first, in the order of their numbers: OpenGL lists attributes in any order.
func uvRank(a *attribute) int {
	if a.says != texCoord {
		return math.MaxInt32
	}
	name, _, _ := strings.Cut(a.name, ".xy")
	return numberOf(strings.TrimSuffix(name, ".zw"))
}

// uvValues returns a UV set as glTF has it.
func (m *mapping) uvValues(a *attribute, flip bool) []float32 {
	values, scale := a.gather(2), 1.0
	switch {
	case m.options.UVScale != 0 && (hasIntegerUVs(a) || !slices.ContainsFunc(m.uvs, hasIntegerUVs)):
		scale = m.options.UVScale
	case hasIntegerUVs(a):
		steps := 1.0
		for steps < largest(values) {
			steps *= 2
		}
		scale = 1 / steps
		text := strconv.FormatFloat(scale, 'f', -1, 64)
		m.log.Guess("uv-scale", "uvScale", text, "The integers of %s were divided by %g, which brings them into 0 to 1.", a.name, steps)
		m.log.Warn("integer-uvs", 1, "The UVs in %s are integers that the shader scales by a factor which is not in the file; %s was assumed. If textures do not fit, set %v.",
			a.name, text, diag.Flag("uvScale"))
	}
	rescale(values, 2, scale, 0)
	if flip {
		rescale(values[1:], 2, -scale, 1)
	} else {
		rescale(values[1:], 2, scale, 0)
	}
	return values
}

// largest returns the greatest size among the finite values.
func largest(values []float32) (size float64) {
	for _, x := range values {
		if abs := math.Abs(float64(x)); abs > size && abs <= math.MaxFloat32 {
			size = abs
		}
	}
	return size
}

// rescale turns every stride-th value x into x*factor + shift.
func rescale(values []float32, stride int, factor, shift float64) {
	if factor == 1 && shift == 0 {
		return
	}
	for block := range slices.Chunk(values, blockSize*stride) {
		rescaleBlock(block, stride, factor, shift)
	}
}

//go:noinline
func rescaleBlock(values []float32, stride int, factor, shift float64) {
	for i := 0; i < len(values); i += stride {
		values[i] = float32(float64(float64(values[i])*factor) + shift)
	}
}
