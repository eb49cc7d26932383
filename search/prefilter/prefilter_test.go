package prefilter

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
)

func TestVectorProbeEqualsPlainOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabets := []string{`abAB\u`, "abcdefghABCDEFGH\\u\xc3\xa9\x89", strings.Repeat("x", 40) + `ab\u`}
	for range 5000 {
		alphabet := alphabets[random.IntN(len(alphabets))]
		raw := make([]byte, random.IntN(500))
		for i := range raw {
			raw[i] = alphabet[random.IntN(len(alphabet))]
		}
		var p probe
		for i := range p.values {
			p.masks[i] = byte(random.IntN(2) * 0x20)
			p.values[i] = "ab\xa9"[random.IntN(3)] | p.masks[i]
			if i > 0 {
				p.offsets[i] = p.offsets[i-1] + random.IntN(12)
			}
		}
		to := len(raw) - random.IntN(len(raw)+1)/4
		for from := 0; from <= to; from++ {
			want := p.findPlain(raw, from, to)
			if got := p.find(raw, from, to, true); got != want {
				t.Fatalf("%+v in %q[%d:%d]: got %d, want %d", p, raw, from, to, got, want)
			}
			if got := p.find(raw, from, to, false); got < want || got > want && raw[want] != '\\' {
				t.Fatalf("%+v in %q[%d:%d]: got %d without escapes, want %d", p, raw, from, to, got, want)
			}
			from = want
		}
	}
}

func TestLines(t *testing.T) {
	for _, row := range []struct {
		phrase, line string
		want         bool
	}{
		{"retry budget", `"the Retry BUDGET"`, true},
		{"retry budget", `"retry the budget"`, false},
		{"retry budget", `"retry_budget"`, false},
		{"retry budget", `"budget"`, false},
		// Escapes.
		{"écluse", `"\u00c9CLUSE"`, true},
		{"écluse", `"\u00e8cluse"`, false},
		{"écluse", `"{\"a\":\"\\u00E9cluse\"}"`, true},
		{"écluse", `"\u005cu00e9cluse"`, true},
		{"écluse", `"\u005cu00e8cluse \\u0075"`, false},
		{"a😀b", `"a\ud83d\ude00b"`, true},
		{"a😀b", `"a\ud83d\ude01b"`, false},
		{`"C:\tmp\marmot"`, `"\"C:\\tmp\\marmot\""`, true},
		{"src/main", `"src\/main"`, true},
		{`\u00e9`, `"\\u00e9"`, true},
		// Cases of another length.
		{"ks", "\u212a\u017f", true},
		{"\u212a", "k", true},
		{"straße", "STRA\u1e9eE", true},
		// What a reader joins.
		{"git status", `["git","status"]`, true},
		{"/review main", `<name>/review</name>\n<args>main</args>`, true},
		{"first part\n\nsecond quiz", `"second quiz"`, true},
		// Gaps.
		{"connection\ufffdrefused", `"connection was refused"`, true},
		{"connection\ufffdrefused", `"connection was reset"`, false},
	} {
		if got := New([]string{row.phrase}).Index([]byte(row.line)) >= 0; got != row.want {
			t.Errorf("%q in %s: got %v", row.phrase, row.line, got)
		}
	}
}

func TestPhraseWithoutWordsHasNoFilter(t *testing.T) {
	for _, phrases := range [][]string{nil, {"->"}, {"word", ""}, {"\ufffd\n"}} {
		if New(phrases) != nil {
			t.Errorf("%q has a filter", phrases)
		}
	}
}

var testRunes = []rune("aabkKsSuUn0059cé É\u212a\u017fßẞσςΣвᲀⱥȺ重试😀𐐀𐐨  \\\\\"/\t\n<&.\x01")

func randomText(random *rand.Rand, length int) []rune {
	text := make([]rune, length)
	for i := range text {
		text[i] = testRunes[random.IntN(len(testRunes))]
	}
	return text
}

// escape writes text as the inside of a JSON string, using \uXXXX for one in odds of the runes.
func escape(random *rand.Rand, text string, odds int) string {
	var b strings.Builder
	for _, r := range text {
		switch short := strings.IndexRune("\"\\\n\t/", r); {
		case random.IntN(odds) == 0 || r < ' ' && short < 0:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, []string{`\u%04x`, `\u%04X`}[random.IntN(2)], unit)
			}
		case short >= 0 && (r != '/' || random.IntN(2) == 0):
			b.WriteString(`\` + `"\nt/`[short:short+1])
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func TestNeverLosesAMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30000 {
		text := randomText(random, 1+random.IntN(40))
		start := random.IntN(len(text))
		phrase := []rune(string(text[start:min(start+1+random.IntN(10), len(text))]))
		for i, r := range phrase {
			cases := Cases(r)
			phrase[i] = cases[random.IntN(len(cases))]
			if r != '\n' && random.IntN(20) == 0 {
				phrase[i] = Gap
			}
		}
		filter := New([]string{"other", string(phrase)})
		if filter == nil {
			continue
		}
		raw := string(text)
		for range random.IntN(4) {
			raw = escape(random, raw, []int{1, 3, 30, 1000}[random.IntN(4)])
		}
		padding := strings.Repeat("-", random.IntN(2)*random.IntN(200))
		raw = padding + raw + padding
		if filter.Index([]byte(raw)) < 0 {
			t.Fatalf("%q is not found in %q, written %s", string(phrase), string(text), raw)
		}
	}
}

func TestIndexIsInTheFirstAcceptedLine(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 1500 {
		filter := New([]string{string(randomText(random, 4)), "k s", string(randomText(random, 3)) + "s"})
		if filter == nil {
			continue
		}
		var raw []byte
		want := -1
		for i := range 30 {
			line := strings.Repeat("-", random.IntN(2*window)*(i%8/7)) + `"` + escape(random, string(randomText(random, 8)), 200) + "\"\n"
			raw = append(raw, line...)
			if want < 0 && filter.Index([]byte(line)) >= 0 {
				want = i
			}
		}
		got := filter.Index(raw)
		if got >= 0 {
			got = bytes.Count(raw[:got], []byte("\n"))
		}
		if got != want {
			t.Fatalf("got line %d, want %d", got, want)
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	raw := bytes.Repeat([]byte(`{"text":"Each reader finds its own files\n\tand decodes \"only\" what is printed."}`+"\n"), 3000)
	filter := New([]string{"zeppelin walrus"})
	for name, index := range map[string]func() int{
		"filter":      func() int { return filter.Index(raw) },
		"bytes.Index": func() int { return bytes.Index(raw, []byte("zeppelin walrus")) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(raw)))
			for b.Loop() {
				index()
			}
		})
	}
}

func TestAllCasesOfARuneFoldAlike(t *testing.T) {
	for r := range rune(1 << 16) {
		if other := unicode.SimpleFold(r); Fold(other) != Fold(r) {
			t.Errorf("%q and %q fold differently", r, other)
		}
	}
}

// The first pass tells the others that a window has no escape, which it cannot know of what it passed over.
func TestALaterPhraseIsFoundBehindEscapes(t *testing.T) {
	filter, padding := New([]string{"retry budget", "zebra"}), strings.Repeat("- ", 100)
	for _, before := range []string{"", `\nbudget`, `\nbudget` + strings.Repeat("-", window)} {
		line := `"` + before + padding + `\u007a\u0065\u0062\u0072\u0061` + padding + `"` + "\n"
		if filter.Index([]byte(line+padding)) < 0 {
			t.Errorf("it is missed after %.20q", before)
		}
	}
}
