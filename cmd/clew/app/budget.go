package app

import (
	"fmt"
	"strconv"

	"clew/format"
	"clew/outline/budget"
)

// A Budget bounds an output in tokens. One that is given as 0 lifts every bound.
type Budget struct {
	Tokens int
	Given  bool
}

// Set implements Value.
func (b *Budget) Set(text string) error {
	b.Given = true
	err := Count{N: &b.Tokens}.Set(text)
	if err != nil || b.Tokens > 0 && b.Tokens < budget.Least {
		return fmt.Errorf("must be an integer of at least %d, or 0 for no bound", budget.Least)
	}
	return nil
}

func (b *Budget) String() string {
	if !b.Given {
		return ""
	}
	return strconv.Itoa(b.Tokens)
}

// showPage prints as much of a result as a budget holds. It notes a cut where the reader did not
// ask for a budget, or the format has no place to say so.
func (a *App) showPage(result format.PagedResult, b Budget) error {
	tokens := b.Tokens
	if !b.Given {
		tokens = a.defaultBudget()
	}
	next, err := result.PrintPage(a.Printer, tokens)
	if err == nil && next != "" && !a.SetsBudget && (len(a.Catalog.Callers) > 0 || a.Printer.Format == format.NDJSON) {
		a.Note("Cut to %d tokens (--tokens 0 lifts the bound). Continue with: %s", tokens, next)
	}
	return err
}
