//go:build !unix

package main

func boundWorkers() {}
