package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// An mcpClient speaks JSON-RPC to "clew mcp", one request at a time. It keeps each reply as it was
// sent, where a typed client would drop the members that it does not know.
type mcpClient struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	lastID   int
}

const mcpGreeting = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"compare","version":"1"}}`

func startMCP(cmd *exec.Cmd) (*mcpClient, error) {
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &mcpClient{cmd: cmd, requests: requests, replies: json.NewDecoder(replies)}
	_, err = c.request("initialize", mcpGreeting)
	if err == nil {
		_, err = fmt.Fprintln(requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	if err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

func (c *mcpClient) close() error {
	return errors.Join(c.requests.Close(), c.cmd.Wait())
}

// request returns the result, or the server's error, as indented JSON with its keys in order and
// each line of a text on a line of its own.
func (c *mcpClient) request(method, params string) (string, error) {
	c.lastID++
	_, err := fmt.Fprintf(c.requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.lastID, method, params)
	if err != nil {
		return "", err
	}
	var reply struct {
		ID            int
		Result, Error any
	}
	for reply.ID != c.lastID { // a notification has no id
		if err := c.replies.Decode(&reply); err != nil {
			return "", err
		}
	}
	if reply.Error != nil {
		reply.Result = reply.Error
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err = encoder.Encode(reply.Result)
	return strings.NewReplacer(`\\`, `\\`, `\n`, "\n", `\"`, `"`).Replace(text.String()), err
}

// mcp records a request to the home's server, which starts at the first one.
func (r *recorder) mcp(method, params string) string {
	return r.once("mcp "+method+" "+params, func() (output string, err error) {
		if r.server == nil {
			r.server, err = startMCP(r.command("mcp"))
			if err != nil {
				return "", err
			}
		}
		return r.server.request(method, params)
	})
}

// tool records a call of an MCP tool, whose JSON arguments are given as for fmt.Sprintf.
func (r *recorder) tool(name, arguments string, values ...any) string {
	return r.mcp("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, fmt.Sprintf(arguments, values...)))
}
