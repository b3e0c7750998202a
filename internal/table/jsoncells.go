package table

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// jsonCells holds the values of a column as JSON wrote them, end to end. A list or an
// object leaves only its opening bracket.
type jsonCells struct {
	text strings.Builder
	ends []uint32
	// rows has the row of each value once some row has lacked one, so that an absent key
	// takes no room.
	rows   []uint32
	length int
}

func (j *jsonCells) len() int { return j.length }

// add sets the value of a row that lies past all those set so far.
func (j *jsonCells) add(row int, value jsontext.Value) {
	if j.rows == nil && row != len(j.ends) {
		j.rows = make([]uint32, len(j.ends))
		for i := range j.rows {
			j.rows[i] = uint32(i)
		}
	}
	if j.rows != nil {
		j.rows = appendDoubling(j.rows, row)
	}
	j.text.Grow(len(value)) // doubles
	j.text.Write(value)
	j.ends, j.length = appendDoubling(j.ends, j.text.Len()), row+1
}

// appendDoubling leaves less garbage than append, which grows a long slice by a quarter.
func appendDoubling(list []uint32, x int) []uint32 {
	if len(list) == cap(list) {
		list = append(make([]uint32, 0, 2*len(list)+1), list...)
	}
	return append(list, uint32(x))
}

// rowOf is the row of the i-th value.
func (j *jsonCells) rowOf(i int) int {
	if j.rows == nil {
		return i
	}
	return int(j.rows[i])
}

// raw is the JSON in a row, or "" if the row lacks the key.
func (j *jsonCells) raw(row int) string {
	i, found := row, row < len(j.ends)
	if j.rows != nil {
		i, found = slices.BinarySearch(j.rows, uint32(row))
	}
	switch {
	case !found:
		return ""
	case i == 0:
		return j.text.String()[:j.ends[0]]
	}
	return j.text.String()[j.ends[i-1]:j.ends[i]]
}

func (j *jsonCells) at(row int) cell {
	switch raw := j.raw(row); {
	case raw == "" || raw == "null":
		return cell{}
	case raw[0] == '"':
		return stringCell(unquote(raw))
	case raw[0] == '[' || raw[0] == '{':
		return cell{nested, raw}
	default:
		return cell{literal, raw}
	}
}

func unquote(raw string) string {
	if !strings.Contains(raw, `\`) {
		return raw[1 : len(raw)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked it
	return string(text)
}
