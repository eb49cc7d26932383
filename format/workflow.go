package format

import (
	"encoding/json"
	"strconv"
	"strings"

	"clew/thread"
)

const resultLength = 200

type totalsJSON struct {
	Tokens     *int64 `json:"tokens"`
	ToolCalls  *int64 `json:"toolCalls"`
	DurationMs *int64 `json:"duration"`
}

func totalsOf(t thread.Totals) totalsJSON {
	totals := totalsJSON{Tokens: t.Tokens, ToolCalls: t.ToolCalls}
	if t.Duration != nil {
		totals.DurationMs = new(t.Duration.Milliseconds())
	}
	return totals
}

// totalsText returns the cells for tokens, calls and duration, empty where not recorded.
func totalsText(t thread.Totals) (tokens, calls, duration string) {
	if t.Tokens != nil {
		tokens = Count(*t.Tokens)
	}
	if t.ToolCalls != nil {
		calls = strconv.FormatInt(*t.ToolCalls, 10)
	}
	if t.Duration != nil {
		duration = Duration(*t.Duration)
	}
	return tokens, calls, duration
}

type launchJSON struct {
	Ref    int               `json:"ref"`
	TaskID Nullable          `json:"taskId"`
	Notice *launchNoticeJSON `json:"notice"`
}

type launchNoticeJSON struct {
	Ref    int      `json:"ref"`
	Status Nullable `json:"status"`
}

type runJSON struct {
	RunID      string       `json:"runId"`
	Name       Nullable     `json:"name"`
	Summary    Nullable     `json:"summary"`
	Status     string       `json:"status"`
	Launches   []launchJSON `json:"launches"`
	ScriptPath Nullable     `json:"scriptPath"`
	Snapshot   Nullable     `json:"snapshot"`
	Error      Nullable     `json:"error"`
	totalsJSON
}

func runOf(run *thread.Run) runJSON {
	out := runJSON{
		RunID: run.ID, Name: Nullable(run.Name), Summary: Nullable(run.Summary), Status: run.Status, Launches: []launchJSON{},
		ScriptPath: Nullable(run.ScriptPath), Snapshot: Nullable(run.Snapshot), Error: Nullable(run.Error),
		totalsJSON: totalsOf(run.Totals),
	}
	for _, launch := range run.Launches {
		item := launchJSON{Ref: launch.Ref, TaskID: Nullable(launch.TaskID)}
		if launch.NoticeRef > 0 {
			item.Notice = &launchNoticeJSON{launch.NoticeRef, Nullable(launch.NoticeStatus)}
		}
		out.Launches = append(out.Launches, item)
	}
	return out
}

type phaseJSON struct {
	Title  Nullable       `json:"title"`
	Agents []runAgentJSON `json:"agents"`
}

type runAgentJSON struct {
	ID    Nullable `json:"id"`
	Label Nullable `json:"label"`
	Phase Nullable `json:"phase"`
	Model Nullable `json:"model"`
	State Nullable `json:"state"`
	totalsJSON
	Result Nullable `json:"result"`
}

type ofSession struct {
	Session SessionJSON `json:"session"`
}

func launchRefs(run *thread.Run) string {
	refs := make([]string, len(run.Launches))
	for i, launch := range run.Launches {
		refs[i] = "#" + strconv.Itoa(launch.Ref)
	}
	return strings.Join(refs, ", ")
}

func agentCount(run *thread.Run) (n int) {
	for _, phase := range run.Phases {
		n += len(phase.Agents)
	}
	return n
}

// Runs is the workflow runs of a session.
type Runs struct {
	Session *thread.Session
	Runs    []thread.Run
}

// Print implements Result.
func (list Runs) Print(p *Printer) {
	if p.Format != Text {
		type listedRun struct {
			runJSON
			Agents int `json:"agents"`
		}
		printList(p, ofSession{p.SessionJSON(list.Session)}, "runs", list.Runs, func(run thread.Run) listedRun { return listedRun{runOf(&run), agentCount(&run)} })
		return
	}
	p.FrontMatter(p.ThreadFields(list.Session, nil))
	p.Print("\n")
	if len(list.Runs) == 0 {
		p.Print("No workflow runs in this session.\n")
		return
	}
	rows := make([][]string, len(list.Runs))
	for i, run := range list.Runs {
		tokens, _, duration := totalsText(run.Totals)
		rows[i] = []string{launchRefs(&run), run.ID, run.Name, run.Status, strconv.Itoa(agentCount(&run)), tokens, duration}
	}
	p.Table([]Column{
		{Header: "Launch"}, {Header: "Run"}, {Header: "Name", Shrinks: 1}, {Header: "Status"}, {Header: "Agents"},
		{Header: "Tokens"}, {Header: "Duration"},
	}, rows)
}

// A Run is one workflow run with its agents.
type Run struct {
	Session *thread.Session
	Run     *thread.Run
}

// Print implements Result.
func (r Run) Print(p *Printer) {
	session, run := r.Session, r.Run
	if p.Format != Text {
		p.runJSON(session, run)
		return
	}
	tokens, _, duration := totalsText(run.Totals)
	failure, _, _ := strings.Cut(run.Error, "\n")
	p.FrontMatter([]Field{
		{"run", run.ID}, {"name", Nullable(run.Name)}, {"status", run.Status}, {"error", Nullable(failure)},
		{"launches", Nullable(launchRefs(run))}, {"tokens", Nullable(tokens)}, {"duration", Nullable(duration)},
		{"hexId", session.HexID}, {"sessionName", session.Title}, {"project", Nullable(session.Project)},
		{"summary", Nullable(run.Summary)}, {"script", Nullable(run.ScriptPath)}, {"snapshot", Nullable(run.Snapshot)},
	})
	var rows [][]string
	for _, phase := range run.Phases {
		title := phase.Title
		for _, agent := range phase.Agents {
			tokens, calls, duration := totalsText(agent.Totals)
			rows = append(rows, []string{
				title, "@" + agent.ID, agent.Label, agent.Model, agent.State, tokens, calls, duration,
				thread.OneLine(agent.Result, resultLength),
			})
			title = " "
		}
	}
	p.Print("\n")
	if len(rows) == 0 {
		p.Print("No agents recorded.\n")
		return
	}
	p.Table([]Column{
		{Header: "Phase"}, {Header: "Agent"}, {Header: "Label", Shrinks: 2}, {Header: "Model"}, {Header: "State"},
		{Header: "Tokens"}, {Header: "Tools"}, {Header: "Duration"}, {Header: "Result", Shrinks: 1},
	}, rows)
}

func (p *Printer) runJSON(session *thread.Session, run *thread.Run) {
	type fullRun struct {
		runJSON
		Result json.RawMessage `json:"result"`
		Phases []phaseJSON     `json:"phases"`
	}
	full := fullRun{runJSON: runOf(run), Phases: []phaseJSON{}}
	if json.Valid(run.Result) {
		full.Result = thread.PlainInput(run.Result)
	}
	for _, phase := range run.Phases {
		item := phaseJSON{Title: Nullable(phase.Title), Agents: []runAgentJSON{}}
		for _, a := range phase.Agents {
			item.Agents = append(item.Agents, runAgentJSON{
				Nullable(a.ID), Nullable(a.Label), item.Title, Nullable(a.Model), Nullable(a.State),
				totalsOf(a.Totals), Nullable(a.Result),
			})
		}
		full.Phases = append(full.Phases, item)
	}
	p.Object(struct {
		ofSession
		Run fullRun `json:"run"`
	}{ofSession{p.SessionJSON(session)}, full}, "")
}
