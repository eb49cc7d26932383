package main

import (
	"os"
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
		if got.status != exitNothing || strings.Contains(got.stderr, "--errors") != advised || strings.Contains(got.stderr, "`clew fix ") != advised {
			t.Errorf("%s: %+v", query, got)
		}
		if advised && clewIn(home, "search", "--all", query, "--errors").status != exitDone {
			t.Errorf("--errors does not find %s", query)
		}
	}
}

func TestASearchDoesNotWarnOfOneSessionAmongOthers(t *testing.T) {
	home := t.TempDir()
	whole, broken := newTranscript(t, home, 1, "/work/shop"), newTranscript(t, home, 2, "/work/shop")
	whole.prompt("Ring the bell twice.")
	broken.prompt("Ring the bell once.")
	succeed(t, os.WriteFile(broken.path, []byte(readFile(t, broken.path)+`{"type":"assistant","uu`), 0o600))
	for line, warns := range map[string]bool{"bell": false, "twice": false, "once": true, "bell -f json": true} {
		got := clewIn(home, strings.Fields("search --all "+line)...)
		if got.status != exitDone || strings.Contains(got.stderr, "the last line is incomplete") != warns {
			t.Errorf("%s: %+v", line, got)
		}
	}
	unreadable := newTranscript(t, home, 3, "/work/shop").path + ".zst"
	succeed(t, os.WriteFile(unreadable, []byte("\x28\xb5\x2f\xfd and no more of a packed file"), 0o600))
	for line, warns := range map[string]bool{"--all": true, "--session twice": false} {
		if got := clewIn(home, strings.Fields("search bell "+line)...); got.status != exitDone || (got.stderr != "") != warns {
			t.Errorf("%s: %+v", line, got)
		}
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
