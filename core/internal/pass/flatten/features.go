// Package flatten fits a scene to a format that holds less than glTF, and says what is lost.
package flatten

import "github.com/meshferry/meshferry/core/internal/diag"

// Features is a set of things that a format can hold, beyond triangles with a colour and a base texture.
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

	Everything = ^Features(0)
)

// Capacity is what a format can hold.
type Capacity struct {
	Holds Features
	// Noun starts a sentence about a file of the format, such as "A .mesh file".
	Noun diag.Template
	// Instead replaces the usual warning where the format has a remedy of its own.
	Instead map[Features]Loss
}

// Loss is the warning for a feature. "FORMAT" in its code stands for the format's name, and the sentence
// takes the format's noun, the names of those who had the feature, and the remedy.
type Loss struct {
	Code     diag.Code
	Sentence diag.Template
	Noun     diag.Template // the default is the format's
	Remedy   diag.Option   // the default is GLB
}

var linesAndPoints = Loss{Code: "FORMAT-drops-lines-and-points", Sentence: "%v cannot hold the lines and points of {}. Use %v to keep everything."}

var usualLosses = map[Features]Loss{
	Animation:  {Code: "FORMAT-drops-animation", Sentence: "%v cannot hold the animation {}. Use %v to keep everything."},
	Scenes:     {Code: "FORMAT-drops-scene", Sentence: "%v cannot hold the further scenes {}. Use %v to keep everything."},
	Metadata:   {Code: "FORMAT-drops-metadata", Sentence: "%v cannot hold the custom properties or copyright notice of {}. Use %v to keep everything."},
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
}
