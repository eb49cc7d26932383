package codex

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// A piece is a part of an event's text: where it is recorded, and in what wrapping.
type piece struct {
	jsonl.Piece
	form form
}

// A form is a way in which the client wraps text, or a kind of content that is not text.
type form uint8

const (
	plainText form = iota
	promptText
	summaryText
	mailText
	notificationText
	shellCommandText
	shellOutputText
	errorText
	reviewText
	imageContent
	otherContent // the piece is the name of its type
)

// openingLength is how many recorded bytes of a string are enough to tell what it is.
const openingLength = 512

const (
	summaryOpening = "Another language model started to solve"
	payloadHeading = "Payload:"
)

func pieceOf(value jsonl.Value, form form) []piece {
	if at := value.Piece(); at.Length > 0 {
		return []piece{{at, form}}
	}
	return nil
}

// contentPieces returns the pieces of content, which is a string or a list of parts.
func contentPieces(content jsonl.Value) (pieces []piece) {
	if !content.IsArray() {
		return pieceOf(content, plainText)
	}
	for parts := content.Objects(); parts.Next(); {
		pieces = append(pieces, partPiece(parts.Value(), plainText))
	}
	return pieces
}

func partPiece(part jsonl.Value, textForm form) piece {
	if text := part.Get("text"); text.IsString() {
		return piece{text.Piece(), textForm}
	}
	kind := part.Get("type")
	if bytes.HasSuffix(kind.Bytes(), []byte("image")) {
		return piece{kind.Piece(), imageContent}
	}
	return piece{kind.Piece(), otherContent}
}

// firstText returns content if it is a string, and else the text of its first part.
func firstText(content jsonl.Value) jsonl.Value {
	if parts := content.Objects(); parts.Next() {
		return parts.Value().Get("text")
	}
	return content
}

// opening returns the start of a string, however long that is.
func opening(text jsonl.Value) string {
	escaped := text.Escaped()
	return gjson.Parse(`"` + string(escaped[:min(len(escaped), openingLength)]) + `"`).Str
}

// fetchText reads pieces, unwraps them and puts each on a line of its own.
func fetchText(f *jsonl.File, pieces []piece) (string, error) {
	var texts []string
	for _, p := range pieces {
		value, err := f.FetchPiece(p.Piece)
		if err != nil {
			return "", err
		}
		if text := p.form.unwrap(value.String()); text != "" {
			if last := len(texts) - 1; last >= 0 {
				texts[last] = strings.TrimSuffix(texts[last], "\n")
			}
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n"), nil
}

func (f form) unwrap(text string) string {
	switch f {
	case promptText:
		return typedRequest(text)
	case summaryText:
		if strings.HasPrefix(text, summaryOpening) {
			_, text, _ = strings.Cut(text, "\n")
		}
	case mailText:
		if _, payload, found := strings.Cut(text, payloadHeading); found {
			return strings.TrimSpace(payload)
		}
	case notificationText:
		_, _, report := parseNotification(text)
		return report
	case shellCommandText:
		return between(text, "<command>", "</command>")
	case shellOutputText:
		_, text, _ = strings.Cut(text, "</command>")
		return parseOutput(between(text, "<result>", "</result>")).text
	case errorText:
		// A refusal holds the body of the service's answer.
		if jsonl.Valid(text) {
			return cmp.Or(gjson.Get(text, "error.message").Str, text)
		}
	case reviewText:
		return strings.TrimSpace(thread.Placeholder("review") + " " + text)
	case imageContent:
		return thread.Placeholder("image")
	case otherContent:
		return thread.Placeholder(cmp.Or(thread.OneLine(strings.TrimPrefix(text, "input_"), 40), "content"))
	}
	return text
}

// requestHeadings end what an editor or the desktop app puts before a prompt.
var requestHeadings = [...]string{"## My request for Codex:", "## My request:"}

// typedRequest drops such a preamble, which begins with a heading or a tag.
func typedRequest(text string) string {
	trimmed := strings.TrimSpace(text)
	if !kit.HasAnyPrefix(trimmed, "# ", "<") {
		return text
	}
	offset := 0
	for line := range strings.Lines(trimmed) {
		for _, heading := range requestHeadings {
			if strings.HasPrefix(line, heading) {
				return strings.TrimSpace(trimmed[offset+len(heading):])
			}
		}
		offset += len(line)
	}
	return text
}

// between returns what stands between the first open and the last end, or the end of text.
func between(text, open, end string) string {
	_, text, _ = strings.Cut(text, open)
	if i := strings.LastIndex(text, end); i >= 0 {
		text = text[:i]
	}
	return strings.Trim(text, "\r\n")
}

// parseNotification reads the report of a first-generation subagent.
func parseNotification(text string) (agent, status, report string) {
	body := between(text, "<subagent_notification>", "</subagent_notification>")
	fields := gjson.Parse(body)
	agent, status = cmp.Or(fields.Get("agent_id").Str, fields.Get("agent_path").Str), fields.Get("status").Str
	if outcome := fields.Get("status"); outcome.IsObject() {
		outcome.ForEach(func(key, value gjson.Result) bool {
			status, report = key.Str, value.String()
			return false
		})
	}
	return agent, status, cmp.Or(report, status, body)
}
