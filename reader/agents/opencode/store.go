package opencode

import (
	"context"
	"errors"

	"clew/reader"
)

// A store is the database or the tree.
type store interface {
	// read calls use with one state of the store, and again if that state did not last.
	read(ctx context.Context, use func(view) error) error
	files(session listing) []string
}

// A view reads a store. Beside an error its methods return what they could read.
type view interface {
	details(session listing) (details, error)
	// messages visits a session's messages, without their parts, until visit returns an error.
	// Going backward it is meant to stop soon.
	messages(session string, backward bool, visit func(message) error) error
	// message returns a message again.
	message(key key) (message, error)
	parts(m message) ([]record, error)
	// matching visits, in any order, the messages and parts of a session that filter accepts.
	matching(session string, filter reader.Prefilter, visit func(data string) error) error
}

// errStop ends a visit early.
var errStop = errors.New("stop")

func unlessStop(err error) error {
	if errors.Is(err, errStop) {
		return nil
	}
	return err
}

// A listing is what finding a session tells of it.
type listing struct {
	id, parent string
	path       string // of its file or database
	table      string
	updated    int64
}

// details are the rest of a session's own record.
type details struct {
	directory, title, version string
	created                   int64
	cost                      float64
	revert                    string // JSON
}

// A record is the JSON of a message or part, and the file that it is in.
type record struct {
	id, path, data string
}

// A key is what it takes to fetch a message again.
type key struct {
	id, path string
	kind     string // the type of a session_message row, and else empty
	created  int64
}

type message struct {
	key
	data string
}
