package gemini

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/thread"
)

// A header is what the start of a transcript says.
type header struct {
	path            string
	id, projectHash string
	size            int64
	modified        time.Time
	document        bool // one JSON document, not a log
	subagent        bool
	recognised      bool // its content shows that it is Gemini's
}

const headSize = 4096

// readHeader tells a document from a log by content, and falls back on the file's name for the id.
func readHeader(ctx context.Context, path string) (*header, error) {
	file, err := jsonl.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffer := make([]byte, headSize)
	n, _ := file.ReadAt(buffer, 0) // a short read is usual, and the scan that follows meets any other error
	h := &header{path: path, size: file.Size, modified: file.ModTime}
	head := strings.TrimPrefix(string(buffer[:n]), "\ufeff")
	first, rest, _ := strings.Cut(head, "\n")
	if h.document = gjson.Get(head, "messages").IsArray() && (!jsonl.Valid(first) || strings.TrimSpace(rest) == ""); h.document {
		if !h.take(gjson.Parse(head).Get) {
			var whole gjson.Result // saved again with its keys in another order
			whole, _, err = jsonl.ReadDocument(path)
			h.take(whole.Get)
		}
	} else {
		_, err = file.Each(ctx, jsonl.Options{To: headSize}, func(r *jsonl.Record) bool {
			return !h.take(func(key string) gjson.Result { return r.Get(key).Peek() })
		})
	}
	h.id = cmp.Or(h.id, jsonl.Stem(path))
	return h, err
}

func (h *header) take(get fields) bool {
	id, hash := get("sessionId").Str, get("projectHash").Str
	if h.recognised = id != "" && hash != ""; id != "" && h.id == "" {
		h.id, h.subagent = strings.Clone(id), get("kind").Str == "subagent"
	}
	h.projectHash = strings.Clone(hash)
	return h.recognised
}

// projectDir returns tmp/PROJECT, if the file is where the client put it.
func (h *header) projectDir() string {
	chats := filepath.Dir(h.path)
	if filepath.Base(chats) != "chats" && h.subagent {
		chats = filepath.Dir(chats)
	}
	return filepath.Dir(chats)
}

// fields gives the members of a record. In a log their strings last only as long as the visit.
type fields func(key string) gjson.Result

// A place is where a record can be had again.
type place struct {
	span jsonl.Span
	held string // a document's record
}

// A transcript gives one view of both formats: a document is its header and then its messages.
type transcript struct {
	file     *jsonl.File
	document bool
}

func openTranscript(h *header) (*transcript, error) {
	file, err := jsonl.Open(h.path)
	return &transcript{file: file, document: h.document}, err
}

func (t *transcript) each(ctx context.Context, options jsonl.Options, visit func(get fields, at place, screened bool)) ([]thread.Warning, error) {
	if !t.document {
		report, err := t.file.Each(ctx, options, func(r *jsonl.Record) bool {
			visit(func(key string) gjson.Result { return r.Get(key).Peek() }, place{span: r.Span}, r.CannotMatch)
			return true
		})
		return report.Warnings(t.file.Path), err
	}
	document, warnings, err := jsonl.ReadDocument(t.file.Path)
	members := document.Map()
	visit(func(key string) gjson.Result { return members[key] }, place{held: document.Raw}, false)
	members["messages"].ForEach(func(_, message gjson.Result) bool {
		if message.IsObject() && (warnings == nil || jsonl.Valid(message.Raw)) {
			visit(message.Get, place{held: message.Raw}, false)
		}
		return ctx.Err() == nil
	})
	return warnings, cmp.Or(err, ctx.Err())
}

func (t *transcript) fetch(at place) (gjson.Result, error) {
	if t.document {
		return gjson.Parse(at.held), nil
	}
	return t.file.Fetch(at.span)
}
