package format

import (
	"strconv"
	"strings"

	"clew/thread"
)

// Tags prints a session's tags, one to a line.
func (p *Printer) Tags(session *thread.Session) {
	if p.Format != Text {
		p.Object(ofSession{p.SessionJSON(session)}, "")
		return
	}
	for _, tag := range session.Tags {
		p.Print(Line(tag) + "\n")
	}
}

// Renamed confirms a session's new title.
func (p *Printer) Renamed(session *thread.Session, old string) {
	if p.Format == Text {
		p.Printf("Renamed %s from %s to %s.\n", session.HexID, Compact(old), Compact(session.Title))
		return
	}
	p.Object(struct {
		ofSession
		PreviousTitle string `json:"previousTitle"`
	}{ofSession{p.SessionJSON(session)}, old}, "")
}

// A HiddenRule is one line of the hidden list.
type HiddenRule struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// HiddenRules prints the hidden list.
func (p *Printer) HiddenRules(rules []HiddenRule) {
	if p.Format != Text {
		printList(p, nil, "hidden", rules, func(rule HiddenRule) HiddenRule { return rule })
		return
	}
	for _, rule := range rules {
		p.Print(Pad(rule.Kind, len("directory ")) + Line(rule.Value) + "\n")
	}
}

// HiddenChange confirms that rules were added to the hidden list, or removed from it.
func (p *Printer) HiddenChange(rules []HiddenRule, removed bool) {
	name, verb := "hidden", "Hid"
	if removed {
		name, verb = "shown", "No longer hiding"
	}
	if p.Format != Text {
		printList(p, nil, name, rules, func(rule HiddenRule) HiddenRule { return rule })
		return
	}
	for _, rule := range rules {
		p.Printf("%s %s %s\n", verb, rule.Kind, Line(rule.Value))
	}
}

// Settings is clew's settings and where they are kept.
type Settings struct {
	Path            string   `json:"path"`
	Roots           []string `json:"roots"`
	DisabledSources []string `json:"disabledSources"`
	Cache           bool     `json:"cache"`
	Redact          bool     `json:"redact"`
}

// Settings prints them all, or in text only the values of the one that key names.
func (p *Printer) Settings(s Settings, key string) {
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
		if key == "" {
			p.Print(strings.TrimSpace(Pad(setting.key, len("disabledSources  "))+Command(setting.values...)) + "\n")
		}
		for _, value := range setting.values {
			if key == setting.key {
				p.Print(Line(value) + "\n")
			}
		}
	}
}
