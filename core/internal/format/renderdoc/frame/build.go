package frame

import (
	"fmt"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const sampledTriangles = 16

// A rigid mesh is a shape's geometry, for all its appearances.
type rigid struct {
	// asDrawn has the corners of its triangles in the order of the draw.
	asDrawn *scene.Geometry
	// facing is 1 if that order goes counter-clockwise around the normals, -1 if clockwise, and 0 if they do not tell.
	facing float64
	// sides has the geometry with its corners as drawn and reversed, once a node shows it so.
	sides map[bool]*scene.Geometry
}

type meshKey struct {
	geometry *scene.Geometry
	material *scene.Material
}

// nodeOf returns a draw's node, with a child for each instance if it has several; or nil if it shows nothing.
func (r *reader) nodeOf(d *draw, instances []*instance, c *camera) (*scene.Node, error) {
	name := fmt.Sprint("draw_", d.Event)
	var nodes []*scene.Node
	for i, in := range instances {
		node := scene.NewNode(fmt.Sprint(name, "_", i))
		g, err := r.place(in, c, node)
		if isEmpty(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		key := meshKey{g, r.materialOf(d, g)}
		if r.meshes[key] == nil {
			r.meshes[key] = &scene.Mesh{Name: name, Primitives: []*scene.Primitive{{Geometry: g, Material: key.material}}}
		}
		node.Mesh, nodes = r.meshes[key], append(nodes, node)
	}
	if len(nodes) == 0 {
		return nil, nil
	}
	node := nodes[0]
	if len(nodes) > 1 {
		node = scene.NewNode(name)
		node.Children = nodes
	}
	node.Name, node.Extras = name, map[string]any{"event": float64(d.Event)}
	return node, nil
}

// place sets the node's transform, and returns the geometry to show there.
func (r *reader) place(in *instance, c *camera, node *scene.Node) (*scene.Geometry, error) {
	d := in.draw
	// Whether the faces that are seen go clockwise, once the picture is the right way up.
	clockwise := d.FrontCCW == (d.Cull == "Front") != c.flipped
	if in.pose == nil {
		return r.posed(in, c, clockwise)
	}
	transform, ok := in.pose.transform(c.space, c.leftHanded)
	if !ok {
		return r.posed(in, c, clockwise)
	}
	m, err := r.rigidOf(in)
	if err != nil {
		return nil, err
	}
	// A mirroring node turns the winding itself.
	reversed := clockwise != (transform.Determinant() < 0)
	if byNormals := m.facing < 0; m.facing != 0 && !in.roles.HasComputedNormals() && byNormals != reversed {
		if d.Cull == noCull {
			reversed = byNormals
		} else if in.pose.rank == 2 {
			transform, _ = in.pose.transform(c.space, !c.leftHanded)
			reversed = byNormals
		}
	}
	node.Translation, node.Rotation, node.Scale = transform.Decompose()
	return m.side(reversed, in.roles.HasComputedNormals()), nil
}

func (r *reader) rigidOf(in *instance) (*rigid, error) {
	if r.rigids[in.key] == nil {
		g, err := r.geometry(in, slices.Clone(in.positions))
		if err != nil {
			return nil, err
		}
		// Where there are indices, the program has welded the vertices already.
		if in.output.Indices == nil || len(g.Indices) < len(in.rows) {
			mesh.Weld(g)
		}
		r.rigids[in.key] = &rigid{g, facing(g), map[bool]*scene.Geometry{}}
	}
	return r.rigids[in.key], nil
}

func (r *reader) geometry(in *instance, positions []float32) (*scene.Geometry, error) {
	if r.valuesLeft -= int64(len(in.rows) + len(in.firstRows)*4*len(in.roles.Uses())); r.valuesLeft < 0 {
		return nil, errTooLarge()
	}
	values, err := in.values(in.firstRows)
	if err != nil {
		return nil, err
	}
	// RenderDoc saves OpenGL's images upside down from how they are stored.
	flipV := r.options.FlipV == "yes" || r.options.FlipV != "no" && r.API == openGL
	return in.roles.Build(in.rows, positions, values, flipV)
}

// side returns the geometry with one winding. Nearly all meshes are only ever seen with one, which needs no copy.
func (m *rigid) side(reversed, computedNormals bool) *scene.Geometry {
	if m.sides[reversed] == nil {
		g, turn := m.asDrawn, reversed
		if other := m.sides[!reversed]; other != nil {
			g, turn = &scene.Geometry{Mode: other.Mode, Indices: slices.Clone(other.Indices)}, true
			for _, stream := range other.Streams {
				stream.Values = slices.Clone(stream.Values)
				g.Streams = append(g.Streams, stream)
			}
		}
		m.sides[reversed] = g
		orient(g, turn, computedNormals)
	}
	return m.sides[reversed]
}

// orient reverses the triangles if asked to. Normals that were fitted to the faces follow them.
func orient(g *scene.Geometry, reverse, computedNormals bool) {
	if reverse {
		mesh.FlipWinding(g)
	}
	if computedNormals && facing(g) < 0 {
		for _, values := range [][]float32{g.Values(scene.Normal, 0), g.Values(scene.Tangent, 0)} {
			for i := range values {
				values[i] = -values[i]
			}
		}
	}
}

// facing is 1 if the triangles go counter-clockwise around their normals, -1 if clockwise, and else 0.
func facing(g *scene.Geometry) float64 {
	positions, normals, count := g.Values(scene.Position, 0), g.Values(scene.Normal, 0), len(g.Indices)/3
	if normals == nil || g.Mode != scene.Triangles {
		return 0
	}
	var sum float64
	n := min(count, sampledTriangles)
	for i := range n {
		corners := g.Indices[3*(i*count/n):]
		u, v := edges(positions, corners)
		sum += u.Cross(v).Normalize().Dot(vmath.At(normals, int(corners[0])))
	}
	return points(math.Abs(sum) > 0.3*float64(n), sign(sum > 0))
}

func edges(positions []float32, corners []uint32) (u, v vmath.Vec3) {
	a := vmath.At(positions, int(corners[0]))
	return vmath.At(positions, int(corners[1])).Sub(a), vmath.At(positions, int(corners[2])).Sub(a)
}
