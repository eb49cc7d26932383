package archive

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"math"
	"path/filepath"

	"clew/reader/jsonl"
)

// A change is how the new state of a file stands to its copy.
type change int

const (
	extended  change = iota // it begins with all of the copy
	truncated               // it is only the start of the copy
	revised                 // a document or sidecar was saved again, and is no worse
	rewritten               // a log was written anew and is no worse, but may lack some of the copy
	worse                   // it differs, and is shorter or more damaged
)

// compare reads two versions of f.
func (f file) compare(oldPath, newPath string) (change, error) {
	before, err := jsonl.Open(oldPath)
	if err != nil {
		return 0, err
	}
	defer before.Close()
	after, err := jsonl.Open(newPath)
	if err != nil {
		return 0, err
	}
	defer after.Close()
	if oldEnded, newEnded := commonStart(before, after); oldEnded {
		return extended, nil
	} else if newEnded {
		return truncated, nil
	}
	kind := filepath.Ext(jsonl.PlainName(f.Path))
	was, is := assess(before, kind), assess(after, kind)
	switch {
	case is.damage > was.damage:
		return worse, nil
	case f.Sidecar && kind != ".jsonl":
		return revised, nil
	case is.sound < was.sound:
		return worse, nil
	case kind == ".json" && is.damage == 0:
		return revised, nil
	}
	return rewritten, nil
}

// commonStart reports which of two files ends before they differ. One that stops unpacking ends there.
func commonStart(a, b *jsonl.File) (aEnded, bEnded bool) {
	const step = 64 << 10
	left, right := make([]byte, step), make([]byte, step)
	for offset := int64(0); ; offset += step {
		n, _ := a.ReadAt(left, offset)
		m, _ := b.ReadAt(right, offset)
		if shared := min(n, m); !bytes.Equal(left[:shared], right[:shared]) {
			return false, false
		} else if shared < step {
			return n == shared, m == shared
		}
	}
}

// A condition is how many bytes of a file are in whole records, and how many records are not whole.
type condition struct {
	sound  int64
	damage int
}

// assess takes each line for a record, or the whole of a JSON document.
func assess(f *jsonl.File, kind string) (c condition) {
	records := bufio.NewScanner(io.NewSectionReader(f, 0, math.MaxInt64))
	records.Buffer(nil, jsonl.MaxLine)
	if kind == ".json" {
		records.Split(wholeFile)
	}
	for records.Scan() {
		record := bytes.TrimSpace(bytes.TrimPrefix(records.Bytes(), []byte("\uFEFF")))
		switch {
		case len(record) == 0:
		case bytes.IndexByte(record, 0) >= 0, (kind == ".json" || kind == ".jsonl") && !json.Valid(record):
			c.damage++
		default:
			c.sound += int64(len(record))
		}
	}
	if records.Err() != nil {
		c.damage++
	}
	return c
}

func wholeFile(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if !atEOF || len(data) == 0 {
		return 0, nil, nil
	}
	return len(data), data, nil
}
