package table

import (
	"errors"
	"strings"
)

var (
	errOpenQuote = errors.New("a quote is opened and never closed")
	errTooWide   = errors.New("too many cells")
)

// scanner finds the cells of a CSV in place. It stands in for encoding/csv, which copies
// every record, drops empty lines, and takes neither a lone carriage return as a line end
// nor a space after a closing quote.
type scanner struct {
	text      string
	separator byte
	offset    int
}

func (s *scanner) done() bool { return s.offset >= len(s.text) }

// record appends the bounds of the next record's cells: the offset of each, and then
// the offset that one more would have.
func (s *scanner) record(bounds []uint32) ([]uint32, error) {
	text, separator, i := s.text, s.separator, s.offset
	for range MaxColumns {
		bounds = append(bounds, uint32(i))
		for i < len(text) && text[i] == ' ' {
			i++
		}
		if i < len(text) && text[i] == '"' {
			if i = s.skipQuoted(i); i < 0 {
				return bounds, errOpenQuote
			}
		}
		for i < len(text) && text[i] != separator && text[i] != '\n' && text[i] != '\r' {
			i++
		}
		if i == len(text) || text[i] != separator {
			s.offset = i + lineEndLength(text[i:])
			return append(bounds, uint32(i+1)), nil
		}
		i++
	}
	return bounds, errTooWide
}

// skipQuoted returns the offset past the quote that closes the one at open, or −1.
func (s *scanner) skipQuoted(open int) int {
	i := open + 1
	for {
		length := strings.IndexByte(s.text[i:], '"')
		if length < 0 {
			return -1
		}
		if i += length + 1; i == len(s.text) || s.text[i] != '"' {
			break
		}
		i++
	}
	rest := strings.TrimLeft(s.text[i:], " ")
	endsCell := rest == "" || rest[0] == s.separator || lineEndLength(rest) > 0
	if !endsCell && strings.ContainsAny(s.text[open:i], "\r\n") {
		return -1 // a stray quote, which would swallow the rows up to the next quoted cell
	}
	return i
}

// lineEndLength is the length of the line end that text starts with, or 0.
func lineEndLength(text string) int {
	switch {
	case text == "", text[0] != '\n' && text[0] != '\r':
		return 0
	case strings.HasPrefix(text, "\r\n"):
		return 2
	case strings.HasPrefix(text, "\r\r\n"): // a Windows line end, translated once more
		return 3
	}
	return 1
}

// field is the content of the cell that lies between two bounds.
func field(text string, start, next uint32) string {
	content := trim(text[start : next-1])
	if last := len(content) - 1; last > 0 && content[0] == '"' && content[last] == '"' {
		return trim(strings.ReplaceAll(content[1:last], `""`, `"`))
	}
	return content
}

// lineAt is the line, from 1, that holds an offset.
func lineAt(text string, offset int) int {
	before := text[:min(offset, len(text))]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") -
		strings.Count(before, "\r\n") - strings.Count(before, "\r\r\n")
}
