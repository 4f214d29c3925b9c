package texture

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/meshferry/meshferry/core/internal/base/order"
	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/fileset"
	"github.com/meshferry/meshferry/core/internal/scene"
)

const noImage = "none"

// A choice is one entry of the texture option.
type choice struct {
	key       string
	slot      scene.Slot
	rank      int // a choice for a number outranks one for a name, and that one for all
	materials []*scene.Material
}

// Apply carries out the choices.
func (a Assigner) Apply(materials []*scene.Material) error {
	var choices []choice
	for _, key := range slices.Sorted(maps.Keys(a.Choices)) {
		choices = append(choices, choiceOf(key, materials))
	}
	order.Stable(choices, func(x, y choice) int { return x.rank - y.rank })
	for _, c := range choices {
		if len(c.materials) == 0 {
			a.Log.WarnAbout("texture-option-unused", 1, c.key, "The model has no material for %v {}. Check the material's name.",
				diag.Flag("texture"))
		}
		if a.Choices[c.key] == noImage {
			a.takeOut(c)
			continue
		}
		file, err := a.locate(a.Choices[c.key])
		if err != nil {
			return err
		}
		image, says := &scene.Image{File: file}, meaningOf(fileset.Stem(file))
		for _, m := range c.materials {
			place(m, c.slot, image, &says)
		}
		if c.slot == scene.NormalSlot && says.directX && len(c.materials) > 0 {
			noteDirectX(diag.File(path.Base(file)), a.Log)
		}
	}
	return nil
}

func choiceOf(key string, materials []*scene.Material) choice {
	colon := strings.LastIndex(key, ":")
	c := choice{key: key, slot: scene.Slot(slices.Index(scene.SlotNames[:], key[colon+1:])), materials: materials}
	if colon < 0 {
		return c
	}
	name := key[:colon]
	c.rank, c.materials = 1, nil
	for _, m := range materials {
		if m.Name == name || isTileOf(m.Name, name) {
			c.materials = append(c.materials, m)
		}
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(name, "#")); c.materials == nil && err == nil && name[0] == '#' {
		c.rank = 2
		for i, m := range materials {
			if m.Number == number+1 && m.Number > 0 || m.Number == 0 && i == number {
				c.materials = append(c.materials, m)
			}
		}
	}
	return c
}

func (a Assigner) takeOut(c choice) {
	for _, m := range c.materials {
		if empty(m, c.slot); c.slot == scene.RoughnessSlot && m.Textures[scene.MetallicRoughnessSlot] != nil {
			a.Log.WarnAbout("texture-option-unused", 1, m.Name, "The roughness of {} is packed with its metalness. Use %v.",
				diag.Flag("texture", "metallicRoughness=none"))
		}
	}
}

func (a Assigner) locate(name string) (string, error) {
	file := path.Clean(name)
	if _, _, err := a.Files.Head(file, 0); err != nil {
		var found bool
		if file, found = a.Files.Find(a.Referrer, name); !found {
			return "", diag.Errorf(diag.CodeMissingFile, "%v names %q: %v", diag.Flag("texture"), diag.File(name), err)
		}
	}
	return file, nil
}

// Unchosen returns the images that no choice names. One that is chosen for a slot is used for nothing else.
func (a Assigner) Unchosen(images []string) []string {
	chosen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Values(a.Choices)) {
		if name != noImage {
			file, _ := a.locate(name) // Apply reports one that is missing.
			chosen[file] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(images), func(file string) bool { return chosen[file] })
}
