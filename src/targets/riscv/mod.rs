//! RISC-V: RV32 and RV64 with the M, A, C, Zba, Zbb and Zbs extensions.

mod atomic_loops;
mod branches;
mod constants;
mod costs;
mod emit;
mod frame;
pub(super) mod isa;
mod outlining;
mod pseudos;
mod registers;
mod selects;

use crate::mc::Features;

pub(crate) struct RiscV {
    xlen: u32,
    features: Features,
}
