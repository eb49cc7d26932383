// Package goose reads the sessions of goose.
//
// They are in sessions.db, in the tables sessions, messages and usage_ledger, whose columns came
// one migration at a time (versions 1 to 15). Before autumn 2025 each was a file ID.jsonl: a header
// and then one message on each line. goose imports those files and leaves them, and the database wins.
//
// A message is a list of blocks. A tool's result is a block of a later message, in the role of the
// user, and streamed reasoning is a block for each token. What the person never saw is an extra, but
// for the summary of a compaction. Copies of a result for another audience and the base64 of images
// and documents are dropped. The headerless files of 2024 are not read.
package goose

import (
	"cmp"
	"path/filepath"
	"strconv"
	"time"

	"clew/reader"
	"clew/reader/kit"
	"clew/thread"
)

const databaseName = "sessions.db"

// New returns the source for goose.
func New() reader.Source {
	return kit.New(kit.Agent{Name: "goose", Roots: roots, Client: client(), Layouts: []kit.Layout{
		kit.Database{File: databaseName, Own: isOwn, List: listSessions},
		kit.Files{
			Globs: []string{"*.jsonl"}, Own: isOwn, Identify: identify, AlwaysIdentify: true, Records: kit.Lines{},
			Format: &kit.Format{Decode: decodeLine, Fix: fixFile, Tools: &toolNames, MayAssemble: mayHoldRun},
		},
	}})
}

func roots(env reader.Env) []string {
	switch {
	case env.Var("GOOSE_PATH_ROOT") != "":
		return []string{filepath.Join(env.Dir("GOOSE_PATH_ROOT"), "data", "sessions")}
	case env.OS == "windows":
		return []string{filepath.Join(env.ConfigHome(), "Block", "goose", "data", "sessions")}
	}
	return []string{filepath.Join(env.Dir("XDG_DATA_HOME", ".local", "share"), "goose", "sessions")}
}

func isOwn(root string) bool {
	parent := filepath.Base(filepath.Dir(root))
	return filepath.Base(root) == "sessions" && (parent == "goose" || parent == "data")
}

func identify(line kit.Value, s *kit.Session) bool {
	created := line.Get("created")
	s.Key = keyOf(s.ID, parseTime(created.Text()))
	return line.Get("role").IsString() && created.IsNumber() && line.Get("content").IsArray()
}

func decodeLine(line kit.Value, out *kit.Out) {
	switch {
	case !line.IsValid():
		out.Damaged()
	case line.Get("role").Str() != "":
		decodeMessage(line, out)
		out.Latest(func(s *thread.Session) { s.LastActivity = out.Time })
	default:
		out.First(func(s *thread.Session) {
			s.Project, s.Title = line.Get("working_dir").Str(), title(line.Get("description").Str())
		})
		input := cmp.Or(line.Get("accumulated_input_tokens").Int(), line.Get("input_tokens").Int())
		output := cmp.Or(line.Get("accumulated_output_tokens").Int(), line.Get("output_tokens").Int())
		if input+output > 0 {
			out.Usage(func() thread.Usage { return thread.Usage{Input: input, Output: output} })
		}
	}
}

// fixFile keeps the totals of the first header, and dates them by the last message.
func fixFile(sk *kit.Skeleton) error {
	var total *thread.Usage
	for i := range sk.Items {
		switch item := &sk.Items[i]; {
		case item.Part == kit.IsUsage && total == nil:
			total = item.Usage
		case item.Part == kit.IsUsage:
			item.Drop()
		case total != nil && item.UnixMilli != 0:
			total.Time = kit.FromMillis(item.UnixMilli)
		}
	}
	findCompactions(sk.Items)
	return nil
}

// parseTime reads seconds or milliseconds since 1970, RFC 3339, and SQLite's own form.
func parseTime(text string) time.Time {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return kit.ParseDate(text)
	}
	const year5000 = 1e11
	if number < year5000 {
		number *= 1000
	}
	return kit.FromMillis(int64(number))
}

// keyOf mixes in the start, since ids are only dates and names.
func keyOf(id string, start time.Time) string {
	return "goose:" + id + ":" + strconv.FormatInt(start.Unix(), 10)
}

func title(recorded ...string) string {
	for _, text := range recorded {
		switch text {
		case "", "CLI Session", "ACP Session", "New Chat":
		default:
			return text
		}
	}
	return ""
}
