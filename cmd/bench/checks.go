package main

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/cmd/bench/corpus"
)

// A check says what is wrong with a command's output. The answers come from the generator.
type check func(output string) error

var (
	hexIDs  = regexp.MustCompile(`\b[0-9a-f]{14}\b`)
	address = regexp.MustCompile(`^[0-9a-f]{14}(@\S+)?#\d+ `)
)

// judge checks a run. Like grep, a command may exit with 1 if it prints nothing.
func (c command) judge(r result) error {
	if r.Status != 0 && (r.Status != 1 || r.stdout != "") {
		return fmt.Errorf("%s exited with %d: %.200q", c.args[0], r.Status, r.Stderr)
	}
	if c.check == nil {
		return nil
	}
	return c.check(r.stdout)
}

func expect[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%v %s, want %v", got, what, want)
	}
	return nil
}

// prints wants the first words of a text, however the output spaces them.
func prints(text string) check {
	words := strings.Fields(text)
	want := strings.Join(words[:min(len(words), 4)], " ")
	return func(output string) error {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), want) {
			return fmt.Errorf("the output lacks %q", want)
		}
		return nil
	}
}

// repeats wants a text n times.
func repeats(text string, n int) check {
	return func(output string) error { return expect("times "+text, strings.Count(output, text), n) }
}

// endsWithReply wants an outline whose last row is the session's last reply.
func endsWithReply(s corpus.Summary) check {
	return func(output string) error {
		output = strings.TrimSpace(output)
		start, _, _ := strings.Cut(s.LastText, "\n")
		return prints(fmt.Sprintf("assistant %.30s", start))(output[strings.LastIndexByte(output, '\n')+1:])
	}
}

// hits wants n lines, each of them a different event that holds the query.
func hits(query string, n int) check {
	return func(output string) error {
		seen := map[string]bool{}
		for line := range strings.Lines(output) {
			at := address.FindString(line)
			if at == "" || seen[at] || !strings.Contains(strings.ToLower(line), strings.ToLower(query)) {
				return fmt.Errorf("%.80q is not a new hit", line)
			}
			seen[at] = true
		}
		return expect("hits", len(seen), n)
	}
}

// lists wants n sessions named by their Hex IDs, all of them among those with the given native ids.
func lists(n int, among ...string) check {
	return func(output string) error {
		named := slices.Compact(slices.Sorted(slices.Values(hexIDs.FindAllString(output, -1))))
		for _, id := range named {
			if among != nil && !slices.ContainsFunc(among, func(native string) bool { return hexID(native) == id }) {
				return fmt.Errorf("session %s does not belong in the output", id)
			}
		}
		return expect("sessions", len(named), n)
	}
}

func hexID(native string) string {
	sum := sha256.Sum256([]byte(native))
	return hex.EncodeToString(sum[:7])
}

// counts wants a number at a path of JSON output.
func counts(path string, n int) check {
	return func(output string) error { return expect("at "+path, int(gjson.Get(output, path).Int()), n) }
}

// outlines wants a JSON outline with all the events of a session.
func outlines(s corpus.Summary) check {
	kind := func(name string, n int) check { return counts(`events.#(kind=="`+name+`")#|#`, n) }
	return all(kind("message", s.Messages), kind("tool", s.Tools), kind("compaction", s.Compactions))
}

func all(checks ...check) check {
	return func(output string) error {
		for _, c := range checks {
			if err := c(output); err != nil {
				return err
			}
		}
		return nil
	}
}
