package obj

import (
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// materials finds a model's libraries, and makes each material when it is first used.
type materials struct {
	files *fileset.Set
	model string
	log   *diag.Log

	read    map[string]bool        // libraries, by path
	defined map[string]*definition // by name
	folded  map[string]*definition // by name in lower case
	made    map[string]*scene.Material
	images  map[imageKey]*scene.Image
	noted   bool // that materials are approximated
}

type imageKey struct{ library, name string }

func newMaterials(files *fileset.Set, model string, statements []string, parts []part, log *diag.Log) *materials {
	m := &materials{
		files: files, model: model, log: log,
		read: map[string]bool{}, defined: map[string]*definition{}, folded: map[string]*definition{},
		made: map[string]*scene.Material{"": nil}, images: map[imageKey]*scene.Image{},
	}
	first := parts[0].material
	allAlike := !slices.ContainsFunc(parts, func(part part) bool { return part.material != first })
	m.loadLibraries(statements, first != "" || !allAlike)
	switch {
	case allAlike && len(m.defined) == 0:
		m.made[first] = nil // With no material, the model takes the image that lies beside it.
	case allAlike && len(m.defined) == 1 && m.definition(first) == nil:
		for name := range m.defined {
			m.made[first] = m.named(name)
			log.Note("obj-only-material", "The faces name no material of the library, so they got its only one, %q.", name)
		}
	}
	return m
}

func (m *materials) loadLibraries(statements []string, usesMaterials bool) {
	var missing []string
	for _, statement := range statements {
		missing = append(missing, m.loadStatement(statement)...)
	}
	// Renaming both files leaves the old name in the model.
	if len(m.read) == 0 && (usesMaterials || len(missing) > 0) {
		name := fileset.Stem(m.model) + ".mtl"
		if m.load(name) || m.load(path.Base(m.model)+".mtl") {
			m.log.Note("obj-library-by-name", "The model names no library that exists, so the one named like it was used.")
			return
		}
		if len(missing) == 0 {
			missing = []string{name}
		}
	}
	for _, name := range missing {
		m.log.Miss(name)
		m.log.WarnAbout("missing-material-library", 1, name,
			"The material library {} was not found, so its materials are plain white. Add the .mtl file and its images.")
	}
}

// loadStatement loads the libraries of one "mtllib", and returns the names it could not find. Spaces
// separate names but also occur in them, so the whole text is tried first.
func (m *materials) loadStatement(text string) (missing []string) {
	names := libraryNames(text)
	if len(names) > 1 && m.loadExactly(text) {
		return nil
	}
	for _, name := range names {
		if !m.load(name) {
			missing = append(missing, name)
		}
	}
	return missing
}

// libraryNames cuts text at quotes, and else after each word that ends in ".mtl".
func libraryNames(text string) []string {
	var names []string
	start := -1
	words := splitWords(text)
	for i, word := range words {
		if start < 0 {
			start = word.start
		}
		name := text[start:word.end]
		if name[0] == '"' || i == len(words)-1 || strings.HasSuffix(strings.ToLower(word.text), ".mtl") {
			names = append(names, strings.Trim(name, `"`))
			start = -1
		}
	}
	return names
}

func (m *materials) loadExactly(name string) bool {
	found, _ := m.files.Find(m.model, name)
	return path.Base(found) == path.Base(name) && m.load(name)
}

func (m *materials) load(name string) bool {
	library, found := m.files.Find(m.model, name)
	if !found || library == m.model || fileset.IsImage(library) {
		return false
	}
	if m.read[library] {
		return true
	}
	m.read[library] = true
	definitions, err := readLibrary(m.files, library, m.log)
	if err != nil {
		m.log.Warn("unreadable-material-library", 1,
			"The material library %q could not be read (%v), so its materials are plain white.", diag.File(library), err)
		return true
	}
	m.log.Use(library)
	for _, d := range definitions {
		if m.defined[d.name] == nil { // Libraries are searched in order.
			m.defined[d.name] = d
			m.folded[strings.ToLower(d.name)] = d
		}
	}
	return true
}

func (m *materials) definition(name string) *definition {
	if d := m.defined[name]; d != nil {
		return d
	}
	return m.folded[strings.ToLower(name)]
}

// named returns the material that "usemtl" means by a name; nil is the default.
func (m *materials) named(name string) *scene.Material {
	material, known := m.made[name]
	if known {
		return material
	}
	switch d := m.definition(name); {
	case d != nil:
		material = m.convert(d)
	case name == "(null)": // Blender's word for none.
	default:
		material = scene.NewMaterial(name)
		if len(m.defined) > 0 {
			m.log.WarnAbout("missing-material", 1, name,
				"No material library defines {}, so plain white was used. Export the model again with its .mtl file.")
		}
	}
	m.made[name] = material
	return material
}
