package curve

import (
	"cmp"

	"bayesd/internal/bayes/graph"
)

// Title is an outcome's name, or for one that says whether a column has some value, that column and value.
func Title(outcome *graph.Variable) string {
	e := outcome.Formula
	if e == nil || !e.Calls("==") || e.Args[0].Kind != graph.Column || !e.Args[1].IsLiteral() {
		return outcome.Name
	}
	return e.Args[0].Name + " = " + cmp.Or(e.Args[1].Name, e.Args[1].Text())
}

// TitleIn is the Title of the model's outcome with that name. Any other name is its own title.
func TitleIn(model *graph.Model, name string) string {
	for _, outcome := range model.With(graph.Outcome) {
		if outcome.Name == name {
			return Title(outcome)
		}
	}
	return name
}
