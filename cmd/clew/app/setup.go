package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"clew/cmd/clew/setup"
	"clew/format"
	"clew/reader"
	"clew/reader/agents"
)

// Setup prints what to paste so that an agent uses clew, or installs the plugin that does it.
type Setup struct {
	Agent                      string // with Install or Uninstall, "" is every client that is there
	Install, Uninstall, DryRun bool
}

func (Setup) readsNoStore() {}

// Run implements Request.
func (r Setup) Run(ctx context.Context, a *App) error {
	all := agents.Builtin()
	names := strings.Join(sourceNames(all), ", ")
	source := setup.Named(all, r.Agent)
	switch {
	case r.Install && r.Uninstall:
		return Usagef("--install and --uninstall do not go together.")
	case r.Agent != "" && source == nil:
		return Usagef("Unknown agent %q.%s The agents are %s.", r.Agent, DidYouMean(r.Agent, sourceNames(all)), names)
	case r.Install || r.Uninstall || r.DryRun:
		return r.change(ctx, a, source)
	case source == nil:
		return Usagef("Name an agent: %s. Or let `clew setup --install` set up those on PATH.", names)
	}
	a.show(format.Setup(setup.Steps(source)))
	if setup.HasPlugin(source) && a.OutIsTerminal {
		a.Note("`clew setup --install %s` does this for you, with a recap after each compaction.", source.Name())
	}
	return nil
}

// change installs or uninstalls the plugin for one source, or with nil for all that are there.
func (r Setup) change(ctx context.Context, a *App, source reader.Source) error {
	installer, err := a.installer()
	if err != nil {
		return err
	}
	installer.DryRun = r.DryRun
	chosen, err := r.clients(installer, source)
	if err != nil {
		return err
	}
	reports := format.SetupReports{Uninstall: r.Uninstall, DryRun: r.DryRun}
	var failed []string
	for _, client := range chosen {
		apply := installer.Install
		if r.Uninstall {
			apply = installer.Uninstall
		}
		report := apply(ctx, client)
		reports.Clients = append(reports.Clients, report)
		if report.Error != "" {
			failed = append(failed, client.Name())
		}
	}
	if len(failed) > 0 {
		reports.Failure = "setup failed for " + strings.Join(failed, " and ")
	}
	a.show(reports)
	if len(failed) > 0 {
		return errors.New(reports.Failure)
	}
	if !r.Uninstall && strings.Contains(installer.Clew, "go-build") {
		a.Note("The plugin names %s, which Go will delete. Install clew, and run this again.", installer.Clew)
	}
	return nil
}

func (r Setup) clients(installer setup.Installer, source reader.Source) ([]reader.Source, error) {
	able := slices.DeleteFunc(agents.Builtin(), func(s reader.Source) bool { return !setup.HasPlugin(s) })
	names := strings.Join(sourceNames(able), ", ")
	if source != nil && !setup.HasPlugin(source) {
		return nil, Usagef("There is a plugin only for %s. `clew setup %s` prints what to paste.", names, source.Name())
	}
	if source != nil {
		return []reader.Source{source}, nil
	}
	present := slices.DeleteFunc(slices.Clone(able), func(s reader.Source) bool {
		leftBehind := r.Uninstall && installer.Wiring(s).State != format.PluginAbsent
		return !installer.IsOnPath(s) && !leftBehind
	})
	switch {
	case len(present) > 0:
		return present, nil
	case r.Uninstall:
		return able, nil
	}
	return nil, errors.New("found none of these on PATH: " + names + ". `clew setup AGENT` prints what to paste for any agent")
}

func (a *App) installer() (setup.Installer, error) {
	clew, err := setup.OwnPath(a.Env)
	return setup.Installer{Env: a.Env, Clew: clew, ReadOnlyTools: a.ReadOnlyTools}, err
}

// wiring returns how the clients on this machine are set up, or nothing for stores from elsewhere.
func (a *App) wiring() (clients []format.Wiring) {
	installer, err := a.installer()
	if err != nil || len(a.Roots) > 0 || a.isMCP() {
		return nil
	}
	for _, source := range a.Catalog.Sources {
		if wiring := installer.Wiring(source); setup.HasPlugin(source) || len(wiring.Pasted) > 0 {
			clients = append(clients, wiring)
		}
	}
	return clients
}
