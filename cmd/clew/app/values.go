package app

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// A Value is a field of a request that every front end reads from text, and spells, alike. The
// error of Set completes a sentence that begins with the field's name.
type Value interface {
	Set(text string) error
	String() string // "" unless it has been set
}

// A Switch is a truth value that may be left to a default.
type Switch uint8

// The positions of a Switch that has been set.
const (
	On Switch = iota + 1
	Off
)

// SwitchOf returns On or Off.
func SwitchOf(on bool) Switch {
	if on {
		return On
	}
	return Off
}

// Or returns whether the switch is on, or if it is unset the fallback.
func (s Switch) Or(fallback bool) bool { return s == On || s != Off && fallback }

// An Optional is a text that means something even when it is empty.
type Optional struct {
	Text  string
	Given bool
}

// Given returns an Optional that holds a text.
func Given(text string) Optional { return Optional{text, true} }

// Set implements Value.
func (o *Optional) Set(text string) error {
	*o = Given(text)
	return nil
}

func (o *Optional) String() string { return o.Text }

// A Count is the Value of a whole number from Least on.
type Count struct {
	N     *int
	Least int
	IsRef bool // a "#" may precede it
}

// Set implements Value. A number that is too large is taken for a very large one.
func (c Count) Set(text string) error {
	if c.IsRef {
		text = strings.TrimPrefix(text, "#")
	}
	n, err := strconv.ParseUint(text, 10, 28)
	switch {
	case (err == nil || errors.Is(err, strconv.ErrRange)) && int(n) >= c.Least:
		*c.N = int(n)
		return nil
	case c.Least == 0:
		return errors.New("must be a non-negative integer")
	case c.Least == 1:
		return errors.New("must be a positive integer")
	}
	return errors.New("must be an integer of at least " + strconv.Itoa(c.Least))
}

func (c Count) String() string {
	switch *c.N {
	case 0:
		return ""
	case AnyRef:
		return "N"
	}
	return strconv.Itoa(*c.N)
}

// A Text is the Value of a string, which must be one of the Choices if there are any.
type Text struct {
	Text    *string
	Choices []string
}

// Set implements Value.
func (t Text) Set(text string) error {
	if t.Choices != nil && !slices.Contains(t.Choices, text) {
		return errors.New("must be one of " + strings.Join(t.Choices, ", "))
	}
	*t.Text = text
	return nil
}

func (t Text) String() string { return *t.Text }

// A List is the Value of some words, which must be among the Choices if there are any.
type List struct {
	Words   *[]string
	Choices []string
}

// Set implements Value. It adds the words between the commas of a text.
func (l List) Set(text string) error {
	for word := range strings.SplitSeq(text, ",") {
		word = strings.TrimSpace(word)
		if err := (Text{&word, l.Choices}).Set(word); err != nil {
			return err
		}
		if word != "" {
			*l.Words = append(*l.Words, word)
		}
	}
	return nil
}

func (l List) String() string { return strings.Join(*l.Words, ",") }
