//go:build !linux

package main

import "fmt"

func benchCold(b *bench, _ *claudeStore) error {
	fmt.Fprintln(b.log, "skipped the part cold, which needs Linux")
	return nil
}
