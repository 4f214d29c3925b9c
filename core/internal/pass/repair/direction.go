package repair

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// A squared length this close to 1 is left alone, so that sound data keeps its bits.
const unitTolerance = 1e-5

// normalize makes unit vectors of the first three of every `width` values. It counts those that were
// far from that, and those with no direction, which it sets to zero.
func normalize(values []float32, width int) (scaled, lost int) {
	scaled = inBlocks(values, func(block []float32) int {
		far := 0
		for ; len(block) >= 3; block = block[width:] {
			x, y, z := float64(block[0]), float64(block[1]), float64(block[2])
			squared := x*x + y*y + z*z
			if squared > 1-unitTolerance && squared < 1+unitTolerance {
				continue
			}
			length := math.Sqrt(squared)
			if !(length > 0 && length <= math.MaxFloat64) {
				clear(block[:3])
				lost++
				continue
			}
			if math.Abs(length-1) > roundingError {
				far++
			}
			block[0], block[1], block[2] = float32(x/length), float32(y/length), float32(z/length)
		}
		return far
	})
	return scaled, lost
}

func isZero(vector []float32) bool { return vector[0] == 0 && vector[1] == 0 && vector[2] == 0 }

func repairNormals(g *scene.Geometry, name string, log *diag.Log) {
	normals := g.Values(scene.Normal, 0)
	scaled, lost := normalize(normals, 3)
	log.WarnAbout("normal-length", scaled, name, "Normals of mesh {} were not of unit length, and were normalised.")
	if lost > 0 {
		rebuildNormals(g, normals)
		log.WarnAbout("normal-rebuilt", lost, name, "Normals of mesh {} were zero or not numbers, and were rebuilt from the faces.")
	}
}

// rebuildNormals gives each zero normal the mean of its faces, weighted by area, or else points it up.
func rebuildNormals(g *scene.Geometry, normals []float32) {
	positions, sums := g.Values(scene.Position, 0), make([]vmath.Vec3, len(normals)/3)
	if g.Mode == scene.Triangles {
		for face := range slices.Chunk(g.EnsureIndices(), 3) {
			a, b, c := vmath.At(positions, int(face[0])), vmath.At(positions, int(face[1])), vmath.At(positions, int(face[2]))
			area := b.Sub(a).Cross(c.Sub(a))
			for _, vertex := range face {
				sums[vertex] = sums[vertex].Add(area)
			}
		}
	}
	for vertex, sum := range sums {
		if normal := normals[3*vertex:]; isZero(normal) {
			if sum.Normalize().Put(normal); isZero(normal) {
				normal[1] = 1
			}
		}
	}
}

func repairTangents(g *scene.Geometry, name string, log *diag.Log) {
	tangents, normals := g.Values(scene.Tangent, 0), g.Values(scene.Normal, 0)
	scaled, lost := normalize(tangents, 4)
	log.WarnAbout("tangent-length", scaled, name, "Tangents of mesh {} were not of unit length, and were normalised.")
	log.WarnAbout("tangent-sign", inBlocks(tangents, snapSigns), name,
		"Tangents of mesh {} had a w other than 1 or -1, which was replaced by its sign.")
	if lost == 0 {
		return
	}
	for vertex := range len(tangents) / 4 {
		if tangent := tangents[4*vertex:]; isZero(tangent) {
			var normal vmath.Vec3
			if normals != nil {
				normal = vmath.At(normals, vertex)
			}
			normal.Perpendicular().Put(tangent)
		}
	}
	log.WarnAbout("tangent-rebuilt", lost, name,
		"Tangents of mesh {} were zero or not numbers, and were set at a right angle to their normals. A normal map may look wrong there.")
}

func snapSigns(tangents []float32) int {
	far := 0
	for i := 3; i < len(tangents); i += 4 {
		w, sign := tangents[i], float32(1)
		if w < 0 {
			sign = -1
		}
		if !(w-sign < roundingError && sign-w < roundingError) {
			far++
		}
		tangents[i] = sign
	}
	return far
}
