// Package tokencount asks Anthropic's API how many tokens a text has. It is the only code in clew
// that uses the network.
package tokencount

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// maxRequest is the API's limit on the size of one request.
const maxRequest = 32_000_000

// ErrTooLarge refuses a text before it is sent.
var ErrTooLarge = errors.New("the text is over the API's limit of 32 MB a request; count it in parts, or leave out --exact")

const (
	defaultBaseURL = "https://api.anthropic.com"
	apiVersion     = "2023-06-01"
	retries        = 2
	requestTimeout = 2 * time.Minute
	firstBackoff   = 500 * time.Millisecond
	longestWait    = time.Minute
	longestReply   = 1 << 20
)

// keyVariables are the environment variables that may hold the key, the first that is set winning.
var keyVariables = []string{"CLEW_ANTHROPIC_API_KEY", "AGSES_ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY"}

// ModelID returns the id that an alias stands for, and any other name as it is.
func ModelID(name string) string {
	return cmp.Or(map[string]string{"opus": "claude-opus-5-6", "sonnet": "claude-sonnet-5-6", "haiku": "claude-haiku-5-5"}[name], name)
}

// A Client counts tokens. Its errors never hold the key.
type Client struct {
	key, baseURL string
}

// FromEnv returns the client that the environment describes.
func FromEnv(getenv func(string) string) (*Client, error) {
	for _, name := range keyVariables {
		if key := strings.TrimSpace(getenv(name)); key != "" {
			return &Client{key: key, baseURL: strings.TrimRight(cmp.Or(getenv("ANTHROPIC_BASE_URL"), defaultBaseURL), "/")}, nil
		}
	}
	return nil, fmt.Errorf("--exact needs an API key in one of %s", strings.Join(keyVariables, ", "))
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type request struct {
	Model    string    `json:"model"`
	Messages []message `json:"messages"`
}

type reply struct {
	InputTokens *int `json:"input_tokens"`
	Error       struct {
		Type, Message string
	} `json:"error"`
}

// Count returns the tokens of a request whose one message is text.
func (c *Client) Count(ctx context.Context, model, text string) (int, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(request{model, []message{{"user", text}}}); err != nil {
		return 0, err
	}
	if body.Len() > maxRequest {
		return 0, ErrTooLarge
	}
	for attempt := 0; ; attempt++ {
		count, response, err := c.send(ctx, body.Bytes())
		if err == nil {
			return count, nil
		}
		wait, again := retryAfter(response, attempt)
		if !again {
			return 0, errors.New(strings.ReplaceAll(err.Error(), c.key, "[key]"))
		}
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// send makes one attempt. The response, whose body is spent, is nil if the server was not reached.
func (c *Client) send(ctx context.Context, body []byte) (int, *http.Response, error) {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.baseURL+"/v1/messages/count_tokens", bytes.NewReader(body))
	if err != nil {
		return 0, nil, fmt.Errorf("ANTHROPIC_BASE_URL is no URL: %w", err)
	}
	post.Header.Set("x-api-key", c.key)
	post.Header.Set("anthropic-version", apiVersion)
	post.Header.Set("content-type", "application/json")
	// Following a redirect would hand the key and the text to another host.
	client := http.Client{Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(post)
	if err != nil {
		return 0, nil, fmt.Errorf("cannot reach the counting API: %w", err)
	}
	defer response.Body.Close()
	var answer reply
	err = json.NewDecoder(io.LimitReader(response.Body, longestReply)).Decode(&answer)
	switch {
	case response.StatusCode != http.StatusOK:
		detail := strings.Trim(answer.Error.Type+": "+answer.Error.Message, ": ")
		return 0, response, fmt.Errorf("the counting API answered %d (%s)", response.StatusCode, cmp.Or(detail, http.StatusText(response.StatusCode)))
	case err != nil || answer.InputTokens == nil:
		return 0, response, errors.New("the counting API's reply holds no input_tokens; check ANTHROPIC_BASE_URL")
	}
	return *answer.InputTokens, response, nil
}

// retryAfter says whether a failed attempt is to be repeated, and when.
func retryAfter(response *http.Response, attempt int) (wait time.Duration, again bool) {
	wait = time.Duration(float64(firstBackoff<<attempt) * (1 - rand.Float64()/4))
	if attempt >= retries || response == nil {
		return wait, attempt < retries
	}
	status, header := response.StatusCode, response.Header
	again = status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooManyRequests || status >= 500
	if told, err := strconv.ParseBool(header.Get("x-should-retry")); err == nil {
		again = told
	}
	if ms, err := strconv.ParseFloat(header.Get("retry-after-ms"), 64); err == nil {
		wait = time.Duration(ms * float64(time.Millisecond))
	} else if seconds, err := strconv.ParseFloat(header.Get("retry-after"), 64); err == nil {
		wait = time.Duration(seconds * float64(time.Second))
	} else if date, err := http.ParseTime(header.Get("retry-after")); err == nil {
		wait = time.Until(date)
	}
	return wait, again && wait <= longestWait
}
