package cline

import (
	"testing"

	"clew/reader/readertest"
	"clew/thread"
)

const (
	home          = "testdata/home"
	session, task = "1772359200000_ropes", "1772272800000"
	sessionStem   = ".cline/data/sessions/" + session + "/" + session
	taskFolder    = ".config/Code/User/globalStorage/" + extension + "/tasks/" + task + "/"
)

func TestConform(t *testing.T) { readertest.Conform(t, New(), home) }

func FuzzRead(f *testing.F) {
	readertest.Fuzz(f, New(), home,
		sessionStem+messagesSuffix, sessionStem+".json", sessionStem+".compaction.json", taskFolder+historyName, taskFolder+screenName)
}

func TestSession(t *testing.T) {
	th := readertest.OpenThread(t, New(), home, session, "")
	readertest.Expect(t, th,
		"user: Why is the ferry stuck? | extra context: [SYSTEM] Finish with a tool. | thinking: The rope, maybe.",
		"read_files read:rope.ini read:tide.ini -> error: frayed\nno such file",
		"run_commands `pwd\nmake cross` -> exit 2: /srv/ferry\n[Command exited with code 2]\nrope snapped",
		"editor write:knot.ini -> ok: Created. | editor edit:rope.ini -> error: locked | spawn_agent @agent_gauge -> ok: Eighty yards.",
		"compaction: The rope is frayed. | notice api_error: 429 Slow down | assistant: It needs a new rope.")
	events := readertest.Events(t, th)
	batch := events[3].Tool.Files
	readertest.Same(t, []bool{batch[0].Applied, batch[1].Applied}, []bool{true, false})
	readertest.Same(t, *events[5].Tool.Files[0].Content, "bowline")
	readertest.Same(t, readertest.Tokens(th), []string{"large-2 100 10 50 5 $0.00"})
	readertest.Expect(t, readertest.OpenThread(t, New(), home, session, "agent_gauge"), "user: Measure the river. | assistant: Eighty yards.")
}

func TestTask(t *testing.T) {
	th := readertest.OpenThread(t, New(), home, task, "")
	readertest.Expect(t, th,
		"user: Paint the hull. | extra context: <environment_details>No <task> is open.</environment_details>",
		"assistant: Looking. | read_file read:paint.ini -> error: no such file",
		"execute_command `mix red && test 1 < 2` -> exit 3: Command failed with exit code 3.\nOutput:\nno red",
		"replace_in_file edit:hull.html -> denied (Green, please.): The user denied this operation. <feedback>Green, please.</feedback>",
		"assistant: Green it is. | user: And the oars? | assistant: The oars too.")
	readertest.Same(t, readertest.Events(t, th)[5].Tool.Files[0].Replacements, []thread.Replacement{{Old: "<b>red</b>\n", New: "<b>blue</b>\n"}})
	readertest.Same(t, readertest.Tokens(th), []string{"small-1 100 10 50 0 $0.25"})
}

func TestListing(t *testing.T) {
	all := readertest.Listed(t, New(), home)
	readertest.Same(t, len(all), 2)
	readertest.Same(t, readertest.Facts(all[session]), "The stuck ferry | /srv/ferry | main | large-2 | 1772350000000_oars")
	readertest.Same(t, readertest.Facts(all[task]), "Paint the hull. | /srv/ferry |  | small-1 | ")
	for _, found := range readertest.Catalog(t, New(), home).All(t.Context()) {
		readertest.Same(t, client().Resumable(found.Handle), found.Location.ID == session)
	}
}

func TestXMLCalls(t *testing.T) {
	for _, c := range []struct{ reply, name, input string }{
		{"<write_to_file>\n<path>a</path>\n<content>\n<content>x</content>\n</content>\n</write_to_file>", "write_to_file", `{"path":"a","content":"\u003ccontent\u003ex\u003c/content\u003e\n"}`},
		{"<read_file><path>a</read_file>", "read_file", `{"path":"a"}`},
		{"<read_file>\n<path>cut short", "", ""},
		{"Use <read_file><path>a</path></read_file> for that.", "", ""},
	} {
		_, name, input := cutXMLCall(c.reply)
		readertest.Same(t, []string{name, input}, []string{c.name, c.input})
	}
}

func TestRoots(t *testing.T) {
	readertest.Same(t, readertest.Roots(New(), map[string]string{"CLINE_DIR": "/c"})[0], "/c/data")
	readertest.Same(t, readertest.Roots(New(), map[string]string{"CLINE_DATA_DIR": "/d", "CLINE_SESSION_DATA_DIR": "/s"})[:2], []string{"/d", "/s"})
}
