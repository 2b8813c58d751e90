; RUN: not llc -mtriple=riscv32 < %s 2>&1 | FileCheck %s

; CHECK: :4:1: error: section `.bss.early` can hold only zeros
@count = global i32 1, section ".bss.early"
