package mcpserver

// A field of an input is the flag with its JSON name, "_" read as "-". The tag `clew:"argument"`
// makes it the command's argument instead, and `clew:"-"` keeps it from the command.

type bound struct {
	Tokens int `json:"tokens,omitempty" clew:"-" jsonschema:"Most tokens in the result: 5000 by default, 300 at least"`
}

// listing is the input of a command that prints lines and has no budget of its own.
type listing struct {
	bound
	Skip int `json:"skip,omitempty" clew:"-" jsonschema:"Lines to skip, to continue an earlier result"`
}

type filters struct {
	All     bool     `json:"all,omitempty" jsonschema:"Every project, not only the current one"`
	Project string   `json:"project,omitempty" jsonschema:"Another project: its directory or a unique part of it"`
	Source  []string `json:"source,omitempty" jsonschema:"Only these agents, as list_sources names them"`
	Since   string   `json:"since,omitempty" jsonschema:"Active since: a span (30m, 7d), a date or RFC 3339"`
	Until   string   `json:"until,omitempty" jsonschema:"Active before this time"`
	Branch  string   `json:"branch,omitempty" jsonschema:"Git branch"`
	Tag     []string `json:"tag,omitempty" jsonschema:"With all of these tags"`
}

type oneThread struct {
	Session  string `json:"session,omitempty" clew:"argument" jsonschema:"Hex ID, native ID, title, or an address such as HEX#12. Default: the calling session, else the project's newest"`
	Subagent string `json:"subagent,omitempty" jsonschema:"A subagent's thread: its id, or the ref of the call that started it"`
}

type events struct {
	Role      string   `json:"role,omitempty" jsonschema:"user or assistant"`
	Kind      []string `json:"kind,omitempty" jsonschema:"Only these of message, tool, compaction, notice, thinking, extra"`
	Tool      []string `json:"tool,omitempty" jsonschema:"Only calls of these tools, or of read, edit, write, shell, search, spawn"`
	Errors    bool     `json:"errors,omitempty" jsonschema:"Only failed calls"`
	Abandoned bool     `json:"abandoned,omitempty" jsonschema:"Include turns that were rewound"`
}

type window struct {
	Last   int `json:"last,omitempty" jsonschema:"Only the last N events"`
	First  int `json:"first,omitempty" jsonschema:"Only the first N events"`
	After  int `json:"after,omitempty" jsonschema:"Only events after this ref"`
	Before int `json:"before,omitempty" jsonschema:"Only events before this ref"`
}

type sessionsInput struct {
	Query string `json:"query,omitempty" clew:"argument" jsonschema:"Words to match against titles"`
	filters
	File  string `json:"file,omitempty" jsonschema:"Only sessions that touched this file"`
	Limit int    `json:"limit,omitempty" clew:"-" jsonschema:"Most sessions in the result: 20 by default"`
	listing
}

type searchInput struct {
	Query         string   `json:"query" clew:"argument" jsonschema:"A literal, in any case. With rank: words in any order"`
	Rank          bool     `json:"rank,omitempty" jsonschema:"Rank sessions by the words, for when the exact phrase is unknown"`
	Regex         bool     `json:"regex,omitempty" jsonschema:"The query is an RE2 regular expression"`
	CaseSensitive bool     `json:"case_sensitive,omitempty" jsonschema:"Tell upper from lower case"`
	In            []string `json:"in,omitempty" jsonschema:"Of messages, commands, tools, thinking, compactions, notices, all. Default: messages and commands"`
	Session       string   `json:"session,omitempty" jsonschema:"Search only this session"`
	Subagents     bool     `json:"subagents,omitempty" jsonschema:"Search subagents' threads too"`
	filters
	events
	Limit int    `json:"limit,omitempty" jsonschema:"Most hits"`
	After string `json:"after,omitempty" jsonschema:"Continue after the hit at this address"`
	bound
}

type outlineInput struct {
	oneThread
	window
	events
	bound
}

type readInput struct {
	oneThread
	Entry   int    `json:"entry,omitempty" jsonschema:"The ref of one event"`
	Context int    `json:"context,omitempty" jsonschema:"With entry or an address: also this many events on each side"`
	Offset  string `json:"offset,omitempty" jsonschema:"Of one event, only these characters: N or N-M"`
	Results bool   `json:"results,omitempty" jsonschema:"In a range, give each call its input and result"`
	window
	events
	bound
}

type recapInput struct {
	oneThread
	bound
}

type oneSession struct {
	Session string `json:"session,omitempty" clew:"argument" jsonschema:"Hex ID, native ID or title. Default: the calling session, else the project's newest"`
}

type filesInput struct {
	oneSession
	listing
}

type blameInput struct {
	Path string `json:"path" clew:"argument" jsonschema:"The file: absolute, or relative to the server's directory"`
	listing
}

type tagsInput struct {
	Session string   `json:"session" clew:"argument" jsonschema:"Hex ID, native ID or title"`
	Tags    []string `json:"tags,omitempty" clew:"argument" jsonschema:"Tags to add or remove. Leave out to read them"`
	Remove  bool     `json:"remove,omitempty" jsonschema:"Remove the tags, or all of them if none is given"`
}

func (s *server) addTools() {
	add[recapInput](s, tool{name: "recap", command: "recap", budgeted: true,
		description: "Get a brief to carry on from after losing context: the user's requests word for word, the plan, the files changed, the failures and the last replies, each with its ref. Start here to resume a session."})
	add[outlineInput](s, tool{name: "outline", command: "outline", budgeted: true,
		description: "List a session's events, one numbered row each: prompts, replies, commands, files and failures. Use it with last=40 to see what happened, and to find the refs to read."})
	add[readInput](s, tool{name: "read", command: "read", budgeted: true,
		description: "Read events in full: one entry (a call comes with its input and result), an entry with its neighbours, or a range. Takes the refs and addresses that outline, search and recap give."})
	add[searchInput](s, tool{name: "search", command: "search", budgeted: true,
		description: "Find what was said or run in past sessions of any agent. Each hit is a line with an address to read. Matches a literal; set rank when only some of the words are known, and all to look beyond the current project."})
	add[sessionsInput](s, tool{name: "list_sessions", command: "sessions", headerLines: 2,
		description: "List sessions, newest first, with their Hex ID and title. Filters by project, agent, time, branch, tag, file or title; to look inside sessions use search."})
	add[filesInput](s, tool{name: "list_files", command: "files",
		description: "List the files that one session read, edited, wrote or deleted, with the ref of each operation."})
	add[blameInput](s, tool{name: "blame", command: "blame",
		description: "List the sessions that touched one file, newest first, each with the prompt that led to it. Use it to learn why a file is as it is."})
	add[listing](s, tool{name: "list_sources", command: "doctor",
		description: "List the agents whose transcripts can be read, where each is stored and how many sessions it has."})
	add[oneSession](s, tool{name: "resume_command", command: "resume",
		description: "Get the shell command with which the user can reopen a session in its own agent. It is only printed, never run."})
	add[tagsInput](s, tool{name: "tags", command: "tag", writes: true,
		description: "Read, add or remove a session's tags. They are kept in clew's own file, never in the agent's."})
}
