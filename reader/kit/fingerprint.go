package kit

import (
	"hash/fnv"
	"strings"
)

// Fingerprint returns a positive number that is equal for texts that differ only in white space, and
// 0 for a blank one. As an Item.Number it lets Fix tell repeats without their text.
func Fingerprint(text string) int64 {
	if strings.TrimSpace(text) == "" {
		return 0
	}
	sum := fnv.New64a()
	for word := range strings.FieldsSeq(text) {
		sum.Write([]byte(word))
	}
	return int64(sum.Sum64()>>2) + 1
}
