//! The `__atomic` and `__sync` routines. There is one thread, so their orderings mean nothing.

use super::{Call, Step};
use crate::dag::Type;
use crate::ir::{AtomicOp, arithmetic};
use crate::support::wide::Wide;

#[derive(Clone, Copy)]
pub(in crate::simulate) struct Atomic {
    operation: Operation,
    /// In bytes. A routine whose name has none takes it first, and takes its values by their addresses.
    size: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Fence,
    Load,
    Store,
    Modify(AtomicOp),
    /// It takes the address of the expected value, and tells whether that was found.
    CompareExchange,
    /// It takes the expected value, and gives the old one.
    CompareAndSwap,
}

impl Atomic {
    pub(super) fn named(name: &str) -> Option<Self> {
        use {AtomicOp::*, Operation::*};
        let name = name.strip_prefix("__atomic_").or_else(|| name.strip_prefix("__sync_"))?;
        let (name, size) = match name.rsplit_once('_').map(|(name, size)| (name, size.parse())) {
            Some((name, Ok(size @ (1 | 2 | 4 | 8 | 16)))) => (name, Some(size)),
            _ => (name, None),
        };
        let operation = match (name, size) {
            ("synchronize", None) => Fence,
            ("load", _) => Load,
            ("store", _) => Store,
            ("exchange", _) | ("lock_test_and_set", Some(_)) => Modify(Xchg),
            ("compare_exchange", _) => CompareExchange,
            ("val_compare_and_swap", Some(_)) => CompareAndSwap,
            (_, None) => return None,
            _ => Modify(match name.strip_prefix("fetch_and_").or_else(|| name.strip_prefix("fetch_"))? {
                "add" => Add,
                "sub" => Sub,
                "and" => And,
                "nand" => Nand,
                "or" => Or,
                "xor" => Xor,
                "min" => Min,
                "max" => Max,
                "umin" => UMin,
                "umax" => UMax,
                _ => return None,
            }),
        };
        Some(Self { operation, size })
    }

    pub(super) fn run(self, call: &mut Call) -> Step {
        match (self.operation, self.size) {
            (Operation::Fence, _) => Ok(()),
            (operation, Some(size)) => sized(call, operation, size),
            (operation, None) => by_address(call, operation),
        }
    }
}

fn sized(call: &mut Call, operation: Operation, size: u32) -> Step {
    let ty = Type::int(8 * size);
    let result = if matches!(operation, Operation::Store | Operation::CompareExchange) { Type::I1 } else { ty };
    call.declare_result(result);
    let address = call.word()?;
    let old = call.processor.image.memory.read_number(address, size)?;
    let (written, given) = match operation {
        Operation::Fence | Operation::Load => (None, old),
        Operation::Store => (Some((address, call.argument(ty)?)), 0),
        Operation::Modify(op) => {
            let [a, b] = [old, call.argument(ty)?].map(|value| Wide::new(ty.bits(), value));
            let new = arithmetic::modify(op, &a, &b).expect("an atomic operation is never poison");
            (Some((address, new.low_u128())), old)
        }
        Operation::CompareExchange => {
            let (expected, new) = (call.word()?, call.argument(ty)?);
            let is_found = call.processor.image.memory.read_number(expected, size)? == old;
            (Some(if is_found { (address, new) } else { (expected, old) }), is_found.into())
        }
        Operation::CompareAndSwap => {
            let (expected, new) = (call.argument(ty)?, call.argument(ty)?);
            ((old == expected).then_some((address, new)), old)
        }
    };
    if let Some((to, value)) = written {
        call.processor.image.memory.write_number(to, size, value)?;
    }
    call.deliver(given)
}

fn by_address(call: &mut Call, operation: Operation) -> Step {
    let (size, address, first) = (call.word()?, call.word()?, call.word()?);
    let old = call.processor.image.memory.read(address, size)?.to_vec();
    match operation {
        Operation::Load => call.copy(first, address, size),
        Operation::Store => call.copy(address, first, size),
        Operation::CompareExchange => {
            let (new, is_found) = (call.word()?, call.processor.image.memory.read(first, size)? == old);
            if is_found { call.copy(address, new, size) } else { call.copy(first, address, size) }?;
            call.give(Type::I1, is_found.into())
        }
        _ => {
            let result = call.word()?;
            call.copy(address, first, size)?;
            call.processor.image.memory.write(result, &old)
        }
    }
}
