package catalog

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"clew/reader"
	"clew/thread"
)

// A Filter selects sessions, alike for every command over many. The zero value admits all that
// are listed: those with a conversation that is neither hidden nor carried on by another session.
type Filter struct {
	Project      string    // exactly this directory
	Trees        []string  // any directory within one of these
	Since, Until time.Time // its activity overlaps [Since, Until)
	Branch       string
	Model        string // any part of the name, in any case
	Mode         string
	Tags         []string // all of them
	MinMessages  int
	// Also is a further test, made last.
	Also func(context.Context, *Session) bool
}

// Candidates returns the sessions that the filter does not rule out unread, in the order of All.
func (c *Catalog) Candidates(ctx context.Context, filter Filter) []*Session {
	found := c.All(ctx)
	if filter.Since.IsZero() || len(found) <= fewSessions {
		return found
	}
	older := slices.IndexFunc(found, func(f *Session) bool { return f.Location.Modified.Add(clockSlack).Before(filter.Since) })
	if older < 0 {
		return found
	}
	return found[:older]
}

// Narrows reports whether the filter is likely to rule out many sessions by their description, so
// that describing a session is worth doing before scanning it.
func (filter *Filter) Narrows() bool {
	return filter.Project+filter.Branch+filter.Model+filter.Mode != "" || len(filter.Trees)+len(filter.Tags) > 0 || !filter.Until.IsZero()
}

// Admits reports whether a session passes. Trouble in reading it is reported, and it does not.
func (filter *Filter) Admits(ctx context.Context, f *Session) bool {
	session, err := f.Describe(ctx)
	return err == nil && filter.AdmitsDescription(f, session) && filter.hasMessages(ctx, f) && (filter.Also == nil || filter.Also(ctx, f))
}

// AdmitsDescription is the part of Admits that does not open the thread.
func (filter *Filter) AdmitsDescription(f *Session, s *thread.Session) bool {
	start := s.Created
	if start.IsZero() {
		start = s.LastActivity
	}
	switch {
	case s.ContinuedIn != "",
		filter.Project != "" && !f.catalog.SameProject(s.Project, filter.Project),
		len(filter.Trees) > 0 && !slices.ContainsFunc(filter.Trees, func(tree string) bool { return f.catalog.within(s.Project, tree) }),
		!filter.Since.IsZero() && s.LastActivity.Before(filter.Since),
		!filter.Until.IsZero() && !start.Before(filter.Until),
		filter.Branch != "" && s.Branch != filter.Branch,
		filter.Mode != "" && !strings.EqualFold(s.Mode, filter.Mode),
		filter.Model != "" && !containsFold(s.Model, filter.Model):
		return false
	}
	return !slices.ContainsFunc(filter.Tags, func(tag string) bool { return !slices.Contains(s.Tags, tag) })
}

func (filter *Filter) hasMessages(ctx context.Context, f *Session) bool {
	if filter.MinMessages == 0 {
		return true
	}
	conversation, err := f.Open(ctx, nil, reader.Options{})
	if err != nil {
		f.Warn(err)
		return false
	}
	defer conversation.Close()
	messages, _ := conversation.Select(thread.Selection{Kinds: []thread.Kind{thread.Message}}) // loads nothing
	return len(messages) >= filter.MinMessages
}

// Sessions yields the sessions that pass a filter, newest first, reading no more than it must.
func (c *Catalog) Sessions(ctx context.Context, filter Filter) iter.Seq2[*Session, *thread.Session] {
	return Newest(ctx, c.Candidates(ctx, filter), func(ctx context.Context, f *Session) (*thread.Session, bool) {
		session, _ := f.Describe(ctx)
		return session, filter.Admits(ctx, f)
	})
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(norm.NFC.String(text)), strings.ToLower(norm.NFC.String(part)))
}
