// Command clew reads the transcripts that coding agents save. This package is the command table:
// each command's file defines its flags, resolves them to plain options, and joins the package
// that selects to the one that prints.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"clew/reader/parallel"
)

// cleanUpTime is how long an interrupted command may take to remove its temporary files.
const cleanUpTime = 2 * time.Second

func main() {
	paceCollector()
	parallel.Settle(mostWorkers())
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(cleanUpTime)
		os.Exit(exitInterrupted)
	})
	// With a listener, a closed pipe fails the write and does not kill the process in mid-work.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	dir, _ := os.Getwd() // a deleted directory is in no project
	os.Exit(run(ctx, process{args: os.Args[1:], stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, dir: dir, beforeStores: useHugePages}))
}
