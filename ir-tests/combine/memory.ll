; Narrower and wider loads and stores, and byte swaps.
; RUN: llc -mtriple=riscv32 -mattr=+m,+zbb -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i32 @narrow_load(ptr %p) {
; CHECK-LABEL: 'narrow_load:
; CHECK: , narrow_load {{.*}} => (load (add t1, 1), i8)
  %v0 = load i32, ptr %p, align 4
  %v1 = lshr i32 %v0, 8
  %v2 = and i32 %v1, 255
  ret i32 %v2
}

define void @truncating_store(ptr %p, i32 %x) {
; CHECK-LABEL: 'truncating_store:
; CHECK: , truncating_store {{.*}} => (store t2, t1, i8)
  %v0 = trunc i32 %x to i8
  store i8 %v0, ptr %p, align 1
  ret void
}

define void @store_loaded_piece(ptr %p) {
; CHECK-LABEL: 'store_loaded_piece:
; CHECK: , store_loaded_piece {{.*}} => (store {{t[0-9]+}}, {{t[0-9]+}}, i8)
  %v0 = getelementptr i8, ptr %p, i32 8
  %v1 = load i16, ptr %p, align 1
  store i16 %v1, ptr %v0, align 1
  ret void
}

define i32 @swap_bytes(i32 %x) {
; CHECK-LABEL: 'swap_bytes:
; CHECK: , swap_bytes {{.*}} => (bswap t1)
  %v0 = shl i32 %x, 24
  %v1 = shl i32 %x, 8
  %v2 = and i32 %v1, 16711680
  %v3 = or i32 %v0, %v2
  %v4 = lshr i32 %x, 8
  %v5 = and i32 %v4, 65280
  %v6 = lshr i32 %x, 24
  %v7 = or i32 %v5, %v6
  %v8 = or i32 %v3, %v7
  ret i32 %v8
}

define i32 @swap_half(i32 %x) {
; CHECK-LABEL: 'swap_half:
; CHECK: , swap_bytes {{.*}} => (zero_extend (bswap (truncate t1)))
  %v0 = and i32 %x, 255
  %v1 = shl i32 %v0, 8
  %v2 = lshr i32 %x, 8
  %v3 = and i32 %v2, 255
  %v4 = or i32 %v1, %v3
  ret i32 %v4
}

define i32 @little_endian(ptr %p) {
; CHECK-LABEL: 'little_endian:
; CHECK: , merge_loads {{.*}} => (load t1, i32)
  %v0 = load i8, ptr %p, align 4
  %v1 = zext i8 %v0 to i32
  %v2 = getelementptr i8, ptr %p, i32 1
  %v3 = load i8, ptr %v2, align 1
  %v4 = zext i8 %v3 to i32
  %v5 = shl i32 %v4, 8
  %v6 = or i32 %v1, %v5
  %v7 = getelementptr i8, ptr %p, i32 2
  %v8 = load i8, ptr %v7, align 2
  %v9 = zext i8 %v8 to i32
  %v10 = shl i32 %v9, 16
  %v11 = or i32 %v6, %v10
  %v12 = getelementptr i8, ptr %p, i32 3
  %v13 = load i8, ptr %v12, align 1
  %v14 = zext i8 %v13 to i32
  %v15 = shl i32 %v14, 24
  %v16 = or i32 %v11, %v15
  ret i32 %v16
}

define i32 @big_endian(ptr %p) {
; CHECK-LABEL: 'big_endian:
; CHECK: , merge_loads {{.*}} => (bswap (load t1, i32))
  %v0 = load i8, ptr %p, align 4
  %v1 = zext i8 %v0 to i32
  %v2 = shl i32 %v1, 24
  %v3 = getelementptr i8, ptr %p, i32 1
  %v4 = load i8, ptr %v3, align 1
  %v5 = zext i8 %v4 to i32
  %v6 = shl i32 %v5, 16
  %v7 = or i32 %v2, %v6
  %v8 = getelementptr i8, ptr %p, i32 2
  %v9 = load i8, ptr %v8, align 2
  %v10 = zext i8 %v9 to i32
  %v11 = shl i32 %v10, 8
  %v12 = or i32 %v7, %v11
  %v13 = getelementptr i8, ptr %p, i32 3
  %v14 = load i8, ptr %v13, align 1
  %v15 = zext i8 %v14 to i32
  %v16 = or i32 %v12, %v15
  ret i32 %v16
}

define i32 @misaligned_loads(ptr %p) {
; CHECK-LABEL: 'misaligned_loads:
; CHECK-NOT: , merge_loads
  %v0 = load i8, ptr %p, align 1
  %v1 = zext i8 %v0 to i32
  %v2 = getelementptr i8, ptr %p, i32 1
  %v3 = load i8, ptr %v2, align 1
  %v4 = zext i8 %v3 to i32
  %v5 = shl i32 %v4, 8
  %v6 = or i32 %v1, %v5
  ret i32 %v6
}

define i32 @volatile_load(ptr %p) {
; CHECK-LABEL: 'volatile_load:
; CHECK-NOT: , merge_loads
  %v0 = load i8, ptr %p, align 2
  %v1 = zext i8 %v0 to i32
  %v2 = getelementptr i8, ptr %p, i32 1
  %v3 = load volatile i8, ptr %v2, align 1
  %v4 = zext i8 %v3 to i32
  %v5 = shl i32 %v4, 8
  %v6 = or i32 %v1, %v5
  ret i32 %v6
}

define i32 @store_between_loads(ptr %p) {
; CHECK-LABEL: 'store_between_loads:
; CHECK-NOT: , merge_loads
  %v0 = load i8, ptr %p, align 2
  %v1 = zext i8 %v0 to i32
  store i8 5, ptr %p, align 1
  %v2 = getelementptr i8, ptr %p, i32 1
  %v3 = load i8, ptr %v2, align 1
  %v4 = zext i8 %v3 to i32
  %v5 = shl i32 %v4, 8
  %v6 = or i32 %v1, %v5
  ret i32 %v6
}

define void @constants(ptr %p) {
; CHECK-LABEL: 'constants:
; CHECK: , merge_stores {{.*}} => (store 0x4030201, t1, i32)
  store i8 1, ptr %p, align 4
  %v0 = getelementptr i8, ptr %p, i32 1
  store i8 2, ptr %v0, align 1
  %v1 = getelementptr i8, ptr %p, i32 2
  store i8 3, ptr %v1, align 2
  %v2 = getelementptr i8, ptr %p, i32 3
  store i8 4, ptr %v2, align 1
  ret void
}

define void @pieces(ptr %p, i32 %x) {
; CHECK-LABEL: 'pieces:
; CHECK: , merge_stores {{.*}} => (store t2, t1, i32)
  %v0 = getelementptr i8, ptr %p, i32 2
  %v1 = lshr i32 %x, 16
  %v2 = trunc i32 %v1 to i16
  store i16 %v2, ptr %v0, align 2
  %v3 = getelementptr i8, ptr %p, i32 8
  store i32 0, ptr %v3, align 4
  %v4 = trunc i32 %x to i16
  store i16 %v4, ptr %p, align 4
  ret void
}

define void @reversed_pieces(ptr %p, i32 %x) {
; CHECK-LABEL: 'reversed_pieces:
; CHECK: , merge_stores {{.*}} => (store (bswap t2), t1, i32)
  %v0 = lshr i32 %x, 24
  %v1 = trunc i32 %v0 to i8
  store i8 %v1, ptr %p, align 4
  %v2 = getelementptr i8, ptr %p, i32 1
  %v3 = lshr i32 %x, 16
  %v4 = trunc i32 %v3 to i8
  store i8 %v4, ptr %v2, align 1
  %v5 = getelementptr i8, ptr %p, i32 2
  %v6 = lshr i32 %x, 8
  %v7 = trunc i32 %v6 to i8
  store i8 %v7, ptr %v5, align 2
  %v8 = getelementptr i8, ptr %p, i32 3
  %v9 = trunc i32 %x to i8
  store i8 %v9, ptr %v8, align 1
  ret void
}

define void @misaligned_stores(ptr %p) {
; CHECK-LABEL: 'misaligned_stores:
; CHECK-NOT: , merge_stores
  store i8 1, ptr %p, align 1
  %v0 = getelementptr i8, ptr %p, i32 1
  store i8 2, ptr %v0, align 1
  ret void
}

define void @volatile_store(ptr %p) {
; CHECK-LABEL: 'volatile_store:
; CHECK-NOT: , merge_stores
  store volatile i8 1, ptr %p, align 2
  %v0 = getelementptr i8, ptr %p, i32 1
  store i8 2, ptr %v0, align 1
  ret void
}

define i32 @load_between_stores(ptr %p) {
; CHECK-LABEL: 'load_between_stores:
; CHECK-NOT: , merge_stores
  store i8 1, ptr %p, align 2
  %v0 = load i32, ptr %p, align 4
  %v1 = getelementptr i8, ptr %p, i32 1
  store i8 2, ptr %v1, align 1
  ret i32 %v0
}
