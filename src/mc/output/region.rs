//! State that an instruction set keeps in a builder, between a directive of its own that opens a region and the one that
//! closes it. Compiled code and its inline assembly thereby describe one region together.

use std::any::Any;

use super::Builder;

pub(crate) struct Region<State: ?Sized> {
    origin: u32,
    /// The error if the chunk ends first.
    unfinished: &'static str,
    pub(crate) state: Box<State>,
}

impl Builder<'_> {
    pub(crate) fn open_region(&mut self, state: impl Any, unfinished: &'static str) {
        self.resume_region(Region { origin: self.origin(), unfinished, state: Box::new(state) });
    }

    /// Closes the open region, unless it is then resumed.
    pub(crate) fn take_region<State: Any>(&mut self) -> Option<Region<State>> {
        let Region { origin, unfinished, state } = self.region.take()?;
        Some(Region { origin, unfinished, state: state.downcast().expect("an instruction set has one kind of region") })
    }

    pub(crate) fn resume_region(&mut self, Region { origin, unfinished, state }: Region<impl Any>) {
        self.region = Some(Region { origin, unfinished, state });
    }

    /// Reports a region that was never closed.
    pub(super) fn abandon_region(&mut self) {
        self.chunk.errors.extend(self.region.take().map(|region| (region.origin, region.unfinished.into())));
    }
}
