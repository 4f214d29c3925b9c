package repair

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func repairCamera(node *scene.Node, log *diag.Log) {
	c := node.Camera
	if c == nil {
		return
	}
	var limits limiter
	if c.Orthographic {
		limits.require(&c.XMag, c.XMag != 0, 1)
		limits.require(&c.YMag, c.YMag != 0, 1)
		limits.require(&c.Near, c.Near >= 0 && c.Near < largest/4, 0)
		limits.require(&c.Far, c.Far > c.Near, max(2*c.Near, 1000))
	} else {
		limits.require(&c.YFov, c.YFov > 0 && c.YFov < math.Pi, math.Pi/4)
		limits.require(&c.Aspect, c.Aspect >= 0, 0)
		limits.require(&c.Near, c.Near > 0, 0.01)
		limits.require(&c.Far, c.Far == 0 || c.Far > c.Near, 0)
	}
	log.WarnAbout("camera-reset", limits.count, node.Name,
		"The view size or clipping planes of camera {} are not possible in glTF, and were given usual values.")
	repairExtras(&c.Extras, node.Name, log)
}
