package core

import (
	"cmp"
	"slices"

	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/pass/repair"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A pass changes the scene between reading and writing.
type pass struct {
	// wanted tells whether an option asks for the pass. When none is wanted, glTF is repacked without a scene.
	wanted func(c *conversion) bool
	// always says that every scene needs the pass, wanted or not.
	always bool
	// runOnPart is for each source's scene, before they are combined, and run for the whole.
	runOnPart func(c *conversion, part edit.Part)
	run       func(c *conversion, s *scene.Scene) error
}

// passes run in this order.
var passes = []pass{
	{wanted: func(c *conversion) bool { return slices.ContainsFunc(c.model.Sources, c.turnsV) }, runOnPart: (*conversion).flipV},
	{
		wanted: func(c *conversion) bool {
			return cmp.Or(c.options.Scale, 1) != 1 || c.options.Up == "z" || c.options.Mirror != ""
		},
		run: (*conversion).changeSpace,
	},
	{wanted: func(c *conversion) bool { return len(c.options.Clip) > 0 }, run: (*conversion).cutClips},
	{wanted: func(c *conversion) bool { return c.options.InPlace }, run: sure((*conversion).holdInPlace)},
	{wanted: func(c *conversion) bool { return c.options.FlipWinding }, run: bare(edit.FlipWinding)},
	{wanted: func(c *conversion) bool { return c.options.DoubleSided }, run: bare(edit.ShowBacks)},
	{
		wanted: func(c *conversion) bool { return c.options.MaxInfluences > 0 },
		run:    sure(func(c *conversion, s *scene.Scene) { edit.LimitInfluences(s, c.options.MaxInfluences, &c.log) }),
	},
	{wanted: func(c *conversion) bool { return len(c.options.Texture) > 0 }, run: (*conversion).applyTextureOption},
	{wanted: func(c *conversion) bool { return c.options.MaxTextureSize > 0 }, always: true, run: (*conversion).bakeImages},
	{
		wanted: func(c *conversion) bool { return c.options.Rebuild }, always: true,
		run: sure(func(c *conversion, s *scene.Scene) { repair.Scene(s, &c.log) }),
	},
	weighPass,
	simplifyPass,
	recodePass,
	optimizePass,
}

// sure adapts a pass that cannot fail, and bare one that needs only the scene.
func sure(run func(*conversion, *scene.Scene)) func(*conversion, *scene.Scene) error {
	return func(c *conversion, s *scene.Scene) error {
		run(c, s)
		return nil
	}
}

func bare(run func(*scene.Scene)) func(*conversion, *scene.Scene) error {
	return sure(func(_ *conversion, s *scene.Scene) { run(s) })
}
