package kit

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
)

// Sidecar returns what can be read of a JSON object beside a transcript, plain or packed, and
// reports the rest. One that does not exist is no trouble.
func Sidecar(plainPath string, warn reader.Warn) (document gjson.Result, whole bool) {
	path, found := jsonl.Locate(plainPath)
	if !found {
		return document, false
	}
	document, warnings, err := jsonl.ReadDocument(path)
	if err != nil {
		warnings = append(warnings, reader.Unreadable(path, err))
	}
	for _, warning := range warnings {
		warn(warning)
	}
	return document, len(warnings) == 0
}

// SidecarText is Sidecar for a file that is not JSON.
func SidecarText(plainPath string, warn reader.Warn) (content []byte, path string) {
	path, found := jsonl.Locate(plainPath)
	if !found {
		return nil, path
	}
	content, err := jsonl.ReadAll(path)
	if err != nil {
		warn(reader.Unreadable(path, err))
	}
	return content, path
}

// WorkspaceDir returns the directory of a folder in the workspaceStorage of VS Code or an editor
// made from it: the window's folder, or that of its .code-workspace file. It is "" if unknown.
func WorkspaceDir(storage string, warn reader.Warn) string {
	workspace, _ := Sidecar(filepath.Join(storage, "workspace.json"), warn)
	if folder := workspace.Get("folder").Str; folder != "" {
		return PathOfURL(folder)
	}
	file := PathOfURL(workspace.Get("workspace").Str)
	return file[:max(strings.LastIndexAny(file, `/\`), 0)]
}
