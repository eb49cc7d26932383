// Package settings keeps what the user tells clew: its settings, the tags and titles of sessions,
// and the list of what is hidden. Each is one versioned JSON file.
//
// A file that cannot be parsed, or that a newer clew wrote, is never overwritten.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/ownfile"
)

// formatVersion is that of all three files.
const formatVersion = 1

// Versioned begins each file. A file written by hand may leave the version out.
type Versioned struct {
	Version int `json:"version"`
}

func (v *Versioned) stamp() { v.Version = formatVersion }

// Load reads the file at path into content. A file that does not exist, or is blank, is empty.
func Load(path string, content any) error {
	text, err := jsonl.ReadAll(path)
	switch {
	case kit.IsMissing(err):
		return nil
	case err != nil:
		return err
	}
	if err := decode(text, content); err != nil {
		return &fs.PathError{Op: "parse", Path: path, Err: err}
	}
	return nil
}

func decode(text []byte, content any) error {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	var versioned Versioned
	if err := json.Unmarshal(text, &versioned); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		return err
	}
	if versioned.Version > formatVersion {
		return fmt.Errorf("it has format version %d and this clew knows %d; upgrade clew", versioned.Version, formatVersion)
	}
	// An unknown field is a slip of the hand, and writing the file back would lose it.
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(content)
}

// Update changes the file at path under a lock, so that two writers at once lose nothing.
func Update[T any, File interface {
	*T
	stamp()
}](path string, change func(File) error) error {
	lock, err := ownfile.Lock(path)
	if err != nil {
		return err
	}
	defer lock.Close()
	content := File(new(T))
	if err := Load(path, content); err != nil {
		return fmt.Errorf("%w. It was left as it is: mend or move it", err)
	}
	if err := change(content); err != nil {
		return err
	}
	content.stamp()
	return ownfile.Replace(path, func(f *os.File) error { return encode(f, content) })
}

func encode(w io.Writer, content any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(content)
}
