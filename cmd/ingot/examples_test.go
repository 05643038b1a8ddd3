package main

import "testing"

func TestExamplesOfWebAssembly3(t *testing.T) {
	s := newShell(t)
	s.ingot("run", s.project("examples/tailcall.wat")).says(1)
	s.ingot("run", "--max-memory", "1M", s.project("examples/gc.wat")).says(55)
	s.ingot("run", s.project("examples/exception.wat")).says(134, "uncaught exception", "in divide\n")
}
