package patch

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"clew/thread"
)

func TestLinesAreMinimal(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"a\nb\nc\nd\ne", "A\nb\nc\nd\nE", "-a|+A| b| c| d|-e|+E"},
		{"a", "a\nb", " a|+b"},
		{"a\nb\n", "", "-a|-b"},
		{"", "a\n\n", "+a|+"},
	} {
		op := thread.FileOp{Op: thread.OpEdit, Replacements: []thread.Replacement{{Old: c.old, New: c.new}}}
		if got := strings.Join(Lines(op), "|"); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.old, c.new, got, c.want)
		}
	}
}

func TestHunksAndAlignAgreeWithTheTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range random.IntN(30) {
			b.WriteString([]string{"a\n", "b\n", "c\r\n", "\n", "d"}[random.IntN(5)])
		}
		return b.String()
	}
	for range 2000 {
		before, after := text(), text()
		if hunks := Hunks(before, after); before != after {
			if got, trouble := Apply(before, hunks); got != after || trouble != "" || !IsNumbered(hunks) {
				t.Fatalf("%q with %q: got %q, %q; want %q", before, hunks, got, trouble, after)
			}
		}
		old, changed := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
		from := Align(before, after)
		if len(from) != len(changed) {
			t.Fatalf("%q to %q: %d origins for %d lines", before, after, len(from), len(changed))
		}
		for i, at := range from {
			if at >= 0 && old[at] != changed[i] {
				t.Fatalf("%q to %q: line %d is not line %d", before, after, i, at)
			}
		}
	}
}
