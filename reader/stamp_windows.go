package reader

import (
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"

	"clew/reader/disk"
)

// StampOf returns the stamp of a file, or with zero why there is none. It opens the file, since
// only a handle tells its identity and when it last changed.
func StampOf(path string) (Stamp, error) {
	f, err := disk.Open(path)
	if err != nil {
		return Stamp{}, err
	}
	defer f.Close()
	var info windows.ByHandleFileInformation
	handle := windows.Handle(f.Fd())
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return Stamp{}, err
	}
	written := info.LastWriteTime.Nanoseconds()
	s := Stamp{
		Inode: uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow), Size: int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		Modified: written, Changed: written,
	}
	var basic struct {
		created, accessed, written, changed windows.Filetime
		attributes                          uint64
	}
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err == nil && basic.changed != (windows.Filetime{}) { // FAT has none
		s.Changed = basic.changed.Nanoseconds()
	}
	return s, nil
}

// StampIn is StampOf for a file in an open folder.
func StampIn(dir *os.File, name string) (Stamp, error) {
	return StampOf(filepath.Join(dir.Name(), name))
}
