package history

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"clew/thread"
	"clew/thread/patch"
)

// A Doubt is one reason why a version may not be what the file held.
type Doubt struct {
	Address thread.Address
	Reason  string
}

// commandDoubt opens the reason of a doubt that a shell command casts.
const commandDoubt = "the command "

// A state is what is known of a file at one time. A file that is gone keeps its last text.
type state struct {
	text     string
	known    bool
	fromLine int    // if not 0, text is only what a read showed from this line on
	gone     string // why the file is no longer there
	doubts   []Doubt
	opaque   int // commands since the text was last seen whole that could have changed it unseen
}

func (f *state) doubt(s *step, layout string, args ...any) {
	f.doubts = append(slices.Clip(f.doubts), Doubt{s.Address, fmt.Sprintf(layout, args...)})
}

// wrote starts afresh from a whole text.
func (f *state) wrote(text string) { *f = state{text: text, known: true} }

// saw starts afresh from a whole text that a client showed. Where that is the known text less its
// carriage returns or byte order mark, the known one has the better claim.
func (f *state) saw(s *step, text string) {
	switch {
	case f.known && text != f.text && text == patch.AsShown(f.text):
		f.fromLine, f.gone, f.opaque = 0, "", 0
	case f.known && text != f.text && patch.AsShown(f.text) != f.text && patch.AsShown(text) == text:
		f.wrote(text)
		f.doubt(s, "the file had carriage returns or a byte order mark before, which the client may not show")
	case f.known && text == f.text:
		f.wrote(text)
	default:
		f.wrote(text)
		if strings.ContainsRune(text, utf8.RuneError) {
			f.doubt(s, "the text has U+FFFD, which may stand for bytes that are not UTF-8")
		}
	}
}

// take applies a step to the file.
func (f *state) take(s *step) {
	switch {
	case s.cause == causeCommand && s.effect == opaque:
		f.opaque++
	case s.cause == causeCommand && s.effect == removes:
		f.gone = fmt.Sprintf("may have been removed by `%s` at %s", s.command, s.Address)
	case s.cause == causeCommand:
		f.doubt(s, commandDoubt+"`%s` may have changed it", s.command)
	case s.cause == causeRewind:
		f.doubt(s, "a turn that changed it was rewound, and whether the client undid the change was not recorded")
	case s.cause == causeDamage:
		f.doubt(s, "records before this are missing or damaged, and may have changed it")
	case s.Op == thread.OpRead:
		f.read(s)
	case s.Op == thread.OpWrite:
		f.write(s)
	case s.Op == thread.OpDelete:
		if s.Before != nil {
			f.saw(s, *s.Before)
		}
		f.gone = "was deleted at " + s.Address.String()
	default:
		f.edit(s)
	}
	if s.changes() && s.Unconfirmed && s.Op != thread.OpDelete {
		f.doubt(s, "the %s has no recorded result, so it may not have taken place", s.Op)
	}
}

func (f *state) write(s *step) {
	if s.Content == nil {
		f.gone = ""
		f.doubt(s, "what the write wrote was not recorded")
		return
	}
	f.wrote(*s.Content)
	if s.Partial {
		f.doubt(s, "what the write wrote may not be recorded in full")
	}
}

func (f *state) edit(s *step) {
	creates := len(s.Replacements) > 0 && s.Replacements[0].Old == ""
	switch {
	case s.Before != nil:
		f.saw(s, *s.Before)
	case creates && (!f.known || f.gone != ""):
		f.wrote("")
	case f.gone != "":
		f.doubt(s, "it was edited after it %s", f.gone)
	case s.damaged:
		f.doubt(s, "the transcript has damaged records, which may hold an earlier edit")
	}
	f.gone = ""
	switch unrecorded := len(s.Replacements) == 0 && s.Hunks == ""; {
	case !f.known:
		return
	case unrecorded && s.MovedTo == "", s.Partial:
		f.doubt(s, "what the edit changed was not recorded in full")
	}
	var trouble string
	for _, r := range s.Replacements {
		f.text, trouble = patch.Replace(f.text, r)
		if trouble != "" {
			f.doubt(s, "the edit %s", trouble)
		}
	}
	if s.Hunks != "" {
		f.text, trouble = patch.Apply(f.text, s.Hunks)
		if trouble != "" {
			f.doubt(s, "the edit %s", trouble)
		}
	}
}

func (f *state) read(s *step) {
	if f.gone != "" && !s.Unconfirmed {
		f.doubt(s, "it was read after it %s", f.gone)
		f.gone = ""
	}
	if s.Content == nil {
		return
	}
	seen, from := *s.Content, max(s.FromLine, 1)
	ranged := from > 1 || s.Lines > 0 && patch.CountLines(seen) >= s.Lines
	switch have := patch.CountLines(f.text); {
	case !s.Partial:
		f.saw(s, seen)
	case f.known && f.agreesWith(seen, from, ranged):
	case f.fromLine > 0 && f.fromLine < from && from <= f.fromLine+have:
		f.splice(seen, from)
	case !f.known, f.fromLine > 0 && len(seen) > len(f.text), !ranged && len(seen) > len(f.text)/2:
		f.wrote(seen)
		f.fromLine = from
		if ranged {
			f.doubt(s, "only a part was read, from line %d", from)
		} else {
			f.doubt(s, "it is known from a read that may be cut short, or differ in line endings and the final newline")
		}
	case f.fromLine == 0:
		f.doubt(s, "a read of part of it shows other text, so it was changed in a way that was not recorded")
	}
}

// agreesWith reports whether a partial read shows only what is known, and where it is known to be.
func (f *state) agreesWith(seen string, from int, ranged bool) bool {
	lines := strings.SplitAfter(patch.AsShown(f.text), "\n")
	skip := from - max(f.fromLine, 1)
	if skip < 0 || skip >= len(lines) {
		return false
	}
	seen = strings.TrimRight(patch.AsShown(seen), "\n")
	rest, ok := strings.CutPrefix(strings.Join(lines[skip:], ""), seen)
	// No client cuts a short file, so a read of all of one that ends early shows that it has shrunk.
	return ok && (strings.Trim(rest, "\n") == "" || ranged && rest[0] == '\n' || !ranged && len(seen) >= leastCutRead)
}

// leastCutRead is a size in bytes below which no client cuts a read short.
const leastCutRead = 2000

// splice continues a part of the file with the next that was read.
func (f *state) splice(seen string, from int) {
	lines := slices.Collect(strings.Lines(f.text))
	at := from - f.fromLine
	rest := strings.Join(lines[min(at+patch.CountLines(seen), len(lines)):], "")
	if rest != "" {
		seen = strings.TrimSuffix(seen, "\n") + "\n"
	}
	f.text = strings.TrimSuffix(strings.Join(lines[:at], ""), "\n") + "\n" + seen + rest
}
