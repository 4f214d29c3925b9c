package retarget

import (
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A copier carries a clip's own keys to a skeleton that is the same but for its unit and axes.
type copier struct {
	*match
	// The character's bone offsets over the clip file's: in the world, and in the parent bone's own space.
	sizeRatio, offsetRatio float64
	sameProportions        bool
	measured               []*scene.Node // the bones that those come from
	// keepsLengths leaves out keys that only repeat the clip file's own offsets, where the proportions differ.
	keepsLengths bool
	// turn takes the axes of the character's bones to the clip file's; sameAxes says that it fits.
	turn     vmath.Mat4
	sameAxes bool
}

func newCopier(m *match) *copier {
	c := &copier{match: m}
	c.measure()
	return c
}

// measure compares the offsets between bones, which hardly depend on the pose that a file was saved in.
func (m *copier) measure() {
	var sizes, offsets []float64
	for _, bone := range m.from.bones {
		parent, partner := m.from.parents[bone], m.partners[bone]
		// The offset of a bone without a bone above it is where the character stands, not a length.
		if partner == nil || m.from.parents[parent] == nil || m.partners[parent] != m.to.parents[partner] {
			continue
		}
		own, other := m.from.worlds[parent], m.to.worlds[m.partners[parent]]
		size := other.Direction(partner.Translation).Length() / own.Direction(bone.Translation).Length()
		if offset := partner.Translation.Length() / bone.Translation.Length(); isRatio(size) && isRatio(offset) {
			sizes, offsets, m.measured = append(sizes, size), append(offsets, offset), append(m.measured, bone)
		}
	}
	m.findTurn(m.measured)
	m.sizeRatio, m.offsetRatio = median(sizes), median(offsets)
	differing := 0
	for _, offset := range offsets {
		if ratio := offset / m.offsetRatio; ratio < 0.99 || ratio > 1.01 {
			differing++
		}
	}
	m.sameProportions = differing*4 <= len(offsets)
}

func isRatio(x float64) bool { return x > 1e-6 && x < 1e6 }

// median is 1 when there are no ratios, or when they differ from it only by rounding.
func median(ratios []float64) float64 {
	if len(ratios) == 0 {
		return 1
	}
	if middle := slices.Sorted(slices.Values(ratios))[len(ratios)/2]; middle < 0.9999 || middle > 1.0001 {
		return middle
	}
	return 1
}
