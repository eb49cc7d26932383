package secrets

import (
	"encoding/base64"
	"strings"
)

// vendorKeys are the prefixes of vendors' keys and tokens, by what must follow them.
var vendorKeys = []vendorKey{
	// Prefixes that only keys have.
	{shortest: 12, prefixes: "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- github_pat_ ghp_ gho_ ghu_ ghs_ ghr_ " +
		"xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxo- xoxc- xapp-1- sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ " +
		"AIza GOCSPX- pypi-AgE dckr_pat_ dckr_oat_ AGE-SECRET-KEY-1 sb_secret_ sq0atp- sq0csp- xkeysib- xsmtpsib- " +
		"FLWSECK- FLWSECK_TEST- sk-lf- lsv2_pt_ lsv2_sk_"},
	{shortest: 12, also: ".", prefixes: "glpat- glrt- gldt- glptt- glcbt- glft- glimt- glagent- gloas- glsoat- glffct- GR1348941"},
	{shortest: 12, also: "=", prefixes: "ATATT3 ATCTT3"},

	// Prefixes that names in code can have too.
	{shortest: 16, random: true, prefixes: "sk- sk_ hf_ api_org_ npm_ xai- gsk_ pplx- r8_ shpat_ shpss_ shpca_ shppa_ " +
		"dop_v1_ doo_v1_ dor_v1_ lin_api_ lin_oauth_ ntn_ secret_ sbp_ glsa_ sntryu_ nvapi- tskey- rubygems_ pul- PMAK- " +
		"CLOJARS_ duffel_live_ duffel_test_ shippo_live_ shippo_test_ fo1_ fio-u- ico- p8e- pnu_ rdme_ sgp_ tk-us- " +
		"NRAK- NRII- NRJS- NRAA- NRIQ- HRKU- CFPAT- CCIPAT_ bkua_ figd_ figu_ nfp_ rnd_ phx_ pcsk_ tvly- fw_ csk- " +
		"jina_ napi_ rpa_ vcp_ wandb_v1_ squ_ sqp_ sqa_ pat-na1- pat-eu1- ddp_ dnkey- EZAK EZTK aio_ ATBB re_ " +
		"apify_api_ xau_ pdl_live_apikey_ A3- sha256~ access_token$production$ s-s4t2ud- s-s4t2af-"},
	{shortest: 16, random: true, also: ".", prefixes: "pscale_tkn_ pscale_pw_ pscale_oauth_ ya29. hvs. hvb. hvr. " +
		"dp.pt. dp.st. dp.sa. dp.ct. dt0c01. dt0s01. xoxe.xox sk.eyJ"},
	{shortest: 40, random: true, also: ".", prefixes: "SG. sl. v4.local. v2.local."},
	{shortest: 24, random: true, also: "+/=", prefixes: "whsec_ sntrys_ glc_ ops_eyJ eyJrIjoi ABSKQmVk bedrock-api-key- " +
		"fm1r_ fm1a_ fm2_ cmVmdGtuOjAx AKCp"},
	{shortest: 24, random: true, also: "%+/=", prefixes: "xoxd-"},
	{shortest: 40, random: true, prefixes: "1//0 EAAA EAAB EAAC EAAG EAAM oy2 v1.0-"},

	// Short prefixes, which count only before a body of one length and alphabet.
	{length: 16, alphabet: isUpperOrDigit, prefixes: "AKIA ASIA ABIA ACCA"},
	{length: 20, alphabet: isAlphanumeric, prefixes: "LTAI"},
	{length: 32, alphabet: isAlphanumeric, prefixes: "AKID"},
	{length: 32, alphabet: isHex, prefixes: "dapi key-"},
	{length: 31, alphabet: isHex, prefixes: "SK0 SK1 SK2 SK3 SK4 SK5 SK6 SK7 SK8 SK9 SKa SKb SKc SKd SKe SKf"},
}

// A vendorKey is the shape of some vendors' keys.
type vendorKey struct {
	prefixes string
	shortest int
	also     string // bytes that the body may have besides letters, digits, - and _
	random   bool   // the body must look random

	length   int
	alphabet func(byte) bool
}

func isUpperOrDigit(c byte) bool { return isUpper(c) || isDigit(c) }

func vendorRules() (rules []rule) {
	for _, key := range vendorKeys {
		for prefix := range strings.FieldsSeq(key.prefixes) {
			rules = append(rules, rule{cue: prefix, find: func(s *scanner, start, body int) {
				if s.text[start:body] == prefix && key.begins(s.text, start) && key.fits(upTo(s.text, body, longestJudged), body) {
					s.hide(span{start, key.end(s.text, body)})
				}
			}})
		}
	}
	return rules
}

// begins reports whether a key can begin at a place: not in a name, nor in base64.
func (k vendorKey) begins(text string, at int) bool {
	const reach = 24
	before := text[runStart(text, at, reach, func(c byte) bool { return isWordByte(c) || c == '+' || c == '/' }):at]
	isEncoded := k.random && strings.Contains(strings.TrimLeft(before, "+"), "+")
	isInName := k.random && len(before) > 1 && oneOf(text[at-1], "-_") && isAlphanumeric(text[at-2])
	return followsEscape(text, at) || beginsWord(text, at) && !isEncoded && !isInName
}

func (k vendorKey) fits(text string, from int) bool {
	if k.length > 0 {
		end := runEnd(text, from, isAlphanumeric)
		return end-from == k.length && only(text[from:end], k.alphabet) && !oneOf(byteAt(text, end), "+=")
	}
	body := text[from:k.end(text, from)]
	return len(body) >= k.shortest && (!k.random || looksRandom(body))
}

func (k vendorKey) end(text string, from int) int {
	end := runEnd(text, from, func(c byte) bool { return isWordByte(c) || oneOf(c, k.also) })
	return runStart(text, end, end-from, func(c byte) bool { return c == '.' })
}

// shapeRules find the credentials that a prefix alone does not describe.
func shapeRules() []rule {
	return []rule{
		{cue: "eyJ", find: (*scanner).jwt},
		{cue: "-----BEGIN", find: (*scanner).privateKey},
		{cue: "Private-Lines:", find: (*scanner).keyLines},
		{cue: "LS0tLS1CRUdJTi", find: (*scanner).encodedPrivateKey},
		{cue: ":AA", find: infix{before: 8, alphabet: isDigit, after: 30}.find},                 // Telegram
		{cue: ":APA91b", find: infix{before: 11, alphabet: isWordByte, after: 100}.find},        // Firebase
		{cue: ".atlasv1.", find: infix{before: 14, alphabet: isAlphanumeric, after: 40}.find},   // Terraform
		{cue: "7Q~", find: infix{before: 3, alphabet: isAzureByte, after: 28, also: "~."}.find}, // Azure AD
		{cue: "8Q~", find: infix{before: 3, alphabet: isAzureByte, after: 28, also: "~."}.find},
		{cue: "JQQJ99", find: infix{before: 32, alphabet: isAlphanumeric, after: 16}.find}, // Azure services
		{cue: "T3BlbkFJ", find: infix{before: 16, alphabet: isWordByte, after: 16}.find},   // OpenAI
		{cue: "_mmk", find: infix{before: 29, alphabet: isIdentifier}.find},                // MaxMind
		{cue: "-us", find: (*scanner).mailchimp},
	}
}

func isAzureByte(c byte) bool { return isNameByte(c) || c == '~' }

// An infix is the shape of a key whose fixed part is in its middle.
type infix struct {
	before, after int             // the fewest bytes on each side
	alphabet      func(byte) bool // of those before
	also          string
}

func (k infix) find(s *scanner, start, end int) {
	from := runStart(s.text, start, gapReach, k.alphabet)
	body := vendorKey{also: k.also}
	to := body.end(upTo(s.text, end, longestJudged), end)
	if start-from >= k.before && to-end >= k.after && looksRandom(s.text[from:to]) {
		s.hide(span{from, body.end(s.text, end)})
	}
}

// mailchimp hides 32 hex digits that a data centre follows, as in -us12.
func (s *scanner) mailchimp(start, end int) {
	const length = 32
	from := runStart(s.text, start, length, isHex)
	if start-from == length && beginsWord(s.text, from) && isDigit(byteAt(s.text, end)) {
		s.hide(span{from, runEnd(s.text, end, isDigit)})
	}
}

// jwt hides a JSON web token: three parts with dots between, or five if it is encrypted.
func (s *scanner) jwt(start, body int) {
	const shortestHeader, mostDots, longestHeader = 10, 4, 8 << 10
	text := s.text
	if text[start:body] != "eyJ" || !beginsWord(text, start) {
		return
	}
	near := upTo(text, start, longestHeader)
	end := runEnd(near, start, isWordByte)
	if end-start < shortestHeader {
		return
	}
	dots, longest := 0, 0
	for dots < mostDots && byteAt(text, end) == '.' {
		part := end + 1 + len(prefixAmong(text[end+1:], ".")) // an encrypted token's second part may be empty
		next := runEnd(text, part, isWordByte)
		if next == part {
			break
		}
		dots, longest, end = dots+1, max(longest, next-part), next
	}
	if dots >= 2 || longest > 20 {
		s.hide(span{start, end})
	}
}

// privateKey hides the body of a PEM block.
func (s *scanner) privateKey(_, at int) {
	const longestLabel = 40
	label, _, closed := strings.Cut(upTo(s.text, at, longestLabel)[at:], "-----")
	if closed && strings.Contains(label, "PRIVATE KEY") {
		s.keyLines(at, at+len(label)+len("-----"))
	}
}

// keyLines hides the lines of base64 after a place. They may be numbered, quoted or joined by escapes, and their end
// may be missing.
func (s *scanner) keyLines(_, from int) {
	const widestGap, shortestLine = 120, 20
	text, to := s.text, from
	if strings.HasPrefix(text[from:], Redacted) {
		return
	}
	for at := from; at < len(text) && at-to <= widestGap; {
		if strings.HasPrefix(text[at:], "-----END") && to > from {
			to = at
			break
		}
		end := runEnd(text, at, isBase64)
		if end-at >= shortestLine && has(text[at:end], isUpper) {
			to = end
		}
		at = max(end, at+1)
	}
	s.hide(span{from, to})
}

// encodedPrivateKey hides a PEM block in base64, as kubeconfig files have it, if that is a private key's.
func (s *scanner) encodedPrivateKey(start, _ int) {
	const labelLength = 48
	label, _ := base64.StdEncoding.DecodeString(upTo(s.text, start, labelLength)[start:]) // as much as decodes
	if strings.Contains(string(label), "PRIVATE KEY") {
		s.hide(span{start, runEnd(s.text, start, isBase64)})
	}
}
