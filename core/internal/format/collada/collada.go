// Package collada reads Collada 1.4 and 1.5: .dae files, and .zae archives of one with its images.
package collada

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/base/xmltree"
	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	codeUnit    diag.Code = "unit"
	codeUpAxis  diag.Code = "up-axis"
	codeSkipped diag.Code = "collada-skipped"
	codeUnused  diag.Code = "collada-unused-geometry"
)

// Elements can be combined into far more than their size, as when every mesh reads one long array. This bounds
// such products, in values read or stored.
const (
	baseAllowance    = 1 << 20
	allowancePerByte = 24
)

// Where the steps of reading end, for progress reports.
const (
	parsingEnds = 0.2
	nodesEnd    = 0.9
)

type element = xmltree.Element

// Options are the choices that reading Collada offers.
type Options struct {
	// FPS samples animation at this rate alone. At 0 it is sampled at its keys, and finer where needed.
	FPS float64
}

// Sniff tells whether a file is XML that starts a Collada document.
func Sniff(head []byte, _ int64) bool { return xmltree.StartsWith(head, "COLLADA") }

// A reader holds what the conversion of one file has made so far.
type reader struct {
	*input
	root      element
	log       *diag.Log
	scene     *scene.Scene
	tool      string // that wrote the file, in lower case
	metres    float64
	fault     error // the first, which ends the reading
	allowance int

	indexes     map[indexKind]map[string][]element
	definitions map[element]*definition
	nodes       []*node // parents first
	shapes      map[element]*shape
	read        map[element]bool // geometries
	meshes      map[meshKey]*scene.Mesh
	effects     map[element]*effect // by material
	images      map[element]*scene.Image
	morphs      []*morph

	// These hold the arrays of the geometry being read.
	floats arena[float32]
	wholes arena[int32]
}

// Read converts a file to a scene. Its textures are named but not loaded, unless they are embedded or in its archive.
func Read(files *fileset.Set, path string, options Options, log *diag.Log) (*scene.Scene, error) {
	in, err := open(files, path, log)
	if err != nil {
		return nil, err
	}
	root, err := xmltree.Parse(in.data, xmltree.Options{Progress: func(done float64) { log.Progress(parsingEnds * done) }}, log)
	if err != nil {
		return nil, err
	}
	if root.Name() != "COLLADA" {
		return nil, diag.Malformed("it is XML, but its root element is <%s>, not <COLLADA>", root.Name())
	}
	r := &reader{
		input: in, root: root, log: log, scene: &scene.Scene{Name: fileset.Stem(path)}, allowance: baseAllowance + allowancePerByte*len(in.data),
		indexes: map[indexKind]map[string][]element{}, definitions: map[element]*definition{}, shapes: map[element]*shape{},
		read: map[element]bool{}, meshes: map[meshKey]*scene.Mesh{}, effects: map[element]*effect{}, images: map[element]*scene.Image{},
	}
	axes := r.readAsset(root.Child("asset"))
	if r.readScene(); r.fault == nil {
		r.readClips(options.FPS)
	}
	if r.fault != nil {
		return nil, r.fault
	}
	r.warnOfSkipped()
	if len(r.scene.Clips) == 0 && !slices.ContainsFunc(r.scene.Nodes(), isOfUse) {
		return nil, r.whyEmpty()
	}
	edit.Rebase(r.scene, axes, r.metres)
	return r.scene, nil
}

func isOfUse(n *scene.Node) bool {
	return n.Mesh != nil || n.Camera != nil || n.Light != nil || len(n.Children) > 0
}

func (r *reader) whyEmpty() error {
	if missing := r.log.Missing(); len(missing) > 0 {
		return diag.Unsupported("its geometry is in other files, such as %v, which are not followed; convert those", diag.File(missing[0]))
	}
	if len(r.root.Descendants("brep")) > 0 {
		return diag.Unsupported("it has only B-rep solids, which are not turned into faces; export it as a mesh")
	}
	return diag.Errorf(diag.CodeEmpty, "it has no geometry")
}

// fail keeps the first fault.
func (r *reader) fail(err error) {
	if r.fault == nil {
		r.fault = err
	}
}

// afford tells whether there is allowance for some work. Once there is not, the file is refused.
func (r *reader) afford(work int) bool {
	if r.allowance -= work; r.allowance < 0 && r.fault == nil {
		r.fault = diag.OverLimit("its instances, arrays, skins and morphs combine to more than the limit for a file of its size; export fewer objects at a time")
	}
	return r.fault == nil
}

var upAxes = map[string]vmath.Mat4{
	"": vmath.Identity, "Y_UP": vmath.Identity, "Z_UP": tree.ZUp,
	"X_UP": vmath.FromColumns(vmath.Vec3{0, 1, 0}, vmath.Vec3{-1, 0, 0}, vmath.Vec3{0, 0, 1}, vmath.Vec3{}),
}

// readAsset returns the turn from the file's axes to glTF's.
func (r *reader) readAsset(asset element) vmath.Mat4 {
	for contributor := range asset.Children("contributor") {
		if r.tool == "" {
			r.tool = strings.ToLower(contributor.Child("authoring_tool").Text())
		}
		if r.scene.Copyright == "" {
			r.scene.Copyright = strings.Clone(contributor.Child("copyright").Text())
		}
	}
	unit, up := asset.Child("unit"), asset.Child("up_axis").Text()
	if r.metres = unit.FloatAttr("meter", 0); !(r.metres > 1e-12 && r.metres < 1e12) {
		if r.metres = 1; unit.Attr("meter") != "" {
			r.log.Guess(codeUnit, "scale", "1", "The file's unit, %q metres, is no usable number, so lengths were taken as metres. If the size is wrong, set %v.",
				unit.Attr("meter"), diag.Flag("scale"))
		}
	}
	axes, known := upAxes[strings.ToUpper(up)]
	if !known {
		axes = vmath.Identity
		r.log.Guess(codeUpAxis, "up", "y", "The file's up axis, %q, is not known, so Y was taken as up. If the model lies on its back, set %v.", up, diag.Flag("up", "z"))
	}
	for _, inner := range r.root.Descendants("asset") {
		ownUp := inner.Child("up_axis").Text()
		if inner != asset && (inner.Child("unit").FloatAttr("meter", r.metres) != r.metres || ownUp != "" && upAxes[strings.ToUpper(ownUp)] != axes) {
			r.log.WarnAbout(codeSkipped, 1, nameOf(inner.Parent()), "The unit or up axis that {} states for itself was not applied; the file's was. Check its size and which way it stands.")
		}
	}
	return axes
}

// isFrom tells whether the name of the program that wrote the file has one of some words.
func (r *reader) isFrom(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(r.tool, word) })
}

func (r *reader) warnOfSkipped() {
	for library := range r.root.Children("") {
		switch library.Name() {
		case "library_geometries":
			for geometry := range library.Children("geometry") {
				if !r.read[geometry] {
					r.log.WarnAbout(codeUnused, 1, nameOf(geometry), "No node of the scene shows the geometry {}, which was left out.")
				}
			}
		case "library_physics_models", "library_kinematics_models":
			for model := range library.Children("") {
				r.log.WarnAbout(codeSkipped, 1, nameOf(model), "glTF has no physics or kinematics, so the model {} was left out.")
			}
		}
	}
}
