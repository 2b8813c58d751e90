//! AArch64: ARMv8-A with scalar floating point, in the small code model.
//!
//! An i32 lies in the low half of its register, and the upper half is arbitrary.

mod addresses;
mod arithmetic;
mod atomics;
mod branches;
mod calls;
mod combine;
mod conditions;
mod constants;
mod costs;
mod emit;
mod extensions;
mod flags;
mod frame;
pub(super) mod isa;
mod outlining;
mod pairing;
mod pseudos;
mod registers;
mod select;
mod tables;
mod transfer;

use isa::feature::{FLOAT, NEON};

use crate::hooks::{Backend, Legality, OwnPass, PassPoint, Settings, Target};
use crate::mc::Features;
use crate::mir::{Function, Goal};

pub(super) static BACKEND: Backend = Backend { isa: &isa::InstructionSet, data_layout, create };

struct AArch64 {
    features: Features,
    legality: Legality,
}

impl Target for AArch64 {
    fn own_passes(&self, point: PassPoint) -> &'static [OwnPass] {
        if point == PassPoint::AfterPlacement { &[("polish", polish)] } else { &[] }
    }
}

fn polish(function: &mut Function, target: &dyn Target) {
    if function.goal != Goal::CompileTime {
        pairing::pair_transfers(function);
        pairing::fold_steps(function);
        flags::drop_repeated_comparisons(function);
    }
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
    settings.refuse_features(&["reserve-", "call-saved-", "tpidr", "execute-only", "tagged-globals"])?;
    settings.refuse_features(&["harden-sls-", "fix-cortex-a53-835769"])?;
    Ok(Box::new(AArch64 { features, legality: combine::legality(features) }))
}
