// Package retarget puts the clips of clip files on a character: as they are where the skeletons are the same, and
// else by how each bone turns in the world.
package retarget

import (
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Options says how clips are merged.
type Options struct {
	// Retarget is "yes", "no", or anything else to have it decided.
	Retarget string
	// Bones has the name of a character's bone, or "none", by the name of a clip file's.
	Bones map[string]string
	// KeepsCharacters merges no file that has meshes of its own.
	KeepsCharacters bool
}

type merger struct {
	Options
	character  edit.Part
	target     *rig
	log        *diag.Log
	boneMap    *BoneMap
	listed     map[string]bool // sources in the bone map
	choiceUsed map[string]bool
}

// Merge moves the clips of clip files to the character, and returns the other parts. The bone map is nil
// without clip files, and is there even when one is refused.
func Merge(parts []edit.Part, options Options, log *diag.Log) ([]edit.Part, *BoneMap, error) {
	m := &merger{Options: options, character: parts[0], log: log, listed: map[string]bool{}, choiceUsed: map[string]bool{}}
	for _, part := range parts[1:] {
		if slices.Compare(characterRank(part), characterRank(m.character)) > 0 {
			m.character = part
		}
	}
	var rest []edit.Part
	var merged []*scene.Clip
	for _, part := range parts {
		isTaken := false
		if part != m.character && mayBeClipFile(part, m.character) && (!m.KeepsCharacters || !hasMesh(part.Scene)) {
			var err error
			if isTaken, err = m.take(part); err != nil {
				return nil, m.boneMap, diag.InFile(part.File, err)
			}
		}
		if isTaken {
			merged = append(merged, part.Scene.Clips...)
		} else {
			rest = append(rest, part)
		}
	}
	if len(merged) > 0 {
		addClips(m.character, merged)
	}
	m.warnOfIdleChoices()
	return rest, m.boneMap, nil
}

// take makes a file's clips drive the character, unless it is a character of its own.
func (m *merger) take(donor edit.Part) (bool, error) {
	if m.log.File = donor.File; m.target == nil {
		m.target = newRig(m.character.Scene)
	}
	from, name := newRig(donor.Scene), diag.File(path.Base(m.character.File))
	chosen, err := m.choices(from)
	if err != nil {
		return false, err
	}
	names := matchNames(from, m.target, chosen)
	isAskedFor := m.Retarget == "yes" || len(chosen) > 0
	way := m.chooseWay(names)
	if isCharacter := hasMesh(donor.Scene) && !isNamedAsClip(donor) && moves(m.character.Scene); isCharacter && !names.fits() && (way == nil || !isAskedFor) {
		if way == nil {
			m.log.Warn("other-skeleton", 1, "Its skeleton is not that of %s, so it is placed beside that model with its own clips.", name)
		} else {
			m.log.Warn("other-skeleton", 1, "Its skeleton is not that of %s, so it is placed beside that model with its own clips. Use %v to put them on that model instead.",
				name, diag.Flag("retarget", "yes"))
		}
		return false, nil
	}
	if way == nil {
		m.record(from, names.partners)
		return false, diag.Errorf(diag.CodeMismatch, "its clip is for another skeleton: %d of its %d bones match those of %s, which lacks %s; use %v to pair them",
			names.matchedBones(), len(from.bones), name, diag.Names(names.unmatchedBones()), diag.Flag("bone"))
	}

	nameAfterFile(donor)
	var clips diag.Names
	for _, clip := range donor.Scene.Clips {
		way.carry(clip, m.log)
		clips = append(clips, clip.Name)
	}
	pairs, matched := way.pairs(), 0
	for _, bone := range from.bones {
		if pairs[bone] != nil {
			matched++
		}
	}
	m.log.Note("clips-merged", "%d of %d bones match those of %s. Added as %s.", matched, len(from.bones), name, clips)
	way.report(m.log)
	m.record(from, pairs)
	m.reportMeshes(donor)
	return true, nil
}

// characterRank is highest for the part that the others' clips are most likely meant for.
func characterRank(part edit.Part) []int {
	s := part.Scene
	var rank []int
	for _, speaksFor := range []bool{len(s.Skins()) > 0, hasMesh(s), !isNamedAsClip(part), !moves(s)} {
		rank = append(rank, map[bool]int{true: 1}[speaksFor])
	}
	return rank
}

// mayBeClipFile leaves out animated props, whose nodes may have the character's names by chance.
func mayBeClipFile(part, character edit.Part) bool {
	s := part.Scene
	if len(s.Clips) == 0 {
		return false
	}
	if hasMesh(s) {
		return len(s.Skins()) > 0 || isNamedAsClip(part)
	}
	return len(character.Scene.Roots) > 0 && slices.ContainsFunc(s.Clips, func(clip *scene.Clip) bool {
		return slices.ContainsFunc(clip.Channels, func(c *scene.Channel) bool { return !isLens(c.Node) })
	})
}

func hasMesh(s *scene.Scene) bool { return len(s.Meshes()) > 0 }

// isNamedAsClip knows Unity's convention, Model@Clip.
func isNamedAsClip(part edit.Part) bool { return strings.Contains(fileset.Stem(part.File), "@") }

func moves(s *scene.Scene) bool { return slices.ContainsFunc(s.Clips, clipMoves) }

func clipMoves(clip *scene.Clip) bool {
	return slices.ContainsFunc(clip.Channels, channelMoves)
}

func channelMoves(c *scene.Channel) bool {
	width := len(c.Values) / max(len(c.Times), 1)
	return !slices.Equal(c.Values[width:], c.Values[:len(c.Values)-width])
}

// reportMeshes tells what becomes of a clip file's own meshes.
func (m *merger) reportMeshes(donor edit.Part) {
	character, log := m.character, m.log
	own := map[int]bool{}
	for _, mesh := range character.Scene.Meshes() {
		own[indexCount(mesh)] = true
	}
	for _, mesh := range donor.Scene.Meshes() {
		if !own[indexCount(mesh)] {
			log.WarnAbout("clip-mesh-dropped", 1, mesh.Name, "Only clips are taken from this file. Left out meshes that the character lacks: {}. Use %v to keep them.",
				diag.Flag("mergeClips", "no"))
		}
	}
	if hasMesh(donor.Scene) {
		log.Note("clip-mesh-ignored", "The character's meshes are used, not those in this clip file.")
		log.Guess("clip-file", "mergeClips", "auto", "The file is taken for clips of %s, not for a second character.", diag.File(path.Base(character.File)))
	}
}

func indexCount(m *scene.Mesh) (count int) {
	for _, primitive := range m.Primitives {
		count += primitive.IndexCount()
	}
	return count
}
