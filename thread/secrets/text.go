package secrets

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool       { return isLower(c | 0x20) }
func isHex(c byte) bool          { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isIdentifier(c byte) bool   { return isAlphanumeric(c) || c == '_' }
func isWordByte(c byte) bool     { return isIdentifier(c) || c == '-' }
func isNameByte(c byte) bool     { return isWordByte(c) || c == '.' }
func isBase64(c byte) bool       { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool        { return c == ' ' || c == '\t' }
func isSpace(c byte) bool        { return c <= ' ' }
func isQuote(c byte) bool        { return c == '"' || c == '\'' || c == '`' }
func isBackslash(c byte) bool    { return c == '\\' }
func isInLine(c byte) bool       { return c != '\n' && c != '\r' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// byteAt returns a byte of a text, which has line breaks before and after it.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return '\n'
	}
	return text[at]
}

// runEnd returns the end of the run of bytes in a class that begins at start.
func runEnd(text string, start int, in func(byte) bool) int {
	for start < len(text) && in(text[start]) {
		start++
	}
	return start
}

// runStart returns the start of the run of bytes in a class that ends at end, or reach bytes before that.
func runStart(text string, end, reach int, in func(byte) bool) int {
	start := end
	for start > 0 && end-start < reach && in(text[start-1]) {
		start--
	}
	return start
}

// upTo cuts a text off after reach bytes past a place.
func upTo(text string, at, reach int) string { return text[:min(len(text), at+reach)] }

func has(text string, class func(byte) bool) bool {
	for i := range len(text) {
		if class(text[i]) {
			return true
		}
	}
	return false
}

func only(text string, class func(byte) bool) bool { return runEnd(text, 0, class) == len(text) }

func hasPrefixFold(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if a, b := text[i], prefix[i]; a != b && (a^b != 0x20 || !isLetter(a)) {
			return false
		}
	}
	return true
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && hasPrefixFold(text[len(text)-len(suffix):], suffix)
}

// prefixAmong returns the first of some prefixes that a text has, in either case, or "".
func prefixAmong(text string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if hasPrefixFold(text, prefix) {
			return prefix
		}
	}
	return ""
}

func endsWithAny(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if hasSuffixFold(text, suffix) {
			return true
		}
	}
	return false
}

// A wordList is lower-case words with a space before and after each. Unlike a map, it costs nothing at start-up.
type wordList string

func (l wordList) has(word string) bool {
	const longestWord = 24
	return word != "" && len(word) <= longestWord && strings.Contains(string(l), " "+strings.ToLower(word)+" ")
}

// pieceEnd returns the end of the word or number that begins at start in a name such as parseHTTPHeader2.
func pieceEnd(text string, start int) int {
	if isDigit(text[start]) {
		return runEnd(text, start, isDigit)
	}
	capitals := runEnd(text, start, isUpper)
	if capitals-start > 1 && isLower(byteAt(text, capitals)) {
		return capitals - 1
	}
	return runEnd(text, capitals, isLower)
}

// pieces yields the words and numbers of a name.
func pieces(name string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for at := 0; at < len(name); {
			end := pieceEnd(name, at)
			if end > at && !yield(name[at:end]) {
				return
			}
			at = max(end, at+1)
		}
	}
}

// followsEscape reports whether an escape such as \n or %3D ends at a place.
func followsEscape(text string, at int) bool {
	return byteAt(text, at-2) == '\\' && oneOf(text[at-1], "nrt") ||
		byteAt(text, at-3) == '%' && isDigit(text[at-2]) && isHex(text[at-1]) ||
		at >= 6 && strings.HasPrefix(text[at-6:], `\u00`)
}

// beginsWord reports whether no letter or digit is joined to the front of what stands at a place.
func beginsWord(text string, at int) bool {
	return !isAlphanumeric(byteAt(text, at-1)) || followsEscape(text, at)
}

// lineBreakAt returns the length of the line break at a place, which may be written as an escape, or 0.
func lineBreakAt(text string, at int) int {
	const deepestEscape = 4
	length := 0
	for _, control := range [...][2]byte{{'\r', 'r'}, {'\n', 'n'}} {
		start := at + length
		letter := runEnd(upTo(text, start, deepestEscape), start, isBackslash)
		switch {
		case letter >= len(text):
		case letter == start && text[start] == control[0], letter > start && text[letter] == control[1]:
			length = letter + 1 - at
		}
	}
	return length
}

func endsLine(text string, at int) bool { return at >= len(text) || lineBreakAt(text, at) > 0 }

// lineBefore returns what stands before a place on its line, or the last part of that.
func lineBefore(text string, at int) string {
	const reach = 120
	line := text[runStart(text, at, reach, isInLine):at]
	if escape := strings.LastIndex(line, `\n`); escape >= 0 {
		return line[escape+len(`\n`):]
	}
	return line
}

// gutterEnd returns the end of the line number or the diff's mark that a tool put before the line at start.
func gutterEnd(text string, start int) int {
	const widest = 12
	near := upTo(text, start, widest)
	number := runEnd(near, start, isBlank)
	end := runEnd(near, number, isDigit)
	if mark := prefixAmong(text[end:], "\t", "→", ":", "|"); end > number && mark != "" {
		return end + len(mark)
	}
	if byteAt(text, start) == '+' {
		return start + 1
	}
	return start
}

// endsValueAt reports whether a space or a mark of punctuation outside ASCII stands at a place.
func endsValueAt(text string, at int) bool {
	if text[at] < utf8.RuneSelf {
		return isSpace(text[at])
	}
	r, _ := utf8.DecodeRuneInString(text[at:])
	return unicode.IsSpace(r) || strings.ContainsRune("，。、；）」』”»", r)
}
