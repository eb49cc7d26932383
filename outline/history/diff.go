package history

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"clew/reader"
	"clew/reader/catalog"
	"clew/thread"
	"clew/thread/patch"
)

// A Change is what one session did to one file, from before its first edit to after its last.
type Change struct {
	Path      string
	OldPath   string // if it was moved
	Created   bool   // it was written with no record that it existed before
	Deleted   bool
	Addresses []thread.Address // of the calls that changed it
	// Patches are numbered hunks that apply in turn. There is one where the whole texts are known,
	// and else one for each edit.
	Patches []string
	// Fragments replace Patches where line numbers are not known: each edit, as it was recorded.
	Fragments []string
	Doubts    []Doubt
}

// Exact reports whether the records determine the change, byte for byte.
func (c *Change) Exact() bool { return len(c.Doubts) == 0 }

// Counts returns how many lines the change adds and removes.
func (c *Change) Counts() (added, removed int) {
	for _, hunks := range slices.Concat(c.Patches, c.Fragments) {
		added += strings.Count("\n"+hunks, "\n+")
		removed += strings.Count("\n"+hunks, "\n-")
	}
	return added, removed
}

// Diff returns a session's changes in order of path, its subagents' among them, or with a subagent
// only that one's. A query with paths keeps only those files. They are masked if the catalog redacts.
func Diff(ctx context.Context, stores *catalog.Catalog, f *catalog.Session, only *thread.Subagent, q Query) ([]Change, error) {
	steps, err := changingSteps(ctx, f, only, q)
	if err != nil {
		return nil, err
	}
	files := map[string]*trackedFile{}
	var all []*trackedFile
	for i := range steps {
		s := &steps[i]
		if s.cause == causeCommand {
			judgeForAll(s, files, stores)
			continue
		}
		key := thread.PathKey(s.Path)
		if files[key] == nil {
			files[key] = &trackedFile{Change: Change{Path: s.Path}, target: newTargetFile(s.Path)}
			all = append(all, files[key])
		}
		file := files[key]
		file.take(s)
		if s.MovedTo != "" {
			delete(files, key)
			files[thread.PathKey(s.MovedTo)] = file
		}
	}
	var changes []Change
	for _, file := range all {
		wanted := len(q.Paths) == 0 || q.covers(file.Path) || q.covers(file.OldPath)
		if change, changed := file.finish(stores.Mask); changed && wanted {
			changes = append(changes, change)
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, ctx.Err()
}

// changingSteps returns in order the commands of a session, and its operations on the files that it changed.
func changingSteps(ctx context.Context, f *catalog.Session, only *thread.Subagent, q Query) (steps []step, err error) {
	ops, err := OfSession(ctx, f, only, Ops{thread.OpWrite, thread.OpEdit, thread.OpDelete}, q.Warn)
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	for _, op := range ops {
		if len(q.Paths) == 0 || op.MovedTo != "" || q.covers(op.Path) {
			changed[thread.PathKey(op.Path)] = true
		}
	}
	keep := func(op *thread.FileOp) bool { return op.MovedTo != "" || changed[thread.PathKey(op.Path)] }
	threads := []*thread.Subagent{only}
	if only == nil {
		threads = f.Threads(ctx)
	}
	for _, subagent := range threads {
		c, err := f.OpenUnmasked(ctx, subagent, reader.Options{})
		if err != nil {
			continue // OfSession has reported it
		}
		damaged := isDamaged(c.Warnings) || slices.ContainsFunc(c.Entries, func(e thread.Entry) bool { return e.Gap })
		wanted := func(e *thread.Entry) bool { return mayTouch(e) || isShellLine(e.Kind, e.Name) }
		_ = eachCall(ctx, c, thread.FileContent, wanted, func(e *thread.Event, when moment) {
			for _, op := range operationsOf(c, e, when, keep) {
				steps = append(steps, step{Operation: op, damaged: damaged})
			}
			if command := commandOf(e); command != "" {
				ran := Operation{Address: c.Address(e.Ref), when: when}
				steps = append(steps, step{Operation: ran, cause: causeCommand, command: command})
			}
		})
		c.Close()
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.when.at, b.when.at) })
	return steps, nil
}

// judgeForAll applies a command to each file that it may have changed.
func judgeForAll(ran *step, files map[string]*trackedFile, stores *catalog.Catalog) {
	script, quoted := parseScript(ran.command), ""
	for _, file := range files {
		if effect := file.target.judge(script, true); effect > opaque {
			if quoted == "" {
				quoted = quoteCommand(stores.Mask(ran.command))
			}
			file.now.take(&step{Operation: ran.Operation, cause: causeCommand, command: quoted, effect: effect})
			file.commanded = true
		}
	}
}

// A trackedFile follows one file through a session.
type trackedFile struct {
	Change
	target    targetFile
	base, now state
	existed   bool // it was read before it was first changed
	commanded bool // a command may have changed it since it was last seen whole
	edits     []*step
	end       state // after the last step that is the session's doing
}

func (t *trackedFile) take(s *step) {
	if !s.changes() {
		t.existed = t.existed || len(t.edits) == 0
		t.now.take(s)
		if t.commanded && len(t.now.doubts) == 0 && t.now.known {
			t.end, t.commanded = t.now, false // the read shows what the command left
		}
		return
	}
	if s.Before != nil {
		t.now.saw(s, *s.Before)
	}
	if len(t.edits) == 0 {
		t.begin(s)
	} else if t.end.known && len(t.end.doubts) == 0 && t.now.text != t.end.text && !t.commanded {
		t.note(s, "something that the session did not record changed it before this, and the diff includes that")
	}
	if s.Abandoned {
		t.note(s, "this turn was rewound, and whether the client undid the change was not recorded")
	}
	if s.damaged {
		t.note(s, "the transcript has damaged or missing records, which may have changed it")
	}
	t.now.take(s)
	t.commanded = t.commanded && len(t.now.doubts) > 0
	t.end, t.edits, t.Deleted = t.now, append(t.edits, s), s.Op == thread.OpDelete
	t.Addresses = append(t.Addresses, s.Address)
	if s.MovedTo != "" {
		t.OldPath, t.Path, t.target = cmp.Or(t.OldPath, t.Path), s.MovedTo, newTargetFile(s.MovedTo)
	}
}

// begin takes the text that the first change starts from.
func (t *trackedFile) begin(s *step) {
	creates := s.Op == thread.OpWrite || len(s.Replacements) > 0 && s.Replacements[0].Old == ""
	t.base, t.commanded = t.now, false
	t.Created = creates && (t.now.gone != "" || !t.existed && t.now.text == "")
	if t.Created {
		t.base.wrote("")
	}
}

// note adds a doubt that no later record of the whole text removes.
func (t *trackedFile) note(s *step, reason string) {
	if !slices.ContainsFunc(t.Doubts, func(d Doubt) bool { return d.Reason == reason }) {
		t.Doubts = append(t.Doubts, Doubt{s.Address, reason})
	}
}

func (t *trackedFile) finish(mask func(string) string) (change Change, changed bool) {
	if len(t.edits) == 0 || t.Created && t.Deleted {
		return Change{}, false
	}
	end := t.end
	if t.commanded {
		end.doubts, end.gone = t.now.doubts, t.now.gone
	}
	if t.Deleted {
		end.wrote("")
	}
	if last := t.edits[len(t.edits)-1]; end.gone != "" && !strings.HasPrefix(end.gone, "was moved") {
		t.note(last, "it "+end.gone)
	}
	masked := func(text string) string {
		safe := mask(text)
		if safe != text {
			t.note(t.edits[0], "credentials in it are masked; --no-redact shows them")
		}
		return safe
	}
	if t.base.known && len(t.base.doubts) == 0 && end.known && end.fromLine == 0 {
		t.Doubts = append(t.Doubts, end.doubts...)
		if hunks := patch.Hunks(masked(t.base.text), masked(end.text)); hunks != "" {
			t.Patches = []string{hunks}
		}
		return t.Change, t.Patches != nil || t.Created || t.Deleted || t.OldPath != "" || !t.Exact()
	}
	for _, s := range t.edits {
		s.FileOp = s.Rewritten(masked)
	}
	t.giveEdits(end)
	return t.Change, true
}

// giveEdits gives each edit alone, for a file whose whole text is not known.
func (t *trackedFile) giveEdits(end state) {
	for _, s := range t.edits {
		if s.Unconfirmed {
			t.note(s, "the call has no recorded result, so it may not have taken place")
		}
	}
	for _, doubt := range end.doubts {
		if strings.HasPrefix(doubt.Reason, commandDoubt) {
			t.Doubts = append(t.Doubts, doubt)
		}
	}
	unnumbered := slices.IndexFunc(t.edits, func(s *step) bool { return s.MovedTo != "" || !patch.IsNumbered(s.Hunks) })
	if unnumbered < 0 {
		for _, s := range t.edits {
			t.Patches = append(t.Patches, strings.TrimSuffix(s.Hunks, "\n")+"\n")
		}
		return
	}
	t.note(t.edits[unnumbered], "its whole text before this was not recorded, so each edit is given alone, without line numbers")
	for _, s := range t.edits {
		var fragment strings.Builder
		for i, line := range append([]string{"@@"}, patch.Lines(s.FileOp)...) {
			if isHeader := strings.HasPrefix(line, "@@"); !isHeader {
				fragment.WriteString(line + "\n")
			} else if i != 1 {
				fragment.WriteString("@@ " + s.causeName() + " at " + s.Address.String() + " @@\n")
			}
		}
		t.Fragments = append(t.Fragments, fragment.String())
	}
}
