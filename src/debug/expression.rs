//! `!DIExpression`s as DWARF's descriptions of locations.

use std::collections::BTreeMap;

use gimli::constants::*;
use gimli::write::Expression;
use gimli::{DwOp, Register};

use super::DebugInfo;
use super::sections::{address, thread_local_offset};
use crate::mc::SymbolId;
use crate::support::diagnostic::Result;

/// What is on the stack before the operations.
#[derive(Clone, Copy)]
pub(super) enum Base {
    Nothing,
    Register(Register, i64),
    Symbol(SymbolId),
    ThreadLocal(SymbolId),
}

/// Where a variable is, or a part of it.
pub(super) struct Piece<'a> {
    pub(super) base: Base,
    pub(super) operations: &'a str,
    /// The expression whose `DW_OP_LLVM_fragment`, if it has one, says which part this is.
    pub(super) fragment: &'a str,
}

impl DebugInfo<'_> {
    /// Where pieces overlap, the first one counts.
    pub(super) fn location(&self, pieces: &[Piece]) -> Result<Option<Expression>> {
        let mut parts = BTreeMap::<u64, (u64, &Piece)>::new();
        let mut out = Expression::new();
        for piece in pieces {
            let fields = self.module.fields_of(piece.fragment, "DIExpression")?;
            let [.., (_, "DW_OP_LLVM_fragment"), (_, start), (_, size)] = fields.all[..] else {
                return Ok(self.append(&mut out, piece)?.then_some(out));
            };
            let start: u64 = self.module.numeric(start)?;
            let end = start.saturating_add(self.module.numeric(size)?);
            if start < end && parts.range(..end).next_back().is_none_or(|(_, &(earlier_end, _))| earlier_end <= start) {
                parts.insert(start, (end, piece));
            }
        }
        let mut reached = 0;
        for (start, (end, piece)) in parts {
            end_piece(&mut out, start - reached);
            if !self.append(&mut out, piece)? {
                return Ok(None);
            }
            end_piece(&mut out, end - start);
            reached = end;
        }
        Ok((reached > 0).then_some(out))
    }

    /// Returns false if the piece cannot be described.
    pub(super) fn append(&self, out: &mut Expression, piece: &Piece) -> Result<bool> {
        let (module, fields) = (self.module, self.module.fields_of(piece.operations, "DIExpression")?);
        match piece.base {
            Base::Nothing if fields.all.first().is_none_or(|first| first.1 == "DW_OP_LLVM_fragment") => {
                return Ok(false);
            }
            Base::Nothing => {}
            Base::Register(register, offset) => out.op_breg(register, offset),
            Base::Symbol(symbol) => out.op_addr(address(symbol)),
            Base::ThreadLocal(_) if self.dwarf.thread_local_offset.is_none() => return Ok(false),
            Base::ThreadLocal(symbol) => {
                out.op_addr(thread_local_offset(symbol));
                out.op(DW_OP_form_tls_address);
            }
        }
        let mut words = fields.all.iter().map(|&(_, word)| word).take_while(|&word| word != "DW_OP_LLVM_fragment");
        while let Some(word) = words.next() {
            let mut operand = || words.next().ok_or_else(|| module.expected(word, "an operand after this"));
            match self.constants.get(word).and_then(|number| number.try_into().ok()).map(DwOp) {
                Some(DW_OP_plus_uconst) => out.op_plus_uconst(module.numeric(operand()?)?),
                Some(DW_OP_constu) => out.op_constu(module.numeric(operand()?)?),
                Some(DW_OP_consts) => out.op_consts(module.numeric::<i128>(operand()?)? as i64),
                Some(DW_OP_deref_size) => out.op_deref_size(module.numeric(operand()?)?),
                Some(
                    plain @ (DW_OP_deref
                    | DW_OP_dup
                    | DW_OP_drop
                    | DW_OP_over
                    | DW_OP_swap
                    | DW_OP_abs
                    | DW_OP_and
                    | DW_OP_div
                    | DW_OP_minus
                    | DW_OP_mod
                    | DW_OP_mul
                    | DW_OP_neg
                    | DW_OP_not
                    | DW_OP_or
                    | DW_OP_plus
                    | DW_OP_shl
                    | DW_OP_shr
                    | DW_OP_shra
                    | DW_OP_xor
                    | DW_OP_lit0
                    | DW_OP_push_object_address
                    | DW_OP_stack_value),
                ) => out.op(plain),
                _ => {
                    self.ignore_word(word);
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

fn end_piece(out: &mut Expression, bits: u64) {
    match bits {
        0 => {}
        _ if bits.is_multiple_of(8) => out.op_piece(bits / 8),
        _ => out.op_bit_piece(bits, 0),
    }
}
