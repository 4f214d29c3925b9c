package retarget

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// What exporters call a take that nobody named.
var defaultTakeNames = []string{"", "mixamo.com", "take 001", "scene", "unreal take", "animstack"}

// nameAfterFile names the one clip that moves after its file. Of several, each also keeps its own name.
func nameAfterFile(part edit.Part) {
	stem := fileset.Stem(part.File)
	if _, clip, _ := strings.Cut(stem, "@"); clip != "" {
		stem = clip
	}
	clips := part.Scene.Clips
	moving := slices.DeleteFunc(slices.Clone(clips), func(clip *scene.Clip) bool { return !clipMoves(clip) })
	for _, clip := range clips {
		if len(clips) == 1 || len(moving) == 1 && clip == moving[0] {
			clip.Name = stem
		} else {
			clip.Name = stem + "_" + clip.Name
		}
	}
}

func addClips(character edit.Part, clips []*scene.Clip) {
	s := character.Scene
	isUnnamed := func(clip *scene.Clip) bool { return slices.Contains(defaultTakeNames, strings.ToLower(clip.Name)) }
	if isNamedAsClip(character) || !hasMesh(s) || slices.ContainsFunc(s.Clips, isUnnamed) {
		nameAfterFile(character)
	}
	s.Clips = append(s.Clips, clips...)
	var names fileset.Names
	for _, clip := range s.Clips {
		clip.Name = names.Claim(clip.Name, "")
	}
}
