; A user's pattern applies only at the types that it is proved at.

; An address is a word, and its tag says that it has the type of the load as well.
; RUN: echo 'select mine: (load (xor:type a, b)) => (LD (XOR a, b), 0)' > %t.rules
; RUN: llc -mtriple=riscv64 -rules %t.rules %s -o - | FileCheck %s -check-prefix=ADDRESS
; ADDRESS-LABEL: narrow_load:
; ADDRESS:       lw
define i32 @narrow_load(i64 %a, i64 %b) {
  %address = xor i64 %a, %b
  %pointer = inttoptr i64 %address to ptr
  %loaded = load i32, ptr %pointer
  %thrice = mul i32 %loaded, 3
  ret i32 %thrice
}

; A fragment takes no float.
; RUN: echo 'fragment any(r) is r: x => x  select mine: (store (any r), a) => (SW r, a, 0)' > %t.rules
; RUN: llc -mtriple=riscv32 -mattr=+f -rules %t.rules %s -o - | FileCheck %s -check-prefix=FRAGMENT
; FRAGMENT-LABEL: float_store:
; FRAGMENT:       fsw
define void @float_store(float %x, ptr %p) {
  %twice = fadd float %x, %x
  store float %twice, ptr %p
  ret void
}

; A double between two instructions is kept whole across a call, though its tag says `f32`.
; RUN: echo 'select mine: (fp_round:f32 (fsqrt:f64 x)) => (FCVT_S_D (FSQRT_D:type x, 7), 7)' > %t.rules
; RUN: echo '(fp_round:f32 (fadd:f64 (fsqrt x), y)) => (FCVT_S_D (FADD_D (FSQRT_D:type x, 7), y, 7), 7)' >> %t.rules
; RUN: llc -mtriple=riscv64 -mattr=+d -target-abi=lp64f -rules %t.rules %s -o - | FileCheck %s -check-prefix=TEMPORARY
; TEMPORARY-LABEL: shared_root:
; TEMPORARY:       fsqrt.d [[ROOT:f[a-z0-9]+]],
; TEMPORARY:       fsd [[ROOT]],
; TEMPORARY:       call callee
define float @shared_root(double %x, ptr %p) {
  %root = call double @llvm.sqrt.f64(double %x)
  %first = fptrunc double %root to float
  store volatile float %first, ptr %p
  call void @callee()
  %y = load volatile double, ptr %p
  %sum = fadd double %root, %y
  %second = fptrunc double %sum to float
  ret float %second
}

declare void @callee()
