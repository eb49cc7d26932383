package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"clew/reader"
	"clew/thread"
)

// activeWithin is how much older than an assumed session another may be, and still count as active.
const activeWithin = time.Hour

// A threadChoice is a thread that may be the caller's.
type threadChoice struct {
	session   *Session
	subagent  *thread.Subagent
	about     *thread.Session
	sure      bool // its client named it
	anyThread bool // see reader.Identity
}

// Calling returns the session of the catalog's Callers, or nil. Where they do not settle it, it
// takes the one last active, and says so in a warning.
func (c *Catalog) Calling(ctx context.Context) *Session { return c.callingThread(ctx).session }

func (c *Catalog) callingThread(ctx context.Context) threadChoice {
	var choices []threadChoice
	for _, caller := range c.Callers {
		if caller.Session == "" {
			choices = append(choices, c.activeSessions(ctx, caller.Source)...)
			continue
		}
		session, subagent := c.Identified(ctx, caller.Source, caller.Identity)
		if session == nil {
			continue
		}
		about, err := session.Describe(ctx)
		if err != nil {
			return threadChoice{session: session} // whoever opens it is told why it cannot be read
		}
		choices = append(choices, threadChoice{
			session: session, subagent: subagent, about: about,
			sure: caller.Subagent == "" || subagent != nil, anyThread: caller.AnyThread,
		})
	}
	if len(choices) == 0 {
		return threadChoice{}
	}
	slices.SortStableFunc(choices, func(a, b threadChoice) int { return b.about.LastActivity.Compare(a.about.LastActivity) })
	if len(choices) > 1 || !choices[0].sure {
		c.Warn(assumed(choices))
	}
	return choices[0]
}

// SelectDefault returns the thread of a request that names none: the caller's, or else the
// project's newest session. project, if not empty, is the directory that it must belong to.
func (c *Catalog) SelectDefault(ctx context.Context, project string) (*Session, *thread.Subagent, error) {
	if project == "" {
		if calling := c.callingThread(ctx); calling.session != nil {
			session, err := readable(ctx, calling.session, calling.session.HexID(), "")
			if err == nil && calling.anyThread {
				calling.subagent = c.callingSubagent(ctx, session)
			}
			return session, calling.subagent, err
		}
		c.warnOfMissingCaller()
	}
	session, err := c.Select(ctx, "", project)
	return session, nil, err
}

func (c *Catalog) warnOfMissingCaller() {
	for _, caller := range c.Callers {
		if c.Source(caller.Source) == nil {
			continue // the user asked for other sources
		}
		missing := "the calling session " + caller.Session + " is in no store"
		if caller.Session == "" {
			missing = "the calling client has no session in this project"
		}
		c.Warn(thread.Warning{Code: thread.WarnNoCaller, Message: missing + "; taking the project's newest"})
		return
	}
}

// activeSessions returns a source's newest session in the current project, and those active beside it.
func (c *Catalog) activeSessions(ctx context.Context, source string) (active []threadChoice) {
	project := c.CurrentProject(ctx)
	if project == "" || !slices.ContainsFunc(c.All(ctx), func(s *Session) bool { return s.Source.Name() == source }) {
		return nil
	}
	ofSource := func(_ context.Context, s *Session) bool { return s.Source.Name() == source }
	for session, about := range c.Sessions(ctx, Filter{Project: project, Also: ofSource}) {
		if len(active) > 0 && active[0].about.LastActivity.Sub(about.LastActivity) > activeWithin {
			break
		}
		active = append(active, threadChoice{session: session, about: about})
	}
	return active
}

func assumed(choices []threadChoice) thread.Warning {
	const mostNamed, titleChars = 5, 50
	var names []string
	for _, choice := range choices[:min(len(choices), mostNamed)] {
		names = append(names, fmt.Sprintf("%s %q", choice.about.HexID, thread.OneLine(choice.about.Title, titleChars)))
	}
	if len(choices) > mostNamed {
		names = append(names, fmt.Sprintf("%d more", len(choices)-mostNamed))
	}
	message := "cannot tell which session is calling; assumed " + names[0]
	if len(names) > 1 {
		message += ". Also active: " + strings.Join(names[1:], ", ") + ". If yours is another, name it"
	}
	return thread.Warning{Code: thread.WarnAssumedCaller, Message: message}
}

// recentParents is how many of the newest sessions are asked for a subagent. One that is running
// belongs to a session in use.
const recentParents = 20

// Identified returns the thread with a client's own ids, or nil. An empty source stands for any.
// If a subagent was named and is not in the store, only its session is returned.
func (c *Catalog) Identified(ctx context.Context, source string, id reader.Identity) (*Session, *thread.Subagent) {
	if session := c.findOne(ctx, source, id.Session); session != nil {
		return session, session.SubagentWithID(ctx, id.Subagent)
	}
	all := matching(c.All(ctx), func(s *Session) bool { return source == "" || s.Source.Name() == source })
	for _, session := range matching(all, func(s *Session) bool { return s.Location.ID == id.Session || s.HexID() == id.Session }) {
		if _, err := session.Describe(ctx); errors.Is(err, reader.ErrNoSession) {
			continue // it may be a subagent's file
		}
		return session, session.SubagentWithID(ctx, id.Subagent)
	}
	for _, session := range all[:min(len(all), recentParents)] {
		if subagent := session.SubagentWithID(ctx, id.Session); subagent != nil {
			return session, subagent
		}
	}
	return nil, nil
}

// SubagentWithID returns the subagent with exactly that id, or nil.
func (f *Session) SubagentWithID(ctx context.Context, id string) *thread.Subagent {
	if id == "" {
		return nil
	}
	for _, subagent := range f.Subagents(ctx) {
		if subagent.ID == id {
			return &subagent
		}
	}
	return nil
}

// EnterCallersProject moves Dir to the caller's project, unless it is already within it. It is for
// an MCP server, which stays where its client started it. It must precede concurrent use.
func (c *Catalog) EnterCallersProject(ctx context.Context) {
	for _, caller := range c.Callers {
		if thread.IsAbs(caller.Dir) {
			c.Dir = caller.Dir
		}
		if caller.Session == "" {
			continue
		}
		session, _ := c.Identified(ctx, caller.Source, caller.Identity)
		if session == nil {
			continue
		}
		about, err := session.Describe(ctx)
		within := func(dir string) bool { return thread.Within(dir, about.Project) }
		if err == nil && thread.IsAbs(about.Project) && !slices.ContainsFunc(Spellings(c.Dir), within) {
			c.Dir = about.Project
		}
	}
}
