package handlers

import (
	"fmt"

	"bayesd/internal/bayes/syntax"
)

// holdsModels is a request with the text of one model or more.
type holdsModels interface {
	// modelAt is empty if no model stands at the pointer.
	modelAt(pointer string) string
}

// modelError carries the request along, so that a fault's line can be shown.
type modelError struct {
	error
	holdsModels
}

func (e modelError) Unwrap() error { return e.error }

func (r *checkRequest) modelAt(pointer string) string {
	if pointer == "/model" {
		return r.Model
	}
	return ""
}

func (r *fitRequest) modelAt(pointer string) string {
	if pointer == syntax.QuestionsPointer {
		return r.Derive
	}
	return r.checkRequest.modelAt(pointer)
}

func (r *predictRequest) modelAt(pointer string) string {
	if pointer == syntax.QuestionsPointer {
		return r.Derive
	}
	return ""
}

func (r *modelsRequest) modelAt(pointer string) string {
	for i, m := range r.Models {
		if pointer == fmt.Sprintf("/models/%d/model", i) {
			return m.Model
		}
	}
	return ""
}
