package format

import (
	"slices"
	"strings"
)

// The states of clew's plugin for a client.
const (
	PluginAbsent    = "absent"
	PluginInstalled = "installed"
	PluginOutdated  = "outdated" // its files are not those that this clew would write
	PluginDisabled  = "disabled" // its files are there, and the client does not load them
)

// Wiring is how one client is set up to use clew.
type Wiring struct {
	Source string       `json:"source"`
	OnPath bool         `json:"onPath"`
	State  string       `json:"state"`
	Pasted []PastedStep `json:"pasted,omitempty"`
	Left   []string     `json:"left,omitempty"` // for the user to do
}

// A PastedStep is a SetupStep that was found in the user's file.
type PastedStep struct {
	Name string `json:"name"`
	File string `json:"file"`
}

type wiringJSON struct {
	Clients []Wiring `json:"clients,omitempty"`
}

// wiringOf prints the lines of `doctor` on a source's client.
func (p *Printer) wiringOf(source string, clients []Wiring) {
	at := slices.IndexFunc(clients, func(w Wiring) bool { return w.Source == source })
	if at < 0 {
		return
	}
	w := clients[at]
	install := "`clew setup --install " + w.Source + "`"
	switch {
	case w.State == PluginInstalled:
		p.fact("plugin", "installed: skill, MCP server and hook")
	case w.State == PluginOutdated:
		p.fact("plugin", "outdated, or made by a clew in another place; "+install+" renews it")
	case w.State == PluginDisabled:
		p.fact("plugin", "not enabled in the client; "+install+" enables it")
	case w.OnPath:
		p.fact("plugin", "not installed; "+install+" adds it")
	}
	for _, step := range w.Pasted {
		p.fact("pasted", step.Name+" in "+p.fromHome(step.File))
	}
	for _, left := range w.Left {
		p.fact("to do", left)
	}
}

// SetupReports is the result of `setup --install` or `--uninstall`.
type SetupReports struct {
	Uninstall, DryRun bool
	Clients           []SetupReport
	Failure           string // if any client failed
}

// A SetupReport is what was done for one client, or would be. With no actions and no error, there
// was nothing to do.
type SetupReport struct {
	Source  string        `json:"source"`
	Actions []SetupAction `json:"actions"`
	Left    []string      `json:"left,omitempty"` // for the user to do
	Error   string        `json:"error,omitempty"`
}

// A SetupAction is the writing or removal of a path, or a command of the client.
type SetupAction struct {
	Action string   `json:"action"` // write, remove or run
	Path   string   `json:"path,omitempty"`
	Args   []string `json:"args,omitempty"`
	Env    []string `json:"env,omitempty"`
}

// Print implements Result.
func (r SetupReports) Print(p *Printer) {
	if p.Format != Text {
		fields := struct {
			DryRun bool `json:"dryRun"`
		}{r.DryRun}
		p.BeginList(fields, "clients")
		for _, client := range r.Clients {
			client.Actions = append([]SetupAction{}, client.Actions...)
			p.Item(client)
		}
		if r.Failure == "" { // or else the error ends the document
			p.EndList(nil, "")
		}
		return
	}
	for i, client := range r.Clients {
		if i > 0 {
			p.Print("\n")
		}
		p.Printf("%s: %s\n", client.Source, r.verdict(client))
		for _, action := range client.Actions {
			if action.Args == nil {
				p.fact(action.Action, p.fromHome(action.Path))
			} else {
				p.fact(action.Action, strings.Join(append(slices.Clone(action.Env), Command(action.Args...)), " "))
			}
		}
		for _, left := range client.Left {
			p.fact("to do", left)
		}
		for line := range strings.Lines(client.Error) {
			p.fact("error", strings.TrimSpace(line))
		}
	}
}

func (r SetupReports) verdict(client SetupReport) string {
	switch {
	case client.Error != "":
		return "failed"
	case len(client.Actions) == 0 && r.Uninstall:
		return "not installed"
	case len(client.Actions) == 0:
		return "already installed"
	case r.DryRun:
		return "dry run; nothing was changed"
	case r.Uninstall:
		return "uninstalled"
	}
	return "installed, for sessions that start from now on"
}
