package claude

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/parallel"
	"clew/thread"
)

// Before version 2.1 subagents have no meta files, and a session's title is in another's file.

// looseAgents returns the files of the subagents that version 2.0 keeps beside the session.
func (s *session) looseAgents(ctx context.Context) []string {
	p := s.project
	if len(p.looseAgents) == 0 {
		return nil
	}
	p.ownersOnce.Do(func() {
		owners := make([]signature, len(p.looseAgents))
		parallel.Each(len(owners), func(i int) { owners[i], _ = sniff(context.WithoutCancel(ctx), p.looseAgents[i]) })
		p.agentsByOwner = map[string][]string{}
		for i, owner := range owners {
			p.agentsByOwner[owner.sessionID] = append(p.agentsByOwner[owner.sessionID], p.looseAgents[i])
		}
	})
	return p.agentsByOwner[s.id]
}

// mayHoldSidechains reports whether a client that kept subagents in the session's own file began it.
func (s *session) mayHoldSidechains(ctx context.Context) bool {
	if s.lacksSidechains.Load() {
		return false
	}
	var version string
	_, _ = jsonl.EachIn(ctx, s.path, jsonl.Options{}, func(r *jsonl.Record) bool {
		setText(&version, r.Get("version"))
		return version == "" && !r.Get("uuid").Exists()
	})
	return version < "2.1"
}

// inlineRoots returns for each item the index of the first item of its sidechain, or -1.
func inlineRoots(all items) []int {
	roots, rootOf, last := make([]int, len(all)), map[uint64]int{}, -1
	for i := range all {
		it := &all[i].Value
		roots[i] = -1
		if it.flags&sidechain == 0 || !it.isLink() {
			continue
		}
		root, known := rootOf[it.id]
		if !known {
			root, known = rootOf[it.parent]
		}
		if !known {
			root = last
			if last < 0 || it.parent == 0 && it.link != thread.Boundary {
				root = i
			}
		}
		roots[i], last = root, root
		if it.id != 0 {
			rootOf[it.id] = root
		}
	}
	return roots
}

// inlineID makes an id for a sidechain from that of its first record.
func inlineID(root *item) string { return fmt.Sprintf("s%08x", uint32(root.id)) }

func inlineThread(all items, id string) (own items) {
	wanted := -1
	for i, root := range inlineRoots(all) {
		if root == i && wanted < 0 && inlineID(&all[i].Value) == id {
			wanted = i
		}
		if root == wanted && root >= 0 {
			own = append(own, all[i])
		}
	}
	return own
}

// A spawn is a call that started a subagent, as the session's file records it.
type spawn struct {
	agent
	prompt string
}

// completeFromCalls describes agents by the calls that started them, adds those that are inline,
// and drops those that the client started for its own ends.
func (s *session) completeFromCalls(ctx context.Context, agents []agent) ([]agent, error) {
	f, err := jsonl.Open(s.path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	scanned, err := scanFile(ctx, f, reader.Options{})
	if err != nil {
		return nil, err
	}
	l := &loader{files: []*jsonl.File{f}}
	spawns, err := spawnsIn(l, scanned)
	if err != nil {
		return nil, err
	}
	byID, byPrompt := map[string]*spawn{}, map[string][]*spawn{}
	for _, call := range spawns {
		if byID[call.ID] == nil {
			byID[call.ID] = call
		}
		if call.ID == "" {
			byPrompt[call.prompt] = append(byPrompt[call.prompt], call)
		}
	}
	claim := func(prompt string) *spawn {
		calls := byPrompt[prompt]
		if len(calls) == 0 {
			return nil
		}
		byPrompt[prompt] = calls[1:]
		return calls[0]
	}

	var completed []agent
	for _, a := range agents {
		call := byID[a.ID]
		if call == nil && !a.described {
			opening := openingOf(ctx, a.Transcript)
			call = claim(opening.prompt)
			if call == nil && opening.isClients(a.ID) {
				continue
			}
		}
		completed = append(completed, a.startedBy(call))
	}
	for i, root := range inlineRoots(scanned.items) {
		if root != i {
			continue
		}
		r, err := l.fetch(blockSpan{span: scanned.items[i].Span})
		if err != nil {
			return nil, err
		}
		a := agent{Subagent: thread.Subagent{ID: inlineID(&scanned.items[i].Value), Transcript: s.path}}
		if task := textOf(r.content, strings.TrimSpace); task != warmUpPrompt {
			completed = append(completed, a.startedBy(claim(task)))
		}
	}
	return completed, nil
}

func (a agent) startedBy(call *spawn) agent {
	if call != nil {
		a.AgentType, a.Description = cmp.Or(a.AgentType, call.AgentType), cmp.Or(a.Description, call.Description)
		a.ToolUseID, a.name = cmp.Or(a.ToolUseID, call.ToolUseID), cmp.Or(a.name, call.name)
	}
	return a
}

func spawnsIn(l *loader, s *skeleton) (spawns []*spawn, err error) {
	byCall := map[uint64]*spawn{}
	for i := range s.items {
		it := &s.items[i].Value
		known := byCall[it.key]
		starts := it.form == call && known == nil && toolNames.ActionOf(s.names[it.name]) == thread.Spawn
		if !starts && (it.form != result || known == nil) {
			continue
		}
		at := blockSpan{span: s.items[i].Span, block: it.block}
		r, err := l.fetch(at)
		if err != nil {
			return nil, err
		}
		if !starts {
			known.ID = strings.Clone(r.toolOutcome.Get("agentId").Str)
			continue
		}
		input := r.block(at).Get("input")
		call := &spawn{prompt: strings.TrimSpace(input.Get("prompt").Str)}
		call.ToolUseID, call.name = r.block(at).Get("id").Str, input.Get("name").Str
		call.AgentType, call.Description = input.Get("subagent_type").Str, input.Get("description").Str
		spawns, byCall[it.key] = append(spawns, call), call
	}
	return spawns, nil
}

const warmUpPrompt = "Warmup"

// An opening is the first two messages of a subagent's file.
type opening struct {
	prompt          string
	messages        int
	calls, unopened bool
}

func openingOf(ctx context.Context, path string) (o opening) {
	_, err := jsonl.EachIn(ctx, path, jsonl.Options{}, func(r *jsonl.Record) bool {
		var e envelope
		e.read(r)
		if !e.isMessage() {
			return true
		}
		content := e.message().Get("content").Peek()
		o.messages++
		if o.messages == 1 && e.kind == userRecord {
			o.prompt = strings.Clone(textOf(content, strings.TrimSpace))
		}
		o.calls = o.calls || content.Get(`#(type=="tool_use")`).Exists()
		return o.messages < 2
	})
	o.unopened = err != nil
	return o
}

// isClients reports whether an agent that no call names is one of the client's own: a warm-up,
// a compaction or the suggestion of a prompt.
func (o opening) isClients(id string) bool {
	return strings.HasPrefix(id, "acompact-") || strings.HasPrefix(id, "aprompt_suggestion-") ||
		o.prompt == warmUpPrompt || o.prompt == "" && o.messages < 2 && !o.calls && !o.unopened
}

// summaryTitle returns the title of the last record from an offset on that a summary names, in
// this file or at the head of another in its folder.
func (s *session) summaryTitle(ctx context.Context, f *jsonl.File, own []titledLeaf, from int64) (string, error) {
	others := s.project.leadingSummaries(ctx)
	if len(own)+len(others) == 0 {
		return "", nil
	}
	titles := map[uint64]string{}
	for _, summary := range own {
		titles[summary.leaf] = summary.title
	}
	var title string
	_, err := f.Each(ctx, jsonl.Options{From: from}, func(r *jsonl.Record) bool {
		if id := hash(r.Get("uuid").Bytes()); id != 0 {
			title = cmp.Or(titles[id], others[id], title)
		}
		return true
	})
	return title, err
}

func (p *project) leadingSummaries(ctx context.Context) map[uint64]string {
	p.summariesOnce.Do(func() {
		ctx := context.WithoutCancel(ctx)
		heads := make([]facts, len(p.sessions))
		parallel.Each(len(heads), func(i int) {
			_, _ = jsonl.EachIn(ctx, p.sessions[i].path, jsonl.Options{}, func(r *jsonl.Record) bool {
				return !r.Get("uuid").Exists() && heads[i].see(r)
			})
		})
		p.summaries = map[uint64]string{}
		for _, head := range heads {
			for _, summary := range head.summaries {
				p.summaries[summary.leaf] = summary.title
			}
		}
	})
	return p.summaries
}
