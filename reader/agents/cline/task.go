package cline

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"clew/reader"
	"clew/reader/jsonl"
	"clew/reader/kit"
	"clew/thread"
)

const (
	historyName = "api_conversation_history.json"
	screenName  = "ui_messages.json"
	indexName   = "taskHistory.json"
)

func taskFiles() kit.Files {
	index := &kit.Index{File: filepath.Join("state", indexName), Key: "id"}
	describe := func(_ context.Context, s *kit.Session, d *kit.Description) error {
		if d.OnlyDamage {
			return errors.New("it is cut or damaged before its first message")
		}
		entry := index.Entry(indexOf(s), s.ID)
		start, _ := strconv.ParseInt(s.ID, 10, 64) // an id that is no time gives none
		d.Project, d.Model = entry.Get("cwdOnTaskInitialization").Str, cmp.Or(d.Model, entry.Get("modelId").Str)
		d.Created = cmp.Or(kit.FromMillis(start), d.Created)
		d.LastActivity = kit.Later(d.LastActivity, kit.FromMillis(entry.Get("ts").Int()))
		return nil
	}
	return kit.Files{
		Globs:    []string{"tasks/*/" + historyName},
		ID:       func(path string) string { return filepath.Base(filepath.Dir(path)) },
		Own:      isOwn,
		Index:    index,
		Identify: func(_ kit.Value, s *kit.Session) bool { return jsonl.PlainBase(s.Path) == historyName },
		Records:  kit.Replay{Read: readTask, Files: taskRecords, Described: kit.Document{}},
		Format: &kit.Format{
			Decode: decodeTaskMessage, Fix: dropRepeatedAnswers, Tools: &toolNames,
			Describe: describe, ReadBack: kit.UntilModel, Files: taskSidecars,
		},
	}
}

func indexOf(s *kit.Session) string {
	return filepath.Join(filepath.Dir(s.Path), "..", "..", "state", indexName)
}

func screenOf(s *kit.Session) string { return filepath.Join(filepath.Dir(s.Path), screenName) }

func taskRecords(s *kit.Session) []string {
	return append([]string{s.Path}, kit.Existing(screenOf(s))...)
}

func taskSidecars(s *kit.Session, scope reader.Scope) []string {
	if !scope.Sidecars {
		return nil
	}
	return kit.Existing(indexOf(s))
}

// readTask gives the model's side, with the screen's final answers put in by their time.
func readTask(_ context.Context, s *kit.Session, add func(string, thread.Origin) bool) ([]thread.Warning, error) {
	history, warnings, err := wholeObjects(s.Path)
	if err != nil {
		return nil, err
	}
	answers, screen, ofScreen := finalAnswers(s)
	warnings = append(warnings, ofScreen...)
	for _, message := range history {
		for ; len(answers) > 0 && answers[0].Get("ts").Int() < message.Get("ts").Int(); answers = answers[1:] {
			add(answers[0].Raw, screen)
		}
		if !add(message.Raw, thread.Origin{}) {
			return warnings, nil
		}
	}
	for _, answer := range answers {
		add(answer.Raw, screen)
	}
	return warnings, nil
}

// wholeObjects returns the well-formed objects of a file that is an array.
func wholeObjects(path string) ([]gjson.Result, []thread.Warning, error) {
	list, warnings, err := jsonl.ReadValue(path)
	if !list.IsArray() {
		return nil, warnings, err
	}
	if len(warnings) == 0 {
		return list.Array(), nil, nil
	}
	return jsonl.WholeObjects(list), warnings, nil
}

// finalAnswers returns those of the screen's side, which may be missing.
func finalAnswers(s *kit.Session) (answers []gjson.Result, origin thread.Origin, warnings []thread.Warning) {
	path, found := jsonl.Locate(screenOf(s))
	if !found {
		return nil, origin, nil
	}
	screen, warnings, err := wholeObjects(path)
	if err != nil {
		warnings = append(warnings, reader.Unreadable(path, err))
	}
	isOther := func(shown gjson.Result) bool { return shown.Get("say").Str != "completion_result" }
	return slices.DeleteFunc(screen, isOther), thread.Origin{Path: path}, warnings
}

// The tags of a final answer on each side. Its Number is the fingerprint of its text.
const (
	calledAnswer = "called"
	shownAnswer  = "shown"
)

// dropRepeatedAnswers drops the screen's copy of a final answer that the model's side has too.
func dropRepeatedAnswers(sk *kit.Skeleton) error {
	called := map[int64]int{}
	for i := range sk.Items {
		if item := &sk.Items[i]; item.Tag == calledAnswer {
			called[item.Number]++
		}
	}
	for i := range sk.Items {
		if item := &sk.Items[i]; item.Tag == shownAnswer && called[item.Number] > 0 {
			called[item.Number]--
			item.Drop()
		}
	}
	return nil
}
