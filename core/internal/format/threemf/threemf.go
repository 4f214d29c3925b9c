// Package threemf reads 3MF packages: the core specification, its materials and production extensions, and
// what slicers say of the parts in their own files.
package threemf

import (
	"bytes"
	"strings"

	"github.com/meshferry/meshferry/core/internal/build/tree"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const (
	codeNotApplied  diag.Code = "3mf-not-applied"
	codeUnused      diag.Code = "3mf-unused-object"
	codeEmptyBuild  diag.Code = "3mf-empty-build"
	codeHelperPart  diag.Code = "3mf-helper-part"
	codeNegative    diag.Code = "3mf-negative-part"
	codeBadProperty diag.Code = "3mf-bad-property"
	codeLayers      diag.Code = "3mf-layers-reduced"
	codeSettings    diag.Code = "3mf-settings-unreadable"
	codeFilament    diag.Code = "3mf-filament-colors"
)

// parseShare is the part of the reading that goes into parsing, for progress reports.
const parseShare = 0.8

// Sniff tells whether a file is a zip that names a model part in its first bytes.
func Sniff(head []byte, _ int64) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) && bytes.Contains(bytes.ToLower(head), []byte("3d/3dmodel.model"))
}

// A reader holds what the conversion of one package has made so far.
type reader struct {
	*archive
	log     *diag.Log
	root    *part
	parts   map[string]*part // by entry
	objects []*object        // those that the build reaches
	slicer  slicer
	colors  map[color]*scene.Material
	images  map[string]*scene.Image // by entry
	painted *scene.Material         // for vertex colours
}

// Read converts what a package's build holds to a scene.
func Read(files *fileset.Set, path string, log *diag.Log) (*scene.Scene, error) {
	a, err := openArchive(files, path)
	if err != nil {
		return nil, err
	}
	r := &reader{
		archive: a, log: log, parts: map[string]*part{}, colors: map[color]*scene.Material{},
		images: map[string]*scene.Image{}, painted: scene.NewMaterial("Vertex colours"),
	}
	r.painted.VertexColors = scene.ColorsTint
	entry, err := a.rootEntry(log)
	if err != nil {
		return nil, err
	}
	if r.root, err = r.partAt(entry); err != nil {
		return nil, err
	}
	r.readSlicer()
	items, err := r.readBuild()
	if err != nil {
		return nil, err
	}
	s := &scene.Scene{Name: fileset.Stem(path)}
	if s.Roots, err = r.expand(items); err != nil {
		return nil, err
	}
	if len(s.Meshes()) == 0 {
		return nil, r.whyEmpty()
	}
	r.readMetadata(s)
	edit.Rebase(s, tree.ZUp, r.root.metres)
	return s, nil
}

func (r *reader) whyEmpty() error {
	for name := range r.entries {
		if strings.HasSuffix(name, ".gcode") {
			return diag.Errorf(diag.CodeEmpty, "it is a sliced plate, with G-code and no model; in the slicer, save the project instead")
		}
	}
	if r.root.hasLattice {
		return diag.Unsupported("it has only beam lattices, which are not turned into surfaces; export it as a mesh")
	}
	return diag.Errorf(diag.CodeEmpty, "its build has no triangles")
}

func (r *reader) readMetadata(s *scene.Scene) {
	extras := map[string]any{}
	for metadata := range r.root.model.Children("metadata") {
		switch name, text := strings.Clone(metadata.Attr("name")), strings.Clone(strings.ToValidUTF8(metadata.Text(), "\uFFFD")); {
		case text == "":
		case name == "Copyright":
			s.Copyright = text
		case name == "Title", name == "Designer", name == "License", name == "LicenseTerms":
			extras[name] = text
		}
	}
	if len(extras) > 0 {
		s.Extras = extras
	}
}
