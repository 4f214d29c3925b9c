// Package read makes a scene of a .blend file: the active scene, as Blender shows it with its modifiers applied.
package read

import (
	"cmp"
	"math"
	"slices"

	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/blend/sdna"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Options are the choices that reading .blend offers.
type Options struct {
	// FPS is the rate at which animation is sampled. At 0 it is the scene's.
	FPS float64

	allowance int // in place of baseAllowance
}

// Sniff tells whether a file starts as an uncompressed .blend does. A compressed one is known by its extension.
func Sniff(head []byte, _ int64) bool { return sdna.Sniff(head) }

// Modifiers and instances make much of little. This bounds what they make, in numbers, of which a triangle takes about
// twenty. One modifier may add only a share of it, as it needs much more memory while it works.
const (
	baseAllowance    = 400e6
	largestStep      = 100e6
	allowancePerByte = 2
	costOfNode       = 200
)

// A reader holds what the conversion of one file has made so far.
type reader struct {
	files   *fileset.Set
	log     *diag.Log
	options Options
	file    *sdna.File
	stage   sdna.Struct // the active scene
	fps     float64
	scene   *scene.Scene

	libraries libraries
	objects   map[sdna.Struct]*object
	placed    []*object // those with a node, in the order of their first
	meshes    map[meshKey]*shownMesh
	materials map[sdna.Struct]*materialVariants
	trees     map[sdna.Struct]*nodeTree
	images    map[sdna.Struct]*scene.Image
	takes     map[binding]*take

	allowance int
	failure   error
}

// Read converts a file to a scene. Its images are named but not loaded, unless they are packed.
func Read(files *fileset.Set, path string, options Options, log *diag.Log) (*scene.Scene, error) {
	data, err := files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := sdna.Open(data)
	if err != nil {
		return nil, err
	}
	log.Progress(0.2)
	r := &reader{
		files: files, log: log, options: options, file: file, scene: &scene.Scene{Name: fileset.Stem(path)},
		objects: map[sdna.Struct]*object{}, meshes: map[meshKey]*shownMesh{}, materials: map[sdna.Struct]*materialVariants{},
		trees: map[sdna.Struct]*nodeTree{}, images: map[sdna.Struct]*scene.Image{}, takes: map[binding]*take{},
		allowance: cmp.Or(options.allowance, baseAllowance),
	}
	r.adopt(file, path)
	r.read()
	if err := cmp.Or(file.Err(), r.libraries.err(), r.failure); err != nil {
		return nil, err
	}
	edit.Rebase(r.scene, tree.ZUp, 1)
	return r.scene, nil
}

func (r *reader) read() {
	var global sdna.Struct
	if all := r.file.All("GLOB"); len(all) > 0 {
		global = all[0]
	}
	scenes := r.file.All("SC")
	if r.stage = global.Ref("curscene"); r.stage.Type() != "Scene" && len(scenes) > 0 {
		r.stage = scenes[0]
	}
	for _, other := range scenes {
		if other != r.stage {
			r.log.WarnAbout(sceneSkipped, 1, other.Name(),
				"Only the active scene was converted, not {}. To convert another, switch to it in Blender and save the file.")
		}
	}
	render := r.stage.Sub("r")
	if r.fps = render.Float("frs_sec") / cmp.Or(render.Float("frs_sec_base"), 1); !(r.fps >= 0.01 && r.fps <= 1e5) {
		r.fps = 24
	}
	r.scene.Extras = r.extrasOf(r.stage)
	r.noteUnitScale()
	r.placeAll(r.sceneMembers(global.Ref("cur_view_layer")))
	for i, o := range r.placed {
		r.fill(o)
		r.log.Progress(0.2 + 0.7*float64(i)/float64(len(r.placed)))
	}
	r.readClips()
	if len(r.scene.Roots) == 0 {
		r.fail(diag.Errorf(diag.CodeEmpty, "its active scene shows no object; in Blender, show the objects that you want and save the file"))
	}
}

// fill gives an object's nodes what it shows.
func (r *reader) fill(o *object) {
	r.warnOfUnevaluated(o)
	shown := slices.DeleteFunc(slices.Clone(o.nodes), func(n *node) bool { return !n.shown })
	if len(shown) == 0 || r.failure != nil {
		return
	}
	var camera *scene.Camera
	var light *scene.Light
	switch data := o.Ref("data"); data.Type() {
	case "", "bArmature", "Lattice":
	case "Mesh":
		r.addMesh(o, data, shown)
	case "Camera":
		camera = r.cameraOf(data)
	case "Lamp", "Light":
		light = r.lightOf(data)
	case "Speaker", "LightProbe":
		r.log.WarnAbout(objectSkipped, 1, o.Name(), "glTF has no speakers or light probes, so {} became an empty node.")
	default:
		r.log.WarnAbout(objectSkipped, 1, o.Name(), "Curves, text, metaballs, hair, volumes and grease pencil are not evaluated, "+
			"so {} became an empty node. In Blender, use Object > Convert > Mesh.")
	}
	extras := r.extrasOf(o.Struct)
	for _, n := range shown {
		n.out.Camera, n.out.Light, n.out.Extras = camera, light, extras
	}
}

func (r *reader) noteUnitScale() {
	unit := r.stage.Sub("unit")
	if scale := unit.Float("scale_length"); scale > 0 && scale != 1 && unit.Int("system") != 0 {
		r.log.Guess(unitScale, "scale", "1",
			"One Blender unit was taken as a metre, as Blender's glTF export takes it. For the scene's Unit Scale, use %v.",
			diag.Flag("scale", float32(scale)))
	}
}

func (r *reader) fail(err error) { r.failure = cmp.Or(r.failure, err) }

// afford tells whether there is allowance for some work. Once there is not, the file is refused.
func (r *reader) afford(work float64, subject string) bool {
	if work <= float64(r.allowance) {
		r.allowance -= int(work)
	} else if r.failure == nil {
		r.fail(diag.OverLimit("its modifiers and instances make more than the limit of about 20 million triangles, or 5 million in one step, at %v; "+
			"in Blender, lower the viewport levels and counts, or hide some objects", diag.Names{subject}))
	}
	return r.failure == nil
}

// affordStep is afford for a modifier. Any mesh that could be read may be mirrored or triangulated.
func (r *reader) affordStep(growth float64, size int, subject string) bool {
	if (growth-3)*float64(size) > largestStep {
		growth = math.Inf(1)
	}
	return r.afford(growth*float64(size), subject)
}
