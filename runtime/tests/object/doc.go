// Package object tests object files, by linking them into the C programs in
// testdata and running those.
package object
