package secrets

import (
	"encoding/json"
	"strings"
	"testing"

	"clew/thread"
)

// filler completes made-up credentials at run time, so that no scanner takes this file for a leak.
const filler = "Zq7Lm2Xc9Vb4Nn8Kd3Jf6Hs1Gt5Ry0Wp2Ea4"

func TestMaskHidesCredentials(t *testing.T) {
	// «» enclose what must go, and § is the filler.
	for _, marked := range []string{
		"use «sk-ant-api03-§» now", "«sk-§»", "(«ghp_§»)", "«github_pat_11A_§»", "«xoxb-12-34-§»", "«AIza§»", "«sk_live_§»",
		"«hf_§», «npm_§»", "id «AKIA" + "ZQ7LM2XC9VB4NN8K».", "«SG.§.§»", "«ya29.§»", `a\n«ghp_§»`, "q=key%3D«ghp_§»", "-«ghp_§»",
		"«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§». Next",
		"-----BEGIN RSA PRIVATE KEY-----«\n§\n§\nab==\n»-----END RSA PRIVATE KEY-----",
		"1\t-----BEGIN OPENSSH PRIVATE KEY-----«\n2\t§\n3\t§»\n(cut off)",
		`"-----BEGIN PRIVATE KEY-----«\n§\n»-----END PRIVATE KEY-----\n"`,
		"postgres://app:«p@ss:w0rd»@db:5432/x", "redis://:«letmein»@cache", "https://hooks.slack.com/services/«T0/B0/§»",
		"curl -s -u admin:«letmein» example.com", `-H "Authorization: Basic «YWRtaW46aHVudGVy»"`, "send Bearer «§»",
		"export DB_PASSWORD=«letmein» && run", "PGPASSWORD='«two words»' psql", `password = "«letmein»"`, `{"client_secret": "«a\"bcd»"}`,
		`{\"api_key\":\"«abc123def456»\"}`, "password: «hunter22»\nuser: bob", "POSTGRES_PASSWORD: «postgres»\n", "mysql --password=«letmein» db",
		"login --token «abc123def456»", "/cb?access_token=«abc123def456»&state=1", "aws_secret_access_key = «wJ/§+x»", "STRIPE_KEY=«§»",
		"Server=db;Password=«letmein»;", "the password is «hunter22» for now", `env["API_TOKEN"] = '«abc123def456»'`, "X-Api-Key: «§»",
		"TOKEN=«" + strings.Repeat("§", 40) + "» end",
	} {
		marked = strings.ReplaceAll(marked, "§", filler)
		text, want := strings.NewReplacer("«", "", "»", "").Replace(marked), marked
		for strings.Contains(want, "«") {
			want = want[:strings.Index(want, "«")] + Redacted + want[strings.Index(want, "»")+len("»"):]
		}
		if got := Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		} else if again := Mask(got); again != got {
			t.Errorf("masking %q again gives %q", got, again)
		}
	}
	if got := Mask("\x1b[31mghp_\x1b[m" + filler); got != Redacted {
		t.Errorf("a key in colour: %q", got)
	}
}

func TestMaskLeavesTheRestAlone(t *testing.T) {
	for _, text := range []string{
		"commit 3f786850e387550fdab836ed7e6dc881de23001b", "550e8400-e29b-41d4-a716-446655440000", "sha512-" + filler + filler + "==",
		"CACHE_KEY=3f786850e387550fdab836ed7e6dc881de23001b", "toolu_01" + filler, "\x1b[31mred\x1b[m \x1b",
		`password = request.form["password"]`, "token := lexer.Next()", "password: string;", "secret: Uint8Array", "token = None",
		"login(user=user, password=password)", "connect(password=pw1234, db=x)", `api_key = os.environ["API_KEY"]`, "self.token = config.token2",
		"if password == other1234 {", "Token::Ident32Bit", "max_tokens=4096", `{"token": "identifier"}`, `"password": "Enter your password"`,
		"API_TOKEN=$API_TOKEN", "TOKEN=$(cat file)", `password: "${{ secrets.DB }}"`, "API_KEY=<your key>", "DB_PASSWORD= make run", "PASSWORD=****",
		`PASSWORD_FIELD = "pw"`, `ACCESS_TOKEN = "access_token"`, "PWD=/home/a1", "pass the --token flag", "the token is base64url", "Password: required",
		"npm_config_update_notifier_interval", "sk-learn-compatible-estimators", "task-1234567890abcdefghijklmnop", "hf_hub_download_with_retries",
		`strings.HasPrefix(pem, "-----BEGIN PRIVATE KEY-----")`, "-----BEGIN CERTIFICATE-----\n" + filler + "\n-----END CERTIFICATE-----",
		"https://example.com:8080/a@b", "ssh://git@example.com:22/x", "postgres://u:${PASS}@db", "Authorization: Bearer $TOKEN", "Bearer authentication/authorization",
		"authorization = base64.decode(header)", "docker run -u 1000:1000 img", "credentials: 'same-origin'", "Authorization: not required here",
	} {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestMaskThreadCoversEveryTextAndChangesNoOriginal(t *testing.T) {
	key := "ghp_" + filler
	input := `{"note":"a\n\u0067hp_` + filler + `","password":"letmein","token":1,"abc123def456":{"Authorization":"Basic YWRtaW46aHVudGVy"}}`
	events := []thread.Event{{Text: key, Workflow: &thread.WorkflowLink{Summary: key}, Tool: &thread.Tool{
		Input: json.RawMessage(input), Subject: key, Command: key, Plan: key, UserWords: key, Result: &thread.Result{Text: key}, Todos: []thread.TodoItem{{Text: key}},
		Files: []thread.FileOp{{Before: &key, Content: &key, Hunks: key, Replacements: []thread.Replacement{{Old: key, New: key}}}},
	}}}
	before := jsonOf(events)
	masked, err := MaskThread(thread.FromEvents(events)).Load(1, thread.FileContent)
	if err != nil || strings.Contains(jsonOf(masked), filler) || jsonOf(events) != before {
		t.Errorf("masked %s, leaving %s, %v", jsonOf(masked), jsonOf(events), err)
	}
	if want := `{"note":"a\n[redacted]","password":"[redacted]","token":1,"abc123def456":{"Authorization":"Basic [redacted]"}}`; string(masked.Tool.Input) != want {
		t.Errorf("input %s, want %s", masked.Tool.Input, want)
	}
}

func FuzzMask(f *testing.F) {
	for _, seed := range []string{`password="a\`, "Bearer", "x://:@", "curl -u", "Authorization: Basic ", "-----BEGIN PRIVATE KEY-----", "%3Dabc", "--token "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := Mask(text); got != text && !strings.Contains(got, Redacted) {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat("func (s *Server) handle(request *http.Request) error { // the token is checked first\n\tlimit := s.limits[request.Host]\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
