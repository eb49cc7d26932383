package cursor

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A textTranscript is the path of a .txt transcript: blocks that open with "user:" or "assistant:".
type textTranscript string

func (t textTranscript) path() string    { return string(t) }
func (t textTranscript) files() []string { return []string{t.path()} }

func (t textTranscript) mayMatch(ctx context.Context, filter reader.Prefilter) (bool, error) {
	return jsonl.Contains(ctx, t.path(), filter)
}

func (t textTranscript) describe(ctx context.Context) (thread.Session, error) {
	return describeWhole(ctx, t)
}

func isTextTranscript(head string) bool {
	head = strings.ReplaceAll(head, "\r\n", "\n")
	return strings.HasPrefix(head, "user:\n") && (strings.Contains(head, "<user_query>") || strings.Contains(head, "\nassistant:\n"))
}

func (t textTranscript) open(context.Context, reader.Options) (*thread.Thread, error) {
	content, err := jsonl.ReadAll(t.path())
	if err != nil {
		return nil, err
	}
	p := textParser{path: t.path(), lines: strings.Split(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n")}
	for p.next < len(p.lines) {
		switch start := p.next; p.take() {
		case "user:":
			p.add(start, textEvents("user", p.prompt(), false)...)
		case "assistant:":
			p.reply()
		default:
			if text := strings.TrimSpace(p.lines[start] + "\n" + p.until(opensBlock)); text != "" {
				p.add(start, thread.Event{Name: "text", Text: text})
			}
		}
	}
	read := thread.FromEvents(p.events)
	if len(p.events) > 0 && !slices.ContainsFunc(p.lines, opensBlock) {
		read.Warnings = []thread.Warning{reader.NotUnderstood(t.path())}
	}
	return read, nil
}

type textParser struct {
	path    string
	lines   []string
	next    int
	events  []thread.Event
	waiting []int // calls without a result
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

func (p *textParser) add(line int, events ...thread.Event) {
	for _, event := range events {
		event.Origin = thread.Origin{Path: p.path, Line: line + 1}
		p.events = append(p.events, event)
	}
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
			p.add(start, replyEvents(p.until(opensSection))...)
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
			p.addThinking(start, rest+"\n"+body)
		case "[Tool call":
			p.waiting = append(p.waiting, len(p.events))
			p.add(start, textCall(name, body))
		default:
			p.result(name, strings.TrimSpace(body))
		}
	}
}

func (p *textParser) addThinking(line int, text string) {
	if text = strings.TrimSpace(text); text != "" {
		p.add(line, thread.Event{Kind: thread.Thinking, Text: text})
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
	p.addThinking(start, strings.TrimPrefix(strings.TrimSpace(text), "<think>"))
}

// result answers the oldest waiting call of a tool. The client leaves results out, so an empty one is none.
func (p *textParser) result(name, text string) {
	i := slices.IndexFunc(p.waiting, func(call int) bool { return name == "" || p.events[call].Name == name })
	if i < 0 && text != "" {
		i, p.waiting = len(p.waiting), append(p.waiting, len(p.events))
		p.add(p.next-1, newCall(name, "", ""))
	}
	if text != "" {
		answer(p.events[p.waiting[i]].Tool, &thread.Tool{Result: &thread.Result{Text: text}})
	}
	if i >= 0 {
		p.waiting = slices.Delete(p.waiting, i, i+1)
	}
}

// textCall returns a call whose arguments have lost their exact white space, so that no file can be
// rebuilt from them.
func textCall(name, body string) thread.Event {
	call := newCall(name, "", arguments(body))
	for i := range call.Tool.Files {
		op := &call.Tool.Files[i]
		op.Partial, op.Replacements, op.Hunks = op.Content != nil, nil, ""
	}
	return call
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
