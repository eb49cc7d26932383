package jsonl

import (
	"fmt"

	"clew/thread"
)

// A Report says what a scan could not use.
type Report struct {
	Lines        int
	Records      int
	Damaged      int // lines of which some part was skipped
	FirstDamaged int // the number of the first such line
	OverLimit    int // lines skipped for their length or nesting
	CutTail      bool
	Stopped      error // why a packed file could not be read to its end
}

// Append adds the report of the part of the file that follows.
func (r *Report) Append(next Report) {
	if r.Damaged == 0 && next.Damaged > 0 {
		r.FirstDamaged = r.Lines + next.FirstDamaged
	}
	r.Lines += next.Lines
	r.Records += next.Records
	r.Damaged += next.Damaged
	r.OverLimit += next.OverLimit
	r.CutTail = r.CutTail || next.CutTail
	if next.Stopped != nil {
		r.Stopped = next.Stopped
	}
}

// Skipped reports whether more than an incomplete last line went unread.
func (r Report) Skipped() bool { return r.Damaged+r.OverLimit > 0 || r.Stopped != nil }

// Warnings returns one warning for each kind of damage in the file at path.
func (r Report) Warnings(path string) []thread.Warning {
	var warnings []thread.Warning
	add := func(code string, count int, format string, args ...any) {
		message := fmt.Sprintf(format, args...)
		warnings = append(warnings, thread.Warning{Code: code, Path: path, Message: message, Count: count})
	}
	if r.Damaged == 1 {
		add(thread.WarnDamaged, 1, "skipped damaged text on line %d", r.FirstDamaged)
	} else if r.Damaged > 1 {
		add(thread.WarnDamaged, r.Damaged, "skipped damaged text on %d lines, first on line %d",
			r.Damaged, r.FirstDamaged)
	}
	if r.OverLimit > 0 {
		add(thread.WarnLimit, r.OverLimit, "skipped %s longer than 1 GiB or nested deeper than %d",
			thread.Plural(r.OverLimit, "line"), MaxDepth)
	}
	if r.CutTail {
		add(thread.WarnCutTail, 1, "the last line is incomplete (cut, or still being written)")
	}
	if r.Stopped != nil {
		add(thread.WarnDamaged, 0, "%v", r.Stopped)
	}
	return warnings
}
