; Code that the answer to `is.constant` or `objectsize` rules out is dropped, even at -O0.
; RUN: llc -mtriple=riscv32 -O0 -verify-machineinstrs < %s | FileCheck %s -implicit-check-not=missing
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -implicit-check-not=missing
; RUN: seldag run -mtriple=riscv32 -O0 %s

declare void @missing()

; CHECK-LABEL: through_a_phi:
; CHECK: .byte 7
define i32 @through_a_phi(i32 %x, i1 %other) {
entry:
  %is = call i1 @llvm.is.constant.i32(i32 %x)
  br i1 %is, label %constant, label %join
constant:
  call void asm sideeffect ".byte $0", "i"(i32 %x)
  br label %join
join:
  %both = phi i1 [ %other, %constant ], [ false, %entry ]
  %number = select i1 %both, i32 %x, i32 7
  call void asm sideeffect ".pushsection .data; .byte $0; .popsection", "i"(i32 %number)
  br i1 %both, label %never, label %done
never:
  call void @missing()
  br label %done
done:
  %result = phi i32 [ 0, %never ], [ %x, %join ]
  ret i32 %result
}

; CHECK-LABEL: count:
define i32 @count(ptr %p, i32 %limit) {
entry:
  %size = call i32 @llvm.objectsize.i32.p0(ptr %p, i1 false, i1 true, i1 false)
  switch i32 %size, label %never [ i32 -1, label %loop
                                   i32 4, label %loop ]
never:
  call void @missing()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 0, %entry ], [ 0, %never ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  %is_allowed = call i1 @llvm.allow.runtime.check(metadata !"any")
  %result = select i1 %is_allowed, i32 %next, i32 0
  ret i32 %result
}

define i32 @main() {
  %five = call i32 @count(ptr null, i32 5)
  %nine = call i32 @through_a_phi(i32 9, i1 true)
  %sum = add i32 %five, %nine
  %status = sub i32 %sum, 14
  ret i32 %status
}
