package launch

import (
	"strings"
	"testing"

	"clew/thread"
)

func TestValuesStayArguments(t *testing.T) {
	for _, c := range []struct{ template, id, want string }{
		{"a --resume {id}", "x; $(y)", "a|--resume|x; $(y)"},
		{"a --resume {id} --fork", "-x", "a|--resume=-x|--fork"},
		{"a --resume={id}", "-x", "a|--resume=-x"},
		{"a resume {id}", "--yes", "a|resume|--|--yes"},
		{"a {id} {cwd} {other}", "{cwd}", "a|{cwd}|/p|{other}"},
		{"a -s {id}", "-x", ""},
		{"a {id} open", "-x", ""},
		{"a {id}", "x\x00", ""},
	} {
		got, err := template{args: strings.Fields(c.template)}.fill(&thread.Session{ID: c.id, Project: "/p"}, "")
		if strings.Join(got.Args, "|") != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s with %q: %q, %v; want %s", c.template, c.id, got.Args, err, c.want)
		}
	}
}

func TestStart(t *testing.T) {
	agent, session := Agent{template{args: []string{"a", "{prompt}"}, dir: "{cwd}/sub"}}, &thread.Session{Project: "/p"}
	if got, err := agent.Start(session, "--yes"); err != nil || got.Args[1] != " --yes" || got.Dir != "/p/sub" {
		t.Errorf("a prompt like an option: %+v, %v", got, err)
	}
	if _, err := agent.Start(session, strings.Repeat("x", longestArgument-1)); err != nil {
		t.Error(err)
	}
	if _, err := agent.Start(session, strings.Repeat("x", longestArgument)); err == nil || !strings.Contains(err.Error(), "--tokens") {
		t.Errorf("a prompt that is too long: %v", err)
	}
	if _, err := agent.Start(&thread.Session{Project: "-p"}, "go"); err == nil {
		t.Error("started in a directory that is not absolute")
	}
}
