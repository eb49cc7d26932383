package archive

import (
	"math"
	"slices"
	"strings"
	"time"

	"clew/thread"
)

// longestPrompt is far more than a listing shows, so that a secret which starts there is kept whole, and is masked.
const longestPrompt = 4 << 10

// A description is what a listing shows. The index has it since the end of a packed file is dear to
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
		Size: s.Size, Created: storable(s.Created), LastActivity: storable(s.LastActivity), ContinuedIn: s.ContinuedIn, ForkedFrom: s.ForkedFrom,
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
	if t = t.UTC(); t.Year() < 1 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}

// session returns the description of a record's copy.
func (a *Archive) session(r *record) *thread.Session {
	s := &thread.Session{
		Title: r.Title, FirstPrompt: r.FirstPrompt, Project: r.Project, Size: r.Size, Created: r.Created, LastActivity: r.LastActivity,
		ForkedFrom: r.ForkedFrom, Branch: r.Branch, Model: r.Model, Mode: r.Mode, Version: r.Version, Cost: r.Cost, Archived: true,
	}
	for _, earlier := range r.Continues {
		if i := slices.IndexFunc(r.Files, func(f file) bool { return samePath(f.Path, earlier.Transcript) }); i >= 0 {
			s.Continues = append(s.Continues, thread.Predecessor{ID: earlier.ID, Transcript: a.copyOf(r.Files[i])})
		}
	}
	return s
}
