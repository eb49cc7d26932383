//go:build live

package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// A call is a tool call that the model makes.
type call struct {
	name, namespace string
	args            object
	command         string // of a shell call
	exitCode        int    // that the command will end with

	id, result string
}

// A reply is one answer of the model.
type reply struct {
	text   string
	call   *call
	tokens int           // the size of the context, as reported to the client
	after  chan struct{} // holds the reply back until it is closed
	asked  chan struct{} // is closed when the client asks for this reply

	request string // all the text of the request that it answered
}

// A turn is a prompt with the replies that it gets, in order.
type turn struct {
	prompt  string
	replies []*reply
	sent    int
	done    chan struct{}
}

// A model serves scripted turns, in the API of one client.
type model struct {
	client client

	mutex     sync.Mutex
	turns     []*turn
	requests  int
	summaries int
}

const (
	usualTokens = 3000
	summaryText = "Work on the orchard is under way."
)

// script adds a turn, which starts when a request first holds its prompt.
func (m *model) script(prompt string, replies ...*reply) *turn {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	t := &turn{prompt: prompt, replies: replies, done: make(chan struct{})}
	m.turns = append(m.turns, t)
	return t
}

func (m *model) summariesWritten() int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.summaries
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, m.client.api.pathEnd) {
		http.NotFound(w, r)
		return
	}
	answer, id, sent := m.choose(gjson.ParseBytes(body))
	if answer.asked != nil {
		close(answer.asked)
	}
	if answer.after != nil {
		select {
		case <-answer.after:
		case <-r.Context().Done():
		}
	}
	time.Sleep(time.Second) // an instant reply can outrun the client's writing of its transcript
	m.client.api.send(w, r, answer, id, cmp.Or(answer.tokens, usualTokens))
	sent()
}

// choose returns the reply to a request, an id for it, and what to call once it is sent.
func (m *model) choose(request gjson.Result) (answer *reply, id string, sent func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.requests++
	id, sent = fmt.Sprintf("live%04d", m.requests), func() {}
	_ = os.WriteFile(filepath.Join(requestsDir, id+".json"), []byte(request.Raw), 0o600) // only for a person to read

	answered := m.takeResults(request)
	text := textOf(request)
	if side := m.sideReply(request, text); side != "" {
		return &reply{text: side}, id, sent
	}
	t := cmp.Or(answered, m.turnOf(text))
	if t == nil {
		return &reply{text: "This request is in no script."}, id, sent
	}
	answer = t.replies[t.sent]
	answer.request = text
	if answer.call != nil {
		answer.call.id = "call_" + id
	}
	t.sent++
	if t.sent == len(t.replies) {
		sent = func() { close(t.done) }
	}
	return answer, id, sent
}

// takeResults stores the results of the calls that a request answers, and returns their turn.
func (m *model) takeResults(request gjson.Result) *turn {
	for _, t := range m.turns {
		if t.sent == 0 || t.sent == len(t.replies) || t.replies[t.sent-1].call == nil {
			continue
		}
		pending := t.replies[t.sent-1].call
		if result := request.Get(fmt.Sprintf(m.client.api.resultPath, pending.id)); result.Exists() {
			pending.result = textOf(result)
			return t
		}
	}
	return nil
}

// turnOf returns the turn that a request begins, or else the newest open one, whose pending call
// a compaction has taken out of the context.
func (m *model) turnOf(text string) *turn {
	for _, t := range m.turns {
		if t.sent == 0 && strings.Contains(text, t.prompt) {
			return t
		}
	}
	for _, t := range slices.Backward(m.turns) {
		if t.sent > 0 && t.sent < len(t.replies) {
			return t
		}
	}
	return nil
}

// sideReply answers a request for a summary or a title, and returns "" for any other.
func (m *model) sideReply(request gjson.Result, text string) string {
	hasTools := request.Get("tools.0").Exists()
	if hasTools {
		text = textOf(request.Get(m.client.api.messagesPath + "|@reverse|0"))
	}
	switch {
	case holdsAny(text, m.client.asksSummary...):
		m.summaries++
		return fmt.Sprintf(m.client.summary, summaryText)
	case !hasTools || request.Get("text.format.schema").Exists():
		return m.client.title
	}
	return ""
}

// textOf returns all the strings in a JSON value, one to a line.
func textOf(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.Str
	}
	var lines []string
	for _, inner := range value.ForEach {
		lines = append(lines, textOf(inner))
	}
	return strings.Join(lines, "\n")
}
