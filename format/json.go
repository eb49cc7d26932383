package format

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"clew/thread"
)

// JSONVersion is the "version" of every JSON document. Within it, fields are only ever added.
const JSONVersion = 1

// encode returns v as JSON that is safe to print: valid UTF-8 with every control escaped.
func encode(v any, prefix, indent string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	if err := encoder.Encode(v); err != nil {
		// Only a recorded value that is passed through as it stands can be at fault.
		return encode(ErrorJSON{Code: "unprintable", Message: err.Error()}, prefix, indent)
	}
	text := strings.ToValidUTF8(strings.TrimSuffix(out.String(), "\n"), string(utf8.RuneError))
	unescaped := func(r rune) bool { return r > '~' && isControl(r) }
	if !strings.ContainsFunc(text, unescaped) {
		return text
	}
	out.Reset()
	for _, r := range text {
		if unescaped(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Compact returns v as JSON on one line.
func Compact(v any) string { return encode(v, "", "") }

// newline returns what precedes a member at a depth.
func (p *Printer) newline(depth int) string {
	if p.Format == NDJSON || p.Room == Bare {
		return ""
	}
	return "\n" + strings.Repeat("  ", depth)
}

func (p *Printer) encodeAt(v any, depth int) string {
	if p.newline(0) == "" {
		return Compact(v)
	}
	return encode(v, strings.Repeat("  ", depth), "  ")
}

// members prints the fields of a struct as further members of the open document.
func (p *Printer) members(fields any) {
	if object := p.encodeAt(fields, 0); fields != nil && object != "{}" {
		p.Print("," + strings.TrimSuffix(object[1:len(object)-1], "\n"))
	}
}

func (p *Printer) beginDocument(fields any) {
	p.Print("{" + p.newline(1) + p.key("version") + fmt.Sprint(JSONVersion))
	p.members(fields)
}

func (p *Printer) key(name string) string {
	if p.newline(0) == "" {
		return `"` + name + `":`
	}
	return `"` + name + `": `
}

type documentEnd struct {
	Warnings []WarningJSON `json:"warnings,omitempty"`
	Next     string        `json:"next,omitempty"`
	Error    *ErrorJSON    `json:"error,omitempty"`
}

func (p *Printer) endDocument(end documentEnd) {
	end.Warnings = p.warningsJSON()
	p.members(end)
	p.Print(p.newline(0) + "}\n")
	p.finished = true
}

// Object prints a JSON document with the fields of a struct, its version and the warnings so far.
// next is the command that continues it, or "". As NDJSON it is one line.
func (p *Printer) Object(fields any, next string) {
	p.beginDocument(fields)
	p.endDocument(documentEnd{Next: next})
}

// BeginList starts a JSON document with the fields of a struct, or nil, and then a list that Item
// adds to and EndList closes. As NDJSON only the items are printed.
func (p *Printer) BeginList(fields any, name string) {
	if p.Format == JSON {
		p.beginDocument(fields)
		p.openList(name)
	}
}

func (p *Printer) openList(name string) {
	p.Print("," + p.newline(1) + p.key(name) + "[")
	p.listOpen, p.listed = true, 0
}

// Item adds to the open list.
func (p *Printer) Item(item any) {
	p.beginItem()
	p.Print(p.encodeAt(item, 2))
	p.endItem()
}

func (p *Printer) beginItem() {
	if p.Format == NDJSON {
		return
	}
	p.listed++
	if p.listed > 1 {
		p.Print(",")
	}
	p.Print(p.newline(2))
}

func (p *Printer) endItem() {
	if p.Format == NDJSON {
		p.Print("\n")
	}
}

// EndList closes the list and its document, after the fields of a struct, or nil.
func (p *Printer) EndList(fields any, next string) {
	if p.Format == JSON {
		p.closeList()
		p.members(fields)
		p.endDocument(documentEnd{Next: next})
	}
}

func (p *Printer) closeList() {
	p.listOpen = false
	if p.listed > 0 {
		p.Print(p.newline(1))
	}
	p.Print("]")
}

// printList prints a whole list, each item in the form that view gives it.
func printList[T, V any](p *Printer, fields any, name string, items []T, view func(T) V) {
	p.BeginList(fields, name)
	for _, item := range items {
		p.Item(view(item))
	}
	p.EndList(nil, "")
}

// Failure reports an error in JSON output, so that the output is one document however far it got.
func (p *Printer) Failure(code, message string) {
	switch {
	case p.Format != JSON && p.Format != NDJSON || p.finished:
		return
	case p.listOpen:
		p.closeList()
	default:
		p.beginDocument(nil)
	}
	p.endDocument(documentEnd{Error: &ErrorJSON{Code: code, Message: message}})
}

// ErrorJSON is why a command failed.
type ErrorJSON struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// WarningJSON is a thread.Warning.
type WarningJSON struct {
	Code    string `json:"code"`
	Path    string `json:"path"`
	Message string `json:"message"`
}

func warningJSON(w thread.Warning) WarningJSON { return WarningJSON{w.Code, w.Path, w.Message} }

func (p *Printer) warningsJSON() (list []WarningJSON) {
	var warnings []thread.Warning
	if p.Warnings != nil {
		warnings = p.Warnings()
	}
	if p.Room != Ample && len(warnings) > 0 {
		return []WarningJSON{{Code: warnings[0].Code, Message: fmt.Sprintf("%d on standard error", len(warnings))}}
	}
	for _, w := range warnings {
		list = append(list, warningJSON(w))
	}
	return list
}

// Time is a moment in JSON: UTC with milliseconds, or null if it was not recorded.
type Time time.Time

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) {
	if time.Time(t).IsZero() {
		return []byte("null"), nil
	}
	return []byte(`"` + Timestamp(time.Time(t)) + `"`), nil
}

// Nullable is a string that is null in JSON if it is empty.
type Nullable string

// MarshalJSON implements json.Marshaler.
func (s Nullable) MarshalJSON() ([]byte, error) {
	if s == "" {
		return []byte("null"), nil
	}
	return []byte(Compact(string(s))), nil
}
