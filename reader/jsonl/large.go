package jsonl

import (
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"clew/thread"
)

// unescapeSize is how much of a large string gjson is given at once.
const unescapeSize = 64 << 10

// parse is gjson.Parse, with one copy of a large string where that makes two.
func parse(raw string) gjson.Result {
	if len(raw) < thread.Large || raw[0] != '"' || !strings.Contains(raw, `\`) {
		return gjson.Parse(raw)
	}
	thread.MakeRoom(len(raw))
	return parseInParts(raw, unescapeSize)
}

// parseInParts parses the string that raw begins with, in parts of about a size.
func parseInParts(raw string, size int) gjson.Result {
	var text strings.Builder
	text.Grow(len(raw))
	part := make([]byte, 0, size+len(`"\ud83d\ude00"`))
	for from := 1; ; {
		to := from
		for to < len(raw) && to-from < size && raw[to] != '"' {
			to += unitLength(raw[to:])
		}
		part = append(append(append(part[:0], '"'), raw[from:to]...), '"')
		text.WriteString(gjson.Parse(Borrow(part)).Str)
		if to == len(raw) || raw[to] == '"' {
			return gjson.Result{Type: gjson.String, Raw: raw[:min(to+1, len(raw))], Str: text.String()}
		}
		from = to
	}
}

// unitLength returns the length of the byte, escape or surrogate pair that a string's content begins with.
func unitLength(content string) int {
	const escape = len(`\ud83d`)
	switch {
	case content[0] != '\\':
		return 1
	case len(content) < escape || content[1] != 'u':
		return min(2, len(content))
	case len(content) >= 2*escape && isSurrogate(content, "89abAB") && isSurrogate(content[escape:], "cdefCDEF"):
		return 2 * escape
	}
	return escape
}

// isSurrogate reports whether text begins with \uD and one of some digits.
func isSurrogate(text, digits string) bool {
	return strings.HasPrefix(text, `\u`) && text[2]|0x20 == 'd' && strings.IndexByte(digits, text[3]) >= 0
}

// StringAt is object.Get(key).Str, with one copy of a large string.
func StringAt(object gjson.Result, key string) string {
	if len(object.Raw) < thread.Large {
		return object.Get(key).Str
	}
	return Parse(unsafe.Slice(unsafe.StringData(object.Raw), len(object.Raw))).Get(key).Peek().Str
}
