package main

import (
	"os"
	"strings"
	"testing"
)

func TestObjectIsNamedAfterItsOutput(t *testing.T) {
	s := newShell(t)
	calc := s.project("examples/calc/calc.wat")
	for _, c := range []struct{ flags, object, header, declares string }{
		{"", "calc.o", "calc.h", " calc_new("},
		{"-o my-lib.v2.o", "my-lib.v2.o", "my-lib.v2.h", " my_lib_v2_new("},
		{"-o bare --prefix Sums", "bare", "bare.h", " Sums_divide("},
		{"-o moving.o --bounds-checks explicit", "moving.o", "moving.h", "may move"},
	} {
		s.ingot(append([]string{"build", calc, "--emit", "object"}, strings.Fields(c.flags)...)...).prints("")
		if !strings.Contains(s.read(c.header), c.declares) {
			t.Errorf("%s lacks %q", c.header, c.declares)
		}
		info, err := os.Stat(s.path(c.object))
		s.check(err)
		if !strings.HasPrefix(s.read(c.object), "\x7fELF") || info.Mode()&0o111 != 0 {
			t.Errorf("%s has the mode %v, want ELF that is not executable", c.object, info.Mode())
		}
	}
	s.ingot("build", calc, "--emit", "object", "-o", "again.o", "--prefix", "calc", "-j", "1").prints("")
	if s.read("again.o") != s.read("calc.o") || s.read("again.h") != s.read("calc.h") {
		t.Error("the output depends on its name or on the number of jobs")
	}
}

func TestRefusedObjectLeavesBothFiles(t *testing.T) {
	s := newShell(t)
	s.write("lib.wat", "(module)")
	s.ingot("build", "lib.wat", "--emit", "object").prints("")
	s.ingot("build", "lib.wat", "--emit", "object", "--prefix", "old").prints("")
	object, header := s.read("lib.o"), s.read("lib.h")
	s.write("mine.h", "int mine(void);")
	s.write("module.h", "(module)")
	s.write("taken.h/file", "")
	s.write("needy.wat", `(module (import "env" "memory" (memory 1)) (import "env" "f" (func (param funcref)))
		(import "wasi_snapshot_preview1" "fd_close" (func)))`)
	for _, c := range []struct {
		args    string
		status  int
		phrases []string
	}{
		{"needy.wat --emit object -o lib.o", 1, []string{"3 unresolved imports", `"env" "memory": memory 1`, "(funcref)", "WASI defines it as"}},
		{"lib.wat --emit object --prefix 1x", 2, []string{`"1x"`}},
		{"lib.wat --emit object --prefix=", 2, []string{"prefix is empty"}},
		{"lib.wat --emit object --bounds-checks none", 2, []string{`"none", want guard or explicit`}},
		{"lib.wat --emit object --dir .", 2, []string{"pass them to lib_new"}},
		{"lib.wat --emit object -o lib.h", 2, []string{"its own header"}},
		{"lib.wat --emit object -o taken.o", 2, []string{"taken.h is a directory"}},
		{"lib.wat --emit object -o mine.o", 2, []string{"mine.h, which Ingot did not write"}},
		{"module.h --emit object", 2, []string{"would replace the module"}},
		{"lib.wat --emit archive", 2, []string{`"archive", want executable or object`}},
		{"lib.wat --prefix x", 2, []string{"needs --emit object"}},
		{"lib.wat --bounds-checks explicit", 2, []string{"needs --emit object"}},
		{"lib.wat", 1, []string{"--emit object"}},
	} {
		s.ingot(append([]string{"build"}, strings.Fields(c.args)...)...).says(c.status, c.phrases...)
	}
	if s.read("lib.o") != object || s.read("lib.h") != header || s.read("mine.h") != "int mine(void);" {
		t.Error("a refused build changed its outputs")
	}
}
