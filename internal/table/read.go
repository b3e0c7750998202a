package table

import (
	"bytes"
	"context"
	"errors"
	"io"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"bayesd/internal/fault"
)

const jsonSpace = " \t\r\n"

// Read reads a file in UTF-8: as JSON if it starts as JSON, otherwise as CSV. Errors
// point at or under pointer. The table keeps text, which must not change afterwards.
func Read(ctx context.Context, text []byte, pointer string) (*Table, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(text) > maxBytes {
		return nil, (&Table{pointer: pointer}).tooLarge(maxBytes, "bytes")
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if bytes.HasPrefix(text, []byte("```")) {
		return nil, fault.At(pointer, "line 1 is a Markdown code fence; delete it and the one that closes it")
	}
	if startsAsJSON(text) {
		return readJSONFile(ctx, text, pointer)
	}
	return readCSV(ctx, newScanner(ctx, view(text)), pointer, nil)
}

// ReadSheet is Read for a CSV that was made from a workbook. It has commas between its cells. In the exact columns, counted from 0,
// the workbook held numbers with fractions, so a point is surely a decimal one. The others may be text, as someone typed it.
func ReadSheet(ctx context.Context, text []byte, pointer string, exact map[int]bool) (*Table, error) {
	if len(text) > maxBytes {
		return nil, (&Table{pointer: pointer}).tooLarge(maxBytes, "bytes")
	}
	return readCSV(ctx, scanner{text: view(text), separator: ','}, pointer, exact)
}

// view is a conversion that does not copy the whole file.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// startsAsJSON leaves a header such as "[Na],[K]" to the CSV reader.
func startsAsJSON(text []byte) bool {
	text = bytes.TrimLeft(text, jsonSpace)
	if rest, isList := bytes.CutPrefix(text, []byte("[")); isList {
		next, _ := utf8.DecodeRune(rest)
		return !unicode.IsLetter(next)
	}
	return bytes.HasPrefix(text, []byte("{")) || startsWithComment(text)
}

func startsWithComment(text []byte) bool {
	return bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("/*"))
}

// isJSONLines is whether the first line is a whole object, and another follows.
func isJSONLines(text []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimLeft(text, jsonSpace), []byte("\n"))
	return bytes.HasPrefix(first, []byte("{")) && bytes.HasSuffix(bytes.TrimRight(first, jsonSpace), []byte("}")) &&
		bytes.HasPrefix(bytes.TrimLeft(rest, jsonSpace), []byte("{"))
}

func readJSONLines(ctx context.Context, decoder *jsontext.Decoder, pointer string) (*Table, error) {
	r := newJSONReader(ctx, decoder, pointer)
	return r.table, r.rows(0)
}

func readJSONFile(ctx context.Context, text []byte, pointer string) (*Table, error) {
	line := func(offset int) int { return lineAt(view(text), offset) }
	malformed := func(offset int, cause string) error {
		return fault.At(pointer, "not valid JSON at line %d: %s", line(offset), cause).WithKind(fault.Malformed)
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	read := readJSON
	if isJSONLines(text) {
		read = readJSONLines
	}
	t, err := read(ctx, decoder, pointer)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset := min(int(syntax.ByteOffset), len(text))
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			return nil, fault.At(pointer, "line %d: %s is given twice; keep one", line(offset), fault.Quote(syntax.JSONPointer.LastToken()))
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, malformed(len(text), "it ends before a bracket or quote is closed")
		case startsWithComment(text[offset:]):
			return nil, malformed(offset, "JSON has no comments; delete this one")
		case bytes.HasPrefix(text[offset:], []byte("NaN")):
			return nil, malformed(offset, "JSON has no NaN; write a missing value as null")
		}
		return nil, malformed(offset, syntax.Err.Error())
	}
	if err != nil {
		return nil, err
	}
	if rest := bytes.TrimLeft(text[decoder.InputOffset():], jsonSpace); len(rest) > 0 {
		return nil, malformed(len(text)-len(rest), "more follows the end of the table; row objects go one to a line, or in one list with commas between them")
	}
	return t, nil
}
