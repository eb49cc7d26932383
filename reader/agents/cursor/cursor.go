// Package cursor reads the chats of Cursor's command-line agent and of its editor.
//
// One chat can be kept in several forms. The first of these that has messages is its thread:
//
//	chats/MD5/ID/store.db                      the CLI's: JSON messages, listed by a protobuf root
//	User/globalStorage/state.vscdb             the editor's: a composer row and a row for each bubble
//	projects/SLUG/agent-transcripts/ID/ID.jsonl   text and calls without results; once flat, or ID.txt
//	chats/MD5/ID/prompt_history.json           only the prompts
//
// MD5 and SLUG are made from the working directory and cannot be reversed, so unless a file
// names it they are compared with the directories that are known. A subagent is a chat of its own, tied
// to its call by id in the editor, and elsewhere by its prompt.
//
// Dropped are the blobs that the latest root does not reach (rewound turns among them), bubbles that
// the composer does not list, unsent input and attached code. Of the editor's ItemTable, which also
// holds credentials, only the two keys that list chats are read.
package cursor

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/sqlite"
)

const (
	storeName   = "store.db"
	metaName    = "meta.json"
	promptsName = "prompt_history.json"
)

type source struct{}

// New returns the source.
func New() reader.Source { return source{} }

func (source) Name() string { return "cursor" }

func (source) Client() reader.Client { return client() }

func (source) Roots(env reader.Env) []string {
	return []string{
		env.Dir("CURSOR_CONFIG_DIR", ".cursor"),
		filepath.Join(env.Dir("XDG_CONFIG_HOME", ".config"), "cursor"),
		env.InHome(".cursor"),
		filepath.Join(env.ConfigHome(), "Cursor", "User"),
	}
}

func (s source) Find(ctx context.Context, root string, warn reader.Warn) []reader.Handle {
	if sqlite.Is(root) {
		handles, _ := s.Detect(ctx, root)
		return handles
	}
	found := findFolders(filepath.Join(root, "acp-sessions"), warn)
	for _, entry := range kit.ReadDir(filepath.Join(root, "chats"), warn) {
		found = append(found, findFolders(filepath.Join(root, "chats", entry.Name()), warn)...)
	}
	for _, entry := range kit.ReadDir(filepath.Join(root, "projects"), warn) {
		found = append(found, findTranscripts(filepath.Join(root, "projects", entry.Name()), warn)...)
	}
	for _, path := range kit.Existing(filepath.Join(root, "globalStorage", "state.vscdb")) {
		composers, err := findComposers(ctx, path, warn)
		found = append(found, composers...)
		if err != nil {
			warn(sqlite.Warning(path, err))
		}
	}
	return mergeChats(found)
}

// findFolders returns the CLI's chats in a folder.
func findFolders(parent string, warn reader.Warn) (found []reader.Handle) {
	for _, entry := range kit.ReadDir(parent, warn) {
		c := &chat{id: entry.Name(), folder: filepath.Join(parent, entry.Name())}
		for _, file := range kit.ReadDir(c.folder, warn) {
			path := filepath.Join(c.folder, file.Name())
			switch name := jsonl.PlainName(file.Name()); {
			case file.Name() == storeName:
				c.forms[storeForm] = newStore(path).form(c.id)
			case name == promptsName && c.forms[promptsForm] == nil:
				c.forms[promptsForm] = promptList(c.id, path)
			case name == metaName && c.meta == "":
				c.meta = path
			case name != storeName+"-wal":
				continue
			}
			c.touch(path)
		}
		if !c.modified.IsZero() {
			found = append(found, c)
		}
	}
	return found
}

// findTranscripts returns the chats in one project's folder.
func findTranscripts(project string, warn reader.Warn) (found []reader.Handle) {
	dir := filepath.Join(project, "agent-transcripts")
	for _, entry := range kit.ReadDir(dir, warn) {
		c := &chat{id: entry.Name(), project: project}
		if id, isFile := transcriptID(entry.Name()); isFile {
			c.id = id
			c.addTranscript(filepath.Join(dir, entry.Name()))
		} else {
			c.addFolder(filepath.Join(dir, c.id), warn)
		}
		if !c.modified.IsZero() {
			found = append(found, c)
		}
	}
	return found
}

func transcriptID(name string) (id string, isTranscript bool) {
	name = jsonl.PlainName(name)
	extension := filepath.Ext(name)
	return strings.TrimSuffix(name, extension), extension == ".jsonl" || extension == ".txt"
}

// addFolder takes the chat's transcript and those of its subagents from its folder.
func (c *chat) addFolder(folder string, warn reader.Warn) {
	files := kit.ReadDir(folder, warn)
	for _, file := range files {
		if id, ok := transcriptID(file.Name()); ok && id == c.id {
			c.addTranscript(filepath.Join(folder, file.Name()))
		}
	}
	if !slices.ContainsFunc(files, func(file fs.DirEntry) bool { return file.Name() == "subagents" }) {
		return
	}
	for _, file := range kit.ReadDir(filepath.Join(folder, "subagents"), warn) {
		if id, ok := transcriptID(file.Name()); ok {
			child := &chat{id: id, parent: c.id}
			child.addTranscript(filepath.Join(folder, "subagents", file.Name()))
			c.filed = append(c.filed, child)
			c.touch(child.Location().Path)
		}
	}
}

// addTranscript keeps the first of each form, which in order of name is the plain one.
func (c *chat) addTranscript(path string) {
	c.touch(path)
	if strings.HasSuffix(jsonl.PlainName(path), ".txt") {
		c.addForm(textForm, textTranscript(c.id, path))
	} else {
		c.addForm(logForm, logTranscript(c.id, path))
	}
}

func (s source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	if sqlite.Is(path) {
		if head, err := newStore(path).head(ctx); err == nil && head.id != "" {
			c := &chat{id: head.id, folder: filepath.Dir(path)}
			c.forms[storeForm], c.meta = newStore(path).form(c.id), filepath.Join(c.folder, metaName)
			c.touch(sqlite.Files(path)...)
			return mergeChats([]reader.Handle{c}), nil
		}
		composers, err := findComposers(ctx, path, reader.Ignore)
		return mergeChats(composers), err
	}
	c := new(chat)
	c.id, _ = transcriptID(filepath.Base(path))
	switch head, err := kit.Head(path); {
	case err != nil:
		return nil, err
	case isTextTranscript(head):
		c.forms[textForm] = textTranscript(c.id, path)
	case isLogTranscript(ctx, path):
		c.forms[logForm] = logTranscript(c.id, path)
	default:
		return nil, nil
	}
	c.touch(path)
	if project, _, inStore := strings.Cut(filepath.ToSlash(path), "/agent-transcripts/"); inStore {
		c.project = filepath.FromSlash(project)
	}
	if folder := filepath.Dir(path); filepath.Base(folder) == c.id {
		c.addFolder(folder, reader.Ignore)
	}
	return mergeChats([]reader.Handle{c}), nil
}

// mergeChats makes one chat of all that have one id, and lets each see the others.
func mergeChats(handles []reader.Handle) (merged []reader.Handle) {
	all := &chats{byID: map[string]*chat{}}
	for _, handle := range handles {
		if c, isNew := all.absorb(handle.(*chat)); isNew {
			merged = append(merged, c)
		}
	}
	for _, handle := range merged {
		for _, child := range handle.(*chat).filed {
			all.absorb(child)
		}
	}
	return merged
}
