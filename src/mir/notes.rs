//! What a pass over machine code has to say for the trace. `-stats` counts it, and `-explain` and `-why-not` print it.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub(crate) name: &'static str,
    /// The `origin` of the instruction that it is about.
    pub(crate) origin: u32,
    pub(crate) refusal: Option<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    /// Somebody is listening.
    pub(crate) are_kept: bool,
    list: Vec<Note>,
}

impl Notes {
    /// `-why-not` finds a note by its whole name or by one word of it, so put the mnemonic in: `merge_into_ldm`.
    pub(crate) fn rewrote(&mut self, name: &'static str, origin: u32) {
        self.add(Note { name, origin, refusal: None });
    }

    /// The rewrite called `name` nearly applied. `reason` is a clause, such as "the base is still needed".
    pub(crate) fn refused(&mut self, name: &'static str, origin: u32, reason: &'static str) {
        self.add(Note { name, origin, refusal: Some(reason) });
    }

    pub(crate) fn take(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.list)
    }

    #[inline]
    fn add(&mut self, note: Note) {
        if self.are_kept {
            self.list.push(note);
        }
    }
}
