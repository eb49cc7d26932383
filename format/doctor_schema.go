package format

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"clew/reader/doctor"
	"clew/thread"
)

type schemaJSON struct {
	Source   string         `json:"source"`
	Sessions int            `json:"sessions"`
	Versions []string       `json:"versions"`
	Problems map[string]int `json:"problems"`
	Shapes   []shapeJSON    `json:"shapes"`
}

type shapeJSON struct {
	Record string      `json:"record"`
	Count  int         `json:"count"`
	Fields []fieldJSON `json:"fields"`
}

type fieldJSON struct {
	Path  string   `json:"path"`
	Types []string `json:"types"`
}

// Schemas is the shapes of each source's records. Warnings name paths, so its JSON has none.
type Schemas struct {
	Build   string
	Schemas []doctor.Schema
}

// Print implements Result.
func (all Schemas) Print(p *Printer) {
	if p.Format == Text {
		p.Printf("clew %s\n", all.Build)
		for i := range all.Schemas {
			p.schema(&all.Schemas[i])
		}
		return
	}
	p.Warnings = nil
	p.BeginList(buildJSON{all.Build}, "sources")
	for _, s := range all.Schemas {
		item := schemaJSON{s.Source, s.Sessions, append([]string{}, s.Versions...), s.Problems, []shapeJSON{}}
		for _, shape := range s.Shapes {
			fields := make([]fieldJSON, len(shape.Fields))
			for i, field := range shape.Fields {
				fields[i] = fieldJSON(field)
			}
			item.Shapes = append(item.Shapes, shapeJSON{shape.Record, shape.Count, fields})
		}
		p.Item(item)
	}
	p.EndList(nil, "")
}

func (p *Printer) schema(s *doctor.Schema) {
	p.Printf("\n%s: %s read\n", Line(s.Source), thread.Plural(s.Sessions, "session"))
	p.fact("versions", versionList(s.Versions))
	for _, code := range slices.Sorted(maps.Keys(s.Problems)) {
		p.fact("problem", fmt.Sprintf("%s (%d)", code, s.Problems[code]))
	}
	for _, shape := range s.Shapes {
		p.Printf("  %s (%d)\n", shape.Record, shape.Count)
		for _, field := range shape.Fields {
			p.Printf("    %s: %s\n", field.Path, strings.Join(field.Types, " | "))
		}
	}
}
