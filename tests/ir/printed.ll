; Spaced as LLVM prints it, so that the reader's short cut takes every global. It is read, and never run.
%pair = type { i8, i32 }

@text = private unnamed_addr constant [3 x i8] c"a\22\00", align 1, !dbg !0
@0 = internal thread_local(localexec) global [2 x i16] [i16 1, i16 -2]
@flags = global [2 x i1] [i1 true, i1 false]
@other = external local_unnamed_addr global %pair, align 4
@nest = weak global { [1 x %pair], ptr, i128 } { [1 x %pair] [%pair { i8 1, i32 undef }], ptr null, i128 -3 }
@inner = constant ptr getelementptr inbounds nuw (%pair, ptr @other, i32 1, i32 1), align 8

declare noundef signext i8 @g(ptr noundef align 4 captures(none), i16 zeroext, ...) cold #1

define internal fastcc ptr @f(ptr %p, i32 %0) local_unnamed_addr align 8 #1 !dbg !0 {
  br label %late

early:
    #dbg_value(ptr %q, !0, !DIExpression(), !0)
  %r = tail call signext i8 (ptr, i16, ...) @g(ptr nonnull %q, i16 2, %pair { i8 3, i32 4 }) #1, !dbg !0
  store ptr getelementptr (i8, ptr null, i32 8), ptr %q, align 4, !tbaa !0
  ret ptr getelementptr inbounds ([3 x i8], ptr @text, i32 0, i32 2)

late:
  %q = getelementptr inbounds [2 x { i8, i32 }], ptr %p, i32 %0, i32 1, i32 1, !dbg !0
  br i1 true, label %early, label %late, !prof !1
}

attributes #1 = { noreturn }

!0 = !{}
!1 = !{!"branch_weights", i32 3, i32 1}
