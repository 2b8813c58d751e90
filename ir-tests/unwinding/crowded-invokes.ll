; While a call's arguments or results fill half of Thumb's registers, no pass puts other work among them.
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s

declare void @takes_four(i32, i32, i32, i32)
declare i128 @gives_four()
declare i32 @routine(...)

; CHECK-LABEL: hoists:
; CHECK:       movs r3, #4
; CHECK-NEXT:  bl takes_four
define void @hoists(ptr %q, i32 %a, i32 %b, i32 %c, i32 %d, i32 %n) personality ptr @routine {
entry:
  %dynamic = alloca i8, i32 %n
  store volatile ptr %dynamic, ptr %q
  invoke void @takes_four(i32 1, i32 2, i32 3, i32 4) to label %loop unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ 0, %pad ], [ %next, %loop ]
  %less = icmp slt i32 %a, %b
  %chosen = select i1 %less, i32 %c, i32 %d
  store volatile i32 %chosen, ptr %q
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: sinks:
; CHECK:       bl gives_four
define i32 @sinks(ptr %q, i32 %a, i32 %b, i32 %c, i32 %d, i32 %n) "frame-pointer"="all" personality ptr @routine {
entry:
  %less = icmp slt i32 %a, %b
  %chosen = select i1 %less, i32 %c, i32 %d
  %calls = icmp eq i32 %n, 7
  br i1 %calls, label %call, label %done
call:
  %four = invoke i128 @gives_four() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  ret i32 0
done:
  %result = phi i32 [ %chosen, %call ], [ 0, %entry ]
  %wide = phi i128 [ %four, %call ], [ 0, %entry ]
  store volatile i128 %wide, ptr %q
  ret i32 %result
}

; A routine that seldag does not know is named even where nothing is called, so the frame has to be described.
; CHECK:       .save {r4, r5
; CHECK-LABEL: spins:
; CHECK:       .personality routine
define void @spins() personality ptr @routine {
  br label %loop
loop:
  call void asm sideeffect "", "~{r4},~{r5}"()
  br label %loop
}
