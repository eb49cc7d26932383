package thread

import (
	"bytes"
	"encoding/json"
	"strings"
)

// deepestIndented is the nesting past which an input is treated as text: indenting it would take
// space by the square of its depth, and other programs would refuse to parse our output.
const deepestIndented = 100

// RewriteMembers returns a call's input with each string, keys included, passed through rewrite and
// written in one way, however the transcript escaped it. Keys keep their order. A string that is a
// member's value comes with its key.
func RewriteMembers(input json.RawMessage, rewrite func(key, text string) string) json.RawMessage {
	var key, previous string
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	depth := 0
	for at := 0; at < len(input); at++ {
		switch c := input[at]; c {
		case '"':
			start := at
			for at++; at < len(input)-1 && input[at] != '"'; at++ {
				if input[at] == '\\' {
					at++
				}
			}
			quoted := input[start:min(at+1, len(input))]
			text, isUsual := unquoteUsual(quoted)
			if !isUsual {
				text = unquote(quoted)
			}
			if rewritten := rewrite(key, text); isUsual && rewritten == text {
				out.Write(quoted)
			} else {
				_ = encoder.Encode(rewritten)
				out.Truncate(out.Len() - len("\n"))
			}
			previous = text
			continue
		case ':':
			key = previous
		case ',':
			key = ""
		case '{', '[':
			key = ""
			depth++
		case '}', ']':
			depth--
		}
		out.WriteByte(input[at])
		if depth > deepestIndented {
			out.Reset()
			_ = encoder.Encode(rewrite("", string(input)))
			return bytes.TrimSpace(out.Bytes())
		}
	}
	return out.Bytes()
}

func unquote(quoted []byte) (text string) {
	_ = json.Unmarshal(quoted, &text) // an input is valid JSON
	return text
}

// unquoteUsual is unquote for a string of ASCII that is written just as package json would write it.
func unquoteUsual(quoted []byte) (text string, isUsual bool) {
	var plain strings.Builder
	plain.Grow(len(quoted))
	from := 1
	for at := from; at < len(quoted); at++ {
		switch c := quoted[at]; {
		case c < ' ' || c > '~':
			return "", false
		case c == '"':
			plain.Write(quoted[from:at])
			return plain.String(), true
		case c == '\\' && at+1 < len(quoted):
			escape := strings.IndexByte(`nt"\`, quoted[at+1])
			if escape < 0 {
				return "", false
			}
			plain.Write(quoted[from:at])
			plain.WriteByte("\n\t\"\\"[escape])
			at, from = at+1, at+2
		}
	}
	return "", false
}

// PlainInput is RewriteMembers with nothing to change but the escapes.
func PlainInput(input json.RawMessage) json.RawMessage {
	return RewriteMembers(input, func(_, text string) string { return text })
}

// InputText returns a call's input for reading: indented JSON, or the free text that it is.
func InputText(input json.RawMessage) string {
	input = PlainInput(input)
	var text string
	if bytes.HasPrefix(input, []byte(`"`)) && json.Unmarshal(input, &text) == nil {
		return text
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, input, "", "  "); err != nil {
		return string(input)
	}
	return strings.TrimSpace(indented.String())
}
