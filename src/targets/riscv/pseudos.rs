//! The instructions that only the code generator knows. Each stays whole until emission expands it, and may use
//! `t6`, which is never allocated. Direct calls are the real rows `CALL` and `TAIL`.

use super::isa::feature::{A, I, RV64};
use super::isa::{self, ANY, OPERANDS};
use crate::mc::Access::Read;
use crate::mc::{Immediate, OperandKind as Kind, PhysReg};
use crate::targets::common::pseudos::pseudo_instructions;

pub(super) const SCRATCH: PhysReg = isa::reg::T6;

static MORE_OPERANDS: &[Kind] = &[
    Kind::imm("cond", Immediate::unsigned(16)),
    Kind::reg("x", Read, &ANY),
    Kind::reg("y", Read, &ANY),
    Kind::reg("address", Read, &ANY),
    Kind::reg("mask", Read, &ANY),
];

pseudo_instructions! {
    extending isa::TABLE, using OPERANDS, MORE_OPERANDS;

    /// Any constant. On RV32 only its low 32 bits count.
    LI         "li {rd}, {value}"          I  PURE;
    /// The absolute address of a symbol or a jump table. No operand here or below takes a modifier.
    LA         "la {rd}, {symbol}"         I  PURE;
    /// The same, computed from the program counter.
    LLA        "lla {rd}, {symbol}"        I  PURE;
    /// The same, loaded from the global offset table.
    LGA        "lga {rd}, {symbol}"        I  PURE;
    /// The address of a thread-local variable, the thread pointer added: local-exec and initial-exec.
    LA_TLS_LE  "la.tls.le {rd}, {symbol}"  I  PURE;
    LA_TLS_IE  "la.tls.ie {rd}, {symbol}"  I  PURE;
    /// The argument for `__tls_get_addr`.
    LA_TLS_GD  "la.tls.gd {rd}, {symbol}"  I  PURE;

    CALLR         "callr {rs1}"                  I  CALL;
    /// Its register must be one that the epilogue leaves alone.
    TAILR         "tailr {rs1}"                  I  RETURN | BARRIER;
    RET           "ret"                          I  RETURN | BARRIER;
    /// Jumps to one of the table's blocks. The table, if it is emitted, holds their addresses in 4 bytes each.
    BRIND         "brind {rs1}, {table}"         I  BRANCH | BARRIER;
    /// The same, but the table holds 4-byte distances from its own start. The register still holds an address.
    BRIND_OFFSET  "brind.offset {rs1}, {table}"  I  BRANCH | BARRIER;

    /// A smaller and slower pair. The first loads entry `rs1` of the table, and the second jumps that far from itself.
    /// Entries take 2 bytes if the function is short enough.
    TABLE_ENTRY   "table.entry {rd}, {rs1}, {table}"  I  LOADS;
    BRIND_NEAR    "brind.near {rs1}, {table}"    I  BRANCH | BARRIER;

    /// `rd = (rs1 cond rs2) ? x : y`, where `cond` is the opcode of a conditional branch. Each of `x` and `y` is a
    /// register, best `Hinted`, or a 12-bit immediate.
    SELECT  "select {rd}, {rs1}, {rs2}, {cond}, {x}, {y}"  I  PURE;

    // Atomic loops. `order` is that of the AMO rows, and `rd`, which gets the old contents, must be an `EarlyDef`.
    /// Stores `y` if memory holds `x`. On RV64 a 32-bit `x` must be sign-extended.
    CMPXCHG_W  "cmpxchg.w{order} {rd}, {address}, {x}, {y}"  A         LOADS | STORES | ORDERED;
    CMPXCHG_D  "cmpxchg.d{order} {rd}, {address}, {x}, {y}"  A + RV64  LOADS | STORES | ORDERED;
    NAND_W     "nand.w{order} {rd}, {address}, {x}"          A         LOADS | STORES | ORDERED;
    NAND_D     "nand.d{order} {rd}, {address}, {x}"          A + RV64  LOADS | STORES | ORDERED;

    // The same on the field of an aligned word that `mask` selects. `rd` gets the whole word. `x` and `y` are shifted
    // into the field, and zero outside it; on RV64 they and `mask` are sign-extended from 32 bits, as `sllw` leaves them.
    MASKED_CMPXCHG  "masked.cmpxchg{order} {rd}, {address}, {mask}, {x}, {y}"  A  LOADS | STORES | ORDERED;
    MASKED_SWAP     "masked.swap{order} {rd}, {address}, {mask}, {x}"          A  LOADS | STORES | ORDERED;
    MASKED_ADD      "masked.add{order} {rd}, {address}, {mask}, {x}"           A  LOADS | STORES | ORDERED;
    MASKED_SUB      "masked.sub{order} {rd}, {address}, {mask}, {x}"           A  LOADS | STORES | ORDERED;
    MASKED_NAND     "masked.nand{order} {rd}, {address}, {mask}, {x}"          A  LOADS | STORES | ORDERED;
    /// `y` is the field's sign bit to compare as signed, or zero for unsigned, and `x` is the operand xor `y`.
    MASKED_MIN      "masked.min{order} {rd}, {address}, {mask}, {x}, {y}"      A  LOADS | STORES | ORDERED;
    MASKED_MAX      "masked.max{order} {rd}, {address}, {mask}, {x}, {y}"      A  LOADS | STORES | ORDERED;
}
