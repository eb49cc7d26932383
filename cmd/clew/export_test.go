package main

import (
	"bytes"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
)

const markup = `<script>document.title="ran"</script><img src=x onerror="document.title='ran'"> </pre></div></details></style></title>` +
	` <a href="javascript:ran()">a</a> [b](javascript:ran()) ![c](https://tracker.example/c.png) <iframe src=x></iframe>`

func markupSession(t *testing.T) (home string, s *transcript) {
	home = t.TempDir()
	s = newTranscript(t, home, 1, `/work/"><script>ran()</script>`)
	s.prompt(markup)
	s.reply("`" + markup + "`\n## #7 user\n````html\n```\n" + markup)
	s.call(markup, object{markup: markup})(markup, true)
	s.call("Edit", object{"file_path": markup, "old_string": "same\nold <b>", "new_string": "same\n" + markup})("```\ndone", false)
	s.reply("The end.")
	return home, s
}

// needProgram skips a test on a machine without the program. CI installs all of them.
func needProgram(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("needs %s", name)
	} else if err != nil {
		t.Fatal(err)
	}
	return path
}

// browse opens a page in a headless browser that can reach no host, and returns what it prints.
func browse(t *testing.T, page string, flags ...string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.html"), []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	flags = append(flags, "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+filepath.Join(dir, "profile"), "file://"+filepath.Join(dir, "page.html"))
	browser := exec.CommandContext(t.Context(), needProgram(t, "chromium"), flags...)
	browser.Env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	out, err := browser.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestMarkupStaysTextInABrowser(t *testing.T) {
	home, s := markupSession(t)
	page := clewIn(home, "export", s.hexID(), "--format", "html").stdout
	// Without the page's policy, only its escaping stands between the markup and the browser.
	dom := browse(t, regexp.MustCompile(`<meta http-equiv.*`).ReplaceAllString(page, ""), "--dump-dom")
	if active := regexp.MustCompile(`<(script|img|iframe)|<a href="[^#]|<title>ran`).FindString(dom); active != "" {
		t.Errorf("the page holds %s", active)
	}
	for _, want := range []string{`&lt;script&gt;document.title="ran"`, `<del>-old &lt;b&gt;`, `<article id="5"`, `href="#5">#5 assistant The end.</a>`} {
		if !strings.Contains(dom, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if strings.Count(dom, "<details>") != 2 {
		t.Errorf("want two folded calls in %s", dom)
	}
}

func TestPageIsLightOrDark(t *testing.T) {
	page := clewIn(demoHome(t), "export", demoSession, "--format", "html").stdout
	for scheme, wantDark := range map[string]bool{"0": true, "1": false} {
		shot := filepath.Join(t.TempDir(), "page.png")
		browse(t, page, "--screenshot="+shot, "--window-size=1200,600", "--blink-settings=preferredColorScheme="+scheme)
		picture, err := png.Decode(bytes.NewReader([]byte(readFile(t, shot))))
		if err != nil {
			t.Fatal(err)
		}
		if red, _, _, _ := picture.At(1150, 5).RGBA(); red < 0x8000 != wantDark {
			t.Errorf("scheme %s has a background of %#x", scheme, red)
		}
	}
}

func TestMarkdownKeepsItsFences(t *testing.T) {
	home, s := markupSession(t)
	var fence string
	var outside []string
	for line := range strings.Lines(clewIn(home, "export", s.hexID()).stdout) {
		marks := line[:len(line)-len(strings.TrimLeft(line, "`"))]
		switch {
		case fence == "" && len(marks) >= 3:
			fence = marks
		case fence == "":
			outside = append(outside, regexp.MustCompile("`[^`]*`").ReplaceAllString(line, ""))
		case len(marks) >= len(fence) && strings.TrimSpace(line) == marks:
			fence = ""
		}
	}
	prose := strings.Join(outside, "")
	if headings := regexp.MustCompile(`(?m)^## #\d`).FindAllString(prose, -1); fence != "" || strings.Join(headings, "") != "## #1## #2## #3## #4## #5" {
		t.Errorf("headings %q, open fence %q", headings, fence)
	}
	if active := regexp.MustCompile(`<[a-z/]|\]\(javascript|!\[`).FindString(prose); active != "" {
		t.Errorf("%s is outside a fence in:\n%s", active, prose)
	}
}

func TestTheMarkdownResourceHasNoLiveMarkup(t *testing.T) {
	home, s := markupSession(t)
	result, err := connectMCP(t, home).ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "clew://session/" + s.hexID()})
	succeed(t, err)
	var page strings.Builder
	succeed(t, goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(result.Contents[0].Text), &page))
	if regexp.MustCompile(`<(script|img|a) `).MatchString(page.String()) || !strings.Contains(page.String(), "&lt;img") {
		t.Errorf("the recap renders as %s", &page)
	}
}
