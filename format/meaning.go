package format

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"clew/search/meaning"
)

const similarStyle = "33"

// A Passage is the part of a hit that fits a question best.
type Passage struct {
	meaning.Excerpt
	Score meaning.Score
	Weak  bool // even the best result of its search is weak
}

type passageJSON struct {
	Text  string     `json:"text"`
	Marks []markJSON `json:"marks"`
}

type markJSON struct {
	Span    [2]int `json:"span"`
	Similar bool   `json:"similar,omitempty"`
}

func (s *Passage) json() *passageJSON {
	out := &passageJSON{Text: s.Text, Marks: []markJSON{}}
	for _, mark := range s.Marks {
		span := [2]int{utf8.RuneCountInString(s.Text[:mark.Start]), utf8.RuneCountInString(s.Text[:mark.End])}
		out.Marks = append(out.Marks, markJSON{span, mark.Similar})
	}
	return out
}

// marked returns the passage with its matching and similar words in colour, or else as *word* and ~word~.
func (s *Passage) marked(p *Printer) string {
	var line strings.Builder
	at := 0
	for _, mark := range s.Marks {
		style, sign := matchStyle, "*"
		if mark.Similar {
			style, sign = similarStyle, "~"
		}
		if p.Color {
			sign = ""
		}
		line.WriteString(Clean(s.Text[at:mark.Start]) + sign + p.styled(style, Clean(s.Text[mark.Start:mark.End])) + sign)
		at = mark.End
	}
	return line.String() + Clean(s.Text[at:])
}

func (s *Passage) scoreText() string {
	return fmt.Sprintf(" [score %.2f = (passage %.2f + session %.2f + similarity %.2f) × recency %.2f]",
		s.Score.Total, s.Score.Passage, s.Score.Session, s.Score.Similarity, s.Score.Recency)
}

// Model is the state of the token table. It has no tokens if none is installed.
type Model struct {
	meaning.Status
	Removed bool
}

// Print implements Result.
func (m Model) Print(p *Printer) {
	switch {
	case p.Format != Text:
		p.Object(struct {
			Path       string `json:"path"`
			Installed  bool   `json:"installed"`
			Origin     string `json:"origin,omitempty"`
			Tokens     int    `json:"tokens,omitempty"`
			Dimensions int    `json:"dimensions,omitempty"`
			Size       int64  `json:"size,omitempty"`
		}{m.Path, m.Tokens > 0, m.Origin, m.Tokens, m.Dimensions, m.Bytes}, "")
	case m.Removed:
		p.Printf("Deleted %s.\n", Line(m.Path))
	case m.Tokens == 0:
		p.Print("No token table is installed. `clew model install` fetches one.\n")
	default:
		p.Printf("path    %s\norigin  %s\n", Line(m.Path), Line(m.Origin))
		p.Printf("table   %d tokens of %d dimensions, %s\n", m.Tokens, m.Dimensions, Size(m.Bytes))
	}
}
