package mcpserver

import (
	"slices"

	"clew/cmd/clew/app"
	"clew/search"
)

// A tool is a request under the name and the description that a model sees.
type tool struct {
	name, description string
	command           string // by which notes refer to it
	headerLines       int    // at the top of each page of a listing
	writes            bool
	// define binds the tool's parameters to a new request, and returns its address. The parameters
	// that the command takes as arguments come first.
	define func(*call) app.Request
}

func (t *tool) newCall() *call {
	c := &call{tool: t}
	c.request = t.define(c)
	return c
}

// toolNamed returns a tool that is known to exist.
func toolNamed(name string) *tool {
	return &tools[slices.IndexFunc(tools, func(t tool) bool { return t.name == name })]
}

var tools = []tool{{
	name: "recap", command: "recap",
	description: "Get a brief to carry on from after losing context: the user's requests word for word, the plan, " +
		"the files changed, the failures and the last replies, each with its ref. Start here to resume a session.",
	define: func(c *call) app.Request {
		r := new(app.Recap)
		c.thread(&r.Target)
		c.tokens(&r.Budget)
		return r
	},
}, {
	name: "outline", command: "outline",
	description: "List a session's events, one numbered row each: prompts, replies, commands, files and failures. " +
		"Use it with last=40 to see what happened, and to find the refs to read.",
	define: func(c *call) app.Request {
		r := new(app.Outline)
		c.thread(&r.Target)
		c.view(&r.View)
		return r
	},
}, {
	name: "read", command: "read",
	description: "Read events in full: one entry (a call comes with its input and result), an entry with its " +
		"neighbours, or a range. Takes the refs and addresses that outline, search and recap give.",
	define: func(c *call) app.Request {
		r := new(app.Read)
		c.thread(&r.Target)
		c.count(&r.Entry, "entry", "The ref of one event")
		c.count(&r.Context, "context", "With entry or an address: also this many events on each side")
		c.value(&r.Offset, "offset", "Of one event, only these characters: N or N-M")
		c.boolean(&r.Results, "results", "In a range, give each call its input and result")
		c.view(&r.View)
		return r
	},
}, {
	name: "search", command: "search",
	description: "Find what was said or run in past sessions of any agent. Each hit is a line with an address to read. " +
		"Matches a literal; set rank when only some of the words are known, and all to look beyond the current project.",
	define: func(c *call) app.Request {
		r := new(app.Search)
		c.phrase(&r.Words, "query", "A literal, in any case. With rank: words in any order").required = true
		c.boolean(&r.Rank, "rank", "Rank sessions by the words, for when the exact phrase is unknown")
		c.boolean(&r.Regex, "regex", "The query is an RE2 regular expression")
		c.boolean(&r.CaseSensitive, "case_sensitive", "Tell upper from lower case")
		c.list(&r.In, "in", "Of messages, commands, tools, thinking, compactions, notices, all. Default: messages and commands", search.FieldNames...)
		c.value(&r.Session, "session", "Search only this session")
		c.boolean(&r.Subagents, "subagents", "Search subagents' threads too")
		c.filters(&r.Filters)
		c.events(&r.Events)
		c.count(&r.Limit, "limit", "Most hits")
		c.value(&r.After, "after", "Continue after the hit at this address")
		c.tokens(&r.Budget)
		return r
	},
}, {
	name: "list_sessions", command: "sessions", headerLines: 2,
	description: "List sessions, newest first, with their Hex ID and title. " +
		"Filters by project, agent, time, branch, tag, file or title; to look inside sessions use search.",
	define: func(c *call) app.Request {
		r := new(app.Sessions)
		c.phrase(&r.Words, "query", "Words to match against titles")
		c.filters(&r.Filters)
		c.text(&r.File, "file", "Only sessions that touched this file")
		c.integer(&c.own.limit, "limit", "Most sessions in the result: 20 by default")
		c.listing()
		return r
	},
}, {
	name: "list_files", command: "files",
	description: "List the files that one session read, edited, wrote or deleted, with the ref of each operation.",
	define: func(c *call) app.Request {
		r := new(app.Files)
		c.session(&r.Target)
		c.listing()
		return r
	},
}, {
	name: "blame", command: "blame",
	description: "List the sessions that touched one file, newest first, each with the prompt that led to it. " +
		"Use it to learn why a file is as it is.",
	define: func(c *call) app.Request {
		r := new(app.Blame)
		c.text(&r.Path, "path", "The file: absolute, or relative to the server's directory").required = true
		c.listing()
		return r
	},
}, {
	name: "list_sources", command: "doctor",
	description: "List the agents whose transcripts can be read, where each is stored and how many sessions it has.",
	define: func(c *call) app.Request {
		c.listing()
		return new(app.Doctor)
	},
}, {
	name: "resume_command", command: "resume",
	description: "Get the shell command with which the user can reopen a session in its own agent. It is only printed, never run.",
	define: func(c *call) app.Request {
		r := new(app.Resume)
		c.session(&r.Target)
		return r
	},
}, {
	name: "tags", command: "tag", writes: true,
	description: "Read, add or remove a session's tags. They are kept in clew's own file, never in the agent's.",
	define: func(c *call) app.Request {
		r := new(app.Tag)
		c.value(&r.Session, "session", "Hex ID, native ID or title").required = true
		c.list(&r.Tags, "tags", "Tags to add or remove. Leave out to read them").set = appendTo(&r.Tags)
		c.boolean(&r.Remove, "remove", "Remove the tags, or all of them if none is given")
		return r
	},
}}
