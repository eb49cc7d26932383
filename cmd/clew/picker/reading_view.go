package picker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/format"
	"clew/search"
	"clew/thread"
)

const (
	readingHead = 2   // lines above the thread
	widestText  = 120 // beyond which prose is hard to follow
)

func (v *reading) page() int { return max(v.height-1-readingHead, 1) }

func (v *reading) bottom() string {
	pairs := []string{"esc", "back"}
	if len(v.items) > 0 {
		switch it := v.items[v.cursor.item]; {
		case it.unfolded:
			pairs = append(pairs, "enter", "fold")
		case it.folds():
			pairs = append(pairs, "enter", "unfold")
		}
		if it := v.items[v.cursor.item]; it.Subagent+it.Workflow != "" {
			pairs = append(pairs, "→", "subagent")
		}
	}
	if v.query != nil {
		pairs = append(pairs, "n N", "matches")
	}
	if v.Print {
		pairs = append(pairs, "p", "choose this event")
	}
	return hints(v.width, append(pairs, "/", "find", "] [", "prompts", "tab", "calls", "y", "copy", "?", "keys")...)
}

func (v *reading) draw(width, height int) []string {
	title := bold.on(titleOf(v.row.session))
	if v.subagent != nil {
		title = faint.on(format.Cut(titleOf(v.row.session), width/4)+" › ") + bold.on(nameOf(v.subagent))
	}
	if v.row.bookmarked() {
		title = yellow.on("★") + " " + title
	}
	lines := []string{spread(" "+title, faint.on(v.progress())+" ", width), rule(width)}
	if len(v.items) == 0 {
		return lines
	}
	v.cursor, v.first = v.step(v.cursor, 0), v.step(v.first, 0)
	v.reveal(v.step(v.first, v.page()-1)) // no blank space below the end
	v.reveal(v.cursor)
	for at := v.first; len(lines) < height; {
		lines = append(lines, pointer(at == v.cursor)+v.linesOf(at.item)[at.line].text)
		next := v.step(at, 1)
		if next == at {
			break
		}
		at = next
	}
	return lines
}

func (v *reading) progress() string {
	var matches, place string
	switch {
	case v.loading.running():
		matches = "loading…"
	case v.finding.running():
		matches = "searching…"
	case v.query != nil:
		matches = "found in " + thread.Plural(len(v.matches), "event")
	}
	if len(v.items) > 0 {
		place = fmt.Sprintf("#%d of %d", v.items[v.cursor.item].Ref, v.items[len(v.items)-1].Ref)
	}
	return dotted(matches, place)
}

// step returns the position some lines further, or the thread's end. It also mends a position
// whose item has become shorter.
func (v *reading) step(p position, by int) position {
	p.line = within(p.line, len(v.linesOf(p.item))) + by
	for p.line < 0 && p.item > 0 {
		p.item--
		p.line += len(v.linesOf(p.item))
	}
	for p.line >= len(v.linesOf(p.item)) && p.item < len(v.items)-1 {
		p.line -= len(v.linesOf(p.item))
		p.item++
	}
	p.line = within(p.line, len(v.linesOf(p.item)))
	return p
}

// reveal scrolls no further than it takes to show a position.
func (v *reading) reveal(p position) {
	highest := v.step(p, 1-v.page())
	if atEnd := v.step(p, 1) == p; atEnd || v.first.before(highest) {
		v.first = highest
	} else if p.before(v.first) {
		v.first = p
	}
}

// jump moves the cursor, and if that takes it out of the upper part of the screen, scrolls it near the top.
func (v *reading) jump(p position) {
	v.cursor = p
	if p.before(v.first) || v.step(v.first, v.page()*3/4).before(p) {
		v.first = v.step(p, -v.page()/4)
	}
}

// linesOf lays out an item, when it is first needed at this width. There is always a line.
func (v *reading) linesOf(i int) []line {
	it, width := v.items[i], max(v.width-3, 4)
	if it.lines == nil || it.width != width || it.query != v.query {
		it.width, it.query = width, v.query
		if it.folds() {
			it.lines = it.foldLines(width)
		} else {
			it.lines = slices.Concat([]line{{text: v.speaker(it)}}, wrap(it.text, min(width, widestText), plain, v.query))
		}
	}
	// A message stands apart from its neighbours.
	if i+1 < len(v.items) && (!it.folds() || !v.items[i+1].folds()) && it.lines[len(it.lines)-1].text != "" {
		it.lines = append(it.lines, line{})
	}
	return it.lines
}

func (v *reading) speaker(it *item) string {
	how, facts := agent, fmt.Sprintf("#%d", it.Ref)
	if it.role == thread.User {
		how = user
	}
	if !it.Time.IsZero() {
		facts = dotted(facts, it.Time.In(v.now().Location()).Format("2 Jan 15:04"))
	}
	if it.SideBranch {
		facts = dotted(facts, "side branch")
	}
	if it.Gap {
		facts = dotted(facts, "after a gap")
	}
	return how.on(it.Label) + " " + faint.on(facts)
}

func (it *item) foldLines(width int) []line {
	mark, how := "▸ ", green
	if it.unfolded {
		mark = "▾ "
	}
	if it.Failed {
		how = red
	} else if it.Kind != thread.ToolCall {
		how = yellow
	}
	lead := how.on(mark+format.Squeeze(thread.ShortToolName(it.Label), 32)) + " "
	text := format.RowText(it.Row, width-format.Width(lead))
	lines := []line{{text: lead + paint(text, 0, findAll(text, it.query), faint).text}}
	if it.unfolded && it.input != "" {
		lines = append(barred(lines, it.input, width, cyan, it.query), line{text: faint.on("├─")})
	}
	if it.unfolded {
		lines = barred(lines, it.text, width, plain, it.query)
	}
	return lines
}

// barred appends text to lines, with a bar down its side.
func barred(lines []line, text string, width int, base style, query *search.Query) []line {
	for _, l := range wrap(text, width-2, base, query) {
		lines = append(lines, line{faint.on("│") + " " + l.text, l.match})
	}
	return lines
}

// inputOf returns a call's input with its strings unquoted, so that code and commands read as written.
func inputOf(tool *thread.Tool) string {
	input := gjson.ParseBytes(thread.PlainInput(tool.Input))
	if !input.IsObject() {
		return thread.InputText(tool.Input)
	}
	var text strings.Builder
	for key, value := range input.ForEach {
		shown, gap := value.Str, " "
		if value.Type != gjson.String {
			shown = thread.InputText([]byte(value.Raw))
		} else if strings.Contains(shown, "\n") {
			gap = "\n"
		}
		text.WriteString(key.Str + ":" + gap + strings.TrimSuffix(shown, "\n") + "\n")
	}
	return text.String()
}
