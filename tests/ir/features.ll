; A little of everything that the reader accepts. `main` prints "ok" and returns 0, or the number of the failed check.
source_filename = "features.c"

%list = type { %pair, ptr }
%pair = type <{ i8, i32 }>
%hidden = type opaque

$shared = comdat any

@failed = internal global i32 0, align 4
@started = internal global i32 0, section ".data.started"
@"a \22name\22" = private unnamed_addr constant [3 x i8] c"ok\00", align 1
@shared = linkonce_odr hidden global %list { %pair <{ i8 1, i32 -2 }>, ptr @shared }, comdat, align 8
@table = private constant [4 x i16] [i16 1, i16 -1, i16 300, i16 4]
@third = alias i16, getelementptr inbounds ([4 x i16], ptr @table, i32 0, i32 2)
@0 = private constant [2 x ptr] [ptr blockaddress(@jump, %one), ptr blockaddress(@jump, %"t w o")]
@wide = global i128 -170141183460469231731687303715884105727
@absent = extern_weak global %hidden
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

declare i32 @puts(ptr noundef readonly captures(none)) local_unnamed_addr #1
declare i32 @memcmp(ptr, ptr, i64)

define internal void @start() {
  store i32 7, ptr @started, align 4
  ret void
}

define internal fastcc void @check(i32 noundef signext %number, i1 zeroext %holds) unnamed_addr #0 {
  br i1 %holds, label %2, label %1, !prof !1

1:                                                ; preds = %0, and a stray } or "
  store volatile i32 %number, ptr @failed, align 4, !annotation !0
  br label %2

2:
  ret void
}

define i32 @jump(i32 %index) {
entry:
  %slot = getelementptr inbounds nuw [2 x ptr], ptr @0, i32 0, i32 %index
  %target = load ptr, ptr %slot, align 4
  indirectbr ptr %target, [label %one, label %"t w o"]
one:
  ret i32 1
"t w o":
  ret i32 2
}

define i32 @swaps(i32 %0) {
  br label %2

2:
  %3 = phi i32 [ 1, %1 ], [ %4, %2 ]
  %4 = phi i32 [ 2, %1 ], [ %3, %2 ]
  %5 = phi i32 [ %0, %1 ], [ %6, %2 ]
  %6 = add nsw i32 %5, -1
  switch i32 %6, label %2 [
    i32 0, label %7
    i32 -1, label %7
  ]

7:
  %8 = select i1 true, i32 %3, i32 poison
  ret i32 %8
}

define void @bump(ptr sret(i32) align 4 %result, ptr byval(%pair) align 1 %pair) {
  %field = getelementptr inbounds %pair, ptr %pair, i32 0, i32 1
  %old = load i32, ptr %field, align 1
  store i32 0, ptr %field, align 1
  store i32 %old, ptr %result, align 4
  ret void
}

define i64 @second(i32 %count, ...) {
  %list = alloca [32 x i8], align 8
  %copy = alloca [32 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %second = va_arg ptr %copy, i64
  call void @llvm.va_end.p0(ptr nonnull %list)
  ret i64 %second
}

define i32 @count_down(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = sub nuw i32 %n, 1
  %result = musttail call i32 @count_down(i32 %less)
  ret i32 %result
end:
  ret i32 5
}

define dso_local range(i32 0, 20) i32 @main() #0 {
  %word = alloca i32, align 4
  call void @llvm.lifetime.start.p0(i64 4, ptr %word)
  call void @llvm.assume(i1 true) [ "align"(ptr %word, i64 4) ]

  %started = load i32, ptr @started, align 4, !range !2
  %is1 = icmp eq i32 %started, 7
  tail call fastcc void @check(i32 noundef signext 1, i1 zeroext %is1) #1

  %third = load i16, ptr @third
  %is2 = icmp samesign ugt i16 %third, 299
  call fastcc void @check(i32 2, i1 %is2)

  %jumped = call i32 @jump(i32 1)
  %swapped = call i32 @swaps(i32 4)
  %is3 = icmp eq i32 %jumped, %swapped
  call fastcc void @check(i32 3, i1 %is3)

  call void @bump(ptr sret(i32) %word, ptr byval(%pair) align 1 @shared)
  %same = call i32 @memcmp(ptr %word, ptr getelementptr inbounds (%list, ptr @shared, i32 0, i32 0, i32 1), i64 4)
  %is4 = icmp eq i32 %same, 0
  call fastcc void @check(i32 4, i1 %is4)

  %second = call i64 (i32, ...) @second(i32 2, i32 9, i64 u0x123456789)
  %is5 = icmp eq i64 %second, 4886718345
  call fastcc void @check(i32 5, i1 %is5)

  %before = atomicrmw umin ptr %word, i32 6 monotonic, align 4
  %exchanged = cmpxchg volatile ptr %word, i32 6, i32 %before syncscope("singlethread") acq_rel acquire
  fence seq_cst
  %after = load atomic i32, ptr %word unordered, align 4
  %replaced = extractvalue { i32, i1 } %exchanged, 1
  %restored = icmp eq i32 %after, -2
  %is6 = and i1 %replaced, %restored
  call fastcc void @check(i32 6, i1 %is6)

  %addresses = getelementptr i16, ptr @table, <2 x i32> <i32 3, i32 1>
  %reversed = shufflevector <2 x ptr> %addresses, <2 x ptr> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %address = extractelement <3 x ptr> %reversed, i64 2
  %last = load i16, ptr %address, align 2
  %lanes = insertelement <2 x i16> splat (i16 1), i16 %last, i8 1
  %packed = bitcast <2 x i16> %lanes to i32
  %is7 = icmp eq i32 %packed, 262145
  call fastcc void @check(i32 7, i1 %is7)

  %nested = insertvalue { i8, [2 x double] } { i8 1, [2 x double] zeroinitializer }, double 2.500000e+00, 1, 1
  %float = extractvalue { i8, [2 x double] } %nested, 1, 1
  %negated = fneg fast double %float
  %single = fptrunc double %negated to float
  %is8 = fcmp nnan oeq float %single, 0xC004000000000000
  call fastcc void @check(i32 8, i1 %is8)

  %wide = load i128, ptr @wide
  %low = trunc i128 %wide to i8
  %frozen = freeze i8 %low
  %hidden = call i8 asm sideeffect "", "=r,0,~{memory}"(i8 %frozen)
  %count = zext nneg i8 %hidden to i32
  %top = call ptr @llvm.stacksave.p0()
  %dynamic = alloca i64, i32 %count, align 16
  store i64 ptrtoint (ptr getelementptr (%pair, ptr null, i32 1) to i64), ptr %dynamic
  %size = load i32, ptr %dynamic
  call void @llvm.stackrestore.p0(ptr %top)
  %five = call i32 @count_down(i32 1000)
  %is9 = icmp eq i32 %size, %five
  call fastcc void @check(i32 9, i1 %is9)

  %unknown = call i32 @llvm.objectsize.i32.p0(ptr null, i1 false, i1 true, i1 false)
  %expected = call i32 @llvm.expect.i32(i32 %unknown, i32 0)
  %is10 = icmp eq i32 %expected, -1
  call fastcc void @check(i32 10, i1 %is10)

  call i32 @puts(ptr noundef nonnull dereferenceable(1) @"a \22name\22")
  %failed = load i32, ptr @failed, align 4
  ret i32 %failed
}

attributes #0 = { noinline nounwind alignstack=16 "frame-pointer"="all" "no-builtins" }
attributes #1 = { nounwind memory(readwrite, inaccessiblemem: readwrite) }

!llvm.module.flags = !{!3}
!0 = !{!"a } in a string"}
!1 = !{!"branch_weights", i32 2000, i32 1}
!2 = !{i32 0, i32 8}
!3 = !{i32 8, !"PIC Level", i32 2}
