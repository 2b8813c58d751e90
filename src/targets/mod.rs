//! The targets. Nothing outside this folder names one.

mod riscv;
