package recall

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clew/outline/outcome"
	"clew/reader"
	"clew/reader/agents"
	"clew/reader/catalog"
	"clew/search/prefilter"
)

// writeSession writes a transcript of commands, each followed by its output. A fork shares the ids of its records.
func writeSession(t *testing.T, home, id string, commandsAndOutputs ...string) {
	var records strings.Builder
	for i, text := range commandsAndOutputs {
		text = strings.NewReplacer(`"`, `\"`, "\n", `\n`, "\x1b", `\u001b`).Replace(text)
		role, block := "assistant", fmt.Sprintf(`"type":"tool_use","id":"c%d","name":"Bash","input":{"command":"%s"}`, i, text)
		if i%2 == 1 {
			role, block = "user", fmt.Sprintf(`"type":"tool_result","tool_use_id":"c%d","content":"%s"`, i-1, text)
		}
		fmt.Fprintf(&records, `{"type":%[1]q,"uuid":"u%[2]d","parentUuid":"u%[3]d","sessionId":%[4]q,"cwd":"/work/kiln",`+
			`"timestamp":"2026-01-05T09:00:%02[2]dZ","message":{"role":%[1]q,"content":[{%[5]s}]}}`+"\n", role, i+1, i, id, block)
	}
	path := filepath.Join(home, ".claude", "projects", "-work-kiln", id+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(records.String()), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAnswersAreTheSameWithoutThePrefilterAndCountForksOnce(t *testing.T) {
	home := t.TempDir()
	work := []string{
		"go vet ./... | tail", "\x1b[1mramp.go:3:9: \x1b[31munreachable\x1b[0m code after 12 lines",
		"gofmt -w .", "",
		"go vet ./...", "",
		`git -C . commit -qm "Slow the ramp"`, "",
		"git merge glaze", "Merge made by the 'ort' strategy.",
		"git rebase --continue", "[detached HEAD 4be71c0] Raise the floor",
	}
	writeSession(t, home, "00000000-0000-4000-8000-000000000001", work...)
	writeSession(t, home, "00000000-0000-4000-8000-000000000002", append(work, "ls", "ramp.go")...)
	failure, err := outcome.NewFailure("door.go:1:1: unreachable code after 3 lines")
	if err != nil {
		t.Fatal(err)
	}
	for name, screen := range map[string]func([]string) reader.Prefilter{
		"plain": nil, "prefiltered": func(phrases []string) reader.Prefilter { return prefilter.New(phrases) },
	} {
		scope := Scope{Catalog: &catalog.Catalog{Sources: agents.Builtin(), Env: reader.Env{Home: home}}, Screen: screen}
		var got []string
		episodes, _ := Fixes(t.Context(), scope, failure, 5)
		for _, e := range episodes {
			got = append(got, fmt.Sprint(e.Verdict, " by ", e.Steps[0].Text))
		}
		for _, query := range []CommitQuery{nil, {"merge", "glaze"}, {"4be71c0d5e"}, {"ramp"}} {
			commits, _ := Commits(t.Context(), scope, query, 0)
			for _, commit := range commits {
				got = append(got, commit.Subject)
			}
		}
		for _, usage := range Like(t.Context(), scope, []string{"go", "vet"}) {
			got = append(got, fmt.Sprint(usage.Command, " ", usage.Passes, "/", usage.Runs))
		}
		const want = "fixed by gofmt -w .; Raise the floor; Merge glaze; Slow the ramp; Merge glaze; Raise the floor; " +
			"Slow the ramp; go vet ./... 1/2"
		if strings.Join(got, "; ") != want {
			t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, "; "), want)
		}
	}
}
