package app

import (
	"context"
	"os"
	"strconv"
	"strings"

	"clew/format"
	"clew/outline/history"
	"clew/reader/jsonl"
)

// splitLine cuts the ":LINE" off a path, unless a file has that whole name.
func (a *App) splitLine(typed string) (path string, line int, found bool) {
	colon := strings.LastIndexByte(typed, ':')
	number, err := strconv.ParseUint(typed[colon+1:], 10, 31)
	if colon < 1 || err != nil {
		return typed, 0, false
	}
	if _, err := os.Stat(a.Catalog.Abs(typed)); err == nil {
		return typed, 0, false
	}
	return typed[:colon], int(number), true
}

// line answers for one line of the file as it is on disk, or if it is gone as it was last recorded.
func (r Blame) line(ctx context.Context, a *App, number int) error {
	if number == 0 {
		return Usagef("Lines count from 1.")
	}
	filter, query, err := a.resolveFile(ctx, r.PathHistory)
	if err != nil {
		return err
	}
	var onDisk *string
	if content, err := jsonl.ReadAll(query.Paths[0]); err == nil {
		onDisk = new(string(content))
	}
	line, err := history.BlameLine(ctx, a.Catalog, filter, query, number, onDisk)
	if err != nil {
		return err
	}
	if line == nil {
		return r.sessions(ctx, a)
	}
	result := format.BlamedLine{Path: query.Paths[0], Line: line}
	if line.Op != nil {
		result.Session = a.printable(ctx, line.Owner, line.Op.Session)
	}
	if err := a.showPage(result, r.Budget); err != nil {
		return err
	}
	if line.Op == nil {
		return a.nothing("No recorded edit wrote this line: it was there before, or a person or a command wrote it. "+
			"`clew blame %s` lists the sessions that touched the file.", format.Quote(r.Path))
	}
	if !line.OnDisk && a.Printer.Format == format.Text {
		a.Note("The file is not on this machine, so its lines are counted as it was last recorded.")
	}
	return nil
}
