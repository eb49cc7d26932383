package app

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A Moment is a time as the user gave it.
type Moment struct {
	Time time.Time
	text string
}

// Set implements Value.
func (m *Moment) Set(text string) (err error) {
	m.text = text
	m.Time, err = parseTime(text, time.Now())
	return err
}

func (m *Moment) String() string { return m.text }

// A Span is a length of time as the user gave it.
type Span struct {
	Duration time.Duration
	text     string
}

// Set implements Value.
func (s *Span) Set(text string) error {
	duration, ok := parseSpan(text)
	if !ok {
		return errors.New("must be a span such as 12h, 30d or 8w, or 0")
	}
	*s = Span{duration, text}
	return nil
}

func (s *Span) String() string { return s.text }

// daysAgo has the words for the start of a local day.
var daysAgo = map[string]int{"today": 0, "yesterday": 1, "last week": 7}

// parseTime reads a span before now, one of daysAgo, a local date or time, or RFC 3339.
func parseTime(text string, now time.Time) (time.Time, error) {
	if span, ok := parseSpan(text); ok {
		return now.Add(-span), nil
	}
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, "-", " ")))
	if days, ok := daysAgo[strings.Join(words, " ")]; ok {
		return time.Date(now.Year(), now.Month(), now.Day()-days, 0, 0, 0, 0, now.Location()), nil
	}
	layouts := []string{
		time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04",
	}
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errors.New(
		`must be a span (30m, 12h, 7d, 2w), today, yesterday, "last week", a date (2026-01-31) or an RFC 3339 time`)
}

// parseSpan reads a length of time: Go's own forms, and days and weeks.
func parseSpan(text string) (time.Duration, bool) {
	const longestDays = 100_000
	for suffix, days := range map[string]float64{"d": 1, "w": 7} {
		if number, ok := strings.CutSuffix(text, suffix); ok {
			n, err := strconv.ParseFloat(number, 64)
			return time.Duration(min(n*days, longestDays) * 24 * float64(time.Hour)), err == nil && n >= 0
		}
	}
	span, err := time.ParseDuration(text)
	return span, err == nil && span >= 0
}
