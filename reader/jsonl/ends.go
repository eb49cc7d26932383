package jsonl

import "bytes"

// ReadEnds fills head and tail with the first and the last bytes of a file that was just listed with
// that size, in half the system calls that a File would make. head may be empty. It reports
// false, and the caller must Open the file, unless it is longer than both and ends as plain records do.
func ReadEnds(path string, size int64, head, tail []byte) bool {
	if size <= int64(max(len(head), len(tail))) {
		return false
	}
	disk, err := openUnchecked(path)
	if err != nil {
		return false
	}
	defer disk.Close()
	if _, err := disk.ReadAt(tail, size-int64(len(tail))); err != nil || !bytes.HasSuffix(tail, []byte("}\n")) {
		return false
	}
	_, err = disk.ReadAt(head, 0)
	return err == nil && codecFor(head) == nil
}
