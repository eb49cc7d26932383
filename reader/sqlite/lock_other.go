//go:build !linux

package sqlite

// Without locks that belong to a descriptor, releasing one of ours would release SQLite's too.

func useDescriptorLocks() {}

func pin(string) (unpin func(), err error) { return func() {}, nil }
