package amd64

// throwListing keeps the callee-saved registers in an array, by number, for
// findLanding to update. runtime/throw.go says what each does.
const throwListing = `
	55                   push rbp
	4889e5               mov rbp, rsp
	4883c480             add rsp, -0x80
	48895c2418           mov qword ptr [rsp+0x18], rbx
	4c89642460           mov qword ptr [rsp+0x60], r12
	4c896c2468           mov qword ptr [rsp+0x68], r13
	4c89742470           mov qword ptr [rsp+0x70], r14
	4c897c2478           mov qword ptr [rsp+0x78], r15
	4889ee               mov rsi, rbp
	4889e2               mov rdx, rsp
	e8........           call @runtime.findLanding
	488b5c2418           mov rbx, qword ptr [rsp+0x18]
	4c8b642460           mov r12, qword ptr [rsp+0x60]
	4c8b6c2468           mov r13, qword ptr [rsp+0x68]
	4c8b742470           mov r14, qword ptr [rsp+0x70]
	4c8b7c2478           mov r15, qword ptr [rsp+0x78]
	4889c5               mov rbp, rax
	ffe2                 jmp rdx
`
