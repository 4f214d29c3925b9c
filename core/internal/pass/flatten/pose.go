package flatten

import (
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Block is how many items a writer handles per call, since V8 optimises a WebAssembly function only between calls.
const Block = 2048

// InBlocks covers a range of items a block at a time. Inlining it would make the blocks one long loop again.
//
//go:noinline
func InBlocks(count int, run func(from, to int)) {
	for from := 0; from < count; from += Block {
		run(from, min(from+Block, count))
	}
}

// Past this distance, as with map coordinates, a float32 has steps of a centimetre.
const farAway = 1e5

// A Poser puts geometry where a viewer shows it at rest.
type Poser struct {
	worlds map[*scene.Node]vmath.Mat4
	// SkipNormals saves turning the normals, for a format that has none.
	SkipNormals bool
}

// NewPoser returns the poser of a scene.
func NewPoser(s *scene.Scene) *Poser { return &Poser{worlds: s.Worlds()} }

// Origin is what a writer must add to the posed positions of a node. It is zero unless the node is far away.
func (p *Poser) Origin(node *scene.Node) vmath.Vec3 {
	origin := p.worlds[node].Column(3)
	if deforms(node) || max(math.Abs(origin[0]), math.Abs(origin[1]), math.Abs(origin[2])) < farAway {
		return vmath.Vec3{}
	}
	return origin
}

func deforms(node *scene.Node) bool {
	return node.Skin != nil || slices.ContainsFunc(RestWeights(node), func(weight float32) bool { return weight != 0 })
}

// RestWeights returns the weight of each morph target of a node when no clip plays.
func RestWeights(node *scene.Node) []float32 {
	weights := make([]float32, node.TargetCount())
	if copy(weights, node.Weights) == 0 && node.Mesh != nil {
		copy(weights, node.Mesh.Weights)
	}
	return weights
}

// Pose returns a node's geometry in world space with its fronts outward, and with indices. Its tangents are not
// to be used. It shares all that did not change with the source, so it must not be edited.
func (p *Poser) Pose(node *scene.Node, g *scene.Geometry) *scene.Geometry {
	if deforms(node) {
		placed := mesh.Placed(g, node, p.worlds)
		placed.EnsureIndices()
		return placed
	}
	posed, world := *g, p.worlds[node]
	if world.Determinant() < 0 {
		posed.Indices = slices.Clone(g.Indices)
		mesh.FlipWinding(&posed)
	}
	posed.EnsureIndices()
	if p.Origin(node) != (vmath.Vec3{}) {
		world[12], world[13], world[14] = 0, 0, 0
	}
	if world == vmath.Identity {
		return &posed
	}
	posed.Streams = slices.Clone(g.Streams)
	transform(posed.Stream(scene.Position, 0), &world, movePoints)
	onlyMoves := [12]float64(world[:12]) == [12]float64(vmath.Identity[:12])
	if normals := posed.Stream(scene.Normal, 0); normals != nil && !onlyMoves && !p.SkipNormals {
		transform(normals, new(world.ForNormals()), turnNormals)
	}
	return &posed
}

func transform(stream *scene.Stream, m *vmath.Mat4, apply func(dst, src []float32, m *vmath.Mat4)) {
	source := stream.Values
	stream.Values = make([]float32, len(source))
	InBlocks(len(source)/3, func(from, to int) { apply(stream.Values[3*from:3*to], source[3*from:3*to], m) })
}

func movePoints(dst, src []float32, m *vmath.Mat4) {
	for ; len(src) >= 3 && len(dst) >= 3; src, dst = src[3:], dst[3:] {
		x, y, z := float64(src[0]), float64(src[1]), float64(src[2])
		dst[0] = float32(m[0]*x + m[4]*y + m[8]*z + m[12])
		dst[1] = float32(m[1]*x + m[5]*y + m[9]*z + m[13])
		dst[2] = float32(m[2]*x + m[6]*y + m[10]*z + m[14])
	}
}

func turnNormals(dst, src []float32, m *vmath.Mat4) {
	for ; len(src) >= 3 && len(dst) >= 3; src, dst = src[3:], dst[3:] {
		x, y, z := float64(src[0]), float64(src[1]), float64(src[2])
		x, y, z = m[0]*x+m[4]*y+m[8]*z, m[1]*x+m[5]*y+m[9]*z, m[2]*x+m[6]*y+m[10]*z
		if scale := 1 / math.Sqrt(x*x+y*y+z*z); scale <= math.MaxFloat64 {
			dst[0], dst[1], dst[2] = float32(x*scale), float32(y*scale), float32(z*scale)
		} else {
			dst[0], dst[1], dst[2] = src[0], src[1], src[2] // A scale of zero leaves no direction.
		}
	}
}

// Measure returns about how many bytes the pieces take when each is written out. It refuses a model that is empty,
// or whose instances would multiply past the memory there is.
func Measure(pieces []*Piece, noun diag.Template, bytesOf func(g *scene.Geometry) int) (int, error) {
	if len(pieces) == 0 {
		return 0, NothingToWrite(noun)
	}
	var size int64
	for _, p := range pieces {
		for _, g := range p.Geometries {
			size += int64(bytesOf(g))
		}
	}
	if size > diag.MaxFileBytes {
		return 0, diag.OverLimit("with every instance written out it would take about %d MiB, past the limit of 1 GiB. Use %v",
			size>>20, diag.Flag("format", "glb"))
	}
	return int(size), nil
}

// NothingToWrite refuses a model without any geometry that a format holds.
func NothingToWrite(noun diag.Template) error {
	return diag.Errorf(diag.CodeEmpty, "it has no triangles. %v would be empty; use %v", noun, diag.Flag("format", "glb"))
}
