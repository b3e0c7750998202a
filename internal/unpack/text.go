package unpack

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bayesd/internal/budget"
	"bayesd/internal/fault"
)

// pythonSpellings turns the commonest names of Python's codecs into those of the web.
var pythonSpellings = strings.NewReplacer("latin-", "latin", "latin_", "latin", "utf_8", "utf-8", "-sig", "", "_sig", "")

// Text is the content in UTF-8. It is in the declared charset, or else UTF-8, unless a byte-order mark says otherwise.
func (f File) Text(ctx context.Context) ([]byte, error) {
	const timePerByte = 20 * time.Nanosecond                           // to parse it
	const mostGrowth = 4                                               // three bytes for one, in a buffer that doubles
	unmarked, isMarked := bytes.CutPrefix(f.Content, []byte("\uFEFF")) // after this mark, BOMOverride would pass on anything unchecked
	decoder, room := encoding.UTF8Validator, len(f.Content)
	if f.Charset != "" && !isMarked {
		charset, err := htmlindex.Get(pythonSpellings.Replace(strings.ToLower(f.Charset)))
		if err != nil {
			return nil, fault.At(f.Pointer, "there is no charset %s; use a name that browsers know, such as utf-8, iso-8859-1 or windows-1252", fault.Quote(f.Charset)).WithKind(fault.Unsupported)
		}
		if charset != unicode.UTF8 {
			decoder, room = charset.NewDecoder(), mostGrowth*room
		}
	}
	if err := cmp.Or(budget.Spend(ctx, room, "its text"), admit(ctx, len(f.Content), timePerByte)); err != nil {
		return nil, err
	}
	text, read, err := transform.Bytes(unicode.BOMOverride(decoder), unmarked)
	if err != nil {
		return nil, f.malformed(`byte %d, on line %d, is not UTF-8; save the file as text in UTF-8, which a spreadsheet calls "CSV UTF-8", `+
			"or declare its charset, as in Content-Type: text/csv; charset=windows-1252",
			len(f.Content)-len(unmarked)+read+1, bytes.Count(text, []byte("\n"))+1)
	}
	if before, _, isGarbled := bytes.Cut(text, []byte("\uFFFD")); room > len(f.Content) && isGarbled {
		return nil, f.malformed("line %d is not in the declared charset, %s", bytes.Count(before, []byte("\n"))+1, fault.Quote(f.Charset))
	}
	budget.Release(ctx, len(f.Content)+room-cap(text))
	return text, nil
}
