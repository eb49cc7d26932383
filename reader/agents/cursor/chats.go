package cursor

import (
	"cmp"
	"context"
	"crypto/md5"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

// chats is every chat that was found, and what can be learnt only from all of them.
type chats struct {
	byID    map[string]*chat
	inOrder []*chat

	childrenOnce sync.Once
	children     map[string][]*chat
	parents      map[string]string
	knownOnce    sync.Once
	known        map[string][]string // working directories, by slug and by MD5
	probed       sync.Map            // the result of probe, by slug
}

// absorb adds what was found in one place to the chat of its id.
func (all *chats) absorb(found *chat) (c *chat, isNew bool) {
	c = all.byID[found.id]
	if c == nil {
		c, isNew = &chat{id: found.id, others: all}, true
		all.byID[c.id], all.inOrder = c, append(all.inOrder, c)
	}
	for kind, f := range found.forms {
		if f != nil {
			c.addForm(kind, f)
			f.chat = c
		}
	}
	c.folder, c.meta = cmp.Or(c.folder, found.folder), cmp.Or(c.meta, found.meta)
	c.project, c.parent = cmp.Or(c.project, found.project), cmp.Or(c.parent, found.parent)
	c.filed = append(c.filed, found.filed...)
	c.modified = kit.Later(c.modified, found.modified)
	return c, isNew
}

// directoryOf returns the one directory that a chat's folders can be named after, or "".
func (all *chats) directoryOf(ctx context.Context, c *chat) string {
	if dir := c.trustedDirectory(); dir != "" || c.folder == "" && c.project == "" {
		return dir
	}
	all.knownOnce.Do(func() { all.learn(context.WithoutCancel(ctx)) })
	slug := slugOf(filepath.Base(c.project))
	candidates := all.known[filepath.Base(filepath.Dir(c.folder))]
	if len(candidates) == 0 {
		candidates = all.known[slug]
	}
	if len(candidates) == 0 && slug != "" {
		found, done := all.probed.Load(slug)
		if !done {
			found = probe(string(filepath.Separator), slug)
			all.probed.Store(slug, found)
		}
		candidates = found.([]string)
	}
	if len(candidates) != 1 {
		return ""
	}
	return candidates[0]
}

// trustedDirectory returns the workspace that the person was asked to trust, or "".
func (c *chat) trustedDirectory() string {
	if c.project == "" {
		return ""
	}
	trusted, _ := kit.Sidecar(filepath.Join(c.project, ".workspace-trusted"), reader.Ignore) // older ones are empty
	return trusted.Get("workspacePath").Str
}

// learn collects the directories that chats and the editor's workspaces record.
func (all *chats) learn(ctx context.Context) {
	var dirs []string
	editors := map[*editor]bool{}
	for _, c := range all.inOrder {
		dir := c.readMeta(ctx).Get("cwd").Str
		if f := c.forms[storeForm]; f != nil && dir == "" {
			head, _ := f.store.head(ctx)
			dir = head.project
		}
		dirs = append(dirs, cmp.Or(dir, c.trustedDirectory()))
		if f := c.forms[editorForm]; f != nil && !editors[f.composer.editor] {
			editors[f.composer.editor] = true
			dirs = append(dirs, f.composer.editor.directories()...)
		}
	}
	slices.Sort(dirs)
	all.known = map[string][]string{}
	for _, dir := range slices.Compact(dirs) {
		for _, name := range []string{slugOf(dir), fmt.Sprintf("%x", md5.Sum([]byte(dir)))} {
			spelt := func(other string) bool { return thread.PathKey(other) == thread.PathKey(dir) }
			if dir != "" && name != "" && !slices.ContainsFunc(all.known[name], spelt) {
				all.known[name] = append(all.known[name], dir)
			}
		}
	}
}

// slugOf returns the form in which a directory and a project folder's name are compared.
func slugOf(path string) string {
	words := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return strings.Join(words, "-")
}

// probe returns the directories below dir whose path from there has the given slug.
func probe(dir, slug string) (found []string) {
	for _, entry := range kit.ReadDir(dir, reader.Ignore) {
		path, name := filepath.Join(dir, entry.Name()), slugOf(entry.Name())
		if rest, leads := strings.CutPrefix(slug, name+"-"); leads {
			found = append(found, probe(path, rest)...)
		} else if name == slug {
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				found = append(found, path)
			}
		}
	}
	return found
}
