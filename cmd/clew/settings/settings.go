package settings

// Settings is config.json.
type Settings struct {
	Versioned
	Roots           []string `json:"roots,omitempty"`           // stores or copied homes, read beside the default ones
	DisabledSources []string `json:"disabledSources,omitempty"` // not read unless --source names them
	Cache           bool     `json:"cache,omitempty"`           // as if every command had --cache
	Redact          bool     `json:"redact,omitempty"`          // as if every command had --redact
}
