package edit

import (
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// What exporters call a take that nobody named.
var defaultTakeNames = []string{"", "mixamo.com", "take 001", "scene", "unreal take", "animstack"}

// mergeClips moves the clips of clip files to the character, and returns the other parts.
func mergeClips(parts []Part, log *diag.Log) ([]Part, error) {
	character := parts[0]
	for _, part := range parts[1:] {
		if slices.Compare(characterRank(part), characterRank(character)) > 0 {
			character = part
		}
	}
	target := newRig(character.Scene)
	var rest []Part
	var merged []*scene.Clip
	for _, part := range parts {
		if part == character || !mayBeClipFile(part, character) {
			rest = append(rest, part)
			continue
		}
		log.File = part.File
		match := matchRigs(newRig(part.Scene), target)
		switch {
		case match.fits():
			merged = append(merged, takeClips(part, character, match, log)...)
		case hasMesh(part.Scene) && !isNamedAsClip(part) && moves(character.Scene):
			log.Warn("other-skeleton", 1, "Its skeleton is not that of %s, so it is placed beside that model with its own clips.", path.Base(character.File))
			rest = append(rest, part)
		default:
			return nil, diag.InFile(part.File, diag.Errorf(diag.CodeMismatch,
				"its clip is for another skeleton: %d of its %d bones match those of %s, which lacks %s",
				match.matchedBones(), len(match.bones), path.Base(character.File), diag.Names(match.unmatchedBones())))
		}
	}
	if len(merged) > 0 {
		addClips(character, merged)
	}
	return rest, nil
}

// characterRank is highest for the part that the others' clips are most likely meant for.
func characterRank(part Part) []int {
	s := part.Scene
	var rank []int
	for _, speaksFor := range []bool{len(s.Skins()) > 0, hasMesh(s), !isNamedAsClip(part), !moves(s)} {
		rank = append(rank, map[bool]int{true: 1}[speaksFor])
	}
	return rank
}

// mayBeClipFile leaves out animated props, whose nodes may have the character's names by chance.
func mayBeClipFile(part, character Part) bool {
	s := part.Scene
	if len(s.Clips) == 0 {
		return false
	}
	if hasMesh(s) {
		return len(s.Skins()) > 0 || isNamedAsClip(part)
	}
	isLens := func(node *scene.Node) bool { return node.Camera != nil || node.Light != nil }
	return len(character.Scene.Roots) > 0 && slices.ContainsFunc(s.Clips, func(clip *scene.Clip) bool {
		return slices.ContainsFunc(clip.Channels, func(c *scene.Channel) bool { return !isLens(c.Node) })
	})
}

func hasMesh(s *scene.Scene) bool { return len(s.Meshes()) > 0 }

// isNamedAsClip knows Unity's convention, Model@Clip.
func isNamedAsClip(part Part) bool { return strings.Contains(fileset.Stem(part.File), "@") }

func moves(s *scene.Scene) bool { return slices.ContainsFunc(s.Clips, clipMoves) }

func clipMoves(clip *scene.Clip) bool {
	return slices.ContainsFunc(clip.Channels, func(c *scene.Channel) bool {
		width := len(c.Values) / max(len(c.Times), 1)
		return !slices.Equal(c.Values[width:], c.Values[:len(c.Values)-width])
	})
}

func takeClips(donor, character Part, match *rigMatch, log *diag.Log) []*scene.Clip {
	clips := donor.Scene.Clips
	nameAfterFile(donor)
	var names []string
	for _, clip := range clips {
		match.retarget(clip, log)
		names = append(names, clip.Name)
	}
	log.Note("clips-merged", "%d of %d bones match those of %s. Added as %s.",
		match.matchedBones(), len(match.bones), path.Base(character.File), diag.Names(names))
	if !match.sameAxes {
		log.Warn("bone-axes-differ", 1, "Its bones have other axes than the character's, so the clip may pose it wrongly. Export both with the same bone axes.")
	}
	if match.sizeRatio < 0.99 || match.sizeRatio > 1.01 {
		log.Warn("clip-rescaled", 1, "Its skeleton has another size than the character's, so its movement is scaled by %.4g.", match.sizeRatio)
	}

	own := map[int]bool{}
	for _, m := range character.Scene.Meshes() {
		own[indexCount(m)] = true
	}
	for _, m := range donor.Scene.Meshes() {
		if !own[indexCount(m)] {
			log.WarnAbout("clip-mesh-dropped", 1, m.Name, "Only clips are taken from this file. Left out meshes that the character lacks: {}. Convert the file alone to keep them.")
		}
	}
	if hasMesh(donor.Scene) {
		log.Note("clip-mesh-ignored", "The character's meshes are used, not those in this clip file.")
	}
	return clips
}

func indexCount(m *scene.Mesh) (count int) {
	for _, primitive := range m.Primitives {
		count += primitive.IndexCount()
	}
	return count
}

// nameAfterFile names the one clip that moves after its file. Of several, each also keeps its own name.
func nameAfterFile(part Part) {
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

func addClips(character Part, clips []*scene.Clip) {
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
