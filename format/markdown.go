package format

import (
	"strconv"
	"strings"
)

// This file writes recorded text into Markdown. In CommonMark and in GitHub's dialect it keeps its emphasis, lists,
// tables and code, and never becomes HTML, an image, a link under other words, or a heading that could be ours.

// markdownText prints a clean message, and a newline.
func (p *Printer) markdownText(message string) {
	message = strings.TrimSpace(message)
	hasTable, inParagraph, endsInCode := hasTableRule(message), false, false
	for b := range blocks(message) {
		endsInCode = b.isCode
		if b.isCode {
			p.fenced(b.text, languageName(b.language))
			inParagraph = false
			continue
		}
		for prose, code := range spans(p.lineOpening(b.text, inParagraph)) {
			p.inertProse(prose)
			p.inlineCode(code, mayJoinAddress(prose) || hasTable && strings.Contains(code, "|"))
		}
		inParagraph = strings.Trim(b.text, " \t\n") != ""
	}
	if !endsInCode {
		p.Print("\n")
	}
}

// lineOpening prints as much of a line as could make a heading, and returns the rest. A heading of the message's own
// is set below ours.
func (p *Printer) lineOpening(line string, inParagraph bool) (rest string) {
	const deepest, ours = 6, 2
	if rule := strings.TrimLeft(line, " \t>"); inParagraph && isUnderline(rule) {
		p.Print(line[:len(line)-len(rule)])
		p.Print(entity(rule[0]))
		return rule[1:]
	}
	heading := strings.TrimLeft(line, " \t>-+*.)0123456789") // the marks of quotes and lists
	title := strings.TrimLeft(heading, "#")
	level := len(heading) - len(title)
	if level == 0 || level > deepest || title != "" && !strings.Contains(" \t\n", title[:1]) {
		return line
	}
	if len(heading) == len(line) && !strings.Contains(title, "#") && !strings.Contains(title, "Subagent") {
		p.Print(strings.Repeat("#", min(level+ours, deepest)))
		return title
	}
	p.Print(line[:len(line)-len(heading)])
	p.Print(entity('#'))
	return heading[1:]
}

// isUnderline reports whether a line would make a heading of the paragraph above it.
func isUnderline(line string) bool {
	line = strings.TrimRight(line, " \t\n")
	return line != "" && (line[0] == '=' || line[0] == '-') && strings.Trim(line, line[:1]) == ""
}

// hasTableRule reports whether some line could be the one under a table's header.
func hasTableRule(message string) bool {
	for line := range strings.Lines(message) {
		if strings.Trim(line, "|-: \t>\n") == "" && strings.Contains(line, "-") && strings.ContainsAny(line, "|:") {
			return true
		}
	}
	return false
}

// mayJoinAddress reports whether a viewer that links bare addresses could take a backtick after some prose for part of one.
func mayJoinAddress(prose string) bool {
	word := prose[strings.LastIndexAny(prose, " \t")+1:]
	if strings.Contains(word, "://") || strings.Contains(word, ".") && strings.Contains(strings.ToLower(word), "www.") {
		return true
	}
	for i := len(word) - 1; i >= 0 && word[i] < 0x80; i-- {
		if isAlphanumeric(word[i]) {
			return true
		}
	}
	return false
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// inlineCode prints code between backticks. Where a viewer might not pair those, it is all written as prose.
func (p *Printer) inlineCode(code string, asProse bool) {
	switch {
	case code == "":
	case asProse:
		p.Print(entity('`'))
		p.inertProse(code)
		p.Print(entity('`'))
	default:
		p.Print("`")
		p.Print(code)
		p.Print("`")
	}
}

// inertProse prints part of a line, with an entity for each character that could begin markup that acts.
func (p *Printer) inertProse(text string) {
	printed := 0
	for at := range len(text) {
		if isActive(text, at) {
			p.Print(text[printed:at])
			p.Print(entity(text[at]))
			printed = at + 1
		}
	}
	p.Print(text[printed:])
}

func isActive(text string, at int) bool {
	rest := text[at+1:]
	switch text[at] {
	case '`':
		return true
	case '<':
		return !strings.HasPrefix(rest, " ")
	case '!':
		return strings.HasPrefix(rest, "[")
	case ']':
		return rest == "" || rest[0] == '(' || rest[0] == ':'
	case '~':
		return strings.HasPrefix(rest, "~~")
	case '\\': // it would escape our backtick or entity
		return rest == "" || strings.Contains("`<!]~\\", rest[:1])
	}
	return false
}

func entity(c byte) string {
	if c == '<' {
		return "&lt;"
	}
	return "&#" + strconv.Itoa(int(c)) + ";"
}

// inertLine returns a short text as prose on one line, which it may begin.
func (p *Printer) inertLine(text string) string {
	line := Line(text)
	return p.Render(func(p *Printer) {
		if before, after, found := strings.Cut(line, "#"); found && strings.Trim(before, " >-+*.)0123456789") == "" {
			p.Print(before + entity('#'))
			line = after
		}
		p.inertProse(line)
	})
}

// fenced prints clean text as a code block whose fence is longer than any run of backticks in it.
func (p *Printer) fenced(text, language string) {
	fence := strings.Repeat("`", max(3, longestBackticks(text)+1))
	p.Print(fence + language + "\n")
	p.Print(strings.TrimSuffix(text, "\n"))
	p.Print("\n" + fence + "\n")
}

// languageName returns the first word after a fence.
func languageName(info string) string {
	end := 0
	for end < len(info) && (isAlphanumeric(info[end]) || strings.Contains("_+#.-", info[end:end+1])) {
		end++
	}
	return info[:end]
}

func longestBackticks(text string) (longest int) {
	for {
		start := strings.IndexByte(text, '`')
		if start < 0 {
			return longest
		}
		rest := strings.TrimLeft(text[start:], "`")
		longest, text = max(longest, len(text)-start-len(rest)), rest
	}
}

// codeSpan returns a clean line as inline code, to stand after a space.
func codeSpan(line string) string {
	if ticks := strings.Repeat("`", longestBackticks(line)+1); len(ticks) > 1 {
		return ticks + " " + line + " " + ticks
	}
	return "`" + line + "`"
}
