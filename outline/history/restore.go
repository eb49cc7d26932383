package history

import (
	"cmp"
	"context"
	"slices"
	"time"

	"clew/reader/catalog"
	"clew/thread"
	"clew/thread/patch"
)

// A Version is a file as it stood after one event.
type Version struct {
	Address thread.Address
	Time    time.Time
	// Cause is read, write, edit, delete, move, command, rewind or damage.
	Cause       string
	Known       bool // there is any text to give
	Size, Lines int
	// Gone, if the file was no longer there, says why. The text is then the last that it had.
	Gone   string
	Doubts []Doubt
}

// Exact reports whether the records determine the version's text, byte for byte.
func (v *Version) Exact() bool { return v.Known && len(v.Doubts) == 0 }

// A File is the history of one path up to some point.
type File struct {
	Path     string
	Versions []Version // oldest first; none if no operation on it was recorded
	Text     string    // of the last version
	// Opaque counts the commands since the text was last recorded whole that give no sign of
	// changing it, and are taken not to have.
	Opaque int
}

// Last returns the version that Text is of.
func (f *File) Last() *Version { return &f.Versions[len(f.Versions)-1] }

// A Point says where a file's history is to end. The zero value is after all that was recorded.
// What other sessions did before that point always counts, since the text depends on it.
type Point struct {
	// Filter ends it with the last thing that a session which passes did to the file, before Until.
	Filter catalog.Filter
	// Address ends it with an event, or without a ref with the last step of a session or subagent.
	Address thread.Address
	Time    time.Time // of that event
}

// Restore rebuilds a file from what all sessions recorded of it. The query's Ops play no part.
func Restore(ctx context.Context, stores *catalog.Catalog, q Query, end Point) (*File, error) {
	q.Ops, q.Below = nil, false
	r := newReplay(stores, q)
	steps := r.stepsOf(ctx, q)
	file := &File{Path: q.Paths[0]}
	last := r.run(ctx, q, steps[:end.count(ctx, steps)], func(s *step, f *state) {
		file.Versions = append(file.Versions, Version{
			Address: s.Address, Time: s.Time, Cause: s.causeName(),
			Known: f.known, Size: len(f.text), Lines: patch.CountLines(f.text), Gone: f.gone, Doubts: f.doubts,
		})
	})
	file.Text, file.Opaque = last.text, last.opaque
	return file, ctx.Err()
}

func (s *step) causeName() string {
	if s.MovedTo != "" {
		return causeMove
	}
	return cmp.Or(s.cause, string(s.Op))
}

// count returns how many of the steps lie up to the point.
func (p *Point) count(ctx context.Context, steps []step) (n int) {
	admitted := map[*catalog.Session]bool{}
	for i := range steps {
		s := &steps[i]
		if _, asked := admitted[s.found]; !asked {
			admitted[s.found] = p.Filter.Admits(ctx, s.found)
		}
		own := slices.IndexFunc(append([]thread.Address{s.Address}, s.copies...), p.isInThread)
		switch {
		case !admitted[s.found] || !inSpan(s.Time, &p.Filter):
		case p.Address.Session == "", p.Address.Ref == 0 && own >= 0:
			n = i + 1
		case own >= 0:
			if ref := append([]thread.Address{s.Address}, s.copies...)[own].Ref; ref < p.Address.Ref || ref == p.Address.Ref && !s.follows {
				n = i + 1
			}
		case p.Address.Ref > 0 && !p.Time.IsZero() && s.when.at < p.Time.UnixMilli():
			n = i + 1
		}
	}
	return n
}

// isInThread takes a session without a ref to include its subagents.
func (p *Point) isInThread(a thread.Address) bool {
	return sameThread(a, p.Address) || p.Address == thread.Address{Session: a.Session}
}

// A replay applies the steps of a file, and of those that were moved to its path.
type replay struct {
	catalog *catalog.Catalog
	query   Query
	steps   map[string][]step // by path
	moved   map[move]state
}

func newReplay(stores *catalog.Catalog, q Query) *replay {
	return &replay{catalog: stores, query: q, steps: map[string][]step{}, moved: map[move]state{}}
}

type move struct {
	at   thread.Address
	from string
}

func (r *replay) stepsOf(ctx context.Context, q Query) []step {
	key := thread.PathKey(q.Paths[0])
	if _, gathered := r.steps[key]; !gathered {
		r.steps[key] = newScan(q).steps(ctx, r.catalog)
	}
	return r.steps[key]
}

// run returns the state after the steps, and shows changed each that makes a new version.
func (r *replay) run(ctx context.Context, q Query, steps []step, changed func(*step, *state)) (f state) {
	var previous *step // the last change
	begun := false
	for i := range steps {
		s, before := &steps[i], f
		begun = begun || s.cause == ""
		if !begun {
			continue
		}
		switch {
		case s.cause != "" || s.MovedTo == "" || q.covers(s.Path) && q.covers(s.MovedTo):
			f.take(s)
		case q.covers(s.MovedTo):
			f = r.arrival(ctx, s)
		default:
			f.take(s)
			f.gone = "was moved to " + s.MovedTo + " at " + s.Address.String()
		}
		// A record of the text that a change began with proves the order.
		proven := s.Before != nil && *s.Before == before.text
		if s.cause == "" && previous != nil && !proven && (s.changes() || f.text != before.text) &&
			!sameThread(previous.Address, s.Address) && previous.when.overlaps(s.when) {
			f.doubt(s, "whether this came before or after %s was not recorded", previous.Address)
		}
		if s.changes() || s.effect == changes {
			previous = s
		}
		if s.changes() || s.cause == "" && !before.known || f.text != before.text || f.gone != before.gone || !slices.Equal(f.doubts, before.doubts) {
			changed(s, &f)
		}
	}
	return f
}

// arrival returns the state of a file that a step moved here.
func (r *replay) arrival(ctx context.Context, s *step) state {
	key := move{s.Address, s.Path}
	if f, known := r.moved[key]; known {
		return f
	}
	r.moved[key] = state{} // so that moves whose order is not recorded cannot lead in a circle
	source := r.query
	source.Paths = []string{s.Path}
	steps := r.stepsOf(ctx, source)
	at := slices.IndexFunc(steps, func(other step) bool { return other.Address == s.Address && other.MovedTo == s.MovedTo })
	f := r.run(ctx, source, steps[:at+1], func(*step, *state) {})
	f.gone = ""
	r.moved[key] = f
	return f
}
