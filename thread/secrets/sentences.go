package secrets

import (
	"strings"
	"unicode/utf8"
)

// This file finds values that only spaces or words part from their names.

// copulas join a name to its value in a sentence.
var copulas = []string{"is ", "was ", "to ", "ist ", "lautet ", "es ", "est ", "é ", "è ", "là ", "это ", "— ", "– ", "- ", "是", "为", "為", "は", "는", "은"}

// afterBlank hides the value in NAME value: after a flag or a directive, in SQL or netrc, or in a sentence.
func (s *scanner) afterBlank(n name, at int) {
	text := s.text
	line := lineBefore(text, n.from)
	isDirective := endsWithAny(line, "ENV ", "setx ", "setenv ", "#define ", " -x ", " -gx ") && n.isVariable() ||
		endsWithAny(line, "configure set ", "config set ") || endsWithAny(n.text, "requirepass", "masterauth") && beginsLine(line) ||
		n.text == "password" && isNetrc(text, n.from)
	switch {
	case n.isFlag() && byteAt(text, at) == '-':
	case n.secrecy == bareKey && !n.isFlag():
	case strings.EqualFold(n.text, "bearer"):
		s.bearer(at)
	case s.opensString(at) && (n.isFlag() || isDirective || n.text == "PASSWORD" || endsWithAny(line, "with ", "encrypted ", "@")):
		s.inQuotes(n, at, certain)
	case isDirective:
		s.value(n, at, certain)
	case n.isFlag():
		word := text[at:runEnd(upTo(text, at, gapReach), at, isLetter)]
		if n.secrecy == password && strings.Contains(line, " -") && !proseWords.has(word) && !optionWords.has(word) && has(word, isLower) {
			s.value(n, at, certain)
		} else {
			s.value(n, at, likely)
		}
	case s.afterType(n, at), s.inSentence(n, at):
	case s.opensString(at):
		s.inQuotes(n, at, likely.onlyFor(n, password))
	case byteAt(text, at) >= utf8.RuneSelf:
	case n.secrecy != anyKey || n.isVariable():
		near := upTo(text, at, longestJudged)
		if end := bareEnd(near, at, inList); end > at && !strings.ContainsAny(strings.TrimRight(near[at:end], "="), "=(:") {
			s.bare(n, at, inList, doubtful)
		}
	}
}

const optionWords wordList = " flag flags option options argument parameter "

// isNetrc reports whether "login NAME" stands before a place.
func isNetrc(text string, at int) bool {
	words := strings.Fields(strings.ReplaceAll(text[max(0, at-gapReach):at], `\n`, " "))
	return len(words) >= 3 && words[len(words)-2] == "login" && (words[len(words)-3] == "default" || len(words) >= 4 && strings.HasSuffix(words[len(words)-4], "machine"))
}

// inSentence hides the value in "name is value" or, a few words on, in "name for the database: value".
func (s *scanner) inSentence(n name, at int) bool {
	const reach = 56
	near := upTo(s.text, at, reach)
	for word := at; word < len(near); word++ {
		if !utf8.RuneStart(near[word]) {
			continue
		}
		joint := prefixAmong(near[word:], ": ", ":\n", "：")
		if joint == "" && (near[word-1] == ' ' || near[word] >= utf8.RuneSelf) {
			joint = prefixAmong(near[word:], copulas...)
		}
		if joint == "" {
			if c := near[word]; !isWordByte(c) && !oneOf(c, " '()@") && c < utf8.RuneSelf {
				break
			}
			continue
		}
		from := word + len(joint)
		from += len(prefixAmong(s.text[from:], ":", "："))
		from = runEnd(upTo(s.text, from, reach), from, isBlank)
		if endsLine(s.text, from) {
			s.onNextLine(n, from)
			return true
		}
		value := s.text[from:bareEnd(upTo(s.text, from, longestJudged), from, inList)]
		sure := doubtful
		if word == at && !endsWithAny(n.text, "secret") {
			sure = likely.onlyFor(n, password)
		}
		isHash := word > at && only(strings.Trim(value, "`\"'."), func(c byte) bool { return isHex(c) || c == '-' }) && !n.isVariable()
		if value == "" || isHash && n.secrecy != password || !s.opensString(from) && isCode(value, '\n') {
			continue
		}
		if s.value(n, from, sure) {
			return true
		}
	}
	return false
}
