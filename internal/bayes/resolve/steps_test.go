package resolve_test

import (
	"testing"

	"bayesd/internal/bayes/modeltest"
	"bayesd/internal/bayes/resolve"
)

// A stored fit knows only the columns that its model uses, and must still tell a clock that is a column from the file's order.
func TestModelsWithStepsMeanTheSameWhenStored(t *testing.T) {
	modeltest.Run(t, "testdata/steps.txt", func(t *testing.T, c modeltest.Chunk) {
		schema := schemaOf(c.Header)
		model, err := resolve.Model(c.Text, schema)
		if err != nil || schema.IsOpen {
			return
		}
		understood := model.Understood().String()
		stored, err := resolve.Model(understood, resolve.Schema{Columns: model.Columns, IsStored: true})
		if err != nil {
			t.Fatalf("%s\nis refused: %v", understood, err)
		}
		if got := stored.Understood().String(); got != understood || len(stored.Clocks) != len(model.Clocks) {
			t.Fatalf("%s\nis read again as\n%s", understood, got)
		}
		for i, clock := range model.Clocks {
			if got := stored.Clocks[i]; got.Key() != clock.Key() || got.Time().Kind != clock.Time().Kind {
				t.Errorf("the clock %s is read again as another", clock.Key())
			}
		}
	})
}
