// RUN: llvm-mc -triple=aarch64 -filetype=obj %s -o %t
// RUN: llvm-objdump -dr %t | FileCheck %s

// CHECK: 0: 36180020 tbz w0, #0x3, 0x4 <next>
    tbz w0, #3, next
// CHECK: 4: R_AARCH64_ADR_PREL_PG_HI21 data+0x8
// CHECK: 8: R_AARCH64_LDST32_ABS_LO12_NC data+0x8
next:
    adrp x0, data+8
    ldr w0, [x0, :lo12:data+8]
// CHECK: c: R_AARCH64_LD64_GOT_LO12_NC data
    ldr x0, [x0, :got_lo12:data]
// CHECK: 10: d63f0020 blr x1
// CHECK-NEXT: 10: R_AARCH64_TLSDESC_CALL variable
    .tlsdesccall variable
    blr x1
// CHECK: 14: R_AARCH64_CALL26 callee
    bl callee
// A local symbol goes by its section, unless it needs an entry in the global offset table.
// CHECK: 18: R_AARCH64_ADR_PREL_PG_HI21 .data+0x4
// CHECK: 1c: R_AARCH64_ADR_GOT_PAGE own
    adrp x0, own
    adrp x0, :got:own

    .data
    .word 0
own:
    .word 1
