package enginemesh

import (
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// fillNormals gives corners without a normal that of their triangle, as a glTF viewer would.
func fillNormals(corners *scene.Geometry) {
	positions, normals := corners.Values(scene.Position, 0), corners.Values(scene.Normal, 0)
	for corner := range len(normals) / 3 {
		if vmath.At(normals, corner) == (vmath.Vec3{}) {
			first := corner - corner%3
			a, b, c := vmath.At(positions, first), vmath.At(positions, first+1), vmath.At(positions, first+2)
			normal := b.Sub(a).Cross(c.Sub(a)).Normalize()
			if normal == (vmath.Vec3{}) {
				normal[1] = 1 // A shader that normalises zero gets NaN.
			}
			normal.Put(normals[3*corner:])
		}
	}
}
