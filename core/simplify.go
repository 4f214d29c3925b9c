package core

import (
	"github.com/meshferry/meshferry/core/internal/pass/simplify"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// simplifyPass needs a repaired scene.
var simplifyPass = pass{
	wanted: func(c *conversion) bool { return c.options.Simplify > 0 && c.options.Simplify < 1 },
	run:    sure(func(c *conversion, s *scene.Scene) { simplify.Scene(s, c.options.Simplify, &c.log) }),
}
