package picker

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"clew/format"
	"clew/outline/history"
	"clew/reader"
	"clew/reader/catalog"
	"clew/search"
	"clew/thread"
	"clew/thread/secrets"
)

func TestOpensOnTheProjectAndTabWidens(t *testing.T) {
	s := sit(t, demo, payments+"/gateway")
	s.lists("Add", "Find")
	s.shows("Request  Does anything else retry", "Reply    A busy refund", "Changed  refund/worker.go", "· retry-budget ·")
	s.keys("down", "tab").lists("Add", "Review", "Find", "Stop")
	s.shows("▌ Find the cause")
	sit(t, demo, "/elsewhere").lists("Add", "Review", "Find", "Stop")
}

func TestTitlesMatchAtOnceAndContentAfter(t *testing.T) {
	s := sit(t, demo, "")
	s.send("budget")
	s.lists("Add")
	s.settle()
	s.lists("Add", "Find")
	s.keys("down").shows("Match    #", "A retry budget: every charge")
	s.keys("^u", "dbl clcks").lists("Stop")
	s.keys("^u", "9e8043d").lists("Stop")
	s.keys("zzz").shows("No session matches.", "0 of 4")
}

func TestResultsOfAnOldQueryAreDropped(t *testing.T) {
	s := sit(t, demo, "")
	s.send("budget")
	s.workers.Wait()
	s.send("zzz")
	s.settle()
	s.lists()
}

func TestFiltersAndOrders(t *testing.T) {
	s := sit(t, demo, "", func(o *Options) {
		o.Touched = func(path, _ string) func(context.Context, *catalog.Session) bool {
			return history.Touched(history.Query{Paths: []string{path}, Screen: search.Screen, Warn: reader.Ignore})
		}
	})
	s.keys("^f", "t", "2").lists("Add", "Review", "Find")
	s.keys("^f", "b", "1").lists("Add")
	s.shows("last 7 days · branch retry-budget")
	s.keys("^f", "c", "^f", "s", "1").shows("─ all projects · claude-code ─", "4 sessions")
	s.keys("^f", "f", payments+"/refund/worker.go", "enter").lists("Add")
	s.keys("^f", "c", "down", "^s", "^f", "m").lists("Review")
	s.shows("★ Review")
	s.keys("^s").lists()
	s.keys("^f", "c", "^o", "^o").lists("Add", "Find", "Stop", "Review")
	s.keys("^o").lists("Add", "Find", "Review", "Stop")
	s.keys("^t").shows("Statistics of the 4 listed sessions", "Messages     16")
}

func TestReading(t *testing.T) {
	s := sit(t, demo, payments)
	s.keys("enter").shows("▌ user #1", "▸ Read gateway/client.go", "!file_path")
	s.keys("tab", "tab", "enter").shows("▌ ▾ Read gateway/client.go", "│ file_path: "+payments+"/gateway/client.go")
	s.keys("enter").shows("▌ ▸ Read gateway/client.go", "!file_path")
	s.keys("/", "--- FAIL", "enter").shows("▌ │ --- FAIL", "found in 1 event")
	s.keys("/", "whole tenths", "enter").shows("▌ Ten times 0.1")
	s.keys("/", "nowhere to be found", "enter").shows("this thread does not hold")
	s.keys("g", "]", "tab", "right").shows("› Find other retry loops", "List every loop")
	s.keys("esc").shows("▌ ▸ Agent @a3f9c27e51b84d06a")
	s.keys("right", "G", "p")
	if want := "c085cb640b26d0@a3f9c27e51b84d06a#4"; s.choice.Action != Print || s.choice.Address.String() != want {
		t.Errorf("chose %+v, want %s", s.choice, want)
	}
}

func TestEndWaitsForTheThread(t *testing.T) {
	s := sit(t, demo, payments)
	s.send("enter", "G")
	s.settle()
	s.shows("#22 of 22")
}

func TestMatchesAreVisitedInOrderAndRoundTheEnd(t *testing.T) {
	home := t.TempDir()
	write(t, home, id(1), "", "/p", "Start", "needle one\nhay\nneedle two", "hay", "NEEDLE three")
	s := sit(t, home, "").keys("needle", "enter")
	for _, step := range [][2]string{{"n", "needle two"}, {"n", "NEEDLE three"}, {"n", "needle one"}, {"N", "NEEDLE three"}, {"N", "needle two"}} {
		s.keys(step[0]).shows("▌ " + step[1])
	}
}

func TestForks(t *testing.T) {
	home := t.TempDir()
	write(t, home, id(1), "", "/p", "Parent", "shared words")
	write(t, home, id(2), id(1), "/p", "Parent", "shared words", "Onward")
	write(t, home, id(3), id(3), "/p", "Alone")
	s := sit(t, home, "")
	s.keys("shared").lists("Parent", "Parent")
	s.keys("^l").shows("forks and continuations", "▌ └ fork: Parent")
	s.keys("esc", "^u", "alone", "^l").shows("No fork or continuation")
}

func TestCopy(t *testing.T) {
	home, prompt := t.TempDir(), "A long\nprompt"+strings.Repeat(" word", 100)
	write(t, home, id(1), "", "/my project", prompt)
	s := sit(t, home, "")
	for key, want := range map[string]string{"i": thread.HexID(id(1)), "n": id(1), "p": prompt, "r": "cd '/my project' && claude --resume " + id(1)} {
		s.keys("^y").send(key)
		s.workers.Wait()
		if s.command == nil {
			s.Update(<-s.inbox)
		}
		if got := fmt.Sprint(s.command()); got != want {
			t.Errorf("%s copies %q, want %q", key, got, want)
		}
		s.settle()
	}
}

func TestNothingStartsThatCannot(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	s := sit(t, demo, "")
	s.keys("^r").shows("cannot be entered")
	printing := sit(t, demo, "", func(o *Options) { o.Print = true })
	printing.keys("^r").shows("no agent is started")
	printing.keys("down", "enter", "down", "enter")
	if s.choice.Action != Cancel || printing.choice.Address.Session != "e5469a01380a74" {
		t.Errorf("chose %+v and %+v", s.choice, printing.choice)
	}
}

func TestEmptyStore(t *testing.T) {
	s := sit(t, t.TempDir(), "").keys("enter", "^y", "^s", "^r", "^l", "down", "tab", "x", "^u")
	s.shows("0 sessions", strings.Join(strings.Fields(s.Catalog.Emptiness())[:3], " "))
}

func TestAQuestionRanksByMeaning(t *testing.T) {
	home := t.TempDir()
	write(t, home, id(1), "", "/p", "Harbour", "the buoys were painted")
	write(t, home, id(2), "", "/p", "Orchard", "the trees were pruned")
	s := sit(t, home, "")
	s.keys("painting a buoy").shows("Begin with ~")
	s.keys("^u", "~painting a buoy").shows("Harbour", "!Orchard")
}

func TestRedact(t *testing.T) {
	home, secret := t.TempDir(), "ghp_"+strings.Repeat("a1B2", 9)
	write(t, home, id(1), "", "/p", "Start", "the needle is "+secret)
	s := sit(t, home, "", func(o *Options) { o.Catalog.Redact = true })
	for _, key := range []string{"down", "needle", "enter"} {
		s.keys(key).shows(secrets.Redacted, "!a1B2a1B2")
	}
}

// Whatever is pressed, at any size, the screen fits and holds no control but the picker's own styles.
func TestHostileTextStaysTextAndFits(t *testing.T) {
	const hostile = "a \x1b]52;c;eA==\a\x1b[2J\x1b[8m\r\u009b\u202e\t日本語のタイトル👩‍👩‍👧e\u0301 "
	home := t.TempDir()
	write(t, home, id(1), "", "/"+hostile, hostile, strings.Repeat(hostile, 40), strings.Repeat("語", 300))
	write(t, home, id(2), id(1), "/p", hostile+"b", "")
	if err := os.CopyFS(home, os.DirFS(demo)); err != nil {
		t.Fatal(err)
	}
	ownStyles := regexp.MustCompile("\x1b\\[(1|2|3[1236]|1;3[56]|1;4;33)?m")
	keys := strings.Fields("enter enter right down down tab ^y ^f ^l ^t ^o ^u backspace b t 1 ? / n N G g ] [ q a 語")
	random, s := rand.New(rand.NewPCG(1, 2)), sit(t, home, "")
	for step := range 180 {
		if step%20 == 0 {
			s.screens = s.screens[:1]
			s.keys("^f", "c", "^u")
			s.list.cursor = step / 20 % len(s.list.shown)
		}
		size := [][2]int{{80, 24}, {80, 24}, {150, 40}, {41, 15}, {9, 4}, {1, 1}}[random.IntN(6)]
		s.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
		key := keys[random.IntN(len(keys))]
		lines := strings.Split(ownStyles.ReplaceAllString(s.keys(key).View().Content, ""), "\n")
		for _, text := range lines {
			if len(lines) != size[1] || format.Width(text) > size[0] || strings.ContainsFunc(text, unicode.IsControl) || strings.Contains(text, "\u202e") {
				t.Fatalf("step %d, %s at %v: %d lines, with %q", step, key, size, len(lines), text)
			}
		}
	}
}

func TestWrapLosesNothingAndMarksAcrossLines(t *testing.T) {
	lines := wrap("one two three 日本語日本語", 8, plain, literal("TWO three"))
	want := []string{"one " + matched.on("two"), matched.on("three"), "日本語日", "本語"}
	if got := texts(lines); fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) || !lines[0].match || lines[1].match {
		t.Errorf("got %+v, want %q", lines, want)
	}
}

func TestTheManualShowsARealScreen(t *testing.T) {
	page, err := os.ReadFile("../../../docs/picker.md")
	if err != nil {
		t.Fatal(err)
	}
	s := sit(t, demo, "")
	s.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	screen := regexp.MustCompile(" +(\n|$)").ReplaceAllString(s.screen(), "$1")
	if !strings.Contains(strings.ReplaceAll(string(page), "\r", ""), screen) {
		t.Errorf("docs/picker.md does not show\n%s", screen)
	}
}
