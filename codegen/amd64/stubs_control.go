package amd64

// The stubs that enter and leave compiled code. runtime/intrinsics.go declares them.

// entryListing checks the baseline before any compiled code can use an instruction
// that the CPU lacks. The masks are the features that the psABI lists for each level.
const entryListing = `
	31ed                 xor ebp, ebp
	448b05........       mov r8d, dword ptr [rip+@ingot.settings+4]
	4183f801             cmp r8d, 0x1
	72..                 jb @supported
	488d35........       lea rsi, ptr [rip+@runtime.needsV2]
	b801000000           mov eax, 0x1
	0fa2                 cpuid
	f7d1                 not ecx
	f7c101229800         test ecx, 0x982201 ; SSE3, SSSE3, CMPXCHG16B, SSE4.1, SSE4.2, POPCNT
	75..                 jnz @refuse
	4183f802             cmp r8d, 0x2
	72..                 jb @supported
	488d35........       lea rsi, ptr [rip+@runtime.needsV3]
	f7c100104038         test ecx, 0x38401000 ; FMA, MOVBE, OSXSAVE, AVX, F16C
	75..                 jnz @refuse
	31c9                 xor ecx, ecx
	0f01d0               xgetbv
	f7d0                 not eax
	a806                 test al, 0x6 ; the kernel saves vector registers
	75..                 jnz @refuse
	b807000000           mov eax, 0x7
	0fa2                 cpuid
	f7d3                 not ebx
	f7c328010000         test ebx, 0x128 ; BMI1, AVX2, BMI2
	75..                 jnz @refuse
	b801000080           mov eax, -0x7fffffff
	0fa2                 cpuid
	f6c120               test cl, 0x20 ; LZCNT
	74..                 jz @refuse
supported:
	4889e7               mov rdi, rsp
	e8........           call @runtime.start
	0f0b                 ud2
refuse:
	0fb616               movzx edx, byte ptr [rsi]
	48ffc6               inc rsi
	bf02000000           mov edi, 0x2
	b801000000           mov eax, 0x1 ; write
	0f05                 syscall
	bf7e000000           mov edi, 0x7e ; abi.ExitStartup
	b8e7000000           mov eax, 0xe7 ; exit_group
	0f05                 syscall
	0f0b                 ud2
`

const enterKernelListing = `
	4889f8               mov rax, rdi
	4889f7               mov rdi, rsi
	4889d6               mov rsi, rdx
	4889ca               mov rdx, rcx
	4d87c2               xchg r10, r8
	4d87c8               xchg r8, r9
	0f05                 syscall
	c3                   ret
`

// callCListing has little to do: for two integers, C's convention is ours.
const callCListing = `
	4889f8               mov rax, rdi
	4889f7               mov rdi, rsi
	4889d6               mov rsi, rdx
	55                   push rbp
	4889e5               mov rbp, rsp
	ffd0                 call rax
	89c0                 mov eax, eax
	5d                   pop rbp
	c3                   ret
`

const switchStackListing = `
	4889fc               mov rsp, rdi
	31ed                 xor ebp, ebp
	ffd6                 call rsi
	0f0b                 ud2
`

// cloneThreadListing relies on the new thread starting with the same registers and GS.
const cloneThreadListing = `
	4989c9               mov r9, rcx
	4989d2               mov r10, rdx
	b838000000           mov eax, 0x38 ; clone
	0f05                 syscall
	85c0                 test eax, eax
	74..                 jz @child
	c3                   ret
child:
	31ed                 xor ebp, ebp
	4889e7               mov rdi, rsp
	41ffd1               call r9
	0f0b                 ud2
`

const exitThreadListing = `
	b80b000000           mov eax, 0xb ; munmap
	0f05                 syscall
	31ff                 xor edi, edi
	b83c000000           mov eax, 0x3c ; exit
	0f05                 syscall
	0f0b                 ud2
`

const signalReturnListing = `
	48c7c00f000000       mov rax, 0xf ; rt_sigreturn, in the form that debuggers look for
	0f05                 syscall
`

// protectListing links a record of the callee-saved registers into the chain at
// runtime.recovery. It leaves through unwindListing whether or not a trap occurs.
const protectListing = `
	55                   push rbp
	4889e5               mov rbp, rsp
	53                   push rbx
	4154                 push r12
	4155                 push r13
	4156                 push r14
	4157                 push r15
	ff35........         push qword ptr [rip+@runtime.recovery]
	488925........       mov qword ptr [rip+@runtime.recovery], rsp
	4889f8               mov rax, rdi
	4889f7               mov rdi, rsi
	4889d6               mov rsi, rdx
	ffd0                 call rax
	31ff                 xor edi, edi
	e9........           jmp @runtime.unwind
`

const unwindListing = `
	488b25........       mov rsp, qword ptr [rip+@runtime.recovery]
	8f05........         pop qword ptr [rip+@runtime.recovery]
	415f                 pop r15
	415e                 pop r14
	415d                 pop r13
	415c                 pop r12
	5b                   pop rbx
	5d                   pop rbp
	89f8                 mov eax, edi
	c3                   ret
`

// trapListing follows an instruction that puts the trap's code in edi.
const trapListing = `
	55                   push rbp
	4889e5               mov rbp, rsp
	4889ee               mov rsi, rbp
	4883e4f0             and rsp, -0x10
	e8........           call @runtime.trapped
	0f0b                 ud2
`
