package archive

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"

	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

// endSize is how much of each end of a log must be as it was for a reading command to take it as
// only appended to. Archiving compares all of it.
const endSize = 256 << 10

var (
	errCopyGone    = errors.New("the archived copy is gone")
	errCopyDamaged = errors.New("the archived copy is damaged")
)

func sumOfFile(path string) (size int64, sum uint32, err error) {
	in, err := os.Open(path)
	if err != nil {
		return 0, 0, err
	}
	defer in.Close()
	hash := crc32.NewIEEE()
	size, err = io.Copy(hash, in)
	return size, max(hash.Sum32(), 1), err
}

// sumOfEnds returns the checksum of both ends of the first size bytes, or 0 if they cannot be read.
func sumOfEnds(from io.ReaderAt, size int64) uint32 {
	head := min(size, endSize)
	tail := min(size-head, endSize)
	hash := crc32.NewIEEE()
	n, _ := io.Copy(hash, io.MultiReader(io.NewSectionReader(from, 0, head), io.NewSectionReader(from, size-tail, tail)))
	if n < head+tail {
		return 0
	}
	return max(hash.Sum32(), 1)
}

// originalEnds returns the Ends of what the original now has in the place of its copied bytes.
func (f file) originalEnds() uint32 {
	o, err := openOriginal(f.Path)
	if err != nil {
		return 0
	}
	defer o.disk.Close()
	return sumOfEnds(o.disk, f.Size)
}

// stillBeginsOriginal reports whether the original seems to begin with the bytes that were copied.
func (f file) stillBeginsOriginal() bool { return f.Ends != 0 && f.Ends == f.originalEnds() }

// examine fails unless the copy of f in a folder is sound. It returns the entry that describes that
// copy, which after a kill may be ahead of the index.
func examine(dir string, f file) (file, error) {
	if !exists(f.in(dir)) {
		// Its original was packed or unpacked by the client, and copied again.
		path, found := jsonl.Locate(mirror(dir, jsonl.PlainName(f.Path)))
		if !found {
			return f, errCopyGone
		}
		f = fileOfCopy(dir, path, f.Sidecar)
	}
	stored, sum, err := sumOfFile(f.in(dir))
	switch {
	case kit.IsMissing(err):
		return f, errCopyGone
	case err != nil:
		return f, err
	case sum == f.Sum:
		return f, nil
	case f.Verbatim && f.Sum != 0, stored == 0:
		return f, errCopyDamaged
	}
	size, err := f.originalSize(f.in(dir))
	if err != nil {
		return f, errCopyDamaged
	}
	if !f.isDatabase() && !f.describes(f.in(dir), size) {
		location, _ := kit.FileLocation("", f.in(dir))
		f.stamp, f.Ends, f.Refused = stamp{size, location.Modified.UnixNano()}, 0, stamp{}
	}
	f.Stored, f.Sum = stored, sum
	return f, nil
}

// describes reports whether a sound copy is of the state that f records. It allows for file systems
// that round times.
func (f file) describes(path string, originalSize int64) bool {
	const slack = 2e9
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	offset := stampOf(info).Modified - f.Modified
	return originalSize == f.Size && info.Size() == f.Stored && max(offset, -offset) <= slack
}

// originalSize unpacks a copy to its end, which checks the sums within it.
func (f file) originalSize(path string) (int64, error) {
	in, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	var size byteCount
	if err := f.decode(&size, in); err != nil || !f.Verbatim || f.isDatabase() {
		return int64(size), err
	}
	packed, err := jsonl.Open(path)
	if err != nil {
		return 0, err
	}
	defer packed.Close()
	_, err = io.Copy(io.Discard, io.NewSectionReader(packed, 0, math.MaxInt64))
	return int64(size), err
}

type byteCount int64

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// fileOfCopy returns what its name alone tells of a copy. One that ends in .zst is taken to be of a plain file.
func fileOfCopy(dir, path string, sidecar bool) file {
	f := file{Path: mirrored(dir, path), Verbatim: true, Sidecar: sidecar}
	if plain := jsonl.PlainName(f.Path); f.Path == plain+".zst" {
		f.Path, f.Verbatim = plain, false
	}
	return f
}

// mend writes a damaged copy again, if the original still has the very bytes. It returns the entry
// of the new copy.
func mend(ctx context.Context, dir string, f file) (mended file, ok bool) {
	if f.isDatabase() {
		return f, false
	}
	o, err := openOriginal(f.Path)
	if err != nil {
		return f, false
	}
	defer o.disk.Close()
	if o.Verbatim != f.Verbatim || !f.stillBeginsOriginal() && (f.Ends != 0 || o.stamp != f.stamp) {
		return f, false
	}
	o.file = f
	if o.pack(ctx, dir, func(string) error { return nil }) != nil {
		return f, false // the copy stays damaged, and is reported
	}
	return o.file, true
}

// damageWarning counts as unread content, so that a search does not claim that nothing matches.
func damageWarning(path string, err error) thread.Warning {
	message := err.Error() + ", so events may be missing; `clew archive --verify` mends it while its original exists"
	return thread.Warning{Code: thread.WarnUnreadable, Path: path, Message: message}
}

// compareStarts reports which of two files ends before their unpacked bytes differ.
func compareStarts(aPath, bPath string) (aEnded, bEnded bool, err error) {
	a, err := jsonl.Open(aPath)
	if err != nil {
		return false, false, err
	}
	defer a.Close()
	b, err := jsonl.Open(bPath)
	if err != nil {
		return false, false, originalError{err}
	}
	defer b.Close()
	const step = 64 << 10
	left, right := make([]byte, step), make([]byte, step)
	for offset := int64(0); ; offset += step {
		n, _ := a.ReadAt(left, offset) // one that stops unpacking ends there
		m, _ := b.ReadAt(right, offset)
		shared := min(n, m)
		if !bytes.Equal(left[:shared], right[:shared]) {
			return false, false, nil
		}
		if shared < step {
			return n == shared, m == shared, nil
		}
	}
}
