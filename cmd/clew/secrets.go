package main

import (
	"clew/thread/secrets"
)

// A secretsPolicy says when a command masks credentials. Setting it in the command's row adds the
// flag, and masks all that comes from the catalog's descriptions and from app.open.
type secretsPolicy uint8

const (
	printsNoText      secretsPolicy = iota
	masksWithRedact                 // for what is read on the spot
	masksUnlessReveal               // for what is made to be passed on
)

func (s secretsPolicy) define(f *flagSet) {
	switch s {
	case masksWithRedact:
		f.BoolVar(&f.common.redact, "redact", false, "mask keys, tokens and passwords")
	case masksUnlessReveal:
		f.BoolVar(&f.common.reveal, "reveal", false, "do not mask keys, tokens and passwords")
	}
}

// masks reports whether this run masks credentials.
func (a *app) masks() bool {
	if a.command.secrets == masksUnlessReveal {
		return !a.flags.common.reveal
	}
	return a.flags.common.redact || a.settings.Redact && a.command.secrets == masksWithRedact && !a.flags.Changed("no-redact")
}

// maskText masks a whole text, if this run masks.
func (a *app) maskText(text string) string {
	if a.masks() {
		return secrets.Mask(text)
	}
	return text
}
