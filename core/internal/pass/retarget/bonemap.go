package retarget

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// BoneMap is how the bones were paired, for a person to change.
type BoneMap struct {
	Targets []string   `json:"targets"`
	Pairs   []BonePair `json:"map"`
}

// BonePair has an empty Target for a bone that is left out.
type BonePair struct {
	Source string `json:"source"`
	Target string `json:"target"`
}

// choices finds the nodes that the options pair. A clip file need not have them all.
func (m *merger) choices(from *rig) (map[*scene.Node]*scene.Node, error) {
	chosen, driven := map[*scene.Node]*scene.Node{}, map[*scene.Node]bool{}
	for _, name := range slices.Sorted(maps.Keys(m.Bones)) {
		source, target := from.find(name), m.target.find(m.Bones[name])
		switch {
		case target == nil && m.Bones[name] != noBone:
			return nil, diag.Errorf(diag.CodeBadOption, "%v names %q, and %s has no such bone", diag.Flag("bone"), m.Bones[name], diag.File(path.Base(m.character.File)))
		case source == nil:
			continue
		case target != nil && driven[target]:
			return nil, diag.Errorf(diag.CodeBadOption, "%v has two bones drive %q", diag.Flag("bone"), target.Name)
		}
		chosen[source], driven[target], m.choiceUsed[name] = target, true, true
	}
	return chosen, nil
}

func (m *merger) warnOfIdleChoices() {
	m.log.File = ""
	for _, name := range slices.Sorted(maps.Keys(m.Bones)) {
		if !m.choiceUsed[name] {
			m.log.WarnAbout("bone-unknown", 1, name, "No clip file has the bones {}, which %v names. The clip's bone goes before the equals sign.", diag.Flag("bone"))
		}
	}
}

func (m *merger) record(from *rig, pairs map[*scene.Node]*scene.Node) {
	if m.boneMap == nil {
		m.boneMap = &BoneMap{Targets: []string{}, Pairs: []BonePair{}}
		for _, node := range m.target.nodes {
			if node.Name != "" && node.Skin == nil && !isLens(node) && (node.Mesh == nil || len(m.target.joints) == 0) {
				m.boneMap.Targets = append(m.boneMap.Targets, node.Name)
			}
		}
	}
	for _, node := range from.withAncestors(from.isBone) {
		if pair := (BonePair{Source: node.Name}); node.Name != "" && !m.listed[node.Name] && (pairs[node] != nil || from.isBone(node)) {
			if pairs[node] != nil {
				pair.Target = pairs[node].Name
			}
			m.listed[node.Name], m.boneMap.Pairs = true, append(m.boneMap.Pairs, pair)
		}
	}
}

// guessPairs lists the pairs that names did not settle.
func (m *match) guessPairs(pairs map[*scene.Node]*scene.Node, log *diag.Log) {
	var guessed []string
	for _, node := range m.from.nodes {
		if partner := pairs[node]; partner != nil && (partner != m.partners[node] || !m.named[node]) {
			guessed = append(guessed, node.Name+"="+partner.Name)
		}
	}
	if len(guessed) == 0 {
		log.Guess("bone-map", "bone", "", "Each bone drives the character's bone of the same name.")
	} else {
		log.Guess("bone-map", "bone", "", "Bones drive those of the same name, and these by their place in a human body: %s.", strings.Join(guessed, ", "))
	}
}
