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
	printsNotes       bool // its output is clew's own words, and is reworded as notes are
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
	description: "Start here after losing context: where the work stands, the user's words, plan, files and failures, with refs.",
	define: func(c *call) app.Request {
		r := new(app.Recap)
		c.thread(&r.Target)
		c.tokens(&r.Budget)
		return r
	},
}, {
	name: "outline", command: "outline",
	description: "List a session's events, one row with a ref each. Use last=40 to see what just happened.",
	define: func(c *call) app.Request {
		r := new(app.Outline)
		c.thread(&r.Target)
		c.view(&r.View)
		return r
	},
}, {
	name: "read", command: "read",
	description: "Read events in full: one by its ref or address, with a call's input and result, or a range.",
	define: func(c *call) app.Request {
		r := new(app.Read)
		c.thread(&r.Target)
		c.count(&r.Entry, "entry", "one event's ref")
		c.text(&r.Section, "section", "only the part under this heading")
		c.value(&r.Offset, "offset", "its characters, from-to")
		c.boolean(&r.Results, "results", "calls in full")
		c.view(&r.View)
		return r
	},
}, {
	name: "search", command: "search",
	description: "Find what was said or run in this project's sessions, of any agent. Each hit has an address to read.",
	define: func(c *call) app.Request {
		r := new(app.Search)
		c.phrase(&r.Words, "query", "a literal phrase").required = true
		c.boolean(&r.Meaning, "meaning", "query is a question; similar words count")
		c.boolean(&r.Rank, "rank", "words in any order, best sessions first")
		c.boolean(&r.Regex, "regex", "")
		c.boolean(&r.CaseSensitive, "case_sensitive", "")
		c.list(&r.In, "in", "default: messages, commands", search.FieldNames...)
		c.value(&r.Session, "session", "only this one")
		c.boolean(&r.Subagents, "subagents", "")
		c.filters(&r.Filters)
		c.events(&r.Events)
		c.count(&r.Context, "context", "messages on each side")
		c.count(&r.Limit, "limit", "")
		c.value(&r.After, "after", "a hit's address")
		c.tokens(&r.Budget)
		return r
	},
}, {
	name: "fix", command: "fix",
	description: "Find what fixed an error before, in any project.",
	define: func(c *call) app.Request {
		r := new(app.Fix)
		c.phrase(&r.Words, "error", "").required = true
		c.count(&r.Limit, "limit", "")
		c.count(&r.After, "after", "")
		c.tokens(&r.Budget)
		return r
	},
}, {
	name: "ran", command: "ran",
	description: "List a session's commands with their real outcomes.",
	define: func(c *call) app.Request {
		r := new(app.Ran)
		c.text(&r.Session, "session", "")
		c.text(&r.Subagent, "subagent", "")
		c.boolean(&r.Failed, "failed", "")
		c.boolean(&r.Open, "open", "unfixed or running")
		c.boolean(&r.Checks, "checks", "")
		c.value(&r.Like, "like", "how this project runs a command")
		c.count(&r.After, "after", "")
		c.count(&r.Before, "before", "")
		c.tokens(&r.Budget)
		return r
	},
}, {
	name: "list_sessions", command: "sessions", headerLines: 2,
	description: "List this project's sessions, newest first, with id and title.",
	define: func(c *call) app.Request {
		r := new(app.Sessions)
		c.phrase(&r.Words, "query", "words of the title")
		c.filters(&r.Filters)
		c.text(&r.File, "file", "that they touched")
		c.integer(&c.own.limit, "limit", "")
		c.listing()
		return r
	},
}, {
	name: "list_files", command: "files",
	description: "List the files that a session read or changed, with refs.",
	define: func(c *call) app.Request {
		r := new(app.Files)
		c.session(&r.Target)
		c.listing()
		return r
	},
}, {
	name: "blame", command: "blame",
	description: "Learn why a file is as it is: the sessions that touched it, and their prompts.",
	define: func(c *call) app.Request {
		r := new(app.Blame)
		c.text(&r.Path, "path", "").required = true
		c.listing()
		return r
	},
}, {
	name: "restore", command: "restore",
	description: "Get a file's text as it stood, rebuilt from recorded writes and edits. Writes nothing.",
	define: func(c *call) app.Request {
		r := new(app.Restore)
		c.text(&r.Path, "path", "").required = true
		c.text(&r.At, "at", "an address; default: the latest")
		c.boolean(&r.List, "list", "its versions")
		c.listing()
		return r
	},
}, {
	name: "list_sources", command: "doctor", printsNotes: true,
	description: "List the agents whose sessions can be read.",
	define: func(c *call) app.Request {
		c.listing()
		return new(app.Doctor)
	},
}, {
	name: "resume_command", command: "resume",
	description: "Get the shell command that reopens a session. It is not run.",
	define: func(c *call) app.Request {
		r := new(app.Resume)
		c.session(&r.Target)
		return r
	},
}, {
	name: "tags", command: "tag", writes: true,
	description: "Read, add or remove a session's tags.",
	define: func(c *call) app.Request {
		r := new(app.Tag)
		c.value(&r.Session, "session", "").required = true
		c.list(&r.Tags, "tags", "")
		c.boolean(&r.Remove, "remove", "these, or with none all")
		return r
	},
}}
