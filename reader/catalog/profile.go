package catalog

import (
	"path/filepath"
	"slices"
)

// ProfileEnv returns what the session's client needs in its environment to find it: "NAME=DIR" for
// a profile that is not the default one, "NAME=" if the variable must be unset, or nothing.
func (f *Session) ProfileEnv() []string {
	c, profile := f.catalog, f.Source.Client().Profile
	usual := c.Env.InHome(profile.Default)
	store := f.Location.Path
	for !slices.Contains(profile.Stores, filepath.Base(store)) || filepath.Dir(store) != usual && !c.isProfileStore(f, store) {
		if filepath.Dir(store) == store {
			return nil
		}
		store = filepath.Dir(store)
	}
	dir := filepath.Dir(store)
	switch {
	case dir == usual && profile.Dir(c.Env) != usual:
		return []string{profile.Var + "="}
	case dir == usual:
		return nil
	case slices.ContainsFunc(c.Roots, func(root string) bool { return dir == filepath.Join(root, profile.Default) }):
		return nil // a copied home, in which no client should be set to work
	}
	return []string{profile.Var + "=" + dir}
}

// isProfileStore reports whether a folder is, or is directly in, a root of the session's source.
// Any other only happens to have a store's name.
func (c *Catalog) isProfileStore(f *Session, store string) bool {
	return slices.ContainsFunc(c.Places(), func(place Place) bool {
		return place.Source.Name() == f.Source.Name() && (place.Root == store || place.Root == filepath.Dir(store))
	})
}
