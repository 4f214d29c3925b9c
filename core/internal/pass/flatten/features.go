// Package flatten fits a scene to a format that holds less than glTF, and says what is lost.
package flatten

import (
	"slices"
	"strings"

	"github.com/meshferry/meshferry/core/internal/diag"
	"github.com/meshferry/meshferry/core/internal/scene"
)

// Features is a set of things that a format can hold, beyond bare triangles.
type Features uint32

// The features.
const (
	Animation Features = 1 << iota
	Scenes
	Metadata
	Hierarchy
	Skins
	Cameras
	Lights
	Lines
	Points
	Normals
	Morphs
	Tangents
	UVSets
	ColorSets
	Attributes
	Textures
	WrapModes
	MaterialSettings
	FurtherClips
	Copyright
	HiddenNodes
	Variants
	UVs
	Colors
	Materials // with a colour and a base texture
	// The rest matter only to a format that has MaterialSettings.
	MirroredWrap
	ClampedAxis // clamping of U or V alone
	Sidedness
	NormalScale
	Effects // all material extensions; see Capacity.Effects for some

	// Paint is what all formats but STL hold.
	Paint      = UVs | Colors | Materials
	Everything = ^Features(0)
)

// Capacity is what a format can hold.
type Capacity struct {
	Holds Features
	// Effects are the KHR_materials extensions whose factors it holds, by the last part of their names.
	Effects []string
	// Noun starts a sentence about a file of the format, such as "A .mesh file".
	Noun diag.Template
	// Instead replaces the usual warning where the format has a remedy of its own.
	Instead map[Features]Loss
}

func (c Capacity) lacks(feature Features) bool { return c.Holds&feature != feature }

func (c Capacity) holdsEffect(m *scene.Material, name string) bool {
	for _, value := range m.Extensions[name] {
		if _, isMap := value.(*scene.Texture); isMap {
			return !c.lacks(Effects)
		}
	}
	return !c.lacks(Effects) || slices.Contains(c.Effects, strings.TrimPrefix(name, extensionPrefix))
}

// Loss is the warning for a feature. "FORMAT" in its code stands for the format's name, and the sentence
// takes the format's noun, the names of those who had the feature, and the remedy.
type Loss struct {
	Code     diag.Code
	Sentence diag.Template
	Noun     diag.Template // the default is the format's
	Remedy   diag.Option   // the default is GLB
}

var (
	metadata       = Loss{Code: "FORMAT-drops-metadata", Sentence: "%v cannot hold the custom properties or copyright notice of {}. Use %v to keep everything."}
	repeats        = Loss{Code: "FORMAT-drops-wrap-mode", Sentence: "%v cannot hold the way in which a texture of {} wraps, so it repeats. Use %v to keep everything."}
	linesAndPoints = Loss{Code: "FORMAT-drops-lines-and-points", Sentence: "%v cannot hold the lines and points of {}. Use %v to keep everything."}
)

var usualLosses = map[Features]Loss{
	Animation:  {Code: "FORMAT-drops-animation", Sentence: "%v cannot hold the animation {}. Use %v to keep everything."},
	Scenes:     {Code: "FORMAT-drops-scene", Sentence: "%v cannot hold the further scenes {}. Use %v to keep everything."},
	Metadata:   metadata,
	Hierarchy:  {Code: "FORMAT-drops-hierarchy", Sentence: "%v cannot hold the hierarchy below {}, whose transforms were applied to the vertices. Use %v to keep everything."},
	Skins:      {Code: "FORMAT-drops-skin", Sentence: "%v cannot hold the skin of {}, which was written in its rest pose. Use %v to keep everything."},
	Cameras:    {Code: "FORMAT-drops-camera", Sentence: "%v cannot hold the camera {}. Use %v to keep everything."},
	Lights:     {Code: "FORMAT-drops-light", Sentence: "%v cannot hold the light {}. Use %v to keep everything."},
	Lines:      linesAndPoints,
	Points:     linesAndPoints,
	Normals:    {Code: "FORMAT-drops-normals", Sentence: "%v cannot hold the normals of {}. Use %v to keep everything."},
	Morphs:     {Code: "FORMAT-drops-morphs", Sentence: "%v cannot hold the morph targets of {}, which were applied at their default weights. Use %v to keep everything."},
	Tangents:   {Code: "FORMAT-drops-tangents", Sentence: "%v cannot hold the tangents of {}. Use %v to keep everything."},
	UVSets:     {Code: "FORMAT-drops-uv-sets", Sentence: "%v cannot hold more than one of the UV sets of {}. Use %v to keep everything."},
	ColorSets:  {Code: "FORMAT-drops-color-sets", Sentence: "%v cannot hold more than one of the colour sets of {}. Use %v to keep everything."},
	Attributes: {Code: "FORMAT-drops-attributes", Sentence: "%v cannot hold the custom vertex attributes of {}. Use %v to keep everything."},
	Textures:   {Code: "FORMAT-drops-textures", Sentence: "%v cannot hold the textures of {} other than the base colour. Use %v to keep everything."},
	WrapModes:  {Code: "FORMAT-drops-wrap-mode", Sentence: "%v cannot hold the clamped or mirrored wrapping of the texture of {}. Use %v to keep everything."},
	MaterialSettings: {Code: "FORMAT-drops-material",
		Sentence: "%v cannot hold the settings of the material {} other than its colour, such as roughness, emission, blending and sidedness. Use %v to keep everything."},
	FurtherClips: {Code: "FORMAT-drops-clips", Sentence: "%v holds only the first clip, so it goes without {}. Use %v to choose which.", Remedy: diag.Flag("clip")},
	Copyright:    metadata,
	HiddenNodes:  {Code: "FORMAT-drops-hidden", Sentence: "%v cannot hide anything, so the hidden {} was left out with all below it. Use %v to keep everything."},
	Variants:     {Code: "FORMAT-drops-variants", Sentence: "%v cannot hold the material variants {}, so it has the default materials. Use %v to keep everything."},
	UVs:          {Code: "FORMAT-drops-uvs", Sentence: "%v cannot hold the UVs of {}. Use %v to keep everything."},
	Colors:       {Code: "FORMAT-drops-colors", Sentence: "%v cannot hold the vertex colours of {}. Use %v to keep everything."},
	Materials:    {Code: "FORMAT-drops-material", Sentence: "%v cannot hold the material {}. Use %v to keep everything."},
	MirroredWrap: repeats,
	ClampedAxis:  repeats,
	Sidedness:    {Code: "FORMAT-drops-double-sided", Sentence: "%v cannot say that {} shows both sides. Set that in the program that imports it, or use %v."},
	NormalScale:  {Code: "FORMAT-drops-normal-scale", Sentence: "%v cannot hold the strength of the normal map of {}, which counts in full. Use %v to keep everything."},
	Effects:      {Code: "FORMAT-drops-effects", Sentence: "%v cannot hold the material effects {}. Use %v to keep everything."},
}
