//! AArch64: ARMv8-A with scalar floating point, in the small code model.
//!
//! An i32 lies in the low half of its register, and the upper half is arbitrary.

mod atomics;
mod branch_protection;
mod branches;
mod calls;
mod combine;
mod constants;
mod costs;
mod emit;
mod erratum;
mod extensions;
mod flags;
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
mod select;
pub(super) mod simulation;
mod tables;
mod timing;
mod transfer;
mod variadic;
mod verdicts;

use isa::feature::{FIX_835769, FLOAT, NEON};

use crate::dag::Extension;
use crate::hooks::{Backend, Legality, OwnPass, PassPoint, Property, Settings, Target};
use crate::ir::ModuleFlags;
use crate::mc::{Expr, Features, Label, Operator, Reference, Table};
use crate::mir::{Function, Goal, Rewrite};
use crate::rules::meaning::HalvesTable;

pub(super) static BACKEND: Backend = Backend { isa: &isa::InstructionSet, data_layout, rows: verdicts::rows, create };

struct AArch64 {
    table: &'static Table,
    halves: HalvesTable,
    features: Features,
    legality: Legality,
}

impl Target for AArch64 {
    fn rewrites(&self) -> &'static [Rewrite] {
        rewrites::REWRITES
    }

    fn own_passes(&self, point: PassPoint) -> &'static [OwnPass] {
        match point {
            PassPoint::AfterPlacement if self.features.contains(FIX_835769) => {
                &[("polish", polish), ("fix-835769", erratum::separate_accumulations)]
            }
            PassPoint::AfterPlacement => &[("polish", polish)],
            _ => &[],
        }
    }

    fn protects_stack(&self) -> bool {
        true
    }

    fn guard_register(&self, kind: &str, name: &str) -> Option<i64> {
        isa::system_registers::system_register(name, false).ok().filter(|_| kind == "sysreg")
    }

    fn protects_branches(&self) -> bool {
        true
    }

    fn property(&self, flags: &ModuleFlags) -> Option<Property> {
        branch_protection::property(flags)
    }

    fn distance_to_stub(&self, function: Reference, here: Label) -> Option<Expr> {
        // llvm-mc takes no `@PLT` in parentheses, so the addend goes with the label.
        let stub = Reference { modifier: isa::fixup::PLT, addend: 0, ..function };
        let base = Reference { addend: function.addend.checked_neg()?, ..Reference::to(here) };
        Some(Expr::binary(Operator::Subtract, stub.into(), base.into()))
    }
}

fn polish(function: &mut Function, target: &dyn Target) {
    if function.goal != Goal::CompileTime {
        pairing::pair_transfers(function);
        if function.notes.allows("fold_step") {
            pairing::fold_steps(function);
        }
        if function.notes.allows("drop_comparison") {
            flags::drop_repeated_comparisons(function);
        }
    }
    branch_protection::protect_branches(function);
    tables::narrow_entries(function, target);
}

fn data_layout(_: Features) -> &'static str {
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
}

fn create(settings: &Settings) -> Result<Box<dyn Target>, String> {
    let Settings { features, abi, code_model, .. } = *settings;
    if let Some(abi) = abi.filter(|abi| !matches!(*abi, "" | "aapcs" | "aapcs-soft")) {
        return Err(format!("the ABI `{abi}` is not supported; only `aapcs` is"));
    }
    if let Some(model) = code_model.filter(|model| !matches!(*model, "small" | "tiny")) {
        return Err(format!("the code model `{model}` is not supported; use `small`"));
    }
    if features.contains(FLOAT) && !features.contains(NEON) {
        return Err("floating point without `neon` is not supported; turn `fp-armv8` off as well".into());
    }
    if features.contains(FLOAT) && settings.forbids_implicit_float {
        return Err("`noimplicitfloat` is not supported; turn floating point off (clang's -mgeneral-regs-only)".into());
    }
    let table = settings.extending(&pseudos::TABLE);
    Ok(Box::new(AArch64 {
        table,
        halves: HalvesTable::new(table, Extension::Zero),
        features,
        legality: combine::legality(features),
    }))
}
