package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"clew/outline/budget"
)

// numberedText returns n characters that occur nowhere else in the session, so that a test can
// tell how often each was printed wherever a budget cuts them.
func numberedText(next *rune, n int) string {
	var text strings.Builder
	for i := range n {
		text.WriteRune(*next)
		if i%60 == 59 {
			text.WriteString(" and so on\n")
		}
		*next++
	}
	return strings.TrimSpace(text.String())
}

const firstNumbered = 0x20000

func randomSession(t *testing.T, random *rand.Rand) (home string, s *transcript) {
	home, next := t.TempDir(), rune(firstNumbered)
	s = newTranscript(t, home, 1, "/work/shop")
	text := func() string { return numberedText(&next, 1+random.IntN([]int{10, 60, 900}[random.IntN(3)])) }
	s.prompt("Begin.")
	for range 8 {
		switch random.IntN(3) {
		case 0:
			s.prompt(text())
		case 1:
			s.reply(text())
		default:
			s.call("Write", object{"file_path": "/work/shop/a.txt", "content": text()})(text(), false)
		}
	}
	return home, s
}

var continuation = regexp.MustCompile(`(?:… continue with: |"next": ?"|Continue with: )clew ([^"\n]*)`)

// clewWithin runs a command that must succeed within a budget.
func clewWithin(t *testing.T, home string, tokens int, args []string) outcome {
	t.Helper()
	got := clewIn(home, args...)
	if cost := budget.Cost(got.stdout); got.status != 0 || cost > tokens {
		t.Fatalf("%q: status %d, %d tokens: %s%s", args, got.status, cost, got.stdout, got.stderr)
	}
	if slices.Contains(args, "json") && !json.Valid([]byte(got.stdout)) {
		t.Fatalf("%q is not JSON: %s", args, got.stdout)
	}
	return got
}

// followAll runs a command and each that an output names, and returns all that they print.
func followAll(t *testing.T, home string, tokens int, args []string) string {
	t.Helper()
	got := clewWithin(t, home, tokens, args)
	var named []string
	all := got.stdout
	for _, match := range continuation.FindAllStringSubmatch(got.stdout+got.stderr, -1) {
		if !slices.Contains(named, match[1]) {
			named = append(named, match[1])
			all += followAll(t, home, tokens, strings.Fields(match[1]))
		}
	}
	return all
}

func numbered(output string) []rune {
	runes := slices.DeleteFunc([]rune(output), func(r rune) bool { return r < firstNumbered })
	slices.Sort(runes)
	return runes
}

func TestFollowingABudgetYieldsEverythingOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 3 {
		home, s := randomSession(t, random)
		for _, form := range []string{"text", "json", "ndjson"} {
			for _, command := range []string{"read --results", "read --results --last 5", "read --results --first 5", "read --entry 2", "read --entry 5 --context 2 --results"} {
				tokens := []int{300, 450, 1000, 2500}[random.IntN(4)]
				args := append(strings.Fields(command), s.hexID(), "--format", form)
				want := numbered(clewIn(home, args...).stdout)
				if got := numbered(followAll(t, home, tokens, append(args, "--tokens", strconv.Itoa(tokens)))); !slices.Equal(got, want) {
					t.Errorf("%q in pages of %d: %d characters, want %d", args, tokens, len(got), len(want))
				}
			}
		}
	}
}

// The first page is a short message. Later ones need room for a call with a long name, and for the
// rest of it as well as the rest of the thread.
func TestAContinuationFitsTheBudgetThatPrintedIt(t *testing.T) {
	home, next := t.TempDir(), rune(firstNumbered)
	s := newTranscript(t, home, 1, "/work/shop")
	s.prompt("Go on.")
	for range 3 {
		s.call("mcp__tracker__create_issue", object{"body": "Go " + numberedText(&next, 30)})(numberedText(&next, 130), false)
	}
	s.reply("Go.")
	for _, command := range []string{
		"read ID --first 100 --kind message,tool --thinking", "read ID --last 100 --kind message,tool --thinking",
		"search Go --session ID --in messages,tools --abandoned --subagents",
	} {
		for _, form := range []string{"json", "text"} {
			args := strings.Fields(strings.Replace(command, "ID", s.hexID(), 1) + " --format " + form)
			got := followAll(t, home, 300, append(args, "--tokens", "300"))
			seen, want := numbered(got), int(next-firstNumbered)
			if args[0] == "read" && form == "json" && (len(seen) != want || len(slices.Compact(seen)) != want) {
				t.Errorf("%s: %d characters, want each of %d once", args, len(seen), want)
			}
		}
	}
}

func TestOutlinePagesHoldEachRowOnce(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/shop")
	for i := range 30 {
		s.prompt(strings.Repeat(fmt.Sprint("Step ", i, " 重试 "), i+1))
	}
	row := regexp.MustCompile(`(?m)^#(\d+) |"ref": ?(\d+),\s*"kind"`)
	for _, form := range []string{"text", "json", "ndjson"} {
		for _, tokens := range []int{300, 1200} {
			var refs []int
			for _, match := range row.FindAllStringSubmatch(followAll(t, home, tokens, []string{"outline", s.hexID(), "--last", "25", "-f", form, "-t", strconv.Itoa(tokens)}), -1) {
				ref, _ := strconv.Atoi(match[1] + match[2])
				refs = append(refs, ref)
			}
			slices.Sort(refs)
			if len(refs) != 25 || len(slices.Compact(refs)) != 25 || refs[0] != 6 {
				t.Errorf("%s in pages of %d: rows %v", form, tokens, refs)
			}
		}
	}
}

func TestAnOversizedCallKeepsTheEndsOfItsResult(t *testing.T) {
	home := t.TempDir()
	s := newTranscript(t, home, 1, "/work/shop")
	s.prompt("Test it.")
	s.call("Bash", object{"command": strings.Repeat("input ", 3000)})("HEAD "+strings.Repeat("output ", 3000)+"TAIL", true)
	out := clewIn(home, "read", s.hexID()+"#2", "--tokens", "1000").stdout
	if !strings.Contains(out, "HEAD output") || !strings.Contains(out, "output TAIL") || strings.Count(out, "output") < 3*strings.Count(out, "input") {
		t.Errorf("got %s", out)
	}
}
