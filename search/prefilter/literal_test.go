package prefilter

import "testing"

func TestPhrasesAcceptEveryForm(t *testing.T) {
	for text, passes := range map[string]int{"plain words": 1, "écluse à minuit": 1, "e\u0301cluse a\u0300 minuit": 1, "été": 2, "한국어": 2} {
		phrases := Phrases(text)
		if len(phrases) != passes {
			t.Errorf("%q has the phrases %q", text, phrases)
		}
		filter := New(phrases)
		for _, form := range Forms(text) {
			if filter.Index([]byte(`{"text":"`+form+`"}`)) < 0 {
				t.Errorf("%+q is ruled out for %+q", form, text)
			}
		}
		if filter.Index([]byte(`{"text":"other words"}`)) >= 0 {
			t.Errorf("%q rules nothing out", text)
		}
	}
}
