package unpack

import (
	"bytes"
	"encoding/xml"

	"github.com/xuri/excelize/v2"
)

// fractionFinder finds, in a sheet's XML, the columns that have a number with a fraction. As excelize streams rows, it gives the
// number 1.234 and the text "1.234" alike.
type fractionFinder struct {
	columns           map[int]bool // counted from 0
	column            int          // of the current cell, counted from 1
	isNumber, inValue bool
}

// see takes the sheet's next token, and reports whether it adds a column.
func (f *fractionFinder) see(token xml.Token) bool {
	switch token := token.(type) {
	case xml.StartElement:
		f.open(token)
	case xml.EndElement:
		f.inValue = false
	case xml.CharData:
		if f.isNumber && f.inValue && !f.columns[f.column-1] && hasFraction(token) {
			f.columns[f.column-1] = true
			return true
		}
	}
	return false
}

func (f *fractionFinder) open(element xml.StartElement) {
	f.inValue = element.Name.Local == "v"
	switch element.Name.Local {
	case "row":
		f.column = 0
	case "c":
		f.column++ // a cell need not say where it is
		if column, _, err := excelize.CellNameToCoordinates(attribute(element, "r")); err == nil {
			f.column = column
		}
		kind := attribute(element, "t")
		f.isNumber = kind == "" || kind == "n"
	}
}

func hasFraction(number []byte) bool {
	_, fraction, _ := bytes.Cut(number, []byte("."))
	return len(bytes.TrimRight(fraction, "0")) > 0
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
