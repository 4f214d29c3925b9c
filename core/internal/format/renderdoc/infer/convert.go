// Package infer makes a mesh of the vertices of a RenderDoc draw. A capture does not say what its attributes mean,
// nor a table how its rows join, so both are inferred from samples, and each conclusion is reported.
package infer

import (
	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Options are those of core.Options that concern captures.
type Options struct {
	Preset, Topology, FlipV string
	Column                  map[string]string
	UVScale, FOV, Aspect    float64
}

// Attribute says what became of a group of columns.
type Attribute struct {
	Name    string
	Samples []string
	Role    string
	Reason  diag.Text
}

// Model is one draw call as a scene.
type Model struct {
	Scene *scene.Scene
	// Attributes are by the path of their file.
	Attributes map[string][]Attribute
	// OpenGL is set when the names are OpenGL's, whose textures are stored bottom up.
	OpenGL bool
}

// Convert builds the draw's scene. The Model has its Attributes even beside an error, so that the user can correct
// their roles.
func (d *Draw) Convert(name string, options Options, log *diag.Log) (*Model, error) {
	m := newMapping(d, options, log)
	s, err := m.convert(name)
	return &Model{Scene: s, Attributes: m.report(), OpenGL: d.api == openGL}, err
}

// findRoles settles each role from what the earlier ones leave. The geometry has only positions and indices.
func (m *mapping) findRoles() (*scene.Geometry, error) {
	if err := m.applyChoices(); err != nil {
		return nil, err
	}
	if err := m.findPosition(); err != nil {
		return nil, err
	}
	g, err := m.assemble()
	if err != nil {
		return nil, err
	}
	m.findNormal()
	m.findTangent()
	m.findSkin()
	m.findColors()
	m.findUVs()
	return g, nil
}

func (m *mapping) convert(name string) (*scene.Scene, error) {
	g, err := m.findRoles()
	if err != nil {
		return nil, err
	}
	m.noteLens()
	m.warnOfBending()

	m.addStreams(g, m.flipsV())
	m.orient(g)
	m.warnOfUnused()
	node := scene.NewNode(name)
	node.Mesh = &scene.Mesh{Name: name, Primitives: []*scene.Primitive{{Geometry: g, Material: scene.NewMaterial("M_" + name)}}}
	s := &scene.Scene{Name: name, Roots: []*scene.Node{node}}
	if len(m.joints) > 0 {
		skin, root := identitySkin(name, m.bind(g))
		node.Skin, s.Roots = skin, append(s.Roots, root)
	}
	mesh.Weld(g)
	m.applyPreset(s)
	return s, nil
}
