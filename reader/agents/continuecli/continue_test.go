package continuecli

import (
	"testing"

	"clew/reader/readertest"
)

const home, sessions = "testdata/home", ".continue/sessions/"

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home, sessions+"press.json", sessions+"type.json", sessions+indexName)
}

func TestThreads(t *testing.T) {
	press := readertest.OpenThread(t, New(), home, "press", "")
	readertest.Expect(t, press,
		"user: Why is the page blank? | extra attachment: ink=0 | Read read:press.ini -> ok: Content of press.ini:\nink=0",
		"Bash `make proof` -> exit 2: roller says Error (exit code 7)",
		"Write write:press.ini -> denied: Permission denied by user | Bash `make ink` | assistant: The ink ran out.")
	readertest.Same(t, *readertest.Events(t, press)[2].Tool.Files[0].Content, "ink=0")
	// The first is what the running total has beyond the replies.
	readertest.Same(t, readertest.Tokens(press), []string{" 50 4 0 0 $0.50", "small-1 100 10 50 0 $0.25"})

	compacted := readertest.OpenThread(t, New(), home, "type", "")
	readertest.Expect(t, compacted,
		"compaction: The capitals are sorted. | user: Now the digits. | thinking: Ten boxes.",
		"assistant: Sorted. | compaction: All type is sorted.")
	readertest.Same(t, len(compacted.Usage), 0)
}

func TestListing(t *testing.T) {
	all := readertest.Listed(t, New(), home)
	readertest.Same(t, len(all), 2)
	readertest.Same(t, readertest.Facts(all["press"]), "Why is the page blank? | /srv/print shop |  | small-1 | ")
	readertest.Same(t, readertest.Facts(all["type"]), "Sorting the type | /srv/print shop |  |  | ")
	readertest.Same(t, all["press"].Created.UnixMilli(), 1767000000000)
}
