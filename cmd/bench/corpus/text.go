package corpus

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Text is the material that sessions are made of.
type Text struct {
	sources   []source
	sentences []string
}

type source struct {
	path  string
	lines []string
}

// LoadText reads the source of the installed Go release.
func LoadText() (*Text, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	text, src := &Text{}, os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	return text, fs.WalkDir(src, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata") {
			return err
		}
		data, err := fs.ReadFile(src, path)
		if err == nil && len(data) >= 2000 && len(data) <= 200_000 {
			text.add(path, strings.Split(strings.ToValidUTF8(string(data), "?"), "\n"))
		}
		return err
	})
}

func (t *Text) add(path string, lines []string) {
	const licenceLines = 6
	t.sources = append(t.sources, source{path, lines})
	for _, line := range lines[min(licenceLines, len(lines)):] {
		if text, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok && len(text) > 40 && text[0] != '<' {
			t.sentences = append(t.sentences, text)
		}
	}
}

// prose returns n lines of comments.
func (g *Generator) prose(n int) string {
	at := g.rng.Intn(len(g.text.sentences) - n)
	return strings.Join(g.text.sentences[at:at+n], "\n")
}

func (g *Generator) source() source { return g.text.sources[g.rng.Intn(len(g.text.sources))] }

// excerpt returns a run of a file's lines, of the given mean length.
func (g *Generator) excerpt(src source, mean float64) string {
	n := min(1+int(g.rng.ExpFloat64()*mean), len(src.lines))
	at := g.rng.Intn(len(src.lines) - n + 1)
	return strings.Join(src.lines[at:at+n], "\n")
}

// quote returns text as a JSON string, escaped as the clients escape it.
func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}
