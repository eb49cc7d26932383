package recap

import (
	"slices"
	"strings"
	"unicode/utf8"

	"clew/outline"
	"clew/thread"
)

// A part is a section of a text, from its heading to the next.
type part struct {
	heading, text string
	length        int // in characters
}

// partsOf splits a text at its headings: Markdown's, and the numbered ones of a summary. It returns
// nothing for a text that has too few to be cut by them.
func partsOf(text string) (parts []part) {
	const leastParts, longestText = 3, 1 << 18
	if len(text) > longestText {
		return nil
	}
	start, at, heading, fenced := 0, 0, "", false
	end := func() {
		if at > start {
			parts = append(parts, part{heading, text[start:at], utf8.RuneCountInString(text[start:at])})
		}
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		}
		if title, level := outline.HeadingOf(line); level > 0 && !fenced {
			end()
			start, heading = at, thread.OneLine(title, labelLength/3)
		}
		at += len(line)
	}
	end()
	if len(parts) < leastParts {
		return nil
	}
	return parts
}

// cutByParts keeps whole parts within n characters, and names the others in their place. It keeps
// the first ones, or with fromEnd the last, where a summary says what is pending. It returns "" if
// whole parts would leave most of the room unused.
func cutByParts(parts []part, n int, fromEnd bool) string {
	order := make([]int, len(parts))
	room := n - cutMark
	for i, p := range parts {
		order[i] = i
		room -= utf8.RuneCountInString(p.heading) + len("; ")
	}
	if fromEnd {
		slices.Reverse(order)
	}
	kept, used := make([]bool, len(parts)), 0
	for _, i := range order {
		if parts[i].length <= room {
			kept[i], used = true, used+parts[i].length
			room -= parts[i].length - utf8.RuneCountInString(parts[i].heading)
		}
	}
	if used < n/3 {
		return ""
	}
	var text strings.Builder
	var leftOut []string
	for i, p := range parts {
		switch {
		case kept[i]:
			text.WriteString(strings.TrimSuffix(p.text, "\n") + "\n")
		case p.heading == "":
			leftOut = append(leftOut, "its opening")
		default:
			leftOut = append(leftOut, p.heading)
		}
	}
	return text.String() + "[… sections left out: " + strings.Join(leftOut, "; ") + "]"
}
