package debuginfo

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestNames(t *testing.T) {
	for _, c := range []struct{ label, display, plain, qualifiers string }{
		{"main", "main", "main", ""},
		{"_ZN3geo4Grid2atEj", "geo::Grid::at(unsigned int)", "at", "geo Grid"},
		{"_ZN3geo3BoxINS_4GridEEltEi", "geo::Box<geo::Grid>::operator<(int)", "operator<", "geo Box<geo::Grid>"},
		{"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write", "write", "core fmt"},
		{"_RNvNtCs1234_5shape4grid4area", "shape::grid::area", "area", "shape grid"},
		{"_Znonsense", "_Znonsense", "_Znonsense", ""},
		{"a\x1b[2J\n", `"a\x1b[2J\n"`, `"a\x1b[2J\n"`, ""},
	} {
		want := Name{Display: c.display, Plain: c.plain, Qualifiers: strings.Fields(c.qualifiers)}
		if diff := cmp.Diff(want, *newName(c.label, ""), cmpopts.IgnoreFields(Name{}, "Mangled"), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%q: %s", c.label, diff)
		}
	}
}

func TestLongNamesAreCut(t *testing.T) {
	if got := Printable(strings.Repeat("€", maxText)); len(got) > maxText+3 || !strings.HasSuffix(got, "€...") {
		t.Errorf("got %d bytes that end in %q", len(got), got[len(got)-8:])
	}
}
