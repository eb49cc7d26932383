package secrets

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// expand returns the text that a marked case stands for, and that text masked.
func expand(marked string) (text, want string) {
	marked = strings.NewReplacer("§", filler, "¤", "7c01"+"e9b45fa2d836").Replace(marked)
	text = strings.NewReplacer("⟦", "", "⟧", "").Replace(marked)
	for {
		before, rest, found := strings.Cut(marked, "⟦")
		want += before
		if !found {
			return text, want
		}
		want += Redacted
		_, marked, _ = strings.Cut(rest, "⟧")
	}
}

func TestMaskHidesCredentials(t *testing.T) {
	for kind, cases := range credentials {
		t.Run(kind, func(t *testing.T) {
			for _, marked := range cases {
				text, want := expand(marked)
				if got := Mask(text); got != want {
					t.Errorf("Mask(%q) = %q", marked, strings.ReplaceAll(got, filler, "§"))
				} else if again := Mask(got); again != got {
					t.Errorf("masking %q again gives %q", got, again)
				}
			}
		})
	}
}

func TestMaskSeesThroughColours(t *testing.T) {
	if got := Mask("\x1b[31mghp_\x1b[m" + filler); got != Redacted {
		t.Errorf("a key in colour: %q", got)
	}
	plain := "a ghp_" + filler + " b PASSWORD=letmein c"
	for at := range len(plain) + 1 {
		if got := Mask(plain[:at] + "\x1b[1m\x1b[m" + plain[at:]); got != Mask(plain) {
			t.Errorf("with a colour at %d: %q", at, got)
		}
	}
}

func TestMaskLeavesTheRestAlone(t *testing.T) {
	for _, text := range harmless {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestEveryVendorsPrefixIsMasked(t *testing.T) {
	for _, key := range vendorKeys {
		body := filler + filler
		if key.length > 0 {
			body = strings.Repeat("7C01E9B4", 4)[:key.length]
		}
		for prefix := range strings.FieldsSeq(key.prefixes) {
			if got := Mask("use " + prefix + body + " now"); got != "use "+Redacted+" now" {
				t.Errorf("%s: %q", prefix, got)
			}
		}
	}
}

func TestLongValuesAreMaskedToTheirEnd(t *testing.T) {
	long := strings.Repeat(filler, 100)
	for _, form := range []string{"TOKEN=§ end", `"token": "§"`, "token: |\n  §\nx", "Bearer §", "<token>§</token>", "a://b:§@c", "mysql -p§ x", "curl -u a:§ x"} {
		if got := Mask(strings.Replace(form, "§", long, 1)); got != strings.Replace(form, "§", Redacted, 1) {
			t.Errorf("%q: %.80q", form, got)
		}
	}
}

// Whatever marks a password has in it, neither of its ends may show.
func TestNoValueIsHalfMasked(t *testing.T) {
	const head, tail, marks = "Tr7b", "Xc9Vb4Nn8Kd3", `!#$%&()*+,-./:;<=>?@[\]^_{|}~`
	for _, form := range []string{
		"DB_PASSWORD=§", "password=§", "password: §", "password = §", `"password": "§"`, "password = '§'", "x --password §", "mysql -p§ db",
		"db://a:§@host/x", "Password: §", "a=1;Pwd=§;b=2", "curl -u a:§ x", "Authorization: Bearer §", "the password is §", "密码：§", "token: §",
	} {
		for _, mark := range marks {
			text := strings.Replace(form, "§", head+string(mark)+tail, 1)
			if got := Mask(text); strings.Contains(got, head) || strings.Contains(got, tail) {
				t.Errorf("Mask(%q) = %q", text, got)
			}
		}
	}
}

// findSecretsPlainly is findSecrets without its index: it tries every rule at every byte.
func findSecretsPlainly(text string) []span {
	everywhere := func(_ string, from int) int { return from }
	return scan(text, everywhere, func(string, int) []rule { return allRules().rules })
}

func checkProperties(t *testing.T, text string) {
	t.Helper()
	if fast, plain := findSecrets(text), findSecretsPlainly(text); !slices.Equal(fast, plain) {
		t.Errorf("in %q the index finds %v, and the plain scan %v", text, fast, plain)
	}
	masked := Mask(text)
	if masked != text && !strings.Contains(masked, Redacted) {
		t.Errorf("Mask(%q) = %q", text, masked)
	}
	if again := Mask(masked); again != masked {
		t.Errorf("Mask(%q) = %q, and then %q", text, masked, again)
	}
}

func samples() []string {
	texts := slices.Clone(harmless)
	for _, kind := range slices.Sorted(maps.Keys(credentials)) {
		for _, marked := range credentials[kind] {
			text, _ := expand(marked)
			texts = append(texts, text)
		}
	}
	return texts
}

func TestEveryCutOfASampleIsSafe(t *testing.T) {
	for _, text := range samples() {
		for at := range len(text) {
			for _, part := range []string{text[:at], text[at:]} {
				if masked := Mask(part); Mask(masked) != masked {
					t.Errorf("Mask(%q) = %q, and then %q", part, masked, Mask(masked))
				}
			}
		}
	}
}

func TestPropertiesOfSplicedSamples(t *testing.T) {
	texts, random := samples(), rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		a, b := texts[random.IntN(len(texts))], texts[random.IntN(len(texts))]
		checkProperties(t, a[:random.IntN(len(a)+1)]+b[random.IntN(len(b)):])
	}
}

func FuzzMask(f *testing.F) {
	for _, text := range samples() {
		f.Add(text)
	}
	f.Fuzz(checkProperties)
}

func BenchmarkMask(b *testing.B) {
	code := "func (s *Server) handle(request *http.Request) error { // the token is checked first\n\tlimit := s.limits[request.Host]\n"
	benchmarkMask(b, strings.Repeat(code, 1000))
}

// BenchmarkHostile shows that time is linear: a text 16 times as long is masked at the same rate.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"key", "token_", "password=", `password="`, "password: ", "password ", "secret: |\n", "<token>", "a://b:", "a://b:@", "sk-", "eyJ", "eyJaaaaaaaa.",
		"curl ", "Cookie: a=b;", "-----BEGIN PRIVATE KEY-----", "密码", `token=\\\`, "password=<<A\n", "token=%22", "Private-Lines:",
	} {
		for _, size := range []int{16 << 10, 256 << 10} {
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) { benchmarkMask(b, strings.Repeat(unit, size/len(unit))) })
		}
	}
}

func benchmarkMask(b *testing.B, text string) {
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}
