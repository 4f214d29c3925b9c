package core

import "github.com/meshferry/meshferry/core/internal/format/gltf"

// Optimization says what Options.Optimize gained, and at what price.
type Optimization struct {
	// Before is the output as it would be without Optimize and Simplify.
	Before Bytes `json:"before"`
	After  Bytes `json:"after"`
	// MaxError is the farthest that rounding moved a position, in metres.
	MaxError float64 `json:"maxError"`
}

// Bytes is the size of all outputs together, and of its parts.
type Bytes struct {
	Total int `json:"total"`
	// Geometry includes morph targets and skins.
	Geometry  int `json:"geometry"`
	Animation int `json:"animation"`
	Images    int `json:"images"`
	// Structure is the rest: the JSON, and headers.
	Structure int `json:"structure"`
}

// gltfState is what the glTF reader, passes and writer of one conversion share.
type gltfState struct {
	budget       gltf.Budget
	optimization *Optimization
}
