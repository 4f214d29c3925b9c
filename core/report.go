package core

// Report says what a conversion made, and all that it guessed, repaired or dropped.
type Report struct {
	// Sources are the model files that were read.
	Sources []Source `json:"sources"`
	Counts  Counts   `json:"counts"`
	// Size is the extent of the model at rest along x, y and z, in metres.
	Size [3]float64 `json:"size"`
	// UsedFiles are the paths of the side files that went into the result.
	UsedFiles []string `json:"usedFiles"`
	// MissingFiles are the side files that were not found, as the model names them.
	MissingFiles []string  `json:"missingFiles"`
	Guesses      []Guess   `json:"guesses"`
	Warnings     []Warning `json:"warnings"`
	Notes        []Note    `json:"notes"`
	// Optimization is set when Options.Optimize was applied.
	Optimization *Optimization `json:"optimization,omitempty"`
}

// Optimization says what Options.Optimize gained, and at what price.
type Optimization struct {
	// Before is the output as it would be without Optimize, Simplify and TextureFormat.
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

// Source is one model file.
type Source struct {
	Path string `json:"path"`
	// Format is the name of one of [InputFormats].
	Format string `json:"format"`
	// Attributes says, for a RenderDoc capture, what became of each group of columns.
	Attributes []Attribute `json:"attributes,omitempty"`
	// Draws lists, for a RenderDoc frame, every draw call, taken or not.
	Draws []Draw `json:"draws,omitempty"`
}

// Attribute is a group of a capture's columns, such as NORMAL.x to NORMAL.z.
type Attribute struct {
	// Name is what Options.Column calls it.
	Name string `json:"name"`
	// Samples are a few of its values as text, one string per row.
	Samples []string `json:"samples"`
	// Role is a key of Options.Column, or empty when the attribute is unused.
	Role   string `json:"role"`
	Reason string `json:"reason"`
}

// Counts says how much a model holds. Geometry that several nodes show counts once.
type Counts struct {
	Nodes     int `json:"nodes"`
	Meshes    int `json:"meshes"`
	Vertices  int `json:"vertices"`
	Triangles int `json:"triangles"`
	Materials int `json:"materials"`
	Textures  int `json:"textures"`
	Joints    int `json:"joints"`
	Morphs    int `json:"morphs"`
	Clips     int `json:"clips"`
}

// Guess is a conclusion that the file does not state.
type Guess struct {
	Code string `json:"code"`
	// File is the source it is about, or empty when it is about the whole model.
	File    string `json:"file"`
	Message string `json:"message"`
	// Option is the JSON name of the option that overrides it.
	Option string `json:"option"`
	// Value is what was chosen, as that option's flag would take it. It may be empty.
	Value string `json:"value"`
}

// Warning says what was dropped or repaired, where, and what to do.
type Warning struct {
	// Code never changes; the wording of Message may.
	Code string `json:"code"`
	// File is the source it is about, or empty when it is about the whole model.
	File    string `json:"file"`
	Count   int    `json:"count"`
	Message string `json:"message"`
}

// Note is a finding that needs no action, such as how many bones of a clip matched.
type Note struct {
	Code    string `json:"code"`
	File    string `json:"file"`
	Message string `json:"message"`
}
