package secrets

import "strings"

const schemes wordList = " basic bearer token apikey api-key key bot ntlm negotiate oauth jwt ssws splunk dpop sharedkey "

// inHeader hides the credentials in the value of an Authorization or a Cookie header, which begins at a place.
func (s *scanner) inHeader(n name, at int) bool {
	if n.secrecy == cookies {
		return s.inCookies(n, at)
	}
	near := upTo(s.text, at, longestJudged)
	end := runEnd(near, at, isWordByte)
	n.secrecy = token
	if byteAt(near, end) != ' ' || looksRandom(near[at:end]) {
		value := near[at:bareEnd(near, at, inList)]
		return value != "" && !isCode(value, '\n') && s.bare(n, at, inList, likely)
	}
	scheme, from := near[at:end], runEnd(near, end, isBlank)
	value := near[from:bareEnd(near, from, inList)]
	if value != "" && isQuote(value[0]) { // "Basic "+encode(user)
		return s.inQuotes(n, from, doubtful)
	}
	if !schemes.has(scheme) || value == "" || isStandIn(value) {
		return s.bare(n, from, inList, doubtful)
	}
	isToken := len(value) >= 8 && (has(value, isDigit) || has(value[1:], isUpper) && has(value, isLower) || len(value) >= 20)
	return isToken && !n.isNamedBy(value) && s.hide(span{from, bareEnd(s.text, from, inList)})
}

// bearer hides the token that stands at a place after "Bearer", wherever that is.
func (s *scanner) bearer(at int) {
	const shortest = 16
	value := s.text[at:bareEnd(upTo(s.text, at, longestJudged), at, inList)]
	if len(value) >= shortest && (has(value, isDigit) || looksRandom(value)) && !isStandIn(value) {
		s.hide(span{at, bareEnd(s.text, at, inList)})
	}
}

// inCookies hides the values in a=1; b=2 that look random, or whose names tell of a session.
func (s *scanner) inCookies(n name, at int) (found bool) {
	const mostCookies, longest, shortest = 64, 4096, 8
	isValue := func(c byte) bool { return !isSpace(c) && !isQuote(c) && c != ';' && c != '\\' }
	near := upTo(s.text, at, longest)
	for i := range mostCookies {
		equals := runEnd(near, at, isNameByte)
		if equals == at || byteAt(near, equals) != '=' || !isValue(byteAt(near, equals+1)) && byteAt(near, equals+1) != '"' {
			n.secrecy = anyKey
			return found || i == 0 && s.bare(n, at, inList, doubtful)
		}
		from := equals + 1 + len(prefixAmong(near[equals+1:], `"`))
		to := runEnd(near, from, isValue)
		cookie, value := strings.ToLower(near[at:equals]), near[from:to]
		isSession := strings.Contains(cookie, "sess") || strings.HasSuffix(cookie, "sid")
		if len(value) >= shortest && !isStandIn(value) && (isSession || looksRandom(value)) {
			found = s.hide(span{from, runEnd(s.text, to, isValue)})
		}
		to += len(prefixAmong(near[to:], `"`))
		if byteAt(near, to) != ';' {
			break
		}
		at = runEnd(near, to+1, isBlank)
	}
	return found
}
