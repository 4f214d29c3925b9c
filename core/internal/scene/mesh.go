package scene

import "slices"

// Mesh is geometry that any number of nodes may show.
type Mesh struct {
	Name       string
	Primitives []*Primitive
	// TargetNames and Weights are empty, or have one entry for each target of every primitive.
	TargetNames []string
	Weights     []float32
	Extras      any
}

// Mode is what a primitive's indices describe. Readers turn strips, fans and loops into lists.
type Mode int

// The modes.
const (
	Triangles Mode = iota
	Lines
	Points
)

// Corners returns the number of indices in one triangle, line or point.
func (m Mode) Corners() int { return 3 - int(m) }

// Primitive is geometry drawn with one material.
type Primitive struct {
	*Geometry
	Material *Material // nil is the viewer's default
	// Mappings give the materials that replace Material in some of the scene's variants.
	Mappings []Mapping
	Extras   any
}

// Variant is a named look of a model, such as one of the colours that a chair is sold in.
type Variant struct {
	Name   string
	Extras any
}

// Mapping is the material of a primitive in one variant.
type Mapping struct {
	Variant  *Variant
	Material *Material
}

// Materials lists the primitive's own material, if it has one, and those of its variants.
func (p *Primitive) Materials() []*Material { return p.appendMaterials(nil) }

func (p *Primitive) appendMaterials(materials []*Material) []*Material {
	if p.Material != nil {
		materials = append(materials, p.Material)
	}
	for _, mapping := range p.Mappings {
		materials = append(materials, mapping.Material)
	}
	return materials
}

// Geometry is a set of vertices and their indices. Primitives that differ only in material share one;
// two geometries never share a slice, so a pass may edit each in place.
type Geometry struct {
	Mode    Mode
	Streams []Stream // one is the Position
	Indices []uint32 // nil takes the vertices in order
	Targets []Target
	// Faces says which triangles were one polygon in the source; nil means that each was its own. A pass that
	// drops or reorders triangles sets it to nil.
	Faces []FaceRun
}

// FaceRun is a number of consecutive polygons that have the same number of consecutive triangles each.
type FaceRun struct{ Count, Triangles int32 }

// Semantic is the meaning of a stream.
type Semantic int

// The semantics, with the width of their streams.
const (
	Position Semantic = iota // 3
	Normal                   // 3
	Tangent                  // 4; w is the sign of the bitangent
	TexCoord                 // 2
	Color                    // 3 or 4, linear
	Joints                   // 4, whole numbers that index Skin.Joints
	Weights                  // 4
	Custom                   // 1 to 4
)

// Allows tells whether a stream of the semantic may have a width.
func (s Semantic) Allows(width int) bool {
	least := [...]int{Position: 3, Normal: 3, Tangent: 4, TexCoord: 2, Color: 3, Joints: 4, Weights: 4, Custom: 1}[s]
	return width == least || (s == Color || s == Custom) && width > least && width <= 4
}

// Stream is one attribute of every vertex. The sets of a semantic, such as UV sets, count in stream order.
type Stream struct {
	Semantic Semantic
	Width    int
	Values   []float32
	Name     string // of a Custom stream, with its leading underscore
	Storage  Storage
}

// Target is a morph target: offsets that are added to some of the vertices.
type Target struct {
	// Vertices lists, in rising order, the vertices that the offsets are for. The others stay.
	Vertices []uint32
	// Each is nil or has three values per listed vertex.
	Positions, Normals, Tangents []float32
}

// Offsets lists the target's offsets by the semantic that they move.
func (t *Target) Offsets() [3]*[]float32 {
	return [3]*[]float32{Position: &t.Positions, Normal: &t.Normals, Tangent: &t.Tangents}
}

// Stream returns the set-th stream of a semantic, or nil.
func (g *Geometry) Stream(semantic Semantic, set int) *Stream {
	for i := range g.Streams {
		if g.Streams[i].Semantic == semantic {
			if set == 0 {
				return &g.Streams[i]
			}
			set--
		}
	}
	return nil
}

// Values returns the values of the set-th stream of a semantic, or nil.
func (g *Geometry) Values(semantic Semantic, set int) []float32 {
	if stream := g.Stream(semantic, set); stream != nil {
		return stream.Values
	}
	return nil
}

// Sets counts the streams of a semantic.
func (g *Geometry) Sets(semantic Semantic) int {
	sets := 0
	for i := range g.Streams {
		if g.Streams[i].Semantic == semantic {
			sets++
		}
	}
	return sets
}

// VertexCount counts the vertices, used or not.
func (g *Geometry) VertexCount() int { return len(g.Values(Position, 0)) / 3 }

// IndexCount counts the corners of all triangles, lines or points.
func (g *Geometry) IndexCount() int {
	if g.Indices == nil {
		return g.VertexCount()
	}
	return len(g.Indices)
}

// EnsureIndices spells out the indices of a geometry that has none, and returns them.
func (g *Geometry) EnsureIndices() []uint32 {
	if g.Indices == nil {
		g.Indices = make([]uint32, g.VertexCount())
		for i := range g.Indices {
			g.Indices[i] = uint32(i)
		}
	}
	return g.Indices
}

// Clone returns a copy that shares no slice with the geometry.
func (g *Geometry) Clone() *Geometry {
	clone := &Geometry{g.Mode, slices.Clone(g.Streams), slices.Clone(g.Indices), slices.Clone(g.Targets), slices.Clone(g.Faces)}
	for i := range clone.Streams {
		clone.Streams[i].Values = slices.Clone(g.Streams[i].Values)
	}
	for i, t := range g.Targets {
		clone.Targets[i] = Target{slices.Clone(t.Vertices), slices.Clone(t.Positions), slices.Clone(t.Normals), slices.Clone(t.Tangents)}
	}
	return clone
}
