package archive

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/reader/ownfile"
	"clew/reader/parallel"
	"clew/thread"
)

// An index has version 2 once a record has a folder of its own, which release 1 would misread.
const newestVersion = 2

type index struct {
	Version  int       `json:"version"`
	Sessions []*record `json:"sessions"`
}

// A lostIndex says why there are copies and no index of them.
type lostIndex string

func (l lostIndex) Error() string { return "the archive's index is " + string(l) }

func (l lostIndex) warning(path, remedy string) thread.Warning {
	return thread.Warning{Code: thread.WarnDamaged, Path: path, Message: l.Error() + "; " + remedy}
}

func isLost(err error) bool {
	_, lost := err.(lostIndex)
	return lost
}

func writeJSON(path string, value any) error {
	return ownfile.Replace(path, func(out *os.File) error { return json.NewEncoder(out).Encode(value) })
}

func (a *Archive) writeIndex(records []*record) error {
	all := index{1, append([]*record{}, records...)}
	if slices.ContainsFunc(records, func(r *record) bool { return r.Folder != 0 }) {
		all.Version = newestVersion
	}
	slices.SortStableFunc(all.Sessions, func(a, b *record) int { return strings.Compare(a.Transcript, b.Transcript) })
	return writeJSON(a.indexPath(), all)
}

// writeRecord lets a numbered folder describe itself.
func (a *Archive) writeRecord(r *record) error {
	if r.Folder == 0 {
		return nil
	}
	return writeJSON(filepath.Join(a.dirOf(r), recordName), r)
}

// readIndex gives what json.Unmarshal would. Every command pays for it, and gjson is faster.
func (a *Archive) readIndex() ([]*record, error) {
	content, err := jsonl.ReadAll(a.indexPath())
	switch {
	case kit.IsMissing(err) && (exists(filepath.Join(a.Dir, filesFolder)) || exists(filepath.Join(a.Dir, sessionsFolder))):
		return nil, lostIndex("missing")
	case kit.IsMissing(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	all := gjson.ParseBytes(content)
	version := all.Get("version").Int()
	if version > newestVersion {
		return nil, fmt.Errorf("the archive has version %d, which needs a newer clew", version)
	}
	sessions := all.Get("sessions")
	list := sessions.Array()
	records := make([]*record, len(list))
	parallel.Each(len(records), func(i int) { records[i] = decodeRecord(list[i]) })
	if version < 1 || !sessions.IsArray() || !jsonl.Valid(string(content)) || slices.ContainsFunc(records, (*record).isMalformed) {
		return nil, lostIndex("damaged")
	}
	return records, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isMalformed also refuses names that would lead out of the session's folder.
func (r *record) isMalformed() bool {
	return len(r.Files) == 0 || r.Source == "" || r.HexID == "" || strings.ContainsAny(r.HexID+r.Source, `/\`)
}

func decodeRecord(object gjson.Result) *record {
	r := &record{}
	for key, value := range object.ForEach {
		switch key.Str {
		case "source":
			r.Source = value.Str
		case "id":
			r.ID = value.Str
		case "key":
			r.Key = value.Str
		case "folder":
			r.Folder = int(value.Int())
		case "order":
			r.Order = int(value.Int())
		case "state":
			r.State = state(value.Str)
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
		case "sum":
			f.Sum = uint32(value.Uint())
		case "ends":
			f.Ends = uint32(value.Uint())
		case "rows":
			f.Rows = uint32(value.Uint())
		case "refused":
			f.Refused = decodeFile(value).stamp
		}
	}
	return f
}
