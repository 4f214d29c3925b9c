// Package gltf reads, writes and repacks glTF 2.0.
package gltf

// The component types of accessors.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

// The targets of buffer views.
const (
	targetVertices = 34962
	targetIndices  = 34963
)

// The primitive modes.
const (
	modePoints = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

const (
	extensionLights           = "KHR_lights_punctual"
	extensionTransform        = "KHR_texture_transform"
	extensionEmissiveStrength = "KHR_materials_emissive_strength"
)
