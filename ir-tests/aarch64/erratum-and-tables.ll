; The `nop`s that avoid erratum 835769 count toward the distances in a jump table.
; RUN: llc -mtriple=aarch64 < %s | FileCheck %s --check-prefix=PLAIN
; RUN: llc -mtriple=aarch64 -mattr=+fix-cortex-a53-835769 < %s | FileCheck %s --check-prefix=PADDED

; Without them, a byte just reaches the last case.
; PLAIN:  ldrsb x17
; PADDED: ldrsh x17
define i64 @dispatch(i32 %key, ptr %p, i128 %wide, i64 %a) {
  switch i32 %key, label %other [i32 0, label %long
                                 i32 1, label %one
                                 i32 2, label %two
                                 i32 3, label %three
                                 i32 4, label %four]
long:
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  cmpxchg ptr %p, i128 %wide, i128 %wide monotonic monotonic
  %loaded0 = load volatile i64, ptr %p
  %product0 = mul i64 %loaded0, %a
  %sum0 = add i64 %product0, %a
  %loaded1 = load volatile i64, ptr %p
  %product1 = mul i64 %loaded1, %sum0
  %sum1 = add i64 %product1, %a
  %loaded2 = load volatile i64, ptr %p
  %product2 = mul i64 %loaded2, %sum1
  %sum2 = add i64 %product2, %a
  %loaded3 = load volatile i64, ptr %p
  %product3 = mul i64 %loaded3, %sum2
  %sum3 = add i64 %product3, %a
  %loaded4 = load volatile i64, ptr %p
  %product4 = mul i64 %loaded4, %sum3
  %sum4 = add i64 %product4, %a
  %loaded5 = load volatile i64, ptr %p
  %product5 = mul i64 %loaded5, %sum4
  %sum5 = add i64 %product5, %a
  ret i64 %sum5
one:
  ret i64 11
two:
  ret i64 2
three:
  ret i64 35
four:
  ret i64 4
other:
  ret i64 0
}
