package mcpserver

import "clew/cmd/clew/app"

// These add the parameters that several tools share. Some clients send every definition with every
// request, so a description says only what the name leaves open.

// tokens adds the bound on a result. budget is the request's, or nil if it has none.
func (c *call) tokens(budget *app.Budget) {
	c.budget = budget
	c.integer(&c.own.tokens, "tokens", "result size, default 5000")
}

// listing is tokens for a request that prints lines and has no budget of its own.
func (c *call) listing() {
	c.tokens(nil)
	c.integer(&c.own.skip, "skip", "")
}

func (c *call) session(t *app.Target) {
	c.text(&t.Session, "session", "id, title or address; default: this one")
}

func (c *call) thread(t *app.Target) {
	c.session(t)
	c.text(&t.Subagent, "subagent", "its id, or the ref that started it")
}

func (c *call) filters(f *app.Filters) {
	c.boolean(&f.All, "all", "every project")
	c.text(&f.Project, "project", "part of its path")
	c.list(&c.own.sources, "source", "agents")
	c.value(&f.Since, "since", "7d, yesterday or a date")
	c.value(&f.Until, "until", "")
	c.text(&f.Branch, "branch", "")
	c.list(&f.Tags, "tag", "")
}

func (c *call) events(e *app.Events) {
	c.text(&e.Role, "role", "", app.Roles...)
	c.list(&e.Kinds, "kind", "", app.Kinds...)
	c.list(&e.Tools, "tool", "names, or shell, edit, read")
	c.boolean(&e.NoCompactions, "no_compactions", "with role user: only their own words")
	c.boolean(&e.Errors, "errors", "only failed calls")
	c.toggle(&e.Abandoned, "abandoned", "rewound turns too")
}

// view adds what outline and read share, but for their thread.
func (c *call) view(v *app.View) {
	c.count(&v.Context, "context", "events on each side of one")
	c.count(&v.Last, "last", "")
	c.count(&v.First, "first", "")
	c.count(&v.After, "after", "a ref")
	c.count(&v.Before, "before", "a ref")
	c.events(&v.Events)
	c.tokens(&v.Budget)
}
