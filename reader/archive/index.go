package archive

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/ownfile"
	"clew/reader/parallel"
)

type index struct {
	Version  int       `json:"version"`
	Sessions []*record `json:"sessions"`
}

func (a *Archive) writeIndex(records []*record) error {
	return ownfile.Replace(a.indexPath(), func(out *os.File) error {
		return json.NewEncoder(out).Encode(index{version, append([]*record{}, records...)})
	})
}

// readIndex gives what json.Unmarshal would. Every command pays for it, and gjson is faster.
func (a *Archive) readIndex() ([]*record, error) {
	content, err := jsonl.ReadAll(a.indexPath())
	if kit.IsMissing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	all := gjson.ParseBytes(content)
	found := all.Get("version").Int()
	if found > version {
		return nil, fmt.Errorf("the archive has version %d, which needs a newer clew", found)
	}
	sessions := all.Get("sessions").Array()
	records := make([]*record, len(sessions))
	parallel.Each(len(records), func(i int) { records[i] = decodeRecord(sessions[i]) })
	if found != version || !jsonl.Valid(string(content)) || slices.ContainsFunc(records, func(r *record) bool { return len(r.Files) == 0 }) {
		return nil, fmt.Errorf("the archive's index is damaged; --root reads a home below %s without it", filepath.Join(a.Dir, filesFolder))
	}
	return records, nil
}

func decodeRecord(object gjson.Result) *record {
	r := &record{}
	for key, value := range object.ForEach {
		switch key.Str {
		case "source":
			r.Source = value.Str
		case "id":
			r.ID = value.Str
		case "hexId":
			r.HexID = value.Str
		case "transcript":
			r.Transcript = value.Str
		case "roots":
			for _, root := range value.ForEach {
				r.Roots = append(r.Roots, root.Str)
			}
		case "continues":
			for _, earlier := range value.ForEach {
				r.Continues = append(r.Continues, predecessor{earlier.Get("id").Str, earlier.Get("transcript").Str})
			}
		case "files":
			for _, f := range value.ForEach {
				r.Files = append(r.Files, decodeFile(f))
			}
		default:
			r.set(key.Str, value)
		}
	}
	return r
}

func (d *description) set(key string, value gjson.Result) {
	switch key {
	case "title":
		d.Title = value.Str
	case "firstPrompt":
		d.FirstPrompt = value.Str
	case "project":
		d.Project = value.Str
	case "size":
		d.Size = value.Int()
	case "created":
		d.Created = value.Time()
	case "lastActivity":
		d.LastActivity = value.Time()
	case "continuedIn":
		d.ContinuedIn = value.Str
	case "forkedFrom":
		d.ForkedFrom = value.Str
	case "branch":
		d.Branch = value.Str
	case "model":
		d.Model = value.Str
	case "mode":
		d.Mode = value.Str
	case "clientVersion":
		d.Version = value.Str
	case "cost":
		d.Cost = value.Num
	}
}

func decodeFile(object gjson.Result) (f file) {
	for key, value := range object.ForEach {
		switch key.Str {
		case "path":
			f.Path = value.Str
		case "size":
			f.Size = value.Int()
		case "modified":
			f.Modified = value.Int()
		case "stored":
			f.Stored = value.Int()
		case "verbatim":
			f.Verbatim = value.Bool()
		case "sidecar":
			f.Sidecar = value.Bool()
		case "refused":
			f.Refused = decodeFile(value).stamp
		}
	}
	return f
}
