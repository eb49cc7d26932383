package recap

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"clew/outline"
	"clew/thread"
	"clew/thread/shell"
)

const (
	longestPointingPrompt = 600 // in bytes; a longer prompt states its task itself
	leastTaskText         = 40  // a shorter result only confirms something
	openingCalls          = 12  // after a prompt, which are examined however long the thread is
)

// A pointer is a word of a prompt that names where its task is written: a ticket, a document or a page.
type pointer struct {
	word string
	kind pointerKind
	dir  string // of a document, as far as the prompt gives it
}

type pointerKind uint8

const (
	toDocument pointerKind = iota
	toTicket               // such as SHOP-12, whose subtasks' ids begin with it
	toNumber               // an issue or pull request
)

func pointersIn(prompt string) (pointers []pointer) {
	if len(prompt) > longestPointingPrompt {
		return nil
	}
	for word := range strings.FieldsSeq(prompt) {
		word = strings.Trim(word, "@#`'\"()[]<>,;:!?.")
		isURL := strings.Contains(word, "://")
		base := path.Base(word)
		switch {
		case word == "":
		case isNumber(word), isURL && isNumber(base):
			pointers = append(pointers, pointer{word: base, kind: toNumber})
		case isURL:
			pointers = append(pointers, pointer{word: base, kind: toDocument})
		case shell.Among(".md .mdx .txt .rst .adoc .org .pdf .feature", strings.ToLower(path.Ext(word))):
			pointers = append(pointers, pointer{word: base, kind: toDocument, dir: strings.Trim(path.Base(path.Dir(word)), ".~/")})
		case strings.Contains(strings.Trim(word, "-"), "-") && !strings.Contains(word, "/"):
			pointers = append(pointers, pointer{word: word, kind: toTicket})
		}
	}
	return pointers
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

// A mention is a call that names what a prompt points to.
type mention struct {
	item  Item
	id    string // as the call spells it
	shows bool   // its result is the text
}

// mentionIn returns how a call names one of the pointers, if it does.
func mentionIn(e *thread.Event, pointers []pointer, dirs outline.Dirs) (m mention, found bool) {
	const longestSubject = 300
	tool := e.Tool
	subject := outline.Preview(e, dirs)
	if len(subject) > longestSubject || tool.Result == nil || tool.Result.Error || tool.Background || isOwnOutput(e) {
		return m, false
	}
	words := strings.FieldsFunc(e.Name+" "+subject, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '.' && r != '_'
	})
	says := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return shell.Among(list, strings.ToLower(word)) })
	}
	name := strings.ToLower(e.Name)
	fetches := tool.Action == thread.Search && strings.Contains(subject, "://") ||
		tool.Action == thread.Other && (strings.Contains(name, "get") || strings.Contains(name, "read") || strings.Contains(name, "fetch"))
	views := fetches || says("show view get") && !says("git")
	for _, p := range pointers {
		at := slices.IndexFunc(words, func(word string) bool {
			return strings.EqualFold(word, p.word) || p.kind == toTicket && strings.HasPrefix(word, p.word+".")
		})
		switch {
		case at < 0 || !strings.Contains(subject, p.dir):
			continue
		case p.kind == toDocument:
			m.shows = fetches || tool.Action == thread.Read || says("cat sed head nl bat type get-content curl")
		case p.kind == toNumber:
			m.shows = views && (fetches || says("issue issues pr pull mr ticket"))
		default:
			m.shows = views
		}
		if m.shows || p.kind == toTicket {
			m.id, m.shows = words[at], m.shows && len(tool.Result.Text) >= leastTaskText
			m.item = Item{Ref: e.Ref, Label: callLabel(e, dirs), Text: strings.Trim(tool.Result.Text, "\r\n")}
			return m, true
		}
	}
	return m, false
}

func isOwnOutput(e *thread.Event) bool {
	if strings.Contains(e.Name, "clew") || strings.Contains(e.Tool.Result.Text, Notice) {
		return true
	}
	if !strings.Contains(e.Tool.Command, "clew") {
		return false
	}
	commands, _ := shell.Parse(e.Tool.Command)
	return slices.ContainsFunc(commands, func(c shell.Command) bool { return len(c.Args) > 0 && shell.Program(c.Args[0]) == "clew" })
}

// taskTexts returns the latest text that a request only points to, and then as bare refs the others
// and the thread's first results.
func (r *Recap) taskTexts(said *requests) (found []*candidate, err error) {
	const mostRequests, mostRefs = 4, 4
	var text *Item
	var others []Item
	for i, c := range said.typed {
		if text != nil || i >= mostRequests && i < len(said.typed)-1 {
			continue
		}
		text, others, err = r.textPointedToBy(c.Ref)
		if err != nil {
			return nil, err
		}
		if text == nil {
			continue
		}
		kept := known(*text)
		kept.weight = 4
		if c.Ref < said.taskRef() {
			kept.weight, kept.longest = 1, leastText*3 // later requests have taken its place, at least in part
		}
		found = append(found, kept)
	}
	if text == nil {
		others, err = r.firstResults(mostRefs)
		if err != nil {
			return nil, err
		}
	}
	for _, other := range others[:min(len(others), mostRefs)] {
		found = append(found, known(Item{Ref: other.Ref, Label: thread.OneLine(other.Label, labelLength/2)}))
	}
	return found, nil
}

// textPointedToBy returns the text of the ticket that was last named, or else the latest text, and
// the latest call that shows each other one.
func (r *Recap) textPointedToBy(request int) (text *Item, others []Item, err error) {
	prompt, err := r.thread.Load(request, thread.Plain)
	if err != nil {
		return nil, nil, err
	}
	mentions, err := r.mentionsAfter(request, pointersIn(OwnWords(prompt.Text)))
	if err != nil {
		return nil, nil, err
	}
	seen := map[string]bool{}
	for _, m := range mentions {
		switch {
		case !m.shows || seen[m.id]:
			continue
		case m.id == mentions[0].id:
			others = slices.Insert(others, 0, m.item)
		default:
			others = append(others, m.item)
		}
		seen[m.id] = true
	}
	if len(others) > 0 {
		return &others[0], others[1:], nil
	}
	text, err = r.outputBefore(&prompt)
	return text, nil, err
}

// mentionsAfter returns the mentions in the first calls after a prompt and in the newest, from the newest back.
func (r *Recap) mentionsAfter(request int, pointers []pointer) (mentions []mention, err error) {
	var refs []int
	for ref := request + 1; ref <= r.thread.Len() && len(pointers) > 0; ref++ {
		if mayFetch(r.thread.Entry(ref)) {
			refs = append(refs, ref)
		}
	}
	if reach := r.options.Reach / 2; reach > 0 && len(refs) > openingCalls+reach {
		refs = slices.Delete(refs, openingCalls, len(refs)-reach)
	}
	for _, ref := range slices.Backward(refs) {
		event, err := r.thread.Load(ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		if m, found := mentionIn(&event, pointers, r.options.Dirs); found {
			mentions = append(mentions, m)
		}
	}
	return mentions, nil
}

func mayFetch(e *thread.Entry) bool {
	fetching := e.Action == thread.Read || e.Action == thread.Shell || e.Action == thread.Search || e.Action == thread.Other
	return e.Kind == thread.ToolCall && !e.Abandoned && fetching
}

// outputBefore returns what a shell line of the person's printed just before a prompt such as "fix these".
func (r *Recap) outputBefore(prompt *thread.Event) (*Item, error) {
	ref := prompt.Ref - 1
	for ref > 0 && r.thread.Entry(ref).Kind == thread.Extra {
		ref--
	}
	if ref < 2 || r.thread.Entry(ref).Name != thread.NoticeShellOutput || len(prompt.Text) > longestPointingPrompt {
		return nil, nil
	}
	command, err := r.thread.Load(ref-1, thread.Plain)
	if err != nil {
		return nil, err
	}
	output, err := r.thread.Load(ref, thread.Plain)
	if err != nil || strings.Contains(output.Text, Notice) {
		return nil, err
	}
	return &Item{Ref: ref, Label: "the user ran: " + thread.OneLine(command.Text, labelLength), Text: strings.Trim(output.Text, "\r\n")}, nil
}

// firstResults returns the first calls that brought something back.
func (r *Recap) firstResults(most int) (found []Item, err error) {
	tried := 0
	for ref := 1; ref <= r.thread.Len() && len(found) < most && tried < 2*most; ref++ {
		entry := r.thread.Entry(ref)
		if entry.Action == thread.Edit || entry.Action == thread.Write {
			break // the work has begun
		}
		if !mayFetch(entry) {
			continue
		}
		tried++
		event, err := r.thread.Load(ref, thread.Plain)
		if err != nil {
			return nil, err
		}
		result := event.Tool.Result
		if result != nil && !result.Error && !event.Tool.Background && strings.TrimSpace(result.Text) != "" && !isOwnOutput(&event) {
			found = append(found, Item{Ref: ref, Label: callLabel(&event, r.options.Dirs)})
		}
	}
	return found, nil
}
