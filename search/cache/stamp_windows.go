package cache

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// stampOf opens the file, since only a handle tells its identity and when it last changed.
func stampOf(path string) stamp {
	f, err := os.Open(path)
	if err != nil {
		return stamp{}
	}
	defer f.Close()
	var info windows.ByHandleFileInformation
	var basic struct {
		created, accessed, written, changed windows.Filetime
		attributes                          uint64
	}
	handle := windows.Handle(f.Fd())
	if windows.GetFileInformationByHandle(handle, &info) != nil ||
		windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic))) != nil {
		return stamp{}
	}
	written := basic.written.Nanoseconds()
	s := stamp{
		inode: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow), size: int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		modified: written, changed: written,
	}
	if basic.changed != (windows.Filetime{}) { // FAT has none
		s.changed = basic.changed.Nanoseconds()
	}
	return s
}
