; ModuleID = 'sample.c'
source_filename = "sample.c"
target datalayout = "e-m:e-p:32:32-i64:64-n32-S128"
target triple = "riscv32-unknown-unknown"

%struct.node = type { %struct.node*, i16 }
%struct.box = type { [3 x i64] }

@list = dso_local local_unnamed_addr global %struct.node* bitcast ({ %struct.node*, i8, i8 }* @first to %struct.node*), align 4
@three = dso_local global i32 3, align 4
@.str = private unnamed_addr constant [5 x i8] c"zero\00", align 1
@.str.1 = private unnamed_addr constant [4 x i8] c"one\00", align 1
@.str.2 = private unnamed_addr constant [4 x i8] c"two\00", align 1
@.str.3 = private unnamed_addr constant [6 x i8] c"three\00", align 1
@.str.4 = private unnamed_addr constant [5 x i8] c"many\00", align 1
@constinit = private unnamed_addr constant [3 x i64] [i64 1099511627776, i64 2, i64 3], align 8
@first = internal global { %struct.node*, i8, i8 } { %struct.node* bitcast ({ %struct.node*, i8, i8 }* @last to %struct.node*), i8 98, i8 9 }, align 4
@last = internal global { %struct.node*, i8, i8 } { %struct.node* null, i8 -51, i8 -1 }, align 4
@switch.table.name = private unnamed_addr constant [4 x i8*] [i8* getelementptr inbounds ([5 x i8], [5 x i8]* @.str, i32 0, i32 0), i8* getelementptr inbounds ([4 x i8], [4 x i8]* @.str.1, i32 0, i32 0), i8* getelementptr inbounds ([4 x i8], [4 x i8]* @.str.2, i32 0, i32 0), i8* getelementptr inbounds ([6 x i8], [6 x i8]* @.str.3, i32 0, i32 0)], align 4

; Function Attrs: nofree noinline nosync nounwind
define dso_local i32 @total(i32 noundef %0, ...) local_unnamed_addr #0 {
  %2 = alloca i8*, align 4
  %3 = bitcast i8** %2 to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* nonnull %3) #7
  call void @llvm.va_start(i8* nonnull %3)
  %4 = icmp eq i32 %0, 0
  br i1 %4, label %15, label %5

5:                                                ; preds = %1, %5
  %6 = phi i32 [ %13, %5 ], [ 0, %1 ]
  %7 = phi i32 [ %8, %5 ], [ %0, %1 ]
  %8 = add nsw i32 %7, -1
  %9 = load i8*, i8** %2, align 4
  %10 = getelementptr inbounds i8, i8* %9, i32 4
  store i8* %10, i8** %2, align 4
  %11 = bitcast i8* %9 to i32*
  %12 = load i32, i32* %11, align 4
  %13 = add nsw i32 %12, %6
  %14 = icmp eq i32 %8, 0
  br i1 %14, label %15, label %5, !llvm.loop !4

15:                                               ; preds = %5, %1
  %16 = phi i32 [ 0, %1 ], [ %13, %5 ]
  call void @llvm.va_end(i8* %3)
  call void @llvm.lifetime.end.p0i8(i64 4, i8* nonnull %3) #7
  ret i32 %16
}

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: mustprogress nofree nosync nounwind willreturn
declare void @llvm.va_start(i8*) #2

; Function Attrs: mustprogress nofree nosync nounwind willreturn
declare void @llvm.va_end(i8*) #2

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: mustprogress nofree noinline nosync nounwind willreturn
define dso_local void @grow(%struct.box* noalias nocapture writeonly sret(%struct.box) align 8 %0, %struct.box* nocapture noundef %1, i32 noundef %2) local_unnamed_addr #3 {
  %4 = getelementptr inbounds %struct.box, %struct.box* %1, i32 0, i32 0, i32 0
  %5 = load i64, i64* %4, align 8, !tbaa !7
  %6 = sext i32 %2 to i64
  %7 = mul nsw i64 %5, %6
  %8 = getelementptr inbounds %struct.box, %struct.box* %1, i32 0, i32 0, i32 2
  store i64 %7, i64* %8, align 8, !tbaa !7
  %9 = bitcast %struct.box* %0 to i8*
  %10 = bitcast %struct.box* %1 to i8*
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* noundef nonnull align 8 dereferenceable(24) %9, i8* noundef nonnull align 8 dereferenceable(24) %10, i32 24, i1 false), !tbaa.struct !11
  ret void
}

; Function Attrs: argmemonly mustprogress nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i32(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i32, i1 immarg) #4

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind readnone willreturn
define dso_local i8* @name(i32 noundef %0) local_unnamed_addr #5 {
  %2 = icmp ult i32 %0, 4
  br i1 %2, label %3, label %6

3:                                                ; preds = %1
  %4 = getelementptr inbounds [4 x i8*], [4 x i8*]* @switch.table.name, i32 0, i32 %0
  %5 = load i8*, i8** %4, align 4
  br label %6

6:                                                ; preds = %1, %3
  %7 = phi i8* [ %5, %3 ], [ getelementptr inbounds ([5 x i8], [5 x i8]* @.str.4, i32 0, i32 0), %1 ]
  ret i8* %7
}

; Function Attrs: nofree nounwind
define dso_local i32 @main() local_unnamed_addr #6 {
  %1 = alloca %struct.box, align 8
  %2 = alloca %struct.box, align 8
  %3 = load %struct.node*, %struct.node** @list, align 4, !tbaa !13
  %4 = icmp eq %struct.node* %3, null
  br i1 %4, label %48, label %7

5:                                                ; preds = %7
  %6 = icmp eq i32 %17, 565
  br i1 %6, label %21, label %48

7:                                                ; preds = %0, %7
  %8 = phi %struct.node* [ %19, %7 ], [ %3, %0 ]
  %9 = phi i32 [ %17, %7 ], [ 0, %0 ]
  %10 = getelementptr inbounds %struct.node, %struct.node* %8, i32 0, i32 1
  %11 = load i16, i16* %10, align 4
  %12 = ashr i16 %11, 3
  %13 = sext i16 %12 to i32
  %14 = and i16 %11, 7
  %15 = zext i16 %14 to i32
  %16 = mul nsw i32 %13, %15
  %17 = add nsw i32 %16, %9
  %18 = getelementptr inbounds %struct.node, %struct.node* %8, i32 0, i32 0
  %19 = load %struct.node*, %struct.node** %18, align 4, !tbaa !13
  %20 = icmp eq %struct.node* %19, null
  br i1 %20, label %5, label %7, !llvm.loop !15

21:                                               ; preds = %5
  %22 = load volatile i32, i32* @three, align 4, !tbaa !16
  %23 = bitcast %struct.box* %2 to i8*
  call void @llvm.lifetime.start.p0i8(i64 24, i8* nonnull %23) #7
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* noundef nonnull align 8 dereferenceable(24) %23, i8* noundef nonnull align 8 dereferenceable(24) bitcast ([3 x i64]* @constinit to i8*), i32 24, i1 false), !tbaa.struct !11
  call void @grow(%struct.box* nonnull sret(%struct.box) align 8 %1, %struct.box* noundef nonnull %2, i32 noundef %22) #8
  call void @llvm.lifetime.end.p0i8(i64 24, i8* nonnull %23) #7
  %24 = getelementptr inbounds %struct.box, %struct.box* %1, i32 0, i32 0, i32 2
  %25 = load i64, i64* %24, align 8, !tbaa !7
  %26 = icmp eq i64 %25, 3298534883328
  br i1 %26, label %27, label %48

27:                                               ; preds = %21
  %28 = load volatile i32, i32* @three, align 4, !tbaa !16
  %29 = call i8* @name(i32 noundef %28) #8
  %30 = getelementptr inbounds i8, i8* %29, i32 2
  %31 = load i8, i8* %30, align 1, !tbaa !12
  %32 = icmp eq i8 %31, 114
  br i1 %32, label %33, label %48

33:                                               ; preds = %27
  %34 = load volatile i32, i32* @three, align 4, !tbaa !16
  %35 = add i32 %34, -2
  %36 = icmp ult i32 %35, -4
  br i1 %36, label %37, label %48

37:                                               ; preds = %33
  %38 = load volatile i32, i32* @three, align 4, !tbaa !16
  %39 = sitofp i32 %38 to double
  %40 = fmul double %39, 2.500000e+00
  %41 = fptosi double %40 to i32
  %42 = icmp eq i32 %41, 7
  br i1 %42, label %43, label %48

43:                                               ; preds = %37
  %44 = load volatile i32, i32* @three, align 4, !tbaa !16
  %45 = call i32 (i32, ...) @total(i32 noundef %44, i32 noundef 10, i32 noundef 20, i32 noundef 30) #8
  %46 = icmp eq i32 %45, 60
  %47 = select i1 %46, i32 0, i32 6
  br label %48

48:                                               ; preds = %0, %37, %33, %27, %21, %5, %43
  %49 = phi i32 [ %47, %43 ], [ 1, %5 ], [ 2, %21 ], [ 3, %27 ], [ 4, %33 ], [ 5, %37 ], [ 1, %0 ]
  ret i32 %49
}

attributes #0 = { nofree noinline nosync nounwind "frame-pointer"="none" "min-legal-vector-width"="0" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+a,+c,+m" }
attributes #1 = { argmemonly mustprogress nofree nosync nounwind willreturn }
attributes #2 = { mustprogress nofree nosync nounwind willreturn }
attributes #3 = { mustprogress nofree noinline nosync nounwind willreturn "frame-pointer"="none" "min-legal-vector-width"="0" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+a,+c,+m" }
attributes #4 = { argmemonly mustprogress nofree nounwind willreturn }
attributes #5 = { mustprogress nofree noinline norecurse nosync nounwind readnone willreturn "frame-pointer"="none" "min-legal-vector-width"="0" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+a,+c,+m" }
attributes #6 = { nofree nounwind "frame-pointer"="none" "min-legal-vector-width"="0" "no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+a,+c,+m" }
attributes #7 = { nounwind }
attributes #8 = { nobuiltin "no-builtins" }

!llvm.module.flags = !{!0, !1, !2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 1, !"target-abi", !"ilp32"}
!2 = !{i32 1, !"SmallDataLimit", i32 8}
!3 = !{!"Debian clang version 14.0.6"}
!4 = distinct !{!4, !5, !6}
!5 = !{!"llvm.loop.mustprogress"}
!6 = !{!"llvm.loop.unroll.disable"}
!7 = !{!8, !8, i64 0}
!8 = !{!"long long", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{i64 0, i64 24, !12}
!12 = !{!9, !9, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"any pointer", !9, i64 0}
!15 = distinct !{!15, !5, !6}
!16 = !{!17, !17, i64 0}
!17 = !{!"int", !9, i64 0}
