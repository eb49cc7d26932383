//go:build !unix

package claude

import "os"

func openFolder(path string) (*os.File, error) { return os.Open(path) }
