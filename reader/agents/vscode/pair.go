package vscode

import (
	"slices"
	"strings"

	"clew/reader/kit"
	"clew/thread"
)

// A roundsCall is a call as result.metadata records it.
type roundsCall struct {
	name              string
	arguments, result kit.Value
	paired            bool
}

func actionOf(call kit.Value) thread.Action {
	switch call.Get("toolSpecificData", "kind").Str() {
	case "subagent":
		return thread.Spawn
	case "terminal":
		return thread.Shell
	case "todoList":
		return thread.Todo
	}
	return toolNames.ActionOf(call.Get("toolId").Str())
}

// assignAgents gives each call of a subagent to the call that it names, or else to the latest that
// started one.
func assignAgents(calls []*part) {
	started, latest := map[string]bool{}, ""
	for _, p := range calls {
		parent := p.value.Get("subAgentInvocationId").Str()
		if started[parent] {
			p.agent = parent
		} else if parent != "" && parent != p.id || p.value.Get("fromSubAgent").IsTrue() {
			p.agent = latest
		}
		if p.startsAgent() {
			started[p.id], latest = true, p.id
		}
	}
}

func (p *part) startsAgent() bool { return p.action == thread.Spawn && p.id != "" }

func shortID(id string) string {
	short, _, _ := strings.Cut(id, "__vscode-")
	return short
}

func (p *part) pairWith(twin *roundsCall) {
	twin.paired = true
	p.recorded = *twin
	if action := toolNames.ActionOf(twin.name); p.action == thread.Other && action != thread.Spawn {
		p.action = action
	}
}

// pair finds each call's twin in the metadata, and returns the calls there that have none. It goes
// by id; then by order, if the counts agree; then by order among the calls of each action.
func pair(calls []*part, metadata kit.Value) (unpaired []*roundsCall) {
	results := map[string]kit.Value{}
	for id, result := range metadata.Get("toolCallResults").Fields() {
		results[id] = result
	}
	byID := map[string][]*roundsCall{}
	for round := range metadata.Get("toolCallRounds").Objects() {
		for call := range round.Get("toolCalls").Objects() {
			id := call.Get("id").Str()
			twin := &roundsCall{name: call.Get("name").Str(), arguments: call.Get("arguments"), result: results[id]}
			unpaired, byID[shortID(id)] = append(unpaired, twin), append(byID[shortID(id)], twin)
		}
	}
	for _, p := range calls {
		if id := shortID(p.id); id != "" && len(byID[id]) > 0 {
			p.pairWith(byID[id][0])
			byID[id] = byID[id][1:]
		}
	}
	inOrder := func(wanted func(thread.Action) bool) {
		parts := slices.DeleteFunc(slices.Clone(calls), func(p *part) bool {
			return p.recorded.paired || p.agent != "" || !wanted(p.action)
		})
		twins := slices.DeleteFunc(slices.Clone(unpaired), func(c *roundsCall) bool {
			return c.paired || !wanted(toolNames.ActionOf(c.name))
		})
		if len(parts) == len(twins) {
			for i, p := range parts {
				p.pairWith(twins[i])
			}
		}
	}
	inOrder(func(thread.Action) bool { return true })
	for action := thread.Read; action <= thread.Ask; action++ {
		inOrder(func(a thread.Action) bool { return a == action })
	}
	return slices.DeleteFunc(unpaired, func(c *roundsCall) bool { return c.paired })
}
