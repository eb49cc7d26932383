package reader

// A Stamp tells whether a file has changed. That of a missing file is zero.
type Stamp struct {
	Inode             uint64
	Size              int64
	Modified, Changed int64 // in Unix nanoseconds; no program can set Changed back
}
