package shell

import (
	"fmt"
	"strings"
	"testing"
)

// brief prints commands as "ARG,ARG marks; ...". A "!" marks one that decides the exit code.
func brief(commands []Command) string {
	var all []string
	for _, c := range commands {
		text := strings.Join(c.Args, ",")
		for _, mark := range []struct {
			holds bool
			text  string
		}{
			{c.Decides, "!"}, {c.Piped, "piped"}, {c.Optional, "optional"}, {c.Captured, "captured"}, {c.Background, "&"},
			{c.After != None, fmt.Sprint("after", c.After)}, {c.Unless != None, fmt.Sprint("unless", c.Unless)},
			{c.From != None, fmt.Sprint("from", c.From)}, {c.Dir != "", "in " + c.Dir},
			{c.Writes != nil, ">" + strings.Join(c.Writes, ",")}, {c.Input != "", "<" + strings.TrimSpace(c.Input)},
		} {
			if mark.holds {
				text += " " + mark.text
			}
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

var scripts = map[string]string{
	``:                                   "",
	`A=1 go test 'a b' "c $D" e\ f`:      "go,test,a b,c $D,e f !",
	`a; b`:                               "a; b !",
	`a && b || c`:                        "a; b after0; c ! unless1",
	`a && b 2>&1 | c`:                    "a !; b piped after0; c ! after0 from1",
	"set -eo pipefail\na | b\nc":         "set,-eo,pipefail; a ! piped; b ! from1; c ! after2",
	`(cd web && a); cd /w; cd x; b`:      "cd,web; a after0 in web; cd,/w; cd,x in /w; b ! in /w/x",
	`a >log 2>/dev/null & b`:             "a & >log; b !",
	"cat >f <<EOF\nrm -rf x\nEOF":        "cat ! >f <rm -rf x",
	`git commit -m "$(cat msg)"`:         "cat,msg captured; git,commit,-m,$(cat msg) !",
	`for f in *; do a $f; done`:          "a,$f optional",
	`timeout 5 bash -lc 'a && b' | tail`: "a piped; b piped after0; tail ! from1",
	`C:\bin\go.exe vet`:                  `C:\bin\go.exe,vet !`,
}

func TestParse(t *testing.T) {
	for script, want := range scripts {
		if commands, parsed := Parse(script); !parsed || brief(commands) != want {
			t.Errorf("%s:\n got %s (parsed: %v)\nwant %s", script, brief(commands), parsed, want)
		}
	}
}

func TestWhatIsNotBashIsGuessed(t *testing.T) {
	commands, parsed := Parse(`cd app && nl src/(auth)/a.ts 2>&1 | head`)
	if want := "cd,app !; nl,src/(auth)/a.ts piped after0; head ! after0 from1"; parsed || brief(commands) != want {
		t.Errorf("got %s (parsed: %v), want %s", brief(commands), parsed, want)
	}
	if _, parsed := Parse(strings.Repeat("(", 100_000)); parsed {
		t.Error("an endless nesting was parsed")
	}
}

func TestUnwrap(t *testing.T) {
	for command, want := range map[string]string{
		"sudo -u dev env A=1 timeout -s KILL 30 make": "make",
		"uv run --with cones python3.12 -m pytest -x": "pytest -x",
		"pnpm --filter ui exec tsc":                   "tsc",
		"docker compose exec -T app rspec":            "rspec",
		"pnpm test":                                   "pnpm test",
		"python fire.py -m slow":                      "python fire.py -m slow",
		"env -i":                                      "env -i",
	} {
		if got := strings.Join(Unwrap(strings.Fields(command)), " "); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		commands, _ := Parse(script)
		for i, c := range commands {
			Unwrap(c.Args)
			if max(c.After, c.Unless, c.From) >= i {
				t.Errorf("command %d depends on a later one: %s", i, brief(commands))
			}
		}
	})
}
