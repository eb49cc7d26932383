//go:build !windows

package launch

import "syscall"

// longestArgument is Linux's limit on one argument, with its final NUL.
const longestArgument = 128 << 10

func become(program string, args, environment []string) error {
	return syscall.Exec(program, args, environment)
}
