package claude

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"clew/reader"
	"clew/reader/readertest"
	"clew/thread"
)

const (
	appFolder  = "../../.config/Claude/"
	coworkTask = appFolder + coworkFolder + "/org/account/local_a"
)

func TestEveryStoreIsListed(t *testing.T) {
	h := newHome(t, map[string]string{
		"-shop/$1.jsonl": hello, "../../.config/claude/projects/-shop/$2.jsonl": hello,
		appFolder + desktopFolder + "/org/account/local_b.json": `{"cliSessionId":"` + sessionID(1) + `","title":"In the app"}`,
		coworkTask + "/.claude/projects/-sessions-a/$3.jsonl":   transcript(user("Hi") + `,"cwd":"/sessions/a"`),
		coworkTask + ".json": `{"cliSessionId":"` + sessionID(3) + `","title":"A task","userSelectedFolders":["/books"]}`,
	})
	listed := readertest.Listed(t, New(), h.dir)
	var got []string
	for _, id := range slices.Sorted(maps.Keys(listed)) {
		got = append(got, listed[id].Title+" "+listed[id].Project)
	}
	h.equal("sessions", got, []string{"In the app /shop", "Hi /shop", "A task /books"})
	readertest.Conform(t, New(), h.dir)
}

func TestTheFullestCopyIsListed(t *testing.T) {
	whole := transcript(user("Hi"), says("Hello"), user("More"))
	for name, newer := range map[string]string{
		"-tree/$1.jsonl": `{"type":"file-history-snapshot"}` + "\n", "-old/$1.jsonl": hello, "-cut/$1.jsonl": `{"type":"us` + "\n",
		"-shop/$1.jsonl": "",
	} {
		h := newHome(t, map[string]string{"-shop/$1.jsonl.gz": packed(whole), name: newer})
		h.must(os.Chtimes(h.path("-shop/$1.jsonl.gz"), epoch, epoch))
		h.equal(name, h.print(readertest.OpenThread(t, New(), h.dir, sessionID(1), "")), "user: Hi | assistant: Hello | user: More")
		h.equal("sessions", len(readertest.Catalog(t, New(), h.dir).All(t.Context())), 1)
	}
}

func TestDaysUntilTheSweep(t *testing.T) {
	defer func(path string) { managedSettings = path }(managedSettings)
	const usual, desktop = `"cleanupPeriodDays":`, `"desktopSessionCleanupPeriodDays":`
	for _, c := range []struct{ user, managed, want string }{ // for the terminal, the desktop app and Cowork
		{"", "", "30 never never"},
		{usual + "2", "", "2 never never"},
		{usual + "2," + desktop + "0", "", "2 never never"},
		{usual + "2," + desktop + "5", "", "2 5 5"},
		{desktop + "5", "", "30 30 30"},
		{usual + "90", usual + "7", "7 7 7"},
	} {
		h := newHome(t, map[string]string{
			"../settings.json": "{" + c.user + "}", "../managed.json": "{" + c.managed + "}",
			"-shop/$1.jsonl": hello, "-shop/$2.jsonl": transcript(user("Hi") + `,"entrypoint":"claude-desktop"`),
			coworkTask + "/.claude/projects/-sessions-a/$3.jsonl": hello,
		})
		managedSettings = h.path("../managed.json")
		got := []string{"never", "never", "never"}
		for _, found := range readertest.Catalog(t, New(), h.dir).All(t.Context()) {
			for days := 100; days > 0 && expiresBy(t.Context(), found.Handle, time.Now().AddDate(0, 0, days).Add(time.Hour)); days-- {
				got[found.Location.ID[uuidLength-1]-'1'] = fmt.Sprint(days)
			}
		}
		h.equal(c.user+" "+c.managed, strings.Join(got, " "), c.want)
	}
}

func TestUsageBehindAGateway(t *testing.T) {
	counted := func(input, output int, more string) string {
		usage := fmt.Sprintf(`"id":"relay","usage":{"input_tokens":%d,"output_tokens":%d%s},"model"`, input, output, more)
		return strings.Replace(says("A"), `"model"`, usage, 1)
	}
	const advised = `,"iterations":[{"type":"message","input_tokens":1},{"type":"advisor_message","model":"big","input_tokens":500}]`
	shared := []string{user("P"), counted(10, 1, ""), returns("a", ""), counted(10, 2, ""), returns("b", ""), counted(20, 3, "")}
	h := newHome(t, map[string]string{
		"-shop/$1.jsonl": transcript(append(shared, user("Q"), counted(20, 3, advised), counted(20, 4, advised))...),
		"-shop/$2.jsonl": transcript(shared...),
		"-shop/$3.jsonl": transcript(user("P"), counted(10, 2, "")+`,"uuid":"other"`),
	})
	var got []string
	counts := thread.Counts{}
	for n := 1; n <= 3; n++ {
		for _, u := range h.opened(h.session(n).Open(t.Context(), reader.Options{Usage: true})).Usage {
			counts.Add(u.Key)
			if counts[u.Key] == 1 {
				got = append(got, fmt.Sprint(n, u.Model, u.Input+u.Output))
			}
		}
	}
	h.equal("requests", got, []string{"1opus12", "1opus23", "1opus24", "1big500", "3opus12"})
}
