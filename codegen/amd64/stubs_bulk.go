package amd64

// The stubs behind memory.copy and memory.fill. They use AVX only where the
// baseline, at ingot.settings+4, promises it.

// moveListing loads a short range whole before storing any of it, from both ends,
// so that overlap needs no test and each size class no loop.
const moveListing = `
	4883fa10             cmp rdx, 0x10
	72..                 jb @under16
	4883fa20             cmp rdx, 0x20
	77..                 jnbe @over32
	0f1006               movups xmm0, xmmword ptr [rsi]
	0f104c16f0           movups xmm1, xmmword ptr [rsi+rdx-0x10]
	0f1107               movups xmmword ptr [rdi], xmm0
	0f114c17f0           movups xmmword ptr [rdi+rdx-0x10], xmm1
	c3                   ret
under16:
	83fa08               cmp edx, 0x8
	72..                 jb @under8
	488b06               mov rax, qword ptr [rsi]
	488b4c16f8           mov rcx, qword ptr [rsi+rdx-0x8]
	488907               mov qword ptr [rdi], rax
	48894c17f8           mov qword ptr [rdi+rdx-0x8], rcx
	c3                   ret
under8:
	83fa04               cmp edx, 0x4
	72..                 jb @under4
	8b06                 mov eax, dword ptr [rsi]
	8b4c16fc             mov ecx, dword ptr [rsi+rdx-0x4]
	8907                 mov dword ptr [rdi], eax
	894c17fc             mov dword ptr [rdi+rdx-0x4], ecx
	c3                   ret
under4:
	85d2                 test edx, edx
	74..                 jz @done
	0fb606               movzx eax, byte ptr [rsi]
	0fb64c16ff           movzx ecx, byte ptr [rsi+rdx-0x1]
	4189d0               mov r8d, edx
	41d1e8               shr r8d, 0x1
	420fb63406           movzx esi, byte ptr [rsi+r8]
	8807                 mov byte ptr [rdi], al
	42883407             mov byte ptr [rdi+r8], sil
	884c17ff             mov byte ptr [rdi+rdx-0x1], cl
done:
	c3                   ret
over32:
	0f1006               movups xmm0, xmmword ptr [rsi]
	0f104e10             movups xmm1, xmmword ptr [rsi+0x10]
	0f105416e0           movups xmm2, xmmword ptr [rsi+rdx-0x20]
	0f105c16f0           movups xmm3, xmmword ptr [rsi+rdx-0x10]
	4883fa40             cmp rdx, 0x40
	77..                 jnbe @over64
ends:
	0f1107               movups xmmword ptr [rdi], xmm0
	0f114f10             movups xmmword ptr [rdi+0x10], xmm1
	0f115417e0           movups xmmword ptr [rdi+rdx-0x20], xmm2
	0f115c17f0           movups xmmword ptr [rdi+rdx-0x10], xmm3
	c3                   ret
over64:
	4881fa80000000       cmp rdx, 0x80
	77..                 jnbe @over128
	0f106620             movups xmm4, xmmword ptr [rsi+0x20]
	0f106e30             movups xmm5, xmmword ptr [rsi+0x30]
	0f107416c0           movups xmm6, xmmword ptr [rsi+rdx-0x40]
	0f107c16d0           movups xmm7, xmmword ptr [rsi+rdx-0x30]
	0f116720             movups xmmword ptr [rdi+0x20], xmm4
	0f116f30             movups xmmword ptr [rdi+0x30], xmm5
	0f117417c0           movups xmmword ptr [rdi+rdx-0x40], xmm6
	0f117c17d0           movups xmmword ptr [rdi+rdx-0x30], xmm7
	eb..                 jmp @ends
over128:
	4889f8               mov rax, rdi
	4829f0               sub rax, rsi ; below the length only if a forward copy would overrun its source
	833d........02       cmp dword ptr [rip+@ingot.settings+4], 0x2
	0f83........         jnb @runtime.moveLong
	488d4ac0             lea rcx, ptr [rdx-0x40]
	4839d0               cmp rax, rdx
	72..                 jb @down
	31c0                 xor eax, eax
up:
	0f10640620           movups xmm4, xmmword ptr [rsi+rax+0x20]
	0f106c0630           movups xmm5, xmmword ptr [rsi+rax+0x30]
	0f11640720           movups xmmword ptr [rdi+rax+0x20], xmm4
	0f116c0730           movups xmmword ptr [rdi+rax+0x30], xmm5
	4883c020             add rax, 0x20
	4839c8               cmp rax, rcx
	72..                 jb @up
	eb..                 jmp @ends
down:
	0f10240e             movups xmm4, xmmword ptr [rsi+rcx]
	0f106c0e10           movups xmm5, xmmword ptr [rsi+rcx+0x10]
	0f11240f             movups xmmword ptr [rdi+rcx], xmm4
	0f116c0f10           movups xmmword ptr [rdi+rcx+0x10], xmm5
	4883e920             sub rcx, 0x20
	77..                 jnbe @down
	e9........           jmp @ends
`

// moveLongListing continues moveListing with AVX, for more than 128 bytes. Its loops
// store aligned blocks, and the ends, which were loaded first, cover the rest.
const moveLongListing = `
	c5fc1006             vmovups ymm0, ymmword ptr [rsi]
	c5fc104e20           vmovups ymm1, ymmword ptr [rsi+0x20]
	c5fc105640           vmovups ymm2, ymmword ptr [rsi+0x40]
	c5fc105e60           vmovups ymm3, ymmword ptr [rsi+0x60]
	c5fc10641680         vmovups ymm4, ymmword ptr [rsi+rdx-0x80]
	c5fc106c16a0         vmovups ymm5, ymmword ptr [rsi+rdx-0x60]
	c5fc107416c0         vmovups ymm6, ymmword ptr [rsi+rdx-0x40]
	c5fc107c16e0         vmovups ymm7, ymmword ptr [rsi+rdx-0x20]
	4881fa00010000       cmp rdx, 0x100
	77..                 jnbe @long
ends:
	c5fc1107             vmovups ymmword ptr [rdi], ymm0
	c5fc114f20           vmovups ymmword ptr [rdi+0x20], ymm1
	c5fc115740           vmovups ymmword ptr [rdi+0x40], ymm2
	c5fc115f60           vmovups ymmword ptr [rdi+0x60], ymm3
	c5fc11641780         vmovups ymmword ptr [rdi+rdx-0x80], ymm4
	c5fc116c17a0         vmovups ymmword ptr [rdi+rdx-0x60], ymm5
	c5fc117417c0         vmovups ymmword ptr [rdi+rdx-0x40], ymm6
	c5fc117c17e0         vmovups ymmword ptr [rdi+rdx-0x20], ymm7
	c5f877               vzeroupper
	c3                   ret
long:
	4829fe               sub rsi, rdi
	488d8f80000000       lea rcx, ptr [rdi+0x80]
	4c8d441780           lea r8, ptr [rdi+rdx-0x80]
	4839d0               cmp rax, rdx
	72..                 jb @backward
	4883e1c0             and rcx, -0x40
up:
	c57c100431           vmovups ymm8, ymmword ptr [rcx+rsi]
	c57c104c3120         vmovups ymm9, ymmword ptr [rcx+rsi+0x20]
	c57c10543140         vmovups ymm10, ymmword ptr [rcx+rsi+0x40]
	c57c105c3160         vmovups ymm11, ymmword ptr [rcx+rsi+0x60]
	c57c2901             vmovaps ymmword ptr [rcx], ymm8
	c57c294920           vmovaps ymmword ptr [rcx+0x20], ymm9
	c57c295140           vmovaps ymmword ptr [rcx+0x40], ymm10
	c57c295960           vmovaps ymmword ptr [rcx+0x60], ymm11
	4883e980             sub rcx, -0x80
	4c39c1               cmp rcx, r8
	72..                 jb @up
	eb..                 jmp @ends
backward:
	4983c03f             add r8, 0x3f
	4983e0c0             and r8, -0x40
down:
	4983c080             add r8, -0x80
	c4417c10443060       vmovups ymm8, ymmword ptr [r8+rsi+0x60]
	c4417c104c3040       vmovups ymm9, ymmword ptr [r8+rsi+0x40]
	c4417c10543020       vmovups ymm10, ymmword ptr [r8+rsi+0x20]
	c4417c101c30         vmovups ymm11, ymmword ptr [r8+rsi]
	c4417c294060         vmovaps ymmword ptr [r8+0x60], ymm8
	c4417c294840         vmovaps ymmword ptr [r8+0x40], ymm9
	c4417c295020         vmovaps ymmword ptr [r8+0x20], ymm10
	c4417c2918           vmovaps ymmword ptr [r8], ymm11
	4939c8               cmp r8, rcx
	77..                 jnbe @down
	e9........           jmp @ends
`

// fillListing has the size classes of moveListing.
const fillListing = `
	400fb6c6             movzx eax, sil
	69c001010101         imul eax, eax, 0x1010101
	4883fa10             cmp rdx, 0x10
	72..                 jb @under16
	660f6ec0             movd xmm0, eax
	660f70c000           pshufd xmm0, xmm0, 0x0
	0f1107               movups xmmword ptr [rdi], xmm0
	0f114417f0           movups xmmword ptr [rdi+rdx-0x10], xmm0
	4883fa20             cmp rdx, 0x20
	77..                 jnbe @over32
	c3                   ret
under16:
	83fa04               cmp edx, 0x4
	72..                 jb @under4
	8907                 mov dword ptr [rdi], eax
	894417fc             mov dword ptr [rdi+rdx-0x4], eax
	83fa08               cmp edx, 0x8
	72..                 jb @done
	660f6ec0             movd xmm0, eax
	660f70c000           pshufd xmm0, xmm0, 0x0
	660fd607             movq qword ptr [rdi], xmm0
	660fd64417f8         movq qword ptr [rdi+rdx-0x8], xmm0
	c3                   ret
under4:
	85d2                 test edx, edx
	74..                 jz @done
	8807                 mov byte ptr [rdi], al
	884417ff             mov byte ptr [rdi+rdx-0x1], al
	d1ea                 shr edx, 0x1
	880417               mov byte ptr [rdi+rdx], al
done:
	c3                   ret
over32:
	0f114710             movups xmmword ptr [rdi+0x10], xmm0
	0f114417e0           movups xmmword ptr [rdi+rdx-0x20], xmm0
	4883fa40             cmp rdx, 0x40
	76..                 jbe @done
	0f114720             movups xmmword ptr [rdi+0x20], xmm0
	0f114730             movups xmmword ptr [rdi+0x30], xmm0
	0f114417c0           movups xmmword ptr [rdi+rdx-0x40], xmm0
	0f114417d0           movups xmmword ptr [rdi+rdx-0x30], xmm0
	4881fa80000000       cmp rdx, 0x80
	76..                 jbe @done
	4881fa00400000       cmp rdx, 0x4000
	73..                 jnb @string
	833d........02       cmp dword ptr [rip+@ingot.settings+4], 0x2
	72..                 jb @string
	c4e37d18c001         vinsertf128 ymm0, ymm0, xmm0, 0x1
	488d5417c0           lea rdx, ptr [rdi+rdx-0x40]
	4883c740             add rdi, 0x40
	4883e7c0             and rdi, -0x40
up:
	c5fc2907             vmovaps ymmword ptr [rdi], ymm0
	c5fc294720           vmovaps ymmword ptr [rdi+0x20], ymm0
	4883c740             add rdi, 0x40
	4839d7               cmp rdi, rdx
	72..                 jb @up
	c5f877               vzeroupper
	c3                   ret
string:
	4889d1               mov rcx, rdx
	f3aa                 rep stosb byte ptr [rdi]
	c3                   ret
`
