; The build attributes say how large a wchar_t and the smallest enum are.
; RUN: llc -mtriple=thumbv6m-none-eabi < %s | FileCheck %s
; CHECK: .eabi_attribute 18, 2
; CHECK: .eabi_attribute 26, 1

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"wchar_size", i32 2}
!1 = !{i32 1, !"min_enum_size", i32 1}
