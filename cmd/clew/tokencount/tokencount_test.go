package tokencount

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const madeUpKey = "made-up-key"

type answer struct {
	status       int
	header, body string
}

// serve returns a client of a loopback server that gives the answers in turn, and the requests it got.
func serve(t *testing.T, answers ...answer) (*Client, *[]string) {
	var requests []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		a := answers[min(len(requests), len(answers)-1)]
		requests = append(requests, fmt.Sprintf("%s %s %s %s", r.URL.Path, r.Header.Get("x-api-key"), r.Header.Get("anthropic-version"), body))
		if name, value, ok := strings.Cut(a.header, ": "); ok {
			w.Header().Set(name, value)
		}
		w.WriteHeader(a.status)
		_, _ = io.WriteString(w, a.body)
	}))
	t.Cleanup(server.Close)
	client, err := FromEnv(func(name string) string {
		return map[string]string{"AGSES_ANTHROPIC_API_KEY": madeUpKey, "ANTHROPIC_API_KEY": "outranked", "ANTHROPIC_BASE_URL": server.URL + "/"}[name]
	})
	if err != nil {
		t.Fatal(err)
	}
	return client, &requests
}

func TestCount(t *testing.T) {
	counted, busy := answer{200, "", `{"input_tokens":12}`}, answer{529, "retry-after-ms: 1", `{"error":{"type":"overloaded_error","message":"Overloaded"}}`}
	for _, c := range []struct {
		answers  []answer
		requests int
		want     string
	}{
		{[]answer{counted}, 1, "12 <nil>"},
		{[]answer{busy, {429, "retry-after: 0", ""}, counted}, 3, "12 <nil>"},
		{[]answer{busy}, 3, "529 (overloaded_error: Overloaded)"},
		{[]answer{{500, "x-should-retry: false", "<html>"}}, 1, "500 (Internal Server Error)"},
		{[]answer{{429, "retry-after: 3600", ""}}, 1, "429"},
		{[]answer{{401, "", `{"error":{"type":"authentication_error","message":"bad key ` + madeUpKey + `"}}`}}, 1, "401 (authentication_error: bad key [key])"},
		{[]answer{{307, "Location: /elsewhere", ""}}, 1, "307"},
		{[]answer{{200, "", `{}`}}, 1, "no input_tokens"},
	} {
		client, requests := serve(t, c.answers...)
		count, err := client.Count(t.Context(), ModelID("haiku"), "a <b>")
		if got := fmt.Sprint(count, " ", err); !strings.Contains(got, c.want) || len(*requests) != c.requests {
			t.Errorf("%v: got %q after %d requests, want %q after %d", c.answers, got, len(*requests), c.want, c.requests)
		}
		want := `/v1/messages/count_tokens made-up-key 2023-06-01 {"model":"claude-haiku-5-5","messages":[{"role":"user","content":"a <b>"}]}` + "\n"
		if (*requests)[0] != want {
			t.Errorf("sent %q", (*requests)[0])
		}
	}
}

func TestATextOverTheLimitIsNotSent(t *testing.T) {
	client, requests := serve(t, answer{200, "", `{"input_tokens":1}`})
	if _, err := client.Count(t.Context(), "m", strings.Repeat("a", maxRequest)); !errors.Is(err, ErrTooLarge) || len(*requests) > 0 {
		t.Errorf("%v after %d requests", err, len(*requests))
	}
}
