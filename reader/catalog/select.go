package catalog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// surePrefix is the length from which the start of an id is not taken for a title first, which
// would mean describing every session.
const surePrefix = 8

// Select returns the session that name stands for: a Hex ID, a native id or its unique prefix,
// an exact title or a unique part of one, or the path of a transcript. "SOURCE:" may precede it.
// With no name it is the newest of the project. project, if not
// empty, is the directory that the session must belong to.
func (c *Catalog) Select(ctx context.Context, name, project string) (*Session, error) {
	found, err := c.selectAnywhere(ctx, strings.TrimSpace(name), project)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return readable(ctx, found, name, project)
}

// readable returns a selected session, or why it cannot be shown.
func readable(ctx context.Context, found *Session, name, project string) (*Session, error) {
	switch session, err := found.Describe(ctx); {
	case errors.Is(err, reader.ErrNoSession):
		return nil, NotFound("Session %s holds no conversation of its own (%s). If it is a subagent's, name its parent, with --subagent.", found.Location.ID, found.Location.Path)
	case errors.Is(err, ErrHidden):
		return nil, NotFound("Session %q is hidden. See `clew hide --list`.", name)
	case err != nil:
		return nil, fmt.Errorf("cannot read session %s: %w", found.Location.ID, err)
	case project != "" && !found.catalog.SameProject(session.Project, project):
		return nil, NotFound("Session %s belongs to %s, not %s. Leave out --project.", session.ID, session.Project, project)
	}
	return found, nil
}

func (c *Catalog) selectAnywhere(ctx context.Context, name, project string) (*Session, error) {
	if name == "" {
		return c.selectNewest(ctx, project)
	}
	path := c.Abs(name)
	info, statErr := os.Stat(path)
	isFile := statErr == nil && !info.IsDir()
	if isFile && strings.ContainsAny(name, `./\`) {
		return c.selectPath(ctx, path)
	}
	found, err := c.selectNamed(ctx, name, project)
	if miss, ok := errors.AsType[*LookupError](err); !ok || miss.Ambiguous {
		return found, err
	}
	if isFile {
		return c.selectPath(ctx, path)
	}
	if statErr != nil && (strings.Contains(name, ".json") || thread.IsAbs(name)) {
		return nil, NotFound("No transcript at %s: %v.", path, errors.Unwrap(statErr))
	}
	return nil, err
}

func (c *Catalog) selectNewest(ctx context.Context, project string) (*Session, error) {
	if project == "" {
		project = c.CurrentProject(ctx)
	}
	if project != "" {
		for found := range c.Sessions(ctx, Filter{Project: project}) {
			return found, nil
		}
	}
	if len(c.All(ctx)) == 0 {
		return nil, NotFound("%s", c.Emptiness())
	}
	return nil, NotFound("No session was started in %s or above it. Name one from `clew sessions --all`, or use --project.", c.Dir)
}

// Emptiness says where the catalog found no session, and how to point it elsewhere.
func (c *Catalog) Emptiness() string {
	looked := c.Roots
	if len(looked) == 0 {
		for _, place := range c.Places() {
			looked = append(looked, place.Source.Name()+": "+place.Root)
		}
		looked = slices.CompactFunc(looked, func(a, b string) bool { return strings.Fields(a)[0] == strings.Fields(b)[0] })
	}
	if len(looked) == 0 {
		return "No sessions found: HOME is not set. Set it, or name a store or a copied home with --root DIR."
	}
	return "No sessions found. Looked in:\n  " + strings.Join(looked, "\n  ") +
		"\nName another store or a copied home with --root DIR, or set the agent's own variable, such as CLAUDE_CONFIG_DIR. `clew doctor` says more."
}

func (c *Catalog) selectPath(ctx context.Context, path string) (*Session, error) {
	// A transcript in a store is read with all that the store knows of it.
	if found := c.findOne(ctx, "", jsonl.Stem(path)); found != nil && found.Location.Path == filepath.Clean(path) {
		return found, nil
	}
	var sessions []*Session
	if slices.ContainsFunc(c.Places(), func(place Place) bool { return thread.Within(path, place.Root) }) {
		sessions = matching(c.All(ctx), func(f *Session) bool {
			if f.Location.Path != filepath.Clean(path) {
				return false
			}
			_, err := f.Describe(ctx)
			return !errors.Is(err, reader.ErrNoSession) // a subagent's file is still read by its path
		})
	}
	var failure error
	for i := 0; i < len(c.Sources) && len(sessions) == 0; i++ {
		err := guard(func() error {
			handles, err := c.Sources[i].Detect(ctx, path)
			sessions = c.Adopt(c.Sources[i], handles)
			return err
		})
		if failure == nil {
			failure = err
		}
	}
	if len(sessions) > 1 {
		sessions = described(ctx, sessions)
	}
	switch {
	case len(sessions) == 1:
		return sessions[0], nil
	case len(sessions) > 1:
		return nil, &LookupError{Ambiguous: true, Message: fmt.Sprintf("%s holds %d sessions. Name one, with --root %s:%s", path, len(sessions), path, listed(summaries(ctx, sessions)))}
	case failure != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, failure)
	}
	return nil, fmt.Errorf("%s is not a transcript of any agent that clew reads: no record in it was recognised", path)
}

func (c *Catalog) selectNamed(ctx context.Context, name, project string) (*Session, error) {
	if found := c.findOne(ctx, "", name); found != nil {
		return found, nil
	}
	all := c.All(ctx)
	if len(all) == 0 {
		return nil, NotFound("%s", c.Emptiness())
	}
	if source, rest, ok := strings.Cut(name, ":"); ok && rest != "" && slices.ContainsFunc(c.Sources, func(s reader.Source) bool { return s.Name() == source }) {
		name, all = rest, matching(all, func(f *Session) bool { return f.Source.Name() == source })
	}
	lower := strings.ToLower(name)
	hasPrefix := func(id string) bool { return len(id) >= len(name) && strings.EqualFold(id[:len(name)], name) }
	titled := func(matches func(title string) bool) func(*Session) bool {
		return func(f *Session) bool {
			s, err := f.Describe(ctx)
			return err == nil && s.ContinuedIn == "" && matches(s.Title)
		}
	}
	for _, way := range []struct {
		what      string
		applies   bool
		describes bool
		matches   func(*Session) bool
	}{
		{"Hex ID", thread.IsHexID(name), false, func(f *Session) bool { return f.HexID() == lower }},
		{"ID", true, false, func(f *Session) bool { return strings.EqualFold(f.Location.ID, name) }},
		{"ID prefix", len(name) >= surePrefix, false, func(f *Session) bool { return hasPrefix(f.Location.ID) }},
		{"title", true, true, titled(func(title string) bool { return strings.EqualFold(title, name) })},
		{"ID prefix", true, false, func(f *Session) bool { return hasPrefix(f.Location.ID) }},
		{"Hex ID prefix", len(name) >= 4, false, func(f *Session) bool { return hasPrefix(f.HexID()) }},
		{"title", true, true, titled(func(title string) bool { return containsFold(title, name) })},
		{"ID", len(name) >= surePrefix, false, func(f *Session) bool {
			alias := f.Source.Client().Alias
			return alias != nil && strings.EqualFold(alias(f.SourceHandle()), name)
		}},
	} {
		if !way.applies {
			continue
		}
		if way.describes {
			DescribeAll(ctx, all)
		}
		matches := matching(all, way.matches)
		if len(matches) > 1 {
			matches = c.preferProject(ctx, described(ctx, matches), project)
		}
		if len(matches) == 1 {
			return matches[0], nil
		} else if len(matches) > 1 {
			return nil, ambiguous("session "+way.what, name, summaries(ctx, matches))
		}
	}
	if nearest := nearestTitles(ctx, described(ctx, all), name); len(nearest) > 0 {
		return nil, NotFound("Unknown session %q. The nearest titles:%s", name, listed(summaries(ctx, nearest)))
	}
	return nil, NotFound("Unknown session %q: it is no Hex ID, ID, title or path. List them with `clew sessions --all`.", name)
}

// preferProject narrows matches to those of the given or current project, if there are any.
func (c *Catalog) preferProject(ctx context.Context, matches []*Session, project string) []*Session {
	if project == "" {
		project = c.CurrentProject(ctx)
	}
	own := matching(matches, func(f *Session) bool {
		s, err := f.Describe(ctx)
		return err == nil && project != "" && c.SameProject(s.Project, project)
	})
	if len(own) > 0 {
		return own
	}
	return matches
}

func matching(found []*Session, matches func(*Session) bool) (kept []*Session) {
	for _, f := range found {
		if matches(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// described returns the sessions that can be read, newest first.
func described(ctx context.Context, found []*Session) (kept []*Session) {
	for f := range Newest(ctx, found, func(context.Context, *Session) (struct{}, bool) { return struct{}{}, true }) {
		kept = append(kept, f)
	}
	return kept
}

func summaries(ctx context.Context, found []*Session) (lines []string) {
	for _, f := range found {
		if s, err := f.Describe(ctx); err == nil {
			lines = append(lines, fmt.Sprintf("%s  %s  %s  %s", s.HexID, s.ID, thread.OneLine(s.Project, titleLength), thread.OneLine(s.Title, 60)))
		}
	}
	return lines
}
