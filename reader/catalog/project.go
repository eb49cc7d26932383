package catalog

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"clew/thread"
)

// A Project is a working directory with sessions. Those that record none share the empty Path.
type Project struct {
	Path                       string // as its newest session records it
	Sessions                   int
	Size                       int64
	FirstSession, LastActivity time.Time
}

// Projects returns the projects of the sessions that pass a filter, newest activity first.
func (c *Catalog) Projects(ctx context.Context, filter Filter) []Project {
	var projects []Project
	index := map[string]int{}
	for _, s := range c.Sessions(ctx, filter) {
		key := c.ProjectKey(s.Project)
		if _, known := index[key]; !known {
			index[key] = len(projects)
			projects = append(projects, Project{Path: s.Project, LastActivity: s.LastActivity})
		}
		p := &projects[index[key]]
		p.Sessions++
		p.Size += s.Size
		if !s.Created.IsZero() && (p.FirstSession.IsZero() || s.Created.Before(p.FirstSession)) {
			p.FirstSession = s.Created
		}
	}
	return projects
}

// Spellings returns a path of this machine as given and, if that differs, with its links resolved.
// Clients record either.
func Spellings(path string) []string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved != path {
		return []string{path, resolved}
	}
	return []string{path}
}

// CurrentProject returns the longest project that holds the current directory, or "".
func (c *Catalog) CurrentProject(ctx context.Context) string {
	if c.Dir == "" {
		return ""
	}
	longest := ""
	for _, s := range c.Sessions(ctx, Filter{}) {
		if c.SameProject(c.Dir, s.Project) {
			return s.Project
		}
		if c.within(c.Dir, s.Project) && len(c.ProjectKey(s.Project)) > len(c.ProjectKey(longest)) {
			longest = s.Project
		}
	}
	return longest
}

// Abs expands "~" in a path that the user typed, and makes it absolute.
func (c *Catalog) Abs(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && c.Env.Home != "" && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(c.Env.Home, rest)
	}
	return thread.Resolve(path, c.Dir)
}

// SelectProject returns the project with exactly the given path, or else the only one whose path
// holds it, in any case.
func (c *Catalog) SelectProject(ctx context.Context, query string) (string, error) {
	wanted := c.ProjectKey(c.Abs(query))
	var matches []string
	seen := map[string]bool{"": true}
	for _, s := range c.Sessions(ctx, Filter{}) {
		key := c.ProjectKey(s.Project)
		if key == wanted {
			return s.Project, nil
		}
		if !seen[key] && containsFold(s.Project, query) {
			matches = append(matches, s.Project)
			seen[key] = true
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case len(matches) == 0:
		return "", NotFound("Unknown project %q. List them with `clew projects`.", query)
	case len(matches) > 1:
		return "", ambiguous("project", query, matches)
	}
	return matches[0], nil
}
