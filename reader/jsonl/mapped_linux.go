package jsonl

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const canMap = true

// mapIfCached maps the bytes from an offset to end. It returns nil if that fails, or if those up to
// wanted seem not to be in memory: reading fetches them from a disk faster than faults do.
func (f *File) mapIfCached(offset, wanted, end int64) (text []byte, unmap func()) {
	disk, isPlain := f.disk.(*descriptor)
	if !isPlain {
		return nil, nil
	}
	pageStart := func(at int64) int64 { return at &^ int64(os.Getpagesize()-1) }
	base := pageStart(offset)
	pages, err := unix.Mmap(disk.fd, base, int(end-base), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, nil
	}
	unmap = func() { _ = unix.Munmap(pages) }
	var resident byte
	middle := &pages[pageStart((wanted-base)/2)]
	_, _, errno := unix.RawSyscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(middle)), 1, uintptr(unsafe.Pointer(&resident)))
	if errno != 0 || resident&1 == 0 {
		unmap()
		return nil, nil
	}
	return pages[offset-base:], unmap
}
