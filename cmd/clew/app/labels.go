package app

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"clew/cmd/clew/settings"
	"clew/format"
	"clew/reader"
	"clew/thread"
)

// Tag shows, adds or removes a session's tags.
type Tag struct {
	Session Optional
	Project string
	Tags    []string
	Remove  bool // the tags, or with none all
}

// Run implements Request.
func (r Tag) Run(ctx context.Context, a *App) error {
	if !r.Session.Given {
		return Usagef("Name a session: clew tag SESSION [TAG...].")
	}
	named, err := a.resolve(ctx, Target{Session: r.Session.Text, Project: r.Project})
	if err != nil {
		return err
	}
	session, err := a.describe(ctx, named.owner)
	switch {
	case err != nil:
	case r.Remove && len(r.Tags) == 0:
		err = a.Retag(session, nil, session.Tags)
	case r.Remove:
		err = a.Retag(session, nil, r.Tags)
	case len(r.Tags) > 0:
		err = a.Retag(session, r.Tags, nil)
	case len(session.Tags) == 0:
		a.Note("Session %s has no tags. `clew tag %[1]s TAG` adds one.", session.HexID)
	}
	if err == nil {
		a.show(format.Tags{Session: session})
	}
	return err
}

// Retag changes a session's tags in the labels file, and in the given copy of it.
func (a *App) Retag(session *thread.Session, add, remove []string) error {
	unfit := func(r rune) bool { return r == ',' || unicode.IsSpace(r) || !unicode.IsGraphic(r) }
	for _, tag := range add {
		if tag == "" || strings.ContainsFunc(tag, unfit) {
			return Usagef("%q cannot be a tag: a tag is one word without commas.", tag)
		}
	}
	path, err := a.labelsPath()
	if err == nil {
		session.Tags, err = settings.Retag(path, session, add, remove)
	}
	return err
}

// TagsInUse returns every tag that some session has, in order.
func (a *App) TagsInUse() (tags []string) {
	for _, label := range a.marks.Labels.Sessions {
		tags = append(tags, label.Tags...)
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// Rename gives a session another title in clew. An empty one restores the agent's.
type Rename struct {
	Target
	Title Optional
}

// Run implements Request.
func (r Rename) Run(ctx context.Context, a *App) error {
	if !r.Title.Given {
		return Usagef("Name a session and its new title: clew rename SESSION TITLE.")
	}
	named, err := a.resolve(ctx, r.Target)
	if err != nil {
		return err
	}
	session, err := a.describe(ctx, named.owner)
	if err != nil {
		return err
	}
	path, err := a.labelsPath()
	if err != nil {
		return err
	}
	result := format.Renamed{Session: session, PreviousTitle: session.Title}
	session.Title = format.Line(r.Title.Text)
	if err := settings.Retitle(path, session, session.Title); err != nil {
		return err
	}
	if session.Title == "" {
		a.marks.Labels.Sessions = nil
		unlabelled := a.Catalog.Adopt(named.owner.Source, []reader.Handle{named.owner.Handle})[0]
		if recorded, err := unlabelled.Describe(ctx); err == nil {
			session.Title = recorded.Title
		}
	}
	a.show(result)
	return nil
}
