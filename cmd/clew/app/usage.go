package app

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sahilm/fuzzy"
)

type usageError string

func (e usageError) Error() string { return string(e) }

// Usagef returns the error for a mistake in a request. Its message is whole sentences.
func Usagef(layout string, args ...any) error { return usageError(fmt.Sprintf(layout, args...)) }

// IsUsage reports whether an error comes from Usagef.
func IsUsage(err error) bool {
	_, is := errors.AsType[usageError](err)
	return is
}

// exclusive returns the error for two options that do not go together, if both were given.
func exclusive(both bool, one, other string) error {
	if both {
		return Usagef("--%s and --%s are mutually exclusive.", one, other)
	}
	return nil
}

// DidYouMean returns a sentence that names the word nearest to a mistyped one, or "".
func DidYouMean(typed string, words []string) string {
	// Dropping each letter in turn forgives one that is wrong, doubled or swapped.
	for skip := len(typed); skip >= 0 && len(typed) > 2 && len(typed) < 40; skip-- {
		pattern := typed[:skip] + typed[min(skip+1, len(typed)):]
		for _, match := range fuzzy.Find(pattern, words) {
			// What is left of a short word occurs in too many long ones.
			if pattern == typed || len(match.Str) <= len(typed)+1 || len(strings.TrimLeft(pattern, "-")) >= 4 {
				return fmt.Sprintf(" Did you mean %s?", match.Str)
			}
		}
	}
	return ""
}

// BadValue returns the error for a text that an option's Value has refused.
func BadValue(option, text string, complaint error) error {
	return Usagef("--%s %v. It was given %q.", option, complaint, text)
}
