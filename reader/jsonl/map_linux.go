package jsonl

import "golang.org/x/sys/unix"

// mapWhole returns the bytes of a plain file, valid until unmap, or nil if they cannot be mapped.
func (f *File) mapWhole() []byte {
	if int64(int(f.Size)) != f.Size {
		return nil
	}
	content, _ := unix.Mmap(f.disk.(*descriptor).fd, 0, int(f.Size), unix.PROT_READ, unix.MAP_SHARED)
	return content
}

// Neither call can fail on what mapWhole returned.

func unmap(content []byte) { _ = unix.Munmap(content) }

// dropPages takes some mapped bytes out of the process's memory. They can be read again.
func dropPages(content []byte, from, to int) {
	_ = unix.Madvise(content[from&^(unix.Getpagesize()-1):to], unix.MADV_DONTNEED)
}
