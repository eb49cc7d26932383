package sqlite

import "time"

// A clientCatcher serves a Read beside a client that opens the database, commits and closes it again,
// more often than an immutable read takes. Such a client can be joined only while its -wal is there.
// The zero value is ready for use.
type clientCatcher struct{ unpin func() }

// await pauses between two attempts, but no longer than until a client opens the database. Where it
// can, it holds a reader's lock from then on, under which a client that closes leaves its -wal.
func (c *clientCatcher) await(path string, pause time.Duration) {
	const step = 200 * time.Microsecond
	found, err := statFiles(path)
	if err != nil || found.shared() || !isInWALMode(found.path) {
		time.Sleep(pause)
		return
	}
	for end := time.Now().Add(pause); time.Now().Before(end); time.Sleep(step) {
		if c.unpin == nil {
			c.unpin, _ = pin(found.path) // it is refused while the client closes
		}
		if now, err := statFiles(path); err != nil || now.shared() {
			return
		}
	}
}

func (c *clientCatcher) release() {
	if c.unpin != nil {
		c.unpin()
	}
}

// isInWALMode matters since in the other mode a reader's lock keeps a writer from committing.
func isInWALMode(path string) bool {
	d, err := openDescriptor(path)
	if err != nil {
		return false
	}
	defer d.release()
	header, _ := d.header()
	return len(header) > versionOffset && header[versionOffset] == 2
}
