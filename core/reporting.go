package core

import (
	"encoding/json"

	"github.com/meshferry/meshferry/core/internal/base/vmath"
	"github.com/meshferry/meshferry/core/internal/diag"
)

// report has empty lists rather than nil ones, so that JSON has arrays.
func (c *conversion) report() Report {
	r := Report{
		Sources: append([]Source{}, c.sources...), Counts: Counts(c.summary.Counts),
		UsedFiles: append([]string{}, c.log.Used()...), MissingFiles: append([]string{}, c.log.Missing()...),
		Guesses: []Guess{}, Warnings: []Warning{}, Notes: []Note{},
	}
	if c.failure == nil {
		r.Optimization = c.gltf.optimization
	}
	for i, source := range r.Sources {
		for _, a := range c.attributes[source.Path] {
			r.Sources[i].Attributes = append(r.Sources[i].Attributes, Attribute{a.Name, a.Samples, a.Role, a.Reason.String()})
		}
	}
	for axis, length := range c.summary.Size {
		if vmath.Finite(length) {
			r.Size[axis] = length
		}
	}
	for _, guess := range c.log.Guesses {
		r.Guesses = append(r.Guesses, Guess{guess.Code, guess.File, guess.Text.String(), guess.Option, guess.Value})
	}
	for _, warning := range c.log.Warnings() {
		r.Warnings = append(r.Warnings, Warning{warning.Code, warning.File, warning.Count, warning.Text.String()})
	}
	for _, note := range c.log.Notes {
		r.Notes = append(r.Notes, Note{note.Code, note.File, note.Text.String()})
	}
	return r
}

// templates lists the texts of the report's messages in the report's order.
func (c *conversion) templates() json.RawMessage {
	var all struct {
		Error    *diag.Text    `json:"error,omitempty"`
		Guesses  []diag.Text   `json:"guesses,omitempty"`
		Warnings []diag.Text   `json:"warnings,omitempty"`
		Notes    []diag.Text   `json:"notes,omitempty"`
		Reasons  [][]diag.Text `json:"reasons,omitempty"`
	}
	if c.failure != nil {
		all.Error = new(c.failure.Whole())
	}
	for _, guess := range c.log.Guesses {
		all.Guesses = append(all.Guesses, guess.Text)
	}
	for _, warning := range c.log.Warnings() {
		all.Warnings = append(all.Warnings, warning.Text)
	}
	for _, note := range c.log.Notes {
		all.Notes = append(all.Notes, note.Text)
	}
	for _, source := range c.sources {
		reasons := []diag.Text{}
		for _, attribute := range c.attributes[source.Path] {
			reasons = append(reasons, attribute.Reason)
		}
		all.Reasons = append(all.Reasons, reasons)
	}
	text, _ := json.Marshal(all) // It holds only strings and whole numbers.
	return text
}
