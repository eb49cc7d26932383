// Package manifest reads the agents that a user describes in JSON files, in schema 1 of Nekyia's
// manifests, and drafts such files for stores that it sniffs out.
//
// A manifest names roots and one of three formats:
//
//	jsonl-transcript   a file for each session, read by paths of keys or by the reader of claude or codex
//	sqlite-store       one database, read by the manifest's own queries
//	json-dir           a folder for each session, read by the reader of codebuff or cursor
//
// Paths of keys yield messages only: lines of any other role are dropped, and counted as unknown.
// Unknown keys in a manifest are ignored, and so is sqlite.revision, which serves an index.
package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// A Manifest describes one agent's store, and how to start the agent.
type Manifest struct {
	Schema float64  `json:"schema"`
	ID     string   `json:"id"`
	Name   string   `json:"name"`
	Roots  []string `json:"roots"`
	Format string   `json:"format"`
	Program

	JSONL     *Files             `json:"jsonl,omitempty"`
	JSONDir   *Files             `json:"jsonDir,omitempty"`
	SQLite    *Queries           `json:"sqlite,omitempty"`
	Sidecar   *Sidecar           `json:"sidecar,omitempty"`
	Launchers map[string]Program `json:"launchers,omitempty"`
}

// The formats.
const (
	formatJSONL   = "jsonl-transcript"
	formatSQLite  = "sqlite-store"
	formatJSONDir = "json-dir"
)

// A Program is one way to start the agent.
type Program struct {
	Tier   string    `json:"tier"`
	Resume *Template `json:"resume,omitempty"`
	Brief  *Template `json:"brief,omitempty"`
}

// The tiers.
const (
	tierResume   = "resume"   // a session can be reopened
	tierSearch   = "search"   // the agent can only be started anew
	tierDetected = "detected" // it cannot be started
)

// A Template is a command, whose arguments and directory may hold {id}, {cwd} and {prompt}.
type Template struct {
	Cmd  string   `json:"cmd"`
	Args []string `json:"args"`
	Cwd  string   `json:"cwd,omitempty"`
}

// Files says which files or folders below a root are sessions, and what reads them.
type Files struct {
	Glob    string `json:"glob"`
	Variant string `json:"variant"`
	Generic *Keys  `json:"generic,omitempty"`
}

const (
	variantGeneric = "generic"
	idFromFilename = "filename"
)

// Keys says where in a line things are. A path is object keys joined by dots.
type Keys struct {
	IDFrom         string   `json:"idFrom"`
	CwdPath        string   `json:"cwdPath,omitempty"`
	TsPath         string   `json:"tsPath,omitempty"`
	TsUnit         timeUnit `json:"tsUnit,omitempty"`
	RolePath       string   `json:"rolePath,omitempty"`
	TextPath       string   `json:"textPath,omitempty"`
	UserRoles      []string `json:"userRoles,omitempty"`
	AssistantRoles []string `json:"assistantRoles,omitempty"`
}

// Queries says how to read a database. In Text and Files, ?1 is a session's id.
type Queries struct {
	File      string   `json:"file"`
	TimeUnit  timeUnit `json:"timeUnit,omitempty"`
	Sessions  string   `json:"sessions"`
	Text      string   `json:"text,omitempty"`
	Files     string   `json:"files,omitempty"`
	TextShape string   `json:"textShape,omitempty"`
	CwdShape  string   `json:"cwdShape,omitempty"`
	Legacy    *Legacy  `json:"legacy,omitempty"`
}

// The shapes of the rows of Queries.Text, and of the column cwd_uris.
const (
	shapePlain   = "plain"
	shapeMessage = "opencode-message-json"
	shapePart    = "opencode-part"
	shapeURIs    = "file-uri-array"
)

// Legacy names a tree of JSON files as opencode kept before its database.
type Legacy struct {
	Path string `json:"path"`
}

// A Sidecar is one log of the prompts of all sessions. Its fields are top-level keys.
type Sidecar struct {
	File      string   `json:"file"`
	IDField   string   `json:"idField"`
	TextField string   `json:"textField"`
	TsField   string   `json:"tsField,omitempty"`
	TsUnit    timeUnit `json:"tsUnit,omitempty"`
	CwdField  string   `json:"cwdField,omitempty"`
}

// Parse returns a manifest that is valid. Its error names the field or the line at fault.
func Parse(data []byte) (*Manifest, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var m Manifest
	err := json.Unmarshal(data, &m)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not JSON: %w", bytes.Count(data[:syntax.Offset], []byte("\n"))+1, err)
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, wrongType(mistyped)
	}
	if err == nil {
		err = m.validate()
	}
	if err != nil {
		return nil, err
	}
	return &m, nil
}

func wrongType(err *json.UnmarshalTypeError) error {
	if err.Field == "" {
		return errors.New("it is not a JSON object")
	}
	wanted := "an object"
	switch err.Type.Kind() {
	case reflect.String:
		wanted = "a string"
	case reflect.Slice:
		wanted = "a list"
	case reflect.Float64:
		wanted = "a number"
	}
	return fmt.Errorf("field %s: has a JSON %s in place of %s", strings.TrimPrefix(err.Field, "Program."), err.Value, wanted)
}

// JSON returns the manifest as the content of a file.
func (m *Manifest) JSON() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(m) // every field can be encoded
	return out.Bytes()
}
