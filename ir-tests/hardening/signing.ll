; Older compilers ask for branch protection with the module's flags alone.
; RUN: llc < %s -mtriple=aarch64 -verify-machineinstrs | FileCheck %s
; RUN: not llc < %s -mtriple=thumbv6m-none-eabi 2>&1 | FileCheck %s -check-prefix=THUMB
; THUMB: compile without -mbranch-protection

declare void @use()
declare void @remember() returns_twice
declare i32 @__gxx_personality_v0(...)

; CHECK-LABEL: leaf:
; CHECK-NEXT:  {{hint #34|bti c}}
; CHECK-NEXT:  mov x9, x0
; CHECK-NEXT:  mov x16, x9
; CHECK-NEXT:  br x16
define void @leaf(ptr %callee) {
  tail call void %callee()
  ret void
}

; CHECK-LABEL: opts_out:
; CHECK-NOT:   {{hint|bti|pac}}
define void @opts_out() "branch-target-enforcement"="false" "sign-return-address"="none" {
  call void @use()
  ret void
}

; Only the path that saves the return address signs it.
; CHECK:       .cfi_startproc
; CHECK-NEXT:  wrapped:
; CHECK-NEXT:  .cfi_b_key_frame
; CHECK-NEXT:  {{hint #34|bti c}}
; CHECK-NEXT:  cb
; CHECK:       {{hint #27|pacibsp}}
; CHECK-NEXT:  .cfi_negate_ra_state
; CHECK:       bl use
; CHECK:       {{hint #31|autibsp}}
; CHECK:       .cfi_negate_ra_state
; CHECK-NEXT:  ret
define void @wrapped(i32 %x) uwtable {
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %done, label %work
work:
  call void @use()
  br label %done
done:
  ret void
}

; CHECK-LABEL: catches:
; CHECK:       bl remember
; CHECK-NEXT:  {{hint #36|bti j}}
; CHECK:       ret
; CHECK-NEXT:  .LBB{{.*}}:
; CHECK-NOT:   {{mov|bl}}
; CHECK:       {{hint #36|bti j}}
; CHECK-NEXT:  bl use
define void @catches() uwtable personality ptr @__gxx_personality_v0 {
  invoke void @remember() to label %done unwind label %pad
done:
  ret void
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  call void @use()
  unreachable
}

; CHECK:       .section .note.gnu.property,"a",@note
; CHECK:       3221225472
; CHECK-NEXT:  4
; CHECK-NEXT:  3
!llvm.module.flags = !{!0, !1, !2, !3}
!0 = !{i32 8, !"branch-target-enforcement", i32 1}
!1 = !{i32 8, !"sign-return-address", i32 1}
!2 = !{i32 8, !"sign-return-address-all", i32 0}
!3 = !{i32 8, !"sign-return-address-with-bkey", i32 1}
