package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

// A style is one program's way of writing JSON.
type style struct {
	start, lineEnd, space string
	reversed              bool // the keys of each object
	escaped               bool // slashes, and all that is not ASCII
	escapedLetters        bool // in values
	unterminated          bool
}

var styles = map[string]style{
	"CRLF":             {lineEnd: "\r\n"},
	"byte order mark":  {start: "\uFEFF", lineEnd: "\n"},
	"spacing":          {lineEnd: " \n", space: " "},
	"key order":        {lineEnd: "\n", reversed: true},
	"escapes":          {lineEnd: "\n", escaped: true},
	"escaped letters":  {lineEnd: "\n", escapedLetters: true},
	"no final newline": {lineEnd: "\n", unterminated: true},
}

func (s style) quote(text string, letters bool) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '/' && s.escaped:
			out.WriteString(`\` + string(r))
		case r < ' ' || r > unicode.MaxASCII && s.escaped || letters && r == 'e':
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04X`, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

func (s style) write(value gjson.Result) string {
	if value.Type == gjson.String {
		return s.quote(value.Str, s.escapedLetters)
	} else if value.Type != gjson.JSON {
		return value.Raw
	}
	var parts []string
	value.ForEach(func(key, member gjson.Result) bool {
		part := s.write(member)
		if value.IsObject() {
			part = s.quote(key.Str, false) + s.space + ":" + s.space + part
		}
		parts = append(parts, part)
		return true
	})
	brackets := "[]"
	if value.IsObject() {
		brackets = "{}"
		if s.reversed {
			slices.Reverse(parts)
		}
	}
	return brackets[:1] + s.space + strings.Join(parts, s.space+","+s.space) + s.space + brackets[1:]
}

// resave leaves alone the lines that are not JSON.
func (s style) resave(content string) string {
	lines := strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	if gjson.Valid(content) {
		lines = []string{content}
	}
	for i, line := range lines {
		if gjson.Valid(line) {
			lines[i] = s.write(gjson.Parse(line))
		}
	}
	if !s.unterminated {
		lines = append(lines, "")
	}
	return s.start + strings.Join(lines, s.lineEnd)
}

var hexIDs = regexp.MustCompile(`(?m)^[0-9a-f]{14}(@[^# ]+)?`)

// allThatIsRead returns the sessions of a home, their events, and the hits of some searches.
func allThatIsRead(t *testing.T, home string) map[string]any {
	all := map[string]any{}
	record := func(args ...string) {
		got := clewIn(home, append(args, "--format", "json")...)
		var value any
		succeed(t, json.Unmarshal([]byte(got.stdout), &value))
		all[strings.Join(args, " ")] = withoutLayout(value)
	}
	record("sessions", "--all")
	for _, address := range slices.Compact(hexIDs.FindAllString(clewIn(home, surveys[everyEvent]...).stdout, -1)) {
		record("read", address, "--thinking", "--extra", "--abandoned", "--results")
	}
	for _, query := range []string{"the", "/", "é", "re"} {
		for name, args := range map[string][]string{"in all ": searchEverywhere(query), "in talk ": {"search", "--all", query}} {
			all[name+query] = regexp.MustCompile(`(?m)^\S+`).FindAllString(clewIn(home, args...).stdout, -1)
		}
	}
	return all
}

// withoutLayout drops what tells how a file was written: its size, and the form of JSON that is
// shown as text.
func withoutLayout(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			value[key] = withoutLayout(member)
			if key == "size" || key == "sizeBytes" {
				delete(value, key)
			}
		}
	case []any:
		for i := range value {
			value[i] = withoutLayout(value[i])
		}
	case string:
		var inner any
		if strings.IndexAny(value, "[{") == 0 && json.Unmarshal([]byte(value), &inner) == nil {
			return inner
		}
	}
	return value
}

func TestResavedHomesReadAlike(t *testing.T) {
	eachHome(t, func(t *testing.T, home string) {
		want := allThatIsRead(t, home)
		originals := map[string][]byte{}
		for _, path := range pathsIn(t, home) {
			if content, err := os.ReadFile(path); err == nil && strings.HasPrefix(filepath.Ext(path), ".json") && len(bytes.TrimSpace(content)) > 0 {
				originals[path] = content
			}
		}
		for name, style := range styles {
			for path, content := range originals {
				succeed(t, os.WriteFile(path, []byte(style.resave(string(content))), 0o600))
				succeed(t, os.Chtimes(path, fixtureTime, fixtureTime))
			}
			if diff := cmp.Diff(want, allThatIsRead(t, home)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", name, diff)
			}
		}
	})
}
