// Package read makes a scene of an FBX file, which package record parses and package object connects.
package read

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/textscan"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/format/fbx/object"
	"github.com/meshferry/meshferry/core/internal/format/fbx/record"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Options are the choices that reading FBX offers.
type Options struct {
	// FPS samples animation at this rate alone. At 0 it is sampled at the file's rate, and finer where needed.
	FPS float64
}

// Sniff tells whether a file starts as FBX does.
func Sniff(head []byte, _ int64) bool {
	if record.IsBinary(head) {
		return true
	}
	text, _ := io.ReadAll(textscan.Decode(bytes.NewReader(head))) // A character cut in two ends the text.
	text = bytes.ToLower(bytes.TrimSpace(text))
	return bytes.HasPrefix(text, []byte("; fbx ")) || bytes.Contains(text, []byte("fbxheaderextension"))
}

// Objects can be combined into far more than their size, as when every node shows every material. This
// bounds such products, in units of some tens of bytes of memory.
const (
	baseAllowance    = 4 << 20
	allowancePerByte = 2
)

// A reader holds what the conversion of one file has made so far.
type reader struct {
	*object.Document
	path  string
	log   *diag.Log
	scene *scene.Scene
	space space

	nodes     []*node // parents first
	nodeOf    map[*object.Object]*node
	uses      map[*object.Object]*geometryUse
	materials map[*object.Object]*materialVariants
	images    imageTable
	channels  map[*object.Object][]*shapeSet // of each blend shape channel
	tracking  []*node                        // whose lens faces a target
	decays    []decay
	allowance int

	// These hold the arrays of the geometry being read.
	floats record.Scratch[float32]
	wholes record.Scratch[int32]
}

// Read converts a file to a scene. Its textures are named but not loaded, unless they are embedded.
func Read(files *fileset.Set, path string, options Options, log *diag.Log) (*scene.Scene, error) {
	file, size, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tree, err := record.Read(file, size)
	if err != nil {
		return nil, err
	}
	log.Progress(0.1)
	document, err := object.Load(tree, log)
	if err != nil {
		return nil, err
	}
	r := &reader{
		Document: document, path: path, log: log, scene: &scene.Scene{Name: fileset.Stem(path)},
		uses: map[*object.Object]*geometryUse{}, materials: map[*object.Object]*materialVariants{},
		channels: map[*object.Object][]*shapeSet{}, allowance: baseAllowance + allowancePerByte*document.Size,
	}
	err = r.read(options)
	if err = cmp.Or(tree.Err(), err); err != nil {
		return nil, err
	}
	return r.scene, nil
}

func (r *reader) read(options Options) error {
	if err := r.readHierarchy(); err != nil {
		return err
	}
	r.readSpace()
	r.placeNodes()
	for i, n := range r.nodes {
		r.addMesh(n)
		r.addLens(n)
		r.log.Progress(0.2 + 0.6*float64(i)/float64(len(r.nodes)))
	}
	r.setAsideHidden()
	if r.allowance < 0 {
		return diag.OverLimit("its instances, materials, skins and blend shapes combine to more than the limit for a file of its size; export fewer objects at a time")
	}
	if err := r.readClips(options.FPS); err != nil {
		return err
	}
	r.warnOfSkipped()
	edit.Rebase(r.scene, r.space.axes, r.space.metres*r.space.folded)
	r.matchDecays()
	return nil
}

// afford tells whether there is allowance for some work. Once there is not, the file is refused.
func (r *reader) afford(work int) bool {
	r.allowance -= work
	return r.allowance >= 0
}

func (r *reader) isFromBlender() bool { return strings.HasPrefix(r.Creator, "Blender") }

func (r *reader) warnOfSkipped() {
	for _, n := range r.tracking {
		r.log.WarnAbout("target-fixed", min(len(r.scene.Clips), 1), n.model.Name,
			"glTF has no targets, so {} faces its target at rest but does not follow it in clips. Bake the animation when you export.")
	}
	for _, o := range r.Objects {
		switch {
		case o.Class == "Constraint":
			r.log.WarnAbout("constraint-skipped", 1, o.Name,
				"glTF has no constraints, so {} had no effect. Bake the animation when you export.")
		case o.Class == "Deformer" && o.Kind == "VertexCacheDeformer":
			r.log.WarnAbout("cache-skipped", 1, o.Name,
				"The geometry cache {} was left out, and its mesh keeps its stored shape. Export the motion as a skin or blend shapes.")
		case o.Class == "Audio":
			r.log.WarnAbout("audio-skipped", 1, o.Name, "glTF has no sound, so {} was left out.")
		}
	}
}
