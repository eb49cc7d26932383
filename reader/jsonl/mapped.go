package jsonl

import (
	"bytes"
	"io/fs"
	"runtime/debug"
	"sync/atomic"
)

const (
	// leastMapped is the size from which mapping a file costs less than copying it from the page cache.
	leastMapped = 64 << 10
	// mostMappers bounds the memory in mapped pages. Further workers copy.
	mostMappers = 4
	// faultAround is how far from a touched page the system may map others.
	faultAround = 2 << 20
)

var mappers atomic.Int32

// useMapped passes the lines that start in a range of a mapped file to use, and then lets their
// pages go. It returns false, having done nothing, if they should be read instead.
func (f *File) useMapped(content []byte, from, to int, use func(lines []byte)) (done bool, err error) {
	defer mappers.Add(-1)
	if mappers.Add(1) > mostMappers || content == nil {
		return false, nil
	}
	// It is a fault to touch what has been cut off the file since it was mapped.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		fault := recover()
		if _, onAddress := fault.(interface{ Addr() uintptr }); onAddress {
			done, err = true, &fs.PathError{Op: "read", Path: f.Path, Err: ErrChanged}
		} else if fault != nil {
			panic(fault)
		}
	}()
	end := to
	if start := lineStart(content, from, to); start < to {
		end = lineStart(content, to, len(content))
		use(content[start:end])
	}
	if to-from < len(content) {
		dropPages(content, max(from-faultAround, 0), min(end+faultAround, len(content)))
	}
	return true, nil
}

// lineStart returns the offset of the first line that starts in [from, to), or else to.
func lineStart(content []byte, from, to int) int {
	if from == 0 {
		return 0
	}
	if i := bytes.IndexByte(content[from-1:to], '\n'); i >= 0 {
		return from + i
	}
	return to
}
