package secrets

import "strings"

// This file finds values that stand apart from their names: in a block, an element, a pair or a call.

// inBlock hides a YAML block scalar or a here-document that is opened at a place.
func (s *scanner) inBlock(n name, at int) bool {
	text := s.text
	near := upTo(text, at, longestJudged)
	if opener := prefixAmong(near[at:], "<<-", "<<~", "<<"); opener != "" {
		label := at + len(opener)
		body := runEnd(near, label, func(c byte) bool { return isIdentifier(c) || isQuote(c) })
		if body == label || byteAt(near, body) != '\n' || !n.holdsLines(near[body:], certain) {
			return false
		}
		content, _, _ := strings.Cut(text[body+1:], strings.Trim(near[label:body], "\"'"))
		return s.hide(span{body + 1, body + 1 + len(strings.TrimRight(content, " \t\n"))})
	}
	if !oneOf(byteAt(near, at), "|>") {
		return false
	}
	end := runEnd(near, at+1, func(c byte) bool { return isDigit(c) || oneOf(c, "+- ") })
	return s.inIndentedLines(n, end, certain)
}

// inIndentedLines hides the lines that are indented under a name, after the line break at a place.
func (s *scanner) inIndentedLines(n name, at int, sure certainty) bool {
	line := lineBefore(s.text, n.from)
	column := len(line) - gutterEnd(line, 0)
	if !beginsLine(line) {
		column = runEnd(line, 0, isBlank)
	}
	first := blockAfter(upTo(s.text, at, longestJudged), at, column)
	return !first.empty() && n.holdsLines(s.text[first.from:first.to], sure) && s.hide(blockAfter(s.text, at, column))
}

// holdsLines judges a value of several lines by its first.
func (n name) holdsLines(value string, sure certainty) bool {
	value = strings.TrimLeft(value, " \t\r\n")
	first := value[:plainLineEnd(value, 0)]
	return !strings.HasPrefix(first, "-----BEGIN") && n.holds(strings.TrimPrefix(first, "- "), sure)
}

// onNextLine hides a value that stands alone on the line after its name.
func (s *scanner) onNextLine(n name, at int) {
	near := upTo(s.text, at, gapReach)
	from := at
	for lineBreakAt(near, from) > 0 {
		from = runEnd(near, gutterEnd(near, from+lineBreakAt(near, from)), isBlank)
		if strings.HasPrefix(near[from:], "```") {
			from = runEnd(near, from+len("```"), isLetter)
		}
	}
	if marker := prefixAmong(near[from:], "value:", "default:"); marker != "" {
		s.afterSpacedSeparator(n, runEnd(near, from+len(marker), isBlank), false)
		return
	}
	isItem := strings.HasPrefix(near[from:], "- ")
	if isItem {
		from += len("- ")
	}
	near = upTo(s.text, from, longestJudged)
	end := bareEnd(near, from, inShell)
	value := near[from:end]
	switch {
	case s.opensString(from):
		s.inQuotes(n, from, doubtful)
	case n.secrecy == bareKey, !endsLine(near, end), strings.ContainsAny(strings.TrimRight(value, "="), ":=("):
	case n.isFlag() || !s.inIndentedLines(n, at, doubtful):
		s.bare(n, from, inShell, doubtful)
	}
}

// inPair hides the value where the name is itself a value: name: NAME, value: VALUE in YAML, JSON, XML or flags.
func (s *scanner) inPair(n name, at int) bool {
	near := upTo(s.text, at, gapReach)
	if endsWithAny(s.text[:n.from], `variable "`) { // Terraform
		block, _, _ := strings.Cut(near[at:], "}")
		marker := strings.Index(block, "default ")
		return marker >= 0 && s.afterType(n, at+marker)
	}
	at += len(prefixAmong(near[at:], "</name>", "</key>"))
	for at < len(near) && !isLetter(near[at]) && !oneOf(near[at], "{}()[]") {
		at += max(1, lineBreakAt(near, at))
	}
	marker := prefixAmong(near[at:], "value", "ParameterValue", "string>", "secret-string", "body", "defaultValue")
	if marker == "" || n.secrecy == bareKey {
		return false
	}
	end := nameCloserEnd(near, at+len(marker))
	isFlag := byteAt(near, at-1) == '-'
	if marker == "string>" || byteAt(near, end) == '>' {
		return s.inContent(n, end+len(prefixAmong(near[end:], ">")))
	}
	end = runEnd(near, end, isBlank)
	separator := separatorAt(near, end)
	isKeyed := !beginsLine(lineBefore(near, n.from))
	if separator == "" && !isFlag || !isKeyed || marker == "body" && !isFlag {
		return false
	}
	from := runEnd(near, end+len(separator), isBlank)
	if oneOf(byteAt(near, from), "|>") {
		n.from = at
		return s.inBlock(n, from)
	}
	if to := bareEnd(upTo(s.text, from, longestJudged), from, inList); to > from && !s.opensString(from) && isCode(s.text[from:to], '\n') {
		return false
	}
	return s.value(n, from, certain)
}

// inElement hides the content of <name>…</name> or <entry key="name">…</entry>.
func (s *scanner) inElement(n name, at int) bool {
	near := upTo(s.text, at, gapReach)
	tag := runStart(near, n.from, gapReach, func(c byte) bool { return c != '<' && c != '>' && isInLine(c) })
	isTagName := only(near[tag:n.from], func(c byte) bool { return isNameByte(c) || c == ':' })
	if byteAt(near, tag-1) != '<' || !isTagName && !endsWithAny(near[tag:n.from], `name="`, `key="`, `name=\"`, `key=\"`) {
		return false
	}
	closing := strings.IndexByte(near[at:], '>')
	return closing >= 0 && near[at+closing-1] != '/' && s.inContent(n, at+closing+1)
}

// inContent hides the text of the XML element whose content begins at a place.
func (s *scanner) inContent(n name, from int) bool {
	from = runEnd(upTo(s.text, from, gapReach), from, isSpace)
	from += len(prefixAmong(s.text[from:], "<value>"))
	closer := "<"
	if opener := prefixAmong(s.text[from:], "<![CDATA["); opener != "" {
		from, closer = from+len(opener), "]]>"
	}
	content, after, closed := strings.Cut(upTo(s.text, from, longestEnclosed)[from:], closer)
	if !closed || closer == "<" && prefixAmong(after, "/", `\/`) == "" {
		return false
	}
	return s.hideIf(n, span{from, from + len(strings.TrimRight(content, " \t\r\n"))}, certain)
}

// inNextArgument hides the string after a name in a call or a list: get("NAME", "value"), ["--name", "value"].
func (s *scanner) inNextArgument(n name, at int) {
	at += len(prefixAmong(s.text[at:], "default=", "default: "))
	sure := doubtful
	callee := strings.TrimRight(lineBefore(s.text, n.from), "\"'\\")
	switch {
	case n.isFlag() && !strings.HasPrefix(s.text[min(at+1, len(s.text)):], "-") && !strings.HasSuffix(callee, "("),
		n.secrecy >= header,
		n.isVariable() && endsWithAny(callee, "get(", "env(", "default(", "define(", "fetch(", "put("):
		sure = certain
	case strings.HasSuffix(callee, "("):
		sure = likely
	}
	if n.secrecy != bareKey {
		s.inQuotes(n, at, sure)
	}
}
