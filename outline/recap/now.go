package recap

import (
	"cmp"
	"slices"
	"strings"

	"clew/outline/outcome"
	"clew/thread"
)

// A Fact is one line's worth of what an event says.
type Fact struct {
	Ref  int    `json:"ref"`
	Text string `json:"text"`
}

// Now says where the work stands. What the thread does not show is left out.
type Now struct {
	Handoff *Fact `json:"handoff,omitempty"` // the session that a handoff brief passed on
	// Asked is the person's latest request. If that leans on an earlier one, Task is the one before it.
	Asked   *Fact     `json:"asked,omitempty"`
	Task    *Fact     `json:"task,omitempty"`
	Answer  *Fact     `json:"answer,omitempty"` // what they last said in a call since
	Doing   *Progress `json:"doing,omitempty"`
	Checks  []Check   `json:"checks,omitempty"`
	Open    []Failure `json:"open,omitempty"` // failures beside those of Checks that nothing has resolved
	Running []Fact    `json:"running,omitempty"`
	Commit  *Commit   `json:"lastCommit,omitempty"`
	// Changed are the files that no commit holds, the latest first, and MoreChanged counts the rest.
	Changed     []File `json:"changed,omitempty"`
	MoreChanged int    `json:"moreChanged,omitempty"`
	// Said is the latest reply since Asked, and Did the latest call, if it came after that.
	Said      *Fact `json:"lastSaid,omitempty"`
	Did       *Fact `json:"lastDid,omitempty"`
	Unstarted bool  `json:"unstarted,omitempty"` // nothing follows Asked
	StoppedBy *Fact `json:"stoppedBy,omitempty"`
}

// Progress is the current item of the to-do list that was written for the current request.
type Progress struct {
	Fact
	Done       int `json:"done"`
	Total      int `json:"total"`
	CallsSince int `json:"callsSince"` // a list that has long stood still may be out of date
}

// A Failure is a call that failed.
type Failure struct {
	Ref         int    `json:"ref"`
	Command     string `json:"command,omitempty"`
	Cause       string `json:"cause,omitempty"`
	EditedSince int    `json:"filesEditedSince"`
}

// A Check is the latest run of the tests, the build or the linter that has a verdict.
type Check struct {
	Kind   outcome.Kind `json:"kind"`
	Passed bool         `json:"passed"`
	Failure
}

// A Commit is one that the thread made.
type Commit struct {
	Ref     int    `json:"ref"`
	Hash    string `json:"hash,omitempty"`
	Subject string `json:"subject,omitempty"`
}

// A File is one that was changed, with its latest change.
type File struct {
	Ref  int    `json:"ref"`
	Path string `json:"path"`
}

// Sizes is the number of sizes in which Now can be had.
const Sizes = len(sizes)

var sizes = [...]struct{ text, list int }{{300, 8}, {200, 6}, {120, 4}, {70, 2}, {50, 1}, {40, 0}, {20, 0}}

// Now returns where the work stands, from the fullest at size 0 down to only the request. At Sizes it is empty.
func (r *Recap) Now(size int) Now {
	if size >= Sizes {
		return Now{}
	}
	now, length, most := r.now, sizes[size].text, sizes[size].list
	short := func(fact *Fact) *Fact {
		if fact == nil {
			return nil
		}
		return &Fact{fact.Ref, gist(fact.Text, length)}
	}
	shortFailure := func(f Failure) Failure {
		f.Command, f.Cause = thread.OneLine(f.Command, length/3), thread.OneLine(f.Cause, max(length, 60))
		if most < 2 && f.Cause != "" {
			f.Command = ""
		}
		return f
	}
	out := Now{Handoff: short(now.Handoff)}
	if now.Asked != nil {
		out.Asked = &Fact{now.Asked.Ref, gist(now.Asked.Text, length*3/2)}
	}
	if size == Sizes-1 {
		return out
	}
	out.StoppedBy, out.Unstarted = short(now.StoppedBy), now.Unstarted
	for _, check := range now.Checks {
		if most > 1 || !check.Passed && (most > 0 || out.Checks == nil) {
			out.Checks = append(out.Checks, Check{check.Kind, check.Passed, shortFailure(check.Failure)})
		}
	}
	if most == 0 {
		return out
	}
	out.Task, out.Answer, out.Said, out.Did = short(now.Task), short(now.Answer), short(now.Said), short(now.Did)
	if now.Doing != nil {
		out.Doing = new(*now.Doing)
		out.Doing.Fact = *short(&now.Doing.Fact)
	}
	for _, failure := range now.Open[:min(len(now.Open), (most+2)/3)] {
		out.Open = append(out.Open, shortFailure(failure))
	}
	for _, fact := range now.Running[:min(len(now.Running), (most+1)/2)] {
		out.Running = append(out.Running, Fact{fact.Ref, thread.OneLine(fact.Text, length/2)})
	}
	if now.Commit != nil {
		out.Commit = &Commit{now.Commit.Ref, now.Commit.Hash, thread.OneLine(now.Commit.Subject, length/3)}
	}
	out.Changed = now.Changed[:min(len(now.Changed), most)]
	out.MoreChanged = len(now.Changed) - len(out.Changed)
	return out
}

// gist puts a text on one line. A long one keeps its end too, where the question or the next step is.
func gist(text string, length int) string {
	const leastForBothEnds = 100
	head := thread.OneLine(text, length)
	if length < leastForBothEnds || head == thread.OneLine(text, length+2) {
		return head
	}
	end := []rune(strings.Join(strings.Fields(strings.ToValidUTF8(text[max(len(text)-4*length, 0):], "")), " "))
	tail := string(end[max(len(end)-length*2/5, 0):])
	if _, rest, found := strings.Cut(tail, " "); found {
		tail = rest
	}
	return thread.OneLine(text, length*3/5) + " " + tail
}

// Standing returns only the fullest Now of a thread, and the outcomes that it rests on.
func Standing(t *thread.Thread, options Options) (Now, *outcome.Report, error) {
	r := &Recap{thread: t, options: options}
	_, calls, err := r.examine()
	if err != nil {
		return Now{}, nil, err
	}
	return r.Now(0), calls.report, nil
}

// examine goes over the thread's requests and calls, and sets Now from them.
func (r *Recap) examine() (said *requests, calls *survey, err error) {
	calls, err = surveyCalls(r.thread, r.options)
	if err != nil {
		return nil, nil, err
	}
	said, err = r.findRequests()
	if err != nil {
		return nil, nil, err
	}
	return said, calls, r.findNow(said, calls)
}

func (r *Recap) findNow(said *requests, calls *survey) error {
	now := &r.now
	now.Handoff, now.Asked, now.Task = said.handoff, said.latest, said.task
	if calls.answer != nil && calls.answer.Ref > said.latestRef() {
		now.Answer = calls.answer
	}
	if calls.todos != nil && calls.todos.Ref > said.taskRef() {
		now.Doing = r.progressOf(calls.todos)
	}
	now.Running = calls.running
	if call := calls.report.LastCommit(); call != nil {
		last := call.Commits[len(call.Commits)-1]
		now.Commit = &Commit{call.Ref, last.Hash, last.Subject}
	}
	r.findChecks(calls)
	for _, file := range calls.files {
		if file.commit == nil && !file.scratch {
			now.Changed = append(now.Changed, File{file.ref, r.options.Dirs.Short(file.path)})
		}
	}
	return r.findEnd(said.latestRef(), calls.report)
}

func (r *Recap) progressOf(list *thread.Event) *Progress {
	progress := &Progress{Fact: Fact{Ref: list.Ref}, Total: len(list.Tool.Todos)}
	active := false
	for _, todo := range list.Tool.Todos {
		if todo.Done {
			progress.Done++
		} else if progress.Text == "" || todo.Active && !active {
			progress.Text, active = todo.Text, todo.Active
		}
	}
	if progress.Done == progress.Total {
		return nil
	}
	for _, entry := range r.thread.Entries[list.Ref:] {
		if entry.Kind == thread.ToolCall && !entry.Abandoned {
			progress.CallsSince++
		}
	}
	return progress
}

// findChecks takes the latest verdict of each kind, and the open failures that still bear on the
// next step: those of checks that a narrower run has not settled, of delivering the work, and the very latest.
func (r *Recap) findChecks(calls *survey) {
	const recentCalls = 3
	failureOf := func(call *outcome.Call) Failure {
		return Failure{call.Ref, r.commandLine(call), call.Cause, calls.editedSince(call.Ref)}
	}
	told := map[string]bool{} // the kinds of check, and the goals, whose newest failure is given
	for _, kind := range []outcome.Kind{outcome.Test, outcome.Build, outcome.Lint} {
		call, passed := calls.report.LastCheck(kind)
		if call == nil || !passed && call.ResolvedAt > 0 {
			continue
		}
		check := Check{kind, passed, failureOf(call)}
		if passed {
			check.Cause = ""
		} else {
			told[string(kind)], told[goalOf(call)] = true, true
		}
		r.now.Checks = append(r.now.Checks, check)
	}
	all := calls.report.Calls
	for i := len(all) - 1; i >= 0; i-- {
		call := &all[i]
		if !call.Open() {
			continue
		}
		kind := failedKind(call)
		isRecent := i >= len(all)-recentCalls && call.Ref > cmp.Or(r.now.Asked, &Fact{}).Ref
		matters := kind != "" || delivers(call) || isRecent && !call.Probe
		if later, passed := calls.report.LastCheck(outcome.Kind(kind)); passed && later.Ref > call.Ref && call.Ref < r.movedOnAt() {
			matters = false // other checks of its kind have passed, and the work was taken as done
		}
		if matters && !told[kind] && !told[goalOf(call)] {
			r.now.Open = append(r.now.Open, failureOf(call))
			told[kind], told[goalOf(call)] = kind != "", true
		}
	}
}

// movedOnAt returns the ref of the latest commit or request.
func (r *Recap) movedOnAt() int {
	return max(cmp.Or(r.now.Commit, &Commit{}).Ref, cmp.Or(r.now.Task, r.now.Asked, &Fact{}).Ref)
}

func failedKind(call *outcome.Call) string {
	at := slices.IndexFunc(call.Checks, func(c outcome.Check) bool { return c.Status == outcome.Failed })
	if at < 0 {
		return ""
	}
	return string(call.Checks[at].Kind)
}

// findEnd looks at how the thread ends after the latest request.
func (r *Recap) findEnd(asked int, report *outcome.Report) error {
	now, last := &r.now, true
	for ref := r.thread.Len(); ref > asked && now.Said == nil; ref-- {
		entry := r.thread.Entry(ref)
		stops := entry.Kind == thread.Notice && (entry.Name == thread.NoticeInterrupt || entry.Name == thread.NoticeAPIError)
		isNews := isReply(entry) || entry.Kind == thread.ToolCall && now.Did == nil || stops && last
		if entry.Abandoned || !isNews {
			continue
		}
		event, err := r.thread.Load(ref, thread.Plain)
		if err != nil {
			return err
		}
		switch {
		case stops && entry.Name == thread.NoticeInterrupt:
			now.StoppedBy = &Fact{ref, "the user's interruption"}
		case stops:
			now.StoppedBy = &Fact{ref, thread.Ends(event.Text)}
		case event.Tool == nil:
			now.Said = &Fact{ref, thread.Ends(event.Text)}
		default:
			step := r.step(&event, report)
			now.Did = &Fact{ref, thread.JoinNonEmpty(" ", thread.OneLine(step.Label, labelLength/2), step.Outcome)}
			if why := stopOf(event.Tool); last && why != "" {
				now.StoppedBy = &Fact{ref, why}
			}
		}
		last = false
	}
	now.Unstarted = last && now.Asked != nil
	return nil
}

// stopOf says why the work cannot go on after a call, or "".
func stopOf(tool *thread.Tool) string {
	switch {
	case tool.Denied:
		return thread.JoinNonEmpty(": ", "the user's refusal", tool.UserWords)
	case tool.Result != nil:
		return ""
	case tool.Action == thread.Ask:
		return "a question that the user has not answered"
	case tool.Action == thread.Plan:
		return "a plan that awaits the user's approval"
	}
	return ""
}
