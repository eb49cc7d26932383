package meaning

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"clew/reader/ownfile"
)

// ErrNoTable says that no table is installed.
var ErrNoTable = errors.New("no token table is installed")

// TablePath returns where the table is kept, given the platform's folder for data.
func TablePath(dataHome string) (string, error) { return ownfile.In(dataHome, "model", "table") }

// Load reads the installed table. If there is none, its error is ErrNoTable.
func Load(path string) (*Table, error) {
	file, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoTable
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the token table: %w", err)
	}
	table, err := decodeTable(file)
	if err != nil {
		return nil, fmt.Errorf("the token table %s is damaged: %w", path, err)
	}
	return table, nil
}

// A Status describes an installed table.
type Status struct {
	Path       string
	Origin     string // the folder or address that it was installed from
	Tokens     int    // those that are kept: of the letters a to z
	Dimensions int
	Bytes      int64
}

// Stat checks and describes the installed table. Its errors are those of Load.
func Stat(path string) (Status, error) {
	table, err := Load(path)
	if err != nil {
		return Status{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return Status{}, err
	}
	return Status{
		Path: path, Origin: table.Origin, Tokens: len(table.scales), Dimensions: table.Dimensions, Bytes: info.Size(),
	}, nil
}

// Install makes the table at path from a Model2Vec folder with a WordPiece tokenizer. If it fails,
// a table that was there stays.
func Install(path, folder string) (Status, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return Status{}, err
	}
	tensors, err := readModelFile(folder, tensorsFile)
	if err != nil {
		return Status{}, err
	}
	tokenizer, err := readModelFile(folder, tokenizerFile)
	if err != nil {
		return Status{}, err
	}
	return install(path, folder, tensors, tokenizer)
}

func readModelFile(folder, name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		return nil, fmt.Errorf("a Model2Vec folder with %s and %s is needed: %w", tensorsFile, tokenizerFile, err)
	}
	return content, nil
}

func install(path, origin string, tensors, tokenizer []byte) (Status, error) {
	table, err := convert(origin, tensors, tokenizer)
	if err != nil {
		return Status{}, err
	}
	content, err := table.encode()
	if err != nil {
		return Status{}, err
	}
	err = ownfile.Replace(path, func(file *os.File) error {
		_, err := file.Write(content)
		return err
	})
	if err != nil {
		return Status{}, fmt.Errorf("cannot write the token table: %w", err)
	}
	return Stat(path)
}

// Remove deletes the installed table, even a damaged one. If there is none, its error is ErrNoTable.
func Remove(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNoTable
	}
	return err
}
