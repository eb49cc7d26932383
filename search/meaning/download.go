package meaning

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// A Release is a published table: a folder on the web, and what its two files must be.
type Release struct {
	URL                string
	Tensors, Tokenizer Checksum
	// Patience is how long the server may send nothing; 0 is half a minute.
	Patience time.Duration
}

// A Checksum identifies the content of a file.
type Checksum struct {
	Bytes  int64
	SHA256 string // in lower-case hex
}

// Recommended returns the table that the constants of the search were chosen for: Minish Lab's
// potion-base-4M in int8, under the MIT licence.
func Recommended() Release {
	return Release{
		URL: "https://raw.githubusercontent.com/MinishLab/semhash/" +
			"8b61df4f501f83c2ceb70c49d49e7dbfb3248393/tests/data/test_model/",
		Tensors:   Checksum{3_779_672, "48003d10a1f686321e4e79f5f306fe1fcf1d2b883a90785c939563a506bb89be"},
		Tokenizer: Checksum{683_667, "2b450d39e4f10fbced1417d55fd2ba63fe4a7eea561467a06a91c3a4537995c9"},
	}
}

// Download installs a release as the table at path, through the proxy that HTTPS_PROXY, HTTP_PROXY
// and NO_PROXY name. progress, if set, is told of the bytes of both files together. Nothing is
// written until all has been checked, so if it fails, a table that was there stays.
func Download(ctx context.Context, path string, release Release, progress func(done, total int64)) (Status, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	d := &download{Release: release, progress: progress}
	d.Patience = cmp.Or(d.Patience, 30*time.Second)
	d.watchdog = time.AfterFunc(d.Patience, func() { cancel(fmt.Errorf("nothing arrived for %v", d.Patience)) })
	defer d.watchdog.Stop()

	tensors, err := d.fetch(ctx, tensorsFile, release.Tensors)
	if err != nil {
		return Status{}, err
	}
	tokenizer, err := d.fetch(ctx, tokenizerFile, release.Tokenizer)
	if err != nil {
		return Status{}, err
	}
	return install(path, release.URL, tensors, tokenizer)
}

type download struct {
	Release
	progress func(done, total int64)
	watchdog *time.Timer
	done     int64
}

func (d *download) fetch(ctx context.Context, name string, want Checksum) ([]byte, error) {
	address := strings.TrimSuffix(d.URL, "/") + "/" + name
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		cause := cmp.Or(context.Cause(ctx), errors.Unwrap(err), err)
		return nil, fmt.Errorf("cannot reach %s: %w", address, cause)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("cannot download %s: the server answered %s", address, response.Status)
	}

	var content bytes.Buffer
	size, err := io.Copy(io.MultiWriter(&content, d), io.LimitReader(response.Body, want.Bytes+1))
	if err != nil {
		cause := cmp.Or(context.Cause(ctx), err)
		return nil, fmt.Errorf("the download of %s was cut after %d of %d bytes: %w", name, size, want.Bytes, cause)
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(content.Bytes())); sum != want.SHA256 {
		if size < want.Bytes {
			return nil, fmt.Errorf("the download of %s was cut, or is another file: it has %d of %d bytes and a wrong hash",
				name, size, want.Bytes)
		}
		return nil, fmt.Errorf("the download of %s has a wrong hash: its SHA-256 is %s, not %s", name, sum, want.SHA256)
	}
	return content.Bytes(), nil
}

// Write counts bytes that have arrived.
func (d *download) Write(arrived []byte) (int, error) {
	d.watchdog.Reset(d.Patience)
	d.done += int64(len(arrived))
	if d.progress != nil {
		total := d.Tensors.Bytes + d.Tokenizer.Bytes
		d.progress(min(d.done, total), total)
	}
	return len(arrived), nil
}
