package threemf

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/base/xmltree"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// An object has a mesh, or components that place other objects.
type object struct {
	part       *part
	element    xmltree.Element
	id         int
	name       string // once label has found it
	number     int32  // in reader.objects, or -1
	rows       meshRows
	components []placement

	pieces []piece
	meshes map[int][]*scene.Mesh // of the pieces, by the extruder that they inherit
}

// A placement is an item of the build, or a component.
type placement struct {
	*object
	matrix vmath.Mat4
	setting
}

func (o *object) settings() *objectSettings {
	if o.part != o.part.root {
		return &objectSettings{}
	}
	return cmp.Or(o.part.slicer.objects[o.id], &objectSettings{})
}

func (o *object) label() string {
	if o.name == "" {
		o.name = cmp.Or(o.settings().name, nameOf(o.element), fmt.Sprint("Object ", o.id))
	}
	return o.name
}

// readBuild returns the items, and finds the components of every object that they reach.
func (r *reader) readBuild() ([]placement, error) {
	var items []placement
	for item := range r.root.model.Child("build").Children("item") {
		placed, err := r.root.place(item)
		if err != nil {
			return nil, err
		}
		items = append(items, placed)
	}
	listed := r.root.listObjects()
	if len(items) == 0 && len(listed) > 0 {
		r.log.Warn(codeEmptyBuild, 1, "The build is empty, so every mesh of the file is shown, in its own coordinates.")
		for _, o := range listed {
			if len(o.rows.corners) > 0 {
				items = append(items, r.reach(o, vmath.Identity))
			}
		}
	}
	for i := 0; i < len(r.objects); i++ { //nolint:intrange // Reading components adds objects.
		if err := r.objects[i].readComponents(); err != nil {
			return nil, err
		}
	}
	for _, o := range listed {
		if o.number < 0 && len(o.rows.corners) > 0 {
			r.log.WarnAbout(codeUnused, 1, o.label(), "The build does not hold {}, which was left out. Put it on the plate to keep it.")
		}
	}
	return items, nil
}

// listObjects is in the order of the file.
func (p *part) listObjects() []*object {
	var objects []*object
	for e := range p.model.Child("resources").Children("object") {
		objects = append(objects, p.objectByID[e.IntAttr("id", -1)])
	}
	return objects
}

func (r *reader) reach(o *object, matrix vmath.Mat4) placement {
	if o.number < 0 {
		o.number, r.objects = int32(len(r.objects)), append(r.objects, o)
	}
	placed := placement{o, matrix, o.settings().setting}
	if isCuraHelper(o.element) {
		placed.role = helper
	}
	return placed
}

// place reads an element that refers to an object, which may be in another part.
func (p *part) place(e xmltree.Element) (placed placement, err error) {
	home := p
	if uri := e.Attr("path"); uri != "" {
		entry := p.archive.entry(uri)
		if entry == "" {
			return placed, p.malformed(e, "the package lacks the part %s", uri)
		}
		if home, err = p.partAt(entry); err != nil {
			return placed, err
		}
	}
	o := home.objectByID[e.IntAttr("objectid", -2)]
	if o == nil {
		return placed, p.malformed(e, "there is no object with the id %q", e.Attr("objectid"))
	}
	matrix := vmath.Identity
	if text := []byte(e.Attr("transform")); len(text) > 0 {
		m, end := textscan.AppendFloats(make([]float64, 0, 12), text)
		if len(m) != 12 || end < len(text) {
			return placed, p.malformed(e, "the transform %q is not 12 numbers", xmltree.Excerpt(text))
		}
		matrix = vmath.FromColumns(vmath.Vec3(m), vmath.Vec3(m[3:]), vmath.Vec3(m[6:]), vmath.Vec3(m[9:]))
	}
	return p.reach(o, matrix.Mul(vmath.Scaling(home.metres/p.metres))), nil
}

func (o *object) readComponents() error {
	o.warnOfExtensions()
	shape := o.element.Child("booleanshape")
	references := o.element.Child("components").Descendants("component")
	if shape.Exists() {
		references = append(references, shape)
		if operation := shape.Attr("operation"); operation == "" || operation == "union" {
			references = append(references, shape.Descendants("boolean")...)
		}
	}
	uses := map[int]int{}
	for _, e := range references {
		placed, err := o.part.place(e)
		if err != nil {
			return err
		}
		// One mesh may be several parts of an object, each with a role of its own.
		if parts := o.settings().parts[placed.id]; len(parts) > 0 {
			placed.setting = parts[min(uses[placed.id], len(parts)-1)]
			uses[placed.id]++
		}
		o.components = append(o.components, placed)
	}
	return nil
}

func (o *object) warnOfExtensions() {
	log, e := o.part.log, o.element
	if o.rows.painted.colors {
		log.WarnAbout(codeNotApplied, 1, o.label(), "The colours painted on {} in the slicer were not applied, so each part has one colour.")
	}
	if o.rows.painted.others {
		log.WarnAbout(codeNotApplied, 1, o.label(), "The supports, seams or fuzzy skin painted on {} are settings of the slicer, and were left out.")
	}
	if e.Child("mesh", "beamlattice").Exists() {
		o.part.root.hasLattice = true
		log.WarnAbout(codeNotApplied, 1, o.label(), "The beam lattice of {} was left out. Turn it into a mesh before you export.")
	}
	if e.Attr("slicestackid") != "" {
		log.WarnAbout(codeNotApplied, 1, o.label(), "The slices of {} were left out, and its mesh may be coarser than they are.")
	}
	if e.Child("displacementmesh").Exists() {
		log.WarnAbout(codeNotApplied, 1, o.label(), "The displacement of {} was not applied. Turn it into a mesh before you export.")
	}
	if e.Child("booleanshape").Exists() {
		log.WarnAbout(codeNotApplied, 1, o.label(), "The Boolean operations of {} were not applied, so nothing is cut away. Turn it into a mesh before you export.")
	}
	if e.Child("levelset").Exists() || e.Child("mesh").Attr("volumeid") != "" {
		log.WarnAbout(codeNotApplied, 1, o.label(), "The implicit shape or volume data of {} was left out. Turn it into a mesh before you export.")
	}
}

// isCuraHelper recognises the meshes that Cura only lets steer the slicing.
func isCuraHelper(e xmltree.Element) bool {
	for metadata := range e.Child("metadatagroup").Children("metadata") {
		switch strings.TrimPrefix(metadata.Attr("name"), "cura:") {
		case "infill_mesh", "cutting_mesh", "anti_overhang_mesh", "support_mesh":
			if strings.EqualFold(metadata.Text(), "true") {
				return true
			}
		}
	}
	return false
}

// expand makes a node of every item, and of every component below it.
func (r *reader) expand(items []placement) ([]*scene.Node, error) {
	if err := r.checkGraph(items); err != nil {
		return nil, err
	}
	type task struct {
		parent     *scene.Node
		placements []placement
		extruder   int
	}
	var plate scene.Node
	for pending := []task{{&plate, items, 0}}; len(pending) > 0; pending = pending[1:] {
		t := pending[0]
		for _, placed := range t.placements {
			name := cmp.Or(placed.setting.name, placed.label())
			if !r.shows(placed.role, name) {
				continue
			}
			node, extruder := scene.NewNode(name), cmp.Or(placed.extruder, t.extruder)
			t.parent.Children = append(t.parent.Children, node)
			node = tree.Place(node, placed.matrix)
			placed.addMeshes(node, extruder)
			if len(placed.components) > 0 {
				pending = append(pending, task{node, placed.components, extruder})
			}
		}
	}
	return plate.Children, nil
}

func (r *reader) checkGraph(items []placement) error {
	numbers := func(placements []placement) (list []int32) {
		for _, placed := range placements {
			list = append(list, placed.number)
		}
		return list
	}
	return tree.Graph{
		Name: func(number int32) string { return r.objects[number].label() },
		Parts: func(number int32) []int32 {
			parts := numbers(r.objects[number].components)
			for range len(r.objects[number].settings().volumes) - 1 {
				parts = append(parts, tree.Leaf)
			}
			return parts
		},
	}.Check(numbers(items))
}
