package unpack

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"bayesd/internal/budget"
)

const bytesPerElement = 300

// vetWorkbook pays for what excelize will allocate, which has no context and no limit but on the unzipped size. That is every part
// whole, a structure for each element outside the sheets, and a row at a time of the sheets.
// Since it reads every cell, it also notes each sheet's columns that have numbers with fractions, by the sheet's ID.
func (f File) vetWorkbook(ctx context.Context) (fractions map[string]map[int]bool, err error) {
	const timePerByte, bytesPerCell, bytesPerRow = 200 * time.Nanosecond, 48, 40
	archive, err := zip.NewReader(bytes.NewReader(f.Content), int64(len(f.Content)))
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return part.Name == "[Content_Types].xml" }) {
		return nil, f.malformed("this zip archive is not an .xlsx workbook; send the table in it, or save it as .xlsx or CSV")
	}
	size := 0
	for _, part := range archive.File { // package zip holds each part to its claim
		if part.UncompressedSize64 > uint64(f.Limit-size) {
			return nil, f.tooLarge()
		}
		size += int(part.UncompressedSize64)
	}
	whole := len(f.Content) + size + bytesPerElement*len(archive.File)
	if err := cmp.Or(budget.Spend(ctx, whole, "its workbook"), admit(ctx, size, timePerByte)); err != nil {
		return nil, err
	}
	var parsed, widestRow, longestText int
	byPart := map[string]map[int]bool{}
	var targets map[string]string
	for _, part := range archive.File {
		o, err := outline(ctx, part)
		// excelize would take a sheet's rows so far for all of them. Pictures and old drawings are not XML, and it does not read them.
		isXML := strings.HasSuffix(part.Name, ".xml") || strings.HasSuffix(part.Name, ".rels") || o.root == "worksheet"
		switch {
		case isXML && err != nil, ctx.Err() != nil:
			return nil, cmp.Or(ctx.Err(), err)
		case o.root == "worksheet":
			byPart[path.Base(part.Name)] = o.fractions.columns
			widestRow = max(widestRow, o.mostSiblings)
			parsed += bytesPerRow * min(o.elements, excelize.TotalRows)
		default:
			longestText = max(longestText, o.longestString)
			parsed += int(part.UncompressedSize64)
		}
		if path.Base(part.Name) == "workbook.xml.rels" {
			targets = o.targets
		}
	}
	parsed += widestRow * (bytesPerCell + longestText) // each cell of a row may have its own copy of one shared string
	fractions = map[string]map[int]bool{}
	for id, target := range targets {
		fractions[id] = byPart[path.Base(target)]
	}
	return fractions, budget.Spend(ctx, parsed, "its workbook")
}

// partOutline is the shape of a part's XML, as far as it is well formed.
type partOutline struct {
	root          string
	elements      int
	mostSiblings  int // at the depth of a sheet's cells
	longestString int // of the shared ones, in bytes
	fractions     fractionFinder
	targets       map[string]string // the parts that it refers to, by their IDs
}

// outline pays for the elements of a part that is not a sheet as it meets them, so that too many are refused soon.
func outline(ctx context.Context, part *zip.File) (o partOutline, err error) {
	const cellDepth, mostDepth, longestToken = 4, 100, 1 << 20
	content, err := part.Open()
	if err != nil {
		return o, err
	}
	defer func() { _ = content.Close() }() // it only reads memory
	limited := &io.LimitedReader{R: content}
	decoder := xml.NewDecoder(limited)
	meter := budget.NewMeter(ctx, "its workbook")
	o.fractions.columns, o.targets = map[int]bool{}, map[string]string{}
	var depth, siblings int
	var childStart int64
	for ctx.Err() == nil && depth < mostDepth {
		limited.N = longestToken
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && depth == 0 && limited.N > 0 {
			return o, nil
		} else if err != nil {
			break
		}
		if o.root == "worksheet" && o.fractions.see(token) {
			_ = meter.Add(bytesPerElement) // a refusal ends the context
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			o.elements++
			o.root = cmp.Or(o.root, token.Name.Local)
			if o.root != "worksheet" {
				_ = meter.Add(bytesPerElement) // a refusal ends the context
			}
			switch depth {
			case 2:
				childStart = decoder.InputOffset()
				if token.Name.Local == "Relationship" {
					o.targets[attribute(token, "Id")] = attribute(token, "Target")
				}
			case cellDepth - 1:
				siblings = 0
			case cellDepth:
				siblings++
				o.mostSiblings = max(o.mostSiblings, siblings)
			}
		case xml.EndElement:
			if depth == 2 && o.root == "sst" {
				o.longestString = max(o.longestString, int(decoder.InputOffset()-childStart))
			}
			depth--
		}
	}
	return o, errors.New("the XML is not well formed")
}
