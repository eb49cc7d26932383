package format

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader/doctor"
	"clew/thread"
)

// How many of a source's versions and problems the text names. JSON has them all.
const (
	mostVersions = 8
	mostProblems = 20
)

type reportJSON struct {
	Source       string        `json:"source"`
	Manifest     string        `json:"manifest,omitempty"`
	Roots        []rootJSON    `json:"roots"`
	Unread       []unreadJSON  `json:"unread,omitempty"`
	Sessions     int           `json:"sessions"`
	Hidden       int           `json:"hidden"`
	Empty        int           `json:"empty"`
	Bytes        int64         `json:"bytes"`
	Versions     []string      `json:"versions"`
	LastActivity Time          `json:"lastActivity"`
	Problems     []WarningJSON `json:"problems"`
	Deep         *contentsJSON `json:"deep,omitempty"`
}

type rootJSON struct {
	Path   string `json:"path"`
	Exists bool   `json:"exists"`
}

type unreadJSON struct {
	Program string `json:"program"`
	Path    string `json:"path"`
}

type contentsJSON struct {
	Subagents int            `json:"subagents"`
	Events    int            `json:"events"`
	Damaged   int            `json:"damagedLines"`
	Unknown   map[string]int `json:"unknownTypes"`
}

type buildJSON struct {
	Clew string `json:"clew"`
}

// Reports is what became of each source.
type Reports struct {
	Build   string // clew's version and system
	Reports []doctor.Report
	Clients []Wiring
}

// Print implements Result.
func (all Reports) Print(p *Printer) {
	if p.Format == Text {
		p.Printf("clew %s\n", all.Build)
		for i := range all.Reports {
			p.report(&all.Reports[i])
			p.wiringOf(all.Reports[i].Source, all.Clients)
		}
		return
	}
	p.BeginList(buildJSON{all.Build}, "sources")
	for _, r := range all.Reports {
		item := reportJSON{
			Source: r.Source, Manifest: r.Manifest, Roots: []rootJSON{}, Sessions: r.Sessions, Hidden: r.Hidden, Empty: r.Empty, Bytes: r.Bytes,
			Versions: append([]string{}, r.Versions...), LastActivity: Time(r.LastActivity), Problems: []WarningJSON{}, Deep: (*contentsJSON)(r.Contents),
		}
		for _, place := range r.Places {
			item.Roots = append(item.Roots, rootJSON(place))
		}
		for _, relative := range r.Unread {
			item.Unread = append(item.Unread, unreadJSON(relative))
		}
		for _, w := range r.Problems {
			item.Problems = append(item.Problems, warningJSON(w))
		}
		p.Item(item)
	}
	p.EndList(wiringJSON{all.Clients}, "")
}

// fact prints one labelled line below a heading, unless there is nothing to say.
func (p *Printer) fact(label, text string) {
	if text != "" {
		p.Printf("  %-9s %s\n", label, Line(text))
	}
}

// fromHome shortens a path of this machine.
func (p *Printer) fromHome(path string) string {
	if below := thread.Relative(path, p.Home); below != path {
		return filepath.Join("~", below)
	}
	return path
}

func (p *Printer) report(r *doctor.Report) {
	p.Printf("\n%s: %s\n", Line(r.Source), p.summary(r))
	p.fact("manifest", p.fromHome(r.Manifest))
	for _, place := range r.Places {
		if place.Exists {
			p.fact("looked in", p.fromHome(place.Path))
		} else {
			p.fact("absent", p.fromHome(place.Path))
		}
	}
	for _, relative := range r.Unread {
		p.fact("not read", p.fromHome(relative.Path)+": clew has no reader for "+relative.Program)
	}
	p.fact("versions", versionList(r.Versions))
	if c := r.Contents; c != nil && r.Sessions > 0 {
		p.fact("read", thread.Plural(c.Events, "event")+", "+thread.Plural(c.Subagents, "subagent")+", "+thread.Plural(c.Damaged, "damaged line")+", "+thread.Plural(len(c.Unknown), "unknown record type"))
		for _, name := range slices.Sorted(maps.Keys(c.Unknown)) {
			p.fact("unknown", fmt.Sprintf("%s (%d)", Squeeze(name, leanTitleLength), c.Unknown[name]))
		}
	}
	for i, w := range r.Problems {
		if i == mostProblems {
			p.fact("problem", fmt.Sprintf("and %d more; --format json lists them all", len(r.Problems)-i))
			break
		}
		p.fact("problem", strings.TrimPrefix(p.fromHome(w.Path)+": "+w.Message, ": "))
	}
}

func (p *Printer) summary(r *doctor.Report) string {
	text := "no sessions"
	if r.Sessions > 0 {
		text = thread.Plural(r.Sessions, "session") + ", " + Size(r.Bytes)
	}
	if !r.LastActivity.IsZero() {
		text += ", last active " + p.Minute(r.LastActivity)
	}
	if r.Hidden > 0 {
		text += fmt.Sprintf("; %d hidden", r.Hidden)
	}
	if r.Empty > 0 {
		text += fmt.Sprintf("; %d not listed (no conversation, or a subagent's)", r.Empty)
	}
	return text
}

func versionList(versions []string) string {
	if len(versions) > mostVersions {
		return fmt.Sprintf("%d, from %s to %s", len(versions), versions[0], versions[len(versions)-1])
	}
	return strings.Join(versions, ", ")
}
