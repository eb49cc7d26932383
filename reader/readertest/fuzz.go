package readertest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"clew/reader"
	"clew/thread"
)

// Fuzz reads a copy of home in which one of the given files, named relative to it, has been
// replaced by the fuzzer's bytes. The files are the seeds. Whatever they hold, the source must
// not panic, and the threads that it opens must load and agree with their entries.
func Fuzz(f *testing.F, source reader.Source, home string, files ...string) {
	originals := make([][]byte, len(files))
	for i, name := range files {
		var err error
		originals[i], err = os.ReadFile(filepath.Join(home, name))
		Must(f, err)
		f.Add(uint8(i), originals[i])
		f.Add(uint8(i), originals[i][:len(originals[i])/2])
	}
	copied := f.TempDir()
	Must(f, os.CopyFS(copied, os.DirFS(home)))
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		i := int(which) % len(files)
		path := filepath.Join(copied, files[i])
		Must(t, os.WriteFile(path, content, 0o600))
		defer func() { Must(t, os.WriteFile(path, originals[i], 0o600)) }()

		// The handles are used directly, since the catalog would turn a panic into an error.
		handles, _ := source.Detect(t.Context(), path)
		for _, handle := range append(handles, handlesIn(t, source, copied)...) {
			readAll(t, handle)
		}
	})
}

// FuzzRows is Fuzz for a home that has databases. store puts the fuzzer's bytes in the row that
// which chooses, and the seeds are what those rows usually hold.
func FuzzRows(f *testing.F, source reader.Source, home string, store func(t *testing.T, which int, content string), seeds ...string) {
	for i, seed := range seeds {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		i := int(which) % len(seeds)
		store(t, i, content)
		defer store(t, i, seeds[i])
		for _, handle := range handlesIn(t, source, home) {
			readAll(t, handle)
		}
	})
}

func handlesIn(t *testing.T, source reader.Source, home string) (handles []reader.Handle) {
	for _, root := range source.Roots(reader.Env{Home: home, OS: "linux"}) {
		if _, err := os.Stat(root); err == nil {
			handles = append(handles, source.Find(t.Context(), root, reader.Ignore)...)
		}
	}
	return handles
}

func readAll(t *testing.T, handle reader.Handle) {
	if _, err := handle.Describe(t.Context()); errors.Is(err, reader.ErrNoSession) {
		return
	}
	check := func(th *thread.Thread, err error) {
		if err != nil {
			return
		}
		defer th.Close()
		for i, event := range Events(t, th) {
			conformEvent(t, &event, th.Entries[i])
		}
		if runner, ok := handle.(reader.WorkflowRunner); ok {
			_, _ = runner.Runs(t.Context(), th, reader.Ignore)
		}
	}
	handle.Files(t.Context(), reader.Scope{Subagents: true, Spilled: true, Sidecars: true})
	check(handle.Open(t.Context(), reader.Options{Usage: true}))
	if spawner, ok := handle.(reader.Spawner); ok {
		for _, agent := range spawner.Subagents(t.Context(), reader.Ignore) {
			check(spawner.OpenSubagent(t.Context(), agent, reader.Options{}))
		}
	}
}
