// Package patch parses, applies and writes the changes that agents make to files. It says where a
// result is not sure, since clients apply the same change in slightly different ways.
package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A hunk is one "@@" section of a patch. Its lines keep their endings.
type hunk struct {
	old, new []string
	kept     map[int]int // for each line of new that is context, its index in old
	numbered bool        // as in a unified diff; apply_patch finds a place by context alone
	start    int         // if numbered, the index of its first line in the old text
	anchor   string      // of apply_patch: a line that comes before it
	atEnd    bool
	// oldCount and newCount are the numbers of lines that a numbered header promises.
	oldCount, newCount int
}

// The ways in which a change is not sure to have come out as it did for the client.
const (
	DoesNotApply = "does not apply to the text as known"
	IsAmbiguous  = "fits in more than one place"
	FitsLoosely  = "fits only if white space or line endings are ignored"
	FitsShifted  = "fits only at other lines than it names"
	IsMalformed  = "has a patch that is malformed or cut short"
	MayEndLine   = "may have changed how the last line ends"
	MayMixEnds   = "adds lines to a file with CRLF endings, and the endings that it wrote were not recorded"
)

// Apply applies the hunks of a unified diff or of apply_patch. It leaves out those that do
// not fit, and returns the first trouble that it met, or "" if the result is sure.
func Apply(text, patch string) (result, trouble string) {
	hunks, trouble := parseHunks(patch)
	lines := slices.Collect(strings.Lines(text))
	note := func(more string) {
		if trouble == "" {
			trouble = more
		}
	}
	// apply_patch knows only whole lines, and its implementations differ in what they leave.
	if last := len(lines) - 1; last >= 0 && len(hunks) > 0 && !hunks[0].numbered && !strings.HasSuffix(lines[last], "\n") {
		lines[last] += "\n"
		note(MayEndLine)
	}
	var out strings.Builder
	var appended []string
	done := 0
	for _, h := range hunks {
		if !h.numbered && len(h.old) == 0 {
			appended = append(appended, h.new...)
			if h.anchor != "" {
				note(IsAmbiguous) // one client adds the lines after the anchor, another at the end
			}
			continue
		}
		at, doubt := h.place(lines, done)
		note(doubt)
		if at < 0 {
			continue
		}
		out.WriteString(strings.Join(lines[done:at], ""))
		for i, line := range h.new {
			if old, isContext := h.kept[i]; isContext {
				line = lines[at+old]
			}
			out.WriteString(line)
		}
		done = at + len(h.old)
	}
	out.WriteString(strings.Join(slices.Concat(lines[done:], appended), ""))
	if len(appended) > 0 && isCRLF(text) {
		note(MayMixEnds)
	}
	return out.String(), trouble
}

// place returns the index, no less than from, at which the hunk's old lines stand, or -1.
func (h *hunk) place(lines []string, from int) (at int, trouble string) {
	last := len(lines) - len(h.old)
	switch {
	case h.numbered && from <= h.start && h.start <= last && slices.Equal(lines[h.start:h.start+len(h.old)], h.old):
		return h.start, ""
	case len(h.old) == 0:
		return -1, DoesNotApply
	case h.atEnd:
		from = max(from, last)
	case h.anchor != "":
		anchor := slices.IndexFunc(lines[from:], func(line string) bool { return sameWords(line, h.anchor) })
		from += anchor + 1
		if anchor < 0 {
			trouble = DoesNotApply
		}
	}
	for at = from; at <= last; at++ {
		if slices.Equal(lines[at:at+len(h.old)], h.old) {
			if h.numbered {
				trouble = FitsShifted
			}
			return at, trouble
		}
	}
	for at = from; at <= last; at++ {
		if slices.EqualFunc(lines[at:at+len(h.old)], h.old, sameWords) {
			return at, FitsLoosely
		}
	}
	return -1, DoesNotApply
}

func sameWords(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

func parseHunks(patch string) (hunks []*hunk, trouble string) {
	var h *hunk
	var mark byte // of the line before
	for line := range strings.Lines(patch) {
		if !strings.HasSuffix(line, "\n") {
			line += "\n"
		}
		switch blank := strings.TrimRight(line, "\r\n") == ""; {
		case strings.HasPrefix(line, "@@"):
			h = parseHeader(line)
			hunks = append(hunks, h)
			continue
		case h == nil && (blank || strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")), blank && h.isFull():
			continue
		case h == nil: // apply_patch may leave out the first header
			h = &hunk{kept: map[int]int{}}
			hunks = append(hunks, h)
		case blank:
			line = " " + line
		}
		if !h.add(line, mark) {
			trouble = IsMalformed
		}
		mark = line[0]
	}
	if len(hunks) == 0 || slices.ContainsFunc(hunks, func(h *hunk) bool { return h.numbered && !h.isFull() }) {
		trouble = IsMalformed
	}
	return hunks, trouble
}

func (h *hunk) isFull() bool {
	return h.numbered && len(h.old) == h.oldCount && len(h.new) == h.newCount
}

// add takes a line of the hunk's body, given the mark of the one before, and reports whether it is one.
func (h *hunk) add(line string, before byte) bool {
	switch line[0] {
	case ' ':
		h.kept[len(h.new)] = len(h.old)
		h.old, h.new = append(h.old, line[1:]), append(h.new, line[1:])
	case '-':
		h.old = append(h.old, line[1:])
	case '+':
		h.new = append(h.new, line[1:])
	case '\\': // No newline at end of file
		if before != '+' {
			unterminate(h.old)
		}
		if before != '-' {
			unterminate(h.new)
		}
	default:
		h.atEnd = sameWords(line, "*** End of File")
		return h.atEnd
	}
	return true
}

func unterminate(lines []string) {
	if last := len(lines) - 1; last >= 0 {
		lines[last] = strings.TrimSuffix(lines[last], "\n")
	}
}

func parseHeader(line string) *hunk {
	h := &hunk{kept: map[int]int{}}
	var oldRange, newRange string
	if _, err := fmt.Sscanf(line, "@@ -%s +%s @@", &oldRange, &newRange); err == nil {
		start, oldCount, oldOK := parseRange(oldRange)
		_, newCount, newOK := parseRange(newRange)
		if oldOK && newOK {
			// An empty range names the line before it.
			h.numbered, h.start, h.oldCount, h.newCount = true, max(start-min(oldCount, 1), 0), oldCount, newCount
			return h
		}
	}
	h.anchor = strings.TrimSpace(line[len("@@"):])
	return h
}

func parseRange(text string) (start, count int, ok bool) {
	first, length, hasLength := strings.Cut(text, ",")
	if !hasLength {
		length = "1"
	}
	from, startErr := strconv.ParseUint(first, 10, 31)
	lines, countErr := strconv.ParseUint(length, 10, 31)
	return int(from), int(lines), startErr == nil && countErr == nil
}
