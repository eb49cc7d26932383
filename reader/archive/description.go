package archive

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"clew/thread"
)

// longestPrompt is far more than a listing shows, so that a secret which starts there is kept whole, and is masked.
const longestPrompt = 4 << 10

// A description is what a listing shows. The index has it since the end of a packed file is expensive to
// reach, and since a client may hold a title in a database or index that is not copied.
type description struct {
	Title        string    `json:"title,omitempty"`
	FirstPrompt  string    `json:"firstPrompt,omitempty"`
	Project      string    `json:"project,omitempty"`
	Size         int64     `json:"size"`
	Created      time.Time `json:"created,omitzero"`
	LastActivity time.Time `json:"lastActivity,omitzero"`
	ContinuedIn  string    `json:"continuedIn,omitempty"`
	ForkedFrom   string    `json:"forkedFrom,omitempty"`
	Branch       string    `json:"branch,omitempty"`
	Model        string    `json:"model,omitempty"`
	Mode         string    `json:"mode,omitempty"`
	Version      string    `json:"clientVersion,omitempty"`
	Cost         float64   `json:"cost,omitempty"`
}

type predecessor struct {
	ID         string `json:"id"`
	Transcript string `json:"transcript"`
}

// describe gives the record a session's description, in the form in which it comes back from the index.
func (r *record) describe(s thread.Session) {
	valid := func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
	prompt := strings.TrimSpace(s.FirstPrompt)
	r.description = description{
		Title: valid(s.Title), FirstPrompt: valid(prompt[:min(len(prompt), longestPrompt)]), Project: valid(s.Project),
		Size: s.Size, Created: storable(s.Created), LastActivity: storable(s.LastActivity),
		ContinuedIn: s.ContinuedIn, ForkedFrom: s.ForkedFrom,
		Branch: s.Branch, Model: s.Model, Mode: s.Mode, Version: s.Version,
	}
	if !math.IsInf(s.Cost, 0) && !math.IsNaN(s.Cost) { // JSON has no infinity
		r.Cost = s.Cost
	}
	for _, earlier := range s.Continues {
		r.Continues = append(r.Continues, predecessor(earlier))
	}
}

// storable drops a time that RFC 3339 cannot spell.
func storable(t time.Time) time.Time {
	t = t.UTC()
	if t.Year() < 1 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}

// session returns the description of a session that has the given versions, oldest first.
func (a *Archive) session(versions []*record) (s thread.Session) {
	for _, r := range versions {
		s = followedBy(s, thread.Session{
			Title: r.Title, FirstPrompt: r.FirstPrompt, Project: r.Project, Size: r.Size,
			Created: r.Created, LastActivity: r.LastActivity, ForkedFrom: r.ForkedFrom,
			Branch: r.Branch, Model: r.Model, Mode: r.Mode, Version: r.Version, Cost: r.Cost,
			Continues: a.predecessorsOf(r), Archived: true,
		})
	}
	return s
}

func (a *Archive) predecessorsOf(r *record) (all []thread.Predecessor) {
	for _, earlier := range r.Continues {
		if i := r.indexOf(earlier.Transcript); i >= 0 {
			all = append(all, thread.Predecessor{ID: earlier.ID, Transcript: r.Files[i].in(a.dirOf(r))})
		}
	}
	return all
}

// indexOf returns the place of a file among the record's, or -1.
func (r *record) indexOf(path string) int {
	return slices.IndexFunc(r.Files, func(f file) bool { return samePath(f.Path, path) })
}

// followedBy describes two versions as one session, which begins as the earlier and ends as the later.
func followedBy(earlier, later thread.Session) thread.Session {
	s := later
	s.FirstPrompt, s.Created = cmp.Or(earlier.FirstPrompt, later.FirstPrompt), cmp.Or(earlier.Created, later.Created)
	s.Title, s.Project = cmp.Or(later.Title, earlier.Title), cmp.Or(later.Project, earlier.Project)
	s.ForkedFrom, s.Size = cmp.Or(later.ForkedFrom, earlier.ForkedFrom), max(later.Size, earlier.Size)
	if earlier.LastActivity.After(later.LastActivity) && !later.LastActivity.IsZero() {
		s.LastActivity = earlier.LastActivity
	}
	if len(earlier.Continues) > len(later.Continues) {
		s.Continues = earlier.Continues
	}
	return s
}
