//! The functions of C's library.

use super::{Call, Step, printf};
use crate::dag::Type;
use crate::ir::Intrinsic::{self, Frexp, Modf};
use crate::ir::arithmetic::Routine;
use crate::ir::interpreter::Stop;
use crate::support::wide::Wide;

pub(in crate::simulate) type Function = fn(&mut Call) -> Step;

pub(super) fn named(name: &str) -> Option<Function> {
    Some(match name {
        "putchar" => putchar,
        "puts" => puts,
        "printf" => printf::printf,
        "strlen" => strlen,
        "memcmp" | "bcmp" => memcmp,
        "malloc" => malloc,
        "calloc" => calloc,
        "realloc" => realloc,
        "free" => |call| call.word().and_then(|block| free(call, block)),
        "modff" => |call| split(call, Modf, 32),
        "modf" => |call| split(call, Modf, 64),
        "modfl" => |call| split(call, Modf, 128),
        "frexpf" => |call| split(call, Frexp, 32),
        "frexp" => |call| split(call, Frexp, 64),
        "frexpl" => |call| split(call, Frexp, 128),
        "__tls_get_addr" => thread_local_address,
        "exit" | "_exit" => |call| Err(Stop::Exit(call.argument(Type::I32)? as u8)),
        "abort" => |_| Err("the program aborts".into()),
        "__stack_chk_fail" => |_| Err("the stack protector has found an overflow".into()),
        _ => return None,
    })
}

fn putchar(call: &mut Call) -> Step {
    let byte = call.argument(Type::I32)? as u8;
    call.processor.output.push(byte);
    call.give(Type::I32, byte.into())
}

fn puts(call: &mut Call) -> Step {
    let string = call.word().and_then(|start| call.string(start, usize::MAX))?;
    call.processor.output.extend(string.into_iter().chain([b'\n']));
    call.give(Type::I32, 0)
}

fn strlen(call: &mut Call) -> Step {
    let string = call.word().and_then(|start| call.string(start, usize::MAX))?;
    call.give_word(string.len() as u64)
}

fn memcmp(call: &mut Call) -> Step {
    let (first, second, size) = (call.word()?, call.word()?, call.word()?);
    let memory = &mut call.processor.image.memory;
    let first = memory.read(first, size)?.to_vec();
    let order = first[..].cmp(memory.read(second, size)?);
    call.spend_on_bytes(size)?;
    call.give(Type::I32, order as i8 as u128)
}

pub(super) fn transfer(call: &mut Call, name: &str, positions: &[usize]) -> Step {
    let mut arguments = [0; 3];
    for &position in positions {
        arguments[position] = call.word()?;
    }
    let [to, source, size] = arguments;
    if name == "memset" { fill(call, to, source as u8, size) } else { call.copy(to, source, size) }?;
    call.give_word(to)
}

fn fill(call: &mut Call, to: u64, byte: u8, size: u64) -> Step {
    call.processor.image.memory.writable(to, size)?.fill(byte);
    call.spend_on_bytes(size)
}

fn allocate(call: &mut Call, size: u64) -> Step<Option<u64>> {
    let block = call.processor.image.memory.heap.allocate(size);
    call.spend_on_bytes(block.map_or(0, |_| size)).map(|()| block)
}

fn malloc(call: &mut Call) -> Step {
    let block = call.word().and_then(|size| allocate(call, size))?;
    call.give_word(block.unwrap_or(0))
}

fn calloc(call: &mut Call) -> Step {
    let size = call.word()?.saturating_mul(call.word()?);
    let Some(block) = allocate(call, size)? else { return call.give_word(0) };
    fill(call, block, 0, size)?;
    call.give_word(block)
}

fn realloc(call: &mut Call) -> Step {
    let (old, size) = (call.word()?, call.word()?);
    let kept = size_of_block(call, old)?.min(size);
    let Some(block) = allocate(call, size)? else { return call.give_word(0) };
    call.copy(block, old, kept)?;
    free(call, old)?;
    call.give_word(block)
}

fn free(call: &mut Call, block: u64) -> Step {
    size_of_block(call, block).map(|_| call.processor.image.memory.heap.free(block))
}

/// A null pointer counts as an empty block.
fn size_of_block(call: &Call, block: u64) -> Step<u64> {
    let size = if block == 0 { Some(0) } else { call.processor.image.memory.heap.size(block) };
    size.ok_or_else(|| format!("the program frees {block:#x}, which is no block that is allocated").into())
}

/// `modf` or `frexp`, each of which stores its second result.
fn split(call: &mut Call, intrinsic: Intrinsic, bits: u16) -> Step {
    let ty = Type::Float(bits);
    call.declare_result(ty);
    let (value, address) = (call.argument(ty)?, call.word()?);
    let [first, second] = Routine::two_results(intrinsic, &Wide::new(bits.into(), value));
    call.processor.image.memory.write(address, &second.to_le_bytes())?;
    call.deliver(first.low_u128())
}

fn thread_local_address(call: &mut Call) -> Step {
    let argument = call.word()?;
    let Some(origin) = call.processor.platform.module_origin() else { return call.give_word(argument) };
    let offset = call.second_word(argument)?;
    call.give_word((call.processor.image.thread_pointer + origin).wrapping_add(offset))
}
