//! RISC-V: RV32 and RV64 with the extensions that `isa/feature.rs` lists.

mod atomic_loops;
mod atomics;
mod branches;
mod calls;
mod combine;
mod constants;
mod costs;
mod emit;
mod floats;
mod frame;
mod frame_steps;
mod inline_asm;
pub(super) mod isa;
mod outlining;
mod pairing;
mod probes;
mod pseudos;
mod registers;
mod rewrites;
mod saves;
mod select;
mod selects;
mod short_forms;
pub(super) mod simulation;
mod timing;
mod verdicts;
mod words;

use isa::Abi;
use isa::feature::{F, RV64, UNKNOWN_REGISTERS, ZALRSC, ZCMP};

use crate::dag::Extension;
use crate::hooks::{Backend, Legality, OwnPass, PassPoint, Settings, Target};
use crate::ir::verdicts::is_among;
use crate::mc::{Expr, Features, Label, Reference, Table};
use crate::mir::Rewrite;
use crate::rules::meaning::HalvesTable;

pub(super) static BACKEND: Backend = Backend { isa: &isa::InstructionSet, data_layout, rows: verdicts::rows, create };

pub(crate) struct RiscV {
    table: &'static Table,
    halves: HalvesTable,
    xlen: u32,
    features: Features,
    abi: Abi,
    registers: registers::RegisterFile,
    legality: Legality,
    /// Addresses are computed from the program counter: the medany code model, or position-independent code.
    is_relative: bool,
    is_linux: bool,
}

impl Target for RiscV {
    fn rewrites(&self) -> &'static [Rewrite] {
        rewrites::REWRITES
    }

    fn own_passes(&self, point: PassPoint) -> &'static [OwnPass] {
        match point {
            PassPoint::AfterPlacement if self.features.contains(ZCMP) => {
                &[("shorten-returns", pairing::shorten_returns), ("pair-moves", pairing::pair_moves)]
            }
            _ => &[],
        }
    }

    fn protects_stack(&self) -> bool {
        true
    }

    fn guard_register(&self, kind: &str, name: &str) -> Option<i64> {
        matches!((kind, name), ("tls", "" | "tp")).then_some(isa::reg::TP.0.into())
    }

    fn has_unknown_registers(&self) -> bool {
        self.features.contains(UNKNOWN_REGISTERS)
    }

    fn calls_for_atomic_updates(&self) -> bool {
        !self.features.contains(ZALRSC)
    }

    fn distance_to_stub(&self, function: Reference, _here: Label) -> Option<Expr> {
        Some(Reference { modifier: isa::modifier::PLT_PCREL, ..function }.into())
    }
}

fn data_layout(features: Features) -> &'static str {
    if features.contains(RV64) { "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128" } else { "e-m:e-p:32:32-i64:64-n32-S128" }
}

fn create(settings: &Settings) -> Result<Box<dyn Target>, String> {
    let Settings { features, unknown_features, .. } = *settings;
    let features = Abi::choose(features, settings.abi)?;
    let (abi, xlen) = (Abi::of(features), if features.contains(RV64) { 64 } else { 32 });
    if (abi, xlen) == (Abi::Embedded, 64) {
        return Err("RV64E and its ABI `lp64e` are not supported".into());
    }
    // An extension that brings F need not be listed with it.
    let has_more_registers = unknown_features.iter().any(|name| {
        is_among(name, verdicts::MORE_REGISTERS) || !features.contains(F) && is_among(name, verdicts::IMPLYING_F)
    });
    let features = if has_more_registers { features | UNKNOWN_REGISTERS } else { features };
    let is_medany = match settings.code_model {
        None | Some("small" | "medlow") => false,
        Some("medium" | "medany") => true,
        Some(other) => return Err(format!("the code model `{other}` is not supported; use `small` or `medium`")),
    };
    // This decides what `la` means in inline assembly.
    let features = if settings.is_position_independent { features | isa::feature::PIC } else { features };
    let is_relative = is_medany || settings.is_position_independent;
    let table = settings.extending(&pseudos::TABLE);
    Ok(Box::new(RiscV {
        table,
        halves: HalvesTable::new(table, Extension::Sign),
        xlen,
        features,
        abi,
        registers: registers::RegisterFile::new(features, abi),
        legality: combine::legality(features),
        is_relative,
        is_linux: settings.is_linux,
    }))
}
