package amd64

import (
	"github.com/ingot-wasm/ingot/codegen"
	"github.com/ingot-wasm/ingot/codegen/obj"
)

// The stubs that stand between C and an instance. Offsets from rdi are those of
// abi.Library, and runtime/library_intrinsics.go says what each stub does.

func (t *target) PositionIndependent() codegen.Embedder {
	pic := *t
	pic.pic = true
	return &pic
}

// CArguments counts enterGuest's seven pushes and the return address.
func (*target) CArguments() (ints, floats int, stackOffset int64) { return 6, 8, 8 * 8 }

func (*target) Entry(name, body string) *obj.Symbol {
	return assembleStub(name, parseStub(entryThunkListing(body)))
}

func entryThunkListing(body string) string {
	return `
	4c8d1d........       lea r11, ptr [rip+@` + body + `]
	e9........           jmp @runtime.enterGuest
`
}

const enterGuestListing = `
	55                   push rbp
	4889e5               mov rbp, rsp
	53                   push rbx
	4154                 push r12
	4155                 push r13
	4156                 push r14
	4157                 push r15
	ff7708               push qword ptr [rdi+0x8]
	48896708             mov qword ptr [rdi+0x8], rsp
	488b27               mov rsp, qword ptr [rdi]
	4889fb               mov rbx, rdi
	488d05........       lea rax, ptr [rip+@runtime.enterGuest]
	57                   push rdi
	57                   push rdi
	50                   push rax
	55                   push rbp
	4889e5               mov rbp, rsp
	41ffd3               call r11
	4889df               mov rdi, rbx
	31f6                 xor esi, esi
` + leaveGuestListing

const leaveGuestListing = `	488b6708             mov rsp, qword ptr [rdi+0x8]
	8f4708               pop qword ptr [rdi+0x8]
	415f                 pop r15
	415e                 pop r14
	415d                 pop r13
	415c                 pop r12
	5b                   pop rbx
	5d                   pop rbp
	89f0                 mov eax, esi
	c3                   ret
`

const callHostListing = `
	55                   push rbp
	4889e5               mov rbp, rsp
	57                   push rdi
	ff37                 push qword ptr [rdi]
	488927               mov qword ptr [rdi], rsp
	488b6718             mov rsp, qword ptr [rdi+0x18]
	ff5710               call qword ptr [rdi+0x10]
	488b7df8             mov rdi, qword ptr [rbp-0x8]
	488b4df0             mov rcx, qword ptr [rbp-0x10]
	48890f               mov qword ptr [rdi], rcx
	89c0                 mov eax, eax
	c9                   leave
	c3                   ret
`

const callHandlerListing = `
	4889f8               mov rax, rdi
	4889f7               mov rdi, rsi
	4889d6               mov rsi, rdx
	4889ca               mov rdx, rcx
	ffe0                 jmp rax
`

const callerFrameListing = `
	4889e8               mov rax, rbp
	c3                   ret
`

const swapWordListing = `
	4889f0               mov rax, rsi
	488707               xchg qword ptr [rdi], rax
	c3                   ret
`

// checkedNewListing tests what entryListing does. It remembers success, since a
// hypervisor takes tens of microseconds over each cpuid.
const checkedNewListing = `
	803d........00       cmp byte ptr [rip+@runtime.supportedCPU], 0x0
	75..                 jnz @supported
	53                   push rbx
	b801000000           mov eax, 0x1
	0fa2                 cpuid
	f7d1                 not ecx
	f7c101229800         test ecx, 0x982201
	75..                 jnz @refuse
	833d........02       cmp dword ptr [rip+@ingot.settings+4], 0x2
	72..                 jb @remember
	f7c100104038         test ecx, 0x38401000
	75..                 jnz @refuse
	31c9                 xor ecx, ecx
	0f01d0               xgetbv
	f7d0                 not eax
	a806                 test al, 0x6
	75..                 jnz @refuse
	b807000000           mov eax, 0x7
	0fa2                 cpuid
	f7d3                 not ebx
	f7c328010000         test ebx, 0x128
	75..                 jnz @refuse
	b801000080           mov eax, -0x7fffffff
	0fa2                 cpuid
	f6c120               test cl, 0x20
	74..                 jz @refuse
remember:
	5b                   pop rbx
	c605........01       mov byte ptr [rip+@runtime.supportedCPU], 0x1
supported:
	e9........           jmp @runtime.libraryNew
refuse:
	5b                   pop rbx
	48c70600000000       mov qword ptr [rsi], 0x0
	b843000000           mov eax, 0x43 ; abi.CodeUnsupportedCPU
	c3                   ret
`
