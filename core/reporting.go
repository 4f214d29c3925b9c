package core

import "github.com/meshferry/meshferry/core/internal/base/vmath"

// report has empty lists rather than nil ones, so that JSON has arrays.
func (c *conversion) report() Report {
	r := Report{
		Sources: append([]Source{}, c.sources...), Counts: Counts(c.summary.Counts),
		UsedFiles: append([]string{}, c.log.Used()...), MissingFiles: append([]string{}, c.log.Missing()...),
		Guesses: []Guess{}, Warnings: []Warning{}, Notes: []Note{},
	}
	for i, source := range r.Sources {
		for _, attribute := range c.attributes[source.Path] {
			r.Sources[i].Attributes = append(r.Sources[i].Attributes, Attribute(attribute))
		}
	}
	for axis, length := range c.summary.Size {
		if vmath.Finite(length) {
			r.Size[axis] = length
		}
	}
	for _, guess := range c.log.Guesses {
		r.Guesses = append(r.Guesses, Guess(guess))
	}
	for _, warning := range c.log.Warnings() {
		r.Warnings = append(r.Warnings, Warning(warning))
	}
	for _, note := range c.log.Notes {
		r.Notes = append(r.Notes, Note(note))
	}
	return r
}
