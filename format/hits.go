package format

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"clew/outline"
	"clew/search"
	"clew/thread"
)

// The colours of ripgrep's paths, line numbers and matches.
const (
	headingStyle = "35"
	addressStyle = "32"
	matchStyle   = "1;31"
)

// groupLength is the most events in one item of "matches", which is held whole while it is encoded.
const groupLength = 100

// A hitWriter prints the hits of a search as they come.
type hitWriter struct {
	*Printer
	*Search
	clip  clip
	last  *Hit
	group matchesJSON
}

// A clip is how many characters a budget leaves of each hit.
type clip struct {
	body, snippet int
	terse         bool // nothing else fits: leave out all that JSON can do without
}

var unclipped = clip{body: math.MaxInt, snippet: math.MaxInt}

type matchesJSON struct {
	ThreadJSON
	Messages []hitJSON  `json:"messages"`
	Score    *scoreJSON `json:"score,omitempty"`
	Forks    int        `json:"forks,omitempty"`
	Weak     bool       `json:"weak,omitempty"`
}

type hitJSON struct {
	EventJSON
	Address string       `json:"address"`
	Match   bool         `json:"match"`
	Snippet string       `json:"snippet,omitempty"`
	Span    []int        `json:"span,omitempty"`
	Passage *passageJSON `json:"passage,omitempty"`
}

type scoreJSON struct {
	Total   float64 `json:"total"`
	Text    float64 `json:"text"`
	Title   float64 `json:"title"`
	Recency float64 `json:"recency"`
}

type countJSON struct {
	Session SessionJSON `json:"session"`
	Count   int         `json:"count"`
}

func (w *hitWriter) begin() {
	list := "matches"
	if w.Layout == HitCounts || w.Layout == HitSessions {
		list = "counts"
	}
	if w.Room == Bare {
		w.BeginList(nil, list)
	} else {
		w.BeginList(w.Asked, list)
	}
}

func (w *hitWriter) add(h *Hit) {
	switch tally := w.Layout == HitCounts || w.Layout == HitSessions; {
	case tally && w.Format != Text:
		w.Item(countJSON{w.SessionJSON(h.Session), h.Count})
	case w.Format != Text:
		w.addJSON(h)
	case w.Layout == HitCounts:
		w.Printf("%s:%d\n", Line(h.Name), h.Count)
	case w.Layout == HitSessions:
		w.Print(Line(h.Name) + "\n")
	default:
		w.addText(h)
	}
	w.last = h
}

func (w *hitWriter) end(next string) {
	w.endGroup()
	if w.Format == Text && next != "" {
		w.Print(continueLine(next))
	}
	w.EndList(nil, next)
}

// follows reports whether a hit belongs to the same window of the same thread as the last one.
func (w *hitWriter) follows(h *Hit) bool {
	return w.last != nil && w.last.Owner == h.Owner && w.last.Subagent == h.Subagent && (h.Adjoins || w.Asked.Context == 0)
}

func (w *hitWriter) addText(h *Hit) {
	if w.Layout == HitsByHeading && (w.last == nil || w.last.Owner != h.Owner) {
		w.heading(h)
	} else if w.Asked.Context > 0 && w.last != nil && !w.follows(h) {
		w.Print("--\n")
	}
	line := w.styled(addressStyle, Line(h.address())) + " " + cmp.Or(w.Date(h.Event.Time), w.Date(h.Session.LastActivity), missing) + " "
	if w.Layout != HitsByHeading {
		line += asField(cmp.Or(thread.Base(h.Session.Project), h.Session.Project)) + " "
	}
	line += asField(thread.ShortToolName(outline.Label(&h.Event)))
	if h.Event.Abandoned {
		line += "(abandoned)"
	} else if h.Event.SideBranch {
		line += "(side-branch)"
	}
	if h.Match {
		line += ": "
	} else {
		line += "- "
	}
	if w.showsPassage(h) {
		line += h.Passage.marked(w.Printer)
	} else {
		snippet := h.Snippet.Clip(w.clip.snippet)
		line += Clean(snippet.Before) + w.styled(matchStyle, Clean(snippet.Match)) + Clean(snippet.After)
	}
	if h.Forks > 0 {
		line += " [+" + thread.Plural(h.Forks, "fork") + "]"
	}
	if w.Scores && h.Passage != nil {
		line += h.Passage.scoreText()
	} else if s := h.Score; s != nil && w.Scores {
		line += fmt.Sprintf(" [score %.2f = (text %.2f + title %.2f) × recency %.2f]", s.Total, s.Text, s.Title, s.Recency)
	}
	w.Print(line + "\n")
}

// showsPassage is false where a budget leaves room only for a clipped snippet.
func (w *hitWriter) showsPassage(h *Hit) bool {
	return h.Passage != nil && w.clip.snippet == unclipped.snippet
}

func (w *hitWriter) heading(h *Hit) {
	if w.last != nil {
		w.Print("\n")
	}
	heading := h.Session.HexID
	if w.Room != Bare {
		project := cmp.Or(outline.Dirs{Home: w.Home}.Short(h.Session.Project), missing)
		heading += "  " + Squeeze(h.Session.Title, leanTitleLength) + "  (" + h.Session.Source + ", " + Line(project) + ")"
	}
	w.Print(w.styled(headingStyle, heading) + "\n")
}

func (p *Printer) styled(style, text string) string {
	if !p.Color || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// asField returns text as one short word, so that a line can be split at its spaces.
func asField(text string) string {
	const widest = 40
	return cmp.Or(strings.ReplaceAll(Squeeze(text, widest), " ", "_"), missing)
}

func (w *hitWriter) addJSON(h *Hit) {
	if !w.follows(h) || len(w.group.Messages) == groupLength {
		w.endGroup()
		w.group = matchesJSON{ThreadJSON: w.ThreadJSON(h.Session, h.Subagent), Score: (*scoreJSON)(h.Score), Forks: h.Forks}
		w.group.Weak = h.Passage != nil && h.Passage.Weak
	}
	shown := Shown{Event: &h.Event, Dirs: w.Dirs(h.Session)}
	if w.clip.terse {
		w.group.Score = nil
	}
	if w.clip != unclipped {
		h.wholeBody().Terse = w.clip.terse
		shown.Excerpt = h.wholeBody().Shorten(w.clip.body)
		if len(shown.Excerpt.Rest) > 0 && w.Room != Bare {
			shown.Next = w.Whole(h.address())
		}
	}
	item := hitJSON{EventJSON: w.EventJSON(shown), Address: h.address(), Match: h.Match}
	if h.Match && !w.clip.terse {
		snippet := h.Snippet.Clip(w.clip.snippet)
		start := utf8.RuneCountInString(snippet.Before)
		item.Snippet, item.Span = snippet.String(), []int{start, start + utf8.RuneCountInString(snippet.Match)}
	}
	if w.showsPassage(h) {
		item.Passage = h.Passage.json()
	}
	w.group.Messages = append(w.group.Messages, item)
}

func (w *hitWriter) endGroup() {
	if len(w.group.Messages) > 0 {
		w.Item(w.group)
		w.group.Messages = nil
	}
}

// A Hit is an event that a search found or, where they are counted, the last of a session's.
type Hit struct {
	search.Hit
	Name    string // the argument that names its session: as a rule the Hex ID
	Count   int
	Score   *search.Score // of a ranked search
	Forks   int
	Passage *Passage // of a search by meaning

	body *outline.Body
}

func (h *Hit) address() string {
	address := h.Address()
	address.Session = h.Name
	return address.String()
}

func (h *Hit) wholeBody() *outline.Body {
	if h.body == nil {
		h.body = outline.BodyOf(&h.Event)
	}
	return h.body
}
