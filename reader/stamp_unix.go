//go:build unix

package reader

import (
	"os"

	"golang.org/x/sys/unix"
)

// StampOf returns the stamp of a file, or with zero why there is none.
func StampOf(path string) (Stamp, error) { return stampAt(unix.AT_FDCWD, path) }

// StampIn is StampOf for a file in an open folder. It spares the kernel the walk to the folder,
// which is most of the cost.
func StampIn(dir *os.File, name string) (Stamp, error) { return stampAt(int(dir.Fd()), name) }

func stampAt(dir int, path string) (Stamp, error) {
	var stat unix.Stat_t
	err := error(unix.EINTR)
	for err == unix.EINTR {
		err = unix.Fstatat(dir, path, &stat, 0)
	}
	if err != nil {
		return Stamp{}, err
	}
	return Stamp{Inode: stat.Ino, Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}, nil
}
