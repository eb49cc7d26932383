package kit

import (
	"sync"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
)

// An Index reads files that are a JSON array with an object for each session. It parses a file again
// only when that has changed.
type Index struct {
	// Key is the member that holds a session's id.
	Key string

	mutex sync.Mutex
	files map[string]indexFile
}

type indexFile struct {
	location reader.Location
	size     int64
	entries  map[string]gjson.Result
}

// Entry returns what the file at a plain path says of a session. It may be missing.
func (x *Index) Entry(plainPath, id string) gjson.Result {
	path, found := jsonl.Locate(plainPath)
	if !found {
		return gjson.Result{}
	}
	location, size := FileLocation("", path)
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if file := x.files[path]; file.size == size && file.location.Modified.Equal(location.Modified) {
		return file.entries[id]
	}
	file := indexFile{location, size, map[string]gjson.Result{}}
	content, _ := SidecarText(plainPath, reader.Ignore)
	for _, entry := range gjson.ParseBytes(content).Array() {
		file.entries[entry.Get(x.Key).String()] = entry
	}
	if x.files == nil {
		x.files = map[string]indexFile{}
	}
	x.files[path] = file
	return file.entries[id]
}
