// Package edit has the passes that change a whole scene: its space, the corrections that options ask for,
// and the joining of several scenes into one.
package edit

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Rebase moves a scene into another space, leaving no corrective transform on any node. `axes` only swaps
// and negates axes, and scale is positive. When the axes mirror, faces stay outward.
func Rebase(s *scene.Scene, axes vmath.Mat4, scale float64) {
	if axes == vmath.Identity && scale == 1 {
		return
	}
	s.NoteTurn(axes)
	b := newBasis(axes, scale)
	for _, g := range s.Geometries() {
		b.geometry(g)
	}
	nodes := s.Nodes()
	for _, node := range nodes {
		node.Translation = b.points.vector(node.Translation)
		node.Scale = b.scales.vector(node.Scale)
		turned := b.rotations.vector(vmath.Vec3(node.Rotation[:3]))
		copy(node.Rotation[:], turned[:])
	}
	whole := axes.Mul(vmath.Scaling(scale))
	back, _ := whole.Inverse()
	for _, skin := range s.Skins() {
		for i, inverseBind := range skin.InverseBinds {
			skin.InverseBinds[i] = whole.Mul(inverseBind).Mul(back)
		}
	}
	for _, clip := range s.Clips {
		for _, channel := range clip.Channels {
			b.channel(channel)
		}
	}
	scaleLenses(nodes, scale)
	scaleVolumes(s, scale)
	aimLenses(s, nodes, axes)
}

// A shuffle takes each component from another, times a factor.
type shuffle struct {
	from   [3]int
	factor vmath.Vec3
}

// newShuffle does what the axes do, with each factor passed through `adjust`.
func newShuffle(axes vmath.Mat4, adjust func(sign float64) float64) (s shuffle) {
	for to := range 3 {
		for from := range 3 {
			if sign := axes[from*4+to]; sign != 0 {
				s.from[to], s.factor[to] = from, adjust(sign)
			}
		}
	}
	return s
}

func (s *shuffle) vector(v vmath.Vec3) vmath.Vec3 {
	// Adding 0 turns a negated zero into the plain one.
	return vmath.Vec3{v[s.from[0]]*s.factor[0] + 0, v[s.from[1]]*s.factor[1] + 0, v[s.from[2]]*s.factor[2] + 0}
}

// apply shuffles the first three of every `stride` values.
func (s *shuffle) apply(values []float32, stride int) {
	if *s == (shuffle{[3]int{0, 1, 2}, vmath.One}) {
		return
	}
	for block := range slices.Chunk(values, stride*2048) {
		s.applyToBlock(block, stride)
	}
}

func (s *shuffle) applyToBlock(values []float32, stride int) {
	i, j, k := s.from[0], s.from[1], s.from[2]
	x, y, z := s.factor[0], s.factor[1], s.factor[2]
	for v := values; len(v) >= stride; v = v[stride:] {
		v[0], v[1], v[2] = float32(float64(v[i])*x), float32(float64(v[j])*y), float32(float64(v[k])*z)
	}
}

// A basis is what a change of space does to each kind of quantity.
type basis struct {
	points, directions, rotations, scales shuffle
	mirrors                               bool
}

func newBasis(axes vmath.Mat4, scale float64) basis {
	handedness := axes.Determinant()
	return basis{
		points:     newShuffle(axes, func(sign float64) float64 { return sign * scale }),
		directions: newShuffle(axes, func(sign float64) float64 { return sign }),
		rotations:  newShuffle(axes, func(sign float64) float64 { return sign * handedness }),
		scales:     newShuffle(axes, math.Abs),
		mirrors:    handedness < 0,
	}
}

func (b *basis) geometry(g *scene.Geometry) {
	b.points.apply(g.Values(scene.Position, 0), 3)
	b.directions.apply(g.Values(scene.Normal, 0), 3)
	b.directions.apply(g.Values(scene.Tangent, 0), 4)
	for _, target := range g.Targets {
		b.points.apply(target.Positions, 3)
		b.directions.apply(target.Normals, 3)
		b.directions.apply(target.Tangents, 3)
	}
	if b.mirrors {
		mesh.FlipWinding(g)
		flipBitangents(g)
	}
}

func flipBitangents(g *scene.Geometry) {
	tangents := g.Values(scene.Tangent, 0)
	for i := 3; i < len(tangents); i += 4 {
		tangents[i] = -tangents[i]
	}
}

func (b *basis) channel(c *scene.Channel) {
	switch c.Path {
	case scene.TranslationPath:
		b.points.apply(c.Values, 3)
	case scene.RotationPath:
		b.rotations.apply(c.Values, 4)
	case scene.ScalePath:
		b.scales.apply(c.Values, 3)
	}
}

// scaleVolumes scales the lengths in materials, so that glass keeps its tint.
func scaleVolumes(s *scene.Scene, scale float64) {
	for _, material := range s.Materials() {
		volume := material.Extensions["KHR_materials_volume"]
		for _, key := range []string{"thicknessFactor", "attenuationDistance"} {
			if length, ok := volume[key].(float64); ok {
				volume[key] = length * scale
			}
		}
	}
}

// Reach returns the largest finite coordinate of any vertex or node, each in its own space.
func Reach(s *scene.Scene) (reach float64) {
	take := func(value float64) {
		if vmath.Finite(value) {
			reach = max(reach, math.Abs(value))
		}
	}
	for _, node := range s.Nodes() {
		for _, value := range node.Translation {
			take(value)
		}
	}
	for _, g := range s.Geometries() {
		for _, value := range g.Values(scene.Position, 0) {
			take(float64(value))
		}
	}
	return reach
}
