package cursor

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/parallel"
	"clew/reader/sqlite"
	"clew/thread"
)

// callPrefix and the id of its call make the id of some of the editor's subagents.
const callPrefix = "task-"

// parentID returns the chat that this one says started it, or "". Choosing a form reports a failure.
func (c *chat) parentID(ctx context.Context) string {
	parent := c.parent
	if f := c.forms[storeForm]; f != nil && parent == "" {
		head, _ := f.store.head(ctx)
		parent = head.parent
	}
	if f := c.forms[editorForm]; f != nil && parent == "" {
		parent = f.composer.known(ctx).parent
	}
	return parent
}

// startedBy returns the id of the call that started a subagent of the editor, or "".
func (c *chat) startedBy(ctx context.Context) string {
	f := c.forms[editorForm]
	if f == nil {
		return ""
	}
	if call, found := strings.CutPrefix(c.id, callPrefix); found {
		return cmp.Or(f.composer.known(ctx).startedBy, call)
	}
	return f.composer.known(ctx).startedBy
}

// isSubagent is false for one whose parent is gone.
func (c *chat) isSubagent(ctx context.Context) bool {
	parent := c.parentID(ctx)
	if parent == "" && strings.HasPrefix(c.id, callPrefix) {
		c.others.relate(ctx)
		parent = c.others.parents[c.id]
	}
	return parent != c.id && c.others.byID[parent] != nil
}

// relate learns the parent of every chat, once.
func (all *chats) relate(ctx context.Context) {
	all.childrenOnce.Do(func() {
		ctx := context.WithoutCancel(ctx) // the answers outlive this caller
		recorded := make([]string, len(all.inOrder))
		parallel.Each(len(recorded), func(i int) { recorded[i] = all.inOrder[i].parentID(ctx) })
		all.parents, all.children = map[string]string{}, map[string][]*chat{}
		for _, c := range all.inOrder {
			if f := c.forms[editorForm]; f != nil {
				for _, child := range f.composer.known(ctx).children {
					all.parents[child] = c.id
				}
			}
		}
		for i, c := range all.inOrder {
			parent := recorded[i]
			if parent == "" && strings.HasPrefix(c.id, callPrefix) {
				parent = all.parents[c.id]
			}
			all.children[parent] = append(all.children[parent], c)
		}
	})
}

func (all *chats) childrenOf(ctx context.Context, id string) []*chat {
	all.relate(ctx)
	return all.children[id]
}

func (c *chat) Subagents(ctx context.Context, warn reader.Warn) (agents []thread.Subagent) {
	for _, child := range c.inScope(ctx, reader.Scope{Subagents: true})[1:] {
		if chosen, err := child.choose(ctx); err == nil {
			agents = append(agents, thread.Subagent{
				ID: child.id, Description: cmp.Or(chosen.session.Title, chosen.session.FirstPrompt),
				ToolUseID: chosen.Subagent.ToolUseID, Transcript: chosen.Path,
			})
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
