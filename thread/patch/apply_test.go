package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const noNewline = "\\ No newline at end of file\n"

var patchCases = []struct{ text, patch, want, trouble string }{
	// Unified diffs.
	{"a\nb\nc\n", "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", "a\nB\nc\n", ""},
	{"x\nx\nx\n", "@@ -2 +2 @@ func f()\n-x\n+y\n", "x\ny\nx\n", ""},
	{"a\nb\n", "@@ -0,0 +1 @@\n+top\n@@ -2,0 +4 @@\n+end\n", "top\na\nb\nend\n", ""},
	{"", "--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n\n", "a\n", ""},
	{"a\nb", "@@ -2 +2 @@\n-b\n" + noNewline + "+b\n", "a\nb\n", ""},
	{"a\nb\n", "@@ -2 +2 @@\n-b\n+c\n" + noNewline, "a\nc", ""},
	{"a\nb", "@@ -1,2 +1,2 @@\n-a\n+c\n b\n" + noNewline, "c\nb", ""},
	{"a\r\n-- b\r\n", "@@ -2 +2 @@\n--- b\r\n+c\r\n", "a\r\nc\r\n", ""},
	{"new\na\n", "@@ -1 +1 @@\n-a\n+b\n", "new\nb\n", FitsShifted},
	{"a\n", "@@ -1 +1 @@\n-z\n+b\n", "a\n", DoesNotApply},
	{"a\n", "@@ -9,0 +10 @@\n+b\n", "a\n", DoesNotApply},
	{"a\nb\n", "@@ -1,2 +1,2 @@\n-a\n", "b\n", IsMalformed},
	// apply_patch.
	{"a\nb\n", "-a\n+c\n", "c\nb\n", ""},
	{"f\nx\ng\nx\n", "@@ g\n-x\n+y\n", "f\nx\ng\ny\n", ""},
	{"x\nx\n", "@@\n-x\n+y\n*** End of File\n", "x\ny\n", ""},
	{"a\n\nb\n", "@@\n a\n\n-b\n+c", "a\n\nc\n", ""},
	{"a\n", "@@\n+b\n", "a\nb\n", ""},
	{"a\nb\n", "@@ a\n+c\n", "a\nb\nc\n", IsAmbiguous},
	{"a\nb", "@@\n-a\n+c\n", "c\nb\n", MayEndLine},
	{"  a\nb\n", "@@\n a\n-b\n+c\n", "  a\nc\n", FitsLoosely},
	{"a\n", "@@ missing\n-a\n+b\n", "b\n", DoesNotApply},
	{"a\n", "nonsense\n", "a\n", IsMalformed},
}

func TestApply(t *testing.T) {
	for _, c := range patchCases {
		if got, trouble := Apply(c.text, c.patch); got != c.want || trouble != c.trouble {
			t.Errorf("%q with %q: got %q, %q; want %q, %q", c.text, c.patch, got, trouble, c.want, c.trouble)
		}
	}
}

// diff returns a unified diff with one hunk, for the lines between the common start and end.
func diff(before, after string) string {
	old, changed := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	start := 0
	for len(old) > 0 && len(changed) > 0 && old[0] == changed[0] {
		old, changed, start = old[1:], changed[1:], start+1
	}
	for len(old) > 0 && len(changed) > 0 && old[len(old)-1] == changed[len(changed)-1] {
		old, changed = old[:len(old)-1], changed[:len(changed)-1]
	}
	patch := fmt.Sprintf("@@ -%d,%d +%d,%d @@\n", start+min(len(old), 1), len(old), start+min(len(changed), 1), len(changed))
	for i, line := range slices.Concat(old, changed) {
		patch += map[bool]string{true: "-", false: "+"}[i < len(old)] + line
		if !strings.HasSuffix(line, "\n") {
			patch += "\n" + noNewline
		}
	}
	return patch
}

// FuzzApplyPatch takes its second text both as a patch, which must invent nothing, and as the goal
// of a diff, which must be reached exactly.
func FuzzApplyPatch(f *testing.F) {
	for _, c := range patchCases {
		f.Add(c.text, c.patch)
		f.Add(c.text, c.want)
	}
	f.Fuzz(func(t *testing.T, text, other string) {
		got, _ := Apply(text, other)
		if len(got) > len(text)+len(other)+2 {
			t.Errorf("%q with %q grew to %q", text, other, got)
		}
		if got, trouble := Apply(text, diff(text, other)); got != other || trouble != "" {
			t.Errorf("%q with %q: got %q, %q", text, diff(text, other), got, trouble)
		}
	})
}
