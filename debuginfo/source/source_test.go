package source

import (
	"encoding/binary"
	"slices"
	"testing"
)

func TestInnermostScopeWins(t *testing.T) {
	outer, inner, overhanging, next := &Scope{Name: "outer"}, &Scope{Name: "inner"}, &Scope{Name: "overhanging"}, &Scope{Name: "next"}
	m := Map{scopes: flatten([]extent{{10, 12, 2, inner}, {30, 40, 1, next}, {10, 20, 1, outer}, {14, 16, 2, inner}, {18, 25, 2, overhanging}})}
	for offset, want := range map[uint32]*Scope{9: nil, 10: inner, 12: outer, 15: inner, 16: outer, 19: overhanging, 20: nil, 39: next, 40: nil} {
		if got := m.Scope(offset); got != want {
			t.Errorf("offset %d is in %v, want %v", offset, got, want)
		}
	}
}

func TestCountsAreCheckedBeforeTheyAreAllocated(t *testing.T) {
	accepts := func(directories, files uint64) (ok bool) {
		header := slices.Concat(
			[]byte{1, 1, 1, 0xfb, 14, 1},
			binary.AppendUvarint([]byte{1, 1, 0x08}, directories), []byte("dir\x00"),
			binary.AppendUvarint([]byte{1, 1, 0x08}, files), []byte("t.c\x00"))
		table := slices.Concat([]byte{byte(8 + len(header)), 0, 0, 0, 5, 0, 4, 0, byte(len(header)), 0, 0, 0}, header)
		survive(func() { ok = countsAreSane(table) })
		return ok
	}
	if !accepts(1, 1) || accepts(1<<36, 1) || accepts(1, 1<<36) {
		t.Errorf("accepted: a true count %v, too many directories %v, too many files %v", accepts(1, 1), accepts(1<<36, 1), accepts(1, 1<<36))
	}
}
