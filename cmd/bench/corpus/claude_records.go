package corpus

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// ClaudeProjects is the folder of Claude Code's transcripts, below a home.
const ClaudeProjects = ".claude/projects"

// A session writes the records of one Claude Code transcript.
type session struct {
	*Generator
	lines
	Summary
	cwd     string
	parent  string // the uuid of the record that the next one follows
	agent   string // set in a subagent's transcript
	rewound bool   // the turn being written is abandoned afterwards
}

func (g *Generator) newSession(project int, at time.Time) *session {
	s := &session{Generator: g, lines: lines{at: at}, cwd: fmt.Sprintf("/home/dev/work/service-%02d", project)}
	s.ID = g.uuid()
	s.Path = filepath.Join(ClaudeProjects, strings.ReplaceAll(s.cwd, "/", "-"), s.ID+".jsonl")
	return s
}

// save writes the session below home.
func (s *session) save(home string, body func()) error {
	err := s.create(filepath.Join(home, s.Path), body)
	s.Bytes = s.bytes
	return err
}

// record writes one chained record: body goes before its uuid, and extra after its timestamp.
func (s *session) record(body, extra string) {
	parent, id := "null", s.uuid()
	if s.parent != "" {
		parent = quote(s.parent)
	}
	if s.agent != "" {
		extra += `,"agentId":` + quote(s.agent)
	}
	s.at = s.tick(s.at)
	s.line(`{"parentUuid":%s,"isSidechain":%t,%s,"uuid":%q,"timestamp":%q%s,"userType":"external","entrypoint":"cli","cwd":%q,"sessionId":%q,"version":"2.1.200","gitBranch":"main"}`,
		parent, s.agent != "", body, id, timestamp(s.at), extra, s.cwd, s.ID)
	s.parent = id
}

func (s *session) prompt(text string) {
	s.record(`"type":"user","message":{"role":"user","content":`+quote(text)+`}`, "")
}

func (s *session) reply(messageID, text string) {
	s.assistant(messageID, `{"type":"text","text":`+quote(text)+`}`)
}

func (s *session) assistant(messageID, block string) {
	s.record(fmt.Sprintf(`"message":{"model":"claude-opus-5","id":%q,"type":"message","role":"assistant","content":[%s],"stop_reason":null,"stop_sequence":null,`+
		`"usage":{"input_tokens":3,"cache_creation_input_tokens":1840,"cache_read_input_tokens":61200,"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":1840},"output_tokens":212,"service_tier":"standard"}},`+
		`"requestId":"req_%s","type":"assistant"`, messageID, block, messageID[4:]), "")
}

func (s *session) messageID() string { return "msg_" + s.token(24) }

// A call is a use of a tool. Its input, content and detail are JSON.
type call struct {
	name, input, content, detail string
	id, record                   string
	failed                       bool
}

func (s *session) call(messageID string, c *call) {
	s.assistant(messageID, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, c.id, c.name, c.input))
	c.record = s.parent
	if !s.rewound {
		s.Tools++
	}
}

// result writes a call's result as a child of the call.
func (s *session) result(c *call) {
	s.parent = c.record
	content := c.content
	if c.failed {
		content += `,"is_error":true`
	}
	s.record(fmt.Sprintf(`"type":"user","message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":%s}]}`, c.id, content),
		fmt.Sprintf(`,"toolUseResult":%s,"sourceToolAssistantUUID":%q`, c.detail, c.record))
}

func (s *session) compact() {
	last := s.parent
	s.parent = ""
	s.record(fmt.Sprintf(`"logicalParentUuid":%q,"type":"system","subtype":"compact_boundary","content":"Conversation compacted","compactMetadata":{"trigger":"auto","preTokens":167000}`, last), "")
	s.record(`"type":"user","message":{"role":"user","content":`+quote(s.prose(120))+`},"isVisibleInTranscriptOnly":true,"isCompactSummary":true`, "")
	s.Compactions++
}

// rewind abandons what turn writes: the next record follows the one before it.
func (s *session) rewind(turn func()) {
	fork := s.parent
	s.rewound = true
	turn()
	s.rewound, s.parent = false, fork
}

// said returns the text of a user or assistant message.
func (s *session) said(n int) string {
	if s.rewound {
		return s.decoy(s.prose(n), true)
	}
	return s.message(&s.Summary, n)
}
