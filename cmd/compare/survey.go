package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Starting a process is most of the cost. So the commands that cover a whole home, and the MCP
// tools, which share a process, see every session, and the other commands see the largest one.

const (
	everyEvent = " --abandoned --thinking --extra"
	everywhere = "search --all --in all --subagents --abandoned"
	// mostPages bounds how many continuations of one command are followed.
	mostPages = 2
	// demoSession is the largest session of testdata/demo.
	demoSession = "c085cb640b26d0"
)

type session struct {
	HexID       string `json:"hexId"`
	ID          string `json:"id"`
	Size        int    `json:"size"`
	FirstPrompt string `json:"firstPrompt"`
}

// fullSurvey runs every reading command. Nothing in it depends on today's date.
func fullSurvey(r *recorder) {
	sessions := listSessions(r)
	if len(sessions) == 0 {
		return
	}
	main := largest(sessions)
	surveyHome(r)
	surveySearch(r, searchWord(main))
	surveyThread(r, main.HexID)
	surveyFiles(r, main.HexID)
	surveyMCP(r, sessions)
	if len(sessions) > 1 {
		r.clew("outline --format json"+everyEvent, sessions[len(sessions)-1].ID)
	}
	if main.HexID == demoSession {
		surveyDemo(r)
	}
}

func listSessions(r *recorder) []session {
	return decodeLines[session](r.clew("sessions --all --format ndjson"))
}

// decodeLines decodes NDJSON, and skips the notes that follow it.
func decodeLines[T any](output string) (values []T) {
	for line := range strings.Lines(output) {
		var value T
		if json.Unmarshal([]byte(line), &value) == nil {
			values = append(values, value)
		}
	}
	return values
}

func largest(sessions []session) session {
	return slices.MaxFunc(sessions, func(a, b session) int { return cmp.Compare(a.Size, b.Size) })
}

var wordPattern = regexp.MustCompile(`[A-Za-z]{4,}`)

// searchWord returns a word that a search finds in a session, long enough for the cache to narrow.
func searchWord(s session) string {
	return cmp.Or(wordPattern.FindString(s.FirstPrompt), "the")
}

func surveyHome(r *recorder) {
	r.clew("sessions --all --min-messages 2 --sort size")
	r.clew("projects")
	r.clew("export --all")
	r.clew("stats --all --format json")
	r.clew("doctor --deep")
}

func surveySearch(r *recorder, word string) {
	for _, cache := range []string{" --no-cache", " --cache"} {
		r.clew(everywhere + cache + " --regex .")
		r.clew(everywhere+cache+" --context 1 --format json", word)
		r.clew("search --all --rank --half-life 0 --scores"+cache, word, "file")
	}
	r.clew("search --all --deleted", word)
	r.pages("search --all e --tokens 300")
}

var subagentPattern = regexp.MustCompile(`(?m)^#(\d+) .* @\S`)

func surveyThread(r *recorder, hex string) {
	rows := r.clew("outline --times"+everyEvent, hex)
	r.clew("read --results"+everyEvent, hex)
	r.clew("read --last 3 --format json", hex)
	r.clew("recap --format json", hex)
	r.clew("export --format html", hex)
	r.clew("handoff --to codex --dry-run", hex)
	r.clewWithInput(fmt.Sprintf(`{"session_id":%q}`, hex), []string{"hook"})
	r.pages("outline --tokens 400 --format json " + hex)
	r.pages("read --results --tokens 600 " + hex)
	if spawn := subagentPattern.FindStringSubmatch(rows); spawn != nil {
		r.clew("outline", hex, "--subagent", spawn[1])
		r.clew("workflows", hex)
	}
}

func surveyFiles(r *recorder, hex string) {
	type operation struct{ Path, Op string }
	operations := decodeLines[operation](r.clew("files --format ndjson", hex))
	if len(operations) == 0 {
		return
	}
	edited := slices.IndexFunc(operations, func(o operation) bool { return o.Op == "edit" })
	file := operations[max(edited, 0)].Path
	r.clew("blame --format json", file)
	r.clew("timeline", path.Dir(file))
	r.clew("restore", file)
	r.tool("blame", `{"path":%q}`, file)
}

func surveyMCP(r *recorder, sessions []session) {
	for _, s := range sessions {
		r.tool("outline", `{"session":%q}`, s.HexID)
		r.tool("recap", `{"session":%q}`, s.HexID)
		r.tool("list_files", `{"session":%q}`, s.HexID)
	}
	main := largest(sessions)
	r.tool("list_sessions", `{"all":true,"limit":2}`)
	r.tool("resume_command", `{"session":%q}`, main.HexID)
	r.tool("recap", `{"session":%q,"tokens":600}`, main.HexID)
	r.tool("read", `{"session":%q,"entry":9999}`, main.HexID)
	r.tool("search", `{"query":%q,"all":true}`, searchWord(main))
	r.toolPages("read", fmt.Sprintf(`{"session":%q,"results":true,"tokens":500}`, main.HexID))
	r.toolPages("search", `{"query":"e","all":true,"tokens":400}`)
}

var (
	nextCommand = regexp.MustCompile(`(?:continue with: |"next": ?")clew ([^"\n]+)`)
	nextCall    = regexp.MustCompile(`continue with: (\w+) (\{.*\})`)
)

// pages runs a command line, and then the continuations that it names.
func (r *recorder) pages(line string) {
	for range 1 + mostPages {
		next := nextCommand.FindStringSubmatch(r.clew(line))
		if next == nil {
			return
		}
		line = strings.ReplaceAll(next[1], "'", "") // no word here has a space in it
	}
}

// toolPages is pages for an MCP tool.
func (r *recorder) toolPages(name, arguments string) {
	for range 1 + mostPages {
		next := nextCall.FindStringSubmatch(r.tool(name, "%s", arguments))
		if next == nil {
			return
		}
		name, arguments = next[1], next[2]
	}
}

// surveyDemo adds the flags, formats and errors that do not depend on the agent, on the one home
// whose sessions it knows.
func surveyDemo(r *recorder) {
	const hex, file = " " + demoSession, " /home/dev/code/payments/gateway/budget.go"
	for _, line := range []string{
		"projects", "sessions --all retry budget", "sessions --project payments --file gateway", "outline --errors" + hex,
		"outline --last 5" + hex, "read --role user" + hex, "read --entry 9 --context 1" + hex,
		"read --entry 5 --offset 20-90" + hex, "read --subagent 15" + hex, "recap --tokens 700" + hex, "files" + hex,
		"workflows checkout --project storefront", "workflows e5469a01380a74", "workflows e5469a01380a74 --run 2",
		"search --all retry --count", "search --all retry --ids", "search --all retry --heading --max-count 2",
		"search --all --rank --half-life 0 retry budget", "search --all xyzzy", "blame" + file, "restore --list" + file,
		"timeline /home/dev/code", "resume --fork" + hex, "stats" + hex, "tag" + hex, "doctor --schema", "config",
		"outline", "outline nosuchsession", "read --entry 999" + hex, "search --regex (",
	} {
		r.clew(line)
		r.clew(line + " --format json")
	}
	for _, line := range []string{
		"export" + hex, "export --format json" + hex, "outline --format ndjson" + hex, "read --format ndjson" + hex,
		"search --all retry --format ndjson", "search --all retry --color always", "stats --all", "setup claude-code",
		"setup codex", "outline --nosuchflag",
	} {
		r.clew(line)
	}
	r.pages("read --entry 5 --tokens 300" + hex)
	r.pages("outline --first 20 --tokens 300" + hex)
	r.mcp("tools/list", "{}")
	r.mcp("resources/list", "{}")
	r.mcp("resources/templates/list", "{}")
	r.tool("list_sources", "{}")
	r.tool("tags", `{"session":%q}`, demoSession)
	r.tool("outline", `{"session":%q,"subagent":"15"}`, demoSession)
	r.tool("search", `{"query":"xyzzy","all":true}`)
}
