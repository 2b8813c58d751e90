//! The instructions that only the code generator knows. Each stays whole until emission expands it, and may use
//! x16 and x17, which are never allocated.

use super::isa::feature::{BASE, FLOAT};
use super::isa::reg::x;
use super::isa::{self, COMMON};
use crate::mc::{Immediate, OperandKind as Kind, PhysReg};
use crate::targets::common::pseudos::pseudo_instructions;

pub(super) const SCRATCH: PhysReg = x(16);
pub(super) const SECOND_SCRATCH: PhysReg = x(17);

static MORE_OPERANDS: &[Kind] = &[
    Kind::imm("count", Immediate::unsigned(32)),
    Kind::imm("log", Immediate::unsigned(2)),
    Kind::imm("operation", Immediate::unsigned(4)),
];

pseudo_instructions! {
    extending isa::TABLE, using COMMON, MORE_OPERANDS;

    /// Any constant. That of an i32 is zero-extended.
    MOV        "mov {xd}, {value}"         BASE   PURE;
    /// A float, given as its bits. `MOVS` serves for a half too.
    MOVS       "mov {sd}, {value}"         FLOAT  PURE;
    MOVD       "mov {dd}, {value}"         FLOAT  PURE;
    /// The address of a symbol: computed, loaded from the global offset table, local-exec and initial-exec.
    LA         "la {xd}, {symbol}"         BASE   PURE;
    LA_GOT     "la.got {xd}, {symbol}"     BASE   PURE;
    LA_TLS_LE  "la.tls.le {xd}, {symbol}"  BASE   PURE;
    LA_TLS_IE  "la.tls.ie {xd}, {symbol}"  BASE   PURE;
    /// Calls a thread-local's descriptor, and leaves the variable's address in x0.
    CALL_TLS   "call.tls {symbol}"         BASE   CALL;

    TAIL       "tail {symbol}"             BASE   RETURN | BARRIER;
    /// Its register must be one that the epilogue leaves alone.
    TAILR      "tailr {xn}"                BASE   RETURN | BARRIER;
    RET        "ret"                       BASE   RETURN | BARRIER;
    BRIND      "brind {xn}, {table}"       BASE   BRANCH | BARRIER;
    /// Jumps by the entry numbered `wn`. The `count` entries follow it, and take `1 << log` bytes each.
    BR_TABLE   "br.table {wn}, {table}, {count}, {log}"  BASE  BRANCH | BARRIER;

    /// Copies all 128 bits if the condition holds.
    MOV_IF     "mov.{cond} {vacc}, {vn}"   FLOAT  READS_FLAGS;

    // Loops of exclusive accesses to `1 << log` bytes. `xd` gets the old contents, and must be an `EarlyDef`.
    ATOMIC     "atomic {xd}, {base}, {log}, {acquire}, {release}, {xn}, {operation}"  BASE  LOADS | STORES | ORDERED | SETS_FLAGS;
    /// Stores `xm` if memory holds `xn`.
    CMPXCHG    "cmpxchg {xd}, {base}, {log}, {acquire}, {release}, {xn}, {xm}"        BASE  LOADS | STORES | ORDERED | SETS_FLAGS;
    // The same on 16 bytes, with a temporary in `wd`. The halves of each value are implicit operands, the low one first.
    ATOMIC_PAIR   "atomic.pair {xd}, {xd2}, {wd}, {base}, {acquire}, {release}, {operation}"  BASE  LOADS | STORES | ORDERED | SETS_FLAGS;
    CMPXCHG_PAIR  "cmpxchg.pair {xd}, {xd2}, {wd}, {base}, {acquire}, {release}"              BASE  LOADS | STORES | ORDERED | SETS_FLAGS;
}
