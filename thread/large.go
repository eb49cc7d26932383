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
