package outcome

import (
	"cmp"
	"slices"
	"strings"

	"clew/thread"
	"clew/thread/shell"
)

// mostOpen bounds the open failures of one kind or program that each later step is compared with.
const mostOpen = 64

// A resolver finds for each failure the first later call that shows its goals succeeding.
type resolver struct {
	open    map[string][]*goal // by key
	waiting map[int]int        // index of a call -> how many of its goals are open
}

// A goal is what a failed step was meant to achieve.
type goal struct {
	*step
	calls []int    // the indexes of the calls that failed at it
	scope scope    // of a check
	words []string // of any other step
}

// key is equal for two steps if one can stand for the other.
func (s *step) key() string {
	if s.isCheck() {
		return string(s.kinds[0])
	}
	if runner, verb, _ := strings.Cut(s.name, " "); s.family == "js" && shell.Among("install i ci add", cmp.Or(verb, "i")) {
		return "js install"
	} else if runner == "pip3" || runner == "uv" && verb == "pip" {
		return "pip install"
	}
	return s.name
}

func (r *resolver) take(calls []Call, index int, steps []step, verdicts []verdict, output string) {
	call := &calls[index]
	wentWell := call.Status == Passed || call.Harmless || len(call.Commits) > 0
	for i, v := range verdicts {
		s := &steps[i]
		if len(r.waiting) == 0 || v != succeeded || !wentWell && !s.isCheck() {
			continue
		}
		r.settle(calls, index, s)
		if s.indirect && !s.isCheck() {
			r.settle(calls, index, taskOf(s, call.Checks))
		}
	}
	if len(r.waiting) > 0 && len(call.Commits) > 0 && call.Commits[0].Hash != "" {
		hookOutput, _, _ := strings.Cut(output, call.Commits[0].Hash)
		r.settleByHook(calls, index, strings.ToLower(hookOutput))
	}
	if call.Status == Failed {
		for _, s := range goalsOf(steps, verdicts) {
			r.add(index, s)
		}
	}
}

// taskOf returns the step that stands for the checks which a task such as "make ci" turned out to run.
func taskOf(s *step, checks []Check) *step {
	task := &step{Command: s.Command, family: s.family, indirect: true}
	for _, check := range checks {
		if check.Status == Passed {
			task.kinds = append(task.kinds, check.Kind)
		}
	}
	return task
}

// settleByHook resolves the findings of a linter that a hook ran before it let a commit through.
func (r *resolver) settleByHook(calls []Call, index int, output string) {
	for _, kind := range [...]Kind{Lint, Build} {
		r.resolve(calls, index, string(kind), func(g *goal) bool {
			tool, task, _ := strings.Cut(g.name, " ")
			if g.indirect || shell.Among(runsItsOwn, tool) {
				tool = task
			}
			return tool != "" && tool != "build" && strings.Contains(output, tool)
		})
	}
}

// goalsOf returns the steps whose success would show a failure resolved.
func goalsOf(steps []step, verdicts []verdict) (goals []*step) {
	for i, v := range verdicts {
		if v != broke {
			continue
		}
		// A script that failed while it prepared, or staged files, was run for what comes after.
		for next := i + 1; next < len(steps) && (steps[i].role == preparing || steps[i].name == "git add"); next++ {
			if verdicts[next] == unreached && !steps[next].Captured && steps[next].role != preparing {
				i = next
			}
		}
		for steps[i].From != shell.None && steps[i].role == probing {
			i = steps[i].From
		}
		goals = append(goals, &steps[i])
	}
	return goals
}

func (r *resolver) add(index int, s *step) {
	if r.open == nil {
		r.open, r.waiting = map[string][]*goal{}, map[int]int{}
	}
	r.waiting[index]++
	key := s.key()
	open := r.open[key]
	for _, g := range open {
		if g.Dir == s.Dir && g.Input == s.Input && slices.Equal(g.Args, s.Args) {
			g.calls = append(g.calls, index)
			return
		}
	}
	g := &goal{step: s, calls: []int{index}}
	if s.isCheck() {
		g.scope = scopeOf(s)
	} else {
		g.words = wordsOf(s)
	}
	r.open[key] = append(open[max(0, len(open)-mostOpen+1):], g)
}

func (r *resolver) settle(calls []Call, index int, s *step) {
	keys := []string{s.key()}
	for _, kind := range s.kinds[min(1, len(s.kinds)):] {
		keys = append(keys, string(kind))
	}
	if s.is(Test) && shell.Among(compiled, s.family) {
		keys = append(keys, string(Build))
	}
	for _, key := range keys {
		if len(r.open[key]) == 0 {
			continue
		}
		success := goal{step: s}
		if s.isCheck() {
			success.scope = scopeOf(s)
		} else {
			success.words = wordsOf(s)
		}
		r.resolve(calls, index, key, success.covers)
	}
}

// resolve closes the open goals with a key that a call has met.
func (r *resolver) resolve(calls []Call, index int, key string, met func(*goal) bool) {
	r.open[key] = slices.DeleteFunc(r.open[key], func(g *goal) bool {
		if !met(g) {
			return false
		}
		g.calls = slices.DeleteFunc(g.calls, func(failed int) bool {
			if failed >= index {
				return false // the call started before the failure, and only ended after it
			}
			r.waiting[failed]--
			if r.waiting[failed] == 0 && calls[failed].Status == Failed {
				calls[failed].ResolvedAt = calls[index].Ref
				delete(r.waiting, failed)
			}
			return true
		})
		return len(g.calls) == 0
	})
}

// compiled are the families whose tests cannot pass unless the build does.
const compiled = "go rust jvm swift dotnet"

// covers reports whether the success of g shows that of a failed goal with the same key.
func (g *goal) covers(failed *goal) bool {
	if !failed.isCheck() {
		return shell.Among("add commit push pull fetch", strings.TrimPrefix(g.name, "git ")) || g.resembles(failed)
	}
	if g.family != failed.family && g.family != "" && failed.family != "" || !samePlace(g.scope.dir, failed.scope.dir) {
		return false
	}
	switch {
	case g.name == failed.name:
	case g.indirect && failed.indirect:
		if !isWiderTask(g.name, failed.name) {
			return false
		}
	case g.indirect:
		if !isWiderTask(g.name, string(failed.kinds[0])) && !failed.is(Build) {
			return false
		}
	case failed.indirect && strings.Contains(failed.name, "build") && strings.Contains(g.name, "tsc"):
		return false // a build does more than check types
	case !failed.indirect && (failed.is(Lint) || !shell.Among(compiled, g.family)):
		return false
	}
	return g.scope.includes(&failed.scope)
}

// isWiderTask reports whether a task does all that another does, as "test" does beside "test:unit".
func isWiderTask(wide, narrow string) bool {
	_, wide, _ = strings.Cut(wide, " ")
	words := nameWords(narrow)
	if slices.Contains(words, "e2e") != strings.Contains(wide, "e2e") {
		return false // such tests are left out of the usual run
	}
	for _, word := range nameWords(wide) {
		if !slices.Contains(words, word) && !shell.Among("all run ci clean fix coverage", word) {
			return false
		}
	}
	return true
}

// samePlace is false only if two directories are surely different ones.
func samePlace(a, b string) bool {
	if a == "" || b == "" || strings.Contains(a+b, "$") || hasSuffix(a, "..") || hasSuffix(b, "..") {
		return true
	}
	return thread.Base(a) == thread.Base(b) || thread.Within(a, b) || thread.Within(b, a)
}

// wordsOf returns the distinct words of a step's operands and input, sorted.
func wordsOf(s *step) []string {
	const longest = 4000
	text := strings.Join(operands(s.args), " ") + " " + s.Input
	words := strings.FieldsFunc(text[:min(len(text), longest)], partsWords)
	words = slices.DeleteFunc(words, isNumber)
	slices.Sort(words)
	return slices.Compact(words)
}

// resembles reports whether a later command has most of the words of one that failed.
func (g *goal) resembles(failed *goal) bool {
	shared := 0
	for _, word := range failed.words {
		if _, found := slices.BinarySearch(g.words, word); found {
			shared++
		}
	}
	if shell.Among(interpreters, failed.name) { // a script in the command line is rewritten more freely
		return 2*shared >= len(failed.words)
	}
	return 4*shared >= 3*len(failed.words)
}
