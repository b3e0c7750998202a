package table

import (
	"regexp"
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
}

// calendarLayout is a way to write a day, in the notation of package time.
type calendarLayout struct{ dayFirst, monthFirst string }

var calendarLayouts = func() (layouts []calendarLayout) {
	for _, layout := range []string{
		"2006-1-2", "2006/1/2", "2006.01.02", "2006. 1. 2.", "2006年1月2日", "2006-Jan-2",
		"2-Jan-2006", "2 Jan 2006", "2/Jan/2006", "2Jan2006", "2 January 2006", "2-January-2006", "2-Jan-06", "2 Jan 06",
		"Jan 2, 2006", "Jan 2 2006", "Jan. 2, 2006", "Jan-2-2006", "January 2, 2006", "January 2 2006",
		"Mon, 2 Jan 2006", "Mon Jan 2 2006", "Mon, Jan 2, 2006", "Monday, January 2, 2006", "Monday, 2 January 2006",
		"2006-01", "2006/01", "2006M01", "2006年1月", "1/2006", "01.2006", "01-2006", "Jan 2006", "Jan-2006", "January 2006",
	} {
		layouts = append(layouts, calendarLayout{layout, layout})
	}
	return append(layouts,
		calendarLayout{"2/1/2006", "1/2/2006"}, calendarLayout{"2-1-2006", "1-2-2006"}, calendarLayout{"2.1.2006", "1.2.2006"},
		calendarLayout{"2. 1. 2006", "1. 2. 2006"},
		calendarLayout{"2/1/06", "1/2/06"}, calendarLayout{"02-01-06", "01-02-06"}, calendarLayout{"02.01.06", "01.02.06"})
}()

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

var quarter = regexp.MustCompile(`^(\d{4})[- ]?Q([1-4])$|^Q([1-4])[- ](\d{4})$`)

func (p *dateParser) parse(text string) (d date, ok bool) {
	const shortest, longest = len("1/2/25"), 64
	if len(text) < shortest || len(text) > longest || !strings.ContainsAny(text, "0123456789") {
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
	for i := range calendarLayouts {
		at := (p.calendar + i) % len(calendarLayouts)
		layout := calendarLayouts[at]
		d := date{isNumeric: layout.dayFirst != layout.monthFirst, hasShortYear: !strings.Contains(layout.dayFirst, "2006")}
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
	}
	return time.Time{}, false
}
