; NOTE: `seldag test --update` writes the checks in this file.
; Addresses, and accesses that must be split.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 | FileCheck %s -check-prefixes=CHECK,MEDLOW
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -code-model=medium | FileCheck %s -check-prefixes=CHECK,RELATIVE,MEDANY
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -relocation-model=pic | FileCheck %s -check-prefixes=CHECK,RELATIVE,PIC

@near = dso_local global [4 x i32] zeroinitializer
@elsewhere = external global i32
@own = thread_local global i32 0

define i32 @element() {
; RELATIVE-LABEL: element:
; RELATIVE-NEXT:  .Lpcrel_hi0_0:
; RELATIVE-NEXT:    auipc a0, %pcrel_hi({{near|.Lnear\$local}})
; RELATIVE-NEXT:    addi a0, a0, %pcrel_lo(.Lpcrel_hi0_0)
; RELATIVE-NEXT:    lw a0, 8(a0)
; RELATIVE-NEXT:    ret
;
; MEDLOW-LABEL: element:
; MEDLOW-NEXT:    lui a0, %hi(near+8)
; MEDLOW-NEXT:    lw a0, %lo(near+8)(a0)
; MEDLOW-NEXT:    ret
  %r = load i32, ptr getelementptr (i32, ptr @near, i32 2)
  ret i32 %r
}

define ptr @external() {
; MEDLOW-LABEL: external:
; MEDLOW-NEXT:    lui a0, %hi(elsewhere)
; MEDLOW-NEXT:    addi a0, a0, %lo(elsewhere)
; MEDLOW-NEXT:    ret
;
; MEDANY-LABEL: external:
; MEDANY-NEXT:  .Lpcrel_hi1_0:
; MEDANY-NEXT:    auipc a0, %pcrel_hi(elsewhere)
; MEDANY-NEXT:    addi a0, a0, %pcrel_lo(.Lpcrel_hi1_0)
; MEDANY-NEXT:    ret
;
; PIC-LABEL: external:
; PIC-NEXT:  .Lpcrel_hi1_0:
; PIC-NEXT:    auipc a0, %got_pcrel_hi(elsewhere)
; PIC-NEXT:    lw a0, %pcrel_lo(.Lpcrel_hi1_0)(a0)
; PIC-NEXT:    ret
  ret ptr @elsewhere
}

define i32 @thread_local() {
; MEDLOW-LABEL: thread_local:
; MEDLOW-NEXT:    lui a0, %tprel_hi(own)
; MEDLOW-NEXT:    add a0, a0, tp, %tprel_add(own)
; MEDLOW-NEXT:    addi a0, a0, %tprel_lo(own)
; MEDLOW-NEXT:    lw a0, 0(a0)
; MEDLOW-NEXT:    ret
;
; MEDANY-LABEL: thread_local:
; MEDANY-NEXT:    lui a0, %tprel_hi(own)
; MEDANY-NEXT:    add a0, a0, tp, %tprel_add(own)
; MEDANY-NEXT:    addi a0, a0, %tprel_lo(own)
; MEDANY-NEXT:    lw a0, 0(a0)
; MEDANY-NEXT:    ret
;
; PIC-LABEL: thread_local:
; PIC-NEXT:    addi sp, sp, -16
; PIC-NEXT:    sw ra, 12(sp)
; PIC-NEXT:  .Lpcrel_hi2_0:
; PIC-NEXT:    auipc a0, %tls_gd_pcrel_hi(own)
; PIC-NEXT:    addi a0, a0, %pcrel_lo(.Lpcrel_hi2_0)
; PIC-NEXT:    call __tls_get_addr
; PIC-NEXT:    lw a0, 0(a0)
; PIC-NEXT:    lw ra, 12(sp)
; PIC-NEXT:    addi sp, sp, 16
; PIC-NEXT:    ret
  %r = load i32, ptr @own
  ret i32 %r
}

define i32 @far_offset(ptr %p) {
; CHECK-LABEL: far_offset:
; CHECK-NEXT:    lui a1, 17
; CHECK-NEXT:    add a0, a0, a1
; CHECK-NEXT:    lw a0, 368(a0)
; CHECK-NEXT:    ret
  %a = getelementptr i8, ptr %p, i32 70000
  %r = load i32, ptr %a
  ret i32 %r
}

define void @device() {
; CHECK-LABEL: device:
; CHECK-NEXT:    lui a0, 65536
; CHECK-NEXT:    sw zero, 516(a0)
; CHECK-NEXT:    ret
  store volatile i32 0, ptr inttoptr (i32 268435972 to ptr)
  ret void
}

define i32 @misaligned(ptr %p) {
; CHECK-LABEL: misaligned:
; CHECK-NEXT:    lhu a1, 2(a0)
; CHECK-NEXT:    lhu a0, 0(a0)
; CHECK-NEXT:    slli a1, a1, 16
; CHECK-NEXT:    or a0, a1, a0
; CHECK-NEXT:    ret
  %r = load i32, ptr %p, align 2
  ret i32 %r
}

define void @misaligned_copy(ptr %from, ptr %to) {
; CHECK-LABEL: misaligned_copy:
; CHECK-NEXT:    lbu a2, 0(a0)
; CHECK-NEXT:    lbu a3, 1(a0)
; CHECK-NEXT:    lbu a4, 2(a0)
; CHECK-NEXT:    lbu a0, 3(a0)
; CHECK-NEXT:    sb a2, 0(a1)
; CHECK-NEXT:    sb a3, 1(a1)
; CHECK-NEXT:    sb a4, 2(a1)
; CHECK-NEXT:    sb a0, 3(a1)
; CHECK-NEXT:    ret
  %value = load i32, ptr %from, align 1
  store i32 %value, ptr %to, align 1
  ret void
}
