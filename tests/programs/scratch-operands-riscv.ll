; Far slots need a temporary, and inline assembly here leaves no register free.

define void @use(ptr %p, ptr %q) noinline nounwind {
  ret void
}

; Both outputs are spilled, far from any pointer into the frame.
define i32 @outputs(i32 %n) noinline nounwind {
  %big = alloca [5000 x i8]
  %dynamic = alloca i8, i32 %n
  call void @use(ptr %big, ptr %dynamic)
  %both = call { i32, i32 } asm sideeffect "li $0, 3; li $1, 4", "=r,={x31}"()
  call void asm sideeffect "", "~{x1},~{x5},~{x6},~{x7},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x16},~{x17},~{x18},~{x19},~{x20},~{x21},~{x22},~{x23},~{x24},~{x25},~{x26},~{x27},~{x28},~{x29},~{x30}"()
  %a = extractvalue { i32, i32 } %both, 0
  %b = extractvalue { i32, i32 } %both, 1
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The statement leaves no register free, and `%n` is spilled around it.
define i32 @crowded(i32 %n) noinline nounwind {
  %big = alloca [5000 x i8]
  %dynamic = alloca i8, i32 %n
  call void @use(ptr %big, ptr %dynamic)
  %next = call i32 asm sideeffect "addi t6, t6, 1; li a0, 0; li t0, 0; li ra, 0", "={x31},0,~{x1},~{x5},~{x6},~{x7},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x16},~{x17},~{x18},~{x19},~{x20},~{x21},~{x22},~{x23},~{x24},~{x25},~{x26},~{x27},~{x28},~{x29},~{x30}"(i32 %n)
  %one = sub i32 %next, %n
  ret i32 %one
}

define i32 @main() nounwind {
  %seven = call i32 @outputs(i32 16)
  %one = call i32 @crowded(i32 16)
  %sum = add i32 %seven, %one
  %wrong = icmp ne i32 %sum, 8
  %status = zext i1 %wrong to i32
  ret i32 %status
}
