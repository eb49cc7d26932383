package app

import (
	"context"
	"strings"

	"clew/cmd/clew/setup"
	"clew/format"
)

// Setup prints what to paste so that an agent uses clew.
type Setup struct{ Agent string }

func (Setup) readsNoStore() {}

// Run implements Request.
func (r Setup) Run(_ context.Context, a *App) error {
	agents := setup.Agents()
	if r.Agent == "" {
		return Usagef("Name an agent: %s.", strings.Join(agents, ", "))
	}
	steps := setup.Steps(r.Agent)
	if steps == nil {
		return Usagef("Unknown agent %q.%s The agents are %s.", r.Agent, DidYouMean(r.Agent, agents), strings.Join(agents, ", "))
	}
	a.show(format.Setup(steps))
	return nil
}
