package format

import (
	"cmp"
	"strings"

	"clew/outline/history"
	"clew/thread"
)

// longestBlamePrompt bounds a prompt in JSON, in characters. Its address leads to all of it.
const longestBlamePrompt = 1000

type pathJSON struct {
	Path string `json:"path"`
}

type promptJSON struct {
	Ref     int    `json:"ref"`
	Address string `json:"address"`
	Text    string `json:"text"`
}

type touchJSON struct {
	Session SessionJSON     `json:"session"`
	Prompt  *promptJSON     `json:"prompt"`
	CopyOf  string          `json:"copyOf,omitempty"`
	Files   []operationJSON `json:"files"`
}

// Blame returns the sessions that touched a file, as a listing.
func Blame(path string, touches []history.Touch, next func(n int) string) PagedResult {
	return Listing[history.Touch]{Name: "sessions", Fields: pathJSON{path}, Items: touches, Text: touchText, JSON: touchAsJSON, Next: next}
}

func touchText(p *Printer, t, above *history.Touch) string {
	did := countOps(t.Ops)
	if t.CopyOf != "" {
		did += ", copied from " + t.CopyOf
	}
	latest := cmp.Or(p.Minute(t.Latest.Time), missing) + " " + operationName(t.Latest) + " (" + did + ")"
	rows := [][]string{{t.Latest.Address.String(), latest}}
	if t.Prompt.Address.Ref > 0 {
		room := max(p.Width-Width(Line(rows[0][0]))-len("    prompt: "), readableWidth)
		rows = append(rows, []string{t.Prompt.Address.String(), "prompt: " + Squeeze(t.Prompt.Text, room)})
	}
	return p.Render(func(p *Printer) {
		if above != nil {
			p.Print("\n")
		}
		p.sessionHeading(t.Session)
		p.columns("  ", rows)
	})
}

// touchAsJSON gives only the latest operation where room is short.
func touchAsJSON(p *Printer, t *history.Touch) any {
	touch := touchJSON{Session: p.SessionJSON(t.Session), CopyOf: t.CopyOf}
	ops, length := t.Ops, longestBlamePrompt
	if p.Room != Ample {
		ops, length = []history.Operation{t.Latest}, leanTitleLength
	}
	if address := t.Prompt.Address; address.Ref > 0 {
		touch.Prompt = &promptJSON{address.Ref, address.String(), thread.OneLine(t.Prompt.Text, length)}
	}
	for _, op := range ops {
		touch.Files = append(touch.Files, operationAsJSON(op))
	}
	return touch
}

func operationName(op history.Operation) string {
	if op.MovedTo != "" {
		return "move" + operationMarks(op)
	}
	return string(op.Op) + operationMarks(op)
}

func (p *Printer) sessionHeading(s *thread.Session) {
	p.Print(Cut(strings.TrimSpace(s.HexID+columnGap+Line(s.Source)+columnGap+Line(s.Title)), max(p.Width, len(s.HexID))) + "\n")
}

func countOps(ops []history.Operation) string {
	counts := map[thread.Op]int{}
	for _, op := range ops {
		counts[op.Op]++
	}
	var parts []string
	for _, op := range []thread.Op{thread.OpWrite, thread.OpEdit, thread.OpDelete, thread.OpRead} {
		if counts[op] > 0 {
			parts = append(parts, thread.Plural(counts[op], string(op)))
		}
	}
	return strings.Join(parts, ", ")
}

// A Timeline is the operations below a directory, and what git says of their paths.
type Timeline struct {
	Dir      string
	Groups   []history.Group
	Omitted  int
	Tracked  map[string]bool // lacks the paths that git could not be asked about
	GitError string
}

type timelineJSON struct {
	Dir      string `json:"dir"`
	Omitted  int    `json:"omitted"`
	GitError string `json:"gitError,omitempty"`
}

type trackedJSON struct {
	operationJSON
	Tracked *bool `json:"tracked"`
}

type timelineGroupJSON struct {
	Session SessionJSON   `json:"session"`
	Files   []trackedJSON `json:"files"`
}

// Print implements Result. Each session has a heading.
func (t Timeline) Print(p *Printer) {
	if p.Format != Text {
		printList(p, timelineJSON{t.Dir, t.Omitted, t.GitError}, "sessions", t.Groups, func(g history.Group) timelineGroupJSON {
			group := timelineGroupJSON{Session: p.SessionJSON(g.Session)}
			for _, op := range g.Ops {
				file := trackedJSON{operationJSON: operationAsJSON(op)}
				if tracked, asked := t.Tracked[op.Outcome()]; asked {
					file.Tracked = &tracked
				}
				group.Files = append(group.Files, file)
			}
			return group
		})
		return
	}
	for i, g := range t.Groups {
		if i > 0 {
			p.Print("\n")
		}
		p.sessionHeading(g.Session)
		rows := make([][]string, len(g.Ops))
		for i, op := range g.Ops {
			text := operationText(op, p.Dirs(&thread.Session{Project: t.Dir}))
			if tracked, asked := t.Tracked[op.Outcome()]; asked && !tracked {
				text += " [untracked]"
			}
			rows[i] = []string{p.Minute(op.Time), localAddress(op.Address), string(op.Op), text}
		}
		p.columns("  ", rows)
	}
}
