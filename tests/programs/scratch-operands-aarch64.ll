; Far slots and float constants need x16, and here it and x17 hold operands of inline assembly.

define void @use(ptr %p, ptr %q) noinline nounwind {
  ret void
}

define i64 @beside_a_constant() noinline nounwind {
  %sum = call i64 asm sideeffect "add $0, x16, x17", "=r,{x16},{x17},{d0},w"(i64 3, i64 4, double 1.234567, double 7.654321)
  ret i64 %sum
}

; The statement leaves no register free, and its inputs and outputs are spilled far from any pointer into the frame.
define i64 @crowded(i64 %n, i64 %m) noinline nounwind {
  %big = alloca [40000 x i8]
  %dynamic = alloca i8, i64 %n
  call void @use(ptr %big, ptr %dynamic)
  call void asm sideeffect "", "~{x0},~{x1},~{x2},~{x3},~{x4},~{x5},~{x6},~{x7},~{x8},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x18},~{x19},~{x20},~{x21},~{x22},~{x23},~{x24},~{x25},~{x26},~{x27},~{x28},~{x30}"()
  %both = call { i64, i64 } asm sideeffect "add x16, x16, #1; add x17, x17, #2; mov x0, #0; mov x1, #0",
      "={x16},={x17},0,1,~{x0},~{x1},~{x2},~{x3},~{x4},~{x5},~{x6},~{x7},~{x8},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x18},~{x19},~{x20},~{x21},~{x22},~{x23},~{x24},~{x25},~{x26},~{x27},~{x28},~{x30}"(i64 %n, i64 %m)
  call void asm sideeffect "", "~{x0},~{x1},~{x2},~{x3},~{x4},~{x5},~{x6},~{x7},~{x8},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x18},~{x19},~{x20},~{x21},~{x22},~{x23},~{x24},~{x25},~{x26},~{x27},~{x28},~{x30}"()
  %a = extractvalue { i64, i64 } %both, 0
  %b = extractvalue { i64, i64 } %both, 1
  %one = sub i64 %a, %n
  %two = sub i64 %b, %m
  %three = add i64 %one, %two
  ret i64 %three
}

define i32 @main() nounwind {
  %seven = call i64 @beside_a_constant()
  %three = call i64 @crowded(i64 16, i64 100)
  %sum = add i64 %seven, %three
  %wrong = icmp ne i64 %sum, 10
  %status = zext i1 %wrong to i32
  ret i32 %status
}
