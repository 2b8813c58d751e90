//! RISC-V: RV32 and RV64 with the M, A, C, Zba, Zbb and Zbs extensions.

mod isa;
