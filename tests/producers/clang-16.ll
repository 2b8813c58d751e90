; ModuleID = 'sample.c'
source_filename = "sample.c"
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv6m-none-unknown-eabi"

%struct.__va_list = type { ptr }
%struct.box = type { [3 x i64] }
%struct.node = type { ptr, i16 }

@list = dso_local local_unnamed_addr global ptr @first, align 4
@three = dso_local global i32 3, align 4
@.str = private unnamed_addr constant [5 x i8] c"zero\00", align 1
@.str.1 = private unnamed_addr constant [4 x i8] c"one\00", align 1
@.str.2 = private unnamed_addr constant [4 x i8] c"two\00", align 1
@.str.3 = private unnamed_addr constant [6 x i8] c"three\00", align 1
@.str.4 = private unnamed_addr constant [5 x i8] c"many\00", align 1
@first = internal global { ptr, i8, i8 } { ptr @last, i8 98, i8 9 }, align 4
@last = internal global { ptr, i8, i8 } { ptr null, i8 -51, i8 -1 }, align 4
@switch.table.name = private unnamed_addr constant [4 x ptr] [ptr @.str, ptr @.str.1, ptr @.str.2, ptr @.str.3], align 4

; Function Attrs: minsize nofree noinline nosync nounwind optsize
define dso_local i32 @total(i32 noundef %0, ...) local_unnamed_addr #0 {
  %2 = alloca %struct.__va_list, align 4
  call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %2) #6
  call void @llvm.va_start(ptr nonnull %2)
  %3 = load ptr, ptr %2, align 4
  br label %4

4:                                                ; preds = %9, %1
  %5 = phi ptr [ %3, %1 ], [ %11, %9 ]
  %6 = phi i32 [ %0, %1 ], [ %10, %9 ]
  %7 = phi i32 [ 0, %1 ], [ %13, %9 ]
  %8 = icmp eq i32 %6, 0
  br i1 %8, label %14, label %9

9:                                                ; preds = %4
  %10 = add nsw i32 %6, -1
  %11 = getelementptr inbounds i8, ptr %5, i32 4
  store ptr %11, ptr %2, align 4
  %12 = load i32, ptr %5, align 4
  %13 = add nsw i32 %12, %7
  br label %4, !llvm.loop !4

14:                                               ; preds = %4
  call void @llvm.va_end(ptr nonnull %2)
  call void @llvm.lifetime.end.p0(i64 4, ptr nonnull %2) #6
  ret i32 %7
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.va_start(ptr) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.va_end(ptr) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: minsize mustprogress nofree noinline norecurse nosync nounwind optsize willreturn memory(argmem: write)
define dso_local void @grow(ptr noalias nocapture writeonly sret(%struct.box) align 8 %0, [3 x i64] %1, i32 noundef %2) local_unnamed_addr #3 {
  %4 = extractvalue [3 x i64] %1, 0
  %5 = extractvalue [3 x i64] %1, 1
  %6 = sext i32 %2 to i64
  %7 = mul nsw i64 %4, %6
  store i64 %4, ptr %0, align 8, !tbaa.struct !6
  %8 = getelementptr inbounds i8, ptr %0, i32 8
  store i64 %5, ptr %8, align 8, !tbaa.struct !10
  %9 = getelementptr inbounds i8, ptr %0, i32 16
  store i64 %7, ptr %9, align 8, !tbaa.struct !11
  ret void
}

; Function Attrs: minsize mustprogress nofree noinline norecurse nosync nounwind optsize willreturn memory(none)
define dso_local nonnull ptr @name(i32 noundef %0) local_unnamed_addr #4 {
  %2 = icmp ult i32 %0, 4
  br i1 %2, label %3, label %6

3:                                                ; preds = %1
  %4 = getelementptr inbounds [4 x ptr], ptr @switch.table.name, i32 0, i32 %0
  %5 = load ptr, ptr %4, align 4
  br label %6

6:                                                ; preds = %1, %3
  %7 = phi ptr [ %5, %3 ], [ @.str.4, %1 ]
  ret ptr %7
}

; Function Attrs: minsize nofree nounwind optsize
define dso_local i32 @main() local_unnamed_addr #5 {
  %1 = alloca %struct.box, align 8
  br label %2

2:                                                ; preds = %9, %0
  %3 = phi ptr [ @list, %0 ], [ %5, %9 ]
  %4 = phi i32 [ 0, %0 ], [ %17, %9 ]
  %5 = load ptr, ptr %3, align 4, !tbaa !12
  %6 = icmp eq ptr %5, null
  br i1 %6, label %7, label %9

7:                                                ; preds = %2
  %8 = icmp eq i32 %4, 565
  br i1 %8, label %18, label %44

9:                                                ; preds = %2
  %10 = getelementptr inbounds %struct.node, ptr %5, i32 0, i32 1
  %11 = load i16, ptr %10, align 4
  %12 = ashr i16 %11, 3
  %13 = sext i16 %12 to i32
  %14 = and i16 %11, 7
  %15 = zext i16 %14 to i32
  %16 = mul nsw i32 %13, %15
  %17 = add nsw i32 %16, %4
  br label %2, !llvm.loop !14

18:                                               ; preds = %7
  %19 = load volatile i32, ptr @three, align 4, !tbaa !15
  call void @grow(ptr nonnull sret(%struct.box) align 8 %1, [3 x i64] [i64 1099511627776, i64 2, i64 3], i32 noundef %19) #7
  %20 = getelementptr inbounds [3 x i64], ptr %1, i32 0, i32 2
  %21 = load i64, ptr %20, align 8, !tbaa !17
  %22 = icmp eq i64 %21, 3298534883328
  br i1 %22, label %23, label %44

23:                                               ; preds = %18
  %24 = load volatile i32, ptr @three, align 4, !tbaa !15
  %25 = tail call ptr @name(i32 noundef %24) #7
  %26 = getelementptr inbounds i8, ptr %25, i32 2
  %27 = load i8, ptr %26, align 1, !tbaa !7
  %28 = icmp eq i8 %27, 114
  br i1 %28, label %29, label %44

29:                                               ; preds = %23
  %30 = load volatile i32, ptr @three, align 4, !tbaa !15
  %31 = add i32 %30, -2
  %32 = icmp ult i32 %31, -4
  br i1 %32, label %33, label %44

33:                                               ; preds = %29
  %34 = load volatile i32, ptr @three, align 4, !tbaa !15
  %35 = sitofp i32 %34 to double
  %36 = fmul double %35, 2.500000e+00
  %37 = fptosi double %36 to i32
  %38 = icmp eq i32 %37, 7
  br i1 %38, label %39, label %44

39:                                               ; preds = %33
  %40 = load volatile i32, ptr @three, align 4, !tbaa !15
  %41 = tail call i32 (i32, ...) @total(i32 noundef %40, i32 noundef 10, i32 noundef 20, i32 noundef 30) #7
  %42 = icmp eq i32 %41, 60
  %43 = select i1 %42, i32 0, i32 6
  br label %44

44:                                               ; preds = %33, %29, %23, %18, %7, %39
  %45 = phi i32 [ %43, %39 ], [ 1, %7 ], [ 2, %18 ], [ 3, %23 ], [ 4, %29 ], [ 5, %33 ]
  ret i32 %45
}

attributes #0 = { minsize nofree noinline nosync nounwind optsize "frame-pointer"="all" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="cortex-m0" "target-features"="+armv6-m,+soft-float,+strict-align,+thumb-mode,-aes,-bf16,-d32,-dotprod,-fp-armv8,-fp-armv8d16,-fp-armv8d16sp,-fp-armv8sp,-fp16,-fp16fml,-fp64,-fpregs,-fullfp16,-mve,-mve.fp,-neon,-sha2,-vfp2,-vfp2sp,-vfp3,-vfp3d16,-vfp3d16sp,-vfp3sp,-vfp4,-vfp4d16,-vfp4d16sp,-vfp4sp" "use-soft-float"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn }
attributes #3 = { minsize mustprogress nofree noinline norecurse nosync nounwind optsize willreturn memory(argmem: write) "frame-pointer"="all" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="cortex-m0" "target-features"="+armv6-m,+soft-float,+strict-align,+thumb-mode,-aes,-bf16,-d32,-dotprod,-fp-armv8,-fp-armv8d16,-fp-armv8d16sp,-fp-armv8sp,-fp16,-fp16fml,-fp64,-fpregs,-fullfp16,-mve,-mve.fp,-neon,-sha2,-vfp2,-vfp2sp,-vfp3,-vfp3d16,-vfp3d16sp,-vfp3sp,-vfp4,-vfp4d16,-vfp4d16sp,-vfp4sp" "use-soft-float"="true" }
attributes #4 = { minsize mustprogress nofree noinline norecurse nosync nounwind optsize willreturn memory(none) "frame-pointer"="all" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="cortex-m0" "target-features"="+armv6-m,+soft-float,+strict-align,+thumb-mode,-aes,-bf16,-d32,-dotprod,-fp-armv8,-fp-armv8d16,-fp-armv8d16sp,-fp-armv8sp,-fp16,-fp16fml,-fp64,-fpregs,-fullfp16,-mve,-mve.fp,-neon,-sha2,-vfp2,-vfp2sp,-vfp3,-vfp3d16,-vfp3d16sp,-vfp3sp,-vfp4,-vfp4d16,-vfp4d16sp,-vfp4sp" "use-soft-float"="true" }
attributes #5 = { minsize nofree nounwind optsize "frame-pointer"="all" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="cortex-m0" "target-features"="+armv6-m,+soft-float,+strict-align,+thumb-mode,-aes,-bf16,-d32,-dotprod,-fp-armv8,-fp-armv8d16,-fp-armv8d16sp,-fp-armv8sp,-fp16,-fp16fml,-fp64,-fpregs,-fullfp16,-mve,-mve.fp,-neon,-sha2,-vfp2,-vfp2sp,-vfp3,-vfp3d16,-vfp3d16sp,-vfp3sp,-vfp4,-vfp4d16,-vfp4d16sp,-vfp4sp" "use-soft-float"="true" }
attributes #6 = { nounwind }
attributes #7 = { minsize nobuiltin optsize "no-builtins" }

!llvm.module.flags = !{!0, !1, !2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 1, !"min_enum_size", i32 4}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{!"Debian clang version 16.0.6 (15~deb12u1)"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = !{i64 0, i64 24, !7}
!7 = !{!8, !8, i64 0}
!8 = !{!"omnipotent char", !9, i64 0}
!9 = !{!"Simple C/C++ TBAA"}
!10 = !{i64 0, i64 16, !7}
!11 = !{i64 0, i64 8, !7}
!12 = !{!13, !13, i64 0}
!13 = !{!"any pointer", !8, i64 0}
!14 = distinct !{!14, !5}
!15 = !{!16, !16, i64 0}
!16 = !{!"int", !8, i64 0}
!17 = !{!18, !18, i64 0}
!18 = !{!"long long", !8, i64 0}
