//go:build !unix

package claude

import (
	"os"

	"clew/reader/disk"
)

func openFolder(path string) (*os.File, error) { return disk.Open(path) }
