package format

import (
	"iter"
	"slices"

	"clew/outline/budget"
	"clew/thread"
)

// A HitLayout is a way to print what a search found.
type HitLayout uint8

// The layouts.
const (
	HitLines      HitLayout = iota // a line for each event, complete in itself
	HitsByHeading                  // the same under a heading for each session
	HitCounts                      // a line for each session, with its number of hits
	HitSessions                    // only the sessions
)

// A Search is the hits of a search, to be printed.
type Search struct {
	Asked  AskedJSON
	Hits   iter.Seq2[*Hit, error]
	Layout HitLayout
	Scores bool // in text too
	// Warn takes the damage to each thread that is printed.
	Warn func([]thread.Warning)
	// Next spells the request that continues after some hits, and Whole the one that prints an event.
	Next  func(printed []*Hit) string
	Whole func(address string) string
}

// AskedJSON opens the document of a search.
type AskedJSON struct {
	Query         string `json:"query"`
	Role          string `json:"role"`
	Context       int    `json:"context"`
	Regex         bool   `json:"regex"`
	CaseSensitive bool   `json:"caseSensitive"`
}

// PrintPage implements PagedResult. It prints hits for as long as the budget and the reader last.
func (s *Search) PrintPage(p *Printer, tokens int) (next string, err error) {
	if tokens > 0 {
		return p.searchWithin(s, tokens)
	}
	w := &hitWriter{Printer: p, Search: s, clip: unclipped}
	for hit, err := range s.Hits {
		if err != nil {
			return "", err
		}
		if w.last == nil {
			w.begin()
		}
		s.Warn(hit.Warnings)
		w.add(hit)
		if p.Err() != nil {
			return "", p.Err()
		}
	}
	if w.last == nil {
		w.begin()
	}
	w.end("")
	return "", nil
}

// searchWithin prints as many hits as fit. It clips their text only as far as it must for the first.
func (p *Printer) searchWithin(s *Search, tokens int) (next string, err error) {
	// JSON holds each event beside its snippet; a few long ones must not take up the page.
	clips := []clip{{body: tokens / 8, snippet: unclipped.snippet}, {snippet: 120}, {snippet: 40}, {snippet: 8}}
	hits, all, err := p.gather(s, tokens, clips[0])
	if err != nil {
		return "", err
	}
	warnings := p.Warnings
	page := func(n int, c clip) output {
		return func(p *Printer) error {
			p.Warnings = func() []thread.Warning { return withDamage(warnings, hits[:n]) }
			w := &hitWriter{Printer: p, Search: s, clip: c}
			w.begin()
			for _, hit := range hits[:n] {
				w.add(hit)
			}
			next = ""
			if n > 0 && (n < len(hits) || !all) {
				next = s.Next(hits[:n])
			}
			w.end(next)
			return nil
		}
	}
	f := &fitting{printer: p, budget: tokens}
	n, chosen := len(hits), unclipped
	oversized := func(h *Hit) bool { return p.Format != Text && h.wholeBody().Len > tokens*budget.MostCharsPerToken }
	if !all || slices.ContainsFunc(hits, oversized) || !f.fits(page(n, chosen)) {
		for _, chosen = range clips {
			least := page(min(1, len(hits)), clips[len(clips)-1])
			n = f.most(len(hits), least, func(n int) output { return page(n, chosen) })
			if n > 0 {
				break
			}
		}
		if n == 0 && len(hits) > 0 {
			n, chosen.terse = 1, p.Room == Bare
		}
	}
	for _, hit := range hits[:n] {
		s.Warn(hit.Warnings)
	}
	err = f.finish(page(n, chosen))
	p.Warnings = warnings
	return next, err
}

// gather takes hits until they are surely more than the budget holds, and reports whether that was all.
func (p *Printer) gather(s *Search, tokens int, c clip) (hits []*Hit, all bool, err error) {
	cost := 0
	for hit, err := range s.Hits {
		if err != nil || cost > tokens {
			return hits, false, err
		}
		hits = append(hits, hit)
		cost += p.Cost(func(p *Printer) {
			p.Room = Bare
			w := &hitWriter{Printer: p, Search: s, clip: c, last: hit}
			w.add(hit)
			for _, item := range w.group.Messages {
				p.Print(Compact(item))
			}
		})
	}
	return hits, true, nil
}

func withDamage(soFar func() []thread.Warning, hits []*Hit) (warnings []thread.Warning) {
	if soFar != nil {
		warnings = soFar()
	}
	for _, hit := range hits {
		for _, warning := range hit.Warnings {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}
