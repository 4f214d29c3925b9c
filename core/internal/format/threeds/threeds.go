// Package threeds reads the .3ds files of 3D Studio, which 3ds Max and many others still write.
package threeds

import (
	"encoding/binary"

	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	codeUnit            diag.Code = "unit"
	codeMaterialMissing diag.Code = "3ds-material-missing"
	codeMeshMissing     diag.Code = "3ds-mesh-missing"
	codeMapDropped      diag.Code = "3ds-map-dropped"
	codeInvisible       diag.Code = "3ds-invisible-material"
	codeShortName       diag.Code = "3ds-short-name"
	codeTrackDropped    diag.Code = "3ds-track-dropped"
)

// The chunks at the top of a file.
const (
	mainChunk      = 0x4D4D
	projectChunk   = 0xC23D // in place of the main chunk
	versionChunk   = 0x0002
	editorChunk    = 0x3D3D
	keyframerChunk = 0xB000

	masterScaleChunk = 0x0100
	objectChunk      = 0x4000
	materialChunk    = 0xAFFF

	meshChunk   = 0x4100
	lightChunk  = 0x4600
	cameraChunk = 0x4700
)

// Options are the choices that reading 3DS offers.
type Options struct {
	// FPS samples animation at this rate alone. At 0 it is sampled at 30, and finer where needed.
	FPS float64
}

// Sniff tells whether a file starts with the main chunk and one that belongs in it. TIFF has the same two letters.
func Sniff(head []byte, size int64) bool {
	if len(head) < 2*headerSize || binary.LittleEndian.Uint16(head) != mainChunk || int64(binary.LittleEndian.Uint32(head[2:])) > size {
		return false
	}
	first := binary.LittleEndian.Uint16(head[headerSize:])
	return first == versionChunk || first == editorChunk
}

// A reader holds what the conversion of one file has made so far.
type reader struct {
	files *fileset.Set
	path  string
	log   *diag.Log
	fault error

	masterScale float64
	objects     []*object
	definitions map[string]chunk // of materials
	materials   map[string]*scene.Material
	images      map[string]*scene.Image
	nearby      map[string][]string // images, by the first letters of their names
	nodes       []*node
	lenses      []*scene.Node
}

// Read converts a file to a scene. Its textures are named but not loaded.
func Read(files *fileset.Set, path string, options Options, log *diag.Log) (*scene.Scene, error) {
	data, err := files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r := &reader{
		files: files, path: path, log: log, masterScale: 1,
		definitions: map[string]chunk{}, materials: map[string]*scene.Material{}, images: map[string]*scene.Image{},
	}
	if r.readChunks(data); r.fault != nil {
		return nil, r.fault
	}
	s := &scene.Scene{Name: fileset.Stem(path)}
	if s.Roots, err = r.placeObjects(); err != nil {
		return nil, err
	}
	if r.fault != nil {
		return nil, r.fault
	}
	if len(s.Meshes()) == 0 && len(r.lenses) == 0 {
		return nil, diag.Errorf(diag.CodeEmpty, "it has no faces")
	}
	s.Roots = append(s.Roots, r.lenses...)
	if err := r.addClip(s, options.FPS, len(data)); err != nil {
		return nil, err
	}
	r.guessUnit()
	edit.Rebase(s, tree.ZUp, 1)
	return s, nil
}

func (r *reader) readChunks(data []byte) {
	file := chunk{rest: data, end: len(data), fault: &r.fault}
	if len(data) < headerSize {
		file.fail("it is cut short: it has only %d bytes", len(data))
		return
	}
	id, length := file.uint16(), int64(file.uint32())
	switch {
	case id != mainChunk && id != projectChunk || length < headerSize:
		file.fail("it does not start as a 3DS file does")
	case length > int64(len(data)):
		file.fail("it is cut short: it has %d of its %d bytes; copy or export it again", len(data), length)
	default:
		file.rest, file.end = data[headerSize:length], int(length)
	}
	for c := range file.children {
		switch c.id {
		case editorChunk:
			r.readEditor(c)
		case keyframerChunk:
			r.readKeyframer(c)
		}
	}
}

func (r *reader) readEditor(editor *chunk) {
	for c := range editor.children {
		switch c.id {
		case masterScaleChunk:
			r.masterScale = c.float()
		case materialChunk:
			r.fileMaterial(*c)
		case objectChunk:
			name := c.text()
			for kind := range c.children {
				switch kind.id {
				case meshChunk:
					r.objects = append(r.objects, readObject(name, kind))
				case lightChunk:
					r.lenses = append(r.lenses, readLight(name, kind))
				case cameraChunk:
					r.lenses = append(r.lenses, readCamera(name, kind))
				}
			}
		}
	}
}

// guessUnit leaves the master scale alone: 3ds Max means inches per unit by it, and most others write 1 whatever the unit.
func (r *reader) guessUnit() {
	const metresPerInch = 0.0254
	if r.masterScale > 0 && r.masterScale != 1 {
		r.log.Guess(codeUnit, "scale", "1", "3DS files state no unit, so lengths were taken as metres. If 3ds Max wrote this one, its master scale means %v.",
			diag.Flag("scale", float32(r.masterScale*metresPerInch)))
		return
	}
	r.log.Guess(codeUnit, "scale", "1", "3DS files state no unit, so lengths were taken as metres. For inches, use %v.", diag.Flag("scale", metresPerInch))
}
