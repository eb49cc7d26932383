package thread

import (
	"runtime/debug"
	"strings"
)

// Large is the size from which a second copy of a text matters to a command's memory.
const Large = 16 << 20

// MakeRoom is called before a copy of a text is allocated. For a large one it first frees the copies that are no longer
// in use, which the collector would do only after the allocation.
func MakeRoom(size int) {
	if size >= Large {
		debug.FreeOSMemory()
	}
}

// Concat returns the parts that write gives, in one allocation. It calls write twice, first to measure them.
func Concat(write func(add func(part string))) string {
	size := 0
	write(func(part string) { size += len(part) })
	MakeRoom(size)
	var out strings.Builder
	out.Grow(size)
	write(func(part string) { out.WriteString(part) })
	return out.String()
}

// endLength is how much of each end of a text Ends keeps.
const endLength = 256 << 10

// Ends returns a copy of a text that is kept only for its start or its end. A long one loses its middle.
func Ends(text string) string {
	if len(text) <= 2*endLength {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:endLength]+"\n"+text[len(text)-endLength:], "")
}

// IsLarge reports whether the event's text or result is Large. A Loader keeps no record of such an event for later.
func (e *Event) IsLarge() bool {
	return len(e.Text) >= Large || e.Tool != nil && e.Tool.Result != nil && len(e.Tool.Result.Text) >= Large
}
