package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"clew/outline/budget"
	"clew/thread"
)

const (
	defaultTokens   = 5000
	defaultSessions = 20
	// notesShare is the part of a budget, one in so many, that is kept for the command's notes.
	notesShare = 10
)

// A tool is a command under the name and the description that a model sees.
type tool struct {
	name, command, description string
	budgeted                   bool // the command takes --tokens; other output is paged by its lines
	headerLines                int  // at the top of each such page
	writes                     bool
	input                      reflect.Type
}

func add[In any](s *server, t tool) {
	t.input = reflect.TypeFor[In]()
	s.tools = append(s.tools, t)
	mcp.AddTool(s.Server, &mcp.Tool{
		Name: t.name, Description: t.description,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: !t.writes, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}, func(ctx context.Context, _ *mcp.CallToolRequest, input In) (*mcp.CallToolResult, any, error) {
		text, err := s.call(ctx, t.name, input)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
	})
}

func (s *server) toolWhere(is func(tool) bool) tool { return s.tools[slices.IndexFunc(s.tools, is)] }

// call runs a tool's command and returns its output, followed by as much of its notes as fits.
func (s *server) call(ctx context.Context, name string, input any) (string, error) {
	t, value := s.toolWhere(func(t tool) bool { return t.name == name }), reflect.ValueOf(input)
	asked := intField(value, "Tokens")
	tokens := cmp.Or(asked, defaultTokens)
	if tokens < budget.Least {
		return "", fmt.Errorf("tokens must be at least %d", budget.Least)
	}
	room := max(tokens-tokens/notesShare, budget.Least)
	flags, arguments := commandLine(value)
	if t.budgeted {
		flags = append(flags, "--tokens="+strconv.Itoa(room))
	}
	done := s.run(ctx, slices.Concat([]string{t.command}, flags, []string{"--"}, arguments), func(args []string) string { return s.spell(args, asked) })
	if done.Failed || ctx.Err() != nil {
		return "", cmp.Or(ctx.Err(), errors.New(within(done.Notes, tokens)))
	}
	text := done.Output
	if !t.budgeted {
		text = t.page(text, value, room)
	}
	if notes := within(done.Notes, tokens-budget.Cost(text)-1); notes != "" {
		text = strings.TrimPrefix(text+"\n"+notes, "\n")
	}
	return cmp.Or(text, "(none)"), nil
}

// page returns the lines of a listing that the input asks for and the budget holds.
func (t tool) page(output string, input reflect.Value, tokens int) string {
	lines := slices.Collect(strings.Lines(output))
	header, rows := lines[:min(t.headerLines, len(lines))], lines[min(t.headerLines, len(lines)):]
	skip := min(max(intField(input, "Skip"), 0), len(rows))
	most := len(rows) - skip
	if input.FieldByName("Limit").IsValid() {
		most = min(most, max(cmp.Or(intField(input, "Limit"), defaultSessions), 1))
	}
	more := func(n int) string {
		if left := len(rows) - skip - n; left > 0 {
			return fmt.Sprintf("… %s omitted; continue with the same call and skip=%d\n", thread.Plural(left, "more line"), skip+n)
		}
		return ""
	}
	shown := func(n int) string { return strings.Join(header, "") + strings.Join(rows[skip:skip+n], "") }
	n := max(budget.Most(most, func(n int) bool { return budget.Cost(shown(n)+more(n)) <= tokens }), min(most, 1))
	if text := shown(n) + more(n); budget.Cost(text) <= tokens {
		return text
	}
	return within(shown(n), tokens-budget.Cost(more(n))-1) + "\n" + more(n)
}

// within returns as much of the start of a text as a budget holds.
func within(text string, tokens int) string {
	runes := []rune(strings.TrimSpace(text))
	cut := func(n int) string {
		if n == len(runes) || n == 0 {
			return string(runes[:n])
		}
		return string(runes[:n]) + "…"
	}
	return cut(budget.Most(len(runes), func(n int) bool { return budget.Cost(cut(n)) <= tokens }))
}

func intField(input reflect.Value, name string) int {
	if field := input.FieldByName(name); field.IsValid() {
		return int(field.Int())
	}
	return 0
}
