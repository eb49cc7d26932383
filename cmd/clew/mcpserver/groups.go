package mcpserver

import "clew/cmd/clew/app"

// These add the parameters that several tools share.

// tokens adds the bound on a result. budget is the request's, or nil if it has none.
func (c *call) tokens(budget *app.Budget) {
	c.budget = budget
	c.integer(&c.own.tokens, "tokens", "Most tokens in the result: 5000 by default, 300 at least")
}

// listing is tokens for a request that prints lines and has no budget of its own.
func (c *call) listing() {
	c.tokens(nil)
	c.integer(&c.own.skip, "skip", "Lines to skip, to continue an earlier result")
}

func (c *call) session(t *app.Target) {
	c.text(&t.Session, "session", "Hex ID, native ID or title. Default: the calling session, else the project's newest")
}

func (c *call) thread(t *app.Target) {
	c.text(&t.Session, "session", "Hex ID, native ID, title, or an address such as HEX#12. Default: the calling session, else the project's newest")
	c.text(&t.Subagent, "subagent", "A subagent's thread: its id, or the ref of the call that started it")
}

func (c *call) filters(f *app.Filters) {
	c.boolean(&f.All, "all", "Every project, not only the current one")
	c.text(&f.Project, "project", "Another project: its directory or a unique part of it")
	c.list(&c.own.sources, "source", "Only these agents, as list_sources names them")
	c.value(&f.Since, "since", "Active since: a span (30m, 7d), a date or RFC 3339")
	c.value(&f.Until, "until", "Active before this time")
	c.text(&f.Branch, "branch", "Git branch")
	c.list(&f.Tags, "tag", "With all of these tags")
}

func (c *call) events(e *app.Events) {
	c.text(&e.Role, "role", "user or assistant", app.Roles...)
	c.list(&e.Kinds, "kind", "Only these of message, tool, compaction, notice, thinking, extra", app.Kinds...)
	c.list(&e.Tools, "tool", "Only calls of these tools, or of read, edit, write, shell, search, spawn")
	c.boolean(&e.Errors, "errors", "Only failed calls")
	c.toggle(&e.Abandoned, "abandoned", "Include turns that were rewound")
}

// view adds what outline and read share, but for their thread.
func (c *call) view(v *app.View) {
	c.count(&v.Last, "last", "Only the last N events")
	c.count(&v.First, "first", "Only the first N events")
	c.count(&v.After, "after", "Only events after this ref")
	c.count(&v.Before, "before", "Only events before this ref")
	c.events(&v.Events)
	c.tokens(&v.Budget)
}
