package reader

import (
	"context"
	"errors"
	"io/fs"

	"clew/thread"
)

// Warn takes a warning. It is safe for concurrent use.
type Warn func(thread.Warning)

// Ignore is the Warn of a caller for whom another step reports the same trouble.
func Ignore(thread.Warning) {}

// Unreadable returns the warning for a file, folder or database that could not be read.
func Unreadable(path string, err error) thread.Warning {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		path, err = onPath.Path, onPath.Err
	}
	return thread.Warning{Code: thread.WarnUnreadable, Path: path, Message: "cannot read it: " + err.Error()}
}

// NotUnderstood returns the warning for a file that has records, but none of a known type.
func NotUnderstood(path string) thread.Warning {
	return thread.Warning{Code: thread.WarnNotUnderstood, Path: path, Message: "none of its records is of a known type; a newer client may have written it"}
}

type warnKey struct{}

// WithWarn returns a context in which WarnIn finds warn.
func WithWarn(ctx context.Context, warn Warn) context.Context {
	return context.WithValue(ctx, warnKey{}, warn)
}

// WarnIn returns the Warn for trouble that does not stop a handle's method, such as a sidecar or
// a folder that cannot be read.
func WarnIn(ctx context.Context) Warn {
	if warn, _ := ctx.Value(warnKey{}).(Warn); warn != nil {
		return warn
	}
	return Ignore
}
