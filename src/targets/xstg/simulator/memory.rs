//! The address space: the program's image, then the addresses of its imports, which hold nothing, then the stack.

use std::ops::Range;

use super::{Processor, Step};
use crate::targets::xstg::abi::STACK_POINTER;

pub(super) const IMAGE_START: u64 = 0x1_0000;
/// Near enough to the image for a 32-bit distance.
pub(super) const IMPORTS_START: u64 = 0x4000_0000;
pub(super) const STACK_TOP: u64 = 0x8000_0000;
const STACK_SIZE: u64 = 16 << 20;
const STACK_BOTTOM: u64 = STACK_TOP - STACK_SIZE;

pub(super) struct Memory {
    /// The stack, and then the image: its code, its constants and its variables.
    bytes: Vec<u8>,
    code_end: u64,
    variables: Range<u64>,
}

impl Memory {
    pub(super) fn new(code_end: u64, variables: Range<u64>) -> Self {
        Self { bytes: vec![0; (STACK_SIZE + variables.end - IMAGE_START) as usize], code_end, variables }
    }

    pub(super) fn code(&self) -> &[u8] {
        &self.bytes[STACK_SIZE as usize..][..(self.code_end - IMAGE_START) as usize]
    }

    /// Where some bytes are kept, if they all exist.
    fn locate(&self, address: u64, size: u64) -> Option<Range<usize>> {
        let end = address.checked_add(size)?;
        let start = match address {
            _ if size == 0 => 0,
            IMAGE_START.. if end <= self.variables.end => STACK_SIZE + address - IMAGE_START,
            STACK_BOTTOM.. if end <= STACK_TOP => address - STACK_BOTTOM,
            _ => return None,
        };
        Some(start as usize..(start + size) as usize)
    }

    /// For the loader, which may write anywhere.
    pub(super) fn bytes_mut(&mut self, address: u64, size: u64) -> Option<&mut [u8]> {
        self.locate(address, size).map(|range| &mut self.bytes[range])
    }
}

impl Processor<'_> {
    fn check(&self, address: u64, size: u64, writes: bool) -> Step<Range<usize>> {
        let memory = &self.image.memory;
        let fault = match memory.locate(address, size) {
            Some(range) if size == 0 => return Ok(range),
            None if self[STACK_POINTER] < STACK_BOTTOM => return Err("the stack overflows".into()),
            None if let Some(name) = self.image.import_at(address) => format!("is in `@{name}`, which is not defined"),
            None => "is outside the program's memory".into(),
            _ if (STACK_BOTTOM..self[STACK_POINTER]).contains(&address) => "is below the stack pointer".into(),
            _ if writes && address < memory.variables.start => "is to memory that is read-only".into(),
            Some(range) => return Ok(range),
        };
        Err(format!("a {size}-byte {} at {address:#x} {fault}", if writes { "write" } else { "read" }).into())
    }

    pub(super) fn read(&self, address: u64, size: u64) -> Step<&[u8]> {
        Ok(&self.image.memory.bytes[self.check(address, size, false)?])
    }

    pub(super) fn writable(&mut self, address: u64, size: u64) -> Step<&mut [u8]> {
        let range = self.check(address, size, true)?;
        Ok(&mut self.image.memory.bytes[range])
    }

    pub(super) fn write(&mut self, address: u64, bytes: &[u8]) -> Step {
        self.writable(address, bytes.len() as u64).map(|place| place.copy_from_slice(bytes))
    }
}
