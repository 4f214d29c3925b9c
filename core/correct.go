package core

import (
	"cmp"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// zToY is a quarter turn about X, which takes Z to Y and Y to -Z.
var zToY = vmath.Mat4{0: 1, 6: -1, 9: 1, 15: 1}

// correct applies the options that change geometry. The mirror's axis is one of the upright model.
func (c *conversion) correct(s *scene.Scene) {
	o := &c.options
	axes := vmath.Identity
	if o.Mirror != "" {
		axes[strings.Index("xyz", o.Mirror)*5] = -1
	}
	if o.Up == "z" {
		axes = axes.Mul(zToY)
	}
	edit.Rebase(s, axes, cmp.Or(o.Scale, 1))
	if o.FlipWinding {
		edit.FlipWinding(s)
	}
	if o.DoubleSided {
		edit.ShowBacks(s)
	}
	if o.MaxInfluences > 0 {
		edit.LimitInfluences(s, o.MaxInfluences, &c.log)
	}
}
