//! Calling conventions that place one scalar after another, and variadic lists that are one pointer.

use crate::dag::{Dag, Location, Memory, NodeId, Type};
use crate::hooks::{ListField, ListStart, Passing, Placement, Places, Scalar, Signature, Taken, Variadic};
use crate::mc::PhysReg;

/// A convention in which a scalar's place depends only on those before it. Each method adds the locations of one.
pub(in crate::targets) trait InOrder {
    /// Whether these results may go in registers at all, if each finds room.
    fn may_return(&self, _results: &[Type]) -> bool {
        true
    }

    /// `None` if the registers for results have no room for it.
    fn place_result(&self, places: &mut Places, ty: Type) -> Option<Passing>;

    fn place_param(&self, places: &mut Places, scalar: &Scalar, is_variadic: bool) -> Passing;

    /// Results that do not all fit are stored through a pointer of type `word`, which goes before the parameters.
    fn place_in_order(&self, signature: Signature, word: Type) -> Placement {
        let mut placement = Placement::default();
        let Placement { params, results, returns_in_memory } = &mut placement;
        let mut add_result = |&ty| self.place_result(results, ty).map(|passing| results.passings.push(passing));
        if !self.may_return(signature.results) || signature.results.iter().try_for_each(&mut add_result).is_none() {
            (*results, *returns_in_memory) = (Places::default(), true);
        }
        let mut add = |scalar: &Scalar, is_variadic| {
            let passing = self.place_param(params, scalar, is_variadic);
            params.passings.push(passing);
            params.taken.has_result_pointer |= scalar.is_result_pointer;
        };
        if *returns_in_memory {
            add(&Scalar { is_result_pointer: true, ..Scalar::plain(word) }, false);
        }
        for (index, scalar) in signature.params.iter().enumerate() {
            add(scalar, signature.named.is_some_and(|named| index >= named));
        }
        placement
    }
}

impl Places {
    pub(in crate::targets) fn take_stack(&mut self, size: u32, align: u32) {
        let offset = self.taken.stack.next_multiple_of(align);
        self.taken.stack = offset + size;
        self.locations.push(Location::Stack(offset));
    }

    /// The next of `registers`, or else the next word of the stack.
    pub(in crate::targets) fn take_word(&mut self, registers: &[PhysReg], word: Type) {
        if self.take_integers(registers, word, 1).is_none() {
            self.take_stack(word.bytes(), word.bytes());
        }
    }

    pub(in crate::targets) fn take_words(&mut self, registers: &[PhysReg], word: Type, count: u32) -> Passing {
        (0..count).for_each(|_| self.take_word(registers, word));
        Passing::Pieces(word, count)
    }

    /// The next `count` of the integer `registers`, if so many are free.
    pub(in crate::targets) fn take_integers(&mut self, registers: &[PhysReg], ty: Type, count: u32) -> Option<Passing> {
        let free = registers.get(self.taken.integers..self.taken.integers + count as usize)?;
        free.iter().for_each(|&register| self.locations.push(Location::Register(register)));
        self.taken.integers += free.len();
        Some(Passing::Pieces(ty, count))
    }

    /// The next of the float `registers`, if one is free.
    pub(in crate::targets) fn take_float(&mut self, registers: &[PhysReg], ty: Type) -> Option<Passing> {
        self.locations.push(Location::Register(*registers.get(self.taken.floats)?));
        self.taken.floats += 1;
        Some(Passing::Pieces(ty, 1))
    }
}

/// The unnamed argument registers are stored just below the stack arguments, so a `va_list` is a pointer to the next.
pub(in crate::targets) struct PointerList {
    pub(in crate::targets) registers: &'static [PhysReg],
    pub(in crate::targets) word: Type,
    /// The alignment of an argument of more than one word.
    pub(in crate::targets) wide_align: u32,
    /// An argument of more words than this goes by reference.
    pub(in crate::targets) most_words: u32,
    /// The float registers that only named arguments take, and the type that fills one.
    pub(in crate::targets) floats: Option<(&'static [PhysReg], Type)>,
}

impl PointerList {
    /// For a convention that passes every scalar by value, and none in float registers.
    pub(in crate::targets) fn new(registers: &'static [PhysReg], word: Type, wide_align: u32) -> Self {
        Self { registers, word, wide_align, most_words: u32::MAX, floats: None }
    }

    fn unnamed(&self, named: Taken) -> impl ExactSizeIterator<Item = PhysReg> {
        self.registers.iter().copied().skip(named.integers)
    }
}

impl Variadic for PointerList {
    fn list_size(&self) -> u32 {
        self.word.bytes()
    }

    fn start(&self, named: Taken) -> ListStart {
        let homed_size = self.unnamed(named).len() as u32 * self.word.bytes();
        let first = ListField::Address(named.stack as i32 - homed_size as i32);
        ListStart { homed: self.unnamed(named).collect(), fields: vec![(0, first)] }
    }

    fn next(&self, dag: &mut Dag, list: NodeId, ty: Type) -> Result<NodeId, &'static str> {
        let (word, size) = (self.word, self.word.bytes());
        let pointer = Memory::new(size, size.into());
        let is_reference = ty.bits().div_ceil(word.bits()) > self.most_words;
        let words = if is_reference { 1 } else { ty.bits().div_ceil(word.bits()) };
        let next = dag.load(word, list, pointer);
        let address =
            if words > 1 && self.wide_align > size { dag.align_up(next, self.wide_align.into()) } else { next };
        let after = dag.offset(address, words * size);
        dag.store(after, list, pointer);
        Ok(if is_reference { dag.load(word, address, pointer) } else { address })
    }

    fn unnamed_registers(&self, named: Taken) -> Vec<(PhysReg, Type)> {
        let mut all: Vec<_> = self.unnamed(named).map(|register| (register, self.word)).collect();
        if let Some((floats, ty)) = self.floats {
            all.extend(floats.iter().skip(named.floats).map(|&register| (register, ty)));
        }
        all
    }
}
