package diag

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxMessagesPerCode = 20
	maxSubjectsNamed   = 8
)

// Warning says what was dropped or repaired, where, and what to do.
type Warning struct {
	Code    string
	File    string
	Count   int
	Message string
}

// Guess is a conclusion that the file does not state, with the option that overrides it.
type Guess struct {
	Code    string
	File    string
	Message string
	Option  string // as in JSON, such as "flipV"
	Value   string // what the option would be set to for the same result, if that can be said
}

// Note is a finding that needs no action.
type Note struct {
	Code    string
	File    string
	Message string
}

// Log collects the messages of one conversion. The zero value is ready for use.
type Log struct {
	// File is the file that new messages are about.
	File    string
	Guesses []Guess
	Notes   []Note
	// OnProgress, if set, receives a share from 0 to 1 that never falls.
	OnProgress func(done float64)

	tallies       []*tally
	talliesByCode map[string][]*tally
	used, missing nameSet
	progress      progress
}

// A tally counts the repeats of one warning.
type tally struct {
	Warning
	subjects nameSet
}

// Warn counts `count` occurrences of a warning; a count of 0 is no warning. Equal messages merge.
func (l *Log) Warn(code string, count int, format string, args ...any) {
	if count > 0 {
		l.tally(code, fmt.Sprintf(format, args...)).Count += count
	}
}

// WarnAbout is Warn for something that befalls many named things: "{}" in the sentence becomes
// the quoted list of all their names.
func (l *Log) WarnAbout(code string, count int, subject, sentence string) {
	if count > 0 {
		t := l.tally(code, sentence)
		t.Count += count
		t.subjects.add(subject)
	}
}

func (l *Log) tally(code, message string) *tally {
	others := l.talliesByCode[code]
	for _, t := range others {
		if t.Message == message && t.File == l.File {
			return t
		}
	}
	t := &tally{Warning: Warning{Code: code, File: l.File, Message: message}}
	switch {
	case len(others) > maxMessagesPerCode:
		return others[maxMessagesPerCode]
	case len(others) == maxMessagesPerCode:
		t.File, t.Message = "", fmt.Sprintf("There are more %s warnings than the %d listed.", code, maxMessagesPerCode)
	case l.talliesByCode == nil:
		l.talliesByCode = map[string][]*tally{}
	}
	l.talliesByCode[code] = append(others, t)
	l.tallies = append(l.tallies, t)
	return t
}

// Warnings returns the warnings in the order they first arose.
func (l *Log) Warnings() []Warning {
	warnings := make([]Warning, len(l.tallies))
	for i, t := range l.tallies {
		warnings[i] = t.Warning
		if len(t.subjects.names) > 0 {
			warnings[i].Message = strings.Replace(t.Message, "{}", QuoteList(t.subjects.names), 1)
		}
	}
	return warnings
}

// Guess records a conclusion and the option that overrides it.
func (l *Log) Guess(code, option, value, format string, args ...any) {
	l.Guesses = append(l.Guesses, Guess{code, l.File, fmt.Sprintf(format, args...), option, value})
}

// Note records a finding that needs no action.
func (l *Log) Note(code, format string, args ...any) {
	l.Notes = append(l.Notes, Note{code, l.File, fmt.Sprintf(format, args...)})
}

// Use records a side file that went into the result.
func (l *Log) Use(path string) { l.used.add(path) }

// Miss records a side file that was not found, by the name the model gives it.
func (l *Log) Miss(name string) { l.missing.add(name) }

// Used returns the paths given to Use, each once.
func (l *Log) Used() []string { return slices.Clone(l.used.names) }

// Missing returns the names given to Miss, each once.
func (l *Log) Missing() []string { return slices.Clone(l.missing.names) }

// QuoteList writes the first few names in quotes and counts the rest.
func QuoteList(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), maxSubjectsNamed)] {
		if name == "" {
			quoted = append(quoted, "(unnamed)")
		} else {
			quoted = append(quoted, `"`+name+`"`)
		}
	}
	list := strings.Join(quoted, ", ")
	if rest := len(names) - len(quoted); rest > 0 {
		list += fmt.Sprintf(" and %d more", rest)
	}
	return list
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
