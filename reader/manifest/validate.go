package manifest

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// A checker keeps the first fault that it is shown.
type checker struct{ err error }

func (c *checker) that(holds bool, field, complaint string) {
	if !holds && c.err == nil {
		c.err = fmt.Errorf("field %s: %s", field, complaint)
	}
}

func (c *checker) present(field, value string) {
	c.that(strings.TrimSpace(value) != "", field, "is missing or empty")
}

func (c *checker) oneOf(field, value string, choices ...string) {
	c.that(slices.Contains(choices, value), field, fmt.Sprintf("is %q, and must be one of %s", value, strings.Join(choices, ", ")))
}

func (c *checker) emptyOrOneOf(field, value string, choices ...string) {
	if value != "" {
		c.oneOf(field, value, choices...)
	}
}

func (c *checker) belowRoot(field, value string) {
	c.present(field, value)
	c.that(filepath.IsLocal(value) && !slices.Contains(segments(value), ".."), field, "must be relative to the root, without ..")
}

func (m *Manifest) validate() error {
	var c checker
	c.that(m.Schema == 1, "schema", "must be the number 1")
	c.present("id", m.ID)
	c.that(!strings.Contains(m.ID, ":") && !strings.ContainsFunc(m.ID, unicode.IsControl),
		"id", "must hold no colon and no control character")
	c.present("name", m.Name)
	c.that(m.Roots != nil, "roots", "is missing")
	for i, root := range m.Roots {
		c.present(fmt.Sprintf("roots[%d]", i), root)
	}
	c.oneOf("format", m.Format, formatJSONL, formatSQLite, formatJSONDir)
	c.block("jsonl", m.JSONL != nil, m.Format, formatJSONL)
	c.block("sqlite", m.SQLite != nil, m.Format, formatSQLite)
	c.block("jsonDir", m.JSONDir != nil, m.Format, formatJSONDir)
	c.files("jsonl", m.JSONL, variantGeneric, "claude", "codex")
	c.files("jsonDir", m.JSONDir, "codebuff", "cursor")
	c.queries(m.SQLite)
	c.sidecar(m.Sidecar)
	c.program("", m.Program, len(m.Launchers) > 0)
	for _, name := range slices.Sorted(maps.Keys(m.Launchers)) {
		c.program("launchers."+name+".", m.Launchers[name], false)
	}
	return c.err
}

func (c *checker) block(field string, given bool, format, own string) {
	c.that(given || format != own, field, "is missing, and format "+format+" needs it")
	c.that(!given || format == own, field, "does not go with format "+format)
}

func (c *checker) files(field string, files *Files, variants ...string) {
	if files == nil {
		return
	}
	c.belowRoot(field+".glob", files.Glob)
	for _, segment := range segments(files.Glob) {
		_, err := path.Match(segment, "")
		c.that(err == nil, field+".glob", "is not a valid pattern")
	}
	c.oneOf(field+".variant", files.Variant, variants...)
	if keys := files.Generic; keys != nil {
		c.present(field+".generic.idFrom", keys.IDFrom)
		c.emptyOrOneOf(field+".generic.tsUnit", string(keys.TsUnit), millis, seconds, iso)
	}
}

func (c *checker) queries(q *Queries) {
	if q == nil {
		return
	}
	c.belowRoot("sqlite.file", q.File)
	c.present("sqlite.sessions", q.Sessions)
	c.emptyOrOneOf("sqlite.textShape", q.TextShape, shapePlain, shapeMessage, shapePart)
	c.emptyOrOneOf("sqlite.cwdShape", q.CwdShape, shapeURIs, shapePlain)
	c.emptyOrOneOf("sqlite.timeUnit", string(q.TimeUnit), millis, seconds, iso)
	if q.Legacy != nil {
		c.belowRoot("sqlite.legacy.path", q.Legacy.Path)
	}
}

func (c *checker) sidecar(s *Sidecar) {
	if s == nil {
		return
	}
	c.belowRoot("sidecar.file", s.File)
	c.present("sidecar.idField", s.IDField)
	c.present("sidecar.textField", s.TextField)
	c.emptyOrOneOf("sidecar.tsUnit", string(s.TsUnit), millis, seconds, iso)
}

func (c *checker) program(prefix string, p Program, hasLaunchers bool) {
	c.oneOf(prefix+"tier", p.Tier, tierResume, tierSearch, tierDetected)
	c.that(p.Tier != tierResume || p.Resume != nil || hasLaunchers, prefix+"resume", "is missing, and tier resume needs it")
	c.template(prefix+"resume", p.Resume)
	c.template(prefix+"brief", p.Brief)
}

func (c *checker) template(field string, t *Template) {
	if t != nil {
		c.present(field+".cmd", t.Cmd)
		c.that(t.Args != nil, field+".args", "is missing; write [] for none")
	}
}
