package secrets

import "strings"

func urlRules() []rule {
	rules := []rule{
		{cue: "://", find: (*scanner).userInfo},
		{cue: `:\/\/`, find: (*scanner).userInfo},
		{cue: "@tcp(", find: (*scanner).goDSN},
		{cue: "@unix(", find: (*scanner).goDSN},
		{cue: "oracle:thin:", find: (*scanner).oracleLogin},
		{cue: "sqlplus ", find: (*scanner).oracleLogin},
	}
	for _, hook := range []string{
		"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/", "discord.com/api/webhooks/",
		"discordapp.com/api/webhooks/", "webhook.office.com/webhookb2/", "outlook.office.com/webhook/", "hooks.zapier.com/hooks/catch/",
	} {
		rules = append(rules, rule{cue: hook, find: (*scanner).webhook})
	}
	return rules
}

// webhook hides the path of a URL that is itself a credential.
func (s *scanner) webhook(_, from int) {
	const shortest = 16
	to := runEnd(s.text, from, func(c byte) bool { return isWordByte(c) || c == '/' || c == '@' })
	if to-from >= shortest {
		s.hide(span{from, to})
	}
}

func isInURL(c byte) bool { return !isSpace(c) && c != '"' && c != '`' }

// userInfo hides the password, or the token that stands for a user, in what follows a URL's scheme. People leave
// / ? # and @ unescaped in passwords, so it ends at the last @ that a host follows.
func (s *scanner) userInfo(_, from int) {
	near := upTo(s.text, from, longestEnclosed)
	userEnd := runEnd(near, from, func(c byte) bool { return isInURL(c) && !oneOf(c, `:/?#'[\,`) })
	user := near[from:userEnd]
	if byteAt(near, userEnd) != ':' {
		if key, _, found := strings.Cut(user, "@"); found && len(key) >= 16 && looksRandom(key) && !isStandIn(key) {
			s.hide(span{from, from + len(key)})
		}
		return
	}
	rest, _, _ := strings.Cut(near[userEnd+1:], "://")
	rest = rest[:runEnd(rest, 0, isInURL)]
	at := strings.IndexByte(rest, '@')
	if at < 0 {
		return
	}
	at = hostMark(rest, at)
	secret := rest[:at]
	if len(user) >= 16 && looksRandom(user) && (secret == "" || secret == "x-oauth-basic" || secret == "x") {
		s.hide(span{from, userEnd})
	} else if secret != "" && !isStandInPassword(secret) && !isPortAndPath(secret) {
		s.hide(span{userEnd + 1, userEnd + 1 + at})
	}
}

// hostMark returns the @ before the host in what follows "user:", given the first.
func hostMark(rest string, at int) int {
	for {
		next := strings.IndexByte(rest[at+1:], '@')
		if next < 0 {
			return at
		}
		between := rest[at+1 : at+1+next]
		host := between[:runEnd(between, 0, func(c byte) bool { return isNameByte(c) || c == ':' })]
		isHost := len(host) < len(between) && oneOf(between[len(host)], `/?,'\`)
		if isHost && (strings.ContainsAny(host, ".:") || strings.Contains(between, "=") || !looksRandom(between)) {
			return at
		}
		at += 1 + next
	}
}

func isStandInPassword(secret string) bool {
	return isStandIn(secret) && (secret[0] != '/' || !has(secret, isDigit))
}

// isPortAndPath reports whether what stands between a colon and an @ is the rest of a URL that has no password.
func isPortAndPath(text string) bool {
	end := runEnd(text, 0, isDigit)
	if variable := prefixAmong(text, "$", "{", "%"); variable != "" && strings.Contains(text, "/") && !looksRandom(text) {
		return true
	}
	if end == 0 || end > len("65535") || end == len(text) || !oneOf(text[end], `/?,#'\)`) {
		return false
	}
	return end > 1 && (end >= 4 || !looksRandom(text)) || strings.Count(text, "/") > 1 || strings.Contains(text, "=")
}

// goDSN hides the password in user:password@tcp(host).
func (s *scanner) goDSN(at, _ int) {
	const reach = 128
	start := runStart(s.text, at, reach, func(c byte) bool { return isInURL(c) && c != '\'' })
	login := s.text[start:at]
	if _, afterScheme, found := strings.Cut(login, "://"); found {
		login = afterScheme
	}
	if _, secret, _ := strings.Cut(login, ":"); secret != "" && !isStandInPassword(secret) {
		s.hide(span{at - len(secret), at})
	}
}

// oracleLogin hides the password in user/password@database.
func (s *scanner) oracleLogin(_, from int) {
	const reach = 128
	near := upTo(s.text, from, reach)
	slash := runEnd(near, from, isIdentifier)
	if slash == from || byteAt(near, slash) != '/' {
		return
	}
	secret := near[slash+1 : runEnd(near, slash, isInURL)]
	if at := strings.LastIndexByte(secret, '@'); at >= 0 {
		secret = secret[:at]
	}
	if secret != "" && !isStandInPassword(secret) {
		s.hide(span{slash + 1, slash + 1 + len(secret)})
	}
}
