package corpus

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// The words that a shaped store holds in known places.
const (
	Marker    = "quokka lantern" // in the last reply of the newest session, and of each subagent
	Commonest = "tenant budget"  // in Shape.Hits prompts
	Absent    = "zeppelin walrus"
	Edited    = "/home/dev/work/service-00/main.go" // edited in each of Shape.Turns
)

// A Shape says how much of each thing a small Claude Code store has, so that one can grow alone.
// All but Sessions are in its newest session, after one plain turn.
type Shape struct {
	Sessions    int // besides the newest, of one turn each
	Turns       int // of four events each
	Subagents   int
	Rewinds     int
	Compactions int
	Hits        int
	LineBytes   int // of one prompt, which is event #5
}

// Shaped writes a store below home, and describes its newest session.
func (g *Generator) Shaped(home string, shape Shape) (*Summary, error) {
	g.needles = nil
	for i := range shape.Sessions {
		s := g.newSession(1+i%40, epoch.Add(time.Duration(i)*time.Minute))
		if err := s.save(home, s.shortTurn); err != nil {
			return nil, err
		}
	}
	s := g.newSession(0, epoch.AddDate(0, 10, 0))
	var subagentErr error
	err := s.save(home, func() {
		s.shortTurn()
		s.fill(shape)
		for i := 0; i < shape.Subagents && subagentErr == nil; i++ {
			subagentErr = s.spawn(home)
		}
		s.exchange(s.prose(1), Marker)
	})
	return &s.Summary, errors.Join(err, subagentErr)
}

func (s *session) fill(shape Shape) {
	if shape.LineBytes > 0 {
		var pasted strings.Builder
		for pasted.Len() < shape.LineBytes {
			pasted.WriteString(s.prose(4) + "\n")
		}
		s.exchange(pasted.String(), s.prose(1))
	}
	for range shape.Turns {
		s.shortTurn()
	}
	for i := range shape.Rewinds {
		s.rewind(s.shortTurn)
		if i%2 == 1 { // two tries from each point
			s.shortTurn()
		}
	}
	for range shape.Compactions {
		s.compact()
		s.shortTurn()
	}
	for range shape.Hits {
		s.exchange(s.prose(1)+" "+Commonest, s.prose(1))
	}
}

func (s *session) exchange(prompt, reply string) {
	s.prompt(prompt)
	s.reply(s.messageID(), reply)
	s.Messages += 2
	s.LastText = reply
}

// shortTurn writes four events: a prompt, a command, an edit and a reply.
func (s *session) shortTurn() {
	s.prompt(s.said(2))
	s.use(shellCall("go test ./...", s.prose(1), s.excerpt(s.source(), 10)))
	s.use(call{
		name: "Edit", input: `{"file_path":` + s.touch("main.go") + `,"old_string":` + quote(s.prose(1)) + `,"new_string":` + quote(s.prose(1)) + `}`,
		content: `"The file has been updated."`, detail: `{}`,
	})
	s.reply(s.messageID(), s.said(2))
}

// use writes a call and its result, and returns the call's id.
func (s *session) use(c call) string {
	c.id = "toolu_" + s.token(24)
	s.call(s.messageID(), &c)
	s.result(&c)
	return c.id
}

// spawn writes a call that starts a subagent, and the subagent's two files.
func (s *session) spawn(home string) error {
	child := &session{Generator: s.Generator, lines: lines{at: s.at}, cwd: s.cwd, agent: fmt.Sprintf("a%016x", s.rng.Uint64())}
	name := filepath.Join(strings.TrimSuffix(s.Path, ".jsonl"), "subagents", "agent-"+child.agent)
	child.ID, child.Path = s.ID, name+".jsonl"
	callID := s.use(call{
		name: "Agent", input: `{"description":"Look around","subagent_type":"Explore","prompt":` + quote(s.prose(2)) + `}`,
		content: quote(s.prose(2)), detail: `{"status":"completed","agentId":` + quote(child.agent) + `}`,
	})
	meta := lines{at: s.at}
	return errors.Join(
		child.save(home, func() {
			child.shortTurn()
			child.exchange(s.prose(1), Marker)
		}),
		meta.create(filepath.Join(home, name+".meta.json"), func() {
			meta.line(`{"agentType":"Explore","description":"Look around","toolUseId":%q}`, callID)
		}))
}
