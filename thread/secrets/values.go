package secrets

import "strings"

// This file finds where a value ends. Each function errs towards too much: half a credential looks safe and is not.

// A quote is the mark that opens a string.
type quote struct {
	mark  string // as it closes the string: ", ', `, """, ” and so on
	depth int    // the backslashes before it, in a string inside a string
}

// quoteAt returns the quote that opens a string at a place, with any prefix such as b or r#, and where its content begins.
func quoteAt(text string, at int) (q quote, content int) {
	const deepest = 7
	for _, pair := range [...][2]string{{"“", "”"}, {"‘", "’"}, {"«", "»"}, {"「", "」"}, {"&quot;", "&quot;"}, {"%22", "%22"}} {
		if strings.HasPrefix(text[at:], pair[0]) {
			return quote{mark: pair[1]}, at + len(pair[0])
		}
	}
	if !isQuote(byteAt(text, at)) {
		at += len(prefixAmong(text[at:], "r#", "rb", "br", "u8", "b", "r", "u", "f", "l", "n", "e", "@", "$"))
	}
	mark := runEnd(upTo(text, at, deepest), at, isBackslash)
	if !isQuote(byteAt(text, mark)) {
		return quote{}, 0
	}
	length := 1
	if byteAt(text, mark+1) == text[mark] && byteAt(text, mark+2) == text[mark] {
		length = 3
	}
	return quote{text[mark : mark+length], mark - at}, mark + length
}

// end returns where the content of a string ends, and where its closing quote does. They are equal if it has none.
func (q quote) end(text string, from int) (to, after int) {
	backslashes := 0
	for at := from; at < len(text); at++ {
		switch {
		case text[at] == '\\':
			backslashes++
			continue
		case !isInLine(text[at]) && len(q.mark) != 3 && backslashes == 0 && !continuesKey(text, at+1):
			return at, at
		case !strings.HasPrefix(text[at:], q.mark):
		case q.depth == 0 && q.mark == "'" && strings.HasPrefix(text[at:], `'\''`): // the shell's quote in quotes
			at += 3
		case q.depth == 0 && strings.HasPrefix(text[at:], `'"'"'`):
			at += 4
		case backslashes%(2*q.depth+2) != q.depth && backslashes >= q.depth: // escaped
		case len(q.mark) == 1 && at > from && byteAt(text, at+1) == text[at] && !endsString(text, at+1): // doubled, as in SQL
			at++
		default:
			return at - min(backslashes, q.depth), at + len(q.mark)
		}
		backslashes = 0
	}
	return len(text), len(text)
}

// continuesKey reports whether the line at a place is the next part of a key that was wrapped.
func continuesKey(text string, at int) bool {
	near := upTo(text, at, gapReach)
	from := runEnd(near, at, isSpace)
	to := runEnd(near, from, isBase64)
	isWhole := endsLine(near, to) || isQuote(near[to])
	return isWhole && looksRandom(near[from:to]) && !strings.Contains(strings.TrimRight(near[from:to], "="), "=")
}

// endsString reports whether the quotation mark at a place closes a string, by what follows it.
func endsString(text string, at int) bool {
	next := byteAt(text, at+1)
	if next == '.' || next == ':' {
		return !isAlphanumeric(byteAt(text, at+2))
	}
	if oneOf(next, ",;)]}/*|") && isRandomRun(text[at+2:runEnd(upTo(text, at, gapReach), at+2, isAlphanumeric)]) {
		return false
	}
	return isSpace(next) || isQuote(next) || oneOf(next, `,;)]}>\/*|`) || endsValueAt(text, at+1)
}

// A setting is what surrounds a value without quotes.
type setting uint8

const (
	inShell  setting = iota // NAME=value, where only a space is sure to end it
	inList                  // a=1&b=2, a=1;b=2 or a=1,b=2
	inBraces                // ${NAME:-value}
)

// bareEnd returns the end of a value without quotes.
func bareEnd(text string, from int, in setting) int {
	at := from
	for ; at < len(text) && !endsValueAt(text, at); at++ {
		switch c := text[at]; {
		case c == '\\' && byteAt(text, at+1) == ' ':
			at++
		case c == '\\' && (endsEscapedLine(text, at) || endsLine(text, at+1)), c == '}' && in == inBraces:
			return trimPunctuation(text, from, at)
		case isQuote(c) && endsString(text, at):
			return trimPunctuation(text, from, runStart(text, at, at-from, isBackslash))
		case c == ',' && isQuote(byteAt(text, runEnd(upTo(text, at, 8), at+1, isBackslash))): // JSON's next member
			return trimPunctuation(text, from, at)
		case isQuote(c):
			at = quotedPartEnd(text, at)
		case oneOf(c, "&;,") && beginsPair(text, at+1, in), prefixAmong(text[at:], "&& ", "</", "<br", "&amp;", "%26") != "":
			return trimPunctuation(text, from, at)
		}
	}
	return trimPunctuation(text, from, at)
}

// quotedPartEnd returns the place of the quotation mark that closes one in mid-word, as in a"b c"d, or of that one.
func quotedPartEnd(text string, at int) int {
	const reach = 64
	line := text[at+1 : runEnd(upTo(text, at, reach), at, isInLine)]
	return at + 1 + strings.IndexByte(line, text[at])
}

// endsEscapedLine reports whether an escaped line break stands at a place, and not a backslash in a password.
func endsEscapedLine(text string, at int) bool {
	const reach = 64
	length := lineBreakAt(text, at)
	if length == 0 {
		return false
	}
	end := runEnd(upTo(text, at, reach), at+length, isIdentifier)
	return !looksRandom(text[at+length:end]) || oneOf(byteAt(text, end), "=:")
}

// beginsPair reports whether the next name=value of a list stands at a place.
func beginsPair(text string, at int, in setting) bool {
	const reach = 40
	end := runEnd(upTo(text, at, reach), at, func(c byte) bool { return isNameByte(c) || c == ' ' && text[at-1] == ';' })
	key := text[at:end]
	if key == "" || byteAt(text, end) != '=' || looksRandom(key) {
		return false
	}
	return in == inList || len(key) >= 3 && !has(key, isLower)
}

// trimPunctuation returns the end of a value without the marks that belong to what surrounds it.
func trimPunctuation(text string, from, to int) int {
	const mostMarks = 8
	for range mostMarks {
		if to <= from {
			break
		}
		last := text[to-1]
		closer := strings.IndexByte(")]}>", last)
		if !oneOf(last, ",;") && (closer < 0 || strings.IndexByte(text[from:to], "([{<"[closer]) >= 0) {
			break
		}
		to--
	}
	return to
}

// plainLineEnd returns the end of a value that runs to the end of its line or to a comment, as in YAML and ini files.
func plainLineEnd(text string, from int) int {
	to := from
	for at := from; !endsLine(text, at); at++ {
		c := text[at]
		if isBlank(c) && oneOf(byteAt(text, at+1), "#;(") || isQuote(c) && endsString(text, at) {
			break
		}
		if !isBlank(c) {
			to = at + 1
		}
	}
	return to
}

// blockAfter returns the lines after a place that are indented further than a column, as those of a YAML block scalar.
func blockAfter(text string, at, column int) (block span) {
	for lineBreakAt(text, at) > 0 {
		escaped := text[at] == '\\'
		line := gutterEnd(text, at+lineBreakAt(text, at))
		content := runEnd(text, line, isBlank)
		at = content
		if endsLine(text, content) {
			continue
		}
		if content-line <= column {
			break
		}
		for at < len(text) && isInLine(text[at]) {
			if escaped && (endsLine(text, at) || text[at] == '"' && text[at-1] != '\\') {
				break
			}
			at++
		}
		if block.empty() {
			block.from = content
		}
		block.to = at
	}
	return block
}
