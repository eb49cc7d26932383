package format

import (
	"strings"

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
		p.Printf("skipped   %s in a shared file, or in a database that only a manifest describes\n", thread.Plural(s.Skipped, "session"))
	}
	if s.Files > 0 {
		p.Printf("written   %s, %s packed into %s\n", thread.Plural(s.Files, "file"), Size(s.Bytes), Size(s.Stored))
	}
}

// ArchiveVerified is what `clew archive --verify` found.
type ArchiveVerified struct {
	Path string
	archive.Verdict
}

// Print implements Result.
func (v ArchiveVerified) Print(p *Printer) {
	if p.Format != Text {
		p.Object(struct {
			Path     string           `json:"path"`
			Sessions int              `json:"sessions"`
			Files    int              `json:"files"`
			Mended   []archive.Damage `json:"mended"`
			Damaged  []archive.Damage `json:"damaged"`
		}{v.Path, v.Sessions, v.Files, append([]archive.Damage{}, v.Mended...), append([]archive.Damage{}, v.Damaged...)}, "")
		return
	}
	p.Printf("path      %s\nchecked   %s of %s: %d mended, %d damaged\n", Line(v.Path),
		thread.Plural(v.Files, "file"), thread.Plural(v.Sessions, "session"), len(v.Mended), len(v.Damaged))
	for _, d := range v.Mended {
		p.Printf("mended    %s  %s\n", Line(d.HexID), Line(d.Path))
	}
	for _, d := range v.Damaged {
		p.Printf("damaged   %s  %s\n", Line(d.HexID), Line(d.Path))
	}
}

// Steps returns commands as one line for a POSIX shell, which stops at the first that fails.
func Steps(steps []archive.Step) string {
	commands := make([]string, len(steps))
	for i, step := range steps {
		commands[i] = Command(step.Args...)
		if step.Input != "" {
			commands[i] += " < " + Quote(step.Input)
		}
	}
	return strings.Join(commands, " && ")
}

// Unpacked is the files that `clew archive --unpack` wrote.
type Unpacked struct {
	HexID   string   `json:"hexId"`
	Paths   []string `json:"paths"`
	PutBack string   `json:"putBack"` // text output leaves it to a note, so that each line is a path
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
