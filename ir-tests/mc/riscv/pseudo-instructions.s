# RUN: llvm-mc -triple=riscv64 -mattr=+a %s | FileCheck %s

li a0, 0x12345fff
# CHECK:      lui a0, 74566
# CHECK-NEXT: addi a0, a0, -1
li a0, 0xffffffff
# CHECK-NEXT: li a0, -1
# CHECK-NEXT: srli a0, a0, 32
lui a0, %hi(0x12345fff)
# CHECK-NEXT: lui a0, 74566
lw a0, (a1)
# CHECK-NEXT: lw a0, 0(a1)
amoor.w.aq x10, x11, 0(fp)
# CHECK-NEXT: amoor.w.aq a0, a1, (s0)
BGT a0, a1, 8
# CHECK-NEXT: blt a1, a0, 8
csrs mstatus, 8
# CHECK-NEXT: csrsi mstatus, 8
sext.b a0, a1
# CHECK-NEXT: slli a0, a1, 56
# CHECK-NEXT: srai a0, a0, 56
sd a0, counter + 8, t0
# CHECK-NEXT: [[HIGH:.Lpcrel_hi[0-9]+]]:
# CHECK-NEXT: auipc t0, %pcrel_hi(counter+8)
# CHECK-NEXT: sd a0, %pcrel_lo([[HIGH]])(t0)
.option pic
la a0, counter
# CHECK:      auipc a0, %got_pcrel_hi(counter)
# CHECK-NEXT: ld a0, %pcrel_lo({{.*}})(a0)
call puts@plt
# CHECK-NEXT: call puts{{$}}
.option arch, +zbb
sext.b a0, a1
# CHECK:      sext.b a0, a1
.insn r 0x0b, 1, 2, a0, a1, a2
# CHECK-NEXT: .insn 4, 0x4c5950b
.insn r4 0x43, 0, 0, fa0, fa1, a2, ft11
# CHECK-NEXT: .insn 4, 0xf8c58543
