//! XSTG: a made-up 64-bit machine, and the worked example of `docs/adding-a-target.md`.
//!
//! Every instruction has room for a whole 64-bit immediate, so no constant, offset or branch is ever out of range.
//! An `i32` lives in the low half of a register, and the code never relies on what the upper half holds.

mod abi;
mod emit;
pub(super) mod isa;
mod select;

use crate::dag::{Dag, NodeId, Op, OpSet, Type};
use crate::hooks::{Backend, Combining, Legality, Outlining, Scheduling, Settings, Target};
use crate::ir::verdicts::{Subject, Verdict};
use crate::mc::{Features, Table};
use crate::rules::{RuleFile, rule_files};

pub(super) static BACKEND: Backend = Backend {
    isa: &isa::InstructionSet,
    data_layout: |_| "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
    rows: |subject, name| {
        let ignored = Verdict::Warned(
            "`uwtable` is ignored: this target has no unwind tables",
            "compile with -fno-asynchronous-unwind-tables",
        );
        (subject == Subject::Attribute && name == "uwtable").then_some(ignored)
    },
    create,
};

struct Xstg {
    table: &'static Table,
    features: Features,
    legality: Legality,
}

fn create(settings: &Settings) -> Result<Box<dyn Target>, String> {
    use Op::*;
    if let Some(abi) = settings.abi {
        return Err(format!("the ABI `{abi}` is not supported; this target has only its default one"));
    }
    let operations = OpSet::of(&[Mul, MulHighUnsigned, MulHighSigned, UDiv, SDiv, URem, SRem, Rotl, Fshl, Fshr]);
    let legality = Legality {
        word: Type::I64,
        types: vec![(Type::I32, operations), (Type::I64, operations)],
        allows_misaligned: true,
        widest_atomic: 0,
        prefers_sign_extension: false,
    };
    let table = settings.extending(&emit::TABLE);
    Ok(Box::new(Xstg { table, features: settings.features, legality }))
}

impl Target for Xstg {}

impl Outlining for Xstg {}

impl Scheduling for Xstg {}

impl Combining for Xstg {
    fn legality(&self) -> &Legality {
        &self.legality
    }

    fn rule_files(&self) -> &'static [RuleFile] {
        rule_files!["targets/xstg/patterns"]
    }

    /// As a rotate, `~(1 << n)` would hide a `bclr` from the `and` that uses it.
    fn should_form_rotate(&self, dag: &Dag, node: NodeId) -> bool {
        let is_mask = dag.operation_with_constant(Op::Xor, node).is_some();
        let hides_bit_clear = is_mask && dag.users(node).any(|user| dag[user].op == Op::And);
        !hides_bit_clear || self.features.contains(isa::EAGER_ROTL)
    }

    fn is_cheap_immediate(&self, _op: Op, _width: u32, _value: i64) -> bool {
        true
    }
}
