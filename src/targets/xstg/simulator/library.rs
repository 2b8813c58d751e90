//! The functions that a program may call without defining them.

use super::{Processor, Step, join, words};
use crate::ir::AtomicOp;
use crate::ir::arithmetic::{self, Routine};
use crate::ir::interpreter::Stop;
use crate::support::wide::Wide;
use crate::targets::xstg::abi::{ARGUMENTS, CALLER_SAVED, RESULTS};
use crate::targets::xstg::isa::LINK;

/// What a call leaves in the registers that it need not preserve, so that code which relies on them goes wrong.
const RUBBISH: u64 = 0xdead_beef_dead_beef;

impl Processor<'_> {
    /// Does what the function would, its return included.
    pub(super) fn call_library(&mut self, name: &str) -> Step {
        let arguments: Vec<_> = ARGUMENTS.iter().map(|&register| self[register]).collect();
        let result = if let Some(routine) = Routine::named(name) {
            let mut arguments = arguments.into_iter();
            let operands: Vec<_> = routine.params.iter().map(|&bits| join(&mut arguments, bits)).collect();
            routine.call(&operands)?
        } else if let Some([first, second]) =
            Routine::with_second_result(name, |bits| join(&mut arguments.iter().copied(), bits))
        {
            self.write(arguments[first.bits().div_ceil(64) as usize], &second.to_le_bytes())?;
            first
        } else if let Some(old) = self.atomic(name, &arguments)? {
            old
        } else {
            Wide::new(64, self.c_function(name, arguments[0], arguments[1], arguments[2])?)
        };
        CALLER_SAVED.iter().for_each(|register| self[register] = RUBBISH);
        RESULTS.iter().zip(words(&result)).for_each(|(&register, word)| self[register] = word);
        self.next = self[LINK];
        Ok(())
    }

    fn c_function(&mut self, name: &str, a: u64, b: u64, size: u64) -> Step<u64> {
        let (result, bytes) = match name {
            "putchar" => {
                self.output.push(a as u8);
                (a & 0xff, 0)
            }
            "puts" => {
                let string = self.c_string(a)?;
                self.output.extend(string.into_iter().chain([b'\n']));
                (0, 0)
            }
            "strlen" => (self.c_string(a)?.len() as u64, 0),
            "memcmp" | "bcmp" => (self.read(a, size)?.cmp(self.read(b, size)?) as u64, size),
            "memcpy" | "memmove" => {
                let bytes = self.read(b, size)?.to_vec();
                self.write(a, &bytes)?;
                (a, size)
            }
            "memset" => {
                self.writable(a, size)?.fill(b as u8);
                (a, size)
            }
            // The descriptor of a thread-local variable is its address.
            "__tls_get_addr" => (a, 0),
            "exit" | "_exit" => return Err(Stop::Exit(a as u8)),
            "abort" => return Err("the program aborts".into()),
            _ => return Err(format!("`@{name}` has no body, and the simulator does not provide it").into()),
        };
        // Bulk operations count toward the step limit too.
        self.spend(bytes / 256).map(|()| result)
    }

    fn c_string(&mut self, start: u64) -> Step<Vec<u8>> {
        let mut bytes = Vec::new();
        while let &[byte @ 1..=u8::MAX] = self.read(start + bytes.len() as u64, 1)? {
            self.spend(1)?;
            bytes.push(byte);
        }
        Ok(bytes)
    }

    /// Does `__atomic_OPERATION_SIZE(address, ...)`, if `name` is one of those.
    fn atomic(&mut self, name: &str, arguments: &[u64]) -> Step<Option<Wide>> {
        let parts = name.strip_prefix("__atomic_").and_then(|rest| rest.rsplit_once('_'));
        let Some((operation, Ok(size @ (1 | 2 | 4 | 8 | 16)))) = parts.map(|(name, size)| (name, size.parse())) else {
            return Ok(None);
        };
        let (address, bits) = (arguments[0], 8 * size as u32);
        let operand = |first: usize| join(&mut arguments[first..].iter().copied(), bits);
        let old = Wide::from_le_bytes(bits, self.read(address, size)?);
        let op = match operation {
            "load" => return Ok(Some(old)),
            "compare_exchange" => {
                let is_expected = old == Wide::from_le_bytes(bits, self.read(arguments[1], size)?);
                let (to, value) = if is_expected { (address, operand(2)) } else { (arguments[1], old) };
                return self.write(to, &value.to_le_bytes()).map(|()| Some(Wide::new(64, u8::from(is_expected))));
            }
            "store" | "exchange" => AtomicOp::Xchg,
            "fetch_add" => AtomicOp::Add,
            "fetch_sub" => AtomicOp::Sub,
            "fetch_and" => AtomicOp::And,
            "fetch_nand" => AtomicOp::Nand,
            "fetch_or" => AtomicOp::Or,
            "fetch_xor" => AtomicOp::Xor,
            _ => return Ok(None),
        };
        let new = arithmetic::modify(op, &old, &operand(1)).expect("an atomic operation is never poison");
        self.write(address, &new.to_le_bytes()).map(|()| Some(old))
    }
}
