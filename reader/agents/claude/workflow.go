package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

const workflowFolder = "workflows"

// A run gathers what the thread, the journal, the meta files and the snapshot say of one
// workflow run. Each of these overrides those before it.
type run struct {
	thread.Run
	journals []string
	snapshot gjson.Result
	agents   map[string]*runAgent
	order    []*runAgent
}

type runAgent struct {
	thread.RunAgent
	phase string
}

type runs map[string]*run

func (all runs) get(id string) *run {
	if all[id] == nil {
		all[id] = &run{Run: thread.Run{ID: id}, agents: map[string]*runAgent{}}
	}
	return all[id]
}

func (r *run) agent(id string) *runAgent {
	if r.agents[id] == nil {
		r.agents[id] = &runAgent{RunAgent: thread.RunAgent{ID: id}}
		r.order = append(r.order, r.agents[id])
	}
	return r.agents[id]
}

func (s *session) Runs(ctx context.Context, main *thread.Thread, warn reader.Warn) ([]thread.Run, error) {
	all := runs{}
	if err := all.addLaunches(main); err != nil {
		return nil, err
	}
	for _, part := range s.parts(ctx) {
		if part.hasFolder && !part.isSubagent {
			all.addFiles(part.folder(), warn)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		all[id].readJournals(ctx, warn)
	}
	if len(all) > 0 {
		for _, a := range s.agents(ctx, warn) {
			if r := all[a.RunID]; r != nil {
				known := r.agent(a.ID)
				known.Label, known.phase = cmp.Or(known.Label, a.Description), cmp.Or(known.phase, a.Phase)
				known.Model = a.model
			}
		}
	}
	var settled []thread.Run
	for _, r := range all {
		settled = append(settled, r.settle())
	}
	firstLaunch := func(r thread.Run) int {
		if len(r.Launches) == 0 {
			return main.Len() + 1
		}
		return r.Launches[0].Ref
	}
	slices.SortFunc(settled, func(a, b thread.Run) int {
		return cmp.Or(firstLaunch(a)-firstLaunch(b), cmp.Compare(a.ID, b.ID))
	})
	return settled, ctx.Err()
}

func (all runs) addLaunches(main *thread.Thread) error {
	for i, entry := range main.Entries {
		if entry.Abandoned || entry.Name != "Workflow" && entry.Name != thread.NoticeNotification {
			continue
		}
		e, err := main.Load(i+1, thread.Plain)
		if err != nil {
			return err
		}
		if e.Workflow == nil {
			continue
		}
		r := all.get(e.Workflow.RunID)
		if e.Kind == thread.ToolCall {
			r.Name, r.Summary = cmp.Or(e.Workflow.Name, r.Name), cmp.Or(e.Workflow.Summary, r.Summary)
			r.ScriptPath = cmp.Or(e.Workflow.ScriptPath, r.ScriptPath)
			r.Launches = append(r.Launches, thread.Launch{Ref: e.Ref, TaskID: e.Task})
		} else if at := slices.IndexFunc(r.Launches, func(l thread.Launch) bool { return l.TaskID == e.Task }); at >= 0 {
			r.Launches[at].NoticeRef, r.Launches[at].NoticeStatus = e.Ref, e.Status
		}
	}
	return nil
}

func (all runs) addFiles(folder string, warn reader.Warn) {
	for _, dir := range subfolders(filepath.Join(folder, subagentFolder, workflowFolder), warn) {
		if journal, found := jsonl.Locate(filepath.Join(dir, "journal.jsonl")); found {
			r := all.get(filepath.Base(dir))
			r.journals = append(r.journals, journal)
		}
	}
	for _, entry := range kit.ReadDir(filepath.Join(folder, workflowFolder), warn) {
		name := jsonl.PlainName(entry.Name())
		if id, ok := strings.CutSuffix(name, ".json"); ok && id != "" {
			r := all.get(id)
			r.snapshot, r.Snapshot = readDocument(filepath.Join(folder, workflowFolder, name), warn)
		}
	}
}

func (r *run) readJournals(ctx context.Context, warn reader.Warn) {
	for _, path := range r.journals {
		report, err := jsonl.EachIn(ctx, path, jsonl.Options{}, func(record *jsonl.Record) bool {
			row := record.JSON()
			if row.Get("agentId").Str == "" {
				return true
			}
			switch a := r.agent(row.Get("agentId").Str); row.Get("type").Str {
			case "started":
				a.State, a.Label, a.phase = "started", row.Get("label").Str, row.Get("phase").Str
			case "result":
				a.State, a.Result = "done", row.Get("result").String()
			case "failed":
				a.State, a.Result = "error", row.Get("error").String()
			}
			return true
		})
		if err != nil {
			warn(reader.Unreadable(path, err))
		}
		for _, warning := range report.Warnings(path) {
			warn(warning)
		}
	}
}

// settle applies the snapshot. Each launch overwrites it when it ends, so it tells the state of
// the run only if it is the last launch's.
func (r *run) settle() thread.Run {
	snapshot := r.snapshot
	r.Name, r.Summary = cmp.Or(r.Name, snapshot.Get("workflowName").Str), cmp.Or(r.Summary, snapshot.Get("summary").Str)
	r.ScriptPath = cmp.Or(r.ScriptPath, snapshot.Get("scriptPath").Str)
	current := snapshot.IsObject()
	if n := len(r.Launches); n > 0 {
		r.Status, current = r.Launches[n-1].NoticeStatus, current && snapshot.Get("taskId").Str == r.Launches[n-1].TaskID
	}
	if current {
		r.Status, r.Error = cmp.Or(snapshot.Get("status").Str, r.Status), snapshot.Get("error").String()
		r.Totals = totalsOf(snapshot, "totalTokens", "totalToolCalls")
		if result := snapshot.Get("result"); result.Exists() {
			r.Result = json.RawMessage(result.Raw)
		}
		r.applyProgress(snapshot.Get("workflowProgress").Array())
	}
	r.Status = cmp.Or(r.Status, "unknown")

	for _, phase := range snapshot.Get("phases").Array() {
		r.phase(phase.Get("title").Str)
	}
	ended := r.Status == "completed" || r.Status == "failed" || r.Status == "killed"
	for _, a := range r.order {
		if ended && a.State != "cached" && a.State != "done" && a.State != "error" {
			a.State = "stopped"
		}
		phase := r.phase(a.phase)
		phase.Agents = append(phase.Agents, a.RunAgent)
	}
	return r.Run
}

// applyProgress also puts the agents in the snapshot's order, before any that it does not know.
func (r *run) applyProgress(progress []gjson.Result) {
	var order []*runAgent
	listed := map[*runAgent]bool{}
	for _, row := range progress {
		if row.Get("type").Str != "workflow_agent" {
			continue
		}
		a := &runAgent{} // one that never began has no id
		if id := row.Get("agentId").Str; id != "" {
			a = r.agent(id)
		}
		a.Label, a.phase = cmp.Or(row.Get("label").Str, a.Label), cmp.Or(row.Get("phaseTitle").Str, a.phase)
		a.Model, a.State = cmp.Or(row.Get("model").Str, a.Model), cmp.Or(row.Get("state").Str, a.State)
		a.Result = cmp.Or(row.Get("resultPreview").Str, row.Get("error").Str, a.Result)
		a.Totals = totalsOf(row, "tokens", "toolCalls")
		if row.Get("cached").Bool() {
			a.State = "cached"
		}
		if !listed[a] {
			order, listed[a] = append(order, a), true
		}
	}
	r.order = append(order, slices.DeleteFunc(r.order, func(a *runAgent) bool { return listed[a] })...)
}

func (r *run) phase(title string) *thread.Phase {
	at := slices.IndexFunc(r.Phases, func(p thread.Phase) bool { return p.Title == title })
	if at < 0 {
		at, r.Phases = len(r.Phases), append(r.Phases, thread.Phase{Title: title})
	}
	return &r.Phases[at]
}

func totalsOf(object gjson.Result, tokensKey, callsKey string) (totals thread.Totals) {
	if tokens := object.Get(tokensKey); tokens.Type == gjson.Number {
		totals.Tokens = new(tokens.Int())
	}
	if calls := object.Get(callsKey); calls.Type == gjson.Number {
		totals.ToolCalls = new(calls.Int())
	}
	if millis := object.Get("durationMs"); millis.Type == gjson.Number {
		totals.Duration = new(time.Duration(millis.Int()) * time.Millisecond)
	}
	return totals
}
