package scene

import (
	"maps"
	"slices"
)

// Material is a metallic-roughness material with linear colours. Make one with NewMaterial.
type Material struct {
	Name              string
	BaseColor         [4]float64
	Metallic          float64
	Roughness         float64
	Emissive          [3]float64 // may exceed 1
	NormalScale       float64
	OcclusionStrength float64
	Alpha             AlphaMode
	AlphaCutoff       float64
	DoubleSided       bool
	Textures          [SlotCount]*Texture
	VertexColors      ColorUse
	// Number is 1 + the material's place in a file that numbers them, and otherwise 0.
	Number int
	// Extensions holds glTF material extensions by name. A value is JSON data or a *Texture.
	Extensions map[string]map[string]any
	Extras     any
}

// NewMaterial returns a white, opaque material that is not metallic.
func NewMaterial(name string) *Material {
	return &Material{
		Name: name, BaseColor: [4]float64{1, 1, 1, 1}, Roughness: 0.5,
		NormalScale: 1, OcclusionStrength: 1, AlphaCutoff: 0.5,
	}
}

// AllTextures returns the textures of the slots, then those of the extensions, in a fixed order.
func (m *Material) AllTextures() []*Texture {
	var textures []*Texture
	for _, texture := range m.Textures {
		if texture != nil {
			textures = append(textures, texture)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Extensions)) {
		for _, key := range slices.Sorted(maps.Keys(m.Extensions[name])) {
			if texture, ok := m.Extensions[name][key].(*Texture); ok {
				textures = append(textures, texture)
			}
		}
	}
	return textures
}

// Clone returns a copy that shares only images and JSON data with the material.
func (m *Material) Clone() *Material {
	clone := *m
	for slot, texture := range m.Textures {
		clone.Textures[slot] = texture.clone()
	}
	clone.Extensions = maps.Clone(m.Extensions)
	for name, members := range m.Extensions {
		clone.Extensions[name] = maps.Clone(members)
		for key, member := range members {
			if texture, ok := member.(*Texture); ok {
				clone.Extensions[name][key] = texture.clone()
			}
		}
	}
	return &clone
}

func (t *Texture) clone() *Texture {
	if t == nil {
		return nil
	}
	clone := *t
	if t.Transform != nil {
		clone.Transform = new(*t.Transform)
	}
	return &clone
}

// ColorUse is what vertex colours are for. glTF always multiplies the base colour by them.
type ColorUse int

// The uses.
const (
	// ColorsUnknown may be a tint, or a mask that only some shader understands.
	ColorsUnknown ColorUse = iota
	// ColorsTint multiply, because the file says so.
	ColorsTint
	// ColorsScanned are the surface's own colours and opacity, which a texture repeats.
	ColorsScanned
)

// AlphaMode is how alpha is rendered.
type AlphaMode int

// The alpha modes.
const (
	// AlphaAuto lets the texture pass choose, from the alpha factor and the Opacity slot.
	AlphaAuto AlphaMode = iota
	AlphaOpaque
	AlphaMask
	AlphaBlend
)

// Slot is the use a material makes of a texture.
type Slot int

// The slots. The texture pass packs the last three into the first five, which are glTF's.
const (
	BaseColorSlot Slot = iota
	MetallicRoughnessSlot
	NormalSlot
	OcclusionSlot
	EmissiveSlot
	OpacitySlot
	RoughnessSlot
	MetallicSlot
	SlotCount
)

// SlotNames are the names of the slots in options and messages.
var SlotNames = [SlotCount]string{
	"baseColor", "metallicRoughness", "normal", "occlusion", "emissive", "opacity", "roughness", "metallic",
}

// Texture is one use of an image. Materials do not share textures, only images.
type Texture struct {
	Image   *Image
	UVSet   int
	Sampler Sampler
	// Transform is nil, or as in KHR_texture_transform.
	Transform *UVTransform
	// NormalScale is for a normal map in an extension, and nil means 1. The NormalSlot uses the material's.
	NormalScale *float64
	// Invert takes one minus the value: a gloss map as roughness, a transparency map as opacity.
	Invert bool
	// MayBeHeight marks a bump map in the NormalSlot, which its pixels show to hold normals or heights.
	MayBeHeight bool
	// Channel holds the value, in a slot that takes a single one.
	Channel ImageChannel
	// Gain, unless it is 0, multiplies that value before Invert.
	Gain float64
	// FlipRed and FlipGreen invert an axis of a normal map. DirectX's kind needs FlipGreen.
	FlipRed, FlipGreen bool
	// Exact says that the image means just what glTF defines for its slot, so that nothing is concluded from
	// its name or its pixels.
	Exact bool
	// Fallback, if set, replaces the slot's factor when the image cannot be had. A single value is the first.
	Fallback *[3]float64
	// Backdrop, if set, is the colour that shows where a base colour map is clear, as under a decal.
	Backdrop *[3]float64
}

// ImageChannel is the part of a pixel that holds a map's value.
type ImageChannel int

// The channels.
const (
	// AnyChannel leaves it to the image: its brightness, or for opacity its alpha if it has one.
	AnyChannel ImageChannel = iota
	RedChannel
	GreenChannel
	BlueChannel
	AlphaChannel
	GrayChannel
)

// Sampler holds glTF's sampler constants. Zero is the default: repeat, and the viewer's filter.
type Sampler struct{ WrapU, WrapV, MinFilter, MagFilter int }

// The wrap modes other than repeat.
const (
	WrapClamp  = 33071
	WrapMirror = 33648
)

// UVTransform scales, rotates (in radians), then offsets texture coordinates.
type UVTransform struct {
	Offset   [2]float64
	Rotation float64
	Scale    [2]float64
}

// Image is a picture as a model refers to it. After the texture pass, Data and MIME are what is written.
type Image struct {
	Name string
	// Data is the encoded image. When it is nil, the texture pass reads File or else looks for Paths.
	Data []byte
	MIME string
	// File is a path in the file set that is known to be the image.
	File string
	// Paths are the spellings of its path in the model, best first, and Referrer the file that holds them.
	Paths    []string
	Referrer string
	// FlipRows turns the picture upside down.
	FlipRows bool
}
