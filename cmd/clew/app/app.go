// Package app is the application behind every front end. Each job has a file, with a request that
// says what is wanted. Running it hands a typed result of package format to the front end's output.
//
// The command line, the MCP server, the hook and the picker only build requests. Opening threads,
// resolving addresses, masking and the guard against writing into a store are decided here. A
// continuation or a suggestion is a request too, which the front end's Speller puts into words.
package app

import (
	"bufio"
	"context"
	"fmt"
	"time"

	"clew/cmd/clew/settings"
	"clew/format"
	"clew/reader"
	"clew/reader/archive"
	"clew/reader/catalog"
)

// A Request is one job. It is a plain value, so Run may change its copy to make the next request.
type Request interface {
	Run(ctx context.Context, a *App) error
}

// Options hold for every request that an App runs.
type Options struct {
	Env           reader.Env
	Dir           string // the current directory
	Version       string
	Call          reader.MCPCall // empty for other front ends
	ReadOnlyTools []string       // of the MCP server, for a plugin to grant

	Config  string   // the settings file, if not the usual one
	Roots   []string // stores or copied homes to read in place of the default ones
	Sources []string // if any, the only sources to read
	Served  []string // if any, the only sources that the front end lets anyone read
	Deleted bool     // include what survives of deleted sessions
	Cache   Switch   // if unset, the environment and then the settings decide

	Redact Switch // mask what is read on the spot; if unset, the settings decide
	Reveal bool   // do not mask what is made to be passed on
}

// An App runs requests for one call of a front end. Its fields are set before it is first used.
type App struct {
	Options
	Frontend
	Printer *format.Printer

	// OpenCatalog sets these.
	Catalog  *catalog.Catalog
	Agents   []reader.Source  // every source, whether the catalog reads it or not
	archive  *archive.Archive // nil without a home
	settings settings.Settings
	marks    settings.Marks

	passesOn bool // the running request is made to be passed on
	buffer   *bufio.Writer
	warnings warningLog
}

// New returns an App that prints text. It reads nothing yet.
func New(options Options, frontend Frontend) *App {
	a := &App{Options: options, Frontend: frontend, buffer: bufio.NewWriterSize(frontend.Out, 32<<10)}
	a.Printer = &format.Printer{
		Out:      a.buffer,
		Format:   format.Text,
		Width:    frontend.Width,
		Home:     options.Env.Home,
		Warnings: a.warnings.forJSON,
	}
	if frontend.OutIsTerminal {
		a.Printer.Zone = time.Local
	}
	return a
}

// A storeless request needs no catalog.
type storeless interface{ readsNoStore() }

// An Uncached request must see the stores themselves.
type Uncached interface{ readsNoCache() }

func (Archive) readsNoCache() {}
func (Cache) readsNoCache()   {}
func (Doctor) readsNoCache()  {}
func (Hide) readsNoCache()    {}

// A passedOn request makes something for another reader, and so masks credentials by default.
type passedOn interface{ isPassedOn() }

// masks reports whether the running request masks credentials. The catalog then does it.
func (a *App) masks() bool {
	if a.passesOn {
		return !a.Reveal
	}
	return a.Redact.Or(a.settings.Redact)
}

// Do runs a request on the stores as they are now. Finish reports its error.
func (a *App) Do(ctx context.Context, request Request) (err error) {
	// The MCP server must outlive one call, and the hook must not fail its agent.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in clew, please report it: %v", fault)
		}
	}()
	_, a.passesOn = request.(passedOn)
	if _, skip := request.(storeless); !skip {
		if err := a.OpenCatalog(); err != nil {
			return err
		}
		if _, skip := request.(Uncached); !skip {
			defer a.useCache(ctx)()
		}
		if a.isMCP() {
			a.Catalog.EnterCallersProject(ctx)
		}
	}
	return request.Run(ctx, a)
}
