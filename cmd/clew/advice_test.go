package main

import (
	"strings"
	"testing"
)

func TestBareWordsAreOnePhrase(t *testing.T) {
	home := demoHome(t)
	quoted, bare := clewIn(home, "search", "--all", "a retry budget"), clewIn(home, "search", "--all", "a", "retry budget")
	if bare != quoted || bare.status != exitDone {
		t.Errorf("got %+v, want %+v", bare, quoted)
	}
}

func TestASearchForAnErrorAdvisesWhereToFindIt(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/shop")
	s.prompt("Start it.")
	s.call("Bash", object{"command": "serve"})("Exit code 1\nlisten EADDRINUSE: connection refused", true)
	for query, advised := range map[string]bool{"EADDRINUSE": true, "connection refused": true, "default colours": false} {
		got := clewIn(home, "search", "--all", query)
		if got.status != exitNothing || strings.Contains(got.stderr, "--errors") != advised {
			t.Errorf("%s: %+v", query, got)
		}
		if advised && clewIn(home, "search", "--all", query, "--errors").status != exitDone {
			t.Errorf("--errors does not find %s", query)
		}
	}
}

func TestASearchWithHitsDoesNotWarnOfOtherSessions(t *testing.T) {
	home := t.TempDir()
	newTranscript(t, home, 1, "/work/shop").prompt("Ring the bell.")
	newTranscript(t, home, 2, "/work/shop").line(object{"type": "novel", "uuid": "1", "text": "bell whistle"})
	if got := clewIn(home, "search", "--all", "bell", "-f", "json"); got.status != exitDone || strings.Contains(got.stdout, "warnings") || got.stderr != "" {
		t.Errorf("with a hit: %+v", got)
	}
	if got := clewIn(home, "search", "--all", "whistle", "-f", "json"); !strings.Contains(got.stdout, "not_understood") {
		t.Errorf("with none: %+v", got)
	}
}

func TestTitlesThatHoldAWordComeFirst(t *testing.T) {
	home := t.TempDir()
	best := []string{
		"Z: test the cart",
		"Y: after a long opening that fills the column, a test",
		"X: the latest prices",
		"A: a tempest in the cart",
	}
	for i, title := range best {
		newTranscript(t, home, i+1, "/work/shop").prompt(title)
	}
	for order, want := range map[string]string{"": "ZYXA", "--sort title": "XYZA"} {
		got := ""
		for line := range strings.Lines(clewIn(home, strings.Fields("sessions --all test "+order)...).stdout) {
			if before, _, isRow := strings.Cut(line, ": "); isRow {
				got += before[len(before)-1:]
			}
		}
		if got != want {
			t.Errorf("sessions test %s lists %s, want %s", order, got, want)
		}
	}
}
