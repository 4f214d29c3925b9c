package infer

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Roles are what the attributes of one draw were found to be. They serve for other draws of the same shader and
// layout, since finding them takes far longer than building a small mesh.
type Roles struct {
	m *mapping
	// Choices are the keys of Options.Column that this draw had an attribute for.
	Choices []string
	// dormant are the inputs that got no role and did not vary, so that another draw may tell more of them.
	dormant []*attribute
	// world is an output that holds the positions before projection, or nil.
	world *attribute
}

// Values gives the values of a draw's group, as Group.Values.
type Values func(group int) []float32

// Learn finds the roles in a draw that has both stages and a known topology. Its skin is not kept, as the outputs
// show the pose.
func (d *Draw) Learn(options Options, log *diag.Log) (*Roles, error) {
	// The caller knows the projection and the API; these only have to give the faces a likely shape.
	d.api, options.FOV, options.Aspect = "", assumedFOV, assumedAspect
	m := newMapping(d, options, log)
	m.options.Column = maps.Clone(options.Column)
	maps.DeleteFunc(m.options.Column, func(_, name string) bool {
		name = strings.TrimSpace(name)
		return m.find(name) == nil && !strings.EqualFold(name, "none")
	})
	r := &Roles{m: m, Choices: slices.Sorted(maps.Keys(m.options.Column)), world: m.best(m.unprojectedScore)}

	// What is wrong with this one draw is said when it is built.
	m.log = &diag.Log{File: log.File}
	if _, err := m.findRoles(); err != nil {
		return nil, err
	}
	log.Guesses, m.log = append(log.Guesses, m.log.Guesses...), log
	m.preferComputedUVs()
	if !m.place.isOutput {
		m.dropComputedColors()
	}
	for _, a := range m.attributes {
		if a.isOutput {
			for _, part := range slices.Concat(a.parts, []*attribute{a}) {
				part.explainOnce("It is an output that the mesh does not need.")
			}
		} else if a.role == "" && a.constant() {
			r.dormant = append(r.dormant, a)
		}
	}
	m.warnOfUnused()
	return r, nil
}

// preferComputedUVs takes the first UV set from an output that tiles, shifts or unpacks it, since that is what
// the textures are read with.
func (m *mapping) preferComputedUVs() {
	if _, isChosen := m.chosen["uv0"]; isChosen || len(m.uvs) == 0 || m.uvs[0].isOutput {
		return
	}
	stored := m.uvs[0]
	for _, a := range m.attributes {
		if !a.isOutput || a == m.clip() || a.role != "" || a.width() < 2 || a.width() == 3 && a.varies[2] {
			continue
		}
		for _, swizzle := range []string{"xy", "zw"} {
			if part := a.part(swizzle); part != nil && part.role == "" && follows(part, stored, 0) && follows(part, stored, 1) {
				part.role, m.uvs[0] = stored.role, part
				part.explain("It is %s as the shader scales and shifts it.", stored.name)
				return
			}
		}
	}
}

// follows reports whether a component of one attribute is that of another, scaled and shifted.
func follows(a, source *attribute, c int) bool {
	factor := (a.high[c] - a.low[c]) / (source.high[c] - source.low[c])
	fits := func(from, factor float64) bool {
		return agreeing(a, source, func(p, q value) bool {
			return math.Abs(from+factor*(q[c]-source.low[c])-p[c]) < 1e-3*(a.high[c]-a.low[c])
		}) == 1
	}
	return fits(a.low[c], factor) || fits(a.high[c], -factor)
}

// dropComputedColors leaves out colours that are outputs. They hold one place's lighting, so repeats could not
// share the mesh.
func (m *mapping) dropComputedColors() {
	m.colors = slices.DeleteFunc(m.colors, func(a *attribute) bool {
		if !a.isOutput || m.chosen[a.role] == a {
			return false
		}
		m.log.Guesses = slices.DeleteFunc(m.log.Guesses, func(g diag.Guess) bool { return g.Value == a.role+"="+a.name })
		a.role, a.reason = "", nil
		return true
	})
}

// Attributes says what became of each group.
func (r *Roles) Attributes() []Attribute { return r.m.report()[r.m.path] }

// Serve reports whether the roles do for another draw.
func (r *Roles) Serve(values Values) bool {
	return !slices.ContainsFunc(r.dormant, func(a *attribute) bool {
		own := values(a.group)
		return !slices.Equal(own[a.stride:], own[:len(own)-a.stride])
	})
}

// A Use is the components of a group that a role takes.
type Use struct {
	Role    string
	Group   int
	Columns []int
}

// Uses lists what makes a mesh, the position first. Directions among the outputs are not listed, because they are
// turned back into the space of the positions.
func (r *Roles) Uses() (uses []Use) {
	m := r.m
	for _, a := range slices.Concat([]*attribute{m.place.attribute, m.normal.attribute, m.tangent.attribute}, m.uvs, m.colors) {
		if a != nil && (!a.isOutput || a != m.normal.attribute && a != m.tangent.attribute) {
			uses = append(uses, Use{a.role, a.group, a.columns})
		}
	}
	return uses
}

// Positions returns three values for each vertex, or nil if there is only the clip position.
func (r *Roles) Positions(values Values) []float32 {
	if r.m.place.unprojected {
		return nil
	}
	return r.m.place.with(values).gather(3)
}

// WorldPositions returns the output that the clip position is a projection of, or nil.
func (r *Roles) WorldPositions(values Values) []float32 {
	if r.world == nil {
		return nil
	}
	return r.world.with(values).gather(3)
}

// with returns the attribute as it was measured, with another draw's values.
func (a *attribute) with(values Values) *attribute {
	if a == nil {
		return nil
	}
	other := *a
	other.values = values(a.group)
	return &other
}

// Build makes a draw's geometry, which keeps the positions and the numbering of the vertices, and the order of
// each triangle's corners.
func (r *Roles) Build(rows []uint32, positions []float32, values Values, flipV bool) (*scene.Geometry, error) {
	m, d := *r.m, *r.m.Draw
	d.rows, d.vertices, d.attributes = slices.Clone(rows), len(positions)/3, nil
	m.Draw, m.layout.runs = &d, runsOf(d.rows)
	g, err := m.join(m.findTopology(), positions)
	if err != nil {
		return nil, err
	}
	m.normal.attribute, m.tangent.attribute = m.normal.with(values), m.tangent.with(values)
	m.uvs, m.colors = slices.Clone(m.uvs), slices.Clone(m.colors)
	for _, sets := range [][]*attribute{m.uvs, m.colors} {
		for i, a := range sets {
			sets[i] = a.with(values)
		}
	}
	if m.tangent.attribute != nil {
		// The tangent's sign may lie in a bitangent, and its place depends on the engine's names.
		for _, a := range r.m.attributes {
			if !a.isOutput || m.tangent.isOutput {
				d.attributes = append(d.attributes, a.with(values))
			}
		}
	}
	if m.normal.attribute != nil && m.normal.isOutput {
		m.turnDirections(g)
	}
	m.addStreams(g, flipV)
	return g, nil
}

// turnDirections fits normals and tangents that a shader computed to the faces, or leaves them out.
func (m *mapping) turnDirections(g *scene.Geometry) {
	if m.faces, m.place.unprojected = nil, false; g.Mode == scene.Triangles {
		m.faces = sampleFaces(g.Indices, g.Values(scene.Position, 0))
	}
	var fit float64
	if m.normal, fit = m.asNormal(m.normal.attribute); fit < 0.8 {
		m.normal, m.tangent = direction{}, direction{}
	}
	if m.tangent.attribute != nil {
		m.tangent = m.asTangent(m.tangent.attribute)
	}
}

// HasComputedNormals reports whether the normals are an output's, of which the side that they point to is not known.
func (r *Roles) HasComputedNormals() bool { return r.m.normal.attribute != nil && r.m.normal.isOutput }
