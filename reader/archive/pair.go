package archive

import (
	"context"
	"os"
	"slices"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/thread"
)

// A pair is an original, and how it stands to its copy.
type pair struct {
	original *catalog.Session
	record   *record  // nil if it has no copy
	outdone  bool     // the copy holds more, and the original nothing newer
	lacking  []string // the files with events that are gone or worse than their copies
}

// pairUp as a rule takes a stat of each file, and reads none.
func pairUp(ctx context.Context, original *catalog.Session, r *record) pair {
	p := pair{original: original, record: r}
	if r == nil {
		return p
	}
	if !samePath(original.Location.Path, r.Transcript) { // it has moved, or is another store's
		session, err := original.Recorded(ctx)
		p.outdone = err != nil || session.LastActivity.Before(r.LastActivity)
		return p
	}
	if lacksSidecar, changed, grown := p.survey(); lacksSidecar || changed || len(p.lacking) > 0 {
		session, err := original.Recorded(ctx)
		newer := session.LastActivity.After(r.LastActivity) || session.LastActivity.IsZero() && grown
		p.outdone = err != nil || !newer && (lacksSidecar || len(p.lacking) > 0 || session.LastActivity.Before(r.LastActivity))
	}
	return p
}

func (p *pair) survey() (lacksSidecar, changed, grown bool) {
	for _, f := range p.record.Files {
		info, err := os.Stat(f.Path)
		if err != nil {
			if _, repacked := jsonl.Locate(jsonl.PlainName(f.Path)); repacked {
				continue
			}
		}
		switch worse := err != nil || stampOf(info) == f.Refused; {
		case f.Sidecar:
			lacksSidecar = lacksSidecar || worse || info.Size() == 0 && f.Size > 0
		case worse || info.Size() < f.Size:
			p.lacking = append(p.lacking, f.Path)
		case stampOf(info) != f.stamp:
			changed, grown = true, grown || info.Size() > f.Size
		}
	}
	return lacksSidecar, changed, grown
}

// complete lends the original the earlier transcripts that only its copy still has, and has it
// warn of whatever else it lacks.
func (p *pair) complete(copied *catalog.Session, records []*record) {
	if copied == nil || len(p.lacking) == 0 {
		return
	}
	continuation, isContinuation := p.original.Handle.(reader.Continuation)
	if isContinuation {
		continuation.Inherit(copied.Handle)
	}
	lost := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil || !isContinuation || !slices.ContainsFunc(records, func(r *record) bool {
			return r.ContinuedIn != "" && r != p.record && slices.ContainsFunc(r.Files, func(f file) bool { return f.Path == path })
		})
	}
	if !p.outdone && slices.ContainsFunc(p.lacking, lost) {
		p.original.Warnings = []thread.Warning{{
			Code: thread.WarnMissingHistory, Path: p.original.Location.Path,
			Message: "it has gone on since it was archived, but lacks something that its copy holds: " + copied.Location.Path,
		}}
	}
}
