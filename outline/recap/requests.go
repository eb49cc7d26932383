package recap

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"clew/thread"
	"clew/thread/shell"
)

// What a handoff brief begins with, and what introduces the person's own note in it.
const (
	HandoffContinue = "Take over the work of an earlier "
	HandoffReview   = "Review the work of an earlier "
	HandoffNote     = "The user adds: "
)

// OwnWords returns a prompt without a recap that clew or the person put in it.
func OwnWords(prompt string) string {
	before, _, quotes := strings.Cut(prompt, Notice)
	if !quotes {
		return prompt
	}
	if heading := strings.LastIndex(before, "# Recap"); heading >= 0 {
		before = before[:heading]
	}
	if isHandoff(prompt) {
		_, note, _ := strings.Cut(before, HandoffNote)
		return strings.TrimSpace(note)
	}
	// The recap ends with a list of commands, so what follows a blank line after that is theirs again.
	_, after, _ := strings.Cut(prompt[max(strings.LastIndex(prompt, "\n## More\n"), 0):], "\n\n")
	if !strings.Contains(prompt, "\n## More\n") {
		after = ""
	}
	return thread.JoinNonEmpty("\n", strings.TrimSpace(before), strings.TrimSpace(after))
}

// IsHandoffTitle reports whether a title is the start of a handoff brief.
func IsHandoffTitle(title string) bool {
	return strings.HasPrefix(title, HandoffContinue) || strings.HasPrefix(title, HandoffReview)
}

func isHandoff(prompt string) bool { return IsHandoffTitle(prompt) && strings.Contains(prompt, Notice) }

// IsGoAhead reports whether a prompt is too short to stand without the request before it, as "yes" is.
func IsGoAhead(prompt string) bool {
	const mostWords, mostBytes = 3, 30
	if len(prompt) > mostBytes || strings.HasPrefix(prompt, "/") {
		return false
	}
	// A script without spaces takes three bytes a character, and says as much in fewer of them.
	words := max(len(strings.Fields(prompt)), (len(prompt)-utf8.RuneCountInString(prompt))/4)
	return words <= mostWords
}

// leansOnEarlier reports whether a prompt is a go-ahead, or a short one that opens with assent.
func leansOnEarlier(prompt string) bool {
	const mostBytes = 80
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(prompt[:min(len(prompt), mostBytes)]), "please "), " ")
	assents := shell.Among("continue proceed go keep carry resume yes yep yeah ok okay sure sounds", strings.TrimRight(first, ",.!"))
	return IsGoAhead(prompt) || assents && len(prompt) <= mostBytes
}

// requests is what the person typed.
type requests struct {
	typed                 []*candidate // newest first
	latest, task, handoff *Fact
}

func (q *requests) latestRef() int { return cmp.Or(q.latest, q.handoff, &Fact{}).Ref }

// taskRef returns the ref from which on the thread is about the current request.
func (q *requests) taskRef() int { return cmp.Or(q.task, q.latest, &Fact{}).Ref }

// findRequests finds the prompts, and the slash commands that began a turn.
func (r *Recap) findRequests() (*requests, error) {
	const mostGoAheads = 20
	q := &requests{}
	answered := false // whether the model acts before anything else is typed
	for ref := r.thread.Len(); ref > 0; ref-- {
		switch entry := r.thread.Entry(ref); {
		case entry.Abandoned:
		case entry.Kind == thread.ToolCall || isReply(entry):
			answered = true
		case entry.IsPrompt():
			q.typed, answered = append(q.typed, later(ref, typedWords)), false
		case entry.Kind == thread.Notice && entry.Name == thread.NoticeCommand && answered:
			event, err := r.thread.Load(ref, thread.Plain)
			if err != nil {
				return nil, err
			}
			answered = false
			if strings.HasPrefix(event.Text, "/") {
				q.typed = append(q.typed, known(verbatim(&event)))
			}
		}
	}
	for _, c := range q.typed[:min(len(q.typed), mostGoAheads)] {
		event, err := r.thread.Load(c.Ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		if isHandoff(event.Text) {
			q.handoff = &Fact{c.Ref, handedOver(event.Text)}
		}
		words := strings.TrimSpace(OwnWords(event.Text))
		switch {
		case words != "" && q.latest == nil:
			q.latest = &Fact{c.Ref, thread.Ends(words)}
		case words != "" && !leansOnEarlier(words):
			q.task = &Fact{c.Ref, thread.Ends(words)}
		}
		if q.handoff != nil || words != "" && !leansOnEarlier(words) {
			break
		}
	}
	return q, nil
}

// handedOver says what a handoff brief asks for, and of which session.
func handedOver(brief string) string {
	verb := "take over"
	if strings.HasPrefix(brief, HandoffReview) {
		verb = "review"
	}
	_, heading, _ := strings.Cut(brief, "# Recap of ")
	heading, _, _ = strings.Cut(heading, "\n")
	return verb + " session " + cmp.Or(heading, "that it describes")
}

func typedWords(e *thread.Event) Item {
	item := Item{Ref: e.Ref, Text: strings.TrimSpace(OwnWords(e.Text))}
	switch {
	case isHandoff(e.Text) && item.Text == "":
		item.Label = "(no words of the user: a handoff brief that clew wrote)"
	case strings.Contains(e.Text, Notice):
		item.Label = "beside a recap"
	}
	return item
}

// words orders all that the person said by need. The latest request and the first get more room;
// the others follow from the newest back.
func (q *requests) words(inCalls []*candidate) []*candidate {
	var ends, rest []*candidate
	for i, c := range q.typed {
		switch {
		case i == 0 || c.Ref == q.taskRef():
			c.weight = 8
			ends = append(ends, c)
		case i == len(q.typed)-1:
			c.weight = 3
			ends = slices.Insert(ends, 0, c) // Now has the latest, so where there is room for one it is this
		default:
			rest = append(rest, c)
		}
	}
	rest = append(rest, inCalls...)
	slices.SortFunc(rest, func(a, b *candidate) int { return cmp.Compare(b.Ref, a.Ref) })
	return append(ends, rest...)
}

// before returns the ref of the last thing typed before an event, and how many were typed after it.
func (q *requests) before(ref int) (request, after int) {
	for i, c := range q.typed {
		if c.Ref < ref {
			return c.Ref, i
		}
	}
	return 0, len(q.typed)
}
