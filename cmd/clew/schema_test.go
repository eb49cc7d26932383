package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	docs        = "../../docs"
	demoSession = "c085cb640b26d0"
)

// jsonCases has a command line for each definition of a document in docs/schema.json. They run in
// order, on one copy of the demo home.
var jsonCases = []struct{ definition, line string }{
	{"failure", "read 00000000000000"},
	{"projects", "projects"},
	{"sessions", "sessions --all"},
	{"outline", "outline " + demoSession + " --last 15"},
	{"read", "read " + demoSession + " --thinking --extra"},
	{"read", "read " + demoSession + "@a3f9 --tokens 300"},
	{"entry", "read " + demoSession + "#9"},
	{"search", "search --all --in all --context 1 budget"},
	{"search", "search --all --rank retry budget"},
	{"search", "search --all --meaning retry budget"},
	{"model", "model"},
	{"counts", "search --all --count budget"},
	{"ran", "ran " + demoSession},
	{"ran", "ran " + demoSession + " --tokens 300"},
	{"ranLike", "ran --all --like go"},
	{"fix", "fix 3 charges earned no retry"},
	{"fix", "fix 3 charges earned no retry --tokens 300"},
	{"commits", "commits --all"},
	{"workflows", "workflows e5469a01380a74"},
	{"run", "workflows e5469a01380a74 --run 2"},
	{"export", "export " + demoSession},
	{"stats", "stats --all"},
	{"recap", "recap " + demoSession},
	{"recap", "recap " + demoSession + " --tokens 300"},
	{"recap", "recap " + demoSession + " --tokens 1500"},
	{"launch", "resume " + demoSession},
	{"launch", "handoff " + demoSession + " --to codex --dry-run"},
	{"setup", "setup claude-code"},
	{"install", "setup --install codex --dry-run"},
	{"files", "files " + demoSession},
	{"diff", "diff " + demoSession},
	{"diff", "diff " + demoSession + " --tokens 300"},
	{"log", "log --all"},
	{"log", "log --all --tokens 300"},
	{"line", "blame /home/dev/code/payments/gateway/budget.go:3"},
	{"blame", "blame /home/dev/code/payments/gateway/client.go"},
	{"timeline", "timeline /home/dev/code"},
	{"restore", "restore /home/dev/code/payments/gateway/budget.go"},
	{"versions", "restore /home/dev/code/payments/gateway/client.go --list"},
	{"tag", "tag " + demoSession + " billing"},
	{"rename", "rename " + demoSession + " Budget"},
	{"hide", "hide 9e8043dccaab01"},
	{"unhide", "hide 9e8043dccaab01 --undo"},
	{"archive", "archive --all"},
	{"archiveVerify", "archive --verify"},
	{"archiveUnpack", "archive --unpack " + demoSession + " --output unpacked"},
	{"archiveRemove", "archive --remove " + demoSession},
	{"cache", "cache build"},
	{"cacheClear", "cache clear"},
	{"config", "config cache false"},
	{"tokens", "tokens"},
	{"doctor", "doctor --deep"},
	{"doctorSchema", "doctor --schema"},
	{"sniff", "doctor --sniff"},
}

// demoHome returns a copy of the demo home, which a test may write to.
func demoHome(t *testing.T) string {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS(filepath.Join(testdata, "demo"))); err != nil {
		t.Fatal(err)
	}
	return home
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// closedSchema returns one definition of the schema, changed to refuse the fields that it does not name.
func closedSchema(t *testing.T, definition string) *jsonschema.Resolved {
	var schema jsonschema.Schema
	closed := strings.ReplaceAll(readFile(t, docs, "schema.json"), `"properties":`, `"additionalProperties": false, "properties":`)
	if err := json.Unmarshal([]byte(closed), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := (&jsonschema.Schema{Ref: "#/$defs/" + definition, Defs: schema.Defs}).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func TestJSONFollowsItsSchema(t *testing.T) {
	home := demoHome(t)
	for _, c := range jsonCases {
		got := clewIn(home, append(strings.Fields(c.line), "--format", "json")...)
		var document any
		err := json.Unmarshal([]byte(got.stdout), &document)
		if err == nil {
			err = closedSchema(t, c.definition).Validate(document)
		}
		if err != nil {
			t.Errorf("%s: %v\n%s", c.line, err, got.stderr)
		}
	}
}
