; Calls `@total` of total.ll on ten samples, whose quarters add up to 5,000,000,000: more than 32 bits hold.
target triple = "riscv32-unknown-elf"

@samples = global [10 x i32] [
  i32 2000000000, i32 -2000000000, i32 2000000000, i32 -2000000000, i32 2000000000,
  i32 -2000000000, i32 2000000000, i32 -2000000000, i32 2000000000, i32 -2000000000
]

declare i64 @total(ptr, i32)

define i64 @loud() {
  %total = call i64 @total(ptr @samples, i32 10)
  ret i64 %total
}
