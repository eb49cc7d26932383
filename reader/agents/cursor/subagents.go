package cursor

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

// parentID returns the chat that started this one, or "".
func (c *chat) parentID(ctx context.Context) string {
	if s, ok := c.forms[storeForm].(*store); ok && c.parent == "" {
		head, _ := s.head(ctx) // choosing a form reports a failure
		return head.parent
	}
	return c.parent
}

func (all *chats) childrenOf(ctx context.Context, id string) []*chat {
	all.childrenOnce.Do(func() {
		all.children = map[string][]*chat{}
		for _, c := range all.inOrder {
			parent := c.parentID(context.WithoutCancel(ctx))
			all.children[parent] = append(all.children[parent], c)
		}
	})
	return all.children[id]
}

func (c *chat) Subagents(ctx context.Context, warn reader.Warn) (agents []thread.Subagent) {
	for _, child := range c.inScope(ctx, reader.Scope{Subagents: true})[1:] {
		if chosen, err := child.choose(ctx); err == nil {
			agents = append(agents, thread.Subagent{ID: child.id, Description: cmp.Or(chosen.session.Title, chosen.session.FirstPrompt), Transcript: chosen.path()})
		} else if !errors.Is(err, reader.ErrNoSession) {
			warn(sqlite.Warning(child.Location().Path, err))
		}
	}
	return agents
}

func (c *chat) OpenSubagent(ctx context.Context, agent thread.Subagent, options reader.Options) (*thread.Thread, error) {
	if child := c.others.byID[agent.ID]; child != nil {
		return child.Open(ctx, options)
	}
	return nil, reader.ErrNoSession
}

// linkSubagents ties each call that starts a subagent to the first free child that opens with its
// prompt. Nothing else in the store ties them.
func (c *chat) linkSubagents(ctx context.Context, t *thread.Thread) {
	if !slices.ContainsFunc(t.Entries, func(e thread.Entry) bool { return e.Action == thread.Spawn }) {
		return
	}
	free := map[string][]string{} // ids by first prompt
	for _, child := range c.others.childrenOf(ctx, c.id) {
		if chosen, err := child.choose(ctx); err == nil && chosen.session.FirstPrompt != "" {
			free[chosen.session.FirstPrompt] = append(free[chosen.session.FirstPrompt], child.id)
		}
	}
	links := map[int]string{}
	for i, entry := range t.Entries {
		if entry.Action != thread.Spawn {
			continue
		}
		if call, err := t.Load(i+1, thread.Plain); err == nil && call.Tool != nil {
			prompt := strings.TrimSpace(gjson.GetBytes(call.Tool.Input, "prompt").Str)
			if ids := free[prompt]; len(ids) > 0 {
				links[i+1], free[prompt] = ids[0], ids[1:]
			}
		}
	}
	t.Loader = linked{t.Loader, links}
}

// linked is a loader whose calls name their subagents.
type linked struct {
	thread.Loader
	subagents map[int]string // by ref
}

func (l linked) Load(ref int, detail thread.Detail) (thread.Event, error) {
	event, err := l.Loader.Load(ref, detail)
	event.Subagent = l.subagents[ref]
	return event, err
}
