//go:build unix

package claude

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// openFolder fails at once on what is no folder, where os.Open would wait on a named pipe.
func openFolder(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0)
}

// statIn spares the kernel the walk to the folder, which is most of the cost of os.Stat.
func statIn(dir *os.File, name string) (size int64, modified time.Time, err error) {
	var stat unix.Stat_t
	for err = unix.EINTR; err == unix.EINTR; {
		err = unix.Fstatat(int(dir.Fd()), name, &stat, 0)
	}
	return stat.Size, time.Unix(stat.Mtim.Unix()), err
}
