package terminal

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"bayesd/internal/bayes/syntax"
	"bayesd/internal/fault"
)

// Fault is the text of one fault. If it lies in the given model, the line is shown with a caret under the place.
func Fault(f fault.Fault, model string) string {
	text := fault.Visible(f.Detail) + "\n"
	if f.Pointer != "" {
		text += "  at " + fault.Visible(f.Pointer) + "\n"
	}
	lines := syntax.Lines(model)
	if model == "" || f.Line < 1 || f.Line > len(lines) {
		return text
	}
	const reach = 60 // characters to each side of the caret
	line := []rune(strings.ReplaceAll(lines[f.Line-1], "\t", " "))
	column := min(max(f.Column-1, 0), len(line))
	before, after := string(line[max(0, column-reach):column]), string(line[column:min(len(line), column+reach)])
	if column > reach {
		before = "…" + before
	}
	if column+reach < len(line) {
		after += "…"
	}
	before = fmt.Sprintf("  %d | %s", f.Line, fault.Visible(before))
	return text + before + fault.Visible(after) + "\n" + strings.Repeat(" ", uniseg.StringWidth(before)) + "^\n"
}
