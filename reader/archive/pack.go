package archive

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"clew/reader/jsonl"
	"clew/reader/ownfile"
	"clew/reader/sqlite"
)

// window is small, since every reader of a copy must hold that much of it.
const window = 2 << 20

var encoders sync.Pool

// An originalError is trouble in reading an original, as opposed to trouble in writing the archive.
type originalError struct{ error }

func (e originalError) Unwrap() error { return e.error }

// An original is an open file of an agent's. What is appended after it was opened is left for the next run.
type original struct {
	file
	disk *os.File
}

func openOriginal(path string) (*original, error) {
	probe, err := jsonl.Open(path) // which refuses pipes and devices
	if err != nil {
		return nil, originalError{err}
	}
	defer probe.Close()
	disk, err := os.Open(path)
	if err != nil {
		return nil, originalError{err}
	}
	opened := stamp{probe.Size, probe.ModTime.UnixNano()}
	return &original{file{Path: path, stamp: opened, Verbatim: probe.Packed()}, disk}, nil
}

// pack writes a copy into a folder. It takes its place only once it has been read back, and accept
// has seen it under its temporary name.
func (o *original) pack(ctx context.Context, dir string, accept func(temp string) error) error {
	o.Ends = sumOfEnds(o.disk, o.Size)
	return ownfile.Replace(o.in(dir), func(out *os.File) error {
		read, written := sha256.New(), sha256.New()
		err := o.encode(out, io.TeeReader(&source{ctx, io.NewSectionReader(o.disk, 0, o.Size), o.Size}, read))
		if err != nil {
			return err
		}
		err = o.decode(written, io.NewSectionReader(out, 0, math.MaxInt64))
		if err == nil && !bytes.Equal(read.Sum(nil), written.Sum(nil)) {
			err = errors.New("its bytes differ")
		}
		if err != nil {
			return fmt.Errorf("the copy of %s does not read back as it was written: %w", o.Path, err)
		}
		if err := o.seal(out.Name()); err != nil {
			return err
		}
		return accept(out.Name())
	})
}

// seal gives a finished copy its original's time, and notes its size and checksum.
func (f *file) seal(path string) (err error) {
	f.Stored, f.Sum, err = sumOfFile(path)
	if err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, time.Unix(0, f.Modified))
}

// extract writes a session's rows of a database into a folder, as a database of their own.
func extract(ctx context.Context, f file, rows ownedRows, dir string) (_ file, err error) {
	// The stamp comes first, so that a write in between is noticed next time.
	f.stamp, err = f.present()
	if err != nil {
		return f, originalError{err}
	}
	err = ownfile.Replace(f.in(dir), func(out *os.File) (err error) {
		f.Rows, err = rows.db.Extract(ctx, rows.Rows, out.Name())
		if _, ours := errors.AsType[*sqlite.WriteError](err); ours {
			return err
		} else if err != nil {
			return originalError{err}
		}
		return f.seal(out.Name())
	})
	return f, err
}

func (f file) encode(to io.Writer, from io.Reader) (err error) {
	if f.Verbatim {
		_, err = io.Copy(to, from)
		return err
	}
	encoder, reused := encoders.Get().(*zstd.Encoder)
	if !reused {
		encoder, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window), zstd.WithZeroFrames(true))
		if err != nil {
			return err
		}
	}
	defer encoders.Put(encoder)
	encoder.ResetContentSize(to, f.Size)
	_, err = io.Copy(encoder, from)
	return cmp.Or(err, encoder.Close())
}

// decode writes the original's bytes, given its copy.
func (f file) decode(to io.Writer, from io.Reader) error {
	if !f.Verbatim {
		decoder, err := zstd.NewReader(from, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer decoder.Close()
		from = decoder
	}
	_, err := io.Copy(to, from)
	return err
}

// A source reads an original until it is cancelled, and fails if that has shrunk meanwhile.
type source struct {
	ctx  context.Context
	from io.Reader
	left int64
}

func (s *source) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.from.Read(p)
	s.left -= int64(n)
	if err == io.EOF && s.left > 0 {
		err = jsonl.ErrChanged
	}
	if err != nil && err != io.EOF {
		err = originalError{err}
	}
	return n, err
}
