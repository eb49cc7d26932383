package claude

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/tools"
	"clew/thread"
)

var toolNames = &tools.Table{
	Read:   []string{"Read", "NotebookRead"},
	Edit:   []string{"Edit", "MultiEdit", "NotebookEdit"},
	Write:  []string{"Write"},
	Shell:  []string{"Bash", "PowerShell"},
	Search: []string{"Grep", "Glob", "LS", "WebSearch"},
	Spawn:  []string{"Agent", "Task", "Workflow"},
	Todo:   []string{"TodoWrite"},
	Plan:   []string{"ExitPlanMode", "exit_plan_mode"},
	Ask:    []string{"AskUserQuestion"},
}

func (l *loader) loadCall(e *thread.Event, p *place, block fetchedBlock, detail thread.Detail) error {
	input := block.input
	e.Name = cmp.Or(block.name, unnamedTool)
	action := toolNames.ActionOf(e.Name)
	onFiles := action == thread.Edit || action == thread.Write || action == thread.Read
	if l.transient && onFiles && jsonl.Valid(input.Raw) {
		e.Tool = &thread.Tool{Action: action, Input: []byte(input.Raw)}
	} else {
		e.Tool = tools.As(action, e.Name, block.Get("id").Str, input.Raw)
	}
	// outcome is the client's own account of the call: an object, a string on failure, or absent.
	var outcome gjson.Result
	var backgroundTask string
	if p.result.exists() && detail&thread.TextOnly == 0 {
		r, err := l.fetch(p.result)
		if err != nil {
			return err
		}
		if r.hasOneResult() {
			outcome, backgroundTask = r.toolOutcome, r.backgroundTask
		}
		l.loadResult(e.Tool, r, r.block(p.result), detail)
	}

	switch tool := e.Tool; {
	case e.Name == "Workflow":
		loadLaunch(e, input, outcome)
	case e.Name == "SendMessage":
		e.Task = outcome.Get("resumedAgentId").Str
		e.Subagent = l.agents().named(cmp.Or(e.Task, input.Get("to").Str, input.Get("recipient").Str))
	case e.Name == "TaskCreate" && tool.Result != nil:
		_, number, _ := strings.Cut(tool.Result.Text, "#") // "Task #3 created successfully"
		number, _, _ = strings.Cut(number, " ")
		item := thread.TodoItem{Text: input.Get("subject").Str}
		tool.TodoChange = &thread.TodoChange{ID: cmp.Or(outcome.Get("task.id").String(), number), TodoItem: item, Added: true}
	case e.Name == "TaskUpdate":
		return l.describeTaskUpdate(tool, input, p.starts)
	case tool.Action == thread.Spawn:
		l.loadSpawn(e, outcome)
	case tool.Action == thread.Shell:
		e.Task = backgroundTask
	case tool.Action == thread.Plan:
		tool.Plan = cmp.Or(tool.Plan, outcome.Get("plan").Str)
	case tool.Action == thread.Ask && tool.Result != nil && !tool.Result.Error:
		tool.UserWords = answersOf(outcome, tool.Result.Text)
	case len(tool.Files) == 1 && detail&thread.FileContent != 0 && tool.Result != nil && !tool.Result.Error:
		addFileContent(&tool.Files[0], outcome, tool.Result.Text)
	}
	e.Tool.Background = e.Task != ""
	tools.ReadFollowup(e.Name, e.Tool)
	return nil
}

// hasOneResult reports whether the record's toolUseResult can only be about one call.
func (r *record) hasOneResult() bool {
	return len(r.blocks) < 2 || r.blocks[1].Get("type").Str != "tool_result"
}

// refusals open the result of a call that the person refused, and reasons come before their words.
var (
	refusals = [...]string{
		"The user doesn't want to proceed with this tool use", "The user doesn't want to take this action",
	}
	reasons = [...]string{"the user said:", "the following reason for the rejection:"}
)

func (l *loader) loadResult(tool *thread.Tool, r *record, block fetchedBlock, detail thread.Detail) {
	result := &thread.Result{Text: resultText(block.content), Time: r.time}
	result.Error = block.failed || r.recordType == "assistant" && block.Get("content.error_code").Exists()
	tool.Result = result
	if detail&thread.Spilled != 0 {
		result.Text = l.unspilled(result.Text)
	}
	result.Preview = strings.HasPrefix(result.Text, spillOpening)
	if !result.Error {
		return
	}
	if rest, ok := strings.CutPrefix(result.Text, "Exit code "); ok {
		code, _, _ := strings.Cut(rest, "\n")
		result.ExitCode, _ = strconv.Atoi(code)
	}
	tool.Denied = r.denial == "user-rejected"
	for _, refusal := range refusals {
		tool.Denied = tool.Denied || strings.HasPrefix(result.Text, refusal)
	}
	for _, reason := range reasons {
		if _, words, ok := strings.Cut(result.Text, reason); ok && tool.Denied {
			words, _, _ = strings.Cut(words, "\n\nNote: The user's next message")
			tool.UserWords = strings.TrimSpace(words)
			break
		}
	}
}

func resultText(content gjson.Result) string {
	if content.IsObject() { // from a tool that the server runs
		if content.Get("encrypted_content").Exists() || strings.Contains(content.Get("type").Str, "redacted") {
			return thread.Placeholder("encrypted by the server")
		}
		return cmp.Or(content.Get("text").Str, content.Get("error_code").Str, ownFields(content))
	}
	text := textOf(content, asRecorded)
	if strings.HasPrefix(text, "<tool_use_error>") {
		return inOuterTag(text, "tool_use_error")
	}
	// The client appends its reminders to whatever comes next, after a blank line.
	for strings.HasSuffix(strings.TrimRight(text, "\n"), "</system-reminder>") {
		at := strings.LastIndex(text, "\n\n<system-reminder>")
		if at < 0 {
			break
		}
		text = text[:at]
	}
	return text
}

const (
	spillOpening = "<persisted-output>"
	spillFolder  = "tool-results"
)

// unspilled returns the whole output that text is a preview of, or else text. Of the recorded path
// it trusts only the last element.
func (l *loader) unspilled(text string) string {
	if !strings.HasPrefix(text, spillOpening) {
		return text
	}
	_, path, _ := strings.Cut(text, "saved to: ")
	path, _, _ = strings.Cut(path, "\n")
	name := strings.TrimSpace(path[strings.LastIndexAny(path, `/\`)+1:])
	if !filepath.IsLocal(name) {
		return text
	}
	for _, folder := range l.folders {
		path, _ := jsonl.Locate(filepath.Join(folder, spillFolder, name))
		if whole, err := jsonl.ReadAll(path); err == nil {
			return string(whole)
		}
	}
	return text
}

func (l *loader) loadSpawn(e *thread.Event, outcome gjson.Result) {
	id := outcome.Get("agentId").Str
	e.Subagent = cmp.Or(l.agents().named(id), l.agents().byCall[e.Tool.CallID])
	switch result := e.Tool.Result; {
	case result == nil || result.Error:
	case outcome.Get("status").Str == "async_launched" || strings.HasPrefix(result.Text, "Async agent launched"):
		e.Task = cmp.Or(id, e.Subagent)
	default:
		result.Text = reportOf(result.Text)
	}
}

func loadLaunch(e *thread.Event, input, outcome gjson.Result) {
	tool := e.Tool
	tool.Subject = cmp.Or(input.Get("scriptPath").Str, input.Get("name").Str, "(inline script)")
	if failure := outcome.Get("error"); failure.Type == gjson.String {
		tool.Result.Error = true
		if !strings.Contains(tool.Result.Text, failure.Str) {
			tool.Result.Text = thread.JoinNonEmpty("\n", tool.Result.Text, failure.Str)
		}
		return
	}
	e.Workflow = workflowOf(outcome)
	if e.Workflow != nil {
		e.Task = e.Workflow.TaskID
		tool.Subject = cmp.Or(thread.JoinNonEmpty(": ", e.Workflow.Name, e.Workflow.Summary), tool.Subject)
	}
}

func workflowOf(outcome gjson.Result) *thread.WorkflowLink {
	if outcome.Get("runId").Str == "" {
		return nil
	}
	return &thread.WorkflowLink{
		RunID: outcome.Get("runId").Str, TaskID: outcome.Get("taskId").Str, Name: outcome.Get("workflowName").Str,
		Summary: outcome.Get("summary").Str, ScriptPath: outcome.Get("scriptPath").Str,
	}
}

// describeTaskUpdate names the to-do item, of which the call gives only the number.
func (l *loader) describeTaskUpdate(tool *thread.Tool, input gjson.Result, created int32) error {
	subject := input.Get("subject").Str
	if subject == "" && created > 0 {
		creator, err := l.placeOf(int(created))
		if err != nil {
			return err
		}
		r, err := l.fetch(creator.own)
		if err != nil {
			return err
		}
		subject = r.block(creator.own).Get("input.subject").Str
	}
	subject = cmp.Or(subject, "task "+input.Get("taskId").String())
	status := input.Get("status").Str
	tool.Subject = thread.JoinNonEmpty(": ", status, subject)
	if status != "" {
		item := thread.TodoItem{Text: subject, Active: status == "in_progress", Done: status == "completed"}
		tool.TodoChange = &thread.TodoChange{ID: input.Get("taskId").String(), TodoItem: item, Removed: status == "deleted"}
	}
	return nil
}

// answersOf returns the person's answers and notes, one to a line.
func answersOf(outcome gjson.Result, text string) string {
	var words []string
	outcome.Get("answers").ForEach(func(_, answer gjson.Result) bool {
		for _, choice := range answer.Array() {
			words = append(words, choice.Str)
		}
		return true
	})
	outcome.Get("annotations").ForEach(func(_, annotation gjson.Result) bool {
		words = append(words, annotation.Get("notes").Str)
		return true
	})
	if len(words) == 0 { // the text lists them as "question"="answer"
		for _, rest := range strings.Split(text, `"="`)[1:] {
			answer, _, more := strings.Cut(rest, `", "`)
			if end := strings.LastIndexByte(rest, '"'); !more && end >= 0 {
				answer = rest[:end]
			}
			words = append(words, answer)
		}
	}
	return thread.JoinNonEmpty("\n", words...)
}
