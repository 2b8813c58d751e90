; ModuleID = 'sample.ccd2c4f016f6bda5-cgu.0'
source_filename = "sample.ccd2c4f016f6bda5-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

@alloc_dc43013f325905b4b2f573b340308628 = private unnamed_addr constant [8 x i8] c"\00\00\00\00\00\01\00\00", align 8
@vtable.0 = private unnamed_addr constant <{ [24 x i8], ptr }> <{ [24 x i8] c"\00\00\00\00\00\00\00\00\08\00\00\00\00\00\00\00\08\00\00\00\00\00\00\00", ptr @"_ZN48_$LT$sample..Square$u20$as$u20$sample..Shape$GT$4area17hba7a13dd354003f0E" }>, align 8
@alloc_ce6bd103009a3ffe1bfd93c13e5381ff = private unnamed_addr constant [4 x i8] c"4711", align 1
@alloc_d86d3411823f7e8757ad3b9697298b50 = private unnamed_addr constant [3 x i8] c"47x", align 1

; <sample::Square as sample::Shape>::area
; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define internal void @"_ZN48_$LT$sample..Square$u20$as$u20$sample..Shape$GT$4area17hba7a13dd354003f0E"(ptr dead_on_unwind noalias noundef writable writeonly sret([32 x i8]) align 16 captures(none) dereferenceable(32) initializes((0, 16)) %_0, ptr noalias noundef readonly align 8 captures(none) dereferenceable(8) %self) unnamed_addr #0 {
start:
  %_5 = load i64, ptr %self, align 8, !noundef !2
  %_4 = zext i64 %_5 to i128
  %0 = mul nuw i128 %_4, %_4
  %1 = tail call { i128, i1 } @llvm.umul.with.overflow.i128(i128 %0, i128 3)
  %_14.1 = extractvalue { i128, i1 } %1, 1
  br i1 %_14.1, label %bb5, label %bb8, !prof !3

bb8:                                              ; preds = %start
  %_14.0 = extractvalue { i128, i1 } %1, 0
  %2 = getelementptr inbounds nuw i8, ptr %_0, i64 16
  store i128 %_14.0, ptr %2, align 16
  br label %bb5

bb5:                                              ; preds = %start, %bb8
  %storemerge = phi i128 [ 1, %bb8 ], [ 0, %start ]
  store i128 %storemerge, ptr %_0, align 16
  ret void
}

; sample::parse
; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable
define internal fastcc void @_ZN6sample5parse17h3578a096b41ec6aeE(ptr dead_on_unwind noalias noundef nonnull writable writeonly align 8 captures(none) dereferenceable(16) %_0, ptr noalias noundef nonnull readonly align 1 captures(address) %text.0, i64 noundef range(i64 0, -9223372036854775808) %text.1) unnamed_addr #1 personality ptr @rust_eh_personality {
start:
  %_7 = getelementptr inbounds nuw i8, ptr %text.0, i64 %text.1
  tail call void @llvm.experimental.noalias.scope.decl(metadata !4)
  %_6.i14.i = icmp samesign eq i64 %text.1, 0
  br i1 %_6.i14.i, label %bb10.i, label %bb3.i

bb3.i:                                            ; preds = %start, %bb7.i
  %accum.sroa.0.017.i = phi i32 [ %4, %bb7.i ], [ 0, %start ]
  %_16.i1216.i = phi ptr [ %_16.i.i, %bb7.i ], [ %text.0, %start ]
  %_9.0.i1315.i = phi i64 [ %_9.0.i.i, %bb7.i ], [ 0, %start ]
  %_16.i.i = getelementptr inbounds nuw i8, ptr %_16.i1216.i, i64 1
  %.val.i = load i8, ptr %_16.i1216.i, align 1, !noalias !7, !noundef !2
  %0 = add i8 %.val.i, -48
  %or.cond.i.i.i = icmp ult i8 %0, 10
  br i1 %or.cond.i.i.i, label %bb2.i.i.i, label %bb8.i

bb2.i.i.i:                                        ; preds = %bb3.i
  %1 = tail call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %accum.sroa.0.017.i, i32 10)
  %_12.1.i.i.i = extractvalue { i32, i1 } %1, 1
  br i1 %_12.1.i.i.i, label %bb8.i, label %bb7.i, !prof !3

bb10.i:                                           ; preds = %bb7.i, %start
  %accum.sroa.0.0.lcssa.i = phi i32 [ 0, %start ], [ %4, %bb7.i ]
  %2 = getelementptr inbounds nuw i8, ptr %_0, i64 4
  store i32 %accum.sroa.0.0.lcssa.i, ptr %2, align 4, !alias.scope !10, !noalias !13
  br label %_ZN4core4iter6traits8iterator8Iterator8try_fold17h9956fb11eb9b348dE.exit

bb8.i:                                            ; preds = %bb2.i.i.i, %bb3.i
  %3 = getelementptr inbounds nuw i8, ptr %_0, i64 8
  store i64 %_9.0.i1315.i, ptr %3, align 8, !alias.scope !14, !noalias !13
  br label %_ZN4core4iter6traits8iterator8Iterator8try_fold17h9956fb11eb9b348dE.exit

bb7.i:                                            ; preds = %bb2.i.i.i
  %_12.0.i.i.i = extractvalue { i32, i1 } %1, 0
  %_16.i.i.i = zext nneg i8 %0 to i32
  %4 = tail call i32 @llvm.uadd.sat.i32(i32 %_12.0.i.i.i, i32 %_16.i.i.i)
  %_9.0.i.i = add nuw nsw i64 %_9.0.i1315.i, 1
  %_6.i.i = icmp eq ptr %_16.i.i, %_7
  br i1 %_6.i.i, label %bb10.i, label %bb3.i

_ZN4core4iter6traits8iterator8Iterator8try_fold17h9956fb11eb9b348dE.exit: ; preds = %bb10.i, %bb8.i
  %storemerge.i = phi i32 [ 1, %bb8.i ], [ 0, %bb10.i ]
  store i32 %storemerge.i, ptr %_0, align 8, !alias.scope !4, !noalias !13
  ret void
}

; Function Attrs: nounwind uwtable
define noundef range(i32 0, 6) i32 @main() unnamed_addr #2 personality ptr @rust_eh_personality {
start:
  %0 = alloca [1 x i8], align 4
  %1 = alloca [4 x i8], align 4
  %2 = alloca [16 x i8], align 8
  %3 = alloca [16 x i8], align 8
  %4 = alloca [16 x i8], align 8
  %_24 = alloca [32 x i8], align 16
  %_13 = alloca [16 x i8], align 8
  %_9 = alloca [16 x i8], align 8
  %_5 = alloca [32 x i8], align 16
  call void @llvm.lifetime.start.p0(i64 16, ptr nonnull %4)
  store ptr @alloc_dc43013f325905b4b2f573b340308628, ptr %4, align 8
  %5 = getelementptr inbounds nuw i8, ptr %4, i64 8
  store ptr @vtable.0, ptr %5, align 8
  call void asm sideeffect "", "r,~{memory}"(ptr nonnull %4) #8, !srcloc !17
  %shape.0 = load ptr, ptr %4, align 8, !nonnull !2, !align !18, !noundef !2
  %shape.1 = load ptr, ptr %5, align 8, !nonnull !2, !align !19, !noundef !2
  call void @llvm.lifetime.end.p0(i64 16, ptr nonnull %4)
  call void @llvm.lifetime.start.p0(i64 32, ptr nonnull %_5)
  %6 = getelementptr inbounds nuw i8, ptr %shape.1, i64 24
  %7 = load ptr, ptr %6, align 8, !invariant.load !2, !nonnull !2
  call void %7(ptr noalias noundef nonnull sret([32 x i8]) align 16 captures(address) dereferenceable(32) %_5, ptr noundef nonnull align 1 %shape.0) #9
  %8 = load i128, ptr %_5, align 16, !range !20, !noundef !2
  %9 = getelementptr inbounds nuw i8, ptr %_5, i64 16
  %_35 = load i128, ptr %9, align 16
  call void @llvm.lifetime.start.p0(i64 16, ptr nonnull %_9)
  call void @llvm.lifetime.start.p0(i64 16, ptr nonnull %3)
  store ptr @alloc_ce6bd103009a3ffe1bfd93c13e5381ff, ptr %3, align 8
  %10 = getelementptr inbounds nuw i8, ptr %3, i64 8
  store i64 4, ptr %10, align 8
  call void asm sideeffect "", "r,~{memory}"(ptr nonnull %3) #8, !srcloc !17
  %_10.0 = load ptr, ptr %3, align 8, !nonnull !2, !align !18, !noundef !2
  %_10.1 = load i64, ptr %10, align 8, !noundef !2
  call void @llvm.lifetime.end.p0(i64 16, ptr nonnull %3)
; call sample::parse
  call fastcc void @_ZN6sample5parse17h3578a096b41ec6aeE(ptr noalias noundef align 8 captures(address) dereferenceable(16) %_9, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %_10.0, i64 noundef %_10.1) #10
  %11 = load i32, ptr %_9, align 8, !range !21, !alias.scope !22, !noalias !25, !noundef !2
  %_5.i = icmp eq i32 %11, 0
  %__self_0.i = getelementptr inbounds nuw i8, ptr %_9, i64 4
  %__self_0.val.i = load i32, ptr %__self_0.i, align 4
  %_0.i3.i = icmp eq i32 %__self_0.val.i, 4711
  %or.cond = select i1 %_5.i, i1 %_0.i3.i, i1 false
  call void @llvm.lifetime.end.p0(i64 16, ptr nonnull %_9)
  br i1 %or.cond, label %bb4, label %bb8

bb4:                                              ; preds = %start
  call void @llvm.lifetime.start.p0(i64 16, ptr nonnull %_13)
  call void @llvm.lifetime.start.p0(i64 16, ptr nonnull %2)
  store ptr @alloc_d86d3411823f7e8757ad3b9697298b50, ptr %2, align 8
  %12 = getelementptr inbounds nuw i8, ptr %2, i64 8
  store i64 3, ptr %12, align 8
  call void asm sideeffect "", "r,~{memory}"(ptr nonnull %2) #8, !srcloc !17
  %_14.0 = load ptr, ptr %2, align 8, !nonnull !2, !align !18, !noundef !2
  %_14.1 = load i64, ptr %12, align 8, !noundef !2
  call void @llvm.lifetime.end.p0(i64 16, ptr nonnull %2)
; call sample::parse
  call fastcc void @_ZN6sample5parse17h3578a096b41ec6aeE(ptr noalias noundef align 8 captures(address) dereferenceable(16) %_13, ptr noalias noundef nonnull readonly align 1 captures(address, read_provenance) %_14.0, i64 noundef %_14.1) #10
  %13 = load i32, ptr %_13, align 8, !range !21, !alias.scope !27, !noalias !30, !noundef !2
  %_5.i1 = icmp eq i32 %13, 0
  %__self_01.i9 = getelementptr inbounds nuw i8, ptr %_13, i64 8
  %__self_01.val.i10 = load i64, ptr %__self_01.i9, align 8
  %_0.i.i = icmp ne i64 %__self_01.val.i10, 2
  %_0.sroa.0.0.shrunk.i2.not = select i1 %_5.i1, i1 true, i1 %_0.i.i
  call void @llvm.lifetime.end.p0(i64 16, ptr nonnull %_13)
  br label %bb8

bb8:                                              ; preds = %start, %bb4
  %_6.sroa.0.0.off0 = phi i1 [ %_0.sroa.0.0.shrunk.i2.not, %bb4 ], [ true, %start ]
  %14 = trunc nuw i128 %8 to i1
  %15 = icmp ne i128 %_35, 3626777458843887524118528
  %not. = xor i1 %14, true
  %_4.sroa.0.0.off0 = select i1 %not., i1 true, i1 %15
  call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %1)
  store float 3.005000e+02, ptr %1, align 4
  call void asm sideeffect "", "r,~{memory}"(ptr nonnull %1) #8, !srcloc !17
  %_18 = load float, ptr %1, align 4, !noundef !2
  call void @llvm.lifetime.end.p0(i64 4, ptr nonnull %1)
  call void @llvm.lifetime.start.p0(i64 32, ptr nonnull %_24)
  store <8 x i16> splat (i16 7), ptr %_24, align 16
  %_25.sroa.11.0._24.sroa_idx = getelementptr inbounds nuw i8, ptr %_24, i64 16
  store <8 x i16> splat (i16 7), ptr %_25.sroa.11.0._24.sroa_idx, align 16
  call void asm sideeffect "", "r,~{memory}"(ptr nonnull %_24) #8, !srcloc !17
  %16 = load <16 x i16>, ptr %_24, align 16
  %17 = zext <16 x i16> %16 to <16 x i32>
  %18 = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %17)
  %_17 = call i8 @llvm.fptoui.sat.i8.f32(float %_18)
  %_16 = icmp ne i8 %_17, -1
  %_19.not = icmp eq i32 %18, 112
  call void @llvm.lifetime.start.p0(i64 1, ptr nonnull %0)
  store i8 -3, ptr %0, align 4
  call void asm sideeffect "", "r,~{memory}"(ptr nonnull %0) #8, !srcloc !17
  %_28 = load i8, ptr %0, align 4, !noundef !2
  call void @llvm.lifetime.end.p0(i64 1, ptr nonnull %0)
  %_26 = icmp slt i8 %_28, 2
  call void @llvm.lifetime.end.p0(i64 32, ptr nonnull %_24)
  call void @llvm.lifetime.end.p0(i64 32, ptr nonnull %_5)
  %brmerge = select i1 %_4.sroa.0.0.off0, i1 true, i1 %_6.sroa.0.0.off0
  %brmerge18 = or i1 %brmerge, %_16
  %.mux = select i1 %_6.sroa.0.0.off0, i32 2, i32 3
  %.mux.mux = select i1 %_4.sroa.0.0.off0, i32 1, i32 %.mux
  %spec.select = select i1 %_26, i32 0, i32 5
  %.mux.mux.mux = select i1 %_19.not, i32 %spec.select, i32 4
  %_0.sroa.0.0.i14 = select i1 %brmerge18, i32 %.mux.mux, i32 %.mux.mux.mux
  ret i32 %_0.sroa.0.0.i14
}

declare i32 @rust_eh_personality(...) unnamed_addr #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr captures(none)) #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr captures(none)) #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { i128, i1 } @llvm.umul.with.overflow.i128(i128, i128) #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32) #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.uadd.sat.i32(i32, i32) #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i8 @llvm.fptoui.sat.i8.f32(float) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #6

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.vector.reduce.add.v16i32(<16 x i32>) #7

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable "frame-pointer"="non-leaf" "probe-stack"="inline-asm" "target-cpu"="generic" "target-features"="+v8a,+outline-atomics" }
attributes #1 = { nofree noinline norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable "frame-pointer"="non-leaf" "probe-stack"="inline-asm" "target-cpu"="generic" "target-features"="+v8a,+outline-atomics" }
attributes #2 = { nounwind uwtable "frame-pointer"="non-leaf" "probe-stack"="inline-asm" "target-cpu"="generic" "target-features"="+v8a,+outline-atomics" }
attributes #3 = { "target-cpu"="generic" }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #7 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { nounwind }
attributes #9 = { inlinehint nounwind }
attributes #10 = { noinline nounwind }

!llvm.module.flags = !{!0}
!llvm.ident = !{!1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{!"rustc version 1.94.0 (4a4ef493e 2026-03-02)"}
!2 = !{}
!3 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!4 = !{!5}
!5 = distinct !{!5, !6, !"_ZN4core4iter6traits8iterator8Iterator8try_fold17h9956fb11eb9b348dE: %_0"}
!6 = distinct !{!6, !"_ZN4core4iter6traits8iterator8Iterator8try_fold17h9956fb11eb9b348dE"}
!7 = !{!5, !8, !9}
!8 = distinct !{!8, !6, !"_ZN4core4iter6traits8iterator8Iterator8try_fold17h9956fb11eb9b348dE: %self"}
!9 = distinct !{!9, !6, !"_ZN4core4iter6traits8iterator8Iterator8try_fold17h9956fb11eb9b348dE: argument 2"}
!10 = !{!11, !5}
!11 = distinct !{!11, !12, !"_ZN79_$LT$core..result..Result$LT$T$C$E$GT$$u20$as$u20$core..ops..try_trait..Try$GT$11from_output17hbae1358244b08decE: %_0"}
!12 = distinct !{!12, !"_ZN79_$LT$core..result..Result$LT$T$C$E$GT$$u20$as$u20$core..ops..try_trait..Try$GT$11from_output17hbae1358244b08decE"}
!13 = !{!8, !9}
!14 = !{!15, !5}
!15 = distinct !{!15, !16, !"_ZN153_$LT$core..result..Result$LT$T$C$F$GT$$u20$as$u20$core..ops..try_trait..FromResidual$LT$core..result..Result$LT$core..convert..Infallible$C$E$GT$$GT$$GT$13from_residual17h71172cee28ea3948E: %_0"}
!16 = distinct !{!16, !"_ZN153_$LT$core..result..Result$LT$T$C$F$GT$$u20$as$u20$core..ops..try_trait..FromResidual$LT$core..result..Result$LT$core..convert..Infallible$C$E$GT$$GT$$GT$13from_residual17h71172cee28ea3948E"}
!17 = !{i64 875151126371279}
!18 = !{i64 1}
!19 = !{i64 8}
!20 = !{i128 0, i128 2}
!21 = !{i32 0, i32 2}
!22 = !{!23}
!23 = distinct !{!23, !24, !"_ZN74_$LT$core..result..Result$LT$T$C$E$GT$$u20$as$u20$core..cmp..PartialEq$GT$2eq17ha929ffa92668cfb5E: %self"}
!24 = distinct !{!24, !"_ZN74_$LT$core..result..Result$LT$T$C$E$GT$$u20$as$u20$core..cmp..PartialEq$GT$2eq17ha929ffa92668cfb5E"}
!25 = !{!26}
!26 = distinct !{!26, !24, !"_ZN74_$LT$core..result..Result$LT$T$C$E$GT$$u20$as$u20$core..cmp..PartialEq$GT$2eq17ha929ffa92668cfb5E: %other"}
!27 = !{!28}
!28 = distinct !{!28, !29, !"_ZN74_$LT$core..result..Result$LT$T$C$E$GT$$u20$as$u20$core..cmp..PartialEq$GT$2eq17ha929ffa92668cfb5E: %self"}
!29 = distinct !{!29, !"_ZN74_$LT$core..result..Result$LT$T$C$E$GT$$u20$as$u20$core..cmp..PartialEq$GT$2eq17ha929ffa92668cfb5E"}
!30 = !{!31}
!31 = distinct !{!31, !29, !"_ZN74_$LT$core..result..Result$LT$T$C$E$GT$$u20$as$u20$core..cmp..PartialEq$GT$2eq17ha929ffa92668cfb5E: %other"}
