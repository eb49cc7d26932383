package format

// TokenCount prints the tokens of a text, in text as a bare number.
func (p *Printer) TokenCount(tokens int, model string, exact bool) {
	if p.Format == Text {
		p.Printf("%d\n", tokens)
		return
	}
	p.Object(struct {
		Tokens int    `json:"tokens"`
		Model  string `json:"model"`
		Exact  bool   `json:"exact"`
	}{tokens, model, exact}, "")
}
