; What the `metadata` fuzzer compiles. Its input takes the place of the numbered nodes, which are its seed.

%struct.item = type { i32, i8, i32, [4 x i8], ptr }

@total = global i32 0, align 4, !dbg !0

define i32 @weigh(ptr %0, i32 %1) !dbg !20 {
    #dbg_value(ptr %0, !42, !DIExpression(), !47)
    #dbg_value(i32 %1, !43, !DIExpression(), !47)
    #dbg_value(i32 0, !44, !DIExpression(), !47)
    #dbg_value(i32 0, !45, !DIExpression(), !48)
  %3 = icmp sgt i32 %1, 0, !dbg !49
  br i1 %3, label %4, label %6, !dbg !51

4:
  %5 = load i32, ptr @total, align 4
  br label %8, !dbg !51

6:
  %7 = phi i32 [ 0, %2 ], [ %15, %8 ], !dbg !47
  ret i32 %7, !dbg !52

8:
  %9 = phi i32 [ 0, %4 ], [ %16, %8 ]
  %10 = phi i32 [ 0, %4 ], [ %15, %8 ]
    #dbg_value(i32 %9, !45, !DIExpression(), !48)
    #dbg_value(i32 %10, !44, !DIExpression(), !47)
  %11 = getelementptr inbounds nuw %struct.item, ptr %0, i32 %9, !dbg !53
  %12 = load volatile i32, ptr %11, align 4, !dbg !54
    #dbg_value(i32 %12, !55, !DIExpression(), !58)
  %13 = shl nsw i32 %12, 1, !dbg !60
  %14 = add i32 %13, %10, !dbg !61
  %15 = add i32 %14, %5, !dbg !62
    #dbg_value(i32 %15, !44, !DIExpression(), !47)
  %16 = add nuw nsw i32 %9, 1, !dbg !63
    #dbg_value(i32 %16, !45, !DIExpression(), !48)
  %17 = icmp eq i32 %16, %1, !dbg !64
  br i1 %17, label %6, label %8, !dbg !65, !llvm.loop !66
}

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!12, !13}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "total", scope: !2, file: !3, line: 3, type: !11, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, globals: !10, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "p.c", directory: ".", checksumkind: CSK_MD5, checksum: "d0d56f4748655086ddcc955dca226639")
!4 = !{!5}
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "kind", file: !3, line: 1, baseType: !6, size: 32, elements: !7)
!6 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!7 = !{!8, !9}
!8 = !DIEnumerator(name: "PLAIN", value: 0)
!9 = !DIEnumerator(name: "FANCY", value: 1)
!10 = !{!0}
!11 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!12 = !{i32 7, !"Dwarf Version", i32 5}
!13 = !{i32 2, !"Debug Info Version", i32 3}
!20 = distinct !DISubprogram(name: "weigh", scope: !3, file: !3, line: 5, type: !21, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !41, keyInstructions: true)
!21 = !DISubroutineType(types: !22)
!22 = !{!11, !23, !11}
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !24, size: 32)
!24 = !DIDerivedType(tag: DW_TAG_typedef, name: "item", file: !3, line: 2, baseType: !25)
!25 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "item", file: !3, line: 2, size: 160, elements: !26)
!26 = !{!27, !29, !30, !31, !37}
!27 = !DIDerivedType(tag: DW_TAG_member, name: "weight", scope: !25, file: !3, line: 2, baseType: !28, size: 32)
!28 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !11)
!29 = !DIDerivedType(tag: DW_TAG_member, name: "flag", scope: !25, file: !3, line: 2, baseType: !6, size: 3, offset: 32, flags: DIFlagBitField, extraData: i64 32)
!30 = !DIDerivedType(tag: DW_TAG_member, name: "kind", scope: !25, file: !3, line: 2, baseType: !5, size: 32, offset: 64)
!31 = !DIDerivedType(tag: DW_TAG_member, name: "name", scope: !25, file: !3, line: 2, baseType: !32, size: 32, offset: 96)
!32 = !DICompositeType(tag: DW_TAG_array_type, baseType: !33, size: 32, elements: !35)
!33 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !34)
!34 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_unsigned_char)
!35 = !{!36}
!36 = !DISubrange(count: 4)
!37 = !DIDerivedType(tag: DW_TAG_member, name: "hook", scope: !25, file: !3, line: 2, baseType: !38, size: 32, offset: 128)
!38 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !39, size: 32)
!39 = !DISubroutineType(types: !40)
!40 = !{!11, !11}
!41 = !{!42, !43, !44, !45}
!42 = !DILocalVariable(name: "it", arg: 1, scope: !20, file: !3, line: 5, type: !23)
!43 = !DILocalVariable(name: "count", arg: 2, scope: !20, file: !3, line: 5, type: !11)
!44 = !DILocalVariable(name: "sum", scope: !20, file: !3, line: 6, type: !11)
!45 = !DILocalVariable(name: "i", scope: !46, file: !3, line: 7, type: !11)
!46 = distinct !DILexicalBlock(scope: !20, file: !3, line: 7, column: 3)
!47 = !DILocation(line: 0, scope: !20)
!48 = !DILocation(line: 0, scope: !46)
!49 = !DILocation(line: 7, column: 21, scope: !50)
!50 = distinct !DILexicalBlock(scope: !46, file: !3, line: 7, column: 3)
!51 = !DILocation(line: 7, column: 3, scope: !46)
!52 = !DILocation(line: 8, column: 3, scope: !20)
!53 = !DILocation(line: 7, column: 48, scope: !50)
!54 = !DILocation(line: 7, column: 54, scope: !50)
!55 = !DILocalVariable(name: "n", arg: 1, scope: !56, file: !3, line: 4, type: !11)
!56 = distinct !DISubprogram(name: "twice", scope: !3, file: !3, line: 4, type: !39, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !57, keyInstructions: true)
!57 = !{!55}
!58 = !DILocation(line: 0, scope: !56, inlinedAt: !59)
!59 = distinct !DILocation(line: 7, column: 42, scope: !50)
!60 = !DILocation(line: 4, column: 43, scope: !56, inlinedAt: !59)
!61 = !DILocation(line: 4, column: 47, scope: !56, inlinedAt: !59)
!62 = !DILocation(line: 7, column: 39, scope: !50)
!63 = !DILocation(line: 7, column: 31, scope: !50)
!64 = !DILocation(line: 7, column: 21, scope: !50)
!65 = !DILocation(line: 7, column: 3, scope: !46)
!66 = distinct !{!66, !67, !68, !69, !70}
!67 = !DILocation(line: 7, column: 3, scope: !46)
!68 = !DILocation(line: 7, column: 60, scope: !46)
!69 = !{!"llvm.loop.mustprogress"}
!70 = !{!"llvm.loop.unroll.disable"}
