package bayes

import (
	"context"
	"time"

	"bayesd/internal/bayes/syntax"

	"bayesd/internal/bayes/design"
	"bayesd/internal/bayes/graph"
	"bayesd/internal/bayes/progress"
	"bayesd/internal/bayes/regression"
	"bayesd/internal/bayes/resolve"
	"bayesd/internal/budget"
	"bayesd/internal/table"
)

// bind takes a model's text as far as a design. The schema is the data's.
func bind(ctx context.Context, text string, data *table.Table, schema resolve.Schema) (*design.Design, error) {
	progress.Of(ctx).SetPhase("preparing")
	for { // at most twice: again if the data spell a label in another letter case
		model, err := read(ctx, text, data, schema)
		if err != nil {
			return nil, err
		}
		d, err := design.Bind(ctx, model, data)
		if err != nil || len(d.Respellings()) == 0 || schema.Labels != nil {
			return d, err
		}
		schema.Labels = d.Respellings()
	}
}

// read takes a model's text as far as a graph.
func read(ctx context.Context, text string, data *table.Table, schema resolve.Schema) (*graph.Model, error) {
	if err := admitModel(ctx, text); err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	expansion, err := regression.Expand(ctx, tree, data, schema)
	if err != nil {
		return nil, err
	}
	model, err := resolve.Tree(expansion.Tree, expansion.Schema)
	if err != nil {
		return nil, err
	}
	model.Warnings = append(model.Warnings, expansion.Warnings...)
	return model, nil
}

// admitModel asks for what parsing and resolving take.
func admitModel(ctx context.Context, text string) error {
	const bytesPerCharacter, longest = 600, 1 << 17 // a longer one is refused unread
	const least, timePerCharacter = 5 * time.Millisecond, 5 * time.Microsecond
	if err := budget.Spend(ctx, bytesPerCharacter*min(len(text), longest), "its model"); err != nil {
		return err
	}
	return budget.Admit(ctx, least+time.Duration(len(text))*timePerCharacter)
}
