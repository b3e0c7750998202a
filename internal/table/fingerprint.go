package table

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
)

// Fingerprint writes to a hash the values of those of the named columns that the table has. Tables that hold the same values give
// the same bytes, however they were saved. A column that cannot be read is left for its user to refuse.
func (t *Table) Fingerprint(hash io.Writer, names []string) {
	for _, name := range names {
		column, _ := t.Column(name)
		if column == nil {
			continue
		}
		if numbers, err := column.Numbers(); err == nil {
			writeAll(hash, numbers)
			continue
		}
		labels, _ := column.Labels()
		fmt.Fprintf(hash, "%q", labels.Levels)
		writeAll(hash, labels.Codes)
	}
}

func writeAll[T int32 | float64](hash io.Writer, values []T) {
	const chunk = 4096 // binary.Write copies what it is given
	for part := range slices.Chunk(values, chunk) {
		_ = binary.Write(hash, binary.LittleEndian, part) // a hash does not fail
	}
}
