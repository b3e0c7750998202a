// Package fault describes what is wrong with a request, and what is merely doubtful
// about it, in words for the person who wrote it.
package fault

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Kind says why a request was refused.
type Kind int

const (
	// Invalid input could be read, but asks something that has no answer.
	Invalid Kind = iota
	// Malformed input could not be read at all.
	Malformed
	// TooLarge input is past a stated limit.
	TooLarge
	// Unsupported input is in an encoding that cannot be read.
	Unsupported
)

// Fault is one mistake and its place. Line, Column and Row count from 1, and are
// zero where they do not apply.
type Fault struct {
	Pointer string `json:"pointer"` // RFC 6901, into the request
	Detail  string `json:"detail"`
	Line    int    `json:"line,omitzero"`
	Column  int    `json:"column,omitzero"`
	Row     int    `json:"row,omitzero"`
}

// Error is a refusal, with at least one fault.
type Error struct {
	Kind   Kind
	Faults []Fault
}

func (e *Error) Error() string {
	details := make([]string, len(e.Faults))
	for i, f := range e.Faults {
		details[i] = f.Detail
	}
	return strings.Join(details, "; ")
}

// At refuses the value at pointer as invalid.
func At(pointer, format string, args ...any) *Error {
	return &Error{Faults: []Fault{{Pointer: pointer, Detail: fmt.Sprintf(format, args...)}}}
}

// WithKind changes the kind of the refusal, and returns it.
func (e *Error) WithKind(kind Kind) *Error {
	e.Kind = kind
	return e
}

// Under moves a refusal's pointers below a prefix, for a part of a request that was judged on its own.
// Any other error is returned as it is.
func Under(prefix string, err error) error {
	refusal, isRefusal := errors.AsType[*Error](err)
	if !isRefusal {
		return err
	}
	moved := &Error{Kind: refusal.Kind, Faults: slices.Clone(refusal.Faults)}
	for i := range moved.Faults {
		moved.Faults[i].Pointer = prefix + moved.Faults[i].Pointer
	}
	return moved
}

// Warning is advice that does not invalidate an answer. Its code is stable.
type Warning struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

// Warn makes a warning.
func Warn(code, format string, args ...any) Warning {
	return Warning{Code: code, Detail: fmt.Sprintf(format, args...)}
}
