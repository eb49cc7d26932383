//go:build live

package main

import "fmt"

func (s *suite) checkSetup() (installed bool) {
	for _, claim := range []string{"setup --install finds the client and succeeds", "it can be run again"} {
		_, err := output(clewPath, "setup", "--install")
		if !s.check(ofSetup, claim, err == nil, err) {
			return false
		}
	}
	return s.check(ofSetup, "doctor shows it as installed", s.wiring() == "installed", s.wiring())
}

func (s *suite) checkUninstall() {
	_, err := output(clewPath, "setup", "--uninstall")
	s.check(ofSetup, "setup --uninstall removes it", err == nil && s.wiring() == "absent", fmt.Sprint(s.wiring(), err))
}

func (s *suite) wiring() string {
	return clew("doctor").Get(fmt.Sprintf("clients.#(source==%q).state", s.client.source)).Str
}
