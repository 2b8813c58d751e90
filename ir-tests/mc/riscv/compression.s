# The assembler compresses, and the printer expands again unless aliases are off.
# RUN: llvm-mc -triple=riscv64 -mattr=+c %s | FileCheck %s -check-prefix=FULL
# RUN: llvm-mc -triple=riscv64 -mattr=+c -M no-aliases %s | FileCheck %s -check-prefix=SHORT
# RUN: llvm-mc -triple=riscv64 -mattr=+c -M no-aliases -riscv-no-compress %s | FileCheck %s -check-prefix=KEPT

and a1, a2, a1
# FULL:  and a1, a1, a2
# SHORT: c.and a1, a2
# KEPT:  {{^}} and a1, a2, a1
ld s1, 504(sp)
# FULL-NEXT:  ld s1, 504(sp)
# SHORT-NEXT: c.ldsp s1, 504(sp)
ld s1, 512(sp)
# FULL-NEXT:  ld s1, 512(sp)
# SHORT-NEXT: {{^}} ld s1, 512(sp)
c.mv t0, t1
# FULL-NEXT:  mv t0, t1
# SHORT-NEXT: c.mv t0, t1
# KEPT:       c.mv t0, t1

# A hint stands for nothing else.
c.li zero, 3
# FULL-NEXT:  c.li zero, 3
# SHORT-NEXT: c.li zero, 3

.option push
.option exact
ret
# SHORT: jalr zero, 0(ra)
.option pop
ret
# SHORT: c.jr ra
