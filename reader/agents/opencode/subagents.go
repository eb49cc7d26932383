package opencode

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/sqlite"
	"clew/thread"
)

// inScope returns the session, and then its descendants if scope asks for them.
func (h *handle) inScope(scope reader.Scope) []listing {
	sessions := []listing{h.session}
	seen := map[string]bool{h.session.id: true}
	for i := 0; scope.Subagents && i < len(sessions); i++ {
		for _, child := range h.children[sessions[i].id] {
			if !seen[child.id] {
				seen[child.id], sessions = true, append(sessions, child)
			}
		}
	}
	return sessions
}

func (h *handle) Subagents(ctx context.Context, warn reader.Warn) []thread.Subagent {
	sessions := h.inScope(reader.Scope{Subagents: true})
	if len(sessions) == 1 {
		return nil
	}
	var agents []thread.Subagent
	created := map[string]int64{}
	err := h.store.read(ctx, func(v view) error {
		agents = nil
		calls, failure := h.startingCalls(v, sessions)
		for _, child := range sessions[1:] {
			d, err := v.details(child)
			if errors.Is(err, reader.ErrNoSession) {
				continue
			}
			agent := thread.Subagent{ID: child.id, ToolUseID: calls[child.id], Transcript: child.path}
			agent.Description, agent.AgentType = splitTitle(d.title)
			agents, created[child.id], failure = append(agents, agent), d.created, cmp.Or(failure, err)
		}
		return failure
	})
	if err != nil && ctx.Err() == nil {
		warn(sqlite.Warning(h.session.path, err))
	}
	slices.SortFunc(agents, func(a, b thread.Subagent) int {
		return cmp.Or(cmp.Compare(created[a.ID], created[b.ID]), cmp.Compare(a.ID, b.ID))
	})
	return agents
}

// startingCalls returns, by the id of a subagent, the id of the first call that names it.
func (h *handle) startingCalls(v view, sessions []listing) (map[string]string, error) {
	calls := map[string]string{}
	for _, parent := range sessions {
		if len(h.children[parent.id]) == 0 {
			continue
		}
		err := v.matching(parent.id, literal(`"session`), func(data string) error {
			for _, c := range callsIn(gjson.Parse(data)) {
				if child := c.subagent(); calls[child] == "" {
					calls[child] = c.id
				}
			}
			return nil
		})
		if err != nil {
			return calls, err
		}
	}
	return calls, nil
}

// splitTitle takes apart "DESCRIPTION (@TYPE subagent)".
func splitTitle(title string) (description, agentType string) {
	rest, ok := strings.CutSuffix(title, " subagent)")
	if at := strings.LastIndex(rest, " (@"); ok && at >= 0 {
		return rest[:at], rest[at+len(" (@"):]
	}
	if isPlaceholderTitle(title) {
		return "", ""
	}
	return title, ""
}

func (h *handle) OpenSubagent(ctx context.Context, agent thread.Subagent, options reader.Options) (*thread.Thread, error) {
	for _, child := range h.inScope(reader.Scope{Subagents: true}) {
		if child.id == agent.ID {
			return h.open(ctx, child, options)
		}
	}
	return nil, reader.ErrNoSession
}
