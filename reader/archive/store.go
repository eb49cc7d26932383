package archive

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"clew/reader/jsonl"
	"clew/reader/ownfile"
)

// latestSuffix marks the newest state of an original that was not allowed to replace its copy.
const latestSuffix = ".latest"

var errKeepCopy = errors.New("the copy is better")

// stored is what became of one file.
type stored struct {
	file
	written bool
	refused bool   // in this run
	aside   string // the path of a version that was set aside
}

// store brings the copy of a file up to date. known is what the index has of it, if anything.
func (a *Archive) store(ctx context.Context, wanted, known file) (stored, error) {
	if info, err := os.Stat(wanted.Path); err == nil && (stampOf(info) == known.stamp || stampOf(info) == known.Refused) {
		if held, err := os.Stat(a.copyOf(known)); err == nil && stampOf(held).Size == known.Stored && sameTime(held.ModTime(), known.Modified) {
			return stored{file: known}, nil
		}
	}
	o, err := openOriginal(wanted.Path)
	if err != nil {
		return stored{}, err
	}
	defer o.disk.Close()
	o.Sidecar = wanted.Sidecar
	target := a.copyOf(o.file)
	old, exists := jsonl.Locate(a.mirror(filesFolder, jsonl.PlainName(o.Path)))
	var result stored
	err = o.pack(ctx, target, func(temp string) (err error) {
		if exists {
			result.aside, err = a.arbitrate(o.file, old, temp)
		}
		return err
	})
	switch {
	case errors.Is(err, errKeepCopy):
		result.file, err = describeCopy(o.file, old)
		result.Refused, result.refused = o.stamp, true
	case err == nil:
		if result.file, result.written = o.file, true; exists && old != target {
			err = os.Remove(old) // the client has packed or unpacked the original since
		}
	}
	return result, err
}

// sameTime allows for file systems that round times.
func sameTime(t time.Time, nanoseconds int64) bool {
	return t.Sub(time.Unix(0, nanoseconds)).Abs() <= 2*time.Second
}

// arbitrate returns errKeepCopy unless the fresh copy of f may replace the old one. If the one that
// loses holds anything of its own, it is set aside.
func (a *Archive) arbitrate(f file, old, fresh string) (aside string, err error) {
	switch change, err := f.compare(old, fresh); {
	case err != nil:
		return "", err
	case change == truncated:
		return "", errKeepCopy
	case change == worse:
		aside = a.mirror(asideFolder, jsonl.PlainName(f.Path)) + latestSuffix + f.suffix()
		if err := duplicate(fresh, aside); err != nil {
			return "", err
		}
		return aside, errKeepCopy
	case change == rewritten:
		aside = a.mirror(asideFolder, jsonl.PlainName(f.Path)) + time.Now().UTC().Format(".20060102T150405.000") + old[len(jsonl.PlainName(old)):]
		return aside, duplicate(old, aside)
	}
	return "", nil
}

func duplicate(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	return ownfile.Replace(to, func(out *os.File) error {
		_, err := io.Copy(out, in)
		return err
	})
}

// describeCopy returns the entry for a copy of f. It goes by the copy itself, which after a kill
// may be ahead of the index.
func describeCopy(f file, path string) (file, error) {
	held, err := jsonl.Open(path)
	if err != nil {
		return f, err
	}
	defer held.Close()
	f.Stored, f.stamp = held.Size, stamp{held.Size, held.ModTime.UnixNano()}
	plain := jsonl.PlainName(f.Path)
	suffix := path[len(jsonl.PlainName(path)):]
	if f.Verbatim = suffix != ".zst" || f.Path != plain; f.Verbatim {
		f.Path = plain + suffix
		return f, nil
	}
	f.Size, _ = io.Copy(io.Discard, io.NewSectionReader(held, 0, 1<<62)) // as much as still unpacks
	return f, nil
}
