; An interrupt handler saves the float registers that it or its callees may write, at their full width, and `fcsr`.
; RUN: llc -mtriple=riscv32 -mattr=+f -target-abi=ilp32 -verify-machineinstrs < %s | FileCheck %s -DW=w
; RUN: llc -mtriple=riscv32 -mattr=+d -target-abi=ilp32 -verify-machineinstrs < %s | FileCheck %s -DW=d

declare void @work()

; CHECK-LABEL: integers_only:
; CHECK-NOT:   fcsr
; CHECK-NOT:   fs[[W]]
; CHECK:       mret
define void @integers_only() "interrupt"="machine" {
  call void asm sideeffect "", "~{a0}"()
  ret void
}

; CHECK-LABEL: one_float:
; CHECK:       sw t0, [[T0:[0-9]+]](sp)
; CHECK-NEXT:  fs[[W]] ft3, [[FT3:[0-9]+]](sp)
; CHECK-NEXT:  fscsr t0, zero
; CHECK-NEXT:  sw t0, [[STATUS:[0-9]+]](sp)
; CHECK:       lw t0, [[STATUS]](sp)
; CHECK-NEXT:  fscsr t0
; CHECK-NEXT:  lw t0, [[T0]](sp)
; CHECK-NEXT:  fl[[W]] ft3, [[FT3]](sp)
; CHECK:       mret
define void @one_float() "interrupt"="machine" {
  call void asm sideeffect "", "~{f3}"()
  ret void
}

; No float register survives a call under a soft ABI.
; CHECK-LABEL:    calls:
; CHECK-COUNT-32: fs[[W]] f
; CHECK:          fscsr t0, zero
; CHECK:          call work
; CHECK-COUNT-32: fl[[W]] f
; CHECK:          mret
define void @calls() "interrupt"="machine" {
  call void @work()
  ret void
}

; CHECK-LABEL: ordinary:
; CHECK-NOT:   sp
; CHECK:       ret
define void @ordinary() {
  call void asm sideeffect "", "~{fs0}"()
  ret void
}
