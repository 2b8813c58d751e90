//! The address space. From the bottom: the imports, whose addresses hold nothing, the program's image, the heap, and
//! the stack. All of it is below 2 GiB, within reach of every code model.

use std::ops::Range;

use super::Step;
use super::core::Bus;
use super::heap::Heap;
use crate::ir::interpreter::Stop;

pub(super) const IMPORTS_START: u64 = 0x1_0000;
pub(super) const HEAP: Range<u64> = 0x4000_0000..0x7000_0000;
pub(super) const STACK_TOP: u64 = 0x8000_0000;
const STACK_BOTTOM: u64 = STACK_TOP - (16 << 20);
/// No instruction pushes more bytes than this.
const LONGEST_PUSH: u64 = 0x1000;

/// An address, and the name of the symbol that is there.
pub(super) type Named = (u64, String);

pub(super) struct Memory {
    /// The symbols that are used but not defined, each with the first of its addresses, in order.
    pub(super) imports: Vec<Named>,
    /// The code, the constants and the variables.
    pub(super) image: Vec<u8>,
    pub(super) code: Range<u64>,
    variables: u64,
    pub(super) heap: Heap,
    stack: Vec<u8>,
    /// As it was before the current instruction, and whether that changes it.
    pub(super) stack_pointer: u64,
    pub(super) moves_stack: bool,
    traps_misaligned: bool,
}

impl Memory {
    pub(super) fn new(imports: Vec<Named>, code: Range<u64>, variables: Range<u64>, traps_misaligned: bool) -> Self {
        Self {
            imports,
            image: vec![0; (variables.end - code.start) as usize],
            code,
            variables: variables.start,
            heap: Heap::default(),
            stack: vec![0; (STACK_TOP - STACK_BOTTOM) as usize],
            stack_pointer: STACK_TOP,
            moves_stack: false,
            traps_misaligned,
        }
    }

    /// The code from `address` on.
    pub(super) fn code_at(&self, address: u64) -> Option<&[u8]> {
        let offset = |address: u64| (address - self.code.start) as usize;
        self.code.contains(&address).then(|| &self.image[offset(address)..offset(self.code.end)])
    }

    pub(super) fn import_at(&self, address: u64) -> Option<&Named> {
        let before = &self.imports[..self.imports.partition_point(|import| import.0 <= address)];
        before.last().filter(|_| address < self.code.start)
    }

    /// The bytes at an address, if the program may touch them all.
    #[inline(always)]
    fn find(&mut self, address: u64, size: u64, writes: bool) -> Option<&mut [u8]> {
        let (area, offset) = if address >= STACK_BOTTOM {
            if address < self.stack_pointer && !self.moves_stack {
                return None;
            }
            (&mut self.stack, address - STACK_BOTTOM)
        } else if address >= HEAP.start {
            return self.heap.bytes(address, size);
        } else if address >= if writes { self.variables } else { self.code.start } {
            (&mut self.image, address - self.code.start)
        } else {
            return None;
        };
        let length = area.len() as u64;
        if offset <= length && size <= length - offset {
            Some(&mut area[offset as usize..(offset + size) as usize])
        } else {
            None
        }
    }

    #[cold]
    fn fault(&mut self, address: u64, size: u64, writes: bool) -> Stop {
        let fault = if self.find(address, size, writes).is_some() {
            "is misaligned".into()
        } else if let Some((_, name)) = self.import_at(address) {
            format!("is in `@{name}`, which is not defined")
        } else if self.find(address, size, false).is_some() {
            "is to memory that is read-only".into()
        } else if (STACK_BOTTOM..self.stack_pointer.min(STACK_TOP)).contains(&address) {
            "is below the stack pointer".into()
        } else if self.stack_pointer < STACK_BOTTOM + LONGEST_PUSH * u64::from(self.moves_stack) {
            return "the stack overflows".into();
        } else if self.heap.covers(address) {
            "is in no block that is allocated".into()
        } else {
            "is outside the program's memory".into()
        };
        format!("a {size}-byte {} at {address:#x} {fault}", if writes { "write" } else { "read" }).into()
    }

    /// Like the two below, it is for the library, and minds no alignment.
    fn access(&mut self, address: u64, size: u64, writes: bool) -> Step<&mut [u8]> {
        if size != 0 && self.find(address, size, writes).is_none() {
            return Err(self.fault(address, size, writes));
        }
        Ok(self.find(address, size, writes).unwrap_or_default())
    }

    pub(super) fn read(&mut self, address: u64, size: u64) -> Step<&[u8]> {
        self.access(address, size, false).map(|bytes| &*bytes)
    }

    pub(super) fn writable(&mut self, address: u64, size: u64) -> Step<&mut [u8]> {
        self.access(address, size, true)
    }

    pub(super) fn write(&mut self, address: u64, bytes: &[u8]) -> Step {
        self.writable(address, bytes.len() as u64).map(|place| place.copy_from_slice(bytes))
    }

    /// The number in up to 16 bytes.
    pub(super) fn read_number(&mut self, address: u64, size: u32) -> Step<u128> {
        self.read(address, size.into()).map(from_bytes)
    }

    pub(super) fn write_number(&mut self, address: u64, size: u32, value: u128) -> Step {
        self.write(address, &value.to_le_bytes()[..size as usize])
    }

    #[inline(always)]
    fn find_aligned(&mut self, address: u64, bytes: u8, writes: bool) -> Option<&mut [u8]> {
        if self.traps_misaligned && address & (bytes as u64 - 1) != 0 {
            None
        } else {
            self.find(address, bytes as u64, writes)
        }
    }
}

/// The little-endian number in up to 16 bytes.
pub(super) fn from_bytes(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte))
}

impl Bus for Memory {
    #[inline(always)]
    fn load(&mut self, address: u64, bytes: u8) -> Step<u64> {
        Ok(match self.find_aligned(address, bytes, false) {
            Some(&mut [a]) => a as u64,
            Some(&mut [a, b]) => u16::from_le_bytes([a, b]) as u64,
            Some(&mut [a, b, c, d]) => u32::from_le_bytes([a, b, c, d]) as u64,
            Some(&mut [a, b, c, d, e, f, g, h]) => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            _ => return Err(self.fault(address, bytes.into(), false)),
        })
    }

    #[inline(always)]
    fn store(&mut self, address: u64, bytes: u8, value: u64) -> Step {
        match self.find_aligned(address, bytes, true) {
            Some([a]) => *a = value as u8,
            Some([a, b]) => [*a, *b] = (value as u16).to_le_bytes(),
            Some([a, b, c, d]) => [*a, *b, *c, *d] = (value as u32).to_le_bytes(),
            Some([a, b, c, d, e, f, g, h]) => [*a, *b, *c, *d, *e, *f, *g, *h] = value.to_le_bytes(),
            _ => return Err(self.fault(address, bytes.into(), true)),
        }
        Ok(())
    }
}
