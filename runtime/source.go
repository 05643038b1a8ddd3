package runtime

import "embed"

// Source holds this package and package abi, for the compiler. This file and
// the native*.go files are not part of what it compiles.
//
//go:embed *.go abi/*.go
var Source embed.FS
