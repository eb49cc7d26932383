package app

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clew/cmd/clew/tokencount"
	"clew/format"
	"clew/outline/budget"
	"clew/thread"
)

// longestInput bounds a text that is read whole, so that an endless device ends in an error.
const longestInput = 256 << 20

// Tokens counts the tokens of a text.
type Tokens struct {
	Path  string
	Input io.Reader // if not nil, is read in place of Path
	Model string
	Exact bool // ask Anthropic's API
}

func (Tokens) readsNoStore() {}

// Run implements Request.
func (r Tokens) Run(ctx context.Context, a *App) error {
	text, err := r.text(a)
	if err != nil {
		return err
	}
	result := format.TokenCount{Model: tokencount.ModelID(r.Model), Exact: r.Exact}
	if strings.TrimSpace(text) != "" {
		result.Tokens, err = r.count(ctx, a, text)
		if err != nil {
			return err
		}
	}
	a.show(result)
	if !r.Exact {
		a.Note("This is an offline estimate, the same for every model. --exact asks Anthropic's API.")
	}
	return nil
}

func (r Tokens) count(ctx context.Context, a *App, text string) (int, error) {
	if !r.Exact {
		return budget.Estimate(text), nil
	}
	client, err := tokencount.FromEnv(a.Env.Vars)
	if err != nil {
		return 0, err
	}
	return client.Count(ctx, tokencount.ModelID(r.Model), text)
}

func (r Tokens) text(a *App) (string, error) {
	if r.Input == nil {
		file, err := os.Open(thread.Resolve(r.Path, a.Dir))
		if err != nil {
			return "", err
		}
		defer file.Close()
		r.Input = file
	}
	var text strings.Builder
	decoder := unicode.BOMOverride(unicode.UTF8.NewDecoder())
	_, err := io.Copy(&text, transform.NewReader(io.LimitReader(r.Input, longestInput+1), decoder))
	if text.Len() > longestInput {
		err = fmt.Errorf("the text is over the limit of %d MiB; count it in parts", longestInput>>20)
	}
	return text.String(), err
}
