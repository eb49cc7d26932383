package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"clew/thread"
)

// Bookmark is the tag that the picker sets.
const Bookmark = "bookmark"

// Key returns the name under which the files here know a session.
func Key(s *thread.Session) string { return s.Source + ":" + s.HexID }

// Labels is labels.json.
type Labels struct {
	Versioned
	Sessions map[string]Label `json:"sessions,omitempty"` // by Key
}

// A Label is what the user has added to one session.
type Label struct {
	Title string   `json:"title,omitempty"`
	Tags  []string `json:"tags,omitempty"` // sorted
}

// Retag changes a session's tags in the labels file at path, and returns those it then has.
func Retag(path string, s *thread.Session, add, remove []string) (tags []string, err error) {
	err = relabel(path, s, func(label *Label) {
		tags = slices.DeleteFunc(append(label.Tags, add...), func(tag string) bool { return slices.Contains(remove, tag) })
		slices.Sort(tags)
		tags = slices.Compact(tags)
		label.Tags = tags
	})
	return tags, err
}

// Retitle gives a session a title in the labels file at path. An empty one restores the recorded title.
func Retitle(path string, s *thread.Session, title string) error {
	return relabel(path, s, func(label *Label) { label.Title = title })
}

func relabel(path string, s *thread.Session, change func(*Label)) error {
	return Update(path, func(labels *Labels) error {
		if labels.Sessions == nil {
			labels.Sessions = map[string]Label{}
		}
		label := labels.Sessions[Key(s)]
		change(&label)
		labels.Sessions[Key(s)] = label
		if label.Title == "" && len(label.Tags) == 0 {
			delete(labels.Sessions, Key(s))
		}
		return nil
	})
}

// Hidden is hidden.json.
type Hidden struct {
	Versioned
	Rules []Rule `json:"rules,omitempty"`
}

// The kinds of Rule.
const (
	HideSession   = "session"   // the value is a Key
	HideDirectory = "directory" // the sessions in it and below it
	HideGlob      = "glob"      // the sessions in and below the directories that match
)

// A Rule hides sessions.
type Rule struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// Hides reports whether the rule covers a session.
func (r Rule) Hides(s *thread.Session) bool {
	switch r.Kind {
	case HideSession:
		return r.Value == Key(s)
	case HideDirectory:
		return thread.Within(s.Project, r.Value)
	}
	pattern := cmp.Or(strings.TrimLeft(strings.TrimSuffix(thread.PathKey(r.Value), "/**"), "/"), "**")
	if !thread.IsAbs(r.Value) {
		pattern = "**/" + pattern
	}
	// A trailing "/**" would not do: it fails on the directory itself where a last "*" matches nothing.
	for dir := strings.TrimLeft(thread.PathKey(s.Project), "/"); s.Project != "" && dir != "."; dir = path.Dir(dir) {
		if doublestar.MatchUnvalidated(pattern, dir) {
			return true
		}
	}
	return false
}

// Valid reports whether the rule is of a known kind and well formed.
func (r Rule) Valid() bool {
	isGlob := r.Kind == HideGlob && doublestar.ValidatePattern(thread.PathKey(r.Value))
	return r.Value != "" && (r.Kind == HideSession || r.Kind == HideDirectory || isGlob)
}

// Marks is the labels and the hidden list together, as a catalog applies them.
type Marks struct {
	Labels Labels
	Hidden Hidden
}

// Apply implements catalog.Labels.
func (m *Marks) Apply(s *thread.Session) (shown bool) {
	label := m.Labels.Sessions[Key(s)]
	s.Title, s.Tags = cmp.Or(label.Title, s.Title), label.Tags
	return !slices.ContainsFunc(m.Hidden.Rules, func(r Rule) bool { return r.Hides(s) })
}
