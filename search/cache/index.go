package cache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/jsonl"
	"clew/search"
	"clew/thread"
)

// errUnsettled says that a session's files were changing as it was about to be read.
var errUnsettled = errors.New("it is being written")

// leastExtended is the size below which scanning a transcript again is as quick as reading its skeleton back.
const leastExtended = 2 << 20

// An indexed is one session that has been read and is yet to be written.
type indexed struct {
	row
	region []byte
	// For each class, the trigrams of all its units, and where those of each unit end.
	trigrams [len(classes)][]trigram
	ends     [len(classes)][]uint32
}

// An indexer reads one session.
type indexer struct {
	indexed
	found   *catalog.Session
	cutters *cutters
	blobs   *region
	about   head
	// leastExtended is the size of the shortest transcript whose state is stored.
	leastExtended int64
}

// cutters are what one worker reuses from session to session.
type cutters struct {
	byClass [len(classes)]*cutter
	scratch [len(classes)][]trigram
}

func newCutters() *cutters {
	c := &cutters{}
	for i, class := range classes {
		c.byClass[i] = newCutter(class.docs > 1)
	}
	return c
}

// index reads a session of the update. It fails on whatever a search would warn of
// before it has a hit, so that such a session stays out of the cache and the warning is not lost.
// After a failure the cutters may still hold some of its trigrams.
func (u *update) index(ctx context.Context, f *catalog.Session, c *cutters) (_ *indexed, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in clew's reader, please report it: %v", fault)
		}
	}()
	x := &indexer{found: f, cutters: c, blobs: newRegion()}
	x.trigrams = c.scratch
	if !u.extendsShort {
		x.leastExtended = leastExtended
	}
	// Stamps come first: a file that changes while it is read then has another when it is next used.
	if err := x.stamp(ctx, u.moment); err != nil {
		return nil, err
	}
	digest := digestOf(ctx, f)
	_, err = f.Describe(ctx)
	if err == nil {
		err = x.addThreads(ctx)
	} else if errors.Is(err, reader.ErrNoSession) {
		x.about.edges, err = 0, nil
	}
	if err != nil {
		return nil, err
	}
	// Rows that changed while they were read, and may change back, have no digest.
	if digest != 0 && isCurrent(ctx, &x.row, f) {
		x.digest = digest
	}
	x.head = x.blobs.add(x.about.encode())
	x.region = x.blobs.Bytes()
	for i, all := range x.trigrams {
		x.trigrams[i], c.scratch[i] = slices.Clone(all), all[:0]
	}
	return &x.indexed, nil
}

func (x *indexer) stamp(ctx context.Context, moment time.Time) (err error) {
	settled := func(path string) stamp {
		s := stampOf(path)
		if !s.settledBy(moment, path) {
			err = errUnsettled
		}
		return s
	}
	path := x.found.Location.Path
	own := settled(path)
	x.name, x.transcript, x.about = nameOf(x.found), own.hash(), head{path: path, inode: own.Inode, size: own.Size}
	for s := range scope(scopes) {
		x.others[s] = stampOthers(ctx, x.found, s, settled)
	}
	if keeper, ok := x.found.Handle.(reader.Cacheable); ok {
		x.memo = keeper.SaveLinks(ctx)
		if f, err := jsonl.Open(path); err == nil {
			x.about.edges = hashEdges(f, own.Size)
			_ = f.Close()
		}
	}
	return err
}

func (x *indexer) addThreads(ctx context.Context) error {
	main, err := x.openMain(ctx)
	if err != nil {
		return err
	}
	x.events = main.Len()
	spawner, ok := x.found.Handle.(reader.Spawner)
	x.about.main, err = x.addThread(ctx, main)
	if err != nil || !ok {
		return err
	}
	warnings := make(chan thread.Warning, 1)
	agents := spawner.Subagents(ctx, func(w thread.Warning) {
		select {
		case warnings <- w:
		default:
		}
	})
	if len(warnings) > 0 {
		// No stamps are like these, so a search of the subagents is a raw one.
		x.others[withSubagents], x.others[withSubagents|withSpilled] = 0, 0
		return nil
	}
	for _, agent := range agents {
		t, err := spawner.OpenSubagent(ctx, agent, reader.Options{Usage: true})
		if err != nil {
			return err
		}
		added, err := x.addThread(ctx, t)
		if err != nil {
			return err
		}
		x.about.subagents = append(x.about.subagents, subagent{agent.ID, added})
	}
	return ctx.Err()
}

func (x *indexer) openMain(ctx context.Context) (*thread.Thread, error) {
	keeper, ok := x.found.Handle.(reader.Cacheable)
	if !ok {
		return x.found.Handle.Open(ctx, reader.Options{Usage: true})
	}
	t, skeleton, err := keeper.Keep(ctx)
	if err == nil {
		if x.about.size < x.leastExtended {
			skeleton.State = nil
		}
		x.blobs.addSkeleton(&x.about, t.Len(), skeleton)
	}
	return t, err
}

// addThread posts the text of all events, abandoned ones too, and closes the thread.
func (x *indexer) addThread(ctx context.Context, t *thread.Thread) (summary, error) {
	defer t.Close()
	if i := slices.IndexFunc(t.Warnings, thread.Warning.Unread); i >= 0 {
		return summary{}, errors.New(t.Warnings[i].Message)
	}
	docs := wholeBlocks(t.Len())
	for ref := 1; ref <= docs && ctx.Err() == nil; ref++ {
		if ref <= t.Len() && search.AllFields.Of(t.Entry(ref)) != 0 {
			event, err := t.Load(ref, detail)
			if err != nil {
				return summary{}, err
			}
			x.addEvent(&event)
			if entry := t.Entry(ref); entry.MayFail && event.Tool != nil {
				entry.MayFail, entry.SurelyFails = event.Failed(), event.Failed()
			}
		}
		for c, class := range classes {
			if ref%class.docs == 0 {
				x.trigrams[c] = x.cutters.byClass[c].take(x.trigrams[c])
				x.ends[c] = append(x.ends[c], uint32(len(x.trigrams[c])))
			}
		}
	}
	x.docs += docs
	return x.blobs.addSummary(t), ctx.Err()
}

func (x *indexer) addEvent(event *thread.Event) {
	for c, class := range classes {
		for text := range class.fields.Texts(event, thread.NoRole) {
			x.cutters.byClass[c].add(text)
		}
		if class.fields&search.Tools == 0 || event.Tool == nil {
			continue
		}
		// blame looks for these, and a call's input and result need not spell them out.
		for _, op := range event.Tool.Files {
			x.cutters.byClass[c].add(op.Path)
			x.cutters.byClass[c].add(op.MovedTo)
		}
	}
}

// An inversion turns the trigrams of each unit into the units of each trigram, one class at a time.
type inversion struct {
	batch []*indexed
	ends  [trigrams]uint32
	units []uint32
}

// list is for addSegment.
func (v *inversion) list(class int, t trigram) []uint32 {
	if t == 0 {
		v.invert(class)
		return v.units[:v.ends[0]]
	}
	return v.units[v.ends[t-1]:v.ends[t]]
}

func (v *inversion) invert(class int) {
	clear(v.ends[:])
	for _, s := range v.batch {
		for _, t := range s.trigrams[class] {
			v.ends[t]++
		}
	}
	var total uint32
	for t, count := range &v.ends {
		v.ends[t], total = total, total+count
	}
	if int(total) > cap(v.units) {
		v.units = make([]uint32, total)
	}
	units, unit := v.units[:total], uint32(0)
	for _, s := range v.batch {
		start := uint32(0)
		for _, end := range s.ends[class] {
			for _, t := range s.trigrams[class][start:end] {
				units[v.ends[t]] = unit
				v.ends[t]++
			}
			start, unit = end, unit+1
		}
	}
	v.units = units
}
