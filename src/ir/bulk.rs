//! A limit on the code that a body's wide values turn into.
//!
//! Code handles a vector, an aggregate or a long integer one word at a time, so a few lines could ask for gigabytes.

use super::{BinaryOp, Body, Inst, Module, Type, Types};
use crate::support::diagnostic::{Problem, Result, Span};

/// The most operations on words. Each takes about a kilobyte to compile.
const MOST_WORDS: u64 = 2_000_000;
const WORD_BITS: u32 = 32;
/// Naming one member of a value only copies the list of the others, which costs this many times less.
const COPY_DISCOUNT: u64 = 64;

pub(super) fn is_wide(ty: Type) -> bool {
    matches!(ty, Type::Int(129..) | Type::Vector(..) | Type::Aggregate(_))
}

fn words_in_lane(types: &Types, ty: Type) -> u64 {
    types.bits(ty.scalar()).div_ceil(WORD_BITS).max(1).into()
}

fn words(types: &Types, ty: Type) -> u64 {
    match ty {
        Type::Aggregate(_) => types.scalar_count(ty).max(types.size(ty) / u64::from(WORD_BITS / 8)),
        _ if is_wide(ty) => words_in_lane(types, ty) * u64::from(ty.lanes().unwrap_or(1)),
        _ => 0,
    }
}

pub(super) fn check(module: &Module<'_>, body: &Body) -> Result<()> {
    let (types, mut total) = (&module.types, 0);
    for value in body.values.iter() {
        let (mut touched, mut lane) = (words(types, value.ty), 1);
        body.for_each_operand(&value.inst, |operand| {
            let ty = body.type_of(module, operand);
            (touched, lane) = (touched + words(types, ty), lane.max(words_in_lane(types, ty)));
        });
        total += match value.inst {
            Inst::Binary { op: BinaryOp::Mul, .. } | Inst::Intrinsic { .. } => touched * lane,
            Inst::ExtractValue { .. } | Inst::InsertValue { .. } => touched / COPY_DISCOUNT,
            _ => touched,
        };
        if total > MOST_WORDS {
            let message = format!("this function's wide values need more than {MOST_WORDS} operations, the limit");
            return Err(Problem::error(Span::at(value.offset), message)
                .help("split the function, or keep long vectors, aggregates and integers in memory"));
        }
    }
    Ok(())
}
