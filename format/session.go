package format

import (
	"slices"
	"strconv"
	"strings"

	"clew/reader/catalog"
	"clew/thread"
)

const (
	tableTitleLength = 80
	leanTitleLength  = 60
)

// SessionJSON is a session. Under the smallest budgets it is only its Hex ID.
type SessionJSON struct {
	HexID string `json:"hexId"`
	*SessionFacts
}

// SessionFacts is the rest of a session.
type SessionFacts struct {
	ID           string            `json:"id"`
	Source       string            `json:"source"`
	Project      Nullable          `json:"project"`
	Title        string            `json:"title"`
	Created      Time              `json:"created"`
	LastActivity Time              `json:"lastActivity"`
	Size         int64             `json:"size"`
	FirstPrompt  Nullable          `json:"firstPrompt"`
	Transcript   string            `json:"transcript"`
	Continues    []predecessorJSON `json:"continues"`
	Branch       Nullable          `json:"branch"`
	Model        Nullable          `json:"model"`
	Tags         []string          `json:"tags"`
	Mode         string            `json:"mode,omitempty"`
	Cost         float64           `json:"cost,omitempty"`
	ForkedFrom   string            `json:"forkedFrom,omitempty"`
	ContinuedIn  string            `json:"continuedIn,omitempty"`
	Archived     bool              `json:"archived,omitempty"`
	Resume       string            `json:"resume,omitempty"`
}

type predecessorJSON struct {
	ID         string `json:"id"`
	Transcript string `json:"transcript"`
}

// shortened cuts a title or prompt if room is short.
func (p *Printer) shortened(text string) string {
	if p.Room == Ample {
		return text
	}
	return thread.OneLine(text, leanTitleLength)
}

// SessionJSON returns the JSON form of a session.
func (p *Printer) SessionJSON(s *thread.Session) SessionJSON {
	if p.Room == Bare {
		return SessionJSON{HexID: s.HexID}
	}
	facts := &SessionFacts{
		ID: s.ID, Source: s.Source, Project: Nullable(s.Project), Title: p.shortened(s.Title),
		Created: Time(s.Created), LastActivity: Time(s.LastActivity), Size: s.Size,
		FirstPrompt: Nullable(p.shortened(s.FirstPrompt)), Transcript: s.Transcript, Continues: []predecessorJSON{},
		Branch: Nullable(s.Branch), Model: Nullable(s.Model), Tags: append([]string{}, s.Tags...),
		Mode: s.Mode, Cost: s.Cost, ForkedFrom: s.ForkedFrom, ContinuedIn: s.ContinuedIn, Archived: s.Archived,
	}
	if p.Room == Ample && s.Resume != nil {
		facts.Resume = LaunchLine(*s.Resume)
	}
	for _, earlier := range s.Continues {
		facts.Continues = append(facts.Continues, predecessorJSON(earlier))
	}
	return SessionJSON{HexID: s.HexID, SessionFacts: facts}
}

// SubagentJSON is a subagent. Under the smallest budgets it is only its id.
type SubagentJSON struct {
	ID string `json:"id"`
	*SubagentFacts
}

// SubagentFacts is the rest of a subagent.
type SubagentFacts struct {
	AgentType   Nullable `json:"agentType"`
	Description Nullable `json:"description"`
	ToolUseID   Nullable `json:"toolUseId"`
	RunID       Nullable `json:"runId"`
	Phase       Nullable `json:"phase"`
	Transcript  string   `json:"transcript"`
}

// ThreadJSON opens every document about one thread.
type ThreadJSON struct {
	Session  SessionJSON   `json:"session"`
	Subagent *SubagentJSON `json:"subagent"`
}

// ThreadJSON returns whose a thread is. agent is nil for the main thread.
func (p *Printer) ThreadJSON(s *thread.Session, agent *thread.Subagent) ThreadJSON {
	owner := ThreadJSON{Session: p.SessionJSON(s)}
	if agent != nil {
		owner.Subagent = (&SubagentJSON{ID: agent.ID})
		if p.Room != Bare {
			owner.Subagent.SubagentFacts = &SubagentFacts{
				AgentType: Nullable(agent.AgentType), Description: Nullable(p.shortened(agent.Description)),
				ToolUseID: Nullable(agent.ToolUseID),
				RunID:     Nullable(agent.RunID), Phase: Nullable(agent.Phase), Transcript: agent.Transcript,
			}
		}
	}
	return owner
}

// A Field is one line of front matter. Its value is printed as JSON.
type Field struct {
	Name  string
	Value any
}

// FrontMatter prints fields between lines of dashes.
func (p *Printer) FrontMatter(fields []Field) {
	p.Print("---\n")
	for _, field := range fields {
		p.Print(field.Name + ": " + Framed(Compact(field.Value)) + "\n")
	}
	p.Print("---\n")
}

// ThreadFields returns the front matter of a thread. agent is nil for the main thread.
func (p *Printer) ThreadFields(s *thread.Session, agent *thread.Subagent) []Field {
	fields := []Field{{"hexId", s.HexID}}
	if p.Room != Bare {
		transcript := s.Transcript
		if agent != nil {
			transcript = agent.Transcript
		}
		fields = append(fields, Field{"title", p.shortened(s.Title)}, Field{"created", Time(s.Created)}, Field{"project", Nullable(s.Project)})
		if p.Room == Ample {
			fields = append(fields, Field{"transcript", transcript})
		}
	}
	if agent == nil {
		return fields
	}
	fields = append(fields, Field{"subagent", agent.ID})
	if p.Room == Bare {
		return fields
	}
	fields = append(fields, Field{"agentType", Nullable(agent.AgentType)}, Field{"description", Nullable(p.shortened(agent.Description))})
	if agent.RunID != "" {
		fields = append(fields, Field{"workflow", agent.RunID}, Field{"phase", Nullable(agent.Phase)})
	}
	return fields
}

// Sessions is a listing.
type Sessions struct {
	Sessions       []*thread.Session
	AcrossProjects bool // each has its project in place of its start and first prompt
}

// Print implements Result.
func (list Sessions) Print(p *Printer) {
	sessions := list.Sessions
	if p.Format != Text {
		printList(p, nil, "sessions", sessions, p.SessionJSON)
		return
	}
	if len(sessions) == 0 {
		return
	}
	rows := make([][]string, len(sessions))
	for i, s := range sessions {
		rows[i] = []string{
			s.HexID, Squeeze(s.Title, tableTitleLength), strings.Join(s.Tags, ","), s.Source, s.Project,
			p.Minute(s.Created), p.Minute(s.LastActivity),
			knownSize(s.Size), Squeeze(s.FirstPrompt, tableTitleLength),
		}
	}
	oneSource := !slices.ContainsFunc(sessions, func(s *thread.Session) bool { return s.Source != sessions[0].Source })
	p.Table([]Column{
		{Header: "Hex ID"},
		{Header: "Title", LeastWidth: 25, Shrinks: 3},
		{Header: "Tags", LeastWidth: 70, Shrinks: 2, Hidden: !slices.ContainsFunc(sessions, func(s *thread.Session) bool { return len(s.Tags) > 0 })},
		{Header: "Source", LeastWidth: 70, Hidden: oneSource},
		{Header: "Project", Shrinks: 2, Hidden: !list.AcrossProjects},
		{Header: "Created", LeastWidth: 95, Hidden: list.AcrossProjects},
		{Header: "Last activity", LeastWidth: 45},
		{Header: "Size", LeastWidth: 90},
		{Header: "First prompt", LeastWidth: 110, Shrinks: 1, Hidden: list.AcrossProjects},
	}, rows)
}

type projectJSON struct {
	Project      Nullable `json:"project"`
	Sessions     int      `json:"sessions"`
	Size         int64    `json:"size"`
	FirstSession Time     `json:"firstSession"`
	LastActivity Time     `json:"lastActivity"`
}

// Projects is the list of projects.
type Projects []catalog.Project

// Print implements Result.
func (projects Projects) Print(p *Printer) {
	if p.Format != Text {
		printList(p, nil, "projects", projects, func(project catalog.Project) projectJSON {
			return projectJSON{
				Nullable(project.Path), project.Sessions, project.Size, Time(project.FirstSession),
				Time(project.LastActivity),
			}
		})
		return
	}
	if len(projects) == 0 {
		return
	}
	rows := make([][]string, len(projects))
	for i, project := range projects {
		rows[i] = []string{
			project.Path, strconv.Itoa(project.Sessions), knownSize(project.Size), p.Date(project.FirstSession),
			p.Minute(project.LastActivity),
		}
	}
	p.Table([]Column{
		{Header: "Project", Shrinks: 1}, {Header: "Sessions"}, {Header: "Size"},
		{Header: "First session", LeastWidth: 60}, {Header: "Last activity"},
	}, rows)
}

// knownSize is "-" for the sessions of a database, which have no size of their own.
func knownSize(bytes int64) string {
	if bytes == 0 {
		return "-"
	}
	return Size(bytes)
}
