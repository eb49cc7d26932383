// Command clew reads the transcripts that coding agents save. This package readies the process, and
// package cli runs the command line.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"clew/cmd/clew/app"
	"clew/cmd/clew/cli"
	"clew/reader/parallel"
)

// cleanUpTime is how long an interrupted command may take to remove its temporary files.
const cleanUpTime = 2 * time.Second

func main() {
	paceCollector()
	parallel.Limit(mostWorkers())
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(cleanUpTime)
		os.Exit(int(app.Interrupted))
	})
	// With a listener, a closed pipe fails the write and does not kill the process in mid-work.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	dir, _ := os.Getwd() // a deleted directory is in no project
	status := cli.Run(ctx, cli.Process{
		Args:         os.Args[1:],
		Stdin:        os.Stdin,
		Stdout:       os.Stdout,
		Stderr:       os.Stderr,
		Getenv:       os.Getenv,
		Dir:          dir,
		Version:      version(),
		BeforeStores: useHugePages,
	})
	os.Exit(int(status))
}
