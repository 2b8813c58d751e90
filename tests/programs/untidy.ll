; IR as only a person writes it, for the reducer: shared names, implicit numbers and free layout.
%pair = type { i32, %inner }
%inner = type <{ i8, i16 }>
$f = comdat any
@t = thread_local global i32 3
@tab = constant [2 x ptr] [ptr blockaddress(@jump, %a), ptr blockaddress(@jump, %"b c")]
@al = alias i32 (i32, i32), ptr @f
@llvm.used = appending global [1 x ptr] [ptr @f], section "llvm.metadata"
@s = private constant [4 x i8] c"a;{\00", align 1
module asm "nop ; x"
define linkonce_odr i32 @f(i32, i32) noinline optnone "a"="b" comdat {
  %pair=alloca %pair, align 4 ; comment
  call void @llvm.lifetime.start.p0(ptr %pair)
  add i32 %0, %1
  %"q" = getelementptr %pair, ptr %pair, i32 0, i32 1
  store i32 %3, ptr %q
  %v = load %pair, ptr %pair
  %e = extractvalue %pair %v, 0
  %tl = call ptr @llvm.threadlocal.address.p0(ptr @t)
  %at = load atomic i32, ptr %tl seq_cst, align 4
  switch i32 %e, label %4 [ i32 1, label %x   i32 2, label %x
     i32 3, label %4 ; c
     i32 4, label %y ], !prof !0
  br label %x
x: %p = phi i32 [1, %2], [1, %2], [%at, %4]  ret i32 %p
y: %m = call i32 @al (i32 1, i32 %e) ret i32 %m
}
define <2 x float> @jump(ptr %p, <2 x float> %v) { indirectbr ptr %p, [label %a, label %"b c", label %d]
a: ret <2 x float> %v
"b c": %w = fadd fast <2 x float> %v, %v
  ret <2 x float> %w
d: unreachable }
define i32 @mt(i32 %a, i32 %b) { %c = mul i32 %a, %b
 %r = musttail call i32 @f(i32 %c, i32 %b)
 ret i32 %r }
declare void @llvm.lifetime.start.p0(ptr)
declare ptr @llvm.threadlocal.address.p0(ptr)
!0 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4, i32 5}
define i32 @goto(i32 %a) { %r = callbr i32 asm "", "=r,r,!i"(i32 %a) to label %on [label %off]
on: ret i32 %r
off: ret i32 1 }
