//go:build live

package main

import (
	"errors"
	"fmt"
	"os"
)

// checkSetup installs from a place that clew then leaves, so that the later checks pass only if the
// client took up the renewed plugin.
func (s *suite) checkSetup() (installed bool) {
	const formerPath = "/tmp/clew"
	err := copyProgram(clewPath, formerPath)
	if err == nil {
		_, err = output(formerPath, "setup", "--install")
	}
	err = errors.Join(err, os.Remove(formerPath))
	if !s.check(ofSetup, "setup --install finds the client and succeeds", err == nil, err) {
		return false
	}
	s.check(ofSetup, "doctor notices that clew has moved", s.wiring() == "outdated", s.wiring())
	_, err = output(clewPath, "setup", "--install")
	s.check(ofSetup, "setup --install can be run again", err == nil, err)
	return s.check(ofSetup, "doctor shows it as installed", s.wiring() == "installed", s.wiring())
}

func (s *suite) checkUninstall() {
	_, err := output(clewPath, "setup", "--uninstall")
	s.check(ofSetup, "setup --uninstall removes it", err == nil && s.wiring() == "absent", fmt.Sprint(s.wiring(), err))
}

func (s *suite) wiring() string {
	return clew("doctor").Get(fmt.Sprintf("clients.#(source==%q).state", s.client.source)).Str
}
