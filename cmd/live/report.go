//go:build live

package main

import "fmt"

// The columns of the table.
const (
	ofSetup    = "setup"
	ofReading  = "read back"
	ofShell    = "shell"
	ofMCP      = "MCP"
	ofSubagent = "subagent"
	ofRecap    = "recap"
)

var columns = []string{ofSetup, ofReading, ofShell, ofMCP, ofSubagent, ofRecap}

// A report is what the run inside the sandbox leaves for the one outside.
type report struct {
	Client, Version string
	Checks          []check
}

type check struct {
	Column, Claim string
	Passed        bool
}

// check records and prints whether a claim holds, with the evidence if it does not.
func (r *report) check(column, claim string, holds bool, evidence any) bool {
	r.Checks = append(r.Checks, check{column, claim, holds})
	if holds {
		fmt.Printf("pass  %s: %s\n", column, claim)
	} else {
		fmt.Printf("FAIL  %s: %s\n      got: %.1500q\n", column, claim, fmt.Sprint(evidence))
	}
	return holds
}

func (r *report) tally(column string) string {
	passed, made := 0, 0
	for _, c := range r.Checks {
		if c.Column == column {
			made++
			if c.Passed {
				passed++
			}
		}
	}
	if made == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d", passed, made)
}
