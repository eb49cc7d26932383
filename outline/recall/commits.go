package recall

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"clew/outline/outcome"
	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
)

const (
	shortHash     = 7 // the fewest digits that git prints
	requestLength = 1000
)

// A Commit is one that a session made.
type Commit struct {
	Place
	outcome.Commit
	RequestRef int // of the prompt that led to it, or 0
	Request    string
}

// A CommitQuery is a hash, or words that a subject or branch must all hold. The empty one matches all.
type CommitQuery []string

// IsHash reports whether the query is a hash, short or full.
func (q CommitQuery) IsHash() bool { return len(q) == 1 && outcome.IsHash(strings.ToLower(q[0])) }

func (q CommitQuery) matches(c outcome.Commit) bool {
	if len(q) == 1 && len(q[0]) >= 4 && c.Hash != "" {
		if hash := strings.ToLower(q[0]); strings.HasPrefix(hash, c.Hash) || strings.HasPrefix(c.Hash, hash) {
			return true
		}
	}
	return holdsAll(c.Subject+" "+c.Branch, q)
}

// phrases returns what the record of a matching commit holds one of.
func (q CommitQuery) phrases() []string {
	switch {
	case len(q) == 0:
		return []string{"commit", "git merge", "git pull", "git rebase", "cherry-pick", "git revert", "git am", "git -C"}
	case q.IsHash():
		return []string{q[0][:shortHash]}
	}
	return []string{longest(q), "Merge made by"} // a merge prints no subject
}

func holdsAll(text string, words []string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, strings.ToLower(word)) })
}

func longest(words []string) string {
	return slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
}

// Commits returns the commits that match, from the newest session on and in each the latest first.
// With a limit above 0, more says that there are others.
func Commits(ctx context.Context, s Scope, query CommitQuery, limit int) (commits []Commit, more bool) {
	known := seen{}
	find := func(t *catalog.Thread) ([]Commit, error) { return commitsIn(t, query) }
	for _, found := range eachSession(ctx, s, query.phrases(), reader.Scope{}, find) {
		slices.SortStableFunc(found, func(a, b Commit) int { return b.when().Compare(a.when()) })
		for _, commit := range found {
			if known.isNew(&commit.Place) {
				commits = append(commits, commit)
			}
		}
		if limit > 0 && len(commits) > limit {
			return commits[:limit], true
		}
	}
	return commits, false
}

// commitsIn counts rewound turns too, since a rewind undoes no commit.
func commitsIn(t *catalog.Thread, query CommitQuery) (commits []Commit, err error) {
	judged := map[int]bool{}
	for ref := t.Len(); ref > 0; ref-- {
		if !mayBeCommand(t.Entry(ref)) {
			continue
		}
		event, err := t.Load(ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		call, event, err := commandOf(t.Thread, event)
		if err != nil {
			return nil, err
		}
		if call == nil || judged[call.Ref] {
			continue
		}
		judged[call.Ref] = true
		for _, made := range slices.Backward(call.Commits) {
			if !query.matches(made) {
				continue
			}
			commit := Commit{Place: placeOf(t, &event), Commit: made}
			if commit.identity != "" {
				commit.identity += made.Hash + made.Subject
			}
			commit.RequestRef, commit.Request, err = requestBehind(t.Thread, call.Ref)
			if err != nil {
				return nil, err
			}
			commits = append(commits, commit)
		}
	}
	return commits, nil
}

// requestBehind returns the prompt that asked for the work which a call commits: the one before the
// last edit, since the latest often says only "commit". One as short as "go on" gives way to the one before it.
func requestBehind(t *thread.Thread, call int) (ref int, text string, err error) {
	const reach, short = 3, 16 // prompts to go back; characters
	from := call
	for at, prompts := call-1, 0; at > 0 && prompts < reach; at-- {
		entry := t.Entry(at)
		if entry.Action == thread.Edit || entry.Action == thread.Write {
			from = at
			break
		}
		if entry.IsPrompt() {
			prompts++
		}
	}
	for at, prompts := from-1, 0; at > 0 && prompts < reach; at-- {
		if entry := t.Entry(at); !entry.IsPrompt() || entry.Abandoned && !t.Entry(call).Abandoned {
			continue
		}
		prompt, err := t.Load(at, thread.Plain)
		if err != nil {
			return 0, "", err
		}
		words := thread.OneLine(prompt.Text, requestLength)
		if utf8.RuneCountInString(words) >= short {
			return at, words, nil
		}
		prompts++
		if ref == 0 {
			ref, text = at, words
		}
	}
	return ref, text, nil
}
