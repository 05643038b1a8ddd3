package amd64

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/regalloc"
	"github.com/ingot-wasm/ingot/ssa"
)

// rowForm says what some rows emit for one arrangement of operands.
type rowForm struct {
	rows string // names, separated by spaces
	// shape is the result, a colon, and the operands, a letter each: r and x are
	// an integer and a vector register, R and X may also be memory, M must be, i is
	// a constant, = the result's register, and - no result. The letters a, c and d
	// are rax, rcx and rdx, and L is an address that is not accessed.
	shape string
	sizes []uint8 // of the instruction's type and Size; 16 if there are none
	// want is the text, where %d is the result, %0 and on the operands, %n the
	// row's mnemonic and %i the immediate in Lane. A suffix such as .4 sets a size.
	want string
	// avx is the text under AVX. If it is empty, that is want with a v before each
	// vector instruction. One of the two may be notUsed.
	avx  string
	edit func(*ssa.Inst)
}

const notUsed = "-"

// samplesPerForm is enough to put each register in each position, by rotation.
const samplesPerForm = 48

var (
	placeholder = regexp.MustCompile(`%([dni0-3])(?:\.([1248]))?`)
	vectorInst  = regexp.MustCompile(`(^|; )(\w+ [^;]*xmm)`)
	predicates  = []string{"eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"}
	llvmCompare = regexp.MustCompile(`^(v?cmp)([sp][sd] .*), ([0-7])$`)
)

// rowBench emits single instructions, with operands placed as a test pleases.
type rowBench struct {
	layout codegen.Layout
	*rand.Rand
	emitter
	ops       map[string]ssa.Op
	addresses []operand
}

// twoWays gives branches and switches their successors.
const twoWays = `func f(i32) {
entry:
  x i32 = param
  branch x -> then, else
then:
  return
else:
  trap aux=1
}`

func newRowBench(t *testing.T, avx bool) *rowBench {
	f, err := ssa.Parse(twoWays, opTable(avx))
	if err != nil {
		t.Fatal(err)
	}
	b := &rowBench{Rand: rand.New(rand.NewPCG(1, 2)), ops: map[string]ssa.Op{}}
	b.f, b.avx = f, avx
	b.layout.Arrange(f, (&regalloc.Allocator{Machine: &registers}).Allocate(f))
	f.NewSwitchTable([]int32{0, 0, 1})
	f.NewSwitchTable(slices.Repeat([]int32{0, 1}, 6))
	for i, r := range rows {
		b.ops[strings.TrimPrefix(r.Name, "x86.")] = ssa.FirstMachineOp + ssa.Op(i)
	}
	// The emitter rewrites a lone index as a base where it can.
	b.addresses = slices.DeleteFunc(addresses(), func(o operand) bool { return o.base == noReg && o.index != noReg && o.scale < 2 })
	return b
}

// computed is the place of a constant.
func computed(v ssa.Value) regalloc.Loc {
	return regalloc.RegLoc(0)/regalloc.Loc(regalloc.InReg)*regalloc.Loc(regalloc.Computed) | regalloc.Loc(v)
}

func typeFor(letter byte, size uint8) ssa.Type {
	switch {
	case letter == '-':
		return ssa.Void
	case letter == 'x' || letter == 'X':
		return map[uint8]ssa.Type{4: ssa.F32, 8: ssa.F64, 16: ssa.V128}[max(size, 4)]
	case size == 8:
		return ssa.I64
	}
	return ssa.I32
}

// sample emits the nth sample of a form. Its registers are all different.
func (b *rowBench) sample(form rowForm, name string, size uint8, n int) sample {
	f, r := b.f, rowOf(b.ops[name])
	v := f.New(b.ops[name], typeFor(form.shape[0], size))
	in := f.At(v)
	in.Block, in.Size, in.Lane = ssa.Entry, size, uint8(n*37+2)
	texts, stride := map[string]func(size uint8) string{}, 1+2*(n/16)
	b.locs = nil
	addOperand := func(arg ssa.Value, loc regalloc.Loc) { f.AppendArg(v, arg); b.locs = append(b.locs, loc) }
	addRegister := func(reg ssa.Reg) {
		if zero := f.Const(ssa.I32, 0); reg == noReg {
			addOperand(zero, computed(zero))
		} else {
			addOperand(f.New(ssa.OpParam, ssa.I64), regalloc.RegLoc(reg))
		}
	}
	for i, letter := range []byte(strings.Replace(form.shape, ":", "", 1)) {
		key, o := fmt.Sprint(i-1), register(ssa.Reg((n+i*stride)%16))
		switch {
		case letter == 'i':
			value := int64(edges[n%len(edges)]) << (64 - 8*min(size, 4)) >> (64 - 8*min(size, 4))
			constant := f.Const(typeFor('r', size), value|int64(n/len(edges)+1)<<1)
			addOperand(constant, computed(constant))
			texts[key] = func(uint8) string { return fmt.Sprint(f.At(constant).Aux) }
			continue
		case letter == 'M' || letter == 'L' || (letter == 'R' || letter == 'X') && n >= 2*samplesPerForm/3:
			for o = b.addresses[b.IntN(len(b.addresses))]; o.base == b.dst || o.index == b.dst || letter == 'L' && o.inMemory; {
				o = b.addresses[b.IntN(len(b.addresses))]
			}
			if in.Aux, in.Mode = int64(o.disp), o.scale; o.inMemory {
				in.Mode |= modeInMemory
			}
			if letter != 'L' {
				in.Access = ssa.Guarded
			}
		case letter == '=':
			o.base = b.dst
		case letter == 'x' || letter == 'X':
			o.base += xmm0
		case letter == '-':
			o.base = scratch
		case strings.Contains("acd", string(letter)):
			o.base = ssa.Reg(strings.IndexByte("acd", letter))
		case o.base == rsp: // which cannot be an index
			o.base = ssa.Reg((int(rsp) + 8*stride) % 16)
		}
		switch {
		case i == 0:
			key, b.dst = "d", o.base
		case o.isMem:
			addRegister(o.base)
			addRegister(o.index)
		default:
			addRegister(o.base)
		}
		texts[key] = func(size uint8) string { return operandText(o, size) }
	}
	if form.edit != nil {
		form.edit(in)
	}
	texts["n"] = func(uint8) string { return strings.Split(name, "_")[0] }
	texts["i"] = func(uint8) string { return fmt.Sprint(in.Lane) }

	b.bindControl()
	b.Start(&b.Buffer, f, nil, &b.layout, &b.frame)
	b.Next = codegen.Label(f.Block(ssa.Entry).Succs[1].Block)
	b.value, b.flags = v, flagState{}
	r.emit(&b.emitter, r, in)
	return sample{b.Finish("", 1, branchEncoder{}).Symbol.Bytes, b.expand(form, texts, size)}
}

func (b *rowBench) expand(form rowForm, texts map[string]func(uint8) string, size uint8) string {
	template := form.want
	if b.avx && form.avx != "" {
		template = form.avx
	}
	want := placeholder.ReplaceAllStringFunc(template, func(text string) string {
		m := placeholder.FindStringSubmatch(text)
		if m[2] != "" {
			return texts[m[1]](m[2][0] - '0')
		}
		return texts[m[1]](size)
	})
	if !b.avx {
		return want
	}
	if form.avx == "" {
		want = vectorInst.ReplaceAllString(want, "${1}v$2")
	}
	// LLVM puts the predicate in the mnemonic.
	if m := llvmCompare.FindStringSubmatch(want); m != nil {
		return m[1] + predicates[m[3][0]-'0'] + m[2]
	}
	return want
}

func rowSamples(t *testing.T, avx bool) (samples []sample) {
	b := newRowBench(t, avx)
	for _, form := range rowForms() {
		if avx && form.avx == notUsed || !avx && form.want == notUsed {
			continue
		}
		if form.sizes == nil {
			form.sizes = []uint8{16}
		}
		for name := range strings.FieldsSeq(form.rows) {
			if b.ops[name] == 0 {
				t.Fatalf("there is no row %s", name)
			}
			for _, size := range form.sizes {
				for n := range samplesPerForm {
					samples = append(samples, b.sample(form, name, size, n))
				}
			}
		}
	}
	return samples
}

func TestRowsWithoutAVX(t *testing.T) { checkWithXArch(t, rowSamples(t, false)) }
func TestRowsWithAVX(t *testing.T)    { checkWithLLVM(t, rowSamples(t, true)) }

func TestEveryRowHasAForm(t *testing.T) {
	covered, declared := map[string]bool{}, map[string]bool{}
	for _, form := range rowForms() {
		for name := range strings.FieldsSeq(form.rows) {
			covered["x86."+name] = true
		}
	}
	for _, r := range rows {
		if !covered[r.Name] {
			t.Errorf("%s is missing from rowForms", r.Name)
		}
		if declared[r.Name] {
			t.Errorf("%s is declared twice", r.Name)
		}
		declared[r.Name] = true
	}
}
