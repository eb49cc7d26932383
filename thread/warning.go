package thread

import "cmp"

// A Warning reports something that was skipped or bridged. Message is a lower-case phrase that
// names the cause and does not repeat Path.
type Warning struct {
	Code    string
	Path    string
	Message string
	Count   int // of the lines or rows that were skipped, where they were counted
}

// The codes of warnings. They appear in JSON output.
const (
	WarnUnreadable     = "unreadable"      // a file, folder or database could not be read
	WarnBusy           = "busy"            // a database stayed locked
	WarnDamaged        = "damaged"         // lines or rows were skipped
	WarnCutTail        = "cut_tail"        // the last line is incomplete
	WarnLimit          = "limit"           // a record is past a limit
	WarnGap            = "gap"             // records are missing in mid-thread
	WarnBranches       = "branches"        // there are branches that no rewind explains
	WarnMissingHistory = "missing_history" // an earlier file of the thread is gone, so refs have moved
	WarnNotUnderstood  = "not_understood"  // all or many of a file's records are of unknown types
	WarnExpiring       = "expiring"        // a client will soon delete sessions that are not archived
	WarnManifest       = "manifest"        // a user's manifest is at fault
	WarnNoCaller       = "no_caller"       // the environment names a calling session that is in no store
	WarnAssumedCaller  = "assumed_caller"  // the calling session is not known for sure
)

// Unread reports whether the warning is of content that may be sound, and was not read.
func (w Warning) Unread() bool {
	return w.Code == WarnUnreadable || w.Code == WarnBusy || w.Code == WarnLimit
}

// WarningOrder orders warnings by path.
func WarningOrder(a, b Warning) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
}
