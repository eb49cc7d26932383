package mcpserver

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	drainTime = 10 * time.Second
	drainPoll = 5 * time.Millisecond
)

// A drainingTransport holds back the end of the input until the requests before it are answered.
// The SDK would drop them, and a script that pipes requests in would get nothing.
type drainingTransport struct{ mcp.Transport }

func (t drainingTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &drainingConnection{Connection: connection}, err
}

type drainingConnection struct {
	mcp.Connection
	unanswered atomic.Int64
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	// A subscription is answered only when it ends.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.unanswered.Add(1)
	}
	for start := time.Now(); err != nil && c.unanswered.Load() > 0 && ctx.Err() == nil && time.Since(start) < drainTime; {
		time.Sleep(drainPoll)
	}
	return message, err
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	if _, ok := message.(*jsonrpc.Response); ok {
		defer c.unanswered.Add(-1)
	}
	return c.Connection.Write(ctx, message)
}
