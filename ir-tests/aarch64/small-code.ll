; What `minsize` does across blocks and functions, and where a shared base would slow a loop down.
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=aarch64 -disable-rule=gather_constant < %s | FileCheck %s -check-prefix=APART
; RUN: llc -mtriple=aarch64 -debug-only=passes -filetype=null < %s 2>&1 | FileCheck %s -check-prefix=TRACE

; CHECK-LABEL:   siblings:
; CHECK-COUNT-3: movk
; CHECK-NEXT:    tb{{n?}}z
; CHECK-NOT:     movk
; CHECK:         .size siblings
; APART-LABEL:   siblings:
; APART-NOT:     movk
; APART:         tb{{n?}}z
; TRACE:         In 'siblings':
; TRACE:         gather_constant (pass gather)
define void @siblings(i1 %which, i64 %x, ptr %p) minsize nounwind {
  br i1 %which, label %one, label %other
one:
  %product = mul i64 %x, -7046029254386353131
  store i64 %product, ptr %p
  ret void
other:
  store volatile i64 -7046029254386353131, ptr %p
  store volatile i64 %x, ptr %p
  ret void
}

declare i1 @more()

; CHECK-LABEL:   in_a_loop:
; CHECK-COUNT-2: bl OUTLINED_FUNCTION
define void @in_a_loop() minsize nounwind {
  br label %loop
loop:
  call void @five(i32 1, i32 2, i32 3, i32 4, i32 5)
  call void @five(i32 1, i32 2, i32 3, i32 4, i32 5)
  %again = call i1 @more()
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare void @five(i32, i32, i32, i32, i32)

@count = internal global i32 0
@limit = internal global i32 0
@array = internal global [8 x i32] zeroinitializer

; CHECK-LABEL: indexed:
; CHECK-DAG:   :lo12:count
; CHECK-DAG:   :lo12:array
; CHECK:       str wzr, [x{{[0-9]+}}, x{{[0-9]+}}, lsl #2]
define void @indexed(ptr %next) nounwind {
  store i32 0, ptr @count
  store i32 8, ptr @limit
  br label %loop
loop:
  %index = load volatile i64, ptr %next
  %element = getelementptr i32, ptr @array, i64 %index
  store i32 0, ptr %element
  %again = icmp ne i64 %index, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}
