package simplify

import (
	"math"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// A part is the triangles of one mesh. They are joined wherever their vertices meet, whatever their materials.
type part struct {
	sheets []*sheet
	// places are where nodes show it. Errors are weighed in `space`, which turns and scales it as the largest does.
	places []place
	space  matrix
	joints []joint

	firstPoint, endPoint int32
	size                 float64 // the diagonal of its box
	spacing              float64 // about the length of an edge of the result
	tolerance            float64 // the greatest mean squared error that a collapse may leave
}

type place struct {
	linear matrix
	origin vec
}

// A sheet is one geometry of a part.
type sheet struct {
	*scene.Geometry
	part *part
	// faceted says that every triangle has its own plane's normal. Those normals are made anew afterwards.
	faceted                    bool
	firstTriangle, endTriangle int
	remaining                  int
	extent                     float64   // its area in square metres
	uvScales                   []float64 // by channel: what one unit of a UV set is in it, or 0
}

// partsOf gives a geometry that several meshes share to the first.
func partsOf(s *scene.Scene) []*part {
	var parts []*part
	owners := map[*scene.Geometry]*part{}
	worlds := s.Worlds()
	rig := newRig(s, worlds)
	for _, node := range s.Nodes() {
		if node.Mesh == nil {
			continue
		}
		world := worlds[node]
		if skin := node.Skin; skin != nil {
			world = worlds[skin.Joints[0]].Mul(skin.InverseBinds[0])
		}
		var at place
		at.linear, at.origin = split(world)
		own, shown := &part{space: identity}, map[*part]bool{}
		for _, primitive := range node.Mesh.Primitives {
			g := primitive.Geometry
			if g.Mode != scene.Triangles || g.IndexCount() < 3 {
				continue
			}
			if owners[g] == nil {
				owners[g], own.sheets = own, append(own.sheets, &sheet{Geometry: g, part: own})
			}
			if p := owners[g]; !shown[p] {
				shown[p] = true
				p.showAt(at)
			}
		}
		if len(own.sheets) > 0 {
			own.joints, parts = rig.jointsOf(node.Skin), append(parts, own)
		}
	}
	return parts
}

func (p *part) showAt(at place) {
	// A node of no size is usually hidden until a clip shows it.
	volume := math.Abs(at.linear.determinant())
	if volume > 1e-30 && volume < 1e30 && (len(p.places) == 0 || volume > math.Abs(p.space.determinant())) {
		p.space = at.linear
	}
	p.places = append(p.places, at)
}

// diagonal measures the part's box in a space.
func (p *part) diagonal(space *matrix) float64 {
	var low, high vec
	for i, sh := range p.sheets {
		positions := sh.Values(scene.Position, 0)
		for vertex := range sh.VertexCount() {
			at := space.apply(vecAt(positions, vertex))
			if i == 0 && vertex == 0 {
				low, high = at, at
			}
			low, high = vec{min(low.x, at.x), min(low.y, at.y), min(low.z, at.z)}, vec{max(high.x, at.x), max(high.y, at.y), max(high.z, at.z)}
		}
	}
	return high.sub(low).length()
}

// corners returns the places of a triangle's corners in the sheet's own space.
func corners(positions []float32, triangle []uint32) (a, b, c vec) {
	return vecAt(positions, int(triangle[0])), vecAt(positions, int(triangle[1])), vecAt(positions, int(triangle[2]))
}

// facing is the normal of a triangle, times twice its area.
func facing(a, b, c vec) vec { return b.sub(a).cross(c.sub(a)) }

func (sh *sheet) isFaceted() bool {
	normals, positions := sh.Values(scene.Normal, 0), sh.Values(scene.Position, 0)
	if normals == nil || sh.Stream(scene.Tangent, 0) != nil {
		return false
	}
	for _, target := range sh.Targets {
		if target.Normals != nil {
			return false
		}
	}
	// The two halves of a bent quad share one normal, and a sliver's may be anything.
	askew := 0
	for at := 0; at+3 <= len(sh.Indices); at += 3 {
		a, b, c := corners(normals, sh.Indices[at:])
		if a.dot(b) < 0.99999 || a.dot(c) < 0.99999 {
			return false
		}
		if face := facing(corners(positions, sh.Indices[at:])); a.dot(face) < 0.9*face.length() {
			askew++
		}
	}
	return askew <= len(sh.Indices)/3/20
}
