//! What two or more code generators do alike.

pub(super) mod arm_conditions;
pub(super) mod calls;
pub(super) mod extensions;
pub(super) mod flow;
pub(super) mod frames;
pub(super) mod probes;
pub(super) mod pseudos;
pub(super) mod select;
pub(super) mod select_runs;
