package core

import (
	"encoding/json"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/pass/edit"
	"github.com/meshferry/meshferry/core/internal/pass/retarget"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// An animation is what a person needs to know to choose the options for clips and bones.
type animation struct {
	// Clips are those before Options.Clip.
	Clips []clipLength      `json:"clips,omitempty"`
	Bones *retarget.BoneMap `json:"bones,omitempty"`
}

type clipLength struct {
	Name    string  `json:"name"`
	Seconds float32 `json:"seconds"`
}

// mergeClips returns the parts that are left when the clip files have joined the character.
func (c *conversion) mergeClips(parts []edit.Part) (rest []edit.Part, err error) {
	options := retarget.Options{Retarget: c.options.Retarget, Bones: c.options.Bone, KeepsCharacters: c.options.MergeClips == "no"}
	rest, c.animation.Bones, err = retarget.Merge(parts, options, &c.log)
	return rest, err
}

func (c *conversion) noteClips(s *scene.Scene) {
	for _, clip := range s.Clips {
		if _, end := clip.Span(); vmath.Finite(end) {
			c.animation.Clips = append(c.animation.Clips, clipLength{clip.Name, end})
		}
	}
}

func (c *conversion) cutClips(s *scene.Scene) error {
	cuts, err := edit.ParseCuts(c.options.Clip)
	if err != nil {
		return err
	}
	return edit.CutClips(s, cuts, &c.log)
}

func (c *conversion) holdInPlace(s *scene.Scene) { retarget.InPlace(s, &c.log) }

func (a *animation) asJSON() json.RawMessage {
	text, _ := json.Marshal(a) // Its numbers are finite.
	return text
}
