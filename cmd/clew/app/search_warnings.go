package app

import (
	"context"
	"slices"

	"clew/format"
	"clew/reader/catalog"
	"clew/thread"
)

// isOfOneSession reports whether a warning only tells how one session reads, and hides no match.
// Reading that session gives it again.
func isOfOneSession(w thread.Warning) bool {
	return w.Code == thread.WarnBranches || w.Code == thread.WarnCutTail
}

// sawHitIn notes the session of a hit. Text that shows several says nothing of a single one.
func (r *searchRun) sawHitIn(session *catalog.Session) {
	if r.firstSession == nil {
		r.firstSession = session
	}
	if session != r.firstSession && !r.several && r.app.Printer.Format == format.Text {
		r.several = true
		r.app.warnings.drop(isOfOneSession)
	}
}

// warnOfHit takes the warnings of a thread that is printed.
func (r *searchRun) warnOfHit(warnings []thread.Warning) {
	for _, w := range warnings {
		if !r.several || !isOfOneSession(w) {
			r.app.warn(w)
		}
	}
}

// isOfAnother reports whether a warning is about the transcript of another session than this one.
func isOfAnother(ctx context.Context, a *App, w thread.Warning, session *catalog.Session) bool {
	isSubject := func(s *catalog.Session) bool { return s.Location.Path == w.Path }
	return !isSubject(session) && slices.ContainsFunc(a.Catalog.All(ctx), isSubject)
}
