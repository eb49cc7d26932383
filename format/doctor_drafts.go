package format

import (
	"cmp"
	"strings"

	"clew/reader/manifest"
	"clew/thread"
)

type draftJSON struct {
	Root     string             `json:"root"`
	Sessions int                `json:"sessions"`
	Manifest *manifest.Manifest `json:"manifest"`
}

type writtenJSON struct {
	Written string `json:"written,omitempty"`
}

// Drafts is the stores that sniffing found.
type Drafts struct {
	Drafts  []manifest.Draft
	Written string // the file that the first went to, or ""
}

// Print implements Result.
func (d Drafts) Print(p *Printer) {
	if p.Format != Text {
		p.BeginList(writtenJSON{d.Written}, "stores")
		for _, draft := range d.Drafts {
			p.Item(draftJSON{draft.Root, draft.Sessions, draft.Manifest})
		}
		p.EndList(nil, "")
		return
	}
	for i, draft := range d.Drafts {
		if i > 0 {
			p.Print("\n")
		}
		p.Printf("%s: %s in %s\n", draft.Manifest.ID, thread.Plural(draft.Sessions, "session"), Line(p.fromHome(draft.Root)))
		if files := draft.Manifest.JSONL; files != nil {
			p.fact("files", files.Glob)
			p.fact("id", files.Generic.IDFrom)
			p.fact("directory", files.Generic.CwdPath)
			p.fact("time", files.Generic.TsPath)
			p.fact("role", files.Generic.RolePath+" ("+strings.Join(files.Generic.UserRoles, ", ")+"; "+strings.Join(files.Generic.AssistantRoles, ", ")+")")
			p.fact("text", files.Generic.TextPath)
		} else if queries := draft.Manifest.SQLite; queries != nil {
			p.fact("database", queries.File)
			p.fact("sessions", queries.Sessions)
			p.fact("text", cmp.Or(queries.Text, "no table of messages was recognised; the draft lists sessions only"))
		}
	}
}
