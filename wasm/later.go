package wasm

import "strings"

// This file lists the instructions and types of extensions outside Supported,
// so that a module which uses one is told what it needs. Implementing an
// extension moves its rows to opTable and ValTypes.

type laterConstruct struct {
	name    string
	feature Features
}

// laterOps holds runs of instructions with consecutive codes.
var laterOps = []struct {
	feature Features
	prefix  byte
	first   uint32
	names   []string
}{
	{TailCalls, 0, 0x12, strings.Fields("return_call return_call_indirect")},
	{LegacyExceptions, 0, 0x06, strings.Fields("try catch")},
	{Exceptions, 0, 0x08, strings.Fields("throw")},
	{LegacyExceptions, 0, 0x09, strings.Fields("rethrow")},
	{Exceptions, 0, 0x0a, strings.Fields("throw_ref")},
	{LegacyExceptions, 0, 0x18, strings.Fields("delegate catch_all")},
	{Exceptions, 0, 0x1f, strings.Fields("try_table")},
	{FunctionReferences, 0, 0x14, strings.Fields("call_ref return_call_ref")},
	{GC, 0, 0xd3, strings.Fields("ref.eq")},
	{FunctionReferences, 0, 0xd4, strings.Fields("ref.as_non_null br_on_null br_on_non_null")},
	{StackSwitching, 0, 0xe0, strings.Fields("cont.new cont.bind suspend resume resume_throw")},
	{GC, PrefixGC, 0, strings.Fields(`
		struct.new struct.new_default struct.get struct.get_s struct.get_u struct.set
		array.new array.new_default array.new_fixed array.new_data array.new_elem
		array.get array.get_s array.get_u array.set array.len array.fill array.copy
		array.init_data array.init_elem ref.test ref.test ref.cast ref.cast
		br_on_cast br_on_cast_fail any.convert_extern extern.convert_any
		ref.i31 i31.get_s i31.get_u`)},
	{WideArithmetic, PrefixMisc, 0x13, strings.Fields("i64.add128 i64.sub128 i64.mul_wide_s i64.mul_wide_u")},
	{RelaxedSIMD, PrefixVector, 0x100, strings.Fields(`
		i8x16.relaxed_swizzle i32x4.relaxed_trunc_f32x4_s i32x4.relaxed_trunc_f32x4_u
		i32x4.relaxed_trunc_f64x2_s_zero i32x4.relaxed_trunc_f64x2_u_zero
		f32x4.relaxed_madd f32x4.relaxed_nmadd f64x2.relaxed_madd f64x2.relaxed_nmadd
		i8x16.relaxed_laneselect i16x8.relaxed_laneselect i32x4.relaxed_laneselect i64x2.relaxed_laneselect
		f32x4.relaxed_min f32x4.relaxed_max f64x2.relaxed_min f64x2.relaxed_max
		i16x8.relaxed_q15mulr_s i16x8.relaxed_dot_i8x16_i7x16_s i32x4.relaxed_dot_i8x16_i7x16_add_s`)},
	{Threads, PrefixAtomic, 0, strings.Fields("memory.atomic.notify memory.atomic.wait32 memory.atomic.wait64 atomic.fence")},
	{Threads, PrefixAtomic, 0x10, atomicAccesses()},
}

// atomicAccesses lists the atomic loads, stores and updates in order of code.
func atomicAccesses() (names []string) {
	for _, op := range strings.Fields("load store rmw.add rmw.sub rmw.and rmw.or rmw.xor rmw.xchg rmw.cmpxchg") {
		names = append(names, "i32.atomic."+op, "i64.atomic."+op)
		verb, update, isUpdate := strings.Cut(op, ".")
		for _, narrow := range [][2]string{{"i32", "8"}, {"i32", "16"}, {"i64", "8"}, {"i64", "16"}, {"i64", "32"}} {
			name := narrow[0] + ".atomic." + verb + narrow[1]
			if isUpdate {
				name += "." + update
			}
			if verb != "store" {
				name += "_u"
			}
			names = append(names, name)
		}
	}
	return names
}

var laterTypes = map[byte]laterConstruct{
	0x63: {"(ref null ...)", FunctionReferences},
	0x64: {"(ref ...)", FunctionReferences},
	0x68: {"contref", StackSwitching},
	0x69: {"exnref", Exceptions},
	0x6a: {"arrayref", GC},
	0x6b: {"structref", GC},
	0x6c: {"i31ref", GC},
	0x6d: {"eqref", GC},
	0x6e: {"anyref", GC},
	0x71: {"nullref", GC},
	0x72: {"nullexternref", GC},
	0x73: {"nullfuncref", GC},
	0x74: {"nullexnref", Exceptions},
}

func laterOpByCode(prefix byte, code uint32) (laterConstruct, bool) {
	for _, run := range laterOps {
		if i := code - run.first; run.prefix == prefix && i < uint32(len(run.names)) {
			return laterConstruct{run.names[i], run.feature}, true
		}
	}
	return laterConstruct{}, false
}

// FeatureOfKeyword returns the unsupported extension that has an instruction
// or a type of this name in the text format.
func FeatureOfKeyword(keyword string) (Features, bool) {
	for _, run := range laterOps {
		for _, name := range run.names {
			if name == keyword {
				return run.feature, true
			}
		}
	}
	for _, t := range laterTypes {
		if t.name == keyword {
			return t.feature, true
		}
	}
	return 0, false
}
