package antigravity

import (
	"cmp"
	"context"
	"time"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// A class is what a step's type means. The types of results are an open set.
type class uint8

const (
	untypedStep class = iota
	resultStep
	promptStep
	replyStep
	systemStep
	checkpointStep
	noiseStep
)

func classOf(stepType string) class {
	switch stepType {
	case "":
		return untypedStep
	case "USER_INPUT":
		return promptStep
	case "PLANNER_RESPONSE":
		return replyStep
	case "SYSTEM_MESSAGE":
		return systemStep
	case "CHECKPOINT":
		return checkpointStep
	case "CONVERSATION_HISTORY", "EPHEMERAL_MESSAGE":
		return noiseStep
	}
	return resultStep
}

func timeOf(r *jsonl.Record) time.Time { return kit.ParseTime(r.Get("created_at").String()) }

func isClipped(path string) bool { return jsonl.PlainBase(path) == clippedName }

// A slot is where one event is recorded.
type slot struct {
	step   jsonl.Span
	result jsonl.Span // of a call; zero if it has none
	call   int        // its place among the step's calls
}

// A skeleton numbers the steps of one transcript, and loads them.
type skeleton struct {
	file    *jsonl.File
	thread  *thread.Thread
	slots   []slot
	waiting []int // the slots of calls without a result, oldest first
	next    int64 // the step_index that follows the last
	skipped bool  // a step is missing since the last reply
	model   string
	known   bool
}

func openTranscript(ctx context.Context, path string, options reader.Options) (*thread.Thread, error) {
	f, err := jsonl.Open(path)
	if err != nil {
		return nil, err
	}
	s := &skeleton{file: f}
	s.thread = &thread.Thread{Loader: s}
	report, err := f.Each(ctx, jsonl.Options{Filter: options.Filter, Tuning: options.Tuning}, s.visit)
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	s.thread.Warnings = report.Warnings(path)
	if !s.known && report.Records > 0 {
		s.thread.Warnings = append(s.thread.Warnings, reader.NotUnderstood(path))
	}
	return s.thread, nil
}

func (s *skeleton) add(r *jsonl.Record, entry thread.Entry) {
	entry.UnixMilli, entry.CannotMatch = kit.Millis(timeOf(r)), r.CannotMatch
	s.thread.Entries, s.slots = append(s.thread.Entries, entry), append(s.slots, slot{step: r.Span})
}

func (s *skeleton) visit(r *jsonl.Record) bool {
	if index := r.Get("step_index"); index.Exists() {
		s.skipped, s.next = s.skipped || index.Int() > s.next, index.Int()+1
	}
	stepType, content := r.Get("type").String(), r.Get("content")
	class := classOf(stepType)
	s.known = s.known || class > resultStep
	switch class {
	case promptStep:
		s.waiting, s.model = nil, cmp.Or(selectedModel(content.String()), s.model)
		s.add(r, thread.Entry{Kind: thread.Message, Role: thread.User})
	case replyStep:
		s.reply(r)
	case resultStep:
		s.result(r, stepType)
	case systemStep:
		name := thread.NoticeNotification
		if sender, _ := systemMessage(content.String()); sender != "" {
			name = thread.NoticeHandback
		}
		s.add(r, thread.Entry{Kind: thread.Notice, Name: name})
	case checkpointStep:
		if isCompaction(content.String()) {
			s.add(r, thread.Entry{Kind: thread.Compaction})
		} else {
			s.add(r, thread.Entry{Name: stepType})
		}
	case noiseStep:
		s.add(r, thread.Entry{Name: stepType})
	case untypedStep:
		s.thread.Unknown.Add("step")
		s.add(r, thread.Entry{Name: "step"})
	}
	return true
}

func (s *skeleton) reply(r *jsonl.Record) {
	if s.skipped { // the missing step may be a result, and its call would then take every later one
		s.waiting, s.skipped = nil, false
	}
	if !r.Get("thinking").IsBlank() {
		s.add(r, thread.Entry{Kind: thread.Thinking})
	}
	if !r.Get("content").IsBlank() {
		s.add(r, thread.Entry{Kind: thread.Message, Role: thread.Assistant})
	}
	s.calls(r)
	s.model = cmp.Or(r.Get("model").String(), s.model)
	usage := thread.Usage{Input: r.Get("input_tokens").Int(), Output: r.Get("output_tokens").Int(), CacheRead: r.Get("cache_read_tokens").Int()}
	if usage != (thread.Usage{}) {
		usage.Model, usage.Time = s.model, timeOf(r)
		s.thread.Usage = append(s.thread.Usage, usage)
	}
}

func (s *skeleton) calls(r *jsonl.Record) {
	for n, calls := 0, r.Get("tool_calls").Objects(); calls.Next(); n++ {
		name := cmp.Or(calls.Value().Get("name").String(), "unknown")
		s.add(r, thread.Entry{Kind: thread.ToolCall, Name: name, Action: tools.ActionOf(name)})
		s.slots[len(s.slots)-1].call = n
		s.waiting = append(s.waiting, len(s.slots)-1)
	}
}

func (s *skeleton) result(r *jsonl.Record, stepType string) {
	if len(s.waiting) == 0 {
		s.calls(r) // a result may carry its own call
	}
	switch {
	case len(s.waiting) > 0:
		entry := &s.thread.Entries[s.waiting[0]]
		entry.MayFail = stepType == errorType || r.Get("exit_code").Exists()
		entry.CannotMatch = entry.CannotMatch && r.CannotMatch
		s.slots[s.waiting[0]].result, s.waiting = r.Span, s.waiting[1:]
	case stepType == errorType:
		s.add(r, thread.Entry{Kind: thread.Notice, Name: thread.NoticeAPIError})
	default:
		s.add(r, thread.Entry{Kind: thread.Notice, Name: thread.NoticeNotification})
	}
}

func (s *skeleton) Close() error { return s.file.Close() }
