package contract

import "bayesd/internal/table"

// Table is data as columns or as rows. It is nil inside when left out.
//
// A column that a model does not use may hold anything, so the schema says no more than "an object or a
// list", and that is all that the validator sees. The table checks each column as it is used.
type Table struct {
	*table.Table
}

func (t *Table) read(r *reader) (outline, error) {
	var shape outline
	switch r.decoder.PeekKind() {
	case '{':
		shape = map[string]outline{}
	case '[':
		shape = []outline{}
	default:
		r.dropped = true
		return r.shallow()
	}
	var err error
	t.Table, err = table.ReadJSON(r.ctx, r.decoder)
	return shape, err
}
