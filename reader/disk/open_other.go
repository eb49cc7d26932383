//go:build !windows

// Package disk opens an agent's files without getting in its client's way.
package disk

import "os"

// Open opens a file or folder for reading. Its client can still write, rename and delete it.
func Open(path string) (*os.File, error) { return os.Open(path) }
