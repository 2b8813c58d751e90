//! Thumb1: ARMv6-M, the instruction set of the Cortex-M0.
//!
//! Nearly every instruction sets the flags, so a comparison stays fused with its branch, and a constant stays a
//! pseudo-instruction, until the blocks are in their final order. Only carry chains keep the flags live before that,
//! and tail merging may leave them live from one block to the next.

mod calls;
mod combine;
mod compares;
mod constants;
mod costs;
mod emit;
mod expand;
mod frame;
mod frame_steps;
mod inline_asm;
pub(super) mod isa;
mod layout;
mod library;
mod liveness;
mod multiple;
mod outlining;
mod pools;
mod probes;
mod pseudos;
mod registers;
mod rewrites;
mod select;
mod selects;
pub(super) mod simulation;
mod unwind_index;
mod verdicts;

use crate::hooks::{Backend, Legality, OwnPass, PassPoint, Settings, Target};
use crate::ir::ModuleFlags;
use crate::mc::{Features, Table};
use crate::mir::Rewrite;
use crate::support::diagnostic::Diagnostic;

pub(super) static BACKEND: Backend = Backend {
    isa: &isa::InstructionSet,
    data_layout: |_| "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    rows: verdicts::rows,
    create,
};

struct Thumb1 {
    table: &'static Table,
    features: Features,
    legality: Legality,
    is_position_independent: bool,
}

impl Target for Thumb1 {
    fn calls_for_atomic_updates(&self) -> bool {
        true
    }

    /// A library's routine might take a lock, which another compiler's `ldrex` and `strex` would pass by.
    fn refusal_of_atomic_updates(&self) -> Option<Diagnostic> {
        (!self.features.contains(isa::ATOMICS_32)).then(|| {
            Diagnostic::error("this atomic update needs Thumb-2's `ldrex` and `strex`, and only ARMv6-M is supported")
                .help("turn on the feature `+atomics-32`, and supply the `__sync_*` routine that it then calls")
        })
    }

    fn build_attributes(&self, flags: &ModuleFlags) -> Vec<(u32, u64)> {
        isa::elf::type_sizes(flags.number("wchar_size"), flags.number("min_enum_size"))
    }

    fn protects_stack(&self) -> bool {
        true
    }

    fn rewrites(&self) -> &'static [Rewrite] {
        rewrites::REWRITES
    }

    fn own_passes(&self, point: PassPoint) -> &'static [OwnPass] {
        match point {
            PassPoint::BeforeFrame => &[("expand-selects", selects::expand_selects)],
            PassPoint::AfterPlacement => &[
                ("expand-pseudos", expand::expand_pseudos),
                ("fold-compares", compares::fold_compares),
                ("load-store-multiple", multiple::merge_accesses),
                ("share-compares", compares::share_compares),
            ],
        }
    }
}

fn create(settings: &Settings) -> Result<Box<dyn Target>, String> {
    let Settings { features, is_position_independent, .. } = *settings;
    if let Some(abi) = settings.abi.filter(|abi| !matches!(*abi, "aapcs" | "aapcs-linux")) {
        return Err(format!("the ABI `{abi}` is not supported; only `aapcs` is"));
    }
    let table = settings.extending(&pseudos::TABLE);
    Ok(Box::new(Thumb1 { table, features, legality: combine::legality(features), is_position_independent }))
}
