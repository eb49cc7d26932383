package manifest

import (
	"strings"
	"testing"

	"clew/reader"
	"clew/reader/readertest"
)

const (
	quill = `{"schema":1,"id":"quill","name":"Quill","roots":["~/.quill","~/.quill-old"],"format":"jsonl-transcript","tier":"resume","later":true,
"jsonl":{"glob":"logs/**/*.jsonl","variant":"generic","generic":{"idFrom":"talk.id","cwdPath":"talk.dir","tsPath":"at","tsUnit":"s",
"rolePath":"who","textPath":"body","userRoles":["me"],"assistantRoles":["bot"]}},
"resume":{"cmd":"quill","args":["--open={id}"],"cwd":"{cwd}/sub"},"brief":{"cmd":"quill","args":["{prompt}"]}}`

	ledger = `{"schema":1,"id":"ledger","name":"Ledger","roots":["~/.ledger"],"format":"sqlite-store","tier":"search",
"sqlite":{"file":"all.db","timeUnit":"iso",
"sessions":"SELECT id, uris AS cwd_uris, dir AS cwd, title, 'main' AS branch, made AS started_at, touched AS ended_at FROM chats",
"text":"SELECT who AS role, body AS text FROM lines WHERE chat = ?1 ORDER BY rowid;"}}`
)

func edited(t *testing.T, manifest, from, to string) string {
	t.Helper()
	if !strings.Contains(manifest, from) {
		t.Fatalf("no %s in the manifest", from)
	}
	return strings.Replace(manifest, from, to, 1)
}

func TestFaultsNameTheirField(t *testing.T) {
	for _, c := range []struct{ manifest, from, to, want string }{
		{quill, `"schema":1`, `"schema":2`, "field schema:"},
		{quill, `"schema":1`, `"schema":"1"`, "field schema: has a JSON string in place of a number"},
		{quill, `"id":"quill"`, `"id":"a:b"`, "field id:"},
		{quill, `"id":"quill"`, `"id":"a\u001b"`, "field id:"},
		{quill, `"name":"Quill",`, ``, "field name:"},
		{quill, `"roots"`, `"root"`, "field roots:"},
		{quill, `["~/.quill","~/.quill-old"]`, `"~/.quill"`, "field roots: has a JSON string in place of a list"},
		{quill, `jsonl-transcript`, `xml`, "field format:"},
		{quill, `jsonl-transcript`, `json-dir`, "field jsonl: does not go"},
		{quill, `"jsonl":`, `"other":`, "field jsonl: is missing"},
		{quill, `"tier":"resume"`, `"tier":7`, "field tier:"},
		{quill, `"resume":{`, `"other":{`, "field resume: is missing"},
		{quill, `"args":["{prompt}"]`, `"x":1`, "field brief.args:"},
		{quill, `logs/**`, `../**`, "field jsonl.glob:"},
		{quill, `logs/**`, `logs/[`, "field jsonl.glob:"},
		{quill, `"variant":"generic"`, `"variant":"cursor"`, "field jsonl.variant:"},
		{quill, `"idFrom":"talk.id",`, ``, "field jsonl.generic.idFrom:"},
		{quill, `"tsUnit":"s"`, `"tsUnit":"days"`, "field jsonl.generic.tsUnit:"},
		{quill, `"rolePath":"who"`, `"rolePath":[]`, "field jsonl.generic.rolePath:"},
		{quill, `"later":true`, `"launchers":{"q":{"tier":"resume"}}`, "field launchers.q.resume:"},
		{quill, `"later":true`, `"sidecar":{"file":"h.jsonl","idField":"id"}`, "field sidecar.textField:"},
		{quill, `"who",`, `"who",,`, "line 3 is not JSON"},
		{quill, quill, `[]`, "it is not a JSON object"},
		{ledger, `all.db`, `/all.db`, "field sqlite.file:"},
		{ledger, `all.db`, `a/../all.db`, "field sqlite.file:"},
		{ledger, `"sessions"`, `"other"`, "field sqlite.sessions:"},
		{ledger, `"timeUnit":"iso"`, `"textShape":"xml"`, "field sqlite.textShape:"},
		{ledger, `"timeUnit":"iso"`, `"legacy":{"path":".."}`, "field sqlite.legacy.path:"},
	} {
		if _, err := Parse([]byte(edited(t, c.manifest, c.from, c.to))); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("with %s: %v, want %s", c.to, err, c.want)
		}
	}
}

func TestSavedByAnEditor(t *testing.T) {
	saved := "\uFEFF" + strings.ReplaceAll(edited(t, quill, `"name":"Q`, `"n\u0061me" : "\u0051`), "\n", "\r\n")
	readertest.Same(t, parsed(t, saved), parsed(t, quill))
}

func parsed(t *testing.T, text string) *Manifest {
	t.Helper()
	m, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTiersDecideWhatLaunches(t *testing.T) {
	launches := func(text string) []reader.Launch { return newSource(parsed(t, text), "", reader.Env{}).launches() }
	start := []string{"quill", "{prompt}"}
	readertest.Same(t, launches(quill), []reader.Launch{{Program: "quill", Resume: []string{"quill", "--open={id}"}, ResumeDir: "{cwd}/sub", Start: start}})
	readertest.Same(t, launches(edited(t, quill, `"tier":"resume"`, `"tier":"search"`)), []reader.Launch{{Program: "quill", Start: start}})
	readertest.Same(t, launches(edited(t, quill, `"tier":"resume"`, `"tier":"detected"`)), nil)
	readertest.Same(t, launches(edited(t, ledger, `"tier":"search"`, `"tier":"resume","launchers":{"b":{"tier":"search","brief":{"cmd":"y","args":[]}},"a":{"tier":"resume","resume":{"cmd":"x","args":["{id}"]}}}`)),
		[]reader.Launch{{Program: "a", Resume: []string{"x", "{id}"}}, {Program: "b", Start: []string{"y"}}})
}

// FuzzParse checks that whatever is accepted makes a source, and is accepted again once written out.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{quill, ledger, quill[:90], "", "null"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse(data)
		if err != nil {
			return
		}
		env := reader.Env{Home: "/home/dev"}
		s := newSource(m, "/home/dev/m.json", env)
		again := newSource(parsed(t, string(m.JSON())), s.path, env)
		readertest.Same(t, again.Roots(env), s.Roots(env))
		readertest.Same(t, again.launches(), s.launches())
	})
}
