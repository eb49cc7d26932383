package cursor

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// textTranscript returns the form of a .txt transcript: blocks that open with "user:" or "assistant:".
func textTranscript(id, path string) *form {
	return newForm(id, path, kit.Replay{Read: readText}, kit.Format{Decode: decodeSection})
}

// A section is a record of such a transcript.
type section struct {
	Kind   string `json:"kind"` // user, assistant, thinking, call or text
	Name   string `json:"name"`
	Text   string `json:"text"` // of a call, its input
	Result string `json:"result"`
	line   int
}

func decodeSection(section kit.Value, out *kit.Out) {
	text := section.Get("text")
	out.Spoken = true
	switch kind := section.Get("kind").Str(); {
	case kind == "call":
		name, result := section.Get("name").Str(), section.Get("result")
		out.Call("", name, toolNames.ActionOf(name), func(e *thread.Event) {
			e.Tool = textCall(name, text.Str(), result.Str())
		}).MayFail = !result.IsBlank()
	case kind != "thinking":
		addText(out, kind, []kit.Value{text}, false)
	case !text.IsBlank():
		out.Event(thread.Thinking, "", kit.Trimmed(text))
	}
}

func isTextTranscript(head string) bool {
	head = strings.ReplaceAll(head, "\r\n", "\n")
	return strings.HasPrefix(head, "user:\n") && (strings.Contains(head, "<user_query>") || strings.Contains(head, "\nassistant:\n"))
}

func readText(_ context.Context, s *kit.Session, add func(string, thread.Origin) bool) ([]thread.Warning, error) {
	content, err := jsonl.ReadAll(s.Path)
	if err != nil {
		return nil, err
	}
	p := textParser{lines: strings.Split(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n")}
	for p.next < len(p.lines) {
		switch start := p.next; p.take() {
		case "user:":
			p.add(start, "user", p.prompt())
		case "assistant:":
			p.reply()
		default:
			p.add(start, "text", p.lines[start]+"\n"+p.until(opensBlock))
		}
	}
	for _, section := range p.sections {
		record, err := json.Marshal(section)
		if err != nil || !add(string(record), thread.Origin{Line: section.line + 1}) {
			return nil, err
		}
	}
	if len(p.sections) > 0 && !slices.ContainsFunc(p.lines, opensBlock) {
		return []thread.Warning{reader.NotUnderstood(s.Path)}, nil
	}
	return nil, nil
}

type textParser struct {
	lines    []string
	next     int
	sections []section
	waiting  []int // calls without a result
}

func opensBlock(line string) bool { return line == "user:" || line == "assistant:" }

func unindented(line string) bool { return line != "" && line[0] != ' ' && line[0] != '\t' }

func opensSection(line string) bool {
	return opensBlock(line) || kit.HasAnyPrefix(line, "[Thinking]", "[Tool call]", "[Tool result]", "<think>")
}

func (p *textParser) take() string {
	p.next++
	return p.lines[p.next-1]
}

// until takes the lines before the first that stop accepts.
func (p *textParser) until(stop func(string) bool) string {
	start := p.next
	for p.next < len(p.lines) && !stop(p.lines[p.next]) {
		p.next++
	}
	return strings.Join(p.lines[start:p.next], "\n")
}

func (p *textParser) add(line int, kind, text string) {
	if strings.TrimSpace(text) != "" {
		p.sections = append(p.sections, section{Kind: kind, Text: text, line: line})
	}
}

func (p *textParser) addCall(line int, name, input string) {
	p.waiting = append(p.waiting, len(p.sections))
	p.sections = append(p.sections, section{Kind: "call", Name: name, Text: input, line: line})
}

// prompt takes a user block, in whose query a line can look like the start of the next.
func (p *textParser) prompt() string {
	p.waiting = nil
	inQuery := false
	return p.until(func(line string) bool {
		if opened, closed := strings.LastIndex(line, "<user_query>"), strings.LastIndex(line, "</user_query>"); opened != closed {
			inQuery = opened > closed
		}
		return !inQuery && opensBlock(line)
	})
}

func (p *textParser) reply() {
	for p.next < len(p.lines) && !opensBlock(p.lines[p.next]) {
		start := p.next
		if !opensSection(p.lines[start]) {
			p.add(start, "assistant", p.until(opensSection))
			continue
		}
		if strings.HasPrefix(p.lines[start], "<think>") {
			p.think()
			continue
		}
		mark, rest, _ := strings.Cut(p.take(), "]")
		name, body := strings.TrimSpace(rest), p.until(unindented)
		switch mark {
		case "[Thinking":
			p.add(start, "thinking", rest+"\n"+body)
		case "[Tool call":
			p.addCall(start, name, arguments(body))
		default:
			p.result(name, strings.TrimSpace(body))
		}
	}
}

// think takes reasoning between tags, and leaves what follows it on its last line.
func (p *textParser) think() {
	start := p.next
	text := p.until(func(line string) bool { return opensBlock(line) || strings.Contains(line, "</think>") })
	if p.next < len(p.lines) && !opensBlock(p.lines[p.next]) {
		last, rest, _ := strings.Cut(p.lines[p.next], "</think>")
		text, p.lines[p.next] = text+"\n"+last, rest
	}
	p.add(start, "thinking", strings.TrimPrefix(strings.TrimSpace(text), "<think>"))
}

// result answers the oldest waiting call of a tool. The client leaves results out, so an empty one is none.
func (p *textParser) result(name, text string) {
	i := slices.IndexFunc(p.waiting, func(call int) bool { return name == "" || p.sections[call].Name == name })
	if i < 0 && text != "" {
		i = len(p.waiting)
		p.addCall(p.next-1, name, "")
	}
	if i >= 0 {
		p.sections[p.waiting[i]].Result = text
		p.waiting = slices.Delete(p.waiting, i, i+1)
	}
}

// textCall returns a call whose arguments have lost their exact white space, so that no file can be
// rebuilt from them.
func textCall(name, input, result string) *thread.Tool {
	tool := toolNames.New(name, "", input)
	for i := range tool.Files {
		op := &tool.Files[i]
		op.Partial, op.Replacements, op.Hunks = op.Content != nil, nil, ""
	}
	if result != "" {
		tool.Result = &thread.Result{Text: result}
		readResult(tool)
	}
	return tool
}

// arguments returns indented "key: value" or "key=value" lines as a JSON object. A line that is
// indented otherwise than the first, or has no key, goes on with the value before it.
func arguments(body string) string {
	var keys []string
	var values [][]string
	body = strings.Trim(body, "\n")
	indent := body[:len(body)-len(strings.TrimLeft(body, " \t"))]
	for line := range strings.SplitSeq(body, "\n") {
		line = strings.TrimPrefix(line, indent)
		if end := strings.IndexAny(line, ":= \t"); end > 0 && (line[end] == ':' || line[end] == '=') {
			keys, values = append(keys, line[:end]), append(values, []string{strings.TrimSpace(line[end+1:])})
		} else if len(keys) > 0 {
			values[len(keys)-1] = append(values[len(keys)-1], line)
		} else {
			return strings.TrimSpace(body)
		}
	}
	object := []byte("{")
	for i, key := range keys {
		if i > 0 {
			object = append(object, ',')
		}
		object = gjson.AppendJSONString(append(gjson.AppendJSONString(object, key), ':'), strings.Join(values[i], "\n"))
	}
	return string(object) + "}"
}
