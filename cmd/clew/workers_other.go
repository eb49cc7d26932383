//go:build !unix

package main

import "math"

func mostWorkers() int { return math.MaxInt }
