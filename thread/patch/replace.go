package patch

import (
	"strings"

	"clew/thread"
)

// Replace returns text with a replacement made as far as it can be, and the trouble with
// it, or "" if the result is sure.
func Replace(text string, r thread.Replacement) (result, trouble string) {
	switch {
	case r.Old == "" && text == "":
		return r.New, ""
	case r.Old == "":
		return text, DoesNotApply
	}
	// Clients that show a model only LF put the file's own endings back, but none records that.
	if isCRLF(text) && (withCRLF(r.Old) != r.Old || withCRLF(r.New) != r.New) {
		r.Old, r.New, trouble = withCRLF(r.Old), withCRLF(r.New), MayMixEnds
	}
	switch count := strings.Count(text, r.Old); {
	case count == 0:
		return text, DoesNotApply
	case r.All:
		return strings.ReplaceAll(text, r.Old, r.New), trouble
	case count > 1:
		trouble = IsAmbiguous
	}
	return strings.Replace(text, r.Old, r.New, 1), trouble
}

// isCRLF reports whether text has line endings and all are CRLF.
func isCRLF(text string) bool {
	ends := strings.Count(text, "\n")
	return ends > 0 && ends == strings.Count(text, "\r\n")
}

func withCRLF(text string) string { return strings.ReplaceAll(withLF(text), "\n", "\r\n") }

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// AsShown returns text as a client may show it to a model: with LF endings and no byte order mark.
func AsShown(text string) string { return withLF(strings.TrimPrefix(text, "\ufeff")) }

// CountLines counts a last line without an ending too.
func CountLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}
