package main

import (
	"strings"
	"testing"
)

func TestReadASection(t *testing.T) {
	const plan = "# Plan\nIntro.\n## Steps\nOne.\n```sh\n# no heading\n```\n### Later steps\nTwo & <three>.\n## Risks\nFew.\n"
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/shop")
	s.prompt("Summary:\r\n1. Request:\r\n   A cart.\r\n2. **Pending tasks:**\r\n   The total.\r\n3. Next:\r\n   Tests.")
	s.call("ExitPlanMode", object{"plan": plan})("Approved:\n"+plan, false)
	s.call("Read", object{"file_path": "/work/shop/spec.md"})("     1→# Spec\n     2→## Limits\n     3→Ten.\n     4→## More risks\n     5→None.", false)
	s.reply("## Long\n" + strings.Repeat("lazy words ", 400) + "\n## End\nBye.")
	for _, c := range []struct {
		ref, heading, want string
		status             int
	}{
		{"#2", "steps", "<input>\n## Steps\nOne.\n```sh\n# no heading\n```\n### Later steps\nTwo & <three>.\n</input>", 0},
		{"#2", "## Later…", "<input>\n### Later steps\nTwo & <three>.\n</input>", 0},
		{"#1", "Pending tasks", ">\n2. **Pending tasks:**\n   The total.\n</user>", 0},
		{"#3", "Limits", "<result>\n     2→## Limits\n     3→Ten.\n</result>", 0},
		{"", "Risks", "<input>\n## Risks\nFew.\n</input>", 0},
		{"#2", "no heading", "Its headings:\n  Plan\n  Steps\n  Later steps\n  Risks\n", 4},
		{"", "nonesuch", `No event has a section "nonesuch".`, 4},
	} {
		got := clewIn(home, "read", s.hexID()+c.ref, "--section", c.heading)
		if got.status != c.status || !strings.Contains(got.stdout+got.stderr, c.want) {
			t.Errorf("%s %s: %+v", c.ref, c.heading, got)
		}
	}
	paged := followAll(t, home, 400, []string{"read", s.hexID(), "--section", "Long", "--tokens", "400"})
	if strings.Count(paged, "z") != 400 || strings.Contains(paged, "Bye") {
		t.Errorf("in pages:\n%s", paged)
	}
}
