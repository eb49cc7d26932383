package secrets

import (
	"strings"
	"unicode/utf8"
)

// This file finds the value that is given to a telling name, in each syntax that can give one.

// gapReach bounds what may stand between a name and its value.
const gapReach = 160

// findValue hides the credential that a name is given.
func (s *scanner) findValue(n name) {
	near := upTo(s.text, n.to, gapReach)
	closed := nameCloserEnd(near, n.to)
	at := runEnd(near, closed, isBlank)
	if separator := separatorAt(near, at); separator != "" {
		s.afterSeparator(n, separator, at)
		return
	}
	if s.inPair(n, closed) || s.inElement(n, closed) {
		return
	}
	next := byteAt(near, at)
	operator := prefixAmong(strings.TrimPrefix(near[at:], ") "), "||", "??", "?:", "or ", "===", "!==", "==", "!=")
	switch {
	case operator != "":
		operand := at + strings.Index(strings.ToLower(near[at:]), operator) + len(operator)
		s.inQuotes(n, runEnd(near, operand, isBlank), likely)
	case next == ',' && (closed > n.to || byteAt(near, n.from-1) == ':'):
		s.inNextArgument(n, runEnd(near, at+1, isSpace))
	case next == '(' && at == n.to:
		s.inQuotes(n, at+1, likely)
	case n.isFlag() && endsLine(near, at):
		s.onNextLine(n, at)
	case next == '|':
		s.value(n, runEnd(near, at+1, isBlank), likely.onlyFor(n, password))
	case at > closed || next >= utf8.RuneSelf:
		s.afterBlank(n, at)
	}
}

// onlyFor returns the certainty for names of one secrecy, and doubtful for the others.
func (c certainty) onlyFor(n name, kind secrecy) certainty {
	if n.secrecy != kind {
		return doubtful
	}
	return c
}

// nameCloserEnd returns the end of the marks that close a name, as in "name", env["name"], **name** and name[32].
func nameCloserEnd(text string, at int) int {
	if mark := runEnd(text, at, isBackslash); isQuote(byteAt(text, mark)) {
		at = mark + 1
	}
	at += len(prefixAmong(text[at:], "&quot;", "%22", "”"))
	if size := runEnd(text, at+1, isDigit); byteAt(text, at) == '[' && byteAt(text, size) == ']' {
		return size + 1
	}
	if strings.HasPrefix(text[at:], "?: ") { // an optional field
		return at + 1
	}
	return at + len(prefixAmong(text[at:], "]", "**"))
}

// separatorAt returns what joins a name to a value at a place, or "".
func separatorAt(text string, at int) string {
	if prefixAmong(text[at:], "==", "::", "=~", "://") != "" {
		return ""
	}
	return prefixAmong(text[at:], ":**", ":=", "=>", "?=", "||=", "<- ", "-> ", "%3D", "%3A", `\u003d`, "=", ":", "：", "＝")
}

// afterSeparator hides the value in name = value and its kin.
func (s *scanner) afterSeparator(n name, separator string, at int) {
	text, end := s.text, at+len(separator)
	near := upTo(text, end, gapReach)
	from := runEnd(near, end, isBlank)
	if anchor := runEnd(near, from+1, isWordByte); byteAt(near, from) == '&' && byteAt(near, anchor) == ' ' && !looksRandom(near[from:anchor]) {
		from = anchor + 1 // YAML's &anchor
	}
	from += len(prefixAmong(near[from:], `{"value": `, `{"value":`))
	tight := at == n.to && from == end
	switch {
	case n.text == "PASS" && separator == ":": // a test's verdict
	case strings.HasSuffix(text[:n.from], "${"):
		s.inDefault(n, end)
	case tight && separator != ":" && separator != "：":
		s.afterEquals(n, from)
	case at == n.to && separator == "=" && n.isVariable() && !isQuote(byteAt(text, from)):
		s.value(n, from, doubtful) // after "NAME= " comes a command
	case s.inBlock(n, from), s.inWrapper(n, from), separator == ":" && s.afterType(n, from):
	case endsLine(near, from):
		s.onNextLine(n, from)
	default:
		s.afterSpacedSeparator(n, from, separator == ":")
	}
}

// inDefault hides the value in ${NAME:-value}.
func (s *scanner) inDefault(n name, from int) {
	if byteAt(s.text, from) == '-' {
		from++
	}
	if byteAt(s.text, from) != '?' && !s.inQuotes(n, from, certain) {
		s.bare(n, from, inBraces, certain)
	}
}

// afterEquals hides the value in name=value: a variable, a flag, a parameter, a property or a keyword argument.
func (s *scanner) afterEquals(n name, from int) {
	text := s.text
	if isHeader := n.secrecy >= header; isHeader || s.opensString(from) {
		s.value(n, from, certain)
		return
	}
	if s.inWrapper(n, from) {
		return
	}
	before, near := byteAt(text, n.from-1), upTo(text, from, longestJudged)
	line := lineBefore(text, n.from)
	in := inList
	if n.isVariable() && !oneOf(before, "?&;,") {
		in = inShell
	}
	end := bareEnd(near, from, in)
	if end <= from {
		return
	}
	value, rest := near[from:end], near[from:runEnd(near, from, isInLine)]
	isData := n.isVariable() || n.isFlag() || oneOf(before, "?&;")
	isCall := has(value, isQuote) || oneOf(value[len(value)-1], ")](") || hasPrefixFold(value, "process.env.")
	endsPair := byteAt(near, end) == ';' && only(value, isAlphanumeric)
	if closer := enclosingMark(line, rest); closer != "" && n.secrecy == password && !n.vague {
		if length := strings.Index(rest, closer); length > 0 && s.hideIf(anyPassword, span{from, from + length}, certain) {
			return
		}
	}
	switch {
	case before == ';' && value[0] == '{' && strings.Contains(rest, "};"): // ODBC's quotes
		s.hideIf(n, span{from + 1, from + strings.Index(rest, "};")}, certain)
	case (isCall || !isData) && isCode(value, byteAt(near, end)) && !endsPair:
	case !isData && n.secrecy == password && beginsLine(line) && !strings.ContainsAny(rest[len(value):], "=,") &&
		(n.holds(value, certain) || n.holds(rest, certain)):
		s.hide(span{from, max(bareEnd(text, from, in), plainLineEnd(text, from))})
	default:
		s.bare(n, from, in, certain)
	}
}

// enclosingMark returns what ends a value that may have spaces, as in -e "NAME=a b" and ;Password=a b;. The line is
// what stands before the name, and rest is the value and what follows.
func enclosingMark(line, rest string) string {
	if endsWithAny(line, `-e "`, `-e '`, `--env "`, `- "`, `- '`, `set "`, `Environment="`) {
		return line[len(line)-1:]
	}
	end := strings.IndexByte(rest, ';')
	if !strings.HasSuffix(line, ";") || end < 0 || rest[0] == '{' || !has(rest[:end], isBlank) || has(rest[:end], isQuote) {
		return ""
	}
	return ";"
}

// beginsLine reports whether what stands before a name is only indentation, a list's dash and a tool's gutter.
func beginsLine(before string) bool { return strings.Trim(before[gutterEnd(before, 0):], " \t-") == "" }

// afterSpacedSeparator hides the value in "name: value" or "name = value", which can be configuration, code or prose.
func (s *scanner) afterSpacedSeparator(n name, from int, colon bool) {
	text := s.text
	if n.secrecy >= header || s.opensString(from) {
		s.value(n, from, certain)
		return
	}
	near := upTo(text, from, longestJudged)
	if tag := prefixAmong(near[from:], "**", "!!str ", "!!binary "); tag != "" && isAlphanumeric(byteAt(near, from+len(tag))) {
		from += len(tag)
	}
	end := bareEnd(near, from, inList)
	if end <= from {
		return
	}
	line := lineBefore(text, n.from)
	word, whole := near[from:end], near[from:max(end, plainLineEnd(near, from))]
	if colon && n.secrecy == password && beginsLine(line) && isScalar(whole) && has(whole, isBlank) && looksRandom(whole) {
		s.hide(span{from, plainLineEnd(text, from)})
		return
	}
	if isCode(word, byteAt(near, end)) {
		return
	}
	isMember := prefixAmong(n.text, "self.", "this.") != ""
	isSetting := beginsLine(line) && !isMember && (colon || !has(line[gutterEnd(line, 0):], isBlank)) && byteAt(text, n.to) != '"'
	isLabel := !n.isVariable() && (n.text == "" || !isLower(n.text[0]))
	switch {
	case isMember:
		s.bare(n, from, inList, doubtful)
	case !isSetting || isLabel:
		s.bare(n, from, inList, likely)
	case n.secrecy == password && len(whole) > len(word) && !strings.ContainsAny(whole[len(word):], ":=,(") &&
		(n.holds(word, likely) || colon && !isStandIn(word) && n.holds(whole, certain)):
		s.hide(span{from, plainLineEnd(text, from)})
	case whole == word && (n.isVariable() && colon || len(word) >= 6 && only(word, isLower) && !usualVariables.has(word)):
		s.bare(n, from, inShell, certain)
	default:
		s.bare(n, from, inShell, likely)
	}
}

// isScalar reports whether the rest of a line is one value, and not an expression or more members.
func isScalar(rest string) bool { return !strings.ContainsAny(rest, ":=(\"'`") && !isStandIn(rest) }

// usualVariables are words that code, and not a person, gives to a password.
const usualVariables wordList = " hashed result params config options value values input default stored current plaintext binary integer "

// afterType hides the value in a typed declaration, where a type stands at a place: name: T = "value".
func (s *scanner) afterType(n name, at int) bool {
	const longestType = 48
	near := upTo(s.text, at, longestType)
	equals := runEnd(near, at, func(c byte) bool { return isIdentifier(c) || oneOf(c, " .&'<>[]|?*:()") })
	if equals == at || byteAt(near, equals) != '=' || strings.Count(near[at:equals], " ") > 3 || looksRandom(near[at:equals]) {
		return false
	}
	if strings.Contains(near[at:equals], Redacted) { // that was the value
		return false
	}
	from := runEnd(upTo(s.text, equals, gapReach), equals+1, isSpace)
	if only(near[at:equals], isNameByte) && from == equals+1 && byteAt(near, at-2) != ':' {
		return false // another name's value
	}
	return s.inQuotes(n, from, certain) || s.inWrapper(n, from)
}

// inWrapper hides a string that a call or a list wraps, as in SecretStr("value"), []byte("value") and ["value"].
func (s *scanner) inWrapper(n name, at int) bool {
	const longestCallee = 40
	near := upTo(s.text, at, gapReach)
	if byteAt(near, at) == '[' && s.inQuotes(n, runEnd(near, at+1, isSpace), doubtful) {
		return true
	}
	at += len(prefixAmong(near[at:], "new ", "[]", "ConvertTo-SecureString"))
	if byteAt(near, at) == ' ' {
		return s.inQuotes(n, at+1, certain)
	}
	open := runEnd(upTo(near, at, longestCallee), at, func(c byte) bool { return isIdentifier(c) || c == '.' || c == ':' })
	if byteAt(near, open) != '(' {
		return false
	}
	sure := doubtful
	if endsWithAny(near[at:open], "str", "string", "byte", "bytes", "from", "some", "secret") && !strings.Contains(strings.ToLower(near[at:open]), "get") {
		sure = likely
	}
	return s.inQuotes(n, runEnd(near, open+1+len(prefixAmong(near[open+1:], "default=")), isSpace), sure)
}

func (s *scanner) opensString(at int) bool {
	_, content := quoteAt(s.text, at)
	return content > 0
}

// value hides the value that begins at a place, with or without quotes.
func (s *scanner) value(n name, at int, sure certainty) bool {
	switch {
	case s.opensString(at):
		return s.inQuotes(n, at, sure)
	case n.secrecy >= header:
		return s.inHeader(n, at)
	}
	return s.bare(n, at, inList, sure)
}

func (s *scanner) bare(n name, from int, in setting, sure certainty) bool {
	value := s.text[from:bareEnd(upTo(s.text, from, longestJudged), from, in)]
	if sure == certain {
		value = strings.ReplaceAll(value, " ", "_") // quoted or escaped, so part of one word
	}
	return n.holds(value, sure) && s.hide(span{from, bareEnd(s.text, from, in)})
}

func (s *scanner) hideIf(n name, value span, sure certainty) bool {
	return n.holds(s.text[value.from:value.to], sure) && s.hide(value)
}

// inQuotes hides the content of the string that opens at a place, and of those joined to it.
func (s *scanner) inQuotes(n name, at int, sure certainty) bool {
	text := s.text
	q, from := quoteAt(text, at)
	if from == 0 {
		return false
	}
	if n.secrecy >= header {
		return s.inHeader(n, from)
	}
	near := upTo(text, from, longestJudged)
	to, after := q.end(near, from)
	value := near[from:to]
	if value == Redacted { // masked before, so that nothing else is taken for the value
		return true
	}
	if len(q.mark) == 3 {
		value = strings.TrimSpace(value)
	}
	if isAlphanumeric(byteAt(near, after)) && after > to && !has(value, isBlank) { // the shell's 'a'b
		to = bareEnd(near, after, inShell)
		return n.holds(value+near[after:to], sure) && s.hide(span{at, bareEnd(text, after, inShell)})
	}
	// In "password: " + x + "…" the first mark closes a string.
	isOutside := value != "" && oneOf(value[0], " ,);+") && !looksRandom(value) || after == to && value != "" && isBlank(value[0])
	if isOutside || strings.HasPrefix(value, "-----BEGIN") || !n.holds(value, sure) && !n.holds(value+nextPart(near, after), min(sure, doubtful)) {
		return false
	}
	for from > 0 {
		to, after = q.end(text, from)
		s.hide(span{from, to})
		q, from = joinedString(text, after)
	}
	return true
}

// joinedString returns the string that goes on from one that ends at a place, as in "a" + "b", or that is the next
// key of a list.
func joinedString(text string, at int) (q quote, content int) {
	const widestGap = 40
	next := runEnd(upTo(text, at, widestGap), at, func(c byte) bool { return isSpace(c) || oneOf(c, "+.,") })
	gap := text[at:next]
	q, content = quoteAt(text, next)
	if content == 0 || q.mark == "`" || gap == "" {
		return quote{}, 0
	}
	near := upTo(text, content, longestJudged)
	to, after := q.end(near, content)
	value := near[content:to]
	isMember := oneOf(byteAt(near, runEnd(near, after, isBlank)), ":=")
	isSum := strings.Contains(gap, "+") && len(value) >= 4 && only(value, isWordByte)
	if isMember || has(value, isBlank) || strings.Contains(strings.TrimRight(value, "="), "=") || !isSum && (!looksRandom(value) || isStandIn(value)) {
		return quote{}, 0
	}
	return q, content
}

// nextPart returns the content of the string that is added to one that ends at a place.
func nextPart(text string, at int) string {
	q, from := joinedString(text, at)
	if from == 0 || !strings.Contains(text[at:from], "+") {
		return ""
	}
	to, _ := q.end(text, from)
	return text[from:to]
}
