package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"bayesd/internal/bayes/modeltest"
	"bayesd/internal/bayes/resolve"
)

// schemaOf reads the names of columns. One that ends in = is a bare value. (open) and (simulation) set those fields.
func schemaOf(header string) (schema resolve.Schema) {
	for word := range strings.FieldsSeq(header) {
		switch name, isConstant := strings.CutSuffix(word, "="); {
		case word == "(open)":
			schema.IsOpen = true
		case word == "(simulation)":
			schema.IsSimulation = true
		case isConstant:
			schema.Constants = append(schema.Constants, name)
			fallthrough
		default:
			schema.Columns = append(schema.Columns, name)
		}
	}
	return schema
}

// A model that resolves is printed in the reply and stored in a fit, so what is printed must mean the same when it is read again.
func TestModelsInFiles(t *testing.T) {
	modeltest.Run(t, "testdata/*.txt", func(t *testing.T, c modeltest.Chunk) {
		schema := schemaOf(c.Header)
		model, err := resolve.Model(c.Text, schema)
		c.Check(t, err)
		if err != nil {
			return
		}
		understood := model.Understood().String()
		again, err := resolve.Model(understood, schema)
		if err != nil {
			t.Fatalf("%s\nis refused: %v", understood, err)
		}
		if got := again.Understood().String(); got != understood {
			t.Errorf("%s\nis read again as\n%s", understood, got)
		}
	})
}

// Each absent outcome starts the resolution again, so there is a limit to them.
func TestTooManyAbsentOutcomes(t *testing.T) {
	schema := schemaOf("(simulation) x")
	for outcomes, isRefused := range map[int]bool{20: false, 21: true} {
		text := "b ~ Normal(0, 1)"
		for i := range outcomes {
			text += fmt.Sprintf("\ny%d ~ Normal(b * x, 1)", i)
		}
		if _, err := resolve.Model(text, schema); (err != nil) != isRefused {
			t.Errorf("%d absent outcomes: %v", outcomes, err)
		}
	}
}
