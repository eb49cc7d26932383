package droid

import (
	"testing"

	"clew/reader/readertest"
	"clew/thread"
)

const home, project = "testdata/home", ".factory/sessions/-srv-forge/"

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home, project+"anvil.jsonl", project+"anvil.settings.json", project+"scales.jsonl")
}

func TestThreads(t *testing.T) {
	anvil := readertest.OpenThread(t, New(), home, "anvil", "")
	readertest.Expect(t, anvil,
		"extra context: <system-reminder>Today is Sunday.</system-reminder> | extra context: <system-reminder>Be brief.</system-reminder>",
		"user: Why is the forge cold? | thinking: No coal, maybe. | Execute `make fire` -> exit 2: no coal",
		"Edit edit:/srv/forge/fuel.ini -> ok: Edited. | Task @scales -> ok: Nine sacks. | compaction: Coal was ordered.",
		"notice api_error: BYOK Error: 429 Slow down | assistant: It burns again.")
	readertest.Same(t, readertest.Tokens(anvil), []string{"large-2 100 10 50 5 $0.00"})
	readertest.Same(t, anvil.Usage[0].Time, readertest.Events(t, anvil)[9].Time)
	readertest.Expect(t, readertest.OpenThread(t, New(), home, "anvil", "scales"), "user: Weigh the coal. | assistant: Nine sacks.")
}

func TestListing(t *testing.T) {
	all := readertest.Listed(t, New(), home)
	readertest.Same(t, len(all), 1)
	readertest.Same(t, readertest.Facts(all["anvil"]), "Why is the forge cold? | /srv/forge |  | large-2 | ")
}

func TestOnlyTheLastLineTellsTheExitCode(t *testing.T) {
	for text, want := range map[string]thread.Result{
		"[Process exited with code 3]\n\n[Process exited with code 0]": {Text: "[Process exited with code 3]"},
		"[Process exited with code 3]\nstill running":                  {Text: "[Process exited with code 3]\nstill running"},
		"[Process exited with code 1]\n":                               {Error: true, ExitCode: 1},
	} {
		tool := &thread.Tool{Action: thread.Shell, Result: &thread.Result{Text: text}}
		unwrapOutput(tool)
		readertest.Same(t, *tool.Result, want)
	}
}

func TestTheVariableReplacesTheHome(t *testing.T) {
	readertest.Same(t, readertest.Roots(New(), nil), []string{"/h/.factory/sessions"})
	readertest.Same(t, readertest.Roots(New(), map[string]string{"FACTORY_HOME_OVERRIDE": "/other"}), []string{"/other/.factory/sessions"})
}
