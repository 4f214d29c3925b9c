package edit

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// Part is a scene and the file it was read from.
type Part struct {
	File  string
	Scene *scene.Scene
}

// Combine makes one scene of several, as siblings of one node each. The parts are used up.
func Combine(parts []Part) *scene.Scene {
	if len(parts) == 1 {
		return parts[0].Scene
	}

	whole := &scene.Scene{Name: parts[0].Scene.Name}
	var copyrights []string
	for _, part := range parts {
		s := part.Scene
		whole.Roots = append(whole.Roots, asOneNode(s))
		whole.Alternates = append(whole.Alternates, s.Alternates...)
		whole.Clips = append(whole.Clips, s.Clips...)
		whole.Variants, whole.Twins = append(whole.Variants, s.Variants...), append(whole.Twins, s.Twins...)
		whole.Required = append(whole.Required, s.Required...)
		whole.FileExtras, whole.AssetExtras = joinExtras(whole.FileExtras, s.FileExtras), joinExtras(whole.AssetExtras, s.AssetExtras)
		if s.Copyright != "" && !slices.Contains(copyrights, s.Copyright) {
			copyrights = append(copyrights, s.Copyright)
		}
	}
	whole.Copyright = strings.Join(copyrights, "; ")
	return whole
}

// joinExtras makes a list of the extras of several files, which may each hold a licence.
func joinExtras(earlier, extras any) any {
	switch list, isList := earlier.([]any); {
	case extras == nil:
		return earlier
	case earlier == nil:
		return extras
	case isList:
		return append(list, extras)
	}
	return []any{earlier, extras}
}

// asOneNode returns a node that has the scene's name and holds all of it.
func asOneNode(s *scene.Scene) *scene.Node {
	if len(s.Roots) == 1 && s.Roots[0].Name == s.Name && s.Extras == nil {
		return s.Roots[0]
	}
	group := scene.NewNode(s.Name)
	group.Children, group.Extras = s.Roots, s.Extras
	// A node that now has a parent cannot also be a root of another scene.
	for i := range s.Alternates {
		s.Alternates[i].Roots = slices.DeleteFunc(slices.Clone(s.Alternates[i].Roots), func(root *scene.Node) bool {
			return slices.Contains(s.Roots, root)
		})
	}
	return group
}
