// Package fault is the error that users see: a SQLSTATE, a short message and,
// where there is something to do, a hint.
package fault

import "fmt"

// Code is a SQLSTATE.
type Code string

// The codes in use, with PostgreSQL's meanings.
const (
	Unsupported Code = "0A000"
	BadValue    Code = "22023"
	Malformed   Code = "22P03"
	NotReady    Code = "55000" // something must be set or done first
	Denied      Code = "42501"
	Syntax      Code = "42601"
	Unknown     Code = "42704"
	Duplicate   Code = "42710"
	InUse       Code = "2BP01"
	OverLimit   Code = "54000"
	Internal    Code = "XX000"
	Unreachable Code = "08001" // a shard is down
	Incomplete  Code = "XX001" // a shard does not hold what it should
	Moved       Code = "40001" // the transaction can be tried again
)

// Error is a fault in what the user asked for or supplied.
type Error struct {
	Code    Code
	Message string // lower case, with the bad value
	Detail  string
	Hint    string
	// Source is the query or sentence at fault, and Position the character in it, counted from 1.
	Source   string
	Position int
}

// New makes an Error from a format.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint says what to do about the error.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	text := e.Message
	if e.Position > 0 {
		text += fmt.Sprintf(" at character %d", e.Position)
	}
	if e.Hint != "" {
		text += ": " + e.Hint
	}
	return text
}
