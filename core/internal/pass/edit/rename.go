package edit

import (
	"maps"
	"slices"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Rename changes every piece of a file's own text in a scene, each once: names, paths of images and custom properties.
func Rename(s *scene.Scene, change func(string) string) {
	r := renamer{change, map[*string]bool{}}
	r.named(&s.Name, &s.Extras)
	r.text(&s.Copyright)
	for i := range s.Alternates {
		r.text(&s.Alternates[i].Name)
	}
	for _, clip := range s.Clips {
		r.named(&clip.Name, &clip.Extras)
	}
	for _, node := range s.Nodes() {
		r.named(&node.Name, &node.Extras)
		if node.Camera != nil && r.isNew(&node.Camera.Name) {
			r.named(&node.Camera.Name, &node.Camera.Extras)
		}
		if node.Light != nil && r.isNew(&node.Light.Name) {
			r.named(&node.Light.Name, &node.Light.Extras)
		}
	}
	for _, skin := range s.Skins() {
		r.text(&skin.Name)
	}
	for _, mesh := range s.Meshes() {
		r.named(&mesh.Name, &mesh.Extras)
		mesh.TargetNames = r.list(mesh.TargetNames)
	}
	for _, material := range s.Materials() {
		r.named(&material.Name, &material.Extras)
	}
	for _, image := range s.Images() {
		r.text(&image.Name)
		image.Paths = r.list(image.Paths)
	}
}

type renamer struct {
	change func(string) string
	seen   map[*string]bool
}

func (r renamer) isNew(name *string) bool {
	known := r.seen[name]
	r.seen[name] = true
	return !known
}

func (r renamer) text(text *string) { *text = r.change(*text) }

func (r renamer) named(name *string, extras *any) {
	r.text(name)
	*extras = r.value(*extras)
}

// list makes a copy, since meshes may share theirs.
func (r renamer) list(texts []string) []string {
	texts = slices.Clone(texts)
	for i := range texts {
		r.text(&texts[i])
	}
	return texts
}

// value recurses as deep as a reader nests custom properties, which each limits.
func (r renamer) value(value any) any {
	switch value := value.(type) {
	case string:
		return r.change(value)
	case map[string]any:
		if value == nil {
			return value
		}
		changed := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			changed[r.change(key)] = r.value(value[key])
		}
		return changed
	}
	return value
}
