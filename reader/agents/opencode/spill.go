package opencode

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
)

// savedTo precedes the path at the end of a shell's truncated output in opencode 2.
const savedTo = "full output saved to "

// namesSpill is the prefilter for the records that name spilled output.
type namesSpill struct{}

func (namesSpill) Index(raw []byte) int {
	return max(bytes.Index(raw, []byte(`"outputPath`)), bytes.Index(raw, []byte(savedTo)))
}

// outputPath returns the path that a call records for its whole output, or "".
func (c call) outputPath() string {
	path := cmp.Or(c.meta.Get("outputPath").Str(), c.state.Get("outputPaths").First().Str())
	if path != "" || !c.meta.Get("truncated").IsTrue() {
		return path
	}
	for item := range c.state.Get("content").Objects() {
		text := item.Get("text").Str()
		if at := strings.LastIndex(text, savedTo); at >= 0 {
			path, _, _ = strings.Cut(text[at+len(savedTo):], "]")
		}
	}
	return path
}

// spillFile returns the file with a call's whole output, if it still exists. Only the last names are
// taken from the record: the store may have moved, and nothing outside it is opened.
func spillFile(s *kit.Session, c call) string {
	names := strings.FieldsFunc(c.outputPath(), func(r rune) bool { return r == '/' || r == '\\' })
	var relative string
	switch last := len(names) - 1; {
	case last >= 0 && strings.HasPrefix(names[last], "tool_"):
		relative = filepath.Join("tool-output", names[last])
	case last >= 1 && strings.HasPrefix(names[last], "sh_") && filepath.IsLocal(names[last-1]):
		relative = filepath.Join("shell", names[last-1], names[last])
	default:
		return ""
	}
	path, _ := jsonl.Locate(filepath.Join(placementOf(s).dataDir(), relative))
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

func spilledFiles(s *kit.Session, scope reader.Scope) (paths []string) {
	if !scope.Spilled {
		return nil
	}
	// Open reports a store that cannot be read.
	_ = placementOf(s).matching(context.Background(), s, namesSpill{}, func(data string) error {
		paths = append(paths, spilledBy(s, data)...)
		return nil
	})
	return paths
}

// spilledBy returns the files of the calls in a part or in a row of session_message.
func spilledBy(s *kit.Session, data string) (paths []string) {
	record := kit.Parse(data)
	for _, p := range append(slices.Collect(record.Get("content").Objects()), record) {
		if path := spillFile(s, callOf(p)); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
