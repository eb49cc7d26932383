// Package corpus generates the stores that the benchmarks read, each with the answers that a
// correct reader finds there. The same seed, sizes and Go release give the same bytes.
//
// Tool output is source code from GOROOT and prose is its comments, so that byte and trigram
// frequencies are those of real text.
package corpus

import (
	"encoding/base64"
	"fmt"
	"math/rand"
	"time"
)

// MB is the unit of every size here.
const MB = 1 << 20

// epoch is when the first generated session starts.
var epoch = time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)

// A Generator writes one store. Every draw from its random source decides all later bytes.
type Generator struct {
	text    *Text
	rng     *rand.Rand
	scale   float64
	needles Needles
	touches map[string]*touches
}

// New returns a generator whose stores have scale times their full size.
func New(text *Text, seed int64, scale float64) *Generator {
	return &Generator{
		text: text, rng: rand.New(rand.NewSource(seed)), scale: scale,
		needles: newNeedles(scale), touches: map[string]*touches{},
	}
}

// A Summary is what an outline of one session shows.
type Summary struct {
	ID          string
	Path        string // of its transcript, below the home
	Bytes       int
	Messages    int
	Tools       int
	Compactions int
	LastText    string
}

// Events counts the rows of the outline.
func (s Summary) Events() int { return s.Messages + s.Tools + s.Compactions }

func (g *Generator) scaled(size int) int { return max(1, int(float64(size)*g.scale)) }

func (g *Generator) token(n int) string {
	raw := make([]byte, n)
	g.rng.Read(raw)
	return base64.StdEncoding.EncodeToString(raw)[:n]
}

func (g *Generator) uuid() string {
	r := g.rng
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", r.Uint32(), r.Intn(1<<16), r.Intn(1<<12), r.Intn(1<<12), r.Int63n(1<<48))
}

// tick returns the time of the record that follows one written at the given time.
func (g *Generator) tick(at time.Time) time.Time {
	return at.Add(time.Duration(200+g.rng.Intn(6000)) * time.Millisecond)
}

func timestamp(at time.Time) string { return at.Format("2006-01-02T15:04:05.000Z") }
