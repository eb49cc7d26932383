//go:build live

package main

import (
	"fmt"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

// checkReading compares what clew reads of each session with what was said and run in it.
func (s *suite) checkReading() {
	listed := clew("sessions", "--all").Get("sessions.#.firstPrompt")
	s.check(ofReading, "each session is listed once", len(listed.Array()) == len(s.sessions), listed)
	for _, session := range s.sessions {
		if len(session) == 0 {
			continue
		}
		events := clew("read", hexID(session[0]), "--tokens", "0").Get("events")
		difference := cmp.Diff(scripted(session), readBack(events))
		s.check(ofReading, fmt.Sprintf("the session %q is as scripted", session[0].prompt), difference == "", difference)
		if len(session) > 1 {
			compactions := events.Get(`#(kind=="compaction")#.text`)
			both := len(compactions.Array()) == 2 && strings.Count(compactions.Raw, summaryText) == 2
			s.check(ofReading, "it has its two compactions", both, compactions)
		}
	}
	deep := clew("doctor", "--deep").Get(fmt.Sprintf("sources.#(source==%q).deep", s.client.source))
	clean := deep.Get("events").Int() > 0 && deep.Get("damagedLines").Int() == 0 && len(deep.Get("unknownTypes").Map()) == 0
	s.check(ofReading, "no record is unknown or damaged", clean, deep)
}

// scripted returns a line for each prompt, reply and call.
func scripted(session []*turn) (lines []string) {
	for _, t := range session {
		lines = append(lines, "user: "+t.prompt)
		for _, r := range t.replies {
			if r.text != "" {
				lines = append(lines, "assistant: "+r.text)
			}
			if r.call != nil {
				lines = append(lines, callLine(r.call.command, r.call.args, r.call.exitCode, true))
			}
		}
	}
	return lines
}

// readBack returns the same lines for the events of `clew read`.
func readBack(events gjson.Result) (lines []string) {
	for _, event := range events.Array() {
		switch event.Get("kind").Str {
		case "message":
			lines = append(lines, event.Get("role").Str+": "+event.Get("text").Str)
		case "tool":
			command := event.Get("input.command").Str + event.Get("input.cmd").Str
			result := event.Get("result")
			lines = append(lines, callLine(command, event.Get("input").Value(), int(result.Get("exitCode").Int()), result.IsObject()))
		}
	}
	return lines
}

// callLine shows a shell call by its command, and any other by its arguments.
func callLine(command string, args any, exitCode int, answered bool) string {
	if command == "" {
		command = encode(args)
	}
	if !strings.Contains(command, "exit") {
		exitCode = 0 // clew's own status is checked by its output
	}
	return fmt.Sprintf("call: %q, exit %d, answered %t", command, exitCode, answered)
}
