package opencode

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A store is the database or the tree.
type store interface {
	// dataDir is the folder that holds spilled output.
	dataDir() string
	// revert returns the JSON that says from where a session is reverted, as it is now.
	revert(ctx context.Context, s *kit.Session) (string, error)
	// matching visits, in any order, the messages and parts of a session that filter accepts, until
	// visit returns an error.
	matching(ctx context.Context, s *kit.Session, filter reader.Prefilter, visit func(data string) error) error
}

// A placement is the Data of a session.
type placement struct {
	store
	table   string // that lists it
	isChild bool   // even if its parent is gone
}

func placementOf(s *kit.Session) *placement { return s.Data.(*placement) }

var format = &kit.Format{Decode: decode, Fix: fix, Tools: &ToolNames, Files: spilledFiles, MayMatch: mayMatch}

// stepSlack covers the message that starts just after the client has stamped its session, which
// it does at each prompt and at the end of each step.
const stepSlack = time.Minute

func modifiedAt(updated int64) time.Time { return kit.FromMillis(updated).Add(stepSlack) }

// setTitle leaves out the title that a session has until one is generated, and takes apart a
// subagent's "DESCRIPTION (@TYPE subagent)".
func setTitle(s *kit.Session, title string) {
	kind, made, _ := strings.Cut(title, " session - ")
	if (kind == "New" || kind == "Child") && !kit.ParseTime(made).IsZero() {
		return
	}
	s.Known.Title, s.Subagent.Description = title, title
	rest, isTyped := strings.CutSuffix(title, " subagent)")
	if at := strings.LastIndex(rest, " (@"); isTyped && at >= 0 {
		s.Subagent.Description, s.Subagent.AgentType = rest[:at], rest[at+len(" (@"):]
	}
}

// arrange orders the sessions of a store by age, and makes a subagent whose parent is gone a
// session of its own.
func arrange(sessions []*kit.Session) []*kit.Session {
	known := make(map[string]bool, len(sessions))
	for _, s := range sessions {
		known[s.ID] = true
	}
	for _, s := range sessions {
		if !known[s.Parent] || s.Parent == s.ID {
			s.Parent = ""
		}
	}
	slices.SortFunc(sessions, func(a, b *kit.Session) int {
		return cmp.Or(a.Known.Created.Compare(b.Known.Created), cmp.Compare(a.ID, b.ID))
	})
	return sessions
}

// A document is a message or a part as it is stored. Only the tree gives it a path.
type document struct{ id, path, data string }

func (d document) isWhole() bool { return gjson.Parse(d.data).IsObject() && jsonl.Valid(d.data) }

// compose returns the record that decode reads, in which kind is the type of a row of
// session_message, and a damaged document has a role at most:
//
//	{"id", "path", "data", "kind", "created", "parts": [{"id", "path", "data"}]}
func compose(message document, kind string, created int64, parts []document) []byte {
	size := len(message.data) + 200
	for _, part := range parts {
		size += len(part.data) + len(part.path) + 64
	}
	record := append(make([]byte, 0, size), `{"kind":`...)
	record = append(gjson.AppendJSONString(record, kind), `,"created":`...)
	record = append(strconv.AppendInt(record, created, 10), ',')
	record = append(message.appendMembers(record), `,"parts":[`...)
	for i, part := range parts {
		if i > 0 {
			record = append(record, ',')
		}
		record = append(part.appendMembers(append(record, '{')), '}')
	}
	return append(record, "]}"...)
}

func (d document) appendMembers(record []byte) []byte {
	record = gjson.AppendJSONString(append(record, `"id":`...), d.id)
	record = gjson.AppendJSONString(append(record, `,"path":`...), d.path)
	if !d.isWhole() {
		return gjson.AppendJSONString(append(record, `,"role":`...), gjson.Get(d.data, "role").Str)
	}
	return append(append(record, `,"data":`...), d.data...)
}

func fix(sk *kit.Skeleton) error {
	if err := hideReplays(sk); err != nil {
		return err
	}
	hideRepeatedEnds(sk.Items)
	if err := addUnlistedUsage(sk); err != nil {
		return err
	}
	return markReverted(sk)
}

// hideReplays makes an extra of the prompt that the client stores again after the context overflowed.
func hideReplays(sk *kit.Skeleton) error {
	var lastPrompt *kit.Item
	due := false
	for i := range sk.Items {
		switch item := &sk.Items[i]; {
		case item.Part != kit.IsEvent:
		case item.Tag == overflowTag:
			due = true
		case item.IsPrompt() && due && lastPrompt != nil:
			earlier, failure := sk.Load(lastPrompt)
			again, err := sk.Load(item)
			err = cmp.Or(failure, err)
			if err != nil {
				return err
			}
			if again.Text == earlier.Text {
				item.Kind, item.Role, item.Name = thread.Extra, thread.NoRole, "replayed_prompt"
			}
			lastPrompt, due = item, false
		case item.IsPrompt():
			lastPrompt, due = item, false
		case item.Kind == thread.Message || item.IsCall():
			due = false
		}
	}
	return nil
}

// markReverted abandons all from the message, or the part of it, that the session is reverted to.
func markReverted(sk *kit.Skeleton) error {
	revert, err := placementOf(sk.Session).revert(sk.Context, sk.Session)
	message, part := gjson.Get(revert, "messageID").Str, gjson.Get(revert, "partID").Str
	first := slices.IndexFunc(sk.Items, func(item kit.Item) bool { return item.Key == message })
	if err != nil || message == "" || first < 0 {
		return err
	}
	reverted := false
	for i := first; i < len(sk.Items); i++ {
		item := &sk.Items[i]
		reverted = reverted || item.Key != message || part == ""
		if !reverted && item.Part == kit.IsEvent {
			event, err := sk.Load(item)
			if err != nil {
				return err
			}
			reverted = event.UUID >= part
		}
		item.Abandoned = reverted
	}
	return nil
}
