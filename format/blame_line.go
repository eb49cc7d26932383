package format

import (
	"cmp"
	"fmt"

	"clew/outline/history"
	"clew/thread"
)

// A BlamedLine is one line of a file, with the change that wrote it.
type BlamedLine struct {
	Path    string
	Line    *history.Line
	Session *thread.Session // that made the change; nil if none did
}

type lineJSON struct {
	Path    string         `json:"path"`
	Line    int            `json:"line"`
	Text    string         `json:"text"`
	OnDisk  bool           `json:"onDisk"`
	ByText  bool           `json:"byText"`
	Address Nullable       `json:"address"`
	Session *SessionJSON   `json:"session,omitempty"`
	Edit    *operationJSON `json:"edit,omitempty"`
	Words   []promptJSON   `json:"words"`
}

// PrintPage implements PagedResult. A budget shortens the texts, whose addresses lead to all of them.
func (b BlamedLine) PrintPage(p *Printer, tokens int) (next string, err error) {
	if tokens == 0 {
		return "", b.print(longestBlamePrompt)(p)
	}
	f := &fitting{printer: p, budget: tokens}
	return "", f.finish(b.print(max(f.most(longestBlamePrompt, b.print(1), b.print), 1)))
}

func (b BlamedLine) print(length int) output {
	return func(p *Printer) error {
		if p.Format.IsJSON() {
			p.Object(b.json(p, length), "")
		} else {
			b.printText(p, length)
		}
		return nil
	}
}

func (b BlamedLine) json(p *Printer, length int) lineJSON {
	line := b.Line
	out := lineJSON{Path: b.Path, Line: line.Number, Text: line.Text, OnDisk: line.OnDisk, ByText: line.ByText, Words: []promptJSON{}}
	if len(line.Text) > length {
		out.Text = thread.OneLine(line.Text, length)
	}
	if line.Op != nil {
		out.Address = Nullable(line.Op.Address.String())
	}
	if line.Op != nil && p.Room != Bare {
		out.Session, out.Edit = new(p.SessionJSON(b.Session)), new(operationAsJSON(*line.Op))
	}
	for _, words := range line.Words {
		out.Words = append(out.Words, promptJSON{words.Address.Ref, words.Address.String(), thread.OneLine(words.Text, length)})
	}
	return out
}

func (b BlamedLine) printText(p *Printer, length int) {
	line := b.Line
	p.Printf("%s:%d: %s\n", Line(b.Path), line.Number, Squeeze(line.Text, min(length, 2*DefaultWidth)))
	if line.Op == nil {
		return
	}
	p.sessionHeading(b.Session)
	did := fmt.Sprintf("%s %s", cmp.Or(p.Minute(line.Op.Time), missing), operationName(*line.Op))
	if line.ByText {
		did += " (it added the same text; the line could not be followed from there)"
	}
	rows := [][]string{{line.Op.Address.String(), did}}
	for _, words := range line.Words {
		label := "prompt: "
		if words.InCall {
			label = "answer: "
		}
		rows = append(rows, []string{words.Address.String(), label + Squeeze(words.Text, min(length, 3*DefaultWidth))})
	}
	p.columns("  ", rows)
}
