package thread

import (
	"slices"
	"strings"
)

// A Selection picks events, alike for every command. The zero value picks what is shown by
// default: the messages, calls, compactions and notices of turns that were not rewound.
type Selection struct {
	// Role keeps, for User, the person's words and compactions; for Assistant, replies and calls.
	Role   Role
	Kinds  []Kind   // only these, whether or not they are shown by default
	Tools  []string // only calls of these tools, named as recorded or by their Action, in any case
	Errors bool     // only failed calls and API errors
	// AlsoFailed, if not nil, adds to Errors the commands that it picks among those with no error result.
	AlsoFailed func(*Event) bool

	NoTools, NoCompactions, Thinking, Extra, Abandoned bool
}

// Check judges an event by its entry. If the answer is not sure, Admits gives the sure one.
func (s *Selection) Check(e *Entry) (admitted, sure bool) {
	switch {
	case e.Abandoned && !s.Abandoned, !s.showsKind(e.Kind):
		return false, true
	case len(s.Tools) > 0 && (e.Kind != ToolCall || !slices.ContainsFunc(s.Tools, e.isTool)):
		return false, true
	case s.Errors && !e.MayFail && !s.judges(e) && (e.Kind != Notice || e.Name != NoticeAPIError):
		return false, true
	case s.Role == User && e.Kind == ToolCall:
		return e.MaySpeak(), !e.MaySpeak()
	case !s.showsRole(e):
		return false, true
	}
	return true, !s.Errors || e.Kind != ToolCall
}

// Admits judges a loaded event.
func (s *Selection) Admits(e *Event) bool {
	entry := EntryOf(e)
	if s.Role == User && e.Tool != nil {
		anyRole := *s
		anyRole.Role = NoRole
		return e.Tool.UserWords != "" && anyRole.Admits(e)
	}
	admitted, _ := s.Check(&entry)
	return admitted && (!s.judges(&entry) || e.Failed() || s.AlsoFailed(e))
}

// judges reports whether AlsoFailed has a say on an event.
func (s *Selection) judges(e *Entry) bool {
	return s.Errors && s.AlsoFailed != nil && e.Action == Shell
}

func (s *Selection) showsKind(kind Kind) bool {
	if kind == Compaction && s.NoCompactions {
		return false
	}
	if len(s.Kinds) > 0 {
		return slices.Contains(s.Kinds, kind)
	}
	return (kind != ToolCall || !s.NoTools) && (kind != Thinking || s.Thinking) && (kind != Extra || s.Extra)
}

func (s *Selection) showsRole(e *Entry) bool {
	switch {
	case s.Role == NoRole || e.Kind == Extra:
		return true
	case e.Role != NoRole:
		return e.Role == s.Role
	case e.Kind == Notice:
		return slices.Contains(s.Kinds, Notice)
	}
	return (e.Kind == Compaction) == (s.Role == User)
}

// MaySpeak is false only if the event is surely not a call whose result holds the person's words.
func (e *Entry) MaySpeak() bool {
	return e.Kind == ToolCall && (e.MayFail || e.Action == Ask || e.Action == Plan)
}

func (e *Entry) isTool(name string) bool {
	return strings.EqualFold(name, e.Name) || strings.EqualFold(name, ShortToolName(e.Name)) || strings.EqualFold(name, e.Action.String())
}

// ShortToolName turns the name of an MCP tool, mcp__SERVER__TOOL, into SERVER:TOOL.
func ShortToolName(name string) string {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		return strings.Replace(rest, "__", ":", 1)
	}
	return name
}

// Select returns the refs that a selection picks, in order. It loads only events in doubt.
func (t *Thread) Select(s Selection) ([]int, error) {
	refs := make([]int, 0, t.Len())
	if len(s.Tools) == 0 && !s.Errors && s.Role == NoRole {
		return t.selectByKind(&s, refs), nil
	}
	for i := range t.Entries {
		admitted, sure := s.Check(&t.Entries[i])
		if !sure {
			event, err := t.Load(i+1, Plain)
			if err != nil {
				return nil, err
			}
			admitted = s.Admits(&event)
		}
		if admitted {
			refs = append(refs, i+1)
		}
	}
	return refs, nil
}

// selectByKind is Select for the usual selection, in which only an entry's kind and being abandoned count.
func (t *Thread) selectByKind(s *Selection, refs []int) []int {
	var shown [256]int
	for kind := range shown {
		if s.showsKind(Kind(kind)) {
			shown[kind] = 1
		}
	}
	refs, n := refs[:t.Len()], 0
	for i := range t.Entries {
		if e := &t.Entries[i]; !e.Abandoned || s.Abandoned {
			refs[n], n = i+1, n+shown[e.Kind]
		}
	}
	return refs[:n]
}
