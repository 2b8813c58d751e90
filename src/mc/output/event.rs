//! Everything in a chunk other than final bytes. Text prints an event at once; an object records it for layout.

use object::elf::RelocationType;

use super::frames::{Frame, FrameSections};
use super::lines::Location;
use super::stated_relocations::StatedRelocation;
use crate::mc::{Anchor, Encoded, Expr, Features, Fixup, Isa, Opcode, Operand, Reference, Row, Section, SymbolId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    Local,
    Global,
    Weak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    Internal,
    Hidden,
    Protected,
}

/// A symbol in a thread-local section is marked as such whatever its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    Function,
    Object,
    ThreadLocal,
    IndirectFunction,
}

impl SymbolKind {
    /// What follows the prefix in `.type`.
    pub(in crate::mc) const NAMES: [(&str, Self); 4] = [
        ("function", Self::Function),
        ("object", Self::Object),
        ("tls_object", Self::ThreadLocal),
        ("gnu_indirect_function", Self::IndirectFunction),
    ];
}

/// The value of a build attribute.
#[derive(Clone, Debug)]
pub(crate) enum Attribute {
    Number(u64),
    Text(String),
    Both(u64, String),
}

/// What padding repeats: the low `size` bytes of `value`.
#[derive(Clone, Copy)]
pub(in crate::mc) struct Filler {
    pub(in crate::mc) value: u32,
    pub(in crate::mc) size: u8,
}

impl Filler {
    pub(in crate::mc) const ZEROS: Self = Self { value: 0, size: 1 };
}

pub(super) struct Recorded {
    /// How many of the chunk's final bytes come before it.
    pub(super) offset: usize,
    /// Where it comes from in the input.
    pub(super) origin: u32,
    pub(super) event: Event,
}

pub(super) enum Event {
    Section(Box<Section>),
    /// Instructions follow, or data does.
    Mapping {
        is_code: bool,
    },
    Define(Anchor),
    Set(Anchor, Expr),
    Binding(SymbolId, Binding),
    Visibility(SymbolId, Visibility),
    Kind(SymbolId, SymbolKind),
    Size(SymbolId, Expr),
    Common {
        symbol: SymbolId,
        size: u64,
        align: u64,
    },
    /// An alias, and its target.
    WeakReference(SymbolId, SymbolId),
    Relocation(Box<StatedRelocation>),
    File(String),
    Attribute(u32, Attribute),
    Item(Item),
    FrameSections(FrameSections),
    /// A frame has ended.
    Frame(Box<Frame>),
    /// The position in the source of the contents that come next.
    Location(Location),
}

/// Contents whose bytes, and perhaps whose size, are left to layout.
pub(super) enum Item {
    Inst(Site),
    Data {
        size: u8,
        value: Expr,
    },
    Leb128 {
        signed: bool,
        value: Expr,
    },
    Fill {
        count: u64,
        byte: u8,
    },
    /// Without a `fill`, code is padded with no-ops. Padding longer than `limit` is left out.
    Align {
        bytes: u64,
        fill: Option<Filler>,
        limit: Option<u64>,
    },
    /// Pads up to an offset or an address in the section.
    Advance {
        to: Expr,
        fill: u8,
    },
    /// It has no bytes of its own.
    Relocation {
        kind: RelocationType,
        target: Anchor,
        addend: i64,
    },
}

/// An instruction with a symbolic operand, whose field is still zero.
pub(super) struct Site {
    pub(super) code: Encoded,
    /// How many bytes of `code` are other instructions, which widening has put first.
    pub(super) lead: u8,
    pub(super) opcode: Opcode,
    pub(super) operand: u8,
    pub(super) target: Reference,
    pub(super) fixup: &'static Fixup,
    pub(super) features: Features,
}

impl Site {
    /// Whether the linker may shorten or remove it.
    pub(super) fn shrinks(&self, isa: &dyn Isa) -> bool {
        let relaxation = || isa.elf()?.relaxation.as_ref();
        self.fixup.shrinks && relaxation().is_some_and(|relaxation| self.features.contains(relaxation.enabled_by))
    }

    /// `None` when no operand is symbolic.
    #[inline]
    pub(super) fn of(
        row: &Row,
        opcode: Opcode,
        operands: &[Operand],
        code: Encoded,
        features: Features,
    ) -> Option<Self> {
        let (index, target) = operands.iter().enumerate().find_map(|(index, operand)| match *operand {
            Operand::Ref(target) => Some((index, target)),
            _ => None,
        })?;
        let fixup = row.operands()[index].fixup(target.modifier).expect("the operand has been encoded");
        Some(Self { code, lead: 0, opcode, operand: index as u8, target, fixup, features })
    }
}
