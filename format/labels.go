package format

import (
	"strconv"
	"strings"

	"clew/thread"
)

// Tags is a session's tags, in text one to a line.
type Tags struct{ Session *thread.Session }

// Print implements Result.
func (t Tags) Print(p *Printer) {
	if p.Format != Text {
		p.Object(ofSession{p.SessionJSON(t.Session)}, "")
		return
	}
	for _, tag := range t.Session.Tags {
		p.Print(Line(tag) + "\n")
	}
}

// Renamed is a session with its new title.
type Renamed struct {
	Session       *thread.Session
	PreviousTitle string
}

// Print implements Result.
func (r Renamed) Print(p *Printer) {
	if p.Format == Text {
		p.Printf("Renamed %s from %s to %s.\n", r.Session.HexID, Compact(r.PreviousTitle), Compact(r.Session.Title))
		return
	}
	p.Object(struct {
		ofSession
		PreviousTitle string `json:"previousTitle"`
	}{ofSession{p.SessionJSON(r.Session)}, r.PreviousTitle}, "")
}

// A HiddenRule is one line of the hidden list.
type HiddenRule struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// A HiddenList is all that is hidden.
type HiddenList []HiddenRule

// Print implements Result.
func (rules HiddenList) Print(p *Printer) {
	if p.Format != Text {
		printList(p, nil, "hidden", rules, func(rule HiddenRule) HiddenRule { return rule })
		return
	}
	for _, rule := range rules {
		p.Print(Pad(rule.Kind, len("directory ")) + Line(rule.Value) + "\n")
	}
}

// A HiddenChange is rules that were added to the hidden list, or removed from it.
type HiddenChange struct {
	Rules   []HiddenRule
	Removed bool
}

// Print implements Result.
func (c HiddenChange) Print(p *Printer) {
	name, verb := "hidden", "Hid"
	if c.Removed {
		name, verb = "shown", "No longer hiding"
	}
	if p.Format != Text {
		printList(p, nil, name, c.Rules, func(rule HiddenRule) HiddenRule { return rule })
		return
	}
	for _, rule := range c.Rules {
		p.Printf("%s %s %s\n", verb, rule.Kind, Line(rule.Value))
	}
}

// Settings is clew's settings and where they are kept.
type Settings struct {
	Key             string   `json:"-"` // if set, text has only the values of this one
	Path            string   `json:"path"`
	Roots           []string `json:"roots"`
	DisabledSources []string `json:"disabledSources"`
	Cache           bool     `json:"cache"`
	Redact          bool     `json:"redact"`
}

// Print implements Result.
func (s Settings) Print(p *Printer) {
	if p.Format != Text {
		p.Object(s, "")
		return
	}
	for _, setting := range []struct {
		key    string
		values []string
	}{
		{"path", []string{s.Path}}, {"roots", s.Roots}, {"disabledSources", s.DisabledSources},
		{"cache", []string{strconv.FormatBool(s.Cache)}}, {"redact", []string{strconv.FormatBool(s.Redact)}},
	} {
		if s.Key == "" {
			p.Print(strings.TrimSpace(Pad(setting.key, len("disabledSources  "))+Command(setting.values...)) + "\n")
		}
		for _, value := range setting.values {
			if s.Key == setting.key {
				p.Print(Line(value) + "\n")
			}
		}
	}
}
