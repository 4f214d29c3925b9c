// Package diag holds what a conversion has to say: errors, warnings, guesses, progress, and the limits on input.
package diag

import (
	"errors"
	"fmt"
)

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
	Code    string
	Message string
	// File is set only when the fault lies in another file than the one being read.
	File string
}

func (e *Error) Error() string {
	if e.File != "" {
		return e.File + ": " + e.Message
	}
	return e.Message
}

// Errorf returns an Error with one of the codes above.
func Errorf(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Malformed refuses a file that breaks the rules of its format.
func Malformed(format string, args ...any) error {
	return Errorf(CodeMalformed, format, args...)
}

// Unsupported refuses a sound file that meshferry cannot read.
func Unsupported(format string, args ...any) error {
	return Errorf(CodeUnsupported, format, args...)
}

// OverLimit refuses a file that is past a limit, which the message must name.
func OverLimit(format string, args ...any) error {
	return Errorf(CodeLimit, format, args...)
}

// InFile attributes an error to a file, unless it already names one.
func InFile(file string, err error) *Error {
	cause := Error{Code: CodeUnreadable, Message: err.Error()}
	if known, ok := errors.AsType[*Error](err); ok {
		cause = *known
	}
	if cause.File == "" {
		cause.File = file
	}
	return &cause
}
