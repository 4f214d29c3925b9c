package diag

import (
	"slices"
	"unicode/utf8"
)

const maxMessagesPerCode = 20

// Code names a kind of warning, guess or note. Programs depend on codes, so they never change. Each is a
// constant beside its Template, where the catalogue finds both.
type Code string

// Warning says what was dropped or repaired, where, and what to do.
type Warning struct {
	Code  string
	File  string
	Count int
	Text  Text
}

// Guess is a conclusion that the file does not state, with the option that overrides it.
type Guess struct {
	Code   string
	File   string
	Text   Text
	Option string // as in JSON, such as "flipV"
	Value  string // what the option would be set to for the same result, if that can be said
}

// Note is a finding that needs no action.
type Note struct {
	Code string
	File string
	Text Text
}

// Log collects the messages of one conversion. The zero value is ready for use.
type Log struct {
	// File is the file that new messages are about.
	File    string
	Guesses []Guess
	Notes   []Note
	// OnProgress, if set, receives a share from 0 to 1 that never falls.
	OnProgress func(done float64)
	// Respell, if set, makes UTF-8 of the names in messages that are not.
	Respell func(name string) string

	tallies       []*tally
	talliesByCode map[string][]*tally
	used, missing nameSet
	progress      progress
}

// A tally counts the repeats of one warning.
type tally struct {
	Warning
	template Template
	args     []any
	subjects nameSet
}

// Warn counts `count` occurrences of a warning; a count of 0 is no warning. Equal messages merge.
func (l *Log) Warn(code Code, count int, template Template, args ...any) {
	if count > 0 {
		l.tally(string(code), template, args).Count += count
	}
}

// WarnAbout is Warn for something that befalls many named things: "{}" in the template becomes
// the quoted list of all their names.
func (l *Log) WarnAbout(code Code, count int, subject string, template Template, args ...any) {
	if count > 0 {
		t := l.tally(string(code), template, args)
		t.Count += count
		t.subjects.add(l.legible(subject))
	}
}

func (l *Log) tally(code string, template Template, args []any) *tally {
	others, args := l.talliesByCode[code], l.legibleArgs(args)
	// A warning may repeat for every mesh, and comparing its arguments is far cheaper than wording it.
	for _, t := range others {
		if t.template == template && t.File == l.File && slices.EqualFunc(t.args, args, plainlyEqual) {
			return t
		}
	}
	text := Say(template, args...)
	for _, t := range others {
		if t.template == template && t.File == l.File && t.Text.english == text.english {
			return t
		}
	}
	t := &tally{Warning: Warning{Code: code, File: l.File}, template: template, args: args}
	switch {
	case len(others) > maxMessagesPerCode:
		return others[maxMessagesPerCode]
	case len(others) == maxMessagesPerCode:
		t.File, t.template, t.args = "", "There are more %s warnings than the %d listed.", []any{code, maxMessagesPerCode}
	case l.talliesByCode == nil:
		l.talliesByCode = map[string][]*tally{}
	}
	t.Text = Say(t.template, t.args...)
	l.talliesByCode[code] = append(others, t)
	l.tallies = append(l.tallies, t)
	return t
}

// plainlyEqual compares the usual kinds of argument. On some others, such as Names, == would panic.
func plainlyEqual(a, b any) bool {
	switch a.(type) {
	case string, int, Template, File, Option:
		return a == b
	}
	return false
}

// Warnings returns the warnings in the order they first arose.
func (l *Log) Warnings() []Warning {
	warnings := make([]Warning, len(l.tallies))
	for i, t := range l.tallies {
		warnings[i] = t.Warning
		if len(t.subjects.names) > 0 {
			warnings[i].Text = fill(t.template, t.subjects.names, t.args)
		}
	}
	return warnings
}

// Guess records a conclusion and the option that overrides it.
func (l *Log) Guess(code Code, option, value string, template Template, args ...any) {
	l.Guesses = append(l.Guesses, Guess{string(code), l.File, Say(template, l.legibleArgs(args)...), option, value})
}

// Note records a finding that needs no action.
func (l *Log) Note(code Code, template Template, args ...any) {
	l.Notes = append(l.Notes, Note{string(code), l.File, Say(template, l.legibleArgs(args)...)})
}

// Use records a side file that went into the result.
func (l *Log) Use(path string) { l.used.add(path) }

// Miss records a side file that was not found, by the name the model gives it.
func (l *Log) Miss(name string) { l.missing.add(l.legible(name)) }

// Used returns the paths given to Use, each once.
func (l *Log) Used() []string { return slices.Clone(l.used.names) }

// Missing returns the names given to Miss, each once.
func (l *Log) Missing() []string { return slices.Clone(l.missing.names) }

func (l *Log) legible(name string) string {
	if l.Respell == nil || utf8.ValidString(name) {
		return name
	}
	return l.Respell(name)
}

func (l *Log) legibleArgs(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		if name, ok := arg.(string); ok {
			args[i] = l.legible(name)
		}
	}
	return args
}

// A nameSet keeps distinct names in the order they came.
type nameSet struct {
	names []string
	has   map[string]bool
}

func (s *nameSet) add(name string) {
	if s.has[name] {
		return
	}
	if s.has == nil {
		s.has = map[string]bool{}
	}
	s.has[name] = true
	s.names = append(s.names, name)
}
