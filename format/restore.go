package format

import (
	"fmt"
	"slices"
	"strings"

	"clew/outline/history"
	"clew/thread"
)

// mostDoubtsShown keeps a long run of edits that do not apply from burying the first cause.
const mostDoubtsShown = 8

type doubtJSON struct {
	Address string `json:"address"`
	Reason  string `json:"reason"`
}

type versionJSON struct {
	Address string      `json:"address"`
	Time    Time        `json:"time"`
	Cause   string      `json:"cause"`
	Status  string      `json:"status"`
	Exact   bool        `json:"exact"`
	Size    int         `json:"size"`
	Lines   int         `json:"lines"`
	Gone    string      `json:"gone,omitempty"`
	Reasons []doubtJSON `json:"reasons"`
}

func versionAsJSON(v history.Version) versionJSON {
	version := versionJSON{v.Address.String(), Time(v.Time), v.Cause, statusOf(&v), v.Exact(), v.Size, v.Lines, v.Gone, []doubtJSON{}}
	for _, doubt := range v.Doubts {
		version.Reasons = append(version.Reasons, doubtJSON{doubt.Address.String(), doubt.Reason})
	}
	return version
}

func statusOf(v *history.Version) string {
	switch {
	case v.Exact():
		return "exact"
	case v.Known:
		return "partial"
	}
	return "unknown"
}

// Versions is a file's versions, oldest first.
type Versions struct{ File *history.File }

// Print implements Result.
func (list Versions) Print(p *Printer) {
	if p.Format != Text {
		printList(p, pathJSON{list.File.Path}, "versions", list.File.Versions, versionAsJSON)
		return
	}
	var rows [][]string
	var earlier history.Version
	for _, v := range list.File.Versions {
		size, remark := missing, ""
		if v.Known {
			size = thread.Plural(v.Lines, "line")
		}
		if fresh := slices.IndexFunc(v.Doubts, func(d history.Doubt) bool { return !slices.Contains(earlier.Doubts, d) }); fresh >= 0 {
			remark = v.Doubts[fresh].Reason
		} else if v.Gone != earlier.Gone && v.Gone != "" {
			remark = "it " + v.Gone
		}
		rows, earlier = append(rows, []string{v.Address.String(), p.Minute(v.Time), v.Cause, size, statusOf(&v), remark}), v
	}
	p.columns("", rows)
}

type restoredJSON struct {
	Path string `json:"path"`
	versionJSON
	OtherCommands int     `json:"otherCommands"`
	Content       *string `json:"content,omitempty"`
	Output        string  `json:"output,omitempty"`
}

// Restored is a file's text. In text the bytes are the file's own, but for a terminal.
type Restored struct {
	File     *history.File
	Output   string // if set, the text was written there and is left out
	Terminal bool
}

// Print implements Result.
func (r Restored) Print(p *Printer) {
	switch {
	case p.Format != Text:
		restored := restoredJSON{Path: r.File.Path, versionJSON: versionAsJSON(*r.File.Last()), OtherCommands: r.File.Opaque, Output: r.Output}
		if r.Output == "" {
			restored.Content = &r.File.Text
		}
		p.Object(restored, "")
	case r.Output != "":
	case r.Terminal && r.File.Text != "":
		p.Print(strings.TrimSuffix(Clean(r.File.Text), "\n") + "\n")
	default:
		p.Print(r.File.Text)
	}
}

// Verdict says in a few lines how far a restored text can be trusted.
func Verdict(file *history.File) string {
	v := file.Last()
	lines := []string{fmt.Sprintf("Exact as recorded, as of %s.", v.Address)}
	if !v.Exact() {
		lines[0] = fmt.Sprintf("Partial, as of %s:", v.Address)
	}
	for i, doubt := range v.Doubts {
		if i == mostDoubtsShown {
			lines = append(lines, fmt.Sprintf("  and %d more; --list shows them.", len(v.Doubts)-i))
			break
		}
		lines = append(lines, "  "+Line(doubt.Address.String()+": "+doubt.Reason))
	}
	if v.Gone != "" {
		lines = append(lines, Line("It "+v.Gone+"; this is its last text."))
	}
	if v.Exact() && file.Opaque > 0 {
		lines = append(lines, "This assumes that "+thread.Plural(file.Opaque, "later command")+" with no sign of changing it left it alone.")
	}
	for _, earlier := range slices.Backward(file.Versions) {
		if !v.Exact() && earlier.Exact() {
			return strings.Join(append(lines, "The last exact version is --at "+Quote(earlier.Address.String())+"."), "\n")
		}
	}
	return strings.Join(lines, "\n")
}
