package ingot

import (
	"cmp"
	"reflect"
	"runtime/debug"
)

// Version returns the version of Ingot that is part of this program, as the go
// command recorded it, or "(devel)" where it recorded none.
func Version() string {
	const unknown = "(devel)"
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return unknown
	}
	// This package is at the root of its module, so they share a path.
	path := reflect.TypeFor[Options]().PkgPath()
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == path {
			return cmp.Or(cmp.Or(m.Replace, m).Version, unknown)
		}
	}
	return unknown
}
