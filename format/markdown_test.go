package format

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"clew/outline/recap"
	"clew/thread"
)

var viewers = []goldmark.Markdown{
	goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())),
	goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe()), goldmark.WithExtensions(extension.GFM, extension.Footnote)),
}

func rendered(t *testing.T, viewer goldmark.Markdown, result Result) string {
	var page bytes.Buffer
	if err := viewer.Convert([]byte((&Printer{Format: Markdown}).Render(result.Print)), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// exportOf returns an export that has a text wherever a recorded one can stand.
func exportOf(text string) Export {
	call := &thread.Tool{Command: text, Result: &thread.Result{Text: text}, Files: []thread.FileOp{{Op: thread.OpWrite, Path: text, Content: &text}}}
	events := []*thread.Event{
		{Ref: 1, Kind: thread.Message, Role: thread.User, Text: text},
		{Ref: 2, Kind: thread.ToolCall, Name: text, Tool: call},
	}
	chapters := []Chapter{{Events: slices.Values(events)}, {&thread.Subagent{ID: text, Description: text}, slices.Values(events[:1])}}
	return Export{&thread.Session{Title: text, Branch: text}, slices.Values(chapters)}
}

func recapOf(text string) Recap {
	items := []recap.Item{{Ref: 1, Text: text}, {Ref: 2, Label: text, Text: text}, {Ref: 3, Text: text, Outcome: text}}
	now := recap.Now{Asked: &recap.Fact{Text: text}, Open: []recap.Failure{{Command: text, Cause: text}}}
	return Recap{Session: &thread.Session{Title: text, Branch: text}, Now: now, Sections: []recap.Section{{Name: recap.Words, Items: items}}}
}

var (
	liveMarkup    = regexp.MustCompile(`<(img|script|!--|sup)|<a href="[^"]*">trap<|<h[3-6]>#7`)
	majorHeadings = regexp.MustCompile(`<h[12]>`)
)

func checkInert(t *testing.T, text string) {
	t.Helper()
	for _, viewer := range viewers {
		for headings, result := range map[int]Result{5: exportOf(text), 4: recapOf(text)} {
			page := rendered(t, viewer, result)
			if live, n := liveMarkup.FindString(page), len(majorHeadings.FindAllString(page, -1)); live != "" || n != headings {
				t.Fatalf("%q gives a %T with %q and %d headings:\n%s", text, result, live, n, page)
			}
		}
	}
}

var markupParts = []string{
	"<img src=x>", "<script>", "<!--", "![a](http://h/x)", "[trap](http://h/)", "[trap](", "[trap]", "[trap]: http://h/\n", "[^1]", "[^1]: ",
	"`", "`", "``", "```", "~~~", `\`, "http://h/", "www.h.org/", "a", "@h.org", "(", ")", "!", "*", "_", "&", " ", " ", "    ", "\t",
	"\n", "\n", "\n\n", "\r", "\x1b[m", "> ", "- ", "1. ", "-", "# ", "## ", "#7 user", "\n===", "\n---", "|", "\n|-|-|\n", "\n:-\n", "字",
}

func TestRecordedTextIsInertInMarkdown(t *testing.T) {
	for _, text := range []string{
		"[a](http://h/`) <img src=x>`", "> ## #7 user", "- ## #7 user", "1. > #\tx", "#7 user\n---", "> #7 user\n> ===", "### **#7** user",
		"http://h/`<img src=x>`", "a`b@h.org <img src=x>`", "a|b\n-|-\n`c|<img src=x>`", "\\`<img src=x>`", "- ```\n<img src=x>",
		"[trap]\n\n[trap]: http://h/", "``\x1b[m`\n<img src=x>",
	} {
		checkInert(t, text)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text strings.Builder
		for range 1 + random.IntN(10) {
			text.WriteString(markupParts[random.IntN(len(markupParts))])
		}
		checkInert(t, text.String())
	}
}

func FuzzMarkdown(f *testing.F) {
	f.Add([]byte{0, 10, 30, 35})
	f.Fuzz(func(t *testing.T, choices []byte) {
		var text strings.Builder
		for _, choice := range choices[:min(len(choices), 24)] {
			text.WriteString(markupParts[int(choice)%len(markupParts)])
		}
		checkInert(t, text.String())
	})
}

func TestAMessageKeepsItsHarmlessMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"**Use** (`Vec<T>`)":         "<strong>Use</strong> (<code>Vec&lt;T&gt;</code>)",
		"run `a | b`\n\n---\n\n- c":  "<code>a | b</code></p>\n<hr>\n<ul>\n<li>c</li>",
		"## Summary":                 "<h4>Summary</h4>",
		"a|b\n-|-\n`<c>`|d":          "<td><code>&lt;c&gt;</code></td>",
		"```go\nif a < b {":          `<code class="language-go">if a &lt; b {`,
		`<b> \<i> [a](b) x=` + "`y`": `&lt;b&gt; \&lt;i&gt; [a](b) x=` + "`y`",
	} {
		if page := rendered(t, viewers[1], exportOf(text)); !strings.Contains(page, want) {
			t.Errorf("%q lacks %q:\n%s", text, want, page)
		}
	}
}
