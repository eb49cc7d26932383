package kit

import (
	"path/filepath"
	"sync"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// An Index reads files that are a JSON array with an object for each session. It parses a file again
// only when that has changed.
type Index struct {
	// File is its path below a root.
	File string
	// Key is the member that holds a session's id.
	Key string

	mutex sync.Mutex
	files map[string]indexFile
}

type indexFile struct {
	location reader.Location
	size     int64
	entries  map[string]gjson.Result
	warnings []thread.Warning
}

// Entry returns what the file at a plain path says of a session. It may be missing.
func (x *Index) Entry(plainPath, id string) gjson.Result { return x.read(plainPath).entries[id] }

// check reports what cannot be read of the index of a root.
func (x *Index) check(root string, warn reader.Warn) {
	for _, warning := range x.read(filepath.Join(root, x.File)).warnings {
		warn(warning)
	}
}

func (x *Index) read(plainPath string) indexFile {
	path, found := jsonl.Locate(plainPath)
	if !found {
		return indexFile{}
	}
	location, size := FileLocation("", path)
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if file, known := x.files[path]; known && file.size == size && file.location.Modified.Equal(location.Modified) {
		return file
	}
	list, warnings, err := jsonl.ReadValue(path)
	if err != nil {
		warnings = append(warnings, reader.Unreadable(path, err))
	}
	file := indexFile{location, size, map[string]gjson.Result{}, warnings}
	for _, entry := range list.Array() {
		file.entries[entry.Get(x.Key).String()] = entry
	}
	if x.files == nil {
		x.files = map[string]indexFile{}
	}
	x.files[path] = file
	return file
}
