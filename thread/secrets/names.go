package secrets

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A secrecy is what a name says of the value that it is given.
type secrecy uint8

const (
	public   secrecy = iota
	bareKey          // "key" and the like, which hold IDs and hashes more often than credentials
	anyKey           // SOME_KEY, which holds a credential only if that looks random
	token            // made by a machine, so not short
	password         // chosen by a person, so anything
	header           // a scheme and a token
	cookies          // pairs of names and values
)

// tellingWords are the words that make a name a credential's. Those that stand alone count only as a whole word of
// the name: "pass" in DB_PASS or dbPass, not in "bypass".
var tellingWords = []struct {
	secrecy
	alone bool
	words string
}{
	{password, false, "password,passwd,passphrase,passcode,secret,requirepass,masterauth,storepass,keypass,sshpass,mnemonic"},
	{password, true, "pass,pwd,pswd,psw,psk,_pw,-pw,.pw,pass phrase,seed phrase,seed_phrase"},
	{token, false, "token,credential"},
	{token, true, "auth,creds,jwt,bearer"},
	{anyKey, true, "key,_pat,hmac,salt,pepper,phpsessid,jsessionid"},
	{anyKey, true, "sig=,signature="},
	{header, false, "authorization"},
	{cookies, false, "cookie"},

	// Other languages: the Latin script, then the others.
	{password, false, "passwort,kennwort,contraseña,contrasena,contrasenya,mot de passe,mot_de_passe,motdepasse," +
		"palavra-passe,wachtwoord,hasło,lösenord,losenord,adgangskode,kodeord,passord,salasana,jelszó,jelszo,şifre," +
		"lozinka,slaptažodis,mật khẩu,mat khau,matkhau,mat_khau,kata sandi,kata_sandi,kata laluan,nenosiri,geheimnis,segredo,segreto"},
	{password, true, "senha,clave,mdp,haslo,heslo,geslo,parola,parolă,parool,parol,sifre,sandi"},
	{token, false, "schlüssel,schluessel,clé secrète,clé api,clé d'api,jeton"},
	{anyKey, true, "chave,chiave,llave,clé,sleutel,klucz,anahtar,nyckel"},
	{password, false, "пароль,пароля,парола,лозинка,секрет,κωδικός,συνθηματικό,密码,密碼,口令,パスワード,暗証番号,비밀번호,암호," +
		"패스워드,كلمة المرور,كلمة السر,رمز عبور,گذرواژه,סיסמה,סיסמא,पासवर्ड,পাসওয়ার্ড,รหัสผ่าน"},
	{token, false, "токен,ключ,密钥,秘钥,密鑰,金鑰,私钥,令牌,トークン,シークレット,秘密鍵,apiキー,토큰,비밀키,api 키"},
}

const (
	// secretKeys are the sorts of key that are always credentials.
	secretKeys wordList = " api access secret private priv signing sign encryption encrypt decryption master license licence " +
		"account auth subscription admin app application client consumer service shared session deploy jwt hmac aes "
	// plainKeys are those that never are.
	plainKeys wordList = " cache primary foreign sort partition idempotency row object lookup map hash index unique dedup " +
		"dedupe group routing storage query gpg host site project issue item file lock message task thread request run "
	// passwordOwners may be joined to a word that otherwise stands alone, as in DBPASS.
	passwordOwners wordList = " db pg my mysql sql user admin root ftp smtp mail ssh ldap redis proxy bind new old "
	// plainPasses are passes over something, and tests that pass.
	plainPasses wordList = " first second third last final single multi one two render compiler shadow low high band " +
		"must should all test tests fastcgi uwsgi grpc "
	// publicWords before a telling word say that the value is no secret.
	publicWords wordList = " public pub publishable is has use max min num page pagination continuation cancellation eos bos pad unk "
	// describingWords after a telling word say that the value is about the credential.
	describingWords wordList = " file files filename path dir directory url uri endpoint name names id ids arn ref length len " +
		"size min max count limit budget usage type kind field label header prefix suffix policy regex pattern format " +
		"expiry expires expiration ttl timeout at prompt placeholder hint error message msg text title description " +
		"enabled required provider method mode scheme scope scopes env var variable version algorithm alg sha digest " +
		"checksum fingerprint index izer ize less ary stdin command cmd helper class selector domain host user username "
	// variantWords after it say only which credential it is.
	variantWords wordList = " prod production dev development stage staging test qa local live old new current previous " +
		"primary secondary backup default admin root db value val plain raw str string b base key confirmation confirm ro rw v "
)

// wordIndex has the telling words as rules that find nothing.
var wordIndex = sync.OnceValue(func() *ruleIndex {
	var rules []rule
	for _, group := range tellingWords {
		for word := range strings.SplitSeq(group.words, ",") {
			for _, cue := range spellings(word) {
				rules = append(rules, rule{cue: cue, tells: group.secrecy, alone: group.alone})
			}
		}
	}
	return indexOf(rules)
})

func nameRules() []rule {
	rules := slices.Clone(wordIndex().rules)
	for i, word := range rules {
		rules[i].find = func(s *scanner, start, end int) {
			if n := readName(s.text, start, end, word.tells, word.alone); n.secrecy != public {
				s.findValue(n)
			}
		}
	}
	return rules
}

// spellings returns the ways to write a word that differ by more than the case of ASCII letters.
func spellings(word string) []string {
	first, size := utf8.DecodeRuneInString(word)
	all := []string{word, string(unicode.ToUpper(first)) + word[size:], strings.ToUpper(word)}
	return slices.CompactFunc(all, hasPrefixFold)
}

// A name is a name in a text that has a telling word in it.
type name struct {
	span
	text string
	secrecy
	// vague says that the telling word may be about something else, as in PASSWORD_SCREEN.
	vague bool
}

func (n name) isVariable() bool { return has(n.text, isUpper) && !has(n.text, isLower) }
func (n name) isFlag() bool     { return len(n.text) > 2 && n.text[0] == '-' }

// readName returns the name around the telling word text[start:end]. It is public if its other words say so.
func readName(text string, start, end int, kind secrecy, alone bool) name {
	const reach = 64
	if oneOf(text[start], "_-.") { // the mark only lengthens a cue
		start++
	}
	if text[end-1] == '=' { // the word tells only as a parameter
		end--
	}
	word := text[start:end]
	plural := byteAt(text, end)|0x20 == 's' && endsPiece(text, end+1)
	if plural {
		end++
	}
	if alone && !endsPiece(text, end) {
		return name{}
	}
	from := runStart(text, start, reach, isNameByte)
	if from < start && followsEscape(text, from+1) {
		from++
	}
	to := runEnd(upTo(text, end, reach), end, isNameByte)
	for to > end && text[to-1] == '.' {
		to--
	}
	owner := lastPiece(text[from:start])
	if from == start && byteAt(text, start-1) == ' ' && strings.EqualFold(word, "key") { // "API key"
		owner = text[runStart(text, start-1, reach, isLetter) : start-1]
		if !secretKeys.has(owner) {
			owner = ""
		}
	}
	if alone && !beginsPiece(text, start) && !secretKeys.has(owner) && !passwordOwners.has(owner) {
		return name{}
	}
	n := name{span: span{from, to}, text: text[from:to], secrecy: kind}
	n.weighOwner(word, owner)
	n.weighEnding(text[end:to])
	if plural && !strings.EqualFold(word, "credential") {
		n.vague = true
	}
	return n
}

// weighOwner takes account of the word before the telling one.
func (n *name) weighOwner(word, owner string) {
	isKey, isPass := strings.EqualFold(word, "key"), strings.EqualFold(word, "pass")
	switch {
	case publicWords.has(owner), isKey && plainKeys.has(owner), isPass && plainPasses.has(owner):
		n.secrecy = public
	case isKey && secretKeys.has(owner):
		n.secrecy = token
	case isKey && owner == "":
		n.secrecy = bareKey
	case isPass && owner == "":
		n.vague = true
	}
}

// weighEnding takes account of the words after the telling one.
func (n *name) weighEnding(ending string) {
	for piece := range pieces(ending) {
		switch {
		case describingWords.has(piece):
			n.secrecy = public
			return
		case !isDigit(piece[0]) && !variantWords.has(piece):
			n.vague = true
		}
	}
}

func lastPiece(name string) (last string) {
	for last = range pieces(name) {
		continue
	}
	return last
}

func beginsPiece(text string, at int) bool {
	return !isLetter(byteAt(text, at-1)) || followsEscape(text, at) || isUpper(text[at]) && (isLower(text[at-1]) || isLower(byteAt(text, at+1)))
}

func endsPiece(text string, at int) bool {
	next := byteAt(text, at)
	return !isLetter(next) || isUpper(next) && !isUpper(text[at-1])
}

// nameOf returns the most that a whole name, such as a JSON member's, says of its value.
func nameOf(text string) (best name) {
	const longest = 128
	if len(text) > longest {
		return best
	}
	index := wordIndex()
	for at := index.next(text, 0); at < len(text); at = index.next(text, at+1) {
		for _, r := range index.at(text, at) {
			if !hasPrefixFold(text[at:], r.cue) {
				continue
			}
			n := readName(text, at, at+len(r.cue), r.tells, r.alone)
			if n.secrecy != public && (n.secrecy > best.secrecy || best.vague && !n.vague) {
				best = n
			}
		}
	}
	return best
}
