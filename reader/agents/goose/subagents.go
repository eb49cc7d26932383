package goose

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/sqlite"
	"clew/thread"
)

func (h *row) withDescendants() []string {
	ids := []string{h.location.ID}
	for i := 0; i < len(ids); i++ {
		for _, child := range h.children[ids[i]] {
			if !slices.Contains(ids, child) {
				ids = append(ids, child)
			}
		}
	}
	return ids
}

func (h *row) Subagents(ctx context.Context, warn reader.Warn) []thread.Subagent {
	ids := h.withDescendants()
	if len(ids) == 1 {
		return nil
	}
	agents, err := sqlite.Read(ctx, h.DB, func(tx *sqlite.Tx) (agents []thread.Subagent, _ error) {
		calls := map[string]string{}
		for i, id := range ids { // parents come first
			if i > 0 {
				child, err := h.describe(tx, id)
				if err != nil {
					return agents, err
				}
				description := thread.OneLine(cmp.Or(child.FirstPrompt, child.Title), 200)
				agents = append(agents, thread.Subagent{ID: id, Description: description, ToolUseID: calls[id], Transcript: h.Path()})
			}
			if len(h.children[id]) == 0 {
				continue
			}
			b, err := h.build(tx, id, reader.Options{})
			if err != nil {
				return agents, err
			}
			maps.Copy(calls, b.startedBy)
		}
		return agents, nil
	})
	if err != nil && ctx.Err() == nil {
		warn(sqlite.Warning(h.Path(), err))
	}
	return agents
}

func (h *row) OpenSubagent(ctx context.Context, agent thread.Subagent, options reader.Options) (*thread.Thread, error) {
	return h.open(ctx, agent.ID, options)
}

// linkSubagents gives each call the first child that was prompted with its instructions, since
// neither records the other's id.
func (db *database) linkSubagents(tx *sqlite.Tx, parent string, b *builder) (err error) {
	children := db.children[parent]
	prompts := make([]string, len(children))
	for i, child := range children {
		if prompts[i], err = db.firstPrompt(tx, child); err != nil {
			return err
		}
	}
	b.startedBy = map[string]string{}
	for i, entry := range b.thread.Entries {
		if entry.Action != thread.Spawn || len(children) == 0 {
			continue
		}
		at := &b.places[i]
		m, err := db.message(tx, at.block.at.row)
		if err != nil {
			return err
		}
		request := m.content.Array()[at.block.index]
		_, arguments := callOf(request)
		task := instructions(arguments)
		child := slices.Index(prompts, task)
		if child < 0 {
			child = slices.IndexFunc(prompts, func(prompt string) bool { return strings.Contains(prompt, task) })
		}
		if task != "" && child >= 0 {
			at.subagent, prompts[child] = children[child], ""
			b.startedBy[at.subagent] = request.Get("id").Str
		}
	}
	return nil
}
