; An instruction of the user's makes `fshl` legal, so two shifts become one.
; RUN: echo 'instruction FSL "fsl {rd}, {rs1}, {rs2}" "0*7 rs2 rs1 000 rd 0001011": rd = (fshl rd, rs1, rs2)' > %t
; RUN: llc -mtriple=riscv32 -rules %t < %s | FileCheck %s

; CHECK-LABEL: join:
; CHECK-NEXT: li a2, 10
; CHECK-NEXT: fsl a0, a1, a2
define i32 @join(i32 %high, i32 %low) {
  %left = shl i32 %high, 10
  %right = lshr i32 %low, 22
  %r = or i32 %left, %right
  ret i32 %r
}
