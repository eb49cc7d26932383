//go:build unix

package cache

import "golang.org/x/sys/unix"

func stampOf(path string) stamp {
	var stat unix.Stat_t
	err := error(unix.EINTR)
	for err == unix.EINTR {
		err = unix.Stat(path, &stat)
	}
	if err != nil {
		return stamp{}
	}
	return stamp{inode: stat.Ino, size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano()}
}
