package core

import (
	"cmp"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// zToY is a quarter turn about X, which takes Z to Y and Y to -Z.
var zToY = vmath.Mat4{0: 1, 6: -1, 9: 1, 15: 1}

// Viewers square lengths, and past this the square is no float32.
const longestLength = 1e18

// changeSpace scales, turns and mirrors. The mirror's axis is one of the upright model.
func (c *conversion) changeSpace(s *scene.Scene) error {
	o := &c.options
	axes := vmath.Identity
	if o.Mirror != "" {
		axes[strings.Index("xyz", o.Mirror)*5] = -1
	}
	if o.Up == "z" {
		axes = axes.Mul(zToY)
	}
	scale := cmp.Or(o.Scale, 1)
	if reach := edit.Reach(s) * scale; scale > 1 && reach > longestLength || scale < 1 && reach > 0 && reach < 1/longestLength {
		return diag.Errorf(diag.CodeBadOption, "%v would give the model coordinates of %.3g, and 32-bit numbers serve only from %g to %g",
			diag.Flag("scale", o.Scale), reach, 1/longestLength, longestLength)
	}
	edit.Rebase(s, axes, scale)
	return nil
}

// turnsV tells whether V is to be the other way than the reader gives it. A capture's reader has the option
// already, since its default depends on the graphics API.
func (c *conversion) turnsV(source string) bool {
	from := c.readerOf[source]
	return from.name != csvFormat && from.name != frameFormat && c.options.FlipV == map[bool]string{true: "no", false: "yes"}[from.flipsV]
}

func (c *conversion) flipV(part edit.Part) {
	if c.turnsV(part.File) {
		edit.FlipV(part.Scene)
	}
}
