package cursor

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// parentID returns the chat that started this one, or "".
func (c *chat) parentID(ctx context.Context) string {
	if f := c.forms[storeForm]; f != nil && c.parent == "" {
		head, _ := f.store.head(ctx) // choosing a form reports a failure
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
			description := cmp.Or(chosen.session.Title, chosen.session.FirstPrompt)
			agents = append(agents, thread.Subagent{ID: child.id, Description: description, Transcript: chosen.Path})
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

// childSessions returns the subagents of a form's chat, for the kit to tie to their calls.
func childSessions(ctx context.Context, s *kit.Session, _ reader.Warn) (children []*kit.Session) {
	parent := formOf(s).chat
	for _, child := range parent.others.childrenOf(ctx, parent.id) {
		if chosen, err := child.choose(ctx); err == nil {
			children = append(children, chosen.Session)
		}
	}
	return children
}

func taskOf(call *thread.Event) string {
	return strings.TrimSpace(gjson.GetBytes(call.Tool.Input, "prompt").Str)
}
