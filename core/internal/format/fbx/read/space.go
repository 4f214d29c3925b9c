package read

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// A space says how the file's coordinates become glTF's.
type space struct {
	axes   vmath.Mat4
	metres float64 // in one unit of the file
	// folded is the scale that most roots have only to convert units. It is taken off them, and joins the unit.
	folded float64
}

const centimetre = 0.01

func (r *reader) readSpace() {
	r.space.metres = r.Settings.Number("UnitScaleFactor", 0) * centimetre
	if !(r.space.metres > 1e-12 && r.space.metres < 1e12) {
		r.space.metres = centimetre
		r.log.Guess("fbx-unit", "scale", "1", "The file states no unit, so it was read as centimetres. If the size is wrong, set %v.",
			diag.Flag("scale"))
	}
	var stated bool
	if r.space.axes, stated = r.statedAxes(); !stated {
		r.space.axes = vmath.Identity
		r.log.Guess("fbx-axes", "up", "y", "The file states no usable axes, so Y was taken as up. If the model lies on its back, set %v.",
			diag.Flag("up", "z"))
	}
	r.foldRootScales()
}

func (r *reader) statedAxes() (vmath.Mat4, bool) {
	axes := vmath.Mat4{15: 1}
	for row, name := range []string{"CoordAxis", "UpAxis", "FrontAxis"} {
		axis := r.Settings.Number(name, -1)
		if axis != 0 && axis != 1 && axis != 2 {
			return axes, false
		}
		axes[int(axis)*4+row] = math.Copysign(1, r.Settings.Number(name+"Sign", 1))
	}
	return axes, axes.Determinant() != 0
}

// foldRootScales finds for each root the scale that only converts units, to be baked into all below it.
func (r *reader) foldRootScales() {
	var roots []*node
	nearerHundred := 0
	for _, n := range r.nodes {
		if n.parent == nil {
			roots = append(roots, n)
			if s := n.rest[scaling]; math.Abs(s[0]*s[1]*s[2]) > 1000 {
				nearerHundred++
			}
		}
	}
	// By default Blender writes centimetres, by multiplying the scale of every root by 100.
	usual := 1.0
	if r.isFromBlender() && r.space.metres == centimetre && 2*nearerHundred >= len(roots) {
		usual = 100
	}
	votes := map[float64]int{}
	r.space.folded = 1
	for _, root := range roots {
		root.folded = usual
		for _, factor := range []float64{1, 100, 0.01, 1 / r.space.metres} {
			if root.rest[scaling].Scale(1/factor).Sub(vmath.One).Length() < 1e-4 {
				root.folded = factor
				break
			}
		}
		if votes[root.folded]++; votes[root.folded] > votes[r.space.folded] {
			r.space.folded = root.folded
		}
	}
	for _, n := range r.nodes {
		if n.parent == nil {
			n.inner, n.outer = n.folded/r.space.folded, 1/r.space.folded
		} else {
			n.inner, n.outer, n.folded = n.parent.inner, n.parent.inner, 1
		}
	}
}

func scaleMatrix(factor float64) vmath.Mat4 {
	return vmath.Mat4{0: factor, 5: factor, 10: factor, 15: 1}
}
