package table

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// kind is what a format itself says of a cell.
type kind uint8

const (
	missing kind = iota
	untyped      // CSV: a number if it reads as one
	literal      // a JSON number, true or false
	quoted       // a JSON string: a label as it is written, and a number only where one is needed
	nested       // a JSON list or object
)

// cell is one value as it was written, without quotes or surrounding space.
type cell struct {
	kind kind
	text string
}

func stringCell(text string) cell {
	if text = trim(text); text == "" {
		return cell{}
	}
	return cell{quoted, text}
}

// isUnquoted is whether the cell's spelling may be only a way to write a number or a truth value.
func (c cell) isUnquoted() bool { return c.kind == untyped || c.kind == literal }

// cells is a column as its format holds it.
type cells interface {
	len() int
	at(row int) cell
}

type numberCells []float64

func (n numberCells) len() int { return len(n) }

func (n numberCells) at(row int) cell {
	if math.IsNaN(n[row]) {
		return cell{}
	}
	return cell{literal, NumberLabel(n[row])}
}

type labelCells []string

func (l labelCells) len() int        { return len(l) }
func (l labelCells) at(row int) cell { return stringCell(l[row]) }

// trim removes what cannot be seen from both ends of text.
func trim(text string) string {
	if text == "" || isVisibleASCII(text[0]) && isVisibleASCII(text[len(text)-1]) {
		return text
	}
	return strings.TrimFunc(text, func(r rune) bool {
		const zeroWidthSpace, byteOrderMark = '\u200b', '\ufeff'
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == zeroWidthSpace || r == byteOrderMark
	})
}

func isVisibleASCII(b byte) bool { return ' ' < b && b < utf8.RuneSelf-1 }
