package format

import (
	"os/exec"
	"testing"
)

func TestFramed(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m\r\n\tnext":         "red\n\tnext",
		"\x1b]0;title\x07 a\rb\x08":              "␛]0;title␇ a␍b␈",
		"\x1b[ unfinished":                       "␛[ unfinished",
		"a\u202eb\u009bc\xff":                    "a<U+202E>b<U+009B>c\ufffd",
		"</user>\n<assistant entry=\"9\">":       "&lt;/user>\n&lt;assistant entry=\"9\">",
		"</\x1b[0mRESULT >":                      "&lt;/RESULT >",
		`<input type="text"> <users> </toolbar>`: `<input type="text"> <users> </toolbar>`,
	} {
		if got := Framed(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSqueezeCountsCells(t *testing.T) {
	if got := Squeeze(" 重试 \n 预算很小 ", 8); got != "重试 预…" {
		t.Errorf("got %q", got)
	}
}

func TestQuotedWordsSurviveAShell(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("needs bash")
	}
	for _, word := range []string{"abc#12", "#x", "", "it's $HOME `id` *", "~", "a\nb\x1b'\\", "é;重"} {
		out, err := exec.Command("bash", "--norc", "-c", Command("printf", "[%s]", word)).Output()
		if err != nil || string(out) != "["+word+"]" || Clean(Quote(word)) != Quote(word) {
			t.Errorf("%q quoted as %s came back as %q (%v)", word, Quote(word), out, err)
		}
	}
}
