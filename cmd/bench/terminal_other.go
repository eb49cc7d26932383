//go:build !linux

package main

import (
	"errors"
	"os/exec"
	"time"
)

const hasTerminals = false

func runUntil(*exec.Cmd, string) (time.Duration, error) { return 0, errors.ErrUnsupported }
