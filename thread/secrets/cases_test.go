package secrets

// filler completes made-up credentials at run time, so that no scanner takes this file for a leak.
const filler = "Zq7Lm2Xc9Vb4Nn8Kd3Jf6Hs1Gt5Ry0Wp2Ea4"

// credentials are texts by their kind. ⟦⟧ enclose what must go, § is the filler, and ¤ is 16 hex digits.
var credentials = map[string][]string{
	"vendors": {
		"use ⟦sk-ant-api03-§⟧ now", "⟦sk-§⟧", "(⟦ghp_§⟧)", "⟦github_pat_11A_§⟧", "⟦xoxb-12-34-§⟧", "⟦AIza§⟧", "⟦sk_live_§⟧",
		"⟦hf_§⟧, ⟦npm_§⟧", "id ⟦AKIA" + "ZQ7LM2XC9VB4NN8K⟧.", "⟦SG.§.§⟧", "⟦ya29.§⟧", `a\n⟦ghp_§⟧`, "q=key%3D⟦ghp_§⟧", "-⟦ghp_§⟧",
		"⟦eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§⟧. Next", "⟦dapi¤¤⟧", "⟦key-¤¤⟧", "⟦¤¤-us14⟧", "⟦¤¤-us6⟧", "⟦SK¤¤⟧", "⟦dp.pt.§⟧",
		"bot⟦123456789:AA§⟧/send", "⟦abcDEF123ghi45.atlasv1.§§⟧", "⟦abc8Q~§⟧", "⟦glpat-§.01.1a2b⟧.", "⟦whsec_§+§=⟧", "用⟦ghp_§⟧登录",
		"my_⟦ghp_§⟧",
	},
	"private keys": {
		"-----BEGIN RSA PRIVATE KEY-----⟦\n§\n§\nab==\n⟧-----END RSA PRIVATE KEY-----",
		"1\t-----BEGIN OPENSSH PRIVATE KEY-----⟦\n2\t§\n3\t§⟧\n(cut off)",
		`"-----BEGIN PRIVATE KEY-----⟦\n§\n⟧-----END PRIVATE KEY-----\n"`,
		"Private-Lines:⟦ 2\n§\n§⟧", "data: ⟦LS0tLS1CRUdJTiBQ" + "UklWQVRFIEtFWS0tLS0tCk§⟧",
	},
	"shell": {
		"export DB_PASSWORD=⟦letmein⟧ && run", "PGPASSWORD='⟦two words⟧' psql", "DB_PASSWORD=⟦a&§⟧", "DB_PASSWORD=⟦ab;c|d(e<§⟧ run",
		"DB_PASSWORD=⟦ab,cd)§#x⟧\nX=1", `DB_PASSWORD=⟦two\ words⟧ run`, `DB_PASSWORD='⟦it'\''s me⟧' run`, `DB_PASSWORD=⟦ab"c d"ef⟧ run`,
		"DB_PASSWORD=⟦'ab'cdef⟧ run", "DB_PASSWORD=⟦ab'§⟧", `sh -c "DB_PASS=⟦letmein⟧"`, "(API_TOKEN=⟦§⟧; run)", "${DB_PASSWORD:-⟦letmein⟧}",
		`docker run -e "DB_PASSWORD=⟦two words⟧" x`, `$env:API_KEY = "⟦§⟧"`, "STRIPE_KEY=⟦§⟧", "DB_PASSWORD=⟦$2b$10$§⟧", "API_KEY ?= ⟦§⟧",
		`DB_PASSWORD=⟦ab\n§⟧`, "DB_PASSWORD=⟦ab&cd=§⟧", "set -x API_TOKEN ⟦§⟧", "ENV DB_PASSWORD ⟦letmein⟧", "DB_PASSWORD=⟦pässwört1⟧",
		"DB_PASSWORD=\"⟦§\n§⟧\"\nX=1", "DB_PASSWORD=⟦ab',§⟧", "DB_PASSWORD=⟦/§⟧", "DB_PASSWORD=⟦123456⟧", "DB_PASSWORD=⟦{ab}§⟧",
	},
	"names": {
		"DB_PASSWORD_PROD=⟦letmein⟧", "TOKEN_FOR_CI=⟦§⟧", "MAPS_KEY=⟦¤¤⟧", "SECRET_KEY_BASE=⟦¤¤⟧", "DBPASS=⟦letmein⟧", "apikey=⟦§⟧",
		"dbPassword2 = '⟦letmein⟧'", "GITHUB_PAT=⟦§⟧", "mapsKey: '⟦§⟧'", "API_KEYS=⟦§,§⟧", "DB_PW=⟦letmein⟧", "//npm.example/:_authToken=⟦§⟧",
	},
	"yaml": {
		"password: ⟦hunter22⟧\nuser: bob", "POSTGRES_PASSWORD: ⟦postgres⟧\n", "  password: ⟦letmein⟧ # old", "token: ⟦§.§⟧",
		"password: ⟦correct horse battery staple⟧\nx: 1", "password: ⟦ab, c§⟧", "password: '⟦it''s§⟧'", "{password: ⟦§⟧, user: bob}",
		"db:\n  password: |\n    ⟦§\n\n    more⟧\n  user: bob", "token: >-\n  ⟦§\n  §⟧\nx: 1", "password:\n  ⟦§⟧\nx: 1",
		"  7\tsecret: |\n  8\t  ⟦§⟧\n  9\tx: 1", `"secret: |\n  ⟦§⟧\nx: 1"`, "- name: API_TOKEN\n  value: ⟦§⟧\n- name: X",
		"- name: DB_PASSWORD\n  value: \"⟦letmein⟧\"", "api_keys:\n  ⟦- §\n  - §⟧\nx: 1", "password: &db ⟦§⟧", "token: ⟦§Password⟧ = '⟦letmein⟧'",
	},
	"json": {
		`{"client_secret": "⟦a\"bcd⟧"}`, `{\"api_key\":\"⟦abc123def456⟧\"}`, `{\"password\":\"⟦ab\\\"cd⟧\",\"x\":1}`, `{"password":"⟦abcd\\⟧","x":"y"}`,
		`{\\\"token\\\": \\\"⟦§⟧\\\"}`, `{"name":"DB_PASSWORD","value":"⟦letmein⟧"}`, `"A=1\nDB_PASSWORD=⟦a&bc⟧\nB=2"`, `{"tokens": ["⟦§⟧", "⟦§⟧"]}`,
		`{"password": "⟦correct horse battery⟧"}`, `{"auth": "⟦§==⟧"}`, "{&quot;password&quot;:&quot;⟦letmein⟧&quot;}", `{"password": {"value": "⟦§⟧"}}`,
	},
	"xml": {
		"<password>⟦a b&amp;§⟧</password>", `<ns:Password type="text">⟦letmein⟧</ns:Password>`, "<secret><![CDATA[⟦a<§⟧]]></secret>",
		`<add key="ApiKey" value="⟦§⟧"/>`, `<entry key="db.password">⟦letmein⟧</entry>`, `<db password="⟦letmein⟧"/>`, "<token>\n  ⟦§⟧\n</token>",
		"<key>Password</key>\n<string>⟦letmein⟧</string>", "<name>db.password</name><value>⟦letmein⟧</value>",
	},
	"sql": {
		"ALTER ROLE app PASSWORD '⟦it''s me⟧';", "create user app with password '⟦letmein⟧';", "CREATE USER a IDENTIFIED BY '⟦letmein⟧';",
		"ALTER USER a IDENTIFIED WITH caching_sha2_password BY '⟦letmein⟧'", "CREATE LOGIN a WITH PASSWORD = N'⟦letmein⟧'",
		"CREATE USER a IDENTIFIED BY ⟦tiger123⟧;", "= PASSWORD('⟦hunter22⟧')", "SET PASSWORD FOR 'a'@'%' = '⟦letmein⟧';",
	},
	"code": {
		`password = "⟦letmein⟧"`, `env["API_TOKEN"] = '⟦abc123def456⟧'`, `api_key: Optional[str] = "⟦§⟧"`, `const TOKEN: &'static str = "⟦§⟧";`,
		`var password string = "⟦letmein⟧"`, `char password[] = "⟦letmein⟧";`, `secret := []byte("⟦hunter22⟧")`, `password = r'⟦letmein⟧'`,
		`password = """⟦§` + "\n" + `§⟧"""`, `getenv("DB_PASSWORD", "⟦letmein⟧")`, `process.env.API_KEY || "⟦§⟧"`, `getenv("TOKEN") or "⟦§⟧"`,
		`db.setPassword("⟦hunter22⟧")`, `'password' => '⟦letmein⟧',`, `#define API_KEY "⟦§⟧"`, "const apiKey =\n  '⟦§⟧';", `token = "⟦§⟧" + "⟦§⟧"`,
		"token = (\n  \"⟦§⟧\"\n  \"⟦§⟧\"\n)", `connect(user="a", password="⟦letmein⟧")`, `password = SecretStr("⟦§⟧")`, "password = <<EOT\n⟦§⟧\nEOT",
		"variable \"db_password\" {\n  type = string\n  default = \"⟦letmein⟧\"\n}", `password?: string = "⟦letmein⟧"`,
		`get(url, auth=("bob", "⟦hunter22⟧"))`, `r.SetBasicAuth(user, "⟦hunter22⟧")`, `smtp.login('bob@example.com', '⟦hunter22⟧')`,
	},
	"urls": {
		"postgres://app:⟦p@ss:w0rd⟧@db:5432/x", "redis://:⟦letmein⟧@cache", "https://hooks.slack.com/services/⟦T0/B0/§⟧", "amqp://a:⟦b/c#d?§⟧@mq/x",
		"/cb?access_token=⟦abc123def456⟧&state=1", "https://⟦§⟧@example.com/x.git", "https://a:⟦letmein⟧@example.com/@scope/x", "x?a=1&sig=⟦§%3D⟧&b=2",
		"app:⟦letmein⟧@tcp(db:3306)/x", "jdbc:oracle:thin:app/⟦tiger⟧@db", "Server=db;Password=⟦letmein⟧;", "Uid=a;Pwd={⟦a;bcd⟧};X=1",
		"Server=db;Password=⟦two words⟧;User Id=a", "Name=a;AccountKey=⟦§+/==⟧;Suffix=b", "host=db password=⟦letmein⟧ dbname=x", "x?key=⟦§⟧",
		"smtp://a@example.com:⟦letmein⟧@mail", "postgres://a:⟦12/§⟧@db/x", "postgres://a:⟦b@c/§⟧@db/x",
	},
	"flags": {
		"mysql --password=⟦letmein⟧ db", "login --token ⟦abc123def456⟧", "curl -s -u admin:⟦letmein⟧ example.com", "curl -u '⟦§⟧:' x",
		"mysqldump -u a -p⟦letmein⟧ db", "mysql -p'⟦a b&c⟧' db", "sshpass -p ⟦letmein⟧ ssh x", "docker login -u a -p ⟦letmein⟧", "redis-cli -a ⟦letmein⟧ ping",
		`["--password", "⟦letmein⟧"]`, "x --user a --password ⟦letmein⟧", "echo ⟦letmein⟧ | docker login --password-stdin", "-Ddb.password=⟦letmein⟧ -jar x",
		"openssl rsa -passin pass:⟦letmein⟧ -passout pass:⟦hunter22⟧", "sshpass -p ⟦letmein⟧ ssh x mkdir -p build", "htpasswd -bc file bob ⟦letmein⟧", "gh secret set API_TOKEN --body ⟦§⟧", "npm config set _authToken ⟦§⟧",
		"args:\n  - --token\n  - ⟦§⟧",
	},
	"headers": {
		`-H "Authorization: Basic ⟦YWRtaW46aHVudGVy⟧"`, "send Bearer ⟦§⟧", "X-Api-Key: ⟦§⟧", "Authorization: Bearer ⟦7|§⟧", "authorization: ⟦§⟧",
		`{"Authorization": "Token ⟦§⟧"}`, "Cookie: theme=dark; sid=⟦s%3A§⟧; x=⟦§⟧", "Set-Cookie: session=⟦§⟧; Path=/", `h.Set("X-Auth-Token", "⟦§⟧")`,
		"-H 'PRIVATE-TOKEN: ⟦§⟧' x", "Signature=⟦¤¤¤¤⟧",
	},
	"settings files": {
		"aws_secret_access_key = ⟦wJ/§+x⟧", "[db]\npassword = ⟦letmein⟧\n", "db.password=⟦two words§⟧\nx=1", "machine h login bob password ⟦letmein⟧",
		"machine h\n  login bob\n  password ⟦letmein⟧\n", "requirepass ⟦letmein⟧", "PrivateKey = ⟦§=⟧", "password = ⟦a;§⟧",
	},
	"prose": {
		"the password is ⟦hunter22⟧ for now", "**Token**: `⟦§⟧`", "**Password:** ⟦hunter22⟧", "| API key | ⟦§⟧ |", "Your API key is:\n\n⟦§⟧",
		"the password for the staging db is ⟦§⟧", "API key: ⟦¤¤⟧",
	},
	"languages": {
		"Пароль: ⟦hunter22⟧", "ПАРОЛЬ=⟦hunter22⟧", "пароль от базы: ⟦§⟧", "la contraseña es ⟦hunter22⟧", "CONTRASEÑA_BD=⟦§⟧", "数据库密码：⟦hunter22⟧，谢谢",
		"密码是⟦hunter22⟧。", "パスワードは⟦hunter22⟧ です", "비밀번호: ⟦hunter22⟧", "Mot de passe : ⟦hunter22⟧", "Datenbankpasswort: ⟦hunter22⟧", `senha = "⟦letmein⟧"`,
		"hasło: ⟦hunter22⟧", "Şifre: ⟦hunter22⟧", "mật khẩu: ⟦hunter22⟧", "كلمة المرور: ⟦hunter22⟧", `{"密钥": "⟦§⟧"}`, "токен: ⟦§⟧",
	},
}

// harmless are texts that must pass unchanged.
var harmless = []string{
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
	`{\"input_tokens\":3,\"id\":\"` + filler + `\"}`, `"sessionId": "550e8400-e29b-41d4-a716-446655440000"`, `"signature": "` + filler + `"`,
	`h.Set("Authorization", "Basic "+encodeLogin(user, pw))`, `const creds = "fetch.mode:credentials"`,
	"secret: int64_t", "this.token = token2", "password = password1", `"newPassword": "New"`, `"password": "Passwort"`, "RENDER_PASS=shadow", "USE_AUTH=enabled",
	"--- PASS: TestLogin2Factor (0.01s)", "PASSWORD_FILE=/run/secrets/db", "TOKEN_URL=https://example.com/t", "PASSWORD_MIN_LENGTH=1024", "password: str",
	"password: Optional[str] = None", "password: SecretStr", `["password", "username"]`, "mysql -u root -p shop", "mysql -P3306 -h db", "mkdir -p build/out",
	"docker run -p 8080:80 mongo", `tokenizer = "cl100k_base"`, "next_page_token=" + filler, "PUBLIC_KEY=" + filler, `{"key": "3f786850e387550fdab836ed7e6dc881"}`,
	"password: the user's password", "http://localhost:3000/@vite/client", "<password>${env.PW}</password>", "use <token> here, then </b>", "bypass=letmein",
	"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-creds", "secretName: tls-cert-2024", "if token == 'identifier':", "password=args.password",
	"def login(password: str, retries: int = 3):", "users are identified by 'email'", "Cookie: theme=dark", "password = getpass()", "token_count: 123456789",
	"private_key: certs/server.key", "the token expires in 3600s", "пароль: обязательное поле", "密码：必填", "password:\n  type: string", "auth: oauth2",
	`print("Password: " + password + "!")`, `input("Password: ")`, "import { token } from './token2'", "key: value", "password = await hash(input)", "secret: true",
	`t.Errorf("token = %q, want %q", got, want)`, "Co-authored-by: Ann <ann@example.com>", `"jsonwebtoken": "^9.0.2"`, `"next-auth": "5.0.0-beta.25"`,
	"auth.py:42:def login():", "src/token.rs:120:5", "password: z.string().min(8),", "PASSWORD = os.environ['PASSWORD']", "API_KEY = DEFAULT_API_KEY",
	`auth=("user", "password")`, `TOKEN:Wp2Etatic str = "[redacted]"`, "field :password, :string", "token: 'NUMBER_LITERAL'", "password: hashed_password", `"secrets": "inherit"`, "id-token: write", `"js-tokens": "4.0.0"`,
}
