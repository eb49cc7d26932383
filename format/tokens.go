package format

// A TokenCount is the tokens of a text, in text a bare number.
type TokenCount struct {
	Tokens int    `json:"tokens"`
	Model  string `json:"model"`
	Exact  bool   `json:"exact"`
}

// Print implements Result.
func (c TokenCount) Print(p *Printer) {
	if p.Format == Text {
		p.Printf("%d\n", c.Tokens)
		return
	}
	p.Object(c, "")
}
