package recode

import (
	"strings"

	"github.com/meshferry/meshferry/core/internal/scene"
)

// A use is all that materials do with an image.
type use uint8

const (
	asColor use = 1 << iota
	asData
	asNormals
	// readsAlpha says that some material reads alpha, and showsClear that some reads the colour where alpha is 0.
	readsAlpha
	showsClear
)

func usesOf(s *scene.Scene) map[*scene.Image]use {
	uses := map[*scene.Image]use{}
	for _, m := range s.Materials() {
		for slot, t := range m.Textures {
			if t != nil {
				uses[t.Image] |= useOf(scene.SlotNames[slot], m)
			}
		}
		for _, members := range m.Extensions {
			for key, member := range members {
				if t, ok := member.(*scene.Texture); ok {
					uses[t.Image] |= useOf(strings.TrimSuffix(key, "Texture"), m)
				}
			}
		}
	}
	return uses
}

// useOf takes the name of a slot, or of an extension's texture.
func useOf(name string, m *scene.Material) use {
	switch name {
	case "baseColor", "diffuse":
		if m.Alpha == scene.AlphaBlend || m.Alpha == scene.AlphaMask && m.AlphaCutoff > 0 {
			return asColor | readsAlpha
		}
		return asColor | showsClear
	case "emissive", "sheenColor", "specularColor", "diffuseTransmissionColor":
		return asColor | showsClear
	case "normal", "clearcoatNormal":
		return asNormals | showsClear
	case "metallicRoughness", "occlusion", "clearcoat", "clearcoatRoughness", "transmission", "thickness",
		"iridescence", "iridescenceThickness", "anisotropy":
		return asData | showsClear
	}
	// Specular, sheen roughness, diffuse transmission and glossiness are in alpha, and who knows what else is.
	return asData | readsAlpha | showsClear
}
