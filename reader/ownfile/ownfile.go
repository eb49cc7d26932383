// Package ownfile writes clew's own files, never an agent's. They are private to the user and are
// replaced atomically, so that a kill or a full disk leaves the old one whole.
package ownfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const dirMode = 0o700

// TempPattern matches the names of files that are still being written, or that a kill left behind.
const TempPattern = ".tmp-*"

// Replace creates the file at path, and its folders, with what write produces. If write or
// anything else fails, a file that was there stays as it is. write may also read and seek.
func Replace(path string, write func(*os.File) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // keeps a link into the user's dotfiles
	}
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), TempPattern)
	if err != nil {
		return err
	}
	err = write(temp)
	if err == nil {
		err = temp.Sync()
	}
	err = errors.Join(err, temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// Lock waits until no other process holds the lock of path, which is a file beside it. The lock
// ends when it is closed, or with the process.
func Lock(path string) (io.Closer, error) {
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return nil, err
	}
	return lockedfile.OpenFile(path+".lock", os.O_RDWR|os.O_CREATE, 0o600)
}

// Create writes a file that must not exist yet, and its folders. Otherwise its error is fs.ErrExist.
func Create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}
