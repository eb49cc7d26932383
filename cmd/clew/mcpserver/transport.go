package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"clew/format"
)

const (
	drainTime = 10 * time.Second
	drainPoll = 5 * time.Millisecond
)

// A transport is the SDK's over a pair of streams, less two habits of that one: it ends at the first
// input that is no message, and drops the requests that are unanswered when the input ends.
type transport struct {
	mcp.Connection
	in         *bufio.Reader
	out        *replyWriter
	unanswered atomic.Int64
}

func newTransport(in io.Reader, out io.Writer) *transport {
	return &transport{in: bufio.NewReader(in), out: &replyWriter{out: out}}
}

// Connect implements mcp.Transport.
func (t *transport) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	values, feed := io.Pipe()
	go func() {
		t.passJSON(feed)
		_ = feed.Close() // closing a pipe never fails
	}()
	t.Connection, err = (&mcp.IOTransport{Reader: values, Writer: t.out, MaxLineLength: -1}).Connect(ctx)
	return t, err
}

// passJSON copies each JSON value of the input onto a line of its own, and refuses all else. A value
// may span lines, unless one of them is a whole message.
func (t *transport) passJSON(to io.Writer) {
	var pending []byte
	refusePending := func() {
		if len(bytes.TrimSpace(pending)) > 0 {
			t.out.refuse(jsonrpc.CodeParseError, "the line is not JSON, or is too long")
		}
		pending = nil
	}
	defer refusePending()
	for ended := false; !ended; {
		var line []byte
		line, ended = t.readLine()
		if bytes.HasPrefix(line, []byte("{")) && json.Valid(line) {
			refusePending()
		}
		pending = append(pending, line...)
		switch {
		case json.Valid(pending):
			if _, err := to.Write(append(bytes.TrimSpace(pending), '\n')); err != nil {
				return
			}
			pending = nil
		case len(pending) >= mcp.DefaultMaxLineLength || !isUnfinished(pending):
			refusePending()
		}
	}
}

// readLine returns the next line without a byte order mark, or the start of one that is too long.
func (t *transport) readLine() (line []byte, isLast bool) {
	for {
		part, err := t.in.ReadSlice('\n')
		if len(line) < mcp.DefaultMaxLineLength {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimPrefix(line, []byte("\uFEFF")), err != nil
		}
	}
}

func isUnfinished(text []byte) bool {
	err := json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage))
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// Read implements mcp.Connection.
func (t *transport) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	for err != nil && ctx.Err() == nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrClosedPipe) {
		t.out.refuse(jsonrpc.CodeInvalidRequest, err.Error())
		message, err = t.Connection.Read(ctx)
	}
	// A subscription is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		t.unanswered.Add(1)
	}
	deadline := time.Now().Add(drainTime)
	for err != nil && t.unanswered.Load() > 0 && ctx.Err() == nil && time.Now().Before(deadline) {
		time.Sleep(drainPoll)
	}
	return message, err
}

// Write implements mcp.Connection.
func (t *transport) Write(ctx context.Context, message jsonrpc.Message) error {
	if _, ok := message.(*jsonrpc.Response); ok {
		defer t.unanswered.Add(-1)
	}
	return t.Connection.Write(ctx, message)
}

// A replyWriter keeps apart the lines of the SDK, which writes each at once, and those of refuse.
type replyWriter struct {
	mutex sync.Mutex
	out   io.Writer
}

func (w *replyWriter) Write(line []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.out.Write(line)
}

func (*replyWriter) Close() error { return nil }

// refuse answers input that has no id to answer to.
func (w *replyWriter) refuse(code int64, message string) {
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":null,"error":%s}`+"\n", format.Compact(jsonrpc.Error{Code: code, Message: message}))
}
