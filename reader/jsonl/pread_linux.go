package jsonl

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// pread first takes what is in the page cache, unseen by the scheduler. That would take a copy of this
// length for a blocked call, and keep waking to hand its processor to another thread.
func pread(fd int, p []byte, offset int64) (int, error) {
	if len(p) <= bufferSize {
		vector := unix.Iovec{Base: unsafe.SliceData(p)}
		vector.SetLen(len(p))
		n, _, errno := unix.RawSyscall6(unix.SYS_PREADV2, uintptr(fd), uintptr(unsafe.Pointer(&vector)), 1,
			uintptr(offset), uintptr(offset>>32), unix.RWF_NOWAIT)
		if errno == 0 && n > 0 {
			return int(n), nil
		}
	}
	return unix.Pread(fd, p, offset)
}
