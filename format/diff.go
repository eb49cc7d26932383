package format

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"clew/outline/budget"
	"clew/outline/history"
	"clew/thread"
)

// A Diff is what one session changed, as a unified diff or with Stat as a line for each file.
type Diff struct {
	Session  *thread.Session
	Subagent *thread.Subagent // nil for the whole session
	Changes  []history.Change
	Stat     bool
	Terminal bool // it goes to one, so not even a carriage return is kept
	// Offset is the byte of the whole diff at which the page starts, and Next spells the request for another.
	Offset int
	Next   func(offset int) string
}

type changeJSON struct {
	Path  string `json:"path"`
	Exact bool   `json:"exact"`
	*changeFacts
	Diff      *string `json:"diff,omitempty"`
	Truncated bool    `json:"truncated,omitempty"`
}

// changeFacts describes a change beyond its text. The smallest budgets leave it out.
type changeFacts struct {
	OldPath   string      `json:"oldPath,omitempty"`
	Status    string      `json:"status"`
	Added     int         `json:"added"`
	Removed   int         `json:"removed"`
	Addresses []string    `json:"addresses"`
	Reasons   []doubtJSON `json:"reasons"`
}

// PrintPage implements PagedResult.
func (d Diff) PrintPage(p *Printer, tokens int) (next string, err error) {
	texts := make([]string, len(d.Changes))
	for i := range d.Changes {
		texts[i] = d.textOf(p, &d.Changes[i])
	}
	whole := strings.Join(texts, "")
	if d.Offset > 0 && d.Offset >= len(whole) {
		return "", fmt.Errorf("--offset %d is past the end of the diff, which has %d bytes", d.Offset, len(whole))
	}
	page := func(n int) output { return d.page(texts, d.endOf(whole, n), len(whole)) }
	n := len(whole) - d.Offset
	if tokens == 0 {
		return "", page(n)(p)
	}
	f := &fitting{printer: p, budget: tokens}
	if n > tokens*budget.MostCharsPerToken*utf8.UTFMax || !f.fits(page(n)) {
		n = f.most(n, page(1), page)
	}
	for n == 0 && len(whole) > 0 && p.Room < Bare {
		p.Room++
		n = f.most(len(whole)-d.Offset, page(1), page)
	}
	if end := d.endOf(whole, max(n, 1)); end < len(whole) {
		next = d.Next(end)
	}
	return next, f.finish(page(max(n, 1)))
}

// endOf returns where a page of about n bytes ends: after a line, if it holds one.
func (d Diff) endOf(whole string, n int) int {
	end := min(d.Offset+n, len(whole))
	if line := strings.LastIndexByte(whole[d.Offset:end], '\n'); line >= 0 {
		return d.Offset + line + 1
	}
	for end < len(whole) && (!utf8.RuneStart(whole[end]) || d.Stat && whole[end-1] != '\n') {
		end++
	}
	return end
}

func (d Diff) page(texts []string, end, total int) output {
	return func(p *Printer) error {
		next := ""
		if end < total {
			next = d.Next(end)
		}
		p.BeginList(p.ThreadJSON(d.Session, d.Subagent), "files")
		start := 0
		for i, text := range texts {
			shown := text[min(max(d.Offset-start, 0), len(text)):min(max(end-start, 0), len(text))]
			start += len(text)
			switch {
			case shown == "":
			case p.Format.IsJSON():
				p.Item(d.changeJSON(p, &d.Changes[i], shown, shown != text))
			default:
				p.Print(strings.TrimSuffix(shown, "\n") + "\n")
			}
		}
		if next != "" && p.Format == Text {
			p.Print(continueLine(next))
		}
		p.EndList(nil, next)
		return nil
	}
}

func (d Diff) changeJSON(p *Printer, c *history.Change, text string, cut bool) changeJSON {
	out := changeJSON{Path: c.Path, Exact: c.Exact(), Truncated: cut}
	if !d.Stat {
		out.Diff = &text
	}
	if p.Room == Bare && !d.Stat {
		return out
	}
	out.changeFacts = &changeFacts{OldPath: c.OldPath, Status: changeStatus(c), Addresses: []string{}, Reasons: []doubtJSON{}}
	out.Added, out.Removed = c.Counts()
	if p.Room != Ample {
		return out
	}
	for _, address := range c.Addresses {
		out.Addresses = append(out.Addresses, address.String())
	}
	for _, doubt := range c.Doubts {
		out.Reasons = append(out.Reasons, doubtJSON{doubt.Address.String(), doubt.Reason})
	}
	return out
}

func changeStatus(c *history.Change) string {
	switch {
	case c.Created:
		return "added"
	case c.Deleted:
		return "deleted"
	case c.OldPath != "":
		return "moved"
	}
	return "modified"
}

func (d Diff) textOf(p *Printer, c *history.Change) string {
	if d.Stat {
		added, removed := c.Counts()
		line := fmt.Sprintf("%-19s  %-8s %6s %6s  %s", c.Addresses[len(c.Addresses)-1], changeStatus(c),
			fmt.Sprint("+", added), fmt.Sprint("-", removed), Squeeze(p.Dirs(d.Session).Short(c.Path), 2*DefaultWidth))
		if !c.Exact() {
			line += " [partial]"
		}
		return line + "\n"
	}
	remarks, body := "", unifiedDiff(c, d.Session.Project)
	for _, doubt := range c.Doubts[:min(len(c.Doubts), mostDoubtsShown)] {
		remarks += "# partial: " + Line(p.Dirs(d.Session).Short(c.Path)+": "+doubt.Address.String()+": "+doubt.Reason) + "\n"
	}
	if p.Format.IsJSON() {
		return remarks + body
	}
	safe := Clean(body)
	if !d.Terminal && strings.Contains(body, "\r\n") {
		lines := strings.Split(body, "\r\n")
		for i := range lines {
			lines[i] = Clean(lines[i])
		}
		safe = strings.Join(lines, "\r\n")
	}
	if safe != body && !d.Terminal {
		remarks += "# partial: " + Line(p.Dirs(d.Session).Short(c.Path)) + ": its control characters are replaced here; --format json keeps them\n"
	}
	return remarks + safe
}

// unifiedDiff writes a change as git does. What git could not apply, because its lines or its place
// in the project are not known, gets hunk headers that git passes over.
func unifiedDiff(c *history.Change, project string) string {
	path := strings.ReplaceAll(thread.Relative(c.Path, project), `\`, "/")
	oldPath := strings.ReplaceAll(thread.Relative(cmp.Or(c.OldPath, c.Path), project), `\`, "/")
	if c.Created {
		oldPath = path
	}
	outside := thread.IsAbs(path) || thread.IsAbs(oldPath)
	from, to := gitPath("a/", oldPath), gitPath("b/", path)
	if outside {
		from, to = gitPath("", oldPath), gitPath("", path)
	}
	header := "diff --git " + from + " " + to + "\n"
	switch {
	case c.Created:
		header, from = header+"new file mode 100644\n", "/dev/null"
	case c.Deleted:
		header, to = header+"deleted file mode 100644\n", "/dev/null"
	case oldPath != path:
		header += "rename from " + gitPath("", oldPath) + "\nrename to " + gitPath("", path) + "\n"
	}
	names := "--- " + from + "\n+++ " + to + "\n"
	switch {
	case c.Fragments != nil:
		return names + strings.Join(c.Fragments, "")
	case outside:
		hunks := strings.ReplaceAll("\n"+strings.Join(c.Patches, ""), "\n@@ -", "\n@@ outside the project: -")
		return names + hunks[1:]
	case c.Patches == nil && changeStatus(c) == "modified":
		return ""
	case c.Patches == nil:
		return header
	}
	return header + names + strings.Join(c.Patches, header+names)
}

// gitPath quotes a path that holds a space, a quote or a control, as git reads it.
func gitPath(prefix, path string) string {
	if !strings.ContainsFunc(path, func(r rune) bool { return r == ' ' || r == '"' || r < ' ' || isControl(r) }) {
		return prefix + path
	}
	var quoted strings.Builder
	for _, c := range []byte(prefix + path) {
		if c < ' ' || c > '~' || c == '"' {
			fmt.Fprintf(&quoted, `\%03o`, c)
		} else {
			quoted.WriteByte(c)
		}
	}
	return `"` + quoted.String() + `"`
}
