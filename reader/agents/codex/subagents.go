package codex

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"clew/reader"
	"clew/thread"
)

// clockSlack allows for file times that are coarse, or were copied from another time zone.
const clockSlack = 24 * time.Hour

// A family knows which subagents each thread started. Only a child's head says so, and heads are
// read newest first, as far back as a question needs.
type family struct {
	mutex    sync.Mutex
	unread   []*rollout // oldest first
	children map[string][]child
}

type child struct {
	*rollout
	head *head
}

// childrenOf returns the subagents that a thread started, oldest first.
func (s *store) childrenOf(ctx context.Context, parent *rollout) []child {
	head, err := parent.head(ctx)
	if err != nil {
		return nil
	}
	since := slices.MinFunc([]time.Time{head.created, parent.modified}, time.Time.Compare).Add(-clockSlack)
	f := &s.family
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.children == nil {
		f.children = map[string][]child{}
		f.unread = slices.SortedFunc(maps.Values(s.rollouts), func(a, b *rollout) int {
			return a.modified.Compare(b.modified)
		})
	}
	for last := len(f.unread) - 1; last >= 0 && !f.unread[last].modified.Before(since); last-- {
		file := f.unread[last]
		// A file that cannot be read is reported when it is described.
		if head, err := file.head(ctx); ctx.Err() != nil {
			break
		} else if err == nil && head.subagent && file == s.threads[file.threadID][0] {
			f.children[head.parent] = append(f.children[head.parent], child{file, head})
		}
		f.unread = f.unread[:last]
	}
	return slices.SortedFunc(slices.Values(f.children[parent.threadID]), func(a, b child) int {
		return cmp.Or(a.head.created.Compare(b.head.created), strings.Compare(a.id, b.id))
	})
}

// Subagents includes, for a fork, those that were started in the history that it inherits.
func (h *handle) Subagents(ctx context.Context, _ reader.Warn) (agents []thread.Subagent) {
	seen := map[string]bool{}
	var addChildren func(parent *rollout, before time.Time)
	addChildren = func(parent *rollout, before time.Time) {
		for _, c := range h.store.childrenOf(ctx, parent) {
			if !seen[c.threadID] && (before.IsZero() || c.head.created.Before(before)) {
				seen[c.threadID] = true
				agents = append(agents, thread.Subagent{
					ID: c.threadID, AgentType: c.head.role, Description: c.head.description, Transcript: c.path,
				})
				addChildren(c.rollout, time.Time{})
			}
		}
	}
	var forked time.Time
	for file := h.files[0]; !seen[file.threadID]; {
		seen[file.threadID] = true
		addChildren(file, forked)
		head, err := file.head(ctx)
		if err != nil || head.subagent || h.store.threads[head.forkedFrom] == nil {
			break
		}
		file, forked = h.store.threads[head.forkedFrom][0], head.created
	}
	return agents
}

func (h *handle) OpenSubagent(
	ctx context.Context, agent thread.Subagent, options reader.Options,
) (*thread.Thread, error) {
	files := h.store.threads[agent.ID]
	if files == nil {
		return nil, reader.ErrNoSession
	}
	return (&handle{store: h.store, files: files, named: true}).Open(ctx, options)
}

// reviewer returns the id of the subagent that carried out a review, which its parent does not
// record: it is the one that was started nearest to the request.
func (s *store) reviewer(ctx context.Context, parent *rollout, requested time.Time) (id string) {
	nearest := time.Minute
	for _, c := range s.childrenOf(ctx, parent) {
		if apart := c.head.created.Sub(requested).Abs(); c.head.role == "review" && apart < nearest {
			id, nearest = c.threadID, apart
		}
	}
	return id
}
