// Package diag holds what a conversion has to say: errors, warnings, guesses, progress, and the limits on input.
package diag

import "errors"

// The codes of errors. Programs depend on them, so they never change.
const (
	CodeMalformed   = "malformed"
	CodeUnsupported = "unsupported"
	CodeLimit       = "limit"
	CodeMissingFile = "missing-file"
	CodeUnreadable  = "unreadable"
	CodeEmpty       = "empty"
	CodeMismatch    = "mismatch"
	CodeBadOption   = "bad-option"
	CodeInternal    = "internal"
)

// Error is a refusal. Its message gives the cause; core puts the name of the file in front.
type Error struct {
	Code  string
	Cause Text
	// File is set only when the fault lies in another file than the one being read.
	File string
}

// Whole returns the cause, behind the name of the file if there is one.
func (e *Error) Whole() Text {
	if e.File != "" {
		return Say("%s: %v", File(e.File), e.Cause)
	}
	return e.Cause
}

func (e *Error) Error() string { return e.Whole().String() }

// Errorf returns an Error with one of the codes above.
func Errorf(code string, template Template, args ...any) error {
	return &Error{Code: code, Cause: Say(template, args...)}
}

// Malformed refuses a file that breaks the rules of its format.
func Malformed(template Template, args ...any) error {
	return Errorf(CodeMalformed, template, args...)
}

// Unsupported refuses a sound file that meshferry cannot read.
func Unsupported(template Template, args ...any) error {
	return Errorf(CodeUnsupported, template, args...)
}

// OverLimit refuses a file that is past a limit, which the message must name.
func OverLimit(template Template, args ...any) error {
	return Errorf(CodeLimit, template, args...)
}

// InFile attributes an error to a file, unless it already names one.
func InFile(file string, err error) *Error {
	cause := Error{Code: CodeUnreadable, Cause: Say("%v", err)}
	if known, ok := errors.AsType[*Error](err); ok {
		cause = *known
	}
	if cause.File == "" {
		cause.File = file
	}
	return &cause
}
