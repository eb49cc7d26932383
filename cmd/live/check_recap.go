//go:build live

package main

import "strings"

const (
	recapHeading = "# Recap of "
	recapEnd     = "## More"
	skillWords   = "Look up what was said" // begin its description
)

// checkRecap compacts a session in the terminal, first by hand and then by filling its context.
func (s *suite) checkRecap() {
	err := s.openTerminal()
	defer closeTerminal()
	var session []*turn
	talk := func(prompt string, replies ...*reply) *turn {
		t := s.model.script(prompt, replies...)
		if err == nil {
			session = append(session, t)
			err = converse(t)
		}
		return t
	}
	failing := s.runs("echo 'no rule for medlar' >&2; sh -c 'exit 3'")
	failing.text, failing.call.exitCode = "I will try the rule first.", 3
	first := talk("Größe & <b>日本語</b>: never touch quince.ini, is that clear?", failing, says(prose(9000)))
	plain := talk("Now prune the sloes.", s.runs("echo pruned"), says("Pruned:\n\n- \"one\"\n- two \\ three"))
	if err == nil {
		err = s.compactByHand()
	}
	manual := talk("Carry on after the break.", s.runs("echo on"), says(prose(8000)))
	filling := s.runs("echo full")
	filling.tokens = s.client.fullContext
	automatic := talk("Audit everything for loquats.",
		s.runs("echo first"), filling, s.runs("sleep 3"), s.runs("echo later"), says("Audited."))
	s.sessions = append(s.sessions, session)
	if !s.check(ofRecap, "the session ran", err == nil, err) {
		return
	}

	heading := recapHeading + hexID(first)
	s.check(ofSetup, "the model is told of the skill",
		holdsAny(first.replies[0].request, skillWords, "skills/clew/SKILL.md"), "")
	s.check(ofRecap, "there is none before a compaction", lastRecap(plain.replies[1]) == "", lastRecap(plain.replies[1]))
	recap := lastRecap(manual.replies[0])
	s.check(ofRecap, "it comes whole after "+s.client.compact, holdsAll(recap, heading, "quince", "medlar", "sloes", recapEnd), recap)
	times := strings.Count(manual.replies[1].request, recapHeading)
	s.check(ofRecap, "it comes once", times == 1, times)
	recap = lastRecap(automatic.replies[len(automatic.replies)-1])
	s.check(ofRecap, "a new one comes after an automatic compaction", holdsAll(recap, heading, "quince", "loquats", recapEnd), recap)
	s.check(ofRecap, "it repeats no summary", recap != "" && !holdsAny(recap, summaryText), recap)
}

// lastRecap returns the last recap in the request that a reply answered, or "".
func lastRecap(r *reply) string {
	at := strings.LastIndex(r.request, recapHeading)
	if at < 0 {
		return ""
	}
	recap, _, whole := strings.Cut(r.request[at:], recapEnd)
	if whole {
		recap += recapEnd
	}
	return recap
}
