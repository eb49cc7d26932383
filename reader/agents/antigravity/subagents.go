package antigravity

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A possibleParent is a conversation of the store, with the subagents that its calls started.
type possibleParent struct {
	session *kit.Session
	started func() []thread.Subagent
}

func (s *store) addPossibleParent(ctx context.Context, session *kit.Session) {
	s.conversations = append(s.conversations, possibleParent{session, sync.OnceValue(func() []thread.Subagent {
		started, _ := s.startedBy(ctx, session) // its own reading reports a failure
		return started
	})})
}

// subagents returns those that a conversation's calls started, and then those that the summaries give it.
func subagents(ctx context.Context, s *kit.Session, warn reader.Warn) (children []*kit.Session) {
	st := storeOf(s)
	started, err := st.startedBy(ctx, s)
	if err != nil {
		warn(reader.Unreadable(s.Path, err))
	}
	var summarised []thread.Subagent
	for id, row := range st.summaries {
		if row.parent == s.ID {
			summarised = append(summarised, thread.Subagent{ID: id, Description: row.title})
		}
	}
	slices.SortFunc(summarised, func(a, b thread.Subagent) int { return strings.Compare(a.ID, b.ID) })
	for _, agent := range slices.Concat(started, summarised) {
		if path := st.transcript(agent.ID); path != "" {
			child := st.conversation(agent.ID, path)
			child.Subagent = agent
			children = append(children, child)
		}
	}
	return children
}

// startedBy returns the subagents that the calls of a conversation started. It reads a transcript once.
func (s *store) startedBy(ctx context.Context, parent *kit.Session) ([]thread.Subagent, error) {
	type version struct {
		path  string
		stamp reader.Stamp
	}
	stamp, _ := reader.StampOf(parent.Path) // reading it reports the trouble
	read, _ := s.started.LoadOrStore(version{parent.Path, stamp}, sync.OnceValues(func() ([]thread.Subagent, error) {
		return readStarted(context.WithoutCancel(ctx), parent) // the result outlives this caller
	}))
	return read.(func() ([]thread.Subagent, error))()
}

// spawnFilter accepts the lines that name the tool, by a part of its name that begins with a rare letter,
// and those with an escaped letter.
var spawnFilter = kit.AnyOf("ke_subagent")

func readStarted(ctx context.Context, parent *kit.Session) (agents []thread.Subagent, err error) {
	if found, err := jsonl.Contains(ctx, parent.Path, spawnFilter); !found && err == nil {
		return nil, nil
	}
	calls, err := parent.Spawns(ctx)
	for _, call := range calls {
		asked := gjson.GetBytes(call.Tool.Input, "Subagents").Array()
		for n, id := range createdIDs(call.Tool.Result) {
			agent := thread.Subagent{ID: id}
			if n < len(asked) {
				agent.AgentType, agent.Description = asked[n].Get("TypeName").Str, taskOf(asked[n])
			}
			agents = append(agents, agent)
		}
	}
	return agents, err
}

// isSubagent reads other transcripts only for a conversation that no summary places and in which
// nobody typed, and of those only the ones that were written to after it began.
func (s *store) isSubagent(ctx context.Context, child *kit.Session, created time.Time) bool {
	if s.named || s.summaries[child.ID].knowsParent || len(s.prompts(ctx, child.ID)) > 0 {
		return false
	}
	const margin = time.Hour // for clocks that differ, and stores that were copied
	if created.IsZero() {
		created = time.Unix(0, 0)
	}
	since := slices.MinFunc([]time.Time{created, child.Modified}, time.Time.Compare).Add(-margin)
	isChild := func(agent thread.Subagent) bool { return agent.ID == child.ID }
	for _, parent := range s.conversations {
		if parent.session != child && parent.session.Modified.After(since) && slices.ContainsFunc(parent.started(), isChild) {
			return true
		}
	}
	return false
}
