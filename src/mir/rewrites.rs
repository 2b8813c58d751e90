//! The names of what the allocator and the shared passes do. A target lists its own.

/// One kind of change that a pass makes. The first that is listed for a pass stands for those that it does not note.
#[derive(Debug)]
pub(crate) struct Rewrite {
    pub(crate) pass: &'static str,
    /// `-why-not` finds it by one of its words too, so put a mnemonic in only if it makes that: `merge_into_ldm`.
    pub(crate) name: &'static str,
    /// The code is right without it, and the pass asks [`Notes::allows`](super::Notes::allows).
    pub(crate) is_optional: bool,
    pub(crate) purpose: &'static str,
}

impl Rewrite {
    pub(crate) const fn optional(pass: &'static str, name: &'static str, purpose: &'static str) -> Self {
        Self { pass, name, is_optional: true, purpose }
    }

    pub(crate) const fn needed(pass: &'static str, name: &'static str, purpose: &'static str) -> Self {
        Self { pass, name, is_optional: false, purpose }
    }

    /// The shared ones, and then a target's `own`.
    pub(crate) fn all(own: &'static [Self]) -> impl Iterator<Item = &'static Self> + Clone {
        SHARED.iter().chain(own)
    }
}

#[rustfmt::skip]
const SHARED: &[Rewrite] = &[
    Rewrite::optional("loops", "reduce_strength", "the address is stepped on each turn, and not computed afresh"),
    Rewrite::optional("loops", "replace_exit_test", "a pointer, or a count down to zero, tells when the loop is done"),
    Rewrite::optional("loops", "test_after_step", "the test reads the new value of a counter, so the old one needs no copy"),
    Rewrite::optional("loops", "derive_last_value", "the code after the loop takes a step back, so the old value needs no copy"),
    Rewrite::optional("loops", "chain_steps", "a pointer moves on from its last position, and not from the turn's first"),
    Rewrite::needed("isel", "receive_value", "takes a value from the register in which it arrives"),
    Rewrite::optional("isel", "merge_globals", "one base reaches several variables"),
    Rewrite::optional("isel", "share_slots", "variables that are never alive together take the same bytes"),
    Rewrite::optional("machine-cse", "share_computation", "an earlier instruction has computed the same"),
    Rewrite::optional("dead-code", "drop_dead_code", "nothing needs the result"),
    Rewrite::optional("hoist", "hoist_invariant", "the result is the same on every turn of the loop"),
    Rewrite::optional("gather", "gather_constant", "several branches need the same long constant"),
    Rewrite::optional("sink", "sink_computation", "only colder code needs the result"),
    Rewrite::optional("postpone", "postpone_load", "the value need not be kept through calls that touch no memory"),
    Rewrite::optional("delay-steps", "delay_step", "a loop's variable changes after its last use, and so needs no copy"),
    Rewrite::optional("schedule", "hide_latency", "it starts earlier, so that the core waits less for results"),
    Rewrite::needed("regalloc", "coalesce", "the value is where it is wanted already, or is not wanted at all"),
    Rewrite::needed("regalloc", "spill", "puts a value in the frame"),
    Rewrite::needed("regalloc", "reload", "gets a value back from the frame"),
    Rewrite::needed("regalloc", "copy", "the value is wanted in another register"),
    Rewrite::needed("regalloc", "rematerialize", "makes a constant or loads an argument again, which beats keeping it"),
    Rewrite::optional("regalloc", "spare_registers", "the callee is known to leave some registers alone"),
    Rewrite::optional("clean-up", "drop_dead_write", "nothing reads the register"),
    Rewrite::optional("clean-up", "sink_past_branch", "only one way of the branch needs the result"),
    Rewrite::optional("reschedule", "fill_stall", "it starts earlier, so that the core waits less for results"),
    Rewrite::needed("frame", "address_slot", "reaches a slot of the frame, now that its offset is known"),
    Rewrite::needed("frame", "prologue", "makes the frame, and saves the caller's registers"),
    Rewrite::needed("frame", "epilogue", "restores the caller's registers, and gives up the frame"),
    Rewrite::optional("frame", "shrink_wrap", "some paths need no frame, so the prologue comes later"),
    Rewrite::optional("tail-merge", "thread_jumps", "a jump or a branch leads nowhere new"),
    Rewrite::optional("tail-merge", "merge_tails", "blocks that end alike share one ending"),
    Rewrite::optional("place-blocks", "invert_branch", "the other way falls through, or is the colder"),
    Rewrite::optional("place-blocks", "reorder_blocks", "fewer jumps run in this order"),
    Rewrite::optional("place-blocks", "duplicate_ending", "a copy of a short block saves the jump to it"),
    Rewrite::optional("outline", "outline", "code that repeats in the module moves to a function of its own"),
    Rewrite::needed("staged-operands", "stage_operand", "inline assembly wants this in a scratch register"),
    Rewrite::needed("asm-exits", "leave_assembly", "a way out of an `asm goto`, with the code that must run on it"),
    Rewrite::needed("relax-branches", "lengthen_branch", "the destination is out of reach"),
    Rewrite::needed("any", "connect_blocks", "a pass has made a new block, which needs a way in and a way out"),
];
