package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clew/format"
	"clew/outline/budget"
)

// A budgetFlag is --tokens.
type budgetFlag struct {
	tokens int
	given  bool
}

func (b *budgetFlag) define(f *flagSet) {
	usage := fmt.Sprintf("print at most `N` tokens, and how to continue (alone: %d; 0: no bound)", budget.Default)
	f.parsed("tokens", "t", usage, func(text string) error {
		b.given = true
		if parseCount(&b.tokens, text, 0, "") != nil || b.tokens > 0 && b.tokens < budget.Least {
			return fmt.Errorf("must be an integer of at least %d, or 0 for no bound", budget.Least)
		}
		return nil
	})
}

// resolve returns the bound on the output, or 0. Text for an agent has one by default, since its
// client would otherwise cut the output without a word.
func (b *budgetFlag) resolve(a *app) int {
	if _, caller := a.catalog.CallingID(); !b.given && caller != "" && a.out.Format == format.Text {
		return budget.Default
	}
	return b.tokens
}

// noteCut tells standard error that a budget cut the output, where the reader did not ask for one
// or the format has no place to say so. next is the command that continues, or "" if nothing was cut.
func (b *budgetFlag) noteCut(a *app, next string) {
	if _, caller := a.catalog.CallingID(); next != "" && a.host == nil && (caller != "" || a.out.Format == format.NDJSON) {
		a.note("Cut to %d tokens (--tokens 0 lifts the bound). Continue with: %s", b.resolve(a), next)
	}
}

// withBudgetNumber gives --tokens its default number where none follows it.
func withBudgetNumber(args []string) []string {
	// No budget has as many characters as the shortest id that begins with a digit is given with.
	const longestNumber = 7
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if arg != "--tokens" && arg != "-t" {
			continue
		}
		if i+1 < len(args) {
			next := strings.TrimPrefix(args[i+1], "-")
			_, notNumber := strconv.ParseUint(next, 10, 40)
			if notNumber == nil || next != "" && len(next) <= longestNumber && next[0] >= '0' && next[0] <= '9' {
				continue
			}
		}
		args[i] = "--tokens=" + strconv.Itoa(budget.Default)
	}
	return args
}
