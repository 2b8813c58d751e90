//! What the passes over machine code say for the trace, and what they are told to leave undone.
//!
//! While somebody listens, each instruction's `origin` is a number of its own, past the end of the source. A pass
//! that keeps the origin of what it rewrites thereby keeps its history, and a note names instructions by their origins.
//! The trace compares the code before and after each pass, so a pass need only say what it means by a change.

use smallvec::SmallVec;

use super::{Inst, VReg};
use crate::mc::PhysReg;

#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub(crate) name: &'static str,
    /// The instructions that it is about, the chief one first.
    pub(crate) origins: SmallVec<[u32; 2]>,
    pub(crate) deed: Deed,
}

#[derive(Clone, Debug)]
pub(crate) enum Deed {
    /// They have become whatever has one of their origins now.
    Rewrote,
    Refused(&'static str),
    /// Because of them there are new instructions, with this origin, and perhaps for a value.
    Made(u32, Option<VReg>),
    /// One more instruction like it has this origin.
    Copied(u32),
    /// The origin is for later notes to refer to.
    Displaced(u32, Box<Displacement>),
}

/// Why a value has no one register for all of its life.
#[derive(Clone, Debug)]
pub(crate) struct Displacement {
    pub(crate) value: VReg,
    /// The origin of a call that it lives across.
    pub(crate) call: Option<u32>,
    /// The registers that could hold it, each with a value that is in its way unless it is free.
    pub(crate) registers: Vec<(PhysReg, Option<VReg>)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    /// The names of the rewrites that are turned off.
    disabled: Vec<&'static str>,
    log: Option<Box<Log>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    /// The lowest origin that is no offset in the source.
    first_origin: u32,
    /// The offset that each of those stands for.
    offsets: Vec<u32>,
    pub(crate) notes: Vec<Note>,
    /// Registers that hold values of the IR, with the offsets of their definitions.
    pub(crate) registers: Vec<(VReg, u32)>,
    /// The same for the nodes of the DAG that is being built, by their numbers.
    pub(crate) nodes: Vec<(u32, u32)>,
}

impl Notes {
    /// They are kept only if the length of the source is given.
    pub(crate) fn new(disabled: Vec<&'static str>, source_length: Option<u32>) -> Self {
        let log = source_length.map(|length| Box::new(Log { first_origin: length + 1, ..Log::default() }));
        Self { disabled, log }
    }

    /// It is there if somebody listens.
    #[inline]
    pub(crate) fn log(&mut self) -> Option<&mut Log> {
        self.log.as_deref_mut()
    }

    #[inline]
    pub(crate) fn are_kept(&self) -> bool {
        self.log.is_some()
    }

    #[inline]
    pub(crate) fn allows(&self, name: &str) -> bool {
        !self.disabled.contains(&name)
    }

    /// The place in the source that an instruction's origin stands for.
    #[inline]
    pub(crate) fn offset(&self, origin: u32) -> u32 {
        self.log.as_ref().and_then(|log| log.offset(origin)).unwrap_or(origin)
    }

    #[inline]
    pub(crate) fn rewrote(&mut self, name: &'static str, origins: impl IntoIterator<Item = u32>) {
        if let Some(log) = self.log() {
            log.notes.push(Note { name, origins: origins.into_iter().collect(), deed: Deed::Rewrote });
        }
    }

    /// The rewrite called `name` nearly applied. `reason` is a clause, such as "the base is still needed".
    #[inline]
    pub(crate) fn refused(&mut self, name: &'static str, origin: u32, reason: &'static str) {
        if let Some(log) = self.log() {
            log.notes.push(Note { name, origins: [origin][..].into(), deed: Deed::Refused(reason) });
        }
    }

    /// Says what some new instructions are, and gives them back.
    #[inline]
    pub(crate) fn made<Code: AsMut<[Inst]>>(&mut self, name: &'static str, mut code: Code) -> Code {
        if let Some(log) = self.log() {
            log.made(name, code.as_mut(), &[], None);
        }
        code
    }
}

impl Log {
    /// `None` for an origin that is an offset already.
    pub(crate) fn offset(&self, origin: u32) -> Option<u32> {
        origin.checked_sub(self.first_origin).map(|index| self.offsets[index as usize])
    }

    /// One that no instruction has yet, and that stands for the same place as `like`.
    pub(crate) fn new_origin(&mut self, like: u32) -> u32 {
        self.offsets.push(self.offset(like).unwrap_or(like));
        self.first_origin + (self.offsets.len() as u32 - 1)
    }

    /// `inst` is a copy of an instruction that stays, and has its history.
    pub(crate) fn copied(&mut self, name: &'static str, inst: &mut Inst) {
        let model = inst.origin;
        inst.origin = self.new_origin(model);
        self.notes.push(Note { name, origins: [model][..].into(), deed: Deed::Copied(inst.origin) });
    }

    /// `causes` are the origins of what has called for `code`.
    pub(crate) fn made(&mut self, name: &'static str, code: &mut [Inst], causes: &[u32], value: Option<VReg>) {
        let Some(origin) = code.first().map(|first| self.new_origin(first.origin)) else { return };
        code.iter_mut().for_each(|inst| inst.origin = origin);
        self.notes.push(Note { name, origins: causes.into(), deed: Deed::Made(origin, value) });
    }
}
