package cache

import (
	"os"
	"slices"
	"testing"
)

// Whatever is written over the file, or cut off it, a search gives what it gives without the cache.
func FuzzFile(f *testing.F) {
	f.Add(uint32(0), []byte("clew"), false)
	f.Add(uint32(headerSize), []byte{0xff, 0xff, 0xff, 0xff}, true)
	w := newWorld(f, 3)
	w.remove(w.logs[0])
	a := ask{text: w.said[len(w.said)-1]}
	w.agrees(a, asItIs, nil)
	sound := w.file()
	f.Fuzz(func(t *testing.T, offset uint32, patch []byte, cut bool) {
		w.TB, w.troubles = t, nil
		content := slices.Clone(sound)
		at := int(offset % uint32(len(content)))
		if end := at + copy(content[at:], patch); cut {
			content = content[:end]
		}
		w.check(os.WriteFile(w.path(), content, 0o600))
		if w.agrees(a, asItIs, nil) != 1 {
			t.Error("the word is not there once")
		}
	})
}
