package core

import "encoding/json"

// Model is a group of files that converts to one result.
type Model struct {
	// Name is where the outputs belong, relative to an output folder and without an extension, such as
	// "props/barrel". It is unique in its batch. Change it to have the outputs named otherwise.
	Name string `json:"name"`
	// Sources are the paths of its model files. A file in a zip has a path like "pack.zip/barrel.fbx".
	Sources []string `json:"sources"`
}

// Result is a converted model, or the reason why there is none.
type Result struct {
	// Name is the model's.
	Name string `json:"name"`
	// Outputs has the main file first. It is empty when Error is set.
	Outputs []Output `json:"outputs"`
	Report  Report   `json:"report"`
	Error   *Error   `json:"error,omitempty"`
}

// Details is what a user interface needs beside a Result.
type Details struct {
	// Templates has each message of the result as an English template with typed arguments, for translating.
	// docs/report.md gives its form.
	Templates json.RawMessage `json:"templates"`
	// Animation has the clips before Options.Clip, and how the bones of clip files were paired. docs/combining.md gives its form.
	Animation json.RawMessage `json:"animation"`
	// Materials has the number by which Options.Texture knows each material of the output. Repacked glTF, where that is the index, has none.
	Materials []int `json:"materials,omitempty"`
	// Preview is a GLB of what the outputs hold, in metres with Y up, if Options.Preview asks for one. Outputs in glTF have none.
	Preview []byte `json:"-"`
}

// Output is one file of a result.
type Output struct {
	// Name has no folder: the outputs of a model lie side by side.
	Name string `json:"name"`
	Data []byte `json:"-"`
}

// Error is a refusal.
type Error struct {
	// Code is "malformed", "unsupported", "limit", "missing-file", "unreadable", "empty", "mismatch",
	// "bad-option" or "internal".
	Code string `json:"code"`
	// Message names the file and the cause.
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }
