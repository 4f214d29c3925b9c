package threemf

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/base/xmltree"
	"github.com/meshferry/meshferry/core/internal/build/plain"
	"github.com/meshferry/meshferry/core/internal/diag"
)

var metresPer = map[string]float64{
	"": 1e-3, "micron": 1e-6, "millimeter": 1e-3, "centimeter": 1e-2, "inch": 0.0254, "foot": 0.3048, "meter": 1,
}

// The extensions that are read, or that have a warning of their own, by the words in their namespaces.
var knownExtensions = []string{"/core/", "/material/", "/production/", "/slice/", "/beamlattice/", "/displacement/", "/booleanoperations/", "/trianglesets/"}

// A part is one model file of the package. Its resources share one set of numbers.
type part struct {
	*reader
	entry       string
	model       xmltree.Element
	metres      float64
	resources   map[int]xmltree.Element
	objectByID  map[int]*object
	groups      map[int]*group
	translucent bool // some colour of a group is
	hasLattice  bool

	// The rows of the resource that is being parsed.
	mesh  meshRows
	table tableRows
}

func (r *reader) partAt(entry string) (p *part, err error) {
	if p = r.parts[entry]; p != nil {
		return p, nil
	}
	p = &part{reader: r, entry: entry, resources: map[int]xmltree.Element{}, objectByID: map[int]*object{}, groups: map[int]*group{}}
	r.parts[entry] = p
	options := xmltree.Options{Take: p.take}
	if len(r.parts) == 1 {
		options.Progress = func(done float64) { r.log.Progress(parseShare * done) }
	}
	if p.model, err = r.parse(entry, options, r.log); err != nil {
		return nil, err
	}
	if p.model.Name() != "model" {
		return nil, p.malformed(p.model, "the root element is <%s>, not <model>", p.model.Name())
	}
	if p.metres = metresPer[strings.ToLower(p.model.Attr("unit"))]; p.metres == 0 {
		return nil, p.malformed(p.model, "the unit %q is none of micron, millimeter, centimeter, inch, foot and meter", p.model.Attr("unit"))
	}
	for prefix := range strings.FieldsSeq(p.model.Attr("requiredextensions")) {
		namespace := p.model.Attr("xmlns:" + prefix)
		if !slices.ContainsFunc(knownExtensions, func(word string) bool { return strings.Contains(namespace, word) }) {
			r.log.WarnAbout(codeNotApplied, 1, strings.Clone(prefix+"="+namespace),
				"The file requires the extension {}, which was not applied, so the model may be incomplete. Export it as a plain mesh.")
		}
	}
	return p, nil
}

func (p *part) malformed(e xmltree.Element, template diag.Template, args ...any) error {
	return p.inEntry(p.entry, e.Malformed(template, args...))
}

// take keeps the rows of tables, of which there are millions, out of the tree.
func (p *part) take(e xmltree.Element) (bool, error) {
	switch parent := e.Parent(); parent.Name() {
	case "vertices":
		if parent.Parent().Name() == "slice" || e.Name() != "vertex" {
			return true, nil
		}
		return true, p.mesh.addVertex(e)
	case "triangles":
		if e.Name() != "triangle" {
			return true, nil
		}
		return true, p.mesh.addTriangle(e)
	case "colorgroup", "texture2dgroup":
		return true, p.table.add(e)
	case "polygon", "slicestack", "beams", "balls", "beamset", "triangleset", "normvectorgroup", "disp2dgroup":
		return true, nil
	case "resources":
		return false, p.addResource(e)
	}
	return false, nil
}

// addResource files a resource. Groups may refer only to earlier ones, so they cannot form a cycle.
func (p *part) addResource(e xmltree.Element) (err error) {
	id := e.IntAttr("id", -1)
	if e.Name() == "object" {
		if p.objectByID[id] != nil {
			return e.Malformed("two objects have the id %d", id)
		}
		p.objectByID[id] = &object{part: p, element: e, id: id, rows: p.mesh, number: -1}
	} else {
		p.groups[id], err = p.readGroup(e)
		p.resources[id] = e
	}
	p.mesh, p.table = meshRows{}, tableRows{}
	return err
}

// A property says what a triangle's corners look like: a group, and an entry of it for each. What is absent is -1.
type property struct {
	group   int32
	entries [3]int32
}

// A run is the triangles, up to the next run, that have one property.
type run struct {
	first int32
	property
}

type meshRows struct {
	positions []float32
	corners   []int32
	runs      []run
	painted   paint
}

// A paint is the kinds of marks that a slicer's brush has left on a mesh.
type paint struct{ colors, others bool }

func (m *meshRows) addVertex(e xmltree.Element) error {
	var position [3]float32
	found := 0
	for place, name := range e.AttrNames() {
		if len(name) != 1 || name[0]-'x' > 2 {
			continue
		}
		text := e.Value(place)
		value, end := textscan.Float(text, 0)
		if end == 0 || end < len(text) {
			const absent = 1e300
			if value = e.FloatAttr(name, absent); value == absent {
				return e.Malformed("a vertex has %q, which is not a number", xmltree.Excerpt(text))
			}
		}
		position[name[0]-'x'], found = float32(value), found|1<<(name[0]-'x')
	}
	if found != 0b111 {
		return e.Malformed("a vertex lacks x, y or z")
	}
	m.positions = append(plain.Room(m.positions, 3), position[0], position[1], position[2])
	return nil
}

func (m *meshRows) addTriangle(e xmltree.Element) error {
	corners, looks := [3]int32{-1, -1, -1}, property{-1, [3]int32{-1, -1, -1}}
	for place, name := range e.AttrNames() {
		var to *int32
		switch name {
		case "v1", "v2", "v3":
			to = &corners[name[1]-'1']
		case "p1", "p2", "p3":
			to = &looks.entries[name[1]-'1']
		case "pid":
			to = &looks.group
		case "paint_color", "mmu_segmentation":
			m.painted.colors = true
			continue
		case "paint_supports", "paint_seam", "paint_fuzzy_skin", "custom_supports", "custom_seam", "fuzzy_skin":
			m.painted.others = true
			continue
		default:
			continue
		}
		text := e.Value(place)
		value, end := textscan.Int(text, 0)
		if *to = int32(value); end == 0 || end < len(text) || int64(*to) != value {
			*to = int32(e.IntAttr(name, -1))
		}
	}
	if corners[0]|corners[1]|corners[2] < 0 {
		return e.Malformed("a triangle's v1, v2 and v3 are not three vertex numbers")
	}
	if len(m.runs) == 0 || m.runs[len(m.runs)-1].property != looks {
		m.runs = append(plain.Room(m.runs, 1), run{int32(len(m.corners) / 3), looks})
	}
	m.corners = append(plain.Room(m.corners, 3), corners[0], corners[1], corners[2])
	return nil
}
