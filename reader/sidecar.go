package reader

import (
	"context"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
)

type warnKey struct{}

// Reporting returns a context in which the session's handle finds the catalog's Warn.
func (f *Found) Reporting(ctx context.Context) context.Context {
	return context.WithValue(ctx, warnKey{}, f.catalog.Warn)
}

// WarnIn returns the Warn for trouble that does not stop a handle's method, such as a sidecar or
// a folder that cannot be read.
func WarnIn(ctx context.Context) Warn {
	if warn, _ := ctx.Value(warnKey{}).(Warn); warn != nil {
		return warn
	}
	return Ignore
}

// Sidecar returns what can be read of a JSON object beside a transcript, plain or packed, and
// reports the rest. One that does not exist is no trouble.
func Sidecar(plainPath string, warn Warn) (document gjson.Result, whole bool) {
	path, found := jsonl.Locate(plainPath)
	if !found {
		return document, false
	}
	document, warnings, err := jsonl.ReadDocument(path)
	if err != nil {
		warnings = append(warnings, Unreadable(path, err))
	}
	for _, warning := range warnings {
		warn(warning)
	}
	return document, len(warnings) == 0
}

// SidecarText is Sidecar for a file that is not JSON.
func SidecarText(plainPath string, warn Warn) (content []byte, path string) {
	path, found := jsonl.Locate(plainPath)
	if !found {
		return nil, path
	}
	content, err := jsonl.ReadAll(path)
	if err != nil {
		warn(Unreadable(path, err))
	}
	return content, path
}
