package reader

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"clew/reader/jsonl"
	"clew/thread"
)

// Head returns the start of a file, unpacked and without leading space: enough to tell its format.
func Head(path string) (string, error) {
	f, err := jsonl.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	head, err := io.ReadAll(io.NewSectionReader(f, 0, 64<<10))
	return strings.TrimLeft(string(head), "\uFEFF \t\r\n"), err
}

// Existing returns the paths under which those of the files that exist are found, plain or packed.
func Existing(plainPaths ...string) (paths []string) {
	for _, plain := range plainPaths {
		if path, found := jsonl.Locate(plain); found {
			paths = append(paths, path)
		}
	}
	return paths
}

// FileStub returns the stub of a session that is one file, and the file's size. A file that is
// gone has no time and no size, and is reported when it is read.
func FileStub(id, path string) (Stub, int64) {
	info, err := os.Stat(path)
	if err != nil {
		return Stub{ID: id, Path: path}, 0
	}
	return Stub{ID: id, Path: path, Modified: info.ModTime()}, info.Size()
}

// WorkspaceDir returns the directory of a folder in the workspaceStorage of VS Code or an editor
// made from it: the window's folder, or that of its .code-workspace file. It is "" if unknown.
func WorkspaceDir(storage string, warn Warn) string {
	workspace, _ := Sidecar(filepath.Join(storage, "workspace.json"), warn)
	if folder := workspace.Get("folder").Str; folder != "" {
		return PathOfURL(folder)
	}
	file := PathOfURL(workspace.Get("workspace").Str)
	return file[:max(strings.LastIndexAny(file, `/\`), 0)]
}

// Tagged returns the trimmed text between the first <tag> and the last </tag>, or up to the end
// of a text that was cut before that.
func Tagged(text, tag string) (inside string, found bool) {
	_, inside, found = strings.Cut(text, "<"+tag+">")
	if end := strings.LastIndex(inside, "</"+tag+">"); end >= 0 {
		inside = inside[:end]
	}
	return strings.TrimSpace(inside), found
}

// FirstPrompt returns the text of the first message of the user among events.
func FirstPrompt(events []thread.Event) string {
	for i := range events {
		if events[i].Role == thread.User {
			return events[i].Text
		}
	}
	return ""
}
