package cache

import (
	"maps"
	"slices"
	"time"

	"clew/reader/wire"
	"clew/thread"
)

// A summary is what is known of one thread without loading an event of it.
type summary struct {
	events   int
	warnings []thread.Warning
	unknown  thread.Counts
	entries  blob
	usage    blob
}

func (r *region) addSummary(t *thread.Thread) summary {
	return summary{t.Len(), t.Warnings, t.Unknown, r.add(encodeEntries(t.Entries)), r.add(encodeUsage(t.Usage))}
}

func (s *summary) write(w *wire.Writer) {
	w.Int(s.events)
	w.Int(len(s.warnings))
	for _, warning := range s.warnings {
		w.Text(warning.Code)
		w.Text(warning.Path)
		w.Text(warning.Message)
		w.Int(warning.Count)
	}
	w.Int(len(s.unknown))
	for _, name := range slices.Sorted(maps.Keys(s.unknown)) {
		w.Text(name)
		w.Int(s.unknown[name])
	}
	s.entries.write(w)
	s.usage.write(w)
}

func readSummary(r *wire.Reader) summary {
	s := summary{events: r.Int()}
	for range r.Count() {
		s.warnings = append(s.warnings, thread.Warning{Code: r.Text(), Path: r.Text(), Message: r.Text(), Count: r.Int()})
	}
	for range r.Count() {
		name := r.Text()
		s.unknown.Add(name)
		s.unknown[name] = r.Int()
	}
	s.entries, s.usage = readBlob(r), readBlob(r)
	return s
}

// thread returns a summary as a thread that has yet to be given a loader.
func (f *file) thread(r *row, s *summary, withUsage bool) (*thread.Thread, error) {
	t := &thread.Thread{Warnings: s.warnings, Unknown: s.unknown}
	data, err := f.readIn(r, s.entries)
	if err != nil {
		return nil, err
	}
	t.Entries, err = decodeEntries(data, s.events)
	if err != nil || !withUsage {
		return t, err
	}
	data, err = f.readIn(r, s.usage)
	if err != nil {
		return nil, err
	}
	t.Usage, err = decodeUsage(data)
	return t, err
}

// encodeEntries writes the few entries that differ in more than their time, and then for each
// event which of those it is and when it was.
func encodeEntries(entries []thread.Entry) []byte {
	var shapes, events wire.Writer
	indexes := map[thread.Entry]int{}
	var before int64
	for _, e := range entries {
		shape := e
		shape.UnixMilli = 0
		index, known := indexes[shape]
		if !known {
			index = len(indexes)
			indexes[shape] = index
			shapes.Text(e.Name)
			for _, n := range [...]int{int(e.Kind), int(e.Role), int(e.Action)} {
				shapes.Int(n)
			}
			for _, holds := range [...]bool{e.Abandoned, e.SideBranch, e.Gap, e.MayFail, e.SurelyFails} {
				shapes.Bool(holds)
			}
		}
		events.Int(index)
		events.Int64(e.UnixMilli - before)
		before = e.UnixMilli
	}
	var w wire.Writer
	w.Int(len(indexes))
	return append(append(w, shapes...), events...)
}

func decodeEntries(data []byte, events int) ([]thread.Entry, error) {
	r := wire.Read(data)
	shapes := make([]thread.Entry, r.Below(len(data)))
	for i := range shapes {
		shapes[i] = thread.Entry{
			Name: r.Text(), Kind: thread.Kind(r.Int()), Role: thread.Role(r.Int()), Action: thread.Action(r.Int()),
			Abandoned: r.Bool(), SideBranch: r.Bool(), Gap: r.Bool(), MayFail: r.Bool(), SurelyFails: r.Bool(),
		}
	}
	if events < 0 || events > len(data) || events > 0 && len(shapes) == 0 {
		return nil, errDamaged
	}
	entries := make([]thread.Entry, events)
	var unixMilli int64
	for i := range entries {
		entries[i] = shapes[r.Below(len(shapes))]
		unixMilli += r.Int64()
		entries[i].UnixMilli = unixMilli
	}
	return entries, damageIn(&r, nil)
}

// encodeUsage writes the keys as one string, which decoding then only cuts. Times are kept to the millisecond.
func encodeUsage(all []thread.Usage) []byte {
	var keys []byte
	var rest wire.Writer
	var model string
	var before int64
	for _, u := range all {
		keys = append(keys, u.Key...)
		rest.Int(len(u.Key))
		rest.Bool(u.Model != model)
		if u.Model != model {
			rest.Text(u.Model)
		}
		rest.Int64(u.Time.UnixMilli() - before)
		for _, n := range [...]int64{u.Input, u.Output, u.CacheRead, u.CacheWrite} {
			rest.Int64(n)
		}
		rest.Float(u.Cost)
		model, before = u.Model, u.Time.UnixMilli()
	}
	var w wire.Writer
	w.Int(len(all))
	w.Bytes(keys)
	return append(w, rest...)
}

func decodeUsage(data []byte) ([]thread.Usage, error) {
	r := wire.Read(data)
	all := make([]thread.Usage, r.Below(len(data)))
	keys := r.Text()
	var model string
	var unixMilli int64
	for i := range all {
		length := r.Below(len(keys) + 1)
		if r.Bool() {
			model = r.Text()
		}
		unixMilli += r.Int64()
		all[i] = thread.Usage{
			Key: keys[:length], Model: model, Time: time.UnixMilli(unixMilli).UTC(),
			Input: r.Int64(), Output: r.Int64(), CacheRead: r.Int64(), CacheWrite: r.Int64(), Cost: r.Float(),
		}
		keys = keys[length:]
	}
	return all, damageIn(&r, nil)
}
