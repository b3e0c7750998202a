package table

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// Days is a time as a number: the days since 1970-01-01, in UTC.
func Days(t time.Time) float64 {
	return (float64(t.Unix()) + float64(t.Nanosecond())/1e9) / secondsPerDay
}

// Time is the inverse of Days, to the millisecond.
func Time(days float64) time.Time {
	const halfMillisecond = 500 * time.Microsecond
	seconds := days * secondsPerDay
	whole := int64(seconds)
	return time.Unix(whole, int64((seconds-float64(whole))*1e9)).Add(halfMillisecond).Truncate(time.Millisecond).UTC()
}

// DateText writes days as an ISO date, with the time if it is not midnight.
func DateText(days float64) string {
	return strings.TrimSuffix(Time(days).Format("2006-01-02 15:04:05.999"), " 00:00:00")
}

var isoStart = regexp.MustCompile(`^\d{4}-\d\d`)

// ParseISO reads a date or a time that starts as 2025-01 does.
func ParseISO(text string) (days float64, ok bool) {
	if !isoStart.MatchString(text) {
		return 0, false
	}
	d, ok := new(dateParser).parse(text)
	return Days(d.dayFirst), ok
}

// date is a written date or time. Its two readings differ only for the likes of 01/02/2025, and one may then be zero.
type date struct {
	dayFirst, monthFirst time.Time
	isNumeric            bool // its day and its month are both numbers, before the year
	hasShortYear         bool
	mayLackYear          bool // as Jan-25, which may be a day
}

// yearFirst is the third reading of the likes of 25/01/13, if it has one.
func (d date) yearFirst() (time.Time, bool) {
	year, month, day := 2000+d.dayFirst.Day(), d.dayFirst.Month(), d.dayFirst.Year()%100
	t := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	return t, d.isNumeric && d.hasShortYear && !d.dayFirst.IsZero() && t.Day() == day
}

func isDate(text string) bool {
	_, ok := new(dateParser).parse(text)
	return ok
}

// calendarLayout is a way to write a day, in the notation of package time.
type calendarLayout struct{ dayFirst, monthFirst string }

const monthAndYear = "Jan-06"

var calendarLayouts = func() (layouts []calendarLayout) {
	for _, layout := range []string{
		"2006-1-2", "2006/1/2", "2006.01.02", "2006. 1. 2.", "2006年1月2日", "2006-Jan-2",
		"2-Jan-2006", "2 Jan 2006", "2/Jan/2006", "2Jan2006", "2 January 2006", "2-January-2006", "2-Jan-06", "2 Jan 06",
		"Jan 2, 2006", "Jan 2 2006", "Jan. 2, 2006", "Jan-2-2006", "January 2, 2006", "January 2 2006",
		"Mon, 2 Jan 2006", "Mon Jan 2 2006", "Mon, Jan 2, 2006", "Monday, January 2, 2006", "Monday, 2 January 2006",
		"2006-01", "2006/01", "2006M01", "2006年1月", "1/2006", "01.2006", "01-2006", "Jan 2006", "Jan-2006", "January 2006",
		monthAndYear,
	} {
		layouts = append(layouts, calendarLayout{layout, layout})
	}
	return append(layouts,
		calendarLayout{"2/1/2006", "1/2/2006"}, calendarLayout{"2-1-2006", "1-2-2006"}, calendarLayout{"2.1.2006", "1.2.2006"},
		calendarLayout{"2. 1. 2006", "1. 2. 2006"},
		calendarLayout{"2/1/06", "1/2/06"}, calendarLayout{"02-01-06", "01-02-06"}, calendarLayout{"02.01.06", "01.02.06"})
}()

// layoutsByShape spares a text the layouts that cannot read it, which for most labels is all of them.
var layoutsByShape = func() map[string][]calendarLayout {
	byShape := map[string][]calendarLayout{}
	for _, layout := range calendarLayouts {
		shape := string(appendShape(nil, layout.dayFirst))
		byShape[shape] = append(byShape[shape], layout)
	}
	return byShape
}()

// appendShape writes each run of digits, letters or spaces as one character: "Jan 31, 2025" has the shape "a 0, 0".
func appendShape(shape []byte, text string) []byte {
	var previous byte
	for i := range len(text) {
		b := text[i]
		switch {
		case isDigit(b):
			b = '0'
		case isLetter(b):
			b = 'a'
		}
		if b != previous || b != '0' && b != 'a' && b != ' ' {
			shape = append(shape, b)
		}
		previous = b
	}
	return shape
}

// clockShape spares other text the search of clockLayouts.
var clockShape = regexp.MustCompile(`^([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d([.,]\d+)?)? *([AP]M)? *(Z|[+-][\d:]+)? *(UTC|GMT)?$`)

// clockLayouts take fractions of a second too. They leave out names of zones, such as CST, which mean several things.
var clockLayouts = func() (layouts []string) {
	for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " UTC", " GMT", " -07:00", " -0700", " -0700 UTC"} {
		for _, clock := range []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04:05PM", "3:04PM"} {
			layouts = append(layouts, clock+zone)
		}
	}
	return layouts
}()

// dateParser tries first the layouts that read the last date, as they nearly always read the next.
type dateParser struct{ calendar, clock int }

const longestDate = 64

var quarter = regexp.MustCompile(`^(\d{4})[- ]?Q([1-4])$|^Q([1-4])[- ](\d{4})$`)

func (p *dateParser) parse(text string) (d date, ok bool) {
	const shortest = len("1/2/25")
	if len(text) < shortest || len(text) > longestDate || !strings.ContainsAny(text, "0123456789") {
		return d, false
	}
	if strings.Contains(text, "Q") {
		if parts := quarter.FindStringSubmatch(text); parts != nil {
			text = parts[1] + parts[4] + []string{"-01", "-04", "-07", "-10"}[(parts[2] + parts[3])[0]-'1']
		}
	}
	colon := strings.IndexByte(text, ':')
	if colon < 0 {
		return p.parseCalendar(text)
	}
	hour := len(strings.TrimRight(text[:colon], "0123456789"))
	clock, ok := p.parseClock(text[hour:])
	if !ok {
		return d, false
	}
	if hour == 0 { // 06:30 alone may be minutes and seconds
		d.dayFirst, d.monthFirst = time.Unix(0, 0).UTC(), time.Unix(0, 0).UTC()
		ok = strings.Count(text, ":") > 1 || strings.ContainsAny(text, "Mm")
	} else {
		d, ok = p.parseCalendar(strings.TrimRight(text[:hour], "T ,"))
	}
	d.dayFirst, d.monthFirst = atClock(d.dayFirst, clock), atClock(d.monthFirst, clock)
	return d, ok
}

func atClock(day, clock time.Time) time.Time {
	if day.IsZero() {
		return day
	}
	year, month, dayOfMonth := day.Date()
	return time.Date(year, month, dayOfMonth, clock.Hour(), clock.Minute(), clock.Second(), clock.Nanosecond(), clock.Location())
}

func (p *dateParser) parseCalendar(text string) (date, bool) {
	const firstYear, lastYear = 1000, 2999 // beyond which four digits are more likely a code
	if text == "" || isLetter(text[0]) && !startsWithName(text) {
		return date{}, false
	}
	layouts := layoutsByShape[string(appendShape(make([]byte, 0, longestDate), text))]
	for i := range layouts {
		at := (p.calendar + i) % len(layouts)
		layout := layouts[at]
		d := date{isNumeric: layout.dayFirst != layout.monthFirst, hasShortYear: !strings.Contains(layout.dayFirst, "2006")}
		d.mayLackYear = layout.dayFirst == monthAndYear
		d.dayFirst, _ = time.Parse(layout.dayFirst, text) // zero if it fails
		d.monthFirst = d.dayFirst
		if d.isNumeric {
			d.monthFirst, _ = time.Parse(layout.monthFirst, text)
		}
		if year := d.year(); firstYear <= year && year <= lastYear {
			p.calendar = at
			return d, true
		}
	}
	return date{}, false
}

var calendarNames = strings.Fields("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun")

// startsWithName is whether text starts as a month or a weekday does. Package time is slow to say that it does not.
func startsWithName(text string) bool {
	start := text[:min(len(text), len("Jan"))]
	return slices.ContainsFunc(calendarNames, func(name string) bool { return strings.EqualFold(name, start) })
}

func (d date) year() int { return max(d.dayFirst.Year(), d.monthFirst.Year()) }

func (p *dateParser) parseClock(text string) (time.Time, bool) {
	const narrowSpace = "\u202f" // before AM and PM, in newer locales
	text = strings.ToUpper(strings.ReplaceAll(text, narrowSpace, " "))
	for i := range clockLayouts {
		at := (p.clock + i) % len(clockLayouts)
		if clock, err := time.ParseInLocation(clockLayouts[at], text, time.UTC); err == nil {
			p.clock = at
			return clock, true
		}
		if i == 0 && !clockShape.MatchString(text) {
			break
		}
	}
	return time.Time{}, false
}
