// Package goose reads the sessions of goose.
//
// They are in sessions.db, in the tables sessions, messages and usage_ledger, whose columns came
// one migration at a time (versions 1 to 15). Before autumn 2025 each was a file ID.jsonl: a header
// and then one message on each line. goose imports those files and leaves them, and the database wins.
//
// A message is a list of blocks. A tool's result is a block of a later message, in the role of the
// user. What the person never saw is an extra, but for the summary of a compaction. Copies of a
// result for another audience and the base64 of images and documents are dropped. The headerless
// files of 2024 are not read.
package goose

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"clew/reader"
	"clew/reader/sqlite"
)

const databaseName = "sessions.db"

type source struct{}

// New returns the source for goose.
func New() reader.Source { return source{} }

func (source) Name() string { return "goose" }

func (source) Client() reader.Client { return client() }

func (source) Roots(env reader.Env) []string {
	switch {
	case env.Var("GOOSE_PATH_ROOT") != "":
		return []string{filepath.Join(env.Dir("GOOSE_PATH_ROOT"), "data", "sessions")}
	case env.OS == "windows":
		return []string{filepath.Join(env.ConfigHome(), "Block", "goose", "data", "sessions")}
	}
	return []string{filepath.Join(env.Dir("XDG_DATA_HOME", ".local", "share"), "goose", "sessions")}
}

func (source) Find(ctx context.Context, root string, warn reader.Warn) (handles []reader.Handle) {
	// In a folder that the user named, a file that cannot be read may be anybody's.
	if parent := filepath.Base(filepath.Dir(root)); filepath.Base(root) != "sessions" || parent != "goose" && parent != "data" {
		warn = reader.Ignore
	}
	path := root
	if !sqlite.Is(root) {
		path = filepath.Join(root, databaseName)
	}
	handles, imported, err := inDatabase(ctx, path)
	if err != nil && ctx.Err() == nil && !errors.Is(err, os.ErrNotExist) {
		warn(sqlite.Warning(path, err))
	}
	return append(handles, inFiles(ctx, root, imported, warn)...)
}

func (source) Detect(ctx context.Context, path string) ([]reader.Handle, error) {
	if sqlite.Is(path) {
		handles, _, err := inDatabase(ctx, path)
		return handles, err
	}
	found, err := findFile(ctx, path)
	if found == nil {
		return nil, err
	}
	return []reader.Handle{found}, nil
}
