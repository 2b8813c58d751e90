//! Loops that no library provides. Each is written as IR, and is compiled after the functions that call it.

use super::Builder;
use crate::dag::{NodeId, Op, Type};
use crate::ir::{self, AtomicOp};
use crate::support::diagnostic::Result;
use crate::support::index::Idx;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Routine {
    pub(crate) name: String,
    /// The definition of a function that names no global and calls no other routine.
    pub(crate) text: String,
}

/// A routine, and where in the source an instruction needs it.
pub(crate) type Need = (Routine, u32);

impl Routine {
    /// Long division, a bit at a time, of the operands' magnitudes.
    pub(super) fn division(op: Op, ty: ir::Type) -> Self {
        let ir::Type::Int(bits) = ty else { unreachable!("only integers are divided this way") };
        let (name, t, top) = (format!("__seldag_{}_i{bits}", op.name()), format!("i{bits}"), bits - 1);
        let sign = |value| {
            if matches!(op, Op::SDiv | Op::SRem) {
                format!("ashr {t} {value}, {top}")
            } else {
                format!("and {t} {value}, 0")
            }
        };
        let (a_sign, b_sign) = (sign("%a"), sign("%b"));
        let (result, other_sign) =
            if matches!(op, Op::UDiv | Op::SDiv) { ("%quotient", "%b.sign") } else { ("%rest", "0") };
        let text = format!(
            "define internal {t} @{name}({t} %a, {t} %b) nounwind {{
            entry:
              %a.sign = {a_sign}
              %b.sign = {b_sign}
              %a.flipped = xor {t} %a, %a.sign
              %b.flipped = xor {t} %b, %b.sign
              %dividend = sub {t} %a.flipped, %a.sign
              %divisor = sub {t} %b.flipped, %b.sign
              br label %step
            step:
              %steps = phi i32 [ {bits}, %entry ], [ %steps.left, %step ]
              %bits = phi {t} [ %dividend, %entry ], [ %quotient, %step ]
              %partial = phi {t} [ 0, %entry ], [ %rest, %step ]
              %next = lshr {t} %bits, {top}
              %doubled = shl {t} %partial, 1
              %trial = or {t} %doubled, %next
              %fits = icmp uge {t} %trial, %divisor
              %reduced = sub {t} %trial, %divisor
              %rest = select i1 %fits, {t} %reduced, {t} %trial
              %digit = zext i1 %fits to {t}
              %moved = shl {t} %bits, 1
              %quotient = or {t} %moved, %digit
              %steps.left = add i32 %steps, -1
              %more = icmp ne i32 %steps.left, 0
              br i1 %more, label %step, label %done
            done:
              %sign = xor {t} %a.sign, {other_sign}
              %flipped = xor {t} {result}, %sign
              %signed = sub {t} %flipped, %sign
              ret {t} %signed
            }}\n"
        );
        Self { name, text }
    }

    /// A read-modify-write of type `t` as a compare-and-swap loop. It takes and gives the bits as an integer.
    pub(super) fn atomic_update(op: AtomicOp, t: &str, bits: u32) -> Self {
        let (name, i) = (format!("__seldag_atomic_{op:?}_{t}").to_lowercase(), format!("i{bits}"));
        let choose =
            |test: &str| format!("%keep = {test} {t} %old, %value\n%new = select i1 %keep, {t} %old, {t} %value");
        let choose_number = |test: &str| {
            format!(
                "%wins = fcmp {test} {t} %old, %value\n%nan = fcmp uno {t} %value, %value\n%keep = or i1 %wins, %nan
                %new = select i1 %keep, {t} %old, {t} %value"
            )
        };
        let update = match op {
            AtomicOp::Max => choose("icmp sgt"),
            AtomicOp::Min => choose("icmp slt"),
            AtomicOp::UMax => choose("icmp ugt"),
            AtomicOp::UMin => choose("icmp ult"),
            AtomicOp::FMax => choose_number("ogt"),
            AtomicOp::FMin => choose_number("olt"),
            AtomicOp::FAdd => format!("%new = fadd {t} %old, %value"),
            AtomicOp::FSub => format!("%new = fsub {t} %old, %value"),
            _ => unreachable!("the library has {op:?}"),
        };
        let text = format!(
            "define internal signext {i} @{name}(ptr %cell, {i} %bits) nounwind {{
            entry:
              %value = bitcast {i} %bits to {t}
              %first = load atomic {i}, ptr %cell monotonic, align {align}
              br label %try
            try:
              %expected = phi {i} [ %first, %entry ], [ %found, %try ]
              %old = bitcast {i} %expected to {t}
              {update}
              %desired = bitcast {t} %new to {i}
              %outcome = cmpxchg ptr %cell, {i} %expected, {i} %desired seq_cst seq_cst
              %found = extractvalue {{ {i}, i1 }} %outcome, 0
              %swapped = extractvalue {{ {i}, i1 }} %outcome, 1
              br i1 %swapped, label %done, label %try
            done:
              ret {i} %found
            }}\n",
            align = bits / 8
        );
        Self { name, text }
    }
}

impl Builder<'_, '_> {
    pub(super) fn call_routine(&mut self, routine: Routine, arguments: &[NodeId], result: Type) -> Result<NodeId> {
        // A wide number travels through the frame.
        self.make_room(3 * u64::from(result.bytes()), 0)?;
        let value = self.call_library(&routine.name, arguments, result);
        let is_defined = self.context.symbols.intern(&routine.name).index() < self.module.globals.len();
        if !is_defined && self.needs.iter().all(|need| need.0 != routine) {
            self.needs.push((routine, self.dag.origin()));
        }
        Ok(value)
    }
}
