//! What the simulator needs of a target, beyond its meanings and its calling convention.

use object::elf::RelocationType;

use super::Backend;
use crate::mc::{Features, PhysReg};

pub(crate) struct Simulator {
    pub(crate) backend: &'static Backend,
    /// The bits of `e_flags` that name a calling convention. All of a program's objects must agree on them.
    pub(crate) abi_flags: u32,
    /// Whether a load or a store must be aligned to its size.
    pub(crate) traps_misaligned: bool,
    pub(crate) thread_pointer: Option<PhysReg>,
    /// The bytes from the thread pointer to the first thread-local variable.
    pub(crate) thread_control_size: u64,
    /// How far past that variable the offsets that `__tls_get_addr` takes count from. `None` if it takes addresses.
    pub(crate) module_offset_bias: Option<u64>,
    /// The width of C's `long double`.
    pub(crate) long_double_bits: u16,
    /// Those that neither the plain fixups of its operands nor its data directives describe.
    pub(crate) relocations: &'static [Relocation],
    /// Whether a relocation's addend goes into the global offset table, and is not added to the entry's address.
    pub(crate) entries_hold_addends: bool,
    /// The assembly text that defines a routine of its own run-time library, given the routine's name.
    pub(crate) runtime: fn(&str, Features) -> Option<String>,
}

impl Simulator {
    /// That of a target with nothing to add.
    pub(crate) const fn plain(backend: &'static Backend) -> Self {
        Self {
            backend,
            abi_flags: 0,
            traps_misaligned: false,
            thread_pointer: None,
            thread_control_size: 0,
            module_offset_bias: None,
            long_double_bits: 128,
            relocations: &[],
            entries_hold_addends: false,
            runtime: |_, _| None,
        }
    }
}

/// It puts `referent + addend - origin` in its field.
#[derive(Clone, Copy)]
pub(crate) struct Relocation {
    pub(crate) kind: RelocationType,
    pub(crate) referent: Referent,
    pub(crate) origin: Origin,
    pub(crate) field: Field,
}

/// The address that a relocation's symbol stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Referent {
    /// Its own.
    Symbol,
    /// That of an entry of the global offset table, which holds the symbol's address.
    AddressEntry,
    /// That of an entry which holds its offset from the thread pointer.
    OffsetEntry,
    /// That of two entries: a function that gives that offset, and the offset.
    DescriptorEntry,
    /// That of two entries, which `__tls_get_addr` takes: a module's number, and an offset in its variables.
    ModuleEntry,
    /// The symbol marks another relocation, and stands for the value of that.
    Partner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Zero,
    /// The address of the relocation itself.
    Place,
    /// The start of the global offset table.
    Table,
    ThreadPointer,
}

#[derive(Clone, Copy)]
pub(crate) enum Field {
    /// The relocation only informs an optimizing linker.
    Nothing,
    /// The low bits of some bytes, which the value must fit.
    Data(u32),
    /// The low bits of some bytes, in which the value wraps.
    Wrapping(u32, Update),
    /// An unsigned LEB128 number, which keeps its length.
    Leb128(Update),
    /// `count` bits of the value, starting with bit `from`, at bit `at` of a 32-bit instruction.
    Bits { from: u32, count: u32, at: u32 },
    /// What a 32-bit instruction becomes with the value, unless that does not fit.
    Rewritten(fn(u32, i64) -> Option<u32>),
    /// The operand whose fixup has this relocation, with the number that the fixup makes of the value.
    Like(RelocationType),
}

/// What becomes of the number that a field holds.
#[derive(Clone, Copy)]
pub(crate) enum Update {
    Set,
    Add,
    Subtract,
}

impl Relocation {
    pub(crate) const fn new(kind: RelocationType, field: Field) -> Self {
        Self { kind, referent: Referent::Symbol, origin: Origin::Zero, field }
    }

    pub(crate) const fn of(self, referent: Referent) -> Self {
        Self { referent, ..self }
    }

    pub(crate) const fn from(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }
}
