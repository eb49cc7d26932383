package thread

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"time"
)

// A Session is what a listing knows of a conversation. What the store does not record is zero.
type Session struct {
	Source       string
	ID           string // the client's own id
	HexID        string
	Project      string // the working directory, as recorded
	Title        string // the recorded title; the catalog falls back on FirstPrompt
	FirstPrompt  string
	Created      time.Time
	LastActivity time.Time // of the last message, not of the file
	Size         int64
	Transcript   string        // the file or database that holds it
	Continues    []Predecessor // earlier transcripts that the thread runs through, oldest first
	ContinuedIn  string        // id of the session that carries on all of this one, and is listed in its place
	ForkedFrom   string        // id of the session whose history it copies
	Branch       string        // git
	Model        string
	Mode         string // the client's, such as "build" or "plan"
	Version      string // the client's
	Cost         float64
	Tags         []string
	Archived     bool     // read from clew's archive, the original being gone
	Resume       *Command // reopens it; set by the front end that prints it
}

// A Command starts an agent.
type Command struct {
	Args     []string // the program first
	Dir      string
	Env      []string // NAME=VALUE for each variable that it needs, or NAME= for one that must be unset
	Verified bool     // this form has been run against the real client
}

// A Predecessor is an earlier transcript of a session.
type Predecessor struct {
	ID, Transcript string
}

// hexIDLength is the number of digits in a Hex ID.
const hexIDLength = 14

// HexID returns the short id of the session with the given key, which is as a rule its native id.
func HexID(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:hexIDLength/2])
}

// A Subagent is a thread that a session started. Only ID and Transcript are always known.
type Subagent struct {
	ID          string // stable; made up where the client stores none
	AgentType   string
	Description string
	ToolUseID   string // the call that started it
	RunID       string // the workflow run that it is part of
	Phase       string
	Transcript  string
}

// Label returns the most telling name that the subagent has.
func (s *Subagent) Label() string { return cmp.Or(s.Description, s.AgentType, s.ID) }

// Usage is the cost of one reply, or of a whole thread where the client records only totals.
type Usage struct {
	Key   string // equal in every copy of the reply, forks included; empty if it is never copied
	Model string
	Time  time.Time
	// Input leaves out the cached tokens, and Output includes reasoning.
	Input, Output, CacheRead, CacheWrite int64
	Cost                                 float64 // US dollars
}
