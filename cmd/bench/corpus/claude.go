package corpus

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"time"
)

// Claude describes a Claude Code store: at full size 2 GB, with one session of 200 MB.
type Claude struct {
	Sessions, Bytes  int
	Messages, Tools  int
	Compactions      int
	Long, Usual, Old Summary // Usual is the newest session and Old an early one, of about 5 MB
	LongEnd          End
	Needles          Needles
	RareFile         TouchedFile
	RareFixes        []Commit // that follow the fixes of RareError
}

// An End is the last record of a session, from which it can go on.
type End struct {
	Record string
	At     time.Time
}

// Claude writes the store below home.
func (g *Generator) Claude(home string) (*Claude, error) {
	store := &Claude{Needles: g.needles}
	add := func(project, size int, at time.Time) (*session, error) {
		s := g.newSession(project, at)
		err := s.save(home, func() {
			if store.Sessions > 0 && len(store.RareFixes) < 3 {
				store.RareFixes = append(store.RareFixes, s.fixRareError())
			}
			s.work(size)
		})
		store.Sessions, store.Bytes = store.Sessions+1, store.Bytes+s.Bytes
		store.Messages, store.Tools, store.Compactions = store.Messages+s.Messages, store.Tools+s.Tools, store.Compactions+s.Compactions
		return s, err
	}
	long, longErr := add(0, g.scaled(200*MB), epoch.AddDate(0, 10, 0))
	usual, usualErr := add(0, g.scaled(5*MB), epoch.AddDate(0, 10, 9))
	if err := errors.Join(longErr, usualErr); err != nil {
		return nil, err
	}
	store.Long, store.LongEnd, store.Usual, store.Old = long.Summary, End{long.parent, long.at}, usual.Summary, usual.Summary
	for oldest := epoch.AddDate(1, 0, 0); store.Bytes < g.scaled(2000*MB); {
		size := int(min(math.Exp(12.4+1.5*g.rng.NormFloat64()), float64(g.scaled(40*MB))))
		at := epoch.Add(time.Duration(g.rng.Intn(300*24*60)) * time.Minute)
		s, err := add(int(g.rng.ExpFloat64()*8)%40, size, at)
		if err != nil {
			return nil, err
		}
		if s.Bytes > g.scaled(4*MB) && s.Bytes < g.scaled(7*MB) && at.Before(oldest) {
			store.Old, oldest = s.Summary, at
		}
	}
	store.RareFile = g.rareFile()
	return store, nil
}

// work writes a session of at least size bytes, with compactions and rewinds.
func (s *session) work(size int) {
	window := s.scaled(2 * MB)
	s.turn()
	for compactAt := window; s.bytes < size; s.turn() {
		if s.bytes > compactAt {
			s.compact()
			compactAt = s.bytes + window
		} else if s.rng.Intn(25) == 0 {
			s.rewind(s.turn)
		}
	}
	s.line(`{"type":"ai-title","aiTitle":%s,"sessionId":%q}`, quote(s.prose(1)), s.ID)
}

// Extend appends 1 MB of turns to the long session of a copy of the store below home, and brings
// the store's needles and LongEnd up to date. The last prompt holds the rare needle.
func (g *Generator) Extend(home string, store *Claude) error {
	f, err := os.OpenFile(filepath.Join(home, store.Long.Path), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	g.needles = nil // no chance hits
	s := g.newSession(0, store.LongEnd.At)
	s.ID, s.parent = store.Long.ID, store.LongEnd.Record
	rare := store.Needles.Named("rare")
	err = s.writeTo(f, func() {
		for s.bytes < g.scaled(MB) {
			s.turn()
		}
		s.prompt(rare.Query)
		s.reply(s.messageID(), s.prose(1))
	})
	rare.Messages++
	store.LongEnd = End{s.parent, s.at}
	return errors.Join(err, f.Close())
}
