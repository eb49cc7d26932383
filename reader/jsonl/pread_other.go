//go:build unix && !linux

package jsonl

import "golang.org/x/sys/unix"

func pread(fd int, p []byte, offset int64) (int, error) { return unix.Pread(fd, p, offset) }
