package app

import (
	"context"
	"os"
	"slices"
	"strings"

	"clew/cmd/clew/settings"
	"clew/format"
	"clew/reader/catalog"
	"clew/thread"
)

// Hide keeps sessions out of everything that clew shows or stores.
type Hide struct {
	Name Optional // of a session, a directory or a glob
	Undo bool
	List bool
}

// Run implements Request.
func (r Hide) Run(ctx context.Context, a *App) error {
	switch {
	case r.List && r.Name.Given:
		return Usagef("--list takes no argument.")
	case r.List:
		a.show(format.HiddenList(hiddenRules(a.marks.Hidden.Rules)))
		if len(a.marks.Hidden.Rules) == 0 {
			return a.nothing("Nothing is hidden.")
		}
		return nil
	case r.Name.Text == "":
		return Usagef("Name a session, a directory or a glob, or use --list.")
	}
	return a.hide(ctx, r.Name.Text, r.Undo)
}

func hiddenRules(rules []settings.Rule) (shown []format.HiddenRule) {
	for _, rule := range rules {
		shown = append(shown, format.HiddenRule(rule))
	}
	return shown
}

func (a *App) hide(ctx context.Context, name string, undo bool) error {
	path, err := a.hiddenPath()
	if err != nil {
		return err
	}
	rules, err := a.rulesFor(ctx, name, undo)
	if err != nil {
		return err
	}
	err = settings.Update(path, func(hidden *settings.Hidden) error {
		before := len(hidden.Rules)
		hidden.Rules = slices.DeleteFunc(hidden.Rules, func(r settings.Rule) bool { return slices.Contains(rules, r) })
		if !undo {
			hidden.Rules = append(hidden.Rules, rules...)
		} else if len(hidden.Rules) == before {
			return catalog.NotFound("%q is not on the hidden list. See `clew hide --list`.", name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	a.show(format.HiddenChange{Rules: hiddenRules(rules), Removed: undo})
	if !undo {
		a.forgetHidden(ctx)
		a.noteArchived(ctx, rules)
	}
	return nil
}

// noteArchived names the archived copies of what the rules hide. They stay, as they may be the only ones.
func (a *App) noteArchived(ctx context.Context, rules []settings.Rule) {
	kept := a.archive.Matching(ctx, func(s *thread.Session) bool {
		return slices.ContainsFunc(rules, func(r settings.Rule) bool { return r.Hides(s) })
	})
	if len(kept) > 0 {
		a.Note("The archive still has a copy of %s. `clew archive --remove SESSION` deletes one.", strings.Join(kept, ", "))
	}
}

// rulesFor returns the rules that hide what the user named.
func (a *App) rulesFor(ctx context.Context, name string, undo bool) (rules []settings.Rule, err error) {
	path := a.Catalog.Abs(name)
	info, statErr := os.Stat(path)
	isPath := thread.IsAbs(name) || strings.ContainsAny(name[:1], "~.")
	if statErr == nil && info.IsDir() || statErr != nil && isPath && !strings.ContainsAny(name, "*?[") {
		for _, spelling := range catalog.Spellings(path) {
			rules = append(rules, settings.Rule{Kind: settings.HideDirectory, Value: spelling})
		}
		return rules, nil
	}
	// A title may end in a question mark, and is no glob for that.
	if statErr != nil && (strings.Contains(name, "*") || strings.ContainsAny(name, "?[") && !strings.Contains(name, " ")) {
		rule := settings.Rule{Kind: settings.HideGlob, Value: name}
		if isPath {
			rule.Value = path
		}
		if !rule.Valid() {
			return nil, Usagef("%q is not a valid glob: a bracket is not closed.", name)
		}
		return []settings.Rule{rule}, nil
	}
	a.marks.Hidden.Rules, rules = nil, a.marks.Hidden.Rules // so that a hidden session can be named
	owner, err := a.Catalog.Select(ctx, name, "")
	if err == nil {
		return sessionRules(ctx, owner)
	}
	// The session may be gone, and its rule is still to be removed.
	rules = slices.DeleteFunc(rules, func(r settings.Rule) bool {
		return r.Value != name && !strings.HasSuffix(r.Value, ":"+name)
	})
	if undo && len(rules) > 0 {
		return rules, nil
	}
	return nil, err
}

// sessionRules hides a session with the earlier transcripts that it runs through.
func sessionRules(ctx context.Context, owner *catalog.Session) ([]settings.Rule, error) {
	session, err := owner.DescribeFully(ctx)
	if err != nil {
		return nil, err
	}
	rules := []settings.Rule{{Kind: settings.HideSession, Value: settings.Key(session)}}
	for _, earlier := range session.Continues {
		if earlier.ID != session.ID && earlier.ID != session.ForkedFrom {
			key := settings.Key(&thread.Session{Source: session.Source, HexID: thread.HexID(earlier.ID)})
			rules = append(rules, settings.Rule{Kind: settings.HideSession, Value: key})
		}
	}
	return rules, nil
}
