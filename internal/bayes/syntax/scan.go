package syntax

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"bayesd/internal/fault"
)

const (
	endOfText     rune = -1
	byteOrderMark      = "\ufeff"
	quoteMarks         = "\"'`“”„‘’"
)

var superscriptDigits = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹")

var bareDate = regexp.MustCompile(`^(19|20)\d\d-[01]\d-[0-3]\d([^\d.]|$)`)

type scanner struct {
	text []rune
	at   int
	pos  Pos
}

// scan splits text into tokens, the last of which is an endToken. What it cannot read
// becomes an illegalToken, so that the parser reports faults in order.
func scan(text string, start Pos) []token {
	s := scanner{text: []rune(strings.TrimPrefix(text, byteOrderMark)), pos: start}
	var tokens []token
	for {
		line := s.pos.Line
		s.skipBlanks()
		start, pos := s.at, s.pos
		t := s.token()
		t.pos = pos
		t.startsLine = pos.Line > line
		t.written = s.since(start)
		tokens = append(tokens, t)
		if t.kind == endToken {
			return tokens
		}
	}
}

func (s *scanner) peek(ahead int) rune {
	if s.at+ahead >= len(s.text) {
		return endOfText
	}
	return s.text[s.at+ahead]
}

func (s *scanner) advance(count int) {
	s.at += count
	s.pos.Column += count
}

func (s *scanner) advanceWhile(accept func(rune) bool) {
	for s.peek(0) != endOfText && accept(s.peek(0)) {
		s.advance(1)
	}
}

func (s *scanner) since(start int) string { return string(s.text[start:s.at]) }

func (s *scanner) skipBlanks() {
	for {
		switch r := s.peek(0); {
		case r == '\r' && s.peek(1) == '\n':
			s.at++
		case isLineEnd(r):
			s.at++
			s.pos.Line++
			s.pos.Column = 1
		case r == '#':
			s.advanceWhile(func(r rune) bool { return !isLineEnd(r) })
		case unicode.IsSpace(r) || isInvisible(r):
			s.advance(1)
		default:
			return
		}
	}
}

func (s *scanner) token() token {
	switch r := s.peek(0); {
	case r == endOfText:
		return token{kind: endToken}
	case isDigit(r), r == '.' && isDigit(s.peek(1)):
		return s.number()
	case isSuperscript(r), r == '⁻' && isSuperscript(s.peek(1)):
		return s.superscript()
	case startsName(r):
		return s.name()
	case strings.ContainsRune(quoteMarks, r):
		return s.quoted()
	}
	return s.symbol()
}

// number = ( digits [ "." [ digits ] ] | "." digits ) [ ( "e" | "E" ) [ "+" | "-" ] digits ] .
func (s *scanner) number() token {
	start := s.at
	if date := bareDate.FindString(string(s.text[start:min(start+len("2025-01-31 "), len(s.text))])); date != "" {
		s.advance(len("2025-01-31"))
		return illegal(s.since(start) + " would be a subtraction; write a date in quotes, as " + fault.Quote(s.since(start)))
	}
	s.advanceWhile(isDigit)
	if s.peek(0) == '.' {
		s.advance(1)
		s.advanceWhile(isDigit)
	}
	if r := s.peek(0); r == 'e' || r == 'E' {
		marker := 1
		if strings.ContainsRune("+-−", s.peek(1)) {
			marker++
		}
		if isDigit(s.peek(marker)) {
			s.advance(marker)
			s.advanceWhile(isDigit)
		}
	}
	if r := s.peek(0); r == '.' || r == '_' {
		s.advanceWhile(continuesName)
		return illegal(fault.Quote(s.since(start)) + " is not a number; if it is a column's name, put it in backticks")
	}
	return s.numeric(numberToken, strings.Replace(s.since(start), "−", "-", 1), start)
}

// superscript = [ "⁻" ] ( "⁰" … "⁹" ) { "⁰" … "⁹" } .
func (s *scanner) superscript() token {
	start := s.at
	s.advance(1)
	s.advanceWhile(isSuperscript)
	return s.numeric(superscriptToken, strings.Map(func(r rune) rune {
		if r == '⁻' {
			return '-'
		}
		return '0' + rune(slices.Index(superscriptDigits, r))
	}, s.since(start)), start)
}

func (s *scanner) numeric(kind tokenKind, ascii string, start int) token {
	value, err := strconv.ParseFloat(ascii, 64)
	if err != nil {
		return illegal("the number " + fault.Clip(s.since(start)) + " is too large; the largest is about 1.8e308")
	}
	return token{kind: kind, value: value}
}

// name = ( letter | "_" | "." ) { letter | mark | digit | "_" | "." } .
func (s *scanner) name() token {
	var name []rune
	// An invisible character does not split a name: what looks like one name is one.
	for r := s.peek(0); continuesName(r) || isInvisible(r); r = s.peek(0) {
		if !isInvisible(r) {
			name = append(name, r)
		}
		s.advance(1)
	}
	if len(name) > 1 && name[0] == '.' && isDigit(name[1]) {
		return illegal("an invisible character splits this number; type it again")
	}
	return token{kind: nameToken, text: norm.NFC.String(string(name))}
}

// quoted = quote { character | `\` ( quote | `\` ) } quote , all on one line.
func (s *scanner) quoted() token {
	opening := s.peek(0)
	var content []rune
	for s.advance(1); !strings.ContainsRune(closingQuotes(opening), s.peek(0)); s.advance(1) {
		if s.peek(0) == endOfText || isLineEnd(s.peek(0)) {
			return illegal("the quote " + string(opening) + " is not closed on its line")
		}
		if s.peek(0) == '\\' && strings.ContainsRune(quoteMarks+`\`, s.peek(1)) {
			s.advance(1)
		}
		content = append(content, s.peek(0))
	}
	s.advance(1)
	text := norm.NFC.String(string(content))
	switch {
	case opening != '`':
		return token{kind: textToken, text: strings.TrimSpace(text)}
	case text == "":
		return illegal("there is no name between the backticks")
	}
	return token{kind: quotedNameToken, text: text}
}

// closingQuotes is lax about curly quotes, whose direction depends on the language
// and on a word processor's guess.
func closingQuotes(opening rune) string {
	switch opening {
	case '“', '”', '„':
		return `“”"`
	case '‘', '’':
		return "‘’'"
	}
	return string(opening)
}

func (s *scanner) symbol() token {
	for length := min(3, len(s.text)-s.at); length > 0; length-- {
		written := string(s.text[s.at : s.at+length])
		if ascii, ok := symbols[written]; ok {
			s.advance(length)
			return token{kind: symbolToken, text: ascii}
		}
		if advice, ok := foreignSymbols[written]; ok {
			s.advance(length)
			return illegal(advice)
		}
	}
	written := string(s.peek(0))
	s.advance(1)
	return illegal("the character " + fault.Quote(written) + " has no meaning here; if it is part of a column's name, " +
		"put the name in backticks")
}

func illegal(reason string) token { return token{kind: illegalToken, text: reason} }

// isLineEnd includes the breaks that word processors make: read as spaces, they would
// join lines that look apart.
func isLineEnd(r rune) bool { return strings.ContainsRune("\n\r\v\u0085\u2028\u2029", r) }

// Lines splits a model's text as a Pos counts it.
func Lines(text string) []string {
	return strings.Split(strings.Map(func(r rune) rune {
		if isLineEnd(r) {
			return '\n'
		}
		return r
	}, strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")), "\n")
}

func isInvisible(r rune) bool      { return unicode.Is(unicode.Cf, r) }
func isDigit(r rune) bool          { return '0' <= r && r <= '9' }
func isSubscriptDigit(r rune) bool { return '₀' <= r && r <= '₉' }
func isSuperscript(r rune) bool    { return slices.Contains(superscriptDigits, r) }
func startsName(r rune) bool       { return unicode.IsLetter(r) || r == '_' || r == '.' }

func continuesName(r rune) bool {
	return startsName(r) || unicode.IsMark(r) || unicode.IsDigit(r) || isSubscriptDigit(r)
}
