package secrets

import "strings"

// A passwordOption is an option that takes a password, though its name does not say so.
type passwordOption struct {
	commands string // with commas between
	options  string
	joined   bool   // only -pVALUE gives one; after "-p " comes something else
	wraps    bool   // the rest of the line is another command, with options of its own
	after    string // what stands between a user's name and the password, if both are given
}

var passwordOptions = []passwordOption{
	{commands: "mysql,mariadb,7za,7z a,7z x,unrar", options: "-p", joined: true},
	{commands: "sshpass", options: "-p", wraps: true},
	{commands: "docker login,podman login,registry login,az login,oc login,cf login,mongo,cqlsh,twine", options: "-p"},
	{commands: "redis-cli,valkey-cli", options: "-a"},
	{commands: "sqlcmd,bcp,zip,unzip,ipmitool", options: "-P"},
	{commands: "ldapsearch,ldapadd,ldapmodify,ldapwhoami", options: "-w"},
	{commands: "ssh-keygen", options: "-N,-P"},
	{commands: "curl", options: "-u,-U,--user,--proxy-user", after: ":"},
	{commands: "smbclient", options: "-U", after: "%"},
	{commands: "openssl", options: "-pass,-passin,-passout,-password", after: "pass:"},
	{commands: "openssl", options: "-k"},
}

// commandReach is how far from a command its options are looked for.
const commandReach = 400

// anyPassword stands for the name where the syntax alone says that a value is a password.
var anyPassword = name{text: "PASSWORD", secrecy: password}

func commandRules() []rule {
	rules := []rule{
		{cue: "identified ", find: (*scanner).identifiedBy},
		{cue: "set password for ", find: (*scanner).setPasswordFor},
		{cue: "auth=(", find: (*scanner).secondOfPair},
		{cue: "auth = (", find: (*scanner).secondOfPair},
		{cue: "BasicAuth(", find: (*scanner).secondOfPair},
		{cue: "DigestAuth(", find: (*scanner).secondOfPair},
		{cue: "NetworkCredential(", find: (*scanner).secondOfPair},
		{cue: ".login(", find: (*scanner).secondOfPair},
		{cue: "--password-stdin", find: (*scanner).piped},
		{cue: "--with-token", find: (*scanner).piped},
		{cue: "sudo -S", find: (*scanner).piped},
		{cue: "chpasswd", find: (*scanner).piped},
		{cue: "htpasswd -", find: (*scanner).htpasswd},
	}
	for _, option := range passwordOptions {
		for command := range strings.SplitSeq(option.commands, ",") {
			rules = append(rules, rule{cue: command, find: option.find})
		}
	}
	return rules
}

// arguments yields where each word begins in the rest of the command at a place.
func arguments(text string, at int) func(yield func(int) bool) {
	near := upTo(text, at, commandReach)
	return func(yield func(int) bool) {
		var open byte
		for ; at < len(near); at++ {
			switch c := near[at]; {
			case c == '\\':
				at += max(1, lineBreakAt(near, at+1))
			case c == open:
				open = 0
			case open != 0:
			case c == '"' || c == '\'':
				open = c
			case c == '\n' || c == '`' || oneOf(c, "|;&") && isSpace(byteAt(near, at+1)):
				return
			case isBlank(c) && !isSpace(byteAt(near, at+1)) && !yield(at+1):
				return
			}
		}
	}
}

func (o passwordOption) find(s *scanner, start, end int) {
	if !beginsWord(s.text, start) {
		return
	}
	for at := range arguments(s.text, end) {
		for option := range strings.SplitSeq(o.options, ",") {
			if !strings.HasPrefix(s.text[at:], option) {
				continue
			}
			o.hide(s, at+len(option), len(option) == 2)
			if o.wraps {
				return
			}
		}
	}
}

// hide hides the password that follows the option, which ends at a place.
func (o passwordOption) hide(s *scanner, at int, short bool) {
	text := s.text
	if spaced := oneOf(byteAt(text, at), " ="); spaced && o.joined || !spaced && !short {
		return
	} else if spaced {
		at++
	}
	near := upTo(text, at, longestEnclosed)
	value := span{at, bareEnd(near, at, inShell)}
	q, content := quoteAt(near, at)
	if content > 0 {
		to, _ := q.end(near, content)
		value = span{content, to}
	}
	argument := near[value.from:value.to]
	if o.after == "" {
		isPorts := only(argument, func(c byte) bool { return isDigit(c) || c == ':' }) && (len(argument) <= 5 || strings.Contains(argument, ":"))
		switch {
		case isPorts || argument[0] == '-':
		case content > 0:
			s.inQuotes(anyPassword, at, certain)
		default:
			s.bare(anyPassword, at, inShell, certain)
		}
		return
	}
	user, secret, found := strings.Cut(argument, o.after)
	if found && len(secret) <= 1 && looksRandom(user) && !isStandIn(user) { // a key in the user's place
		s.hide(span{value.from, value.from + len(user)})
	} else if secret != "" && !isStandInPassword(secret) && !only(secret, isDigit) {
		s.hide(span{value.to - len(secret), value.to})
	}
}

// identifiedBy hides the password in SQL's IDENTIFIED [WITH plugin] BY 'password'.
func (s *scanner) identifiedBy(start, at int) {
	near := upTo(s.text, at, gapReach)
	if plugin := prefixAmong(near[at:], "with "); plugin != "" {
		at = runEnd(near, runEnd(near, at+len(plugin), func(c byte) bool { return !isSpace(c) }), isSpace)
	}
	by := prefixAmong(near[at:], "by password ", "by ")
	if by == "" {
		return
	}
	isSQL := isUpper(near[at]) || strings.Contains(strings.ToLower(lineBefore(near, start)), "user ") && byteAt(near, at+len(by)) != '`'
	if isSQL || strings.Contains(lineBefore(near, start), "'@'") {
		sure := likely
		if s.opensString(at + len(by)) {
			sure = certain
		}
		s.value(anyPassword, at+len(by), sure)
	}
}

// setPasswordFor hides the password in SQL's SET PASSWORD FOR user = 'password'.
func (s *scanner) setPasswordFor(_, at int) {
	near := upTo(s.text, at, gapReach)
	equals := runEnd(near, runEnd(near, at, func(c byte) bool { return !isSpace(c) && c != '=' }), isBlank)
	if byteAt(near, equals) == '=' {
		from := runEnd(near, equals+1, isBlank)
		s.inQuotes(anyPassword, from+len(prefixAmong(near[from:], "password(")), certain)
	}
}

// secondOfPair hides the password in a call with a user and a password, as in auth=("user", "password").
func (s *scanner) secondOfPair(_, at int) {
	near := upTo(s.text, at, gapReach)
	comma := runEnd(near, at, func(c byte) bool { return isInLine(c) && !oneOf(c, ",()") })
	if comma > at && byteAt(near, comma) == ',' {
		s.inQuotes(anyPassword, runEnd(near, comma+1, isBlank), likely)
	}
}

// piped hides what is echoed into a command that reads a password from its input.
func (s *scanner) piped(start, end int) {
	line := lineBefore(s.text, start)
	echo := strings.LastIndex(line, "echo ")
	if echo < 0 || !strings.Contains(line[echo:], "|") || s.text[start:end] == "sudo -s" {
		return
	}
	at := start - len(line) + echo + len("echo ")
	s.value(anyPassword, at+len(prefixAmong(s.text[at:], "-n ")), certain)
}

// htpasswd hides the last argument of htpasswd -b.
func (s *scanner) htpasswd(_, at int) {
	near := upTo(s.text, at, commandReach)
	if !strings.Contains(near[at:runEnd(near, at, isLetter)], "b") {
		return
	}
	last := 0
	for argument := range arguments(near, at) {
		if oneOf(near[argument], ">|&#") {
			break
		}
		last = argument
	}
	if last > 0 {
		s.value(anyPassword, last, certain)
	}
}
