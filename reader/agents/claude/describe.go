package claude

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/thread"
)

// headWindow is how far past its first message a file is searched for a typed prompt, or for the
// title that was made from it.
const headWindow = 256 << 10

var errOnlyDamage = errors.New("it is damaged, and no message in it is whole")

func (s *session) Describe(ctx context.Context) (thread.Session, error) {
	f, err := jsonl.Open(s.path)
	if err != nil {
		return thread.Session{}, err
	}
	defer f.Close()
	h := head{sidechains: s.isSubagent}
	report, err := f.Each(ctx, jsonl.Options{}, h.see)
	d := thread.Session{
		ID: s.id, Transcript: s.path, Size: f.Size, Project: h.cwd, Created: h.created, ForkedFrom: h.forkedFrom,
	}
	switch {
	case err != nil:
		return d, err
	case h.messageEnd > 0:
	case report.Records > 0 && !h.understood:
		return d, nil // it is listed, so that opening it says why it is empty
	case report.Skipped():
		return d, errOnlyDamage
	default:
		return d, reader.ErrNoSession
	}

	moved := !s.isSubagent && !s.project.isFor(h.cwd)
	var enough int64
	if f.Size == s.stamp.Size {
		enough = s.shortestTail.Load()
	}
	tail, from, err := readTail(ctx, f, enough, func(t *facts) bool {
		return t.model == "" || t.customTitle+t.aiTitle == "" || moved && t.relocated == ""
	})
	if err != nil {
		return d, err
	}
	var renamed string
	if moved {
		renamed = s.project.directoryAmong(tail.cwds, h.cwd)
	}
	app := s.inDesktopApp(ctx)
	d.Project = cmp.Or(app.folder, tail.relocated, renamed, h.cwd, tail.cwd())
	if tail.successor != "" && s.carriedOnBy(ctx, tail.successor) {
		d.ContinuedIn = tail.successor
	}
	if tail.branch != "HEAD" { // which is what the client records outside a repository
		d.Branch = tail.branch
	}
	d.FirstPrompt, d.LastActivity = cmp.Or(h.prompt, h.command), tail.lastActivity
	d.Model, d.Mode, d.Version, d.Cost = tail.model, tail.mode, tail.version, tail.cost
	d.Title, err = s.title(ctx, f, &h, &tail, from, app.title)
	d.Title = cmp.Or(d.Title, h.task)
	return d, err
}

// title chooses among the recorded titles. The tail was read from the given offset.
func (s *session) title(
	ctx context.Context, f *jsonl.File, h *head, tail *facts, from int64, inApp string,
) (string, error) {
	if s.isSubagent {
		return describeAgent(s.path, readMeta(s.path, reader.Ignore)).Description, nil
	}
	if title := cmp.Or(tail.customTitle, s.titleBeside(), h.customTitle, inApp, tail.aiTitle); title != "" {
		return title, nil
	}
	if from > 0 {
		var early facts
		if _, err := f.Each(ctx, jsonl.Options{To: min(h.messageEnd+headWindow, from)}, early.see); err != nil {
			return "", err
		}
		tail.fillFrom(&early)
		if tail.customTitle+tail.aiTitle != "" {
			return cmp.Or(tail.customTitle, tail.aiTitle), nil
		}
	}
	return s.summaryTitle(ctx, f, tail.summaries, from)
}

func (s *session) titleBeside() string {
	if !s.hasFolder {
		return ""
	}
	document, _ := readDocument(filepath.Join(s.folder(), "custom-title.json"), reader.Ignore)
	return document.Get("customTitle").Str
}

// readDocument returns a JSON side file and where it was found, or nothing.
func readDocument(plainPath string, warn reader.Warn) (document gjson.Result, path string) {
	path, found := jsonl.Locate(plainPath)
	if !found {
		return gjson.Result{}, ""
	}
	content, err := jsonl.ReadAll(path)
	if err != nil {
		warn(reader.Unreadable(path, err))
	} else if !jsonl.Valid(string(content)) {
		warn(thread.Warning{Code: thread.WarnDamaged, Path: path, Message: "skipped it, since it is not valid JSON"})
	} else {
		document = gjson.ParseBytes(content)
	}
	return document, path
}

// isFor reports whether the folder has the name that the client gives to that of a directory.
func (p *project) isFor(cwd string) bool {
	const longestName = 200 // a hash follows it
	name := make([]byte, 0, len(cwd))
	for _, unit := range utf16.Encode([]rune(cwd)) {
		if unit-'0' > 9 && (unit|0x20)-'a' > 25 {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) > longestName {
		return strings.HasPrefix(filepath.Base(p.dir), string(name[:longestName]))
	}
	return filepath.Base(p.dir) == string(name)
}

// directoryAmong returns the directory that the folder is named for, or "". A project that was renamed
// with its folder shows only in the later records, which may have followed the shell below it.
func (p *project) directoryAmong(cwds []string, first string) string {
	for _, dir := range slices.Backward(cwds) {
		for dir != "" && !p.isFor(dir) {
			dir = dir[:max(strings.LastIndexAny(dir, `/\`), 0)]
			if thread.Within(first, dir) {
				dir = "" // it was not renamed, if the session began below it
			}
		}
		if dir != "" {
			return dir
		}
	}
	return ""
}

// A head is what the first records of a transcript say of its session.
type head struct {
	sidechains bool // the file is a subagent's

	cwd, forkedFrom string
	customTitle     string
	created         time.Time
	prompt          string
	command         string // stands in where nothing else was typed
	task            string // what another agent asked for, if that opened the session
	messageEnd      int64  // the offset after the first message
	understood      bool
}

func (h *head) see(r *jsonl.Record) bool {
	var e envelope
	e.read(r)
	h.understood = h.understood || e.kind != unknownRecord
	if string(e.recordType) == "custom-title" {
		setText(&h.customTitle, r.Get("customTitle"))
	}
	if e.kind > progressRecord || e.sidechain && !h.sidechains {
		return true
	}
	if h.cwd == "" {
		h.cwd, h.forkedFrom = r.Get("cwd").String(), r.Get("forkedFrom", "sessionId").String()
	}
	if at := parseTime(e.timestamp().Bytes()); h.created.IsZero() || !at.IsZero() && at.Before(h.created) {
		h.created = at
	}
	isFirst := h.messageEnd == 0
	if isFirst && e.isMessage() {
		h.messageEnd = r.Span.Offset + int64(r.Span.Length)
	}
	if h.prompt == "" && e.kind == userRecord && !e.summary && (!e.meta || e.origin().Exists()) {
		h.seeWords(&e, isFirst)
	}
	return !h.isEnough(r.Span.Offset)
}

func (h *head) isEnough(offset int64) bool {
	switch {
	case h.messageEnd == 0:
		return false
	case h.prompt != "" && h.cwd != "":
		return true
	case h.prompt != "" || h.command != "" || h.task != "":
		return offset > h.messageEnd+headWindow
	}
	return offset > h.messageEnd+farthestLook
}

func (h *head) seeWords(e *envelope, isFirst bool) {
	content := e.message().Get("content")
	if blocks := content.Objects(); blocks.Next() && blocks.Value().Get("tool_use_id").Exists() {
		return
	}
	s := userTextOf(content)
	s.from(e.origin().Get("kind").Bytes(), e.meta)
	words := func() string { return thread.Ends(wordsOf(s.form, content.Peek())) }
	switch {
	case s.form == prompt && s.text.Exists(), s.form == workflowTask, s.form == channelMessage, s.form == request:
		h.prompt = words()
	case s.form == handback && isFirst:
		h.task = strings.Clone(taskOf(textOf(content.Peek(), withoutContext)))
	case h.command != "" && h.command != "/clear":
	case s.form == shellLine:
		h.command = "! " + words()
	case s.form == command, s.form == prompt:
		h.command = words()
	}
}
