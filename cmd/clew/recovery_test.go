package main

import (
	"strings"
	"testing"
)

func TestUnderABudgetPromptsOutrankSummaries(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/quay")
	s.prompt("Write the tables")
	s.line(object{"type": "user", "uuid": "summary", "isCompactSummary": true, "message": object{"role": "user", "content": strings.Repeat("ebb and flow ", 900)}})
	s.prompt("Now the almanac")
	first := clewIn(home, "read", s.hexID(), "--role", "user", "--tokens", "900").stdout
	if !strings.Contains(first, "Now the almanac") || !strings.Contains(first, "<compaction") {
		t.Errorf("the first page:\n%s", first)
	}
	if words := clewIn(home, "read", s.hexID(), "--role", "user", "--no-compactions").stdout; strings.Contains(words, "ebb") {
		t.Errorf("--no-compactions:\n%s", words)
	}
}

func TestARecapFollowsAListThatIsKeptItemByItem(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/quay")
	s.prompt("Write the tables for the harbour")
	create := func(id, subject string) {
		s.call("TaskCreate", object{"subject": subject})("Task #"+id+" created successfully: "+subject, false)
	}
	update := func(id, status string) {
		s.call("TaskUpdate", object{"taskId": id, "status": status})("Updated", false)
	}
	create("1", "An earlier list")
	update("1", "completed")
	create("2", "Read the almanac")
	create("3", "Ask the pilot")
	create("4", "Print the tides")
	update("2", "completed")
	update("3", "deleted")
	update("4", "in_progress")
	if got := clewIn(home, "recap", s.hexID()).stdout; !strings.Contains(got, "- Doing: #9 Print the tides (1/2 done)") {
		t.Errorf("the recap:\n%s", got)
	}
}
