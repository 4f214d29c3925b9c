package repair

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

func repairTransform(node *scene.Node, log *diag.Log) {
	var limits limiter
	limits.clampAll(node.Translation[:], -largest, largest, 0)
	limits.clampAll(node.Scale[:], -largest, largest, 1)
	warnOfNonFinite(limits.count, node.Name, log)
	if node.Rotation != vmath.NoRotation {
		if !(math.Abs(node.Rotation.Dot(node.Rotation)-1) < 2*roundingError) {
			warnOfRotations(1, node.Name, log)
		}
		node.Rotation = node.Rotation.Normalize()
	}
}

func warnOfRotations(count int, owner string, log *diag.Log) {
	log.WarnAbout("rotation-length", count, owner, "Rotations of {} were not unit quaternions, and were normalised or reset.")
}
