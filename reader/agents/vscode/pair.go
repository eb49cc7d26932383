package vscode

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/tools"
	"clew/thread"
)

// A roundsCall is a call as result.metadata records it.
type roundsCall struct {
	name, arguments string
	result          gjson.Result
	paired          bool
}

func actionOf(call gjson.Result) thread.Action {
	switch call.Get("toolSpecificData.kind").Str {
	case "subagent":
		return thread.Spawn
	case "terminal":
		return thread.Shell
	case "todoList":
		return thread.Todo
	}
	return tools.ActionOf(call.Get("toolId").Str)
}

// assignAgents gives each call of a subagent to the call that it names, or else to the latest that
// started one.
func assignAgents(calls []*part) {
	started, latest := map[string]bool{}, ""
	for _, p := range calls {
		id, parent := p.json.Get("toolCallId").Str, p.json.Get("subAgentInvocationId").Str
		if started[parent] {
			p.agent = parent
		} else if parent != "" && parent != id || p.json.Get("fromSubAgent").Bool() {
			p.agent = latest
		}
		if actionOf(p.json) == thread.Spawn && id != "" {
			started[id], latest = true, id
		}
	}
}

// pair finds each call's twin in the metadata, and returns the calls there that have none. It goes
// by id; then by order, if the counts agree; then by order among the calls of each action.
func pair(calls []*part, metadata gjson.Result) (unpaired []*roundsCall) {
	results := metadata.Get("toolCallResults").Map()
	byID := map[string][]*roundsCall{}
	for _, round := range metadata.Get("toolCallRounds").Array() {
		for _, call := range round.Get("toolCalls").Array() {
			id, arguments := call.Get("id").Str, call.Get("arguments")
			recorded := &roundsCall{name: call.Get("name").Str, arguments: arguments.String(), result: results[id]}
			short, _, _ := strings.Cut(id, "__vscode-")
			unpaired, byID[short] = append(unpaired, recorded), append(byID[short], recorded)
		}
	}
	for _, p := range calls {
		if id, _, _ := strings.Cut(p.json.Get("toolCallId").Str, "__vscode-"); id != "" && len(byID[id]) > 0 {
			p.recorded, byID[id] = byID[id][0], byID[id][1:]
			p.recorded.paired = true
		}
	}
	inOrder := func(wanted func(thread.Action) bool) {
		left := slices.DeleteFunc(slices.Clone(calls), func(p *part) bool { return p.recorded != nil || p.agent != "" || !wanted(actionOf(p.json)) })
		right := slices.DeleteFunc(slices.Clone(unpaired), func(c *roundsCall) bool { return c.paired || !wanted(tools.ActionOf(c.name)) })
		if len(left) == len(right) {
			for i, p := range left {
				p.recorded, right[i].paired = right[i], true
			}
		}
	}
	inOrder(func(thread.Action) bool { return true })
	for action := thread.Read; action <= thread.Ask; action++ {
		inOrder(func(a thread.Action) bool { return a == action })
	}
	return slices.DeleteFunc(unpaired, func(c *roundsCall) bool { return c.paired })
}
