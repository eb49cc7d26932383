package parents

import "golang.org/x/sys/unix"

// inspect returns the arguments along with the environment, which follows them.
func inspect(id int) (parent int, environment []byte, err error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", id)
	if err != nil {
		return 0, nil, err
	}
	environment, err = unix.SysctlRaw("kern.procargs2", id)
	return int(info.Eproc.Ppid), environment, err
}
