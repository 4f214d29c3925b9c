package write

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/pass/flatten"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Instances share a geometry, unless it has a skin or blend shapes, which belong to it and not to them.
type geometryKey struct {
	mesh     *scene.Mesh
	role     role
	deformed *scene.Node
}

// A surface is the triangle primitives of a mesh, as the polygons of one geometry.
type surface struct {
	name       string
	geometries []*scene.Geometry
	patches    []flatten.Patch
	points     []flatten.Vertex
	slots      []uint32 // the material of each geometry

	vertexCount, cornerCount, faceCount int
}

func primitivesOf(m *model) []*scene.Primitive {
	return slices.DeleteFunc(slices.Clone(m.node.Mesh.Primitives), func(p *scene.Primitive) bool { return meshRole+role(p.Mode) != m.role })
}

func (w *writer) mesh(m *model) {
	node, primitives := m.node, primitivesOf(m)
	var materials []*scene.Material
	slots, slotOf := make([]uint32, len(primitives)), map[*scene.Material]uint32{}
	for i, p := range primitives {
		if _, known := slotOf[p.Material]; !known {
			slotOf[p.Material], materials = uint32(len(materials)), append(materials, p.Material)
		}
		slots[i] = slotOf[p.Material]
	}
	if len(materials) == 1 && materials[0] == nil {
		materials, slots = nil, nil
	}

	key := geometryKey{mesh: node.Mesh, role: meshRole}
	if node.Skin != nil || node.TargetCount() > 0 {
		key.deformed = node
	}
	if w.geometries[key] == 0 {
		// In glTF the node's own transform says which side is the front, even where it moves nothing.
		reversed := node.Skin != nil && (m.bound.Determinant() < 0) != (w.worlds[node].Determinant() < 0)
		s := newSurface(primitives, reversed)
		s.name, s.slots = cmp.Or(legalName(node.Mesh.Name), m.name), slots
		w.geometries[key] = w.geometry(s, node.Mesh)
		w.skin(m, s, w.geometries[key])
		w.blendShapes(node, s, w.geometries[key])
	}
	w.connect(w.geometries[key], m.id, "")
	for _, material := range materials {
		w.connect(w.material(material), m.id, "")
	}
}

func newSurface(primitives []*scene.Primitive, reversed bool) *surface {
	s := &surface{}
	for _, p := range primitives {
		g := p.Geometry
		if reversed {
			g = new(*g)
			g.Indices = slices.Clone(g.Indices)
			mesh.FlipWinding(g)
		}
		patch := flatten.Patch{Faces: flatten.FacesOf(g, math.MaxInt), Positions: g.Values(scene.Position, 0), Traits: traitsOf(g)}
		s.geometries, s.patches = append(s.geometries, g), append(s.patches, patch)
		s.vertexCount, s.cornerCount, s.faceCount = s.vertexCount+g.VertexCount(), s.cornerCount+len(patch.Corners), s.faceCount+patch.Count()
	}
	s.points = flatten.Stitch(s.patches)
	return s
}

// traitsOf keeps apart the vertices that a skin or a blend shape moves apart.
func traitsOf(g *scene.Geometry) []uint64 {
	if len(g.Targets) == 0 && g.Sets(scene.Weights) == 0 {
		return nil
	}
	traits := make([]uint64, g.VertexCount())
	for set := range g.Sets(scene.Weights) {
		joints := g.Values(scene.Joints, set)
		for i, weight := range g.Values(scene.Weights, set) {
			if weight > 0 {
				traits[i/4] += flatten.Mix(flatten.Mix(0, joints[i]), weight)
			}
		}
	}
	for number, target := range g.Targets {
		for i, vertex := range target.Vertices[:len(target.Positions)/3] {
			if offset := [3]float32(target.Positions[3*i:]); offset != [3]float32{} {
				traits[vertex] += flatten.Mix(flatten.Mix(flatten.Mix(uint64(number+1)<<32, offset[0]), offset[1]), offset[2])
			}
		}
	}
	return traits
}

// openGeometry starts the record of a mesh's polygons, lines or points.
func (w *writer) openGeometry(name, kind string, source *scene.Mesh) (id int64, record int) {
	id = w.newID()
	record = w.object("Geometry", id, name, "Geometry", kind)
	extras := []any{source.Extras}
	for _, p := range source.Primitives {
		extras = append(extras, p.Extras)
	}
	properties := w.open("Properties70")
	w.userProperties(extras...)
	w.close(properties)
	return id, record
}

func (w *writer) geometry(s *surface, source *scene.Mesh) int64 {
	id, record := w.openGeometry(s.name, "Mesh", source)
	w.leaf("Vertices", w.pack('d', appendEach(w.items(24*len(s.points)), len(s.points), func(items []byte, i int) []byte {
		return appendVector(items, vmath.At(s.patches[s.points[i].Patch].Positions, int(s.points[i].Index)).Scale(perMetre))
	})))
	corners := w.items(4 * s.cornerCount)
	for i := range s.patches {
		patch := &s.patches[i]
		corners = appendEach(corners, patch.Count(), func(items []byte, face int) []byte {
			vertices := patch.At(face)
			for _, vertex := range vertices[:len(vertices)-1] {
				items = le.AppendUint32(items, patch.Points[vertex])
			}
			return le.AppendUint32(items, ^patch.Points[vertices[len(vertices)-1]]) // The complement ends a polygon.
		})
	}
	w.leaf("PolygonVertexIndex", w.pack('i', corners))
	w.leaf("GeometryVersion", 124)
	w.layers(s)
	w.close(record)
	return id
}

// linesOrPoints writes lines as a geometry of their own kind, and points as a mesh without polygons.
func (w *writer) linesOrPoints(m *model) {
	key := geometryKey{mesh: m.node.Mesh, role: m.role}
	if w.geometries[key] == 0 {
		var positions []float64
		var path []uint32
		for _, p := range primitivesOf(m) {
			if len(p.Streams) > 1 || len(p.Targets) > 0 || p.Material != nil && p.Material.BaseColor != [4]float64{1, 1, 1, 1} {
				w.log.WarnAbout("fbx-plain-lines", 1, m.node.Name, "The lines and points of {} keep only their positions in an FBX "+
					"file. For their colours, use %v.", diag.Flag("format", "ply"))
			}
			faces := flatten.FacesOf(p.Geometry, 2)
			for i, value := range flatten.Gather(p.Geometry, faces.Corners).Values(scene.Position, 0) {
				if positions = append(positions, float64(value)*perMetre); i%6 == 5 {
					path = append(path, uint32(len(path)), ^uint32(len(path)+1))
				}
			}
		}
		id, record := w.openGeometry(m.name, kindOfRole[m.role], m.node.Mesh)
		if m.role == linesRole {
			w.leaf("Type", "Line")
			w.leaf("LineVersion", 100)
			w.doubles("Points", positions...)
			w.ints("PointsIndex", path...)
		} else {
			w.doubles("Vertices", positions...)
			w.leaf("GeometryVersion", 124)
		}
		w.close(record)
		w.geometries[key] = id
	}
	w.connect(w.geometries[key], m.id, "")
}
