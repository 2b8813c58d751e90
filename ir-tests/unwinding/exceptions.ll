; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CHECK,DWARF,RV
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CHECK,DWARF
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CHECK,ARM
; RUN: llc -mtriple=riscv32 -O0 -verify-machineinstrs -filetype=obj < %s -o %t
; RUN: not llc -march=xstg < %s 2>&1 | FileCheck %s --check-prefix=XSTG
; XSTG: error: this target has no exceptions

@shared = external constant ptr
@own = internal constant ptr null

declare i32 @may_throw()
declare void @note(i32)
declare i32 @__gxx_personality_v0(...)

; Both calls unwind to one place, so they are one call site. The call that resumes needs a site too, without a pad.
; DWARF:       .cfi_personality 155, DW.ref.__gxx_personality_v0
; DWARF-NEXT:  .cfi_lsda 27, [[TABLE:.L.*]]
; CHECK-LABEL: cleans_up:
; CHECK:       may_throw
; CHECK-NEXT:  may_throw
; CHECK-NEXT:  [[END:.Lcall_end[0-9_]*]]:
; DWARF:       _Unwind_Resume
; ARM:         __cxa_end_cleanup
; DWARF:       .section .gcc_except_table,"a"
; ARM:         .personality __gxx_personality_v0
; ARM-NEXT:    .handlerdata
; RV:          .word [[END]]-.Lfunc_begin
define void @cleans_up() personality ptr @__gxx_personality_v0 {
  invoke i32 @may_throw() to label %second unwind label %pad
second:
  invoke i32 @may_throw() to label %done unwind label %pad
done:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @note(i32 0)
  resume { ptr, i32 } %exception
}

; The phi differs between the calls, so each keeps a pad of its own. The types are listed last first.
; CHECK-LABEL: catches:
; DWARF:       .LDW.ref.own-.Ltype
; DWARF:       DW.ref.shared-.Ltype
; ARM:         own(target2)
; ARM-NEXT:    shared(target2)
define i32 @catches() personality ptr @__gxx_personality_v0 {
entry:
  %first = invoke i32 @may_throw() to label %second unwind label %pad
second:
  %last = invoke i32 @may_throw() to label %done unwind label %pad
pad:
  %so_far = phi i32 [ -1, %entry ], [ %first, %second ]
  %exception = landingpad { ptr, i32 }
          catch ptr @shared
          catch ptr @own
          filter [1 x ptr] [ptr @shared]
  %selector = extractvalue { ptr, i32 } %exception, 1
  %wanted = call i32 @llvm.eh.typeid.for.p0(ptr @own)
  %is_own = icmp eq i32 %selector, %wanted
  %caught = select i1 %is_own, i32 %so_far, i32 0
  br label %done
done:
  %result = phi i32 [ %last, %second ], [ %caught, %pad ]
  ret i32 %result
}

; The call stays although both its ways lead to the same code.
; CHECK-LABEL: ignores:
; CHECK:       may_throw
define void @ignores() personality ptr @__gxx_personality_v0 {
  invoke i32 @may_throw() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; CHECK-LABEL: cannot_throw:
; CHECK-NOT:   note
; CHECK:       .size
define void @cannot_throw() personality ptr @__gxx_personality_v0 {
  invoke void @llvm.donothing() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  call void @note(i32 0)
  br label %done
done:
  ret void
}

; DWARF:       .weak DW.ref.shared
; DWARF-NOT:   .weak .LDW.ref.own
