package arm64_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ingot-wasm/ingot/internal/compile"
	"github.com/ingot-wasm/ingot/internal/testenv"
	"github.com/ingot-wasm/ingot/spec-tests/compare"
	"github.com/ingot-wasm/ingot/wasm"
	"github.com/ingot-wasm/ingot/wasm/text"
)

const target = "linux/arm64"

func load(t *testing.T, source string) *wasm.Module {
	t.Helper()
	m, err := text.Load("", []byte(source), wasm.Supported)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// execute compares every export with wazero's interpreter.
func execute(t *testing.T, m *wasm.Module, level, rounds int) {
	t.Helper()
	testenv.Runs(t, target)
	calls := compare.SeededCalls(m, 1, rounds)
	opts := compare.Options{Config: compile.Config{Target: target, Level: level, Verify: true}, Timeout: 2 * time.Minute}
	switch result, err := compare.Library(t.Context(), opts, m, calls); {
	case err != nil:
		t.Errorf("-O%d: %v", level, err)
	case result.Difference != nil:
		t.Errorf("-O%d: %v", level, result.Difference)
	case result.Compared != len(calls) || result.Trapped > len(calls)/2:
		t.Errorf("-O%d: of %d calls, %d were compared and %d trapped", level, len(calls), result.Compared, result.Trapped)
	}
}

// patterns is a module of small functions, each exported under its own text.
type patterns struct {
	funcs strings.Builder
	seen  map[string]bool
}

// add adds a function for each of the space-separated types, in which T is that
// type, and a, b and c are its parameters. Each list in braces, such as {add sub},
// stands for each of its members in turn.
func (p *patterns) add(types, body string) {
	if before, rest, ok := strings.Cut(body, "{"); ok {
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.FieldsSeq(choices) {
			p.add(types, before+choice+after)
		}
		return
	}
	for typ := range strings.FieldsSeq(types) {
		words := strings.Fields(strings.ReplaceAll(body, "T", typ))
		for i, word := range words {
			if n := strings.Index("abc", word); len(word) == 1 && n >= 0 {
				words[i] = fmt.Sprint("local.get ", n)
			}
		}
		if code := strings.Join(words, " "); !p.seen[typ+code] {
			p.seen[typ+code] = true
			fmt.Fprintf(&p.funcs, "(func (export %q) (param %s %[2]s %[2]s) (result %[2]s) %s)\n", typ+": "+code, typ, code)
		}
	}
}

// checkPatterns runs at level 0 too, where selection meets the shapes that the
// optimiser would have removed.
func checkPatterns(t *testing.T, fields string, build func(p *patterns)) {
	p := &patterns{seen: map[string]bool{}}
	build(p)
	m := load(t, "(module "+fields+p.funcs.String()+")")
	for _, level := range []int{0, 2} {
		execute(t, m, level, 8)
	}
}

const (
	ints      = "i32 i64"
	constants = "{0 1 -1 3 31 32 -31 -32 255 4095 4096 4097 -4097 65535 0xfff000 0xffffff 0x1000000 0x7fffffff -0x80000000 0x60000000 0x60000010}"
	relations = "{eq ne lt_s le_s gt_s ge_s lt_u le_u gt_u ge_u}"
	counts    = "{0 1 4 5 31 33 63}"
	masks     = "{1 0xff 0xff0 0xffff 0x7fffffff -256 0x55555555 0x12345}"
	// asBranch and asSelect give b or c by the condition before them.
	asBranch = " if (result T) b else c T.const 1 T.rotl end"
	asSelect = " select"
)

func TestArithmeticPatterns(t *testing.T) {
	checkPatterns(t, "", func(p *patterns) {
		p.add(ints, "a T.const "+constants+" T.{add sub mul and or xor}")
		p.add(ints, "T.const "+constants+" a T.{sub and shl}")
		p.add(ints, "a b T.const "+counts+" T.{shl shr_s shr_u rotl} T.{add sub and xor}")
		p.add(ints, "a b T.const "+counts+" T.shl T.const -1 T.xor T.{and or xor}")
		p.add(ints, "T.const {0 7} b T.{extend8_s extend16_s} T.const {0 2 5} T.shl T.{add sub}")
		p.add(ints, "a b T.const {0xff 0xffff 0xffffffff} T.and T.const {0 4 5} T.shl T.{add sub}")
		p.add(ints, "a b c T.mul T.{add sub}")
		p.add("i64", "a b i32.wrap_i64 i64.extend_i32_{s u} i64.const {0 3 31 40} i64.shl i64.{add sub or}")
		p.add("i64", "a b i32.wrap_i64 i64.extend_i32_{s u} c i32.wrap_i64 i64.extend_i32_{s u} i64.mul i64.add")
		p.add("i64", "b i32.wrap_i64 i64.extend_i32_{s u} i64.const {7 -7 0x7ffffff1 0x80000003 0x100000003} i64.mul")
		p.add("i64", "a i64.const {5 33 0x123456789} i64.{add sub mul and or xor shr_u} i32.wrap_i64 i64.extend_i32_u")
		p.add("i32", "a b c i32."+relations+" i32.{add sub}")
		p.add("i32", "i32.const 0 b c i32."+relations+" i32.sub")
	})
}

func TestBitfieldPatterns(t *testing.T) {
	checkPatterns(t, "", func(p *patterns) {
		p.add(ints, "a T.const "+counts+" T.{shl shr_u shr_s} T.const "+masks+" T.and")
		p.add(ints, "a T.const "+masks+" T.and T.const "+counts+" T.{shl shr_u shr_s}")
		p.add(ints, "a T.const "+counts+" T.shl T.const "+counts+" T.shr_{s u}")
		p.add(ints, "a T.{extend8_s extend16_s} T.const "+counts+" T.shl")
		p.add(ints, "a T.const {1 7 31 57} T.shl b T.const {1 7 25 31 63} T.shr_u T.or")
		p.add(ints, "a T.const {-256 -4081 -4096 0xffffff} T.and b T.const 0xff T.and T.const {0 4 24 28} T.shl T.or")
		p.add(ints, "a T.const -256 T.and b T.const 0xff T.and T.or")
	})
}

func TestConditionPatterns(t *testing.T) {
	checkPatterns(t, "", func(p *patterns) {
		for _, test := range []string{
			"a T.const " + constants + " T." + relations,
			// Few values, so that the two sides are often equal.
			"a T.const 1 T.and T.const {4096 -4098} T.add T.const {4097 -4097} T." + relations,
			"a T.const {2 5} T.shl b T." + relations,
			"a T.extend8_s b T." + relations,
			"a T.extend8_s T.const {0 -1} T." + relations,
			"a T.const {0 3 31} T.shr_u T.const {1 4 6 0x12345 -0x80000000} T.and T.eqz",
			"a b T.const -1 T.xor T.and T.eqz",
			"a b T.{lt_s ge_u} b c T." + relations + " i32.{and or}",
			"a T.const 1 T.and T.eqz b T.const {0 31 32 -31 -32} T.{eq lt_s ge_u} i32.{and or} i32.eqz",
			"a b T.lt_s b c T.lt_u i32.or a c T.gt_s i32.and",
			"a b T.lt_s b c T.lt_u i32.or i32.eqz a c T.gt_s i32.and",
		} {
			p.add(ints, test+asBranch)
			p.add(ints, "b c "+test+asSelect)
		}
		for _, other := range []string{"T.const {0 1 -1}", "c T.const 1 T.add", "c T.const -1 T.xor", "T.const 0 c T.sub"} {
			p.add(ints, "b "+other+" a b T.lt_s select")
			p.add(ints, other+" b a b T.lt_u select")
		}
		p.add("f32 f64", "b c a b T.{eq ne lt le gt ge} b c T.{eq ne lt le gt ge} i32.{and or} select")
		p.add("f32 f64", "b c a T.const {0 -0 1.5 2 1e10 0.1 inf} T.{eq ne lt le gt ge} select")
	})
}

// Each offset is at or just past the end of one way to encode it.
func TestMemoryOffsets(t *testing.T) {
	const offsets = "0 1 255 256 257 4095 4096 4097 16380 16384 32760 32768 65520 65536 0xfffff8 0x1000000 0x1000001"
	checkPatterns(t, "(memory 260)", func(p *patterns) {
		for offset := range strings.FieldsSeq(offsets) {
			for _, index := range []string{"i32.const 8", "a i32.wrap_i64 i32.const 63 i32.and", "a i32.wrap_i64 i32.const 7 i32.and i32.const 2 i32.shl"} {
				// The load adds the offset to its index, and so takes another way there.
				found := fmt.Sprintf(" %s i32.const %s i32.add i64.load", index, offset)
				p.add("i64", index+" b i64.{store store8 store16 store32} offset="+offset+found)
				p.add("i64", index+" b i64x2.splat v128.store offset="+offset+found)
				p.add("i64", index+" i64.{load load8_s load16_u load32_s} offset="+offset)
				p.add("i64", index+" v128.{load load16_splat} offset="+offset+" i64x2.extract_lane 1")
			}
		}
		p.add("i64", "i32.const {0 8} i64.load offset={0x7fffffff 0xfffffff8}")
		p.add("i64", "a i32.wrap_i64 i32.const 2 i32.shl i64.load32_u offset={0 4}")
	})
}

func TestShufflePatterns(t *testing.T) {
	checkPatterns(t, "", func(p *patterns) {
		add := func(pick func(i int) int) {
			for _, flip := range []int{0, 16} {
				picks := ""
				for i := range 16 {
					picks += fmt.Sprint(" ", pick(i)%32^flip)
				}
				p.add("v128", "a {a b} i8x16.shuffle"+picks)
				p.add("v128", "a v128.const i64x2 0 0 i8x16.shuffle"+picks)
			}
		}
		for size := 1; size <= 8; size *= 2 {
			n := 16 / size
			for k := range n {
				for _, lane := range []func(i int) int{
					func(int) int { return k },
					func(i int) int { return i + k },
					func(i int) int { return i ^ k },
					func(i int) int { return 2*i + k },
					func(i int) int { return i/2 + i%2*n + k },
					func(i int) int { return i&^1 + i%2*n + k },
				} {
					add(func(i int) int { return lane(i/size)*size + i%size })
				}
			}
		}
	})
}

func TestAccumulatingPatterns(t *testing.T) {
	checkPatterns(t, "", func(p *patterns) {
		for wide, narrow := range map[string]string{"i16x8": "i8x16", "i32x4": "i16x8", "i64x2": "i32x4"} {
			added := " {i16x8 i32x4 i64x2}.add"
			p.add("v128", "a b c "+wide+".mul"+added)
			p.add("v128", "a b c "+wide+".extmul_{low high}_"+narrow+"_{s u}"+added)
			p.add("v128", "b "+wide+".extend_{low high}_"+narrow+"_{s u} a"+added)
		}
		p.add("v128", "a b {i16x8.extadd_pairwise_i8x16 i32x4.extadd_pairwise_i16x8}_{s u} {i16x8 i32x4}.add")
		p.add("v128", "b c a b {i8x16 i32x4 i64x2}.{eq lt_s} {i8x16 i16x8 i32x4 i64x2}.{all_true bitmask} select")
		p.add("v128", "a b {i8x16 i32x4 i64x2}.lt_s {i8x16 i16x8 i32x4 i64x2}.bitmask i32x4.splat")
		p.add("v128", "a b {i8x16.extract_lane_u i16x8.extract_lane_s i32x4.extract_lane} {0 3} {i8x16 i16x8 i32x4}.replace_lane {0 2}")
	})
}
