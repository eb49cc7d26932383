package format

import (
	"clew/reader/archive"

	"clew/thread"
)

// Archived prints what `clew archive` did.
func (p *Printer) Archived(path string, s archive.Summary) {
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
		}{path, s.Added, s.Updated, s.Unchanged, s.Kept, s.Skipped, s.Files, s.Bytes, s.Stored}, "")
		return
	}
	p.Printf("path      %s\nsessions  %d added, %d updated, %d unchanged\n", Line(path), s.Added, s.Updated, s.Unchanged)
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

// Unpacked prints the files that `clew archive --unpack` wrote.
func (p *Printer) Unpacked(hexID string, paths []string) {
	if p.Format != Text {
		p.Object(struct {
			HexID string   `json:"hexId"`
			Paths []string `json:"paths"`
		}{hexID, paths}, "")
		return
	}
	for _, path := range paths {
		p.Print(Line(path) + "\n")
	}
}

// ArchiveRemoved prints what `clew archive --remove` did.
func (p *Printer) ArchiveRemoved(hexID string, freed int64) {
	if p.Format != Text {
		p.Object(struct {
			HexID string `json:"hexId"`
			Freed int64  `json:"freed"`
		}{hexID, freed}, "")
		return
	}
	p.Printf("Removed %s from the archive, which frees %s.\n", hexID, Size(freed))
}
