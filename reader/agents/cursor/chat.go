package cursor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/kit"
	"clew/reader/sqlite"
	"clew/thread"
)

// A chat is all that was found under one id.
type chat struct {
	id       string
	forms    [formCount]*form
	folder   string    // the CLI's
	meta     string    // the path of its meta.json
	project  string    // the folder below projects that holds its transcripts
	parent   string    // the chat in whose folder its transcript lies
	filed    []*chat   // the transcripts in its own subagents folder
	modified time.Time // of its own files
	others   *chats

	mutex  sync.Mutex
	chosen *choice
}

// A choice is the form that a chat's thread is read from.
type choice struct {
	*form
	session  thread.Session
	warnings []thread.Warning // about better forms that could not be read
}

func (c *chat) touch(paths ...string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			info, err = os.Lstat(path) // a broken link is a chat too, and reading it says what is wrong
		}
		if err == nil && info.ModTime().After(c.modified) {
			c.modified = info.ModTime()
		}
	}
}

func (c *chat) addForm(kind int, f *form) {
	if c.forms[kind] == nil {
		c.forms[kind] = f
	}
}

func (c *chat) Location() reader.Location {
	location := reader.Location{ID: c.id, Path: c.meta, Modified: c.modified}
	if f := cmp.Or(c.forms[:]...); f != nil {
		location.Path = f.Path
	}
	if f := c.forms[editorForm]; f != nil {
		location.Modified = kit.Later(c.modified, f.composer.editor.modified)
	}
	return location
}

// Latest implements reader.Dater, since all chats of the editor are in one file.
func (c *chat) Latest(ctx context.Context) time.Time {
	if f := c.forms[editorForm]; f != nil {
		if latest := f.composer.latest(ctx); !latest.IsZero() {
			return kit.Later(c.modified, latest)
		}
	}
	return c.Location().Modified
}

func (c *chat) choose(ctx context.Context) (*choice, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var failure error
	var warnings []thread.Warning
	for kind, f := range c.forms {
		if f == nil || c.chosen != nil || kind == promptsForm && c.readMeta(ctx).Get("hasConversation").Type == gjson.False {
			continue
		}
		switch session, err := f.Describe(ctx); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			for _, text := range []*string{&session.Title, &session.FirstPrompt, &session.Project, &session.Model, &session.Mode} {
				*text = strings.Clone(*text) // or it keeps its whole row or file in memory
			}
			f.Subagent.ToolUseID = c.startedBy(ctx)
			c.chosen = &choice{f, session, warnings}
		case !errors.Is(err, reader.ErrNoSession):
			failure, warnings = cmp.Or(failure, err), append(warnings, sqlite.Warning(f.Path, err))
		}
	}
	if c.chosen == nil {
		return nil, cmp.Or(failure, reader.ErrNoSession)
	}
	return c.chosen, nil
}

// readMeta returns meta.json, or nothing: older chats have none, and an empty one is normal.
func (c *chat) readMeta(ctx context.Context) gjson.Result {
	if c.meta == "" {
		return gjson.Result{}
	}
	meta, whole := kit.Sidecar(c.meta, reader.WarnIn(ctx))
	if !whole {
		return gjson.Result{}
	}
	return meta
}

func (c *chat) Describe(ctx context.Context) (thread.Session, error) {
	if c.isSubagent(ctx) {
		return thread.Session{}, reader.ErrNoSession
	}
	chosen, err := c.choose(ctx)
	if err != nil {
		return thread.Session{}, err
	}
	s, meta := chosen.session, c.readMeta(ctx)
	s.ID, s.Transcript = c.id, chosen.Path
	s.Title = cmp.Or(named(meta.Get("title").Str), s.Title)
	s.Created = cmp.Or(kit.FromMillis(meta.Get("createdAtMs").Int()), s.Created)
	s.LastActivity = cmp.Or(kit.FromMillis(meta.Get("updatedAtMs").Int()), s.LastActivity)
	s.Project = cmp.Or(meta.Get("cwd").Str, s.Project)
	if s.Project == "" {
		s.Project = c.others.directoryOf(ctx, c)
	}
	if s.Size == 0 {
		_, s.Size = kit.FileLocation("", s.Transcript)
	}
	return s, nil
}

// named returns a title unless it is the one that every new chat has.
func named(title string) string {
	if title == "New Agent" {
		return ""
	}
	return title
}

// inScope returns the chat, and its subagents if scope has them.
func (c *chat) inScope(ctx context.Context, scope reader.Scope) []*chat {
	all := []*chat{c}
	for i := 0; scope.Subagents && i < len(all); i++ {
		for _, child := range c.others.childrenOf(ctx, all[i].id) {
			if !slices.Contains(all, child) {
				all = append(all, child)
			}
		}
	}
	return all
}

func (c *chat) Files(ctx context.Context, scope reader.Scope) (files []string) {
	for _, own := range c.inScope(ctx, scope) {
		chosen, err := own.choose(ctx)
		if err == nil {
			files = append(files, chosen.Files(ctx, reader.Scope{})...)
		}
		if !scope.Sidecars {
			continue
		}
		for _, f := range own.forms[logForm:] {
			if f != nil && !slices.Contains(files, f.Path) {
				files = append(files, f.Path)
			}
		}
		if own.meta != "" {
			files = append(files, kit.Existing(own.meta)...)
		}
	}
	return files
}

// OwnedRows implements reader.RowOwner.
func (c *chat) OwnedRows(ctx context.Context, database string) (owned reader.Rows) {
	for _, own := range c.inScope(ctx, reader.Scope{Subagents: true}) {
		if f := own.forms[storeForm]; f != nil && f.Path == database {
			return reader.Rows{IDs: []string{own.id}, Tables: []reader.Table{{Name: "meta"}, {Name: "blobs"}}}
		}
		if f := own.forms[editorForm]; f != nil && f.Path == database {
			owned.IDs, owned.Tables = append(owned.IDs, own.id), editorTables()
		}
	}
	return owned
}

// Digest implements reader.Digester for a chat that is read from the editor's database.
func (c *chat) Digest(ctx context.Context) uint64 {
	chosen, err := c.choose(ctx)
	if err != nil || chosen.composer == nil {
		return 0
	}
	return chosen.Digest(ctx)
}

// MayMatch asks every form, which is cheaper than choosing one.
func (c *chat) MayMatch(ctx context.Context, filter reader.Prefilter, scope reader.Scope) (bool, error) {
	for _, own := range c.inScope(ctx, scope) {
		for _, f := range own.forms {
			if f == nil {
				continue
			}
			if may, err := f.MayMatch(ctx, filter, reader.Scope{}); may || err != nil {
				return true, ctx.Err() // opening it reports a failure, and may find another form
			}
		}
	}
	return false, nil
}

func (c *chat) Open(ctx context.Context, options reader.Options) (*thread.Thread, error) {
	chosen, err := c.choose(ctx)
	if err != nil {
		return nil, err
	}
	t, err := chosen.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	t.Warnings = append(t.Warnings, chosen.warnings...)
	return t, nil
}
