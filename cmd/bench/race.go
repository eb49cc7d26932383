package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

const (
	// usualMemory is the bound, in MB, on reading and searching.
	usualMemory = 64
	// noise is the share added to a target of "no slower" or "linear", which equal work would
	// otherwise miss every other time.
	noise = 0.2
)

// A race compares a run of clew with the fastest of its peers.
type race struct {
	name   string
	ours   command
	peer   string // what the peers are called
	peers  []command
	target float64 // the greatest ratio of wall times
	memory float64 // the bound in MB, if any
	// memoryRatio bounds memory by a multiple of the peer's, where there is no bound in MB.
	memoryRatio float64
	runs        int // if not the usual number
}

// An outcome holds the least times and the greatest memory of each side.
type outcome struct {
	ours, theirs cost
	wrong        error
}

func (b *bench) wants(name string) bool { return strings.Contains(name, b.only) }

// race runs each race and prints its figure.
func (b *bench) race(races ...race) error {
	for _, r := range races {
		if !b.wants(r.name) {
			continue
		}
		o, err := b.alternate(r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		ratio := float64(o.ours.Wall) / float64(o.theirs.Wall)
		target := fmt.Sprintf("%g x", r.target)
		r.memory = cmp.Or(r.memory, r.memoryRatio*o.theirs.MemoryMB)
		if r.memory > 0 {
			target += fmt.Sprintf(", %.0f MB", r.memory)
		}
		met := ratio <= r.target && (r.memory == 0 || o.ours.MemoryMB <= r.memory)
		b.report(r.name, met, o.wrong, fmt.Sprintf("%6.2f x %-9s %s  target %s", ratio, r.peer, o, target))
	}
	return nil
}

// alternate runs the peers and clew in turn, so that a change in the machine's load falls on both.
func (b *bench) alternate(r race) (o outcome, err error) {
	sample := func(c command, least *cost) error {
		got, err := b.measure(c)
		least.Wall, least.CPU = min(cmp.Or(least.Wall, got.Wall), got.Wall), min(cmp.Or(least.CPU, got.CPU), got.CPU)
		least.MemoryMB = max(least.MemoryMB, got.MemoryMB)
		o.wrong = cmp.Or(o.wrong, c.judge(got))
		return err
	}
	for range cmp.Or(r.runs, b.runs) {
		for _, peer := range r.peers {
			if err := sample(peer, &o.theirs); err != nil {
				return o, err
			}
		}
		if err := sample(r.ours, &o.ours); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (o outcome) String() string {
	return fmt.Sprintf("wall %7.1f /%7.1f ms  cpu %7.1f /%7.1f ms  peak %3.0f /%4.0f MB",
		milliseconds(o.ours.Wall), milliseconds(o.theirs.Wall), milliseconds(o.ours.CPU), milliseconds(o.theirs.CPU), o.ours.MemoryMB, o.theirs.MemoryMB)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// report prints one figure. A wrong answer makes its time meaningless.
func (b *bench) report(name string, met bool, wrong error, figure string) {
	verdict := "ok"
	if wrong != nil {
		verdict, figure = "WRONG", figure+": "+wrong.Error()
		b.wrong = append(b.wrong, name)
	} else if !met {
		verdict = "MISS"
		b.missed = append(b.missed, name)
	}
	fmt.Fprintf(b.out, "%-5s %-30s %s\n", verdict, name, figure)
}
