package plain

import "github.com/meshferry/meshferry/core/internal/base/vmath"

// FromSRGB turns one sRGB colour, whose channels run from 0 to 1, into a linear one.
func FromSRGB(color vmath.Vec3) vmath.Vec3 {
	rgba := [4]float32{3: 1}
	color.Put(rgba[:])
	return vmath.At(Colors(rgba[:], 1).Values, 0)
}
