package vscode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"clew/reader/kit"
	"clew/reader/tools"
	"clew/thread"
)

// addAnswers sets what the person answered: from the call's result, or while that is missing from its form.
func addAnswers(tool *thread.Tool, form kit.Value) {
	var questions, answers []string
	if tool.Result != nil {
		for _, answer := range gjson.Get(tool.Result.Text, "answers").ForEach {
			answers = append(answers, wordsOf(answer, "selected", "freeText"))
		}
	}
	inResult := len(answers) > 0
	for question := range form.Get("questions").Objects() {
		questions = append(questions, cmp.Or(markdown(question.Get("message")), question.Get("title").Str()))
		if answer := form.Get("data", question.Get("id").Str()); !inResult {
			answers = append(answers, wordsOf(answer.JSON(), "selectedValue", "selectedValues", "freeformValue"))
		}
	}
	tool.Subject = cmp.Or(thread.JoinNonEmpty(" ", questions...), tool.Subject)
	tool.UserWords = thread.JoinNonEmpty("\n", answers...)
	if tool.UserWords != "" && (tool.Result == nil || tool.Result.Text == "" && !tool.Result.Error) {
		tool.Result = &thread.Result{Text: tool.UserWords}
	}
}

// wordsOf returns an answer that is a string, or has strings or lists of them under the keys.
func wordsOf(answer gjson.Result, keys ...string) string {
	if !answer.IsObject() {
		return strings.TrimSpace(answer.Str)
	}
	var words []string
	for _, key := range keys {
		for _, word := range answer.Get(key).Array() {
			words = append(words, strings.TrimSpace(word.Str))
		}
	}
	return thread.JoinNonEmpty(", ", words...)
}

// addForm adds questions that no call accounts for.
func (t *turn) addForm(form kit.Value) {
	t.add("", asCall(form, thread.Ask), func(e *thread.Event) {
		e.Tool = tools.As(thread.Ask, e.Name, "", form.JSON().Get("{questions}").Raw)
		addAnswers(e.Tool, form)
	})
}

func (t *turn) addPlan(review kit.Value) {
	t.add("", asCall(review, thread.Plan), func(e *thread.Event) {
		tool := tools.As(thread.Plan, e.Name, "", review.JSON().Get("{title,content}").Raw)
		tool.Plan = review.Get("content").Str()
		if verdict := review.Get("data"); verdict.Exists() {
			tool.Denied, tool.UserWords = verdict.Get("rejected").IsTrue(), verdict.Get("feedback").Str()
			tool.Result = &thread.Result{Text: cmp.Or(tool.UserWords, verdict.Get("action").Str()), Error: tool.Denied}
		}
		e.Tool = tool
	})
}
