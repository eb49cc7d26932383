package reader

import (
	"cmp"
	"path/filepath"
)

// Env is all that a source may know of the machine. Sources never consult the process's own
// environment, so that a copied home reads like the real one.
type Env struct {
	Home string
	OS   string // as runtime.GOOS
	// Vars looks up an environment variable. It may be nil.
	Vars func(name string) string
}

// Var returns an environment variable, or "".
func (e Env) Var(name string) string {
	if e.Vars == nil {
		return ""
	}
	return e.Vars(name)
}

// InHome returns a path below the home folder. If that is unknown the path is relative, and the
// catalog passes over such roots.
func (e Env) InHome(parts ...string) string {
	return filepath.Join(append([]string{e.Home}, parts...)...)
}

// Dir returns the folder that a variable names, or else the given one below the home folder.
func (e Env) Dir(variable string, inHome ...string) string {
	if dir := e.Var(variable); dir != "" {
		abs, _ := filepath.Abs(dir)
		return cmp.Or(abs, dir)
	}
	return e.InHome(inHome...)
}

// ConfigHome returns the platform's folder for the settings of applications.
func (e Env) ConfigHome() string {
	switch e.OS {
	case "darwin":
		return e.InHome("Library", "Application Support")
	case "windows":
		return e.Dir("APPDATA", "AppData", "Roaming")
	}
	return e.Dir("XDG_CONFIG_HOME", ".config")
}

// DataHome returns the platform's folder for the data of applications.
func (e Env) DataHome() string {
	switch e.OS {
	case "darwin":
		return e.InHome("Library", "Application Support")
	case "windows":
		return e.Dir("LOCALAPPDATA", "AppData", "Local")
	}
	return e.Dir("XDG_DATA_HOME", ".local", "share")
}

// CacheHome returns the platform's folder for files that may be deleted at any time.
func (e Env) CacheHome() string {
	switch e.OS {
	case "darwin":
		return e.InHome("Library", "Caches")
	case "windows":
		return e.Dir("LOCALAPPDATA", "AppData", "Local")
	}
	return e.Dir("XDG_CACHE_HOME", ".cache")
}
