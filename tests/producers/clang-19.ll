; ModuleID = 'sample.c'
source_filename = "sample.c"
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-none-elf"

%struct.__va_list = type { ptr, ptr, ptr, i32, i32 }
%struct.box = type { [3 x i64] }

@list = dso_local local_unnamed_addr global ptr @first, align 8
@three = dso_local global i32 3, align 4
@.str = private unnamed_addr constant [5 x i8] c"zero\00", align 1
@.str.1 = private unnamed_addr constant [4 x i8] c"one\00", align 1
@.str.2 = private unnamed_addr constant [4 x i8] c"two\00", align 1
@.str.3 = private unnamed_addr constant [6 x i8] c"three\00", align 1
@.str.4 = private unnamed_addr constant [5 x i8] c"many\00", align 1
@constinit = private unnamed_addr constant [3 x i64] [i64 1099511627776, i64 2, i64 3], align 8
@first = internal global { ptr, i8, i8 } { ptr @last, i8 98, i8 9 }, align 8
@last = internal global { ptr, i8, i8 } { ptr null, i8 -51, i8 -1 }, align 8
@switch.table.name = private unnamed_addr constant [4 x ptr] [ptr @.str, ptr @.str.1, ptr @.str.2, ptr @.str.3], align 8

; Function Attrs: nofree noinline norecurse nosync nounwind
define dso_local i32 @total(i32 noundef %0, ...) local_unnamed_addr #0 {
  %2 = alloca %struct.__va_list, align 8
  call void @llvm.lifetime.start.p0(i64 32, ptr nonnull %2) #7
  call void @llvm.va_start.p0(ptr nonnull %2)
  %3 = icmp eq i32 %0, 0
  br i1 %3, label %33, label %4

4:                                                ; preds = %1
  %5 = load ptr, ptr %2, align 8
  %6 = getelementptr inbounds i8, ptr %2, i64 24
  %7 = getelementptr inbounds i8, ptr %2, i64 8
  %8 = load ptr, ptr %7, align 8
  %9 = load i32, ptr %6, align 8
  br label %10

10:                                               ; preds = %4, %26
  %11 = phi i32 [ %9, %4 ], [ %27, %26 ]
  %12 = phi i32 [ %0, %4 ], [ %15, %26 ]
  %13 = phi i32 [ 0, %4 ], [ %31, %26 ]
  %14 = phi ptr [ %5, %4 ], [ %28, %26 ]
  %15 = add nsw i32 %12, -1
  %16 = icmp sgt i32 %11, -1
  br i1 %16, label %23, label %17

17:                                               ; preds = %10
  %18 = add nsw i32 %11, 8
  store i32 %18, ptr %6, align 8
  %19 = icmp ult i32 %11, -7
  br i1 %19, label %20, label %23

20:                                               ; preds = %17
  %21 = sext i32 %11 to i64
  %22 = getelementptr inbounds i8, ptr %8, i64 %21
  br label %26

23:                                               ; preds = %17, %10
  %24 = phi i32 [ %18, %17 ], [ %11, %10 ]
  %25 = getelementptr inbounds i8, ptr %14, i64 8
  store ptr %25, ptr %2, align 8
  br label %26

26:                                               ; preds = %23, %20
  %27 = phi i32 [ %18, %20 ], [ %24, %23 ]
  %28 = phi ptr [ %14, %20 ], [ %25, %23 ]
  %29 = phi ptr [ %22, %20 ], [ %14, %23 ]
  %30 = load i32, ptr %29, align 8, !tbaa !3
  %31 = add nsw i32 %30, %13
  %32 = icmp eq i32 %15, 0
  br i1 %32, label %33, label %10, !llvm.loop !7

33:                                               ; preds = %26, %1
  %34 = phi i32 [ 0, %1 ], [ %31, %26 ]
  call void @llvm.va_end.p0(ptr nonnull %2)
  call void @llvm.lifetime.end.p0(i64 32, ptr nonnull %2) #7
  ret i32 %34
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.va_start.p0(ptr) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.va_end.p0(ptr) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local void @grow(ptr dead_on_unwind noalias nocapture writable writeonly sret(%struct.box) align 8 %0, ptr nocapture noundef %1, i32 noundef %2) local_unnamed_addr #3 {
  %4 = load i64, ptr %1, align 8, !tbaa !9
  %5 = sext i32 %2 to i64
  %6 = mul nsw i64 %4, %5
  %7 = getelementptr inbounds i8, ptr %1, i64 16
  store i64 %6, ptr %7, align 8, !tbaa !9
  tail call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %0, ptr noundef nonnull align 8 dereferenceable(24) %1, i64 24, i1 false), !tbaa.struct !11
  ret void
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg) #4

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none)
define dso_local noundef nonnull ptr @name(i32 noundef %0) local_unnamed_addr #5 {
  %2 = icmp ult i32 %0, 4
  br i1 %2, label %3, label %7

3:                                                ; preds = %1
  %4 = zext nneg i32 %0 to i64
  %5 = getelementptr inbounds [4 x ptr], ptr @switch.table.name, i64 0, i64 %4
  %6 = load ptr, ptr %5, align 8
  br label %7

7:                                                ; preds = %1, %3
  %8 = phi ptr [ %6, %3 ], [ @.str.4, %1 ]
  ret ptr %8
}

; Function Attrs: nofree norecurse nounwind
define dso_local range(i32 0, 7) i32 @main() local_unnamed_addr #6 {
  %1 = alloca %struct.box, align 8
  %2 = alloca %struct.box, align 8
  %3 = load ptr, ptr @list, align 8, !tbaa !13
  %4 = icmp eq ptr %3, null
  br i1 %4, label %46, label %7

5:                                                ; preds = %7
  %6 = icmp eq i32 %17, 565
  br i1 %6, label %20, label %46

7:                                                ; preds = %0, %7
  %8 = phi ptr [ %18, %7 ], [ %3, %0 ]
  %9 = phi i32 [ %17, %7 ], [ 0, %0 ]
  %10 = getelementptr inbounds i8, ptr %8, i64 8
  %11 = load i16, ptr %10, align 8
  %12 = ashr i16 %11, 3
  %13 = sext i16 %12 to i32
  %14 = and i16 %11, 7
  %15 = zext nneg i16 %14 to i32
  %16 = mul nsw i32 %13, %15
  %17 = add nsw i32 %16, %9
  %18 = load ptr, ptr %8, align 8, !tbaa !13
  %19 = icmp eq ptr %18, null
  br i1 %19, label %5, label %7, !llvm.loop !15

20:                                               ; preds = %5
  %21 = load volatile i32, ptr @three, align 4, !tbaa !3
  call void @llvm.lifetime.start.p0(i64 24, ptr nonnull %2) #7
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(24) %2, ptr noundef nonnull align 8 dereferenceable(24) @constinit, i64 24, i1 false), !tbaa.struct !11
  call void @grow(ptr dead_on_unwind nonnull writable sret(%struct.box) align 8 %1, ptr noundef nonnull %2, i32 noundef %21) #8
  call void @llvm.lifetime.end.p0(i64 24, ptr nonnull %2) #7
  %22 = getelementptr inbounds i8, ptr %1, i64 16
  %23 = load i64, ptr %22, align 8, !tbaa !9
  %24 = icmp eq i64 %23, 3298534883328
  br i1 %24, label %25, label %46

25:                                               ; preds = %20
  %26 = load volatile i32, ptr @three, align 4, !tbaa !3
  %27 = tail call ptr @name(i32 noundef %26) #8
  %28 = getelementptr inbounds i8, ptr %27, i64 2
  %29 = load i8, ptr %28, align 1, !tbaa !12
  %30 = icmp eq i8 %29, 114
  br i1 %30, label %31, label %46

31:                                               ; preds = %25
  %32 = load volatile i32, ptr @three, align 4, !tbaa !3
  %33 = add i32 %32, -2
  %34 = icmp ult i32 %33, -4
  br i1 %34, label %35, label %46

35:                                               ; preds = %31
  %36 = load volatile i32, ptr @three, align 4, !tbaa !3
  %37 = sitofp i32 %36 to double
  %38 = fmul double %37, 2.500000e+00
  %39 = fptosi double %38 to i32
  %40 = icmp eq i32 %39, 7
  br i1 %40, label %41, label %46

41:                                               ; preds = %35
  %42 = load volatile i32, ptr @three, align 4, !tbaa !3
  %43 = tail call i32 (i32, ...) @total(i32 noundef %42, i32 noundef 10, i32 noundef 20, i32 noundef 30) #8
  %44 = icmp eq i32 %43, 60
  %45 = select i1 %44, i32 0, i32 6
  br label %46

46:                                               ; preds = %0, %35, %31, %25, %20, %5, %41
  %47 = phi i32 [ %45, %41 ], [ 1, %5 ], [ 2, %20 ], [ 3, %25 ], [ 4, %31 ], [ 5, %35 ], [ 1, %0 ]
  ret i32 %47
}

attributes #0 = { nofree noinline norecurse nosync nounwind "frame-pointer"="non-leaf" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) "frame-pointer"="non-leaf" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #4 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(none) "frame-pointer"="non-leaf" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #6 = { nofree norecurse nounwind "frame-pointer"="non-leaf" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+v8a,-fmv" }
attributes #7 = { nounwind }
attributes #8 = { nobuiltin "no-builtins" }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 1}
!2 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.mustprogress"}
!9 = !{!10, !10, i64 0}
!10 = !{!"long long", !5, i64 0}
!11 = !{i64 0, i64 24, !12}
!12 = !{!5, !5, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"any pointer", !5, i64 0}
!15 = distinct !{!15, !8}
