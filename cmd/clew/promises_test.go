package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"clew/cmd/clew/cli"
	"clew/format"
)

// What a release offered is kept in testdata/released/VERSION, and every later one must still offer
// it. -update never touches those files; -release writes a new folder.
var releaseName = flag.String("release", "", "record the interfaces in testdata/released/`VERSION`")

// eachRelease calls check with a file of every release, after writing it for a new one.
func eachRelease(t *testing.T, name, current string, check func(released string)) {
	t.Helper()
	if *releaseName != "" {
		path := filepath.Join(testdata, "released", *releaseName, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(current), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	paths, _ := filepath.Glob(filepath.Join(testdata, "released", "*", name))
	if len(paths) == 0 {
		t.Errorf("no release has %s", name)
	}
	for _, path := range paths {
		check(readFile(t, path))
	}
}

// shapeOf returns a line for each field of a JSON text: its path and its type. Null has any type.
func shapeOf(t *testing.T, text string) (shape []string) {
	var walk func(path string, value any)
	walk = func(path string, value any) {
		shape = append(shape, path)
		if value != nil {
			shape = append(shape, fmt.Sprintf("%s: %s", path, reflect.TypeOf(value).Kind()))
		}
		switch value := value.(type) {
		case object:
			for key, member := range value {
				walk(path+"."+key, member)
			}
		case []any:
			for _, element := range value {
				walk(path+"[]", element)
			}
		}
	}
	var document any
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	walk("", document)
	return shape
}

func assertKept(t *testing.T, what string, released, current []string) {
	t.Helper()
	slices.Sort(released)
	for _, promise := range slices.Compact(released) {
		if !slices.Contains(current, promise) {
			t.Errorf("%s no longer has %s", what, promise)
		}
	}
}

func TestReleasedJSONIsKept(t *testing.T) {
	type example struct {
		Args   []string        `json:"args"`
		Status int             `json:"status"`
		Output json.RawMessage `json:"output"`
	}
	runAll := func(examples []example) []example {
		home := demoHome(t)
		for i, e := range examples {
			got := clewIn(home, append(e.Args, "--format", "json")...)
			examples[i].Status, examples[i].Output = got.status, json.RawMessage(strings.ReplaceAll(got.stdout, filepath.ToSlash(home), "/home/dev"))
		}
		return examples
	}
	var current []example
	for _, c := range jsonCases {
		current = append(current, example{Args: strings.Fields(c.line)})
	}
	var lines strings.Builder
	for _, e := range runAll(current) {
		if err := json.NewEncoder(&lines).Encode(e); err != nil {
			t.Fatal(e.Args, err)
		}
	}
	eachRelease(t, "output.ndjson", lines.String(), func(file string) {
		var released []example
		if err := json.Unmarshal([]byte("["+strings.ReplaceAll(strings.TrimSpace(file), "\n", ",")+"]"), &released); err != nil {
			t.Fatal(err)
		}
		for i, now := range runAll(slices.Clone(released)) {
			assertKept(t, fmt.Sprint(now.Args), shapeOf(t, string(released[i].Output)), shapeOf(t, string(now.Output)))
			if now.Status != released[i].Status {
				t.Errorf("%s exits %d, and used to exit %d", now.Args, now.Status, released[i].Status)
			}
		}
	})
}

func TestEveryCommandsJSONIsRecorded(t *testing.T) {
	for _, c := range cli.Commands() {
		recorded := slices.ContainsFunc(jsonCases, func(j struct{ definition, line string }) bool { return strings.Fields(j.line)[0] == c.Name })
		if !recorded && slices.Contains(c.Formats, "json") {
			t.Errorf("jsonCases has no line for %s", c.Name)
		}
	}
}

func TestReleasedFlagsAreKept(t *testing.T) {
	var current []string
	for _, c := range cli.Commands() {
		for _, f := range c.Flags {
			spelled := c.Name + " --" + f.Name
			if f.ValueName != "" {
				spelled += "="
			}
			current = append(current, spelled)
			if f.Short != "" {
				current = append(current, spelled+" is -"+f.Short)
			}
			for _, choice := range f.Choices {
				current = append(current, spelled+choice)
			}
		}
	}
	eachRelease(t, "flags.txt", strings.Join(current, "\n")+"\n", func(released string) {
		assertKept(t, "the command line", strings.Split(strings.TrimSpace(released), "\n"), current)
	})
}

// TestReleasedMCPCallsAreAccepted makes a call with each released parameter, in each type that it had.
func TestReleasedMCPCallsAreAccepted(t *testing.T) {
	home := demoHome(t)
	transcripts, err := filepath.Glob(filepath.Join(home, ".claude/projects/*/6b4013ef-*.jsonl"))
	succeed(t, err)
	const withSection = `{"type":"assistant","uuid":"plan","message":{"content":"# retry\nTwice."}}` + "\n"
	succeed(t, os.WriteFile(transcripts[0], []byte(readFile(t, transcripts[0])+withSection), 0o600))
	session, inputs := connectMCP(t, home), object{}
	for tool, err := range session.Tools(t.Context(), nil) {
		succeed(t, err)
		inputs[tool.Name] = tool.InputSchema
	}
	current, err := json.MarshalIndent(inputs, "", "  ")
	succeed(t, err)
	eachRelease(t, "mcp-tools.json", string(current)+"\n", func(file string) {
		var released map[string]struct {
			Properties map[string]struct{ Type any }
			Required   []string
		}
		succeed(t, json.Unmarshal([]byte(file), &released))
		for tool, schema := range released {
			for name, property := range schema.Properties {
				if inputs[tool].(object)["properties"].(object)[name] == nil {
					t.Errorf("%s no longer offers %s", tool, name)
				}
				for _, kind := range strings.Fields(strings.Trim(fmt.Sprint(property.Type), "[]")) {
					arguments := object{}
					if schema.Properties["session"].Type != nil && tool != "search" && name != "like" {
						arguments["session"] = demoSession
					}
					if name == "offset" || name == "context" && tool == "read" {
						arguments["entry"] = 1
					}
					for _, required := range schema.Required {
						arguments[required] = sampleArgument(required, "string")
					}
					arguments[name] = sampleArgument(name, kind)
					call := tool + " " + format.Compact(arguments)
					if text, failed := callTool(t, session, call); failed {
						t.Errorf("%s: %s", call, text)
					}
				}
			}
		}
	})
}

// sampleArgument returns a value of a parameter that makes sense in the demo home.
func sampleArgument(name, kind string) any {
	text := cmp.Or(map[string]string{
		"session": demoSession, "subagent": "a3f9", "project": "payments", "source": "claude-code", "since": "30d",
		"until": "2027-01-01", "role": "user", "kind": "message", "in": "all", "offset": "1", "after": demoSession + "#1",
		"at": demoSession, "path": "/home/dev/code/payments/gateway/budget.go",
	}[name], "retry")
	number := 1
	if name == "tokens" {
		number = 400
	}
	return object{"string": text, "array": []string{text}, "integer": number, "boolean": true}[kind]
}

func TestReleasedFilesOpen(t *testing.T) {
	paths := func(home string) map[string]string {
		env := processIn(home).Env()
		return map[string]string{
			"config.json": filepath.Join(env.ConfigHome(), "clew", "config.json"),
			"labels.json": filepath.Join(env.DataHome(), "clew", "labels.json"),
			"hidden.json": filepath.Join(env.DataHome(), "clew", "hidden.json"),
		}
	}
	writer := demoHome(t)
	for _, line := range []string{
		"tag " + demoSession + " billing", "rename " + demoSession + " Budget", "hide 0a9dca87d08c50", "hide /home/dev/code/storefront", "hide *secret*",
		"config roots /mnt/laptop", "config disabledSources goose", "config cache true", "config redact true",
	} {
		clewIn(writer, strings.Fields(line)...)
	}
	for name, check := range map[string]struct{ line, want string }{
		"config.json": {"config", `"roots":["/mnt/laptop"],"disabledSources":["goose"],"cache":true,"redact":true`},
		"labels.json": {"sessions --all --tag billing", `"title":"Budget"`},
		"hidden.json": {"projects", `{"project":"/home/dev/code/payments","sessions":1,`},
	} {
		eachRelease(t, name, readFile(t, paths(writer)[name]), func(released string) {
			home := demoHome(t)
			if err := os.MkdirAll(filepath.Dir(paths(home)[name]), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(paths(home)[name], []byte(released), 0o600); err != nil {
				t.Fatal(err)
			}
			got := clewIn(home, append(strings.Fields(check.line), "--format", "ndjson")...)
			if !strings.Contains(got.stdout, check.want) || strings.Count(got.stdout, "\n") != 1 || got.stderr != "" {
				t.Errorf("with the released %s, %s prints %s%s", name, check.line, got.stdout, got.stderr)
			}
		})
	}
}
