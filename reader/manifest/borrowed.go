package manifest

import (
	"context"
	"os"
	"path/filepath"

	"clew/reader"
	"clew/reader/agents/claude"
	"clew/reader/agents/codebuff"
	"clew/reader/agents/codex"
	"clew/reader/agents/cursor"
	"clew/reader/kit"
)

// borrowed is a built-in reader aimed at what a glob matches.
type borrowed struct {
	builtin reader.Source
	glob    string
}

func builtinNamed(variant string) reader.Source {
	switch variant {
	case "claude":
		return claude.New()
	case "codex":
		return codex.New()
	case "codebuff":
		return codebuff.New()
	}
	return cursor.New() // validation allows no other
}

// find lets the reader list the root, since sessions that are found together can continue each
// other. What the glob matches outside the client's usual layout is then judged by its content.
func (b borrowed) find(ctx context.Context, root string, warn reader.Warn) (handles []reader.Handle) {
	matches := glob(ctx, root, b.glob, warn)
	if len(matches) == 0 {
		return nil
	}
	unclaimed := make(map[string]bool, len(matches))
	for _, path := range matches {
		unclaimed[path] = true
	}
	var claimed []string
	for _, handle := range b.builtin.Find(ctx, root, warn) {
		if path := handle.Location().Path; unclaimed[path] || unclaimed[filepath.Dir(path)] {
			handles, claimed = append(handles, handle), append(claimed, path)
		}
	}
	claim := func(paths []string) {
		for _, path := range paths {
			delete(unclaimed, path)
			delete(unclaimed, filepath.Dir(path))
		}
	}
	claim(claimed)
	asked := 0 // how many of the handles have named their other files, which is expensive
	for _, path := range matches {
		for ; asked < len(handles) && unclaimed[path]; asked++ {
			claim(handles[asked].Files(ctx, reader.Scope{Subagents: true, Spilled: true, Sidecars: true}))
		}
		if unclaimed[path] && ctx.Err() == nil {
			handles = append(handles, b.detectIn(ctx, path, warn)...)
		}
	}
	return handles
}

// detectIn returns the sessions of a file, or of the first file in a folder that has any.
func (b borrowed) detectIn(ctx context.Context, path string, warn reader.Warn) []reader.Handle {
	files := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		files = nil
		for _, entry := range kit.ReadDir(path, warn) {
			if entry.Type().IsRegular() {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	for _, file := range files {
		handles, err := b.builtin.Detect(ctx, file)
		if err != nil && ctx.Err() == nil {
			warn(reader.Unreadable(file, err))
		}
		if len(handles) > 0 {
			return handles
		}
	}
	return nil
}

func (b borrowed) detect(ctx context.Context, path string) ([]reader.Handle, error) {
	return b.builtin.Detect(ctx, path)
}
