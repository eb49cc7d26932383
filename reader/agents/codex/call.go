package codex

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = &tools.Table{
	Shell:  []string{"shell", "shell_command", "exec_command", "local_shell"},
	Edit:   []string{"apply_patch"},
	Search: []string{"web_search", "list_dir"},
	Spawn:  []string{"spawn_agent"},
	Todo:   []string{"update_plan"},
	Ask:    []string{"request_user_input"},
}

// stdinTool writes to, or only polls, a process that an earlier call left running.
const stdinTool = "write_stdin"

func (d *decoder) call(name string, input jsonl.Value) {
	item := d.payload
	call := record{
		kind: toolCall, event: thread.ToolCall, name: cmp.Or(name, "tool"), action: toolNames.ActionOf(name),
		id:   cmp.Or(item.Get("call_id").String(), item.Get("id").String()),
		uuid: item.Get("id").Piece(), pieces: pieceOf(input, plainText),
	}
	switch {
	case bytes.HasPrefix(item.Get("namespace").Bytes(), []byte("mcp__")):
		call.action = thread.Other // a server's tool may share its name with one of ours
	case name == scriptTool:
		call.action = scriptAction(input.Escaped())
	case name == stdinTool:
		call.link = gjson.Get(opening(input), "session_id").String()
	case name == scriptWaitTool:
		call.link = gjson.Get(opening(input), "cell_id").String()
	case call.action == thread.Shell && bytes.Contains(input.Escaped(), []byte("apply_patch")):
		if strings.HasPrefix(tools.CommandLine(gjson.Get(input.String(), "command")), "apply_patch") {
			call.action = thread.Edit
		}
	}
	d.emit(call)
}

func (d *decoder) output(content jsonl.Value) {
	pieces := contentPieces(content)
	if content.IsArray() && string(d.payload.Get("type").Bytes()) == "tool_search_output" {
		pieces = pieceOf(content, plainText)
	}
	start := opening(firstText(content))
	if strings.HasPrefix(start, commandOpening) {
		start = firstText(content).Peek().Str
	}
	header, _ := parseHeader(start)
	d.emit(record{
		kind: toolOutput, name: "tool_output", id: d.payload.Get("call_id").String(), pieces: pieces,
		failed: header.failed || !header.headed, running: header.task != "", link: strings.Clone(header.task),
	})
}

// A call is a tool call with the later records that belong to it.
type call struct {
	output *located
	facts  []fact
	cwd    string // of its turn
	ended  bool   // the work that it left running is known to be over
}

// A fact is a toolFact record as it bears on its call.
type fact struct {
	located
	decides bool // the call failed if this did
}

// calls pairs outputs and facts with the calls that they belong to.
type calls struct {
	byID    map[string]*step
	running map[string]*step // by the id of the process or script that they left running
	// script is the latest call that runs or waits for a script, and scripts that of each turn.
	// No id ties a script to what it ran: that lies between the call and its output.
	script  *step
	scripts map[string]*step
	agents  map[string]string // thread ids by agent path
}

func newCalls() calls {
	return calls{
		byID: map[string]*step{}, running: map[string]*step{}, scripts: map[string]*step{}, agents: map[string]string{},
	}
}

func (c *calls) begin(s *step) {
	if s.id != "" {
		c.byID[s.id] = s
	}
	if s.name == scriptTool || s.name == scriptWaitTool {
		c.script, c.scripts[s.turn] = s, s
	}
}

// finish gives an output to its call, and reports whether that is known.
func (c *calls) finish(output located) bool {
	s := c.byID[output.id]
	if s == nil || s.call.output != nil {
		return false
	}
	s.call.output = &output
	switch started := c.running[s.link]; {
	case s.link == "" && output.running:
		c.running[output.link] = s
	case started != nil && !output.running:
		started.call.ended = true
	}
	return true
}

func (c *calls) note(p located) {
	if p.name != "" && p.link != "" {
		c.agents[p.name] = p.link
	}
	if s := c.byID[p.id]; s != nil {
		// A command can end long after its call was answered, and then the call's own output decides.
		s.call.facts = append(s.call.facts, fact{p, p.fact != commandFact || s.call.output == nil})
		s.call.ended = s.call.ended || p.fact == commandFact
	} else if s := cmp.Or(c.scripts[p.turn], c.script); s != nil && strings.HasPrefix(p.id, innerPrefix) {
		s.call.facts = append(s.call.facts, fact{p, s.call.output == nil})
	}
}

// describe fills in what the records of a call say of its entry.
func (c *call) describe(entry *thread.Entry) {
	if c.output != nil {
		entry.MayFail, entry.CannotMatch = c.output.failed, entry.CannotMatch && c.output.cannotMatch
	}
	for _, f := range c.facts {
		entry.MayFail, entry.CannotMatch = entry.MayFail || f.failed, entry.CannotMatch && f.cannotMatch
		switch inner := strings.HasPrefix(f.id, innerPrefix); {
		case inner && f.fact == commandFact:
			entry.Action = thread.Shell
		case inner && f.fact == patchFact && entry.Action == thread.Other:
			entry.Action = thread.Edit
		}
	}
}
