package setup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"clew/format"
	"clew/reader"
	"clew/reader/ownfile"
)

// An Installer adds clew's plugin to clients and takes it out again.
type Installer struct {
	Env           reader.Env
	Clew          string   // the absolute path of the program
	ReadOnlyTools []string // of the MCP server
	DryRun        bool     // only report what would be done
}

// OwnPath returns the absolute path of the running program. It prefers the link on PATH, which
// outlives an upgrade by a package manager.
func OwnPath(env reader.Env) (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot tell where clew is: %w", err)
	}
	if link := onPath(env, "clew"); isSameFile(link, path) {
		return link, nil
	}
	return path, nil
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// HasPlugin reports whether an Installer can set up a source.
func HasPlugin(source reader.Source) bool { return source.Client().Setup.Plugin != nil }

// IsOnPath reports whether a source's client is installed.
func (in Installer) IsOnPath(source reader.Source) bool {
	return onPath(in.Env, programOf(source)) != ""
}

// onPath returns the absolute path of a program on env's PATH, or "".
func onPath(env reader.Env, program string) string {
	for _, dir := range filepath.SplitList(env.Var("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

func (in Installer) jobFor(source reader.Source) (*job, error) {
	dir, err := ownfile.In(in.Env.DataHome(), "plugin", source.Name())
	if err != nil {
		return nil, err
	}
	j := &job{source: source, program: onPath(in.Env, programOf(source)), dir: dir, dryRun: in.DryRun}
	j.clewOnPath = onPath(in.Env, "clew") != ""
	j.Plugin = source.Client().Setup.Plugin(reader.Installation{
		Env: in.Env, Dir: dir, Clew: in.Clew, Skill: skill(in.Clew), ReadOnlyTools: in.ReadOnlyTools,
	})
	files := map[string]string{}
	for path, content := range j.Files {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		files[path] = content
	}
	j.Files = files
	return j, nil
}

// Wiring returns how a client is set up now.
func (in Installer) Wiring(source reader.Source) format.Wiring {
	wiring := format.Wiring{Source: source.Name(), State: format.PluginAbsent, Pasted: pasted(source, in.Env)}
	if !HasPlugin(source) {
		return wiring
	}
	wiring.OnPath = in.IsOnPath(source)
	if j, err := in.jobFor(source); err == nil {
		wiring.State = j.state()
		if wiring.State == format.PluginInstalled {
			wiring.Left = j.left(wiring.Pasted)
		}
	}
	return wiring
}

// Install sets up a client that has a plugin. If it is set up already, nothing is done.
func (in Installer) Install(ctx context.Context, source reader.Source) format.SetupReport {
	j, err := in.jobFor(source)
	if err != nil {
		return format.SetupReport{Source: source.Name(), Error: err.Error()}
	}
	report := j.report(j.install(ctx))
	if report.Error == "" {
		report.Left = j.left(pasted(source, in.Env))
	}
	return report
}

// Uninstall removes all that Install added.
func (in Installer) Uninstall(ctx context.Context, source reader.Source) format.SetupReport {
	j, err := in.jobFor(source)
	if err != nil {
		return format.SetupReport{Source: source.Name(), Error: err.Error()}
	}
	return j.report(j.uninstall(ctx))
}
