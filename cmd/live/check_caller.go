//go:build live

package main

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
)

// An inquiry is a turn in which the model asks clew which session it is in.
type inquiry struct {
	*turn
	first                  *reply
	shellRecap, mcpRecap   *reply
	shellSearch, mcpSearch *reply
	longOutput             *reply
}

// inquire scripts one. Its last reply waits for end, so that the session stays open.
func (s *suite) inquire(fruit string, end chan struct{}) inquiry {
	q := inquiry{
		first:       s.runs("true"),
		shellRecap:  s.runsClew("recap"),
		mcpRecap:    s.calls("recap", object{}),
		shellSearch: s.runsClew("search " + fruit),
		mcpSearch:   s.calls("search", object{"query": fruit}),
		longOutput:  s.runsClew("read --role assistant"),
	}
	q.first.text = prose(60_000)
	replies := []*reply{q.first}
	if s.client.loadMCP != nil {
		load := *s.client.loadMCP
		replies = append(replies, &reply{call: &load})
	}
	last := &reply{text: "That is all.", asked: make(chan struct{}), after: end}
	// The shell comes first: Gemini CLI refuses a command with words that it saw in an MCP result.
	replies = append(replies, q.shellRecap, q.shellSearch, q.longOutput, q.mcpRecap, q.mcpSearch, last)
	q.turn = s.model.script("Tell me about the "+fruit+" trees.", replies...)
	s.sessions = append(s.sessions, []*turn{q.turn})
	return q
}

// checkCaller has two sessions of one project open, which take turns at asking, so that neither
// is the newest for long.
func (s *suite) checkCaller() {
	end := make(chan struct{})
	a, b := s.inquire("apricot", end), s.inquire("bilberry", end)
	// Each reply waits until the other session has moved on.
	for i := range len(a.replies) - 1 {
		a.replies[i].asked, b.replies[i].asked = make(chan struct{}), make(chan struct{})
	}
	for i := range len(a.replies) - 1 {
		a.replies[i].after, b.replies[i].after = b.replies[i].asked, a.replies[i+1].asked
	}
	exits := make(chan error, 2)
	go func() { exits <- s.runOnce(a.turn) }()
	eventually(func() bool { return isClosed(a.first.asked) || len(exits) > 0 })
	go func() { exits <- s.runOnce(b.turn) }()
	eventually(func() bool { return isClosed(b.replies[len(b.replies)-1].asked) || len(exits) > 0 })
	close(end)
	if err := errors.Join(<-exits, <-exits); !s.check(ofShell, "two sessions ran at once", err == nil, err) {
		return
	}
	s.checkInquiry(a, hexID(a.turn), hexID(b.turn))
	s.checkInquiry(b, hexID(b.turn), hexID(a.turn))
}

func (s *suite) checkInquiry(q inquiry, own, other string) {
	for _, way := range []struct{ column, recap, search string }{
		{ofShell, q.shellRecap.call.result, q.shellSearch.call.result},
		{ofMCP, q.mcpRecap.call.result, q.mcpSearch.call.result},
	} {
		if s.client.assumes {
			s.check(way.column, "recap says what it assumed, and names both sessions",
				holdsAll(way.recap, "assumed", own, other), way.recap)
			s.check(way.column, "so does search", holdsAll(way.search, "assumed", own, other), way.search)
			continue
		}
		isOwn := strings.Contains(way.recap, recapHeading+own) && !holdsAny(way.recap, other, "assumed")
		s.check(way.column, "recap is of the calling session", isOwn, way.recap)
		s.check(way.column, "search leaves out its own question",
			holdsAll(way.search, "No match") && !holdsAny(way.search, q.prompt), way.search)
	}
	long := q.longOutput.call.result
	arrived := holdsAll(long, q.first.text[:100], "Cut to") &&
		!holdsAny(strings.ToLower(long), "saved to", "output too large", "tokens truncated")
	s.check(ofShell, "a long output is bounded, and arrives whole", arrived, long[max(len(long)-1000, 0):])
}

// checkSubagent has a subagent ask for its recap, which must not hold its parent's orders.
func (s *suite) checkSubagent() {
	const task = "Count the persimmons."
	shell, mcp := s.runsClew("recap"), s.calls("recap", object{})
	last, report := says("Delegated."), says("Counted.")
	parent := s.model.script("Delegate, then deploy the feijoa service.", &reply{call: s.client.subagent(task)}, last)
	s.model.script(task, shell, mcp, report)
	if s.client.detaches { // the parent waits for the calls, and ends before a report would wake it again
		report.asked = make(chan struct{})
		last.after, report.after = report.asked, make(chan struct{})
	}
	s.sessions = append(s.sessions, []*turn{parent})
	if err := s.runOnce(parent); !s.check(ofSubagent, "it ran", err == nil, err) {
		return
	}
	for way, recap := range map[string]string{"the shell": shell.call.result, "MCP": mcp.call.result} {
		_, recap, _ = strings.Cut(recap, recapHeading)
		_, body, _ := strings.Cut(recap, "\n") // the heading may name the parent
		s.check(ofSubagent, "its recap through "+way+" is its own", holdsAll(body, task) && !holdsAny(body, "feijoa"), recap)
	}
}

// prose returns about that many bytes of text which costs few tokens, and in which no client sees a loop.
func prose(size int) string {
	words := strings.Fields("a an the of in on to we it is was and or but so old new ripe tree leaf root bark rain sun wind soil")
	random := rand.New(rand.NewPCG(1, uint64(size)))
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(words[random.IntN(len(words))] + " ")
	}
	return text.String() + "end."
}

func holdsAll(text string, parts ...string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

func holdsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
