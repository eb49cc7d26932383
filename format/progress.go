package format

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	progressInterval = 100 * time.Millisecond
	progressCells    = 24
)

// A Progress is a bar on a terminal, first drawn once the work has taken a moment. It is safe for
// concurrent use, and a nil one does nothing.
type Progress struct {
	terminal io.Writer
	label    string

	mutex sync.Mutex
	last  time.Time
	drawn bool
}

// NewProgress returns a bar that has not been drawn yet.
func NewProgress(terminal io.Writer, label string) *Progress {
	return &Progress{terminal: terminal, label: label, last: time.Now()}
}

// Update says how much of the work is done, in any unit.
func (p *Progress) Update(done, total int64) {
	if p == nil || total <= 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Since(p.last) < progressInterval {
		return
	}
	p.last, p.drawn = time.Now(), true
	share := min(max(float64(done)/float64(total), 0), 1)
	filled := int(share * progressCells)
	fmt.Fprintf(p.terminal, "\r%s %s%s %3.0f%%", p.label, strings.Repeat("█", filled), strings.Repeat("░", progressCells-filled), 100*share)
}

// Clear removes the bar, before anything else is printed.
func (p *Progress) Clear() {
	if p == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.drawn {
		fmt.Fprint(p.terminal, "\r\x1b[K")
	}
	p.drawn = false
}
