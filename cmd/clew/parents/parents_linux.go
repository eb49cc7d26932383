package parents

import (
	"bytes"
	"fmt"
	"os"
)

func inspect(id int) (parent int, environment []byte, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	if err != nil {
		return 0, nil, err
	}
	// The program's name, in brackets, may hold anything. The state and the parent follow it.
	var state string
	if _, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent); err != nil {
		return 0, nil, err
	}
	environment, err = os.ReadFile(fmt.Sprintf("/proc/%d/environ", id))
	return parent, environment, err
}
