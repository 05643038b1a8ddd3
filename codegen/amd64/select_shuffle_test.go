package amd64_test

import (
	"fmt"
	"strings"
	"testing"
)

// shufflePatterns returns byte numbers for each family of machine shuffles, and
// random ones of each lane size.
func (p *program) shufflePatterns() (patterns [][16]int) {
	for size := 1; size <= 8; size *= 2 {
		n := 16 / size
		add := func(lane func(i int) int) {
			var picks [16]int
			for i := range n {
				first := lane(i) * size
				for offset := range size {
					picks[i*size+offset] = first + offset
				}
			}
			patterns = append(patterns, picks)
		}
		for k := range n {
			add(func(int) int { return k })
			add(func(i int) int { return k + i })
			add(func(i int) int { return (k + i) % n })
			add(func(i int) int { return i/2 + k%2*n/2 + i%2*n })
			add(func(i int) int { return 2*i + k%2 })
			for from := range min(n, 4) {
				add(func(i int) int { return choose(i == k, n+from, i) })
			}
			for group := 2; group < n; group *= 2 {
				add(func(i int) int { return choose(i%group+k%group < group, i+k%group, n) })
				add(func(i int) int { return choose(i%group >= k%group, i-k%group, n) })
			}
		}
		for range 12 {
			add(func(int) int { return p.IntN(2 * n) })
			add(func(int) int { return p.IntN(n) })
			add(func(i int) int { return i + p.IntN(2)*n })
			add(func(i int) int { return p.IntN(n) + 2*i/n*n })
			add(func(i int) int { return choose(i < n/2, p.IntN(n/2), i) })
			add(func(i int) int { return choose(i < n/2, i, n/2+p.IntN(n/2)) })
			add(func(i int) int { return choose(i < n/2, p.IntN(n), i) })
			add(func(i int) int { return choose(i < n/2, i, p.IntN(n)) })
		}
	}
	return patterns
}

func choose(cond bool, x, y int) int {
	if cond {
		return x
	}
	return y
}

func numbers(picks [16]int) string { return strings.Trim(fmt.Sprint(picks), "[]") }

func TestShuffles(t *testing.T) {
	p := newProgram()
	// Every byte differs from every other, whatever the arguments are.
	const tagged = `(v128.bitselect (v128.const i8x16 %s) %s (v128.const i64x2 0x3f3f3f3f3f3f3f3f 0x3f3f3f3f3f3f3f3f))`
	var firstTags, secondTags, constantTags [16]int
	for i := range 16 {
		firstTags[i], secondTags[i], constantTags[i] = 1+i, 17+i, 33+i
	}
	x, y := fmt.Sprintf(tagged, numbers(firstTags), a), fmt.Sprintf(tagged, numbers(secondTags), b)
	constant := form("v128.const i8x16", numbers(constantTags))
	for _, picks := range p.shufflePatterns() {
		exchanged, stray := picks, picks
		for i := range exchanged {
			exchanged[i] ^= 16
		}
		stray[p.IntN(16)] = p.IntN(32)
		for _, second := range []string{y, zeros, []string{constant, loaded, "(local.get $t)"}[p.IntN(3)]} {
			first := form("local.tee $t", x)
			p.add("v128", form("i8x16.shuffle", numbers(picks), first, second))
			p.add("v128", form("i8x16.shuffle", numbers(exchanged), second, first))
		}
		p.add("v128", form("i8x16.shuffle", numbers(stray), x, []string{y, zeros}[p.IntN(2)]))
		p.add("v128", form("i8x16.shuffle", numbers(picks), loaded, []string{y, zeros}[p.IntN(2)]))
		stray[p.IntN(16)] = p.IntN(256)
		p.add("v128", form("i8x16.swizzle", x, form("v128.const i8x16", numbers([][16]int{picks, stray}[p.IntN(2)]))))
	}
	p.executeInBatches(t, 2)
}
