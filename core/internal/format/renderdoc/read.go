// Package renderdoc reads the CSV tables that RenderDoc's Mesh Viewer exports. A table says neither what its
// columns mean nor how its rows join, so both are inferred from samples, and each conclusion is reported.
package renderdoc

import (
	"cmp"
	"strings"

	"github.com/meshferry/meshferry/core/internal/build/mesh"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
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

// Draw is one draw call as a scene.
type Draw struct {
	Scene *scene.Scene
	// Attributes are by the path of their file.
	Attributes map[string][]Attribute
	// OpenGL is set when the names are OpenGL's, whose textures are stored bottom up.
	OpenGL bool
}

// Read converts one CSV, or a VS Input and its VS Output. Once the tables are read, the Draw comes back with its
// Attributes even beside an error, so that the user can correct their roles.
func Read(files *fileset.Set, paths []string, options Options, log *diag.Log) (*Draw, error) {
	t, api, err := readTables(files, paths, log)
	if err != nil {
		return nil, err
	}
	m := newMapping(t, options, log)
	s, err := m.convert(nameOf(t.path), api)
	return &Draw{Scene: s, Attributes: m.report(), OpenGL: api == openGL}, err
}

// readTables returns the draw as one table, and the API that its names suggest.
func readTables(files *fileset.Set, paths []string, log *diag.Log) (t *table, api string, err error) {
	read := func(i int, warnings *diag.Log) (*table, error) {
		return readTable(files, paths[i], warnings, func(done float64) { log.Progress(0.8 * (float64(i) + done) / float64(len(paths))) })
	}
	if t, err = read(0, log); err != nil {
		return nil, "", err
	}
	api = graphicsAPI(t.attributes)
	if len(paths) == 1 {
		isOutput := t.isVSOutput()
		for _, a := range t.attributes {
			a.isOutput = isOutput
		}
		return t, api, nil
	}
	// The output has the same odd rows as the input, which need no second warning.
	output, err := read(1, &diag.Log{})
	if err != nil {
		return nil, "", diag.InFile(paths[1], err)
	}
	if ofOutput := graphicsAPI(output.attributes); ofOutput != openGL || len(t.attributes) == 0 || api == direct3D {
		api = ofOutput
	}
	log.Note("paired", "%s was joined to it row by row, as the VS Output of the same draw.", paths[1])
	return t, api, t.join(output)
}

func nameOf(path string) string {
	name := fileset.Stem(path)
	return cmp.Or(strings.TrimPrefix(name, "fbx_"), name)
}

// convert settles the roles, each from what the earlier ones leave, and builds the scene.
func (m *mapping) convert(name, api string) (*scene.Scene, error) {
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
	m.noteLens()

	m.addStreams(g, m.flipsV(api))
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
