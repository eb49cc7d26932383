package cli

import (
	"regexp"
	"strings"
	"testing"
)

var shellWord = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)

// TestExamplesInTheHelpParse keeps each command's examples in step with its flags.
func TestExamplesInTheHelpParse(t *testing.T) {
	for _, c := range allCommands() {
		for _, example := range c.examples {
			_, line, _ := strings.Cut(example, "clew "+c.name)
			line, _, _ = strings.Cut(line, " | ")
			if c.flagSet().parse(shellWord.FindAllString(strings.TrimSuffix(line, ")"), -1)) != nil {
				t.Errorf("the example %q does not parse", example)
			}
		}
	}
}
