package kit

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/sqlite"
	"clew/thread"
)

// Tree gives each session that has a Parent to that parent, and returns those that are listed.
// The kit calls it on what an Agent's layouts find.
func Tree(sessions []*Session) (listed []*Session) {
	byID := make(map[string]*Session, len(sessions))
	for _, s := range slices.Backward(sessions) {
		byID[s.ID] = s
	}
	for _, s := range sessions {
		switch parent := byID[s.Parent]; {
		case s.Parent == "" && !s.Unlisted:
			listed = append(listed, s)
		case s.Parent != "" && parent != nil:
			parent.children = append(parent.children, s)
		}
	}
	return listed
}

func (s *Session) subagentID() string { return cmp.Or(s.Subagent.ID, s.ID) }

func (s *Session) ownChildren(ctx context.Context, warn reader.Warn) []*Session {
	if s.Format.Children == nil {
		return s.children
	}
	return slices.Concat(s.children, s.Format.Children(ctx, s, warn))
}

// Spawns loads the calls that start or name a subagent, for a Format.Children that needs them. They
// have the results that Fix has joined to them, and no others.
func (s *Session) Spawns(ctx context.Context) (calls []thread.Event, err error) {
	sk, err := s.scan(ctx, reader.Options{})
	if err != nil {
		return nil, err
	}
	defer sk.loader.Close()
	for i := range sk.Items {
		if item := &sk.Items[i]; item.IsCall() && (item.Action == thread.Spawn || item.Subagent != "") {
			call, err := sk.Load(item)
			if err != nil {
				return calls, err
			}
			calls = append(calls, call)
		}
	}
	return calls, nil
}

// family returns the session and its descendants, each once and after its parent.
func (s *Session) family(ctx context.Context, warn reader.Warn) []*Session {
	return slices.AppendSeq([]*Session{s}, s.descendants(ctx, warn))
}

// descendants looks for the children of one session at a time, so that stopping early spares the rest.
func (s *Session) descendants(ctx context.Context, warn reader.Warn) iter.Seq[*Session] {
	return func(yield func(*Session) bool) {
		seen := map[string]bool{s.subagentID(): true}
		for queue := []*Session{s}; len(queue) > 0; queue = queue[1:] {
			for _, child := range queue[0].ownChildren(ctx, warn) {
				if seen[child.subagentID()] {
					continue
				}
				seen[child.subagentID()], queue = true, append(queue, child)
				if !yield(child) {
					return
				}
			}
		}
	}
}

// Subagents lists those that write into the session's own records, and then those that have their own.
func (s *Session) Subagents(ctx context.Context, warn reader.Warn) (agents []thread.Subagent) {
	report := func(member *Session, err error) {
		if err != nil && ctx.Err() == nil {
			warn(sqlite.Warning(member.Path, err))
		}
	}
	members := s.family(ctx, warn)
	calls := map[string]string{} // by subagent, the id of the call that started it
	for _, member := range members {
		if member != s {
			agent, err := member.asSubagent(ctx, calls)
			report(member, err)
			agents = append(agents, agent)
		}
		unlinked := func(child *Session) bool { return child.Subagent.ToolUseID == "" }
		hasUnlinked := len(members) > 1 && slices.ContainsFunc(member.ownChildren(ctx, reader.Ignore), unlinked)
		if member.Format.InlineSubagents || hasUnlinked {
			inline, err := member.scanForSubagents(ctx, calls)
			report(member, err)
			agents = append(agents, inline...)
		}
	}
	return agents
}

// descriptionLength bounds the description that a subagent gets from its prompt, in characters.
const descriptionLength = 200

func (s *Session) asSubagent(ctx context.Context, calls map[string]string) (thread.Subagent, error) {
	agent := s.Subagent
	agent.ID, agent.Transcript = s.subagentID(), cmp.Or(agent.Transcript, s.Path)
	agent.ToolUseID = cmp.Or(agent.ToolUseID, calls[agent.ID])
	if agent.Description != "" {
		return agent, nil
	}
	d, err := s.describe(ctx, false)
	if err == nil {
		agent.Description = thread.OneLine(cmp.Or(d.FirstPrompt, d.Title), descriptionLength)
	}
	return agent, err
}

// scanForSubagents returns the session's inline subagents, and notes in calls who started its children.
func (s *Session) scanForSubagents(ctx context.Context, calls map[string]string) (agents []thread.Subagent, err error) {
	sk, err := s.scan(ctx, reader.Options{})
	if err != nil {
		return nil, err
	}
	defer sk.loader.Close()
	listed := map[string]bool{"": true}
	for i := range sk.Items {
		item := &sk.Items[i]
		if listed[item.Agent] || item.Part == IsDropped {
			continue
		}
		listed[item.Agent] = true
		agent := thread.Subagent{ID: item.Agent, ToolUseID: item.StartedBy, Transcript: s.Path}
		if item.Part == isSubagent {
			record, err := sk.loader.decode(item.place, &sk.loader.own)
			if err != nil {
				return agents, err
			}
			if fill := record.out.fills[item.place.index].subagent; fill != nil {
				fill(&agent)
			}
		}
		agents = append(agents, agent)
	}
	events, err := sk.events("")
	for _, item := range events {
		if item.IsCall() && calls[item.Subagent] == "" {
			calls[item.Subagent] = item.ID
		}
	}
	return agents, err
}

// OpenSubagent rebuilds the thread of one that Subagents listed.
func (s *Session) OpenSubagent(ctx context.Context, agent thread.Subagent, options reader.Options) (*thread.Thread, error) {
	members := []*Session{s}
	for member := range s.descendants(ctx, reader.Ignore) {
		if member.subagentID() == agent.ID {
			return member.Open(ctx, options)
		}
		members = append(members, member)
	}
	for _, member := range members {
		if member.Format.InlineSubagents && member.Path == cmp.Or(agent.Transcript, s.Path) {
			return member.open(ctx, agent.ID, options)
		}
	}
	return nil, fmt.Errorf("subagent %s is gone", agent.ID)
}

// linkChildren ties the events of a thread to the subagents that have records of their own: by the
// id of the call, by an id that the event names, and last by the prompt.
func (sk *Skeleton) linkChildren(events []*Item, inline map[string]bool) error {
	mayLink := func(item *Item) bool { return item.Action == thread.Spawn || item.Subagent != "" }
	if !slices.ContainsFunc(events, mayLink) {
		return nil
	}
	children := sk.Session.ownChildren(sk.Context, reader.Ignore) // listing them reports the trouble
	free, byCall := map[string]bool{}, map[string]string{}
	for _, child := range children {
		free[child.subagentID()] = true
		byCall[child.Subagent.ToolUseID] = child.subagentID()
	}
	for _, item := range events {
		if _, isChild := free[item.Subagent]; !isChild && !inline[item.Subagent] {
			item.Subagent = ""
		}
		if item.IsCall() && item.ID != "" {
			item.Subagent = cmp.Or(item.Subagent, byCall[item.ID])
		}
		if free[item.Subagent] {
			free[item.Subagent] = false
		}
	}
	if sk.Session.Format.Task == nil {
		return nil
	}
	taken := func(child *Session) bool { return !free[child.subagentID()] }
	return sk.linkByPrompt(events, slices.DeleteFunc(slices.Clone(children), taken))
}

// linkByPrompt gives each call the first child that was prompted with its task.
func (sk *Skeleton) linkByPrompt(events []*Item, children []*Session) error {
	prompts := make([]string, len(children))
	for i, child := range children {
		if d, err := child.describe(sk.Context, false); err == nil { // opening the child reports the trouble
			prompts[i] = d.FirstPrompt
		}
	}
	for _, item := range events {
		if item.Action != thread.Spawn || item.Subagent != "" || len(children) == 0 {
			continue
		}
		call, err := sk.Load(item)
		if err != nil {
			return err
		}
		task := sk.Session.Format.Task(&call)
		child := slices.Index(prompts, task)
		if child < 0 {
			child = slices.IndexFunc(prompts, func(prompt string) bool { return strings.Contains(prompt, task) })
		}
		if task != "" && child >= 0 {
			item.Subagent, prompts[child] = children[child].subagentID(), ""
		}
	}
	return nil
}
