package format

import (
	"iter"
	"strings"
)

// A pieceKind says how a stretch of a message is set.
type pieceKind uint8

const (
	prose pieceKind = iota
	inlineCode
	codeBlock
)

// A piece is a stretch of a message, without the backticks around it.
type piece struct {
	kind           pieceKind
	text, language string
}

// pieces parts a message, which is as a rule Markdown, into prose and code. An export writes each
// piece anew, so a fence that the message leaves open, or markup in its prose, stays within it.
func pieces(message string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		var fence, language string
		var block strings.Builder
		more := true
		emit := func(p piece) { more = more && yield(p) }
		for line := range strings.Lines(message) {
			trimmed := strings.TrimSpace(line)
			marks, info := openingFence(trimmed)
			switch {
			case fence != "" && strings.HasPrefix(marks, fence) && info == "":
				emit(piece{codeBlock, block.String(), language})
				fence = ""
				block.Reset()
			case fence != "":
				block.WriteString(line)
			case marks != "":
				fence, language = marks, info
			default:
				inlinePieces(line, emit)
			}
		}
		if fence != "" {
			emit(piece{codeBlock, block.String(), language})
		}
	}
}

// openingFence splits a line that is a code fence into its marks and what follows them.
func openingFence(line string) (marks, info string) {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return "", ""
	}
	return line[:len(line)-len(info)], strings.TrimSpace(info)
}

func inlinePieces(line string, emit func(piece)) {
	for {
		before, rest, _ := strings.Cut(line, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !closed || code == "" || strings.HasPrefix(after, "`") {
			emit(piece{text: line})
			return
		}
		emit(piece{text: before})
		emit(piece{kind: inlineCode, text: code})
		line = after
	}
}
