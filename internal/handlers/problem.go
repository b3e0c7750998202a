package handlers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
	"bayesd/internal/terminal"
)

// problem is an RFC 9457 problem document.
type problem struct {
	Title  string        `json:"title"`
	Status int           `json:"status"`
	Detail string        `json:"detail"`
	Errors []fault.Fault `json:"errors"`

	busy string // why trying again may help, if it may
}

func (p *problem) Error() string { return p.Detail }

// refuse makes a problem that belongs to the request as a whole.
func refuse(status int, detail string) *problem {
	return &problem{Title: http.StatusText(status), Status: status, Detail: detail, Errors: []fault.Fault{{Detail: detail}}}
}

// statusHungUp is nginx's code for a caller who left. Only metrics and logs see it.
const statusHungUp = 499

var statusOfKind = map[fault.Kind]int{
	fault.Invalid:     http.StatusUnprocessableEntity,
	fault.Malformed:   http.StatusBadRequest,
	fault.TooLarge:    http.StatusRequestEntityTooLarge,
	fault.Unsupported: http.StatusUnsupportedMediaType,
}

// problemOf words any error for the caller. One that is not the caller's doing is not described.
func problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		p := refuse(statusOfKind[refusal.Kind], refusal.Faults[0].Detail)
		p.Errors = refusal.Faults
		return p
	}
	if busy, ok := errors.AsType[*budget.Busy](err); ok {
		p := refuse(http.StatusServiceUnavailable, busy.Error())
		if busy.Reason == budget.QueueFull {
			p = refuse(http.StatusTooManyRequests, busy.Error())
		}
		p.busy = busy.Reason
		return p
	}
	if errors.Is(err, context.Canceled) {
		return refuse(statusHungUp, "the caller hung up")
	}
	return refuse(http.StatusInternalServerError, "the server failed, and has logged why")
}

var reasonOfStatus = map[int]string{
	http.StatusBadRequest:            "malformed",
	http.StatusUnauthorized:          "unauthorized",
	http.StatusForbidden:             "cross_origin",
	http.StatusRequestTimeout:        "slow_sender",
	http.StatusRequestEntityTooLarge: "too_large",
	http.StatusUnprocessableEntity:   "invalid",
	http.StatusServiceUnavailable:    "deadline",
}

// reason is one of a few words for why a request was refused, for logs and metrics.
func (p *problem) reason() string { return cmp.Or(p.busy, reasonOfStatus[p.Status], "other") }

// writeProblem words the problem that err caused for a program or, if the caller asked for text, for a terminal.
func writeProblem(w http.ResponseWriter, r *http.Request, p *problem, err error) {
	if chosen, _ := negotiate(w, r, []string{mediaJSON, mediaProblem, mediaText}); chosen != mediaText {
		writeJSON(w, p.Status, mediaProblem, p)
		return
	}
	text := fmt.Appendf(nil, "%d %s\n\n%s", p.Status, p.Title, p.inWords(err))
	write(w, p.Status, mediaText+utf8Suffix, text)
}

// inWords is a paragraph for each fault, with its line of any model that err carries.
func (p *problem) inWords(err error) string {
	var paragraphs []string
	for _, f := range p.Errors {
		model := ""
		if source, ok := errors.AsType[modelError](err); ok {
			model = source.modelAt(f.Pointer)
		}
		paragraphs = append(paragraphs, terminal.Fault(f, model))
	}
	return strings.Join(paragraphs, "\n")
}
