//go:build unix

package claude

import (
	"os"

	"golang.org/x/sys/unix"
)

// openFolder fails at once on what is no folder, where os.Open would wait on a named pipe.
func openFolder(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0)
}
