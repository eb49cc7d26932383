package format

import (
	"clew/reader/archive"
	"clew/thread"
)

// Archived is what `clew archive` did.
type Archived struct {
	Path string
	archive.Summary
}

// Print implements Result.
func (s Archived) Print(p *Printer) {
	if p.Format != Text {
		p.Object(struct {
			Path      string `json:"path"`
			Added     int    `json:"added"`
			Updated   int    `json:"updated"`
			Unchanged int    `json:"unchanged"`
			Kept      int    `json:"kept"`
			Skipped   int    `json:"skipped"`
			Files     int    `json:"files"`
			Bytes     int64  `json:"bytes"`
			Stored    int64  `json:"stored"`
		}{s.Path, s.Added, s.Updated, s.Unchanged, s.Kept, s.Skipped, s.Files, s.Bytes, s.Stored}, "")
		return
	}
	p.Printf("path      %s\nsessions  %d added, %d updated, %d unchanged\n", Line(s.Path), s.Added, s.Updated, s.Unchanged)
	if s.Kept > 0 {
		p.Printf("kept      %s whose copy is better than the original\n", thread.Plural(s.Kept, "session"))
	}
	if s.Skipped > 0 {
		p.Printf("skipped   %s in a database or shared file\n", thread.Plural(s.Skipped, "session"))
	}
	if s.Files > 0 {
		p.Printf("written   %s, %s packed into %s\n", thread.Plural(s.Files, "file"), Size(s.Bytes), Size(s.Stored))
	}
}

// Unpacked is the files that `clew archive --unpack` wrote.
type Unpacked struct {
	HexID string   `json:"hexId"`
	Paths []string `json:"paths"`
}

// Print implements Result.
func (u Unpacked) Print(p *Printer) {
	if p.Format != Text {
		p.Object(u, "")
		return
	}
	for _, path := range u.Paths {
		p.Print(Line(path) + "\n")
	}
}

// ArchiveRemoved is what `clew archive --remove` did.
type ArchiveRemoved struct {
	HexID string `json:"hexId"`
	Freed int64  `json:"freed"`
}

// Print implements Result.
func (r ArchiveRemoved) Print(p *Printer) {
	if p.Format != Text {
		p.Object(r, "")
		return
	}
	p.Printf("Removed %s from the archive, which frees %s.\n", r.HexID, Size(r.Freed))
}
