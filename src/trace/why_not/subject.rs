//! What the name given to `-why-not` stands for on one target, and what leads up to it.

use std::collections::BTreeSet;

use super::Product;
use crate::dag::{Dag, Extension, NodeId, Op};
use crate::hooks::Context;
use crate::mc::{Forms, Opcode, Row, Table};
use crate::rules::{Expr, Form, Rule, Slot, Template, Test, Transfer, TypeRef};
use crate::trace::event::{Finding, Nearness};

pub(super) struct Subject<'a> {
    pub(super) name: &'a str,
    pub(super) opcodes: Vec<Opcode>,
    /// The name is only that of an alias or a short form of the opcodes.
    pub(super) is_alias: bool,
    /// Those of the rule of that name, and those that make one of the opcodes.
    pub(super) forms: Vec<(&'a Rule, &'a Form)>,
    /// The combines that make an operation which is all that one of the forms asks for.
    pub(super) suppliers: Vec<(&'a Rule, &'a Form)>,
    /// The combines whose results can be recognized.
    reshapers: Vec<(&'a Rule, &'a Form)>,
    table: &'static Table,
}

impl<'a> Subject<'a> {
    pub(super) fn new(name: &'a str, context: Context<'a>, spellings: Option<&Forms>) -> Self {
        let table = context.target.instructions();
        let is_name = |word: &str| word.eq_ignore_ascii_case(name);
        let is_rule = context.rules.rules.iter().any(|rule| rule.name == name);
        let is_it = |row: &Row| row.mnemonic() == name || !is_rule && (is_name(row.name) || is_name(row.mnemonic()));
        let mut opcodes: Vec<_> = table.rows().filter(|(_, row)| is_it(row)).map(|(opcode, _)| opcode).collect();
        let is_short = spellings.is_some_and(|it| it.short_spellings().any(|(mnemonic, _)| is_name(mnemonic)));
        let is_alias = is_short || opcodes.is_empty() && !is_rule;
        if let Some(spellings) = spellings.filter(|_| is_alias) {
            opcodes = spellings.spellings().filter(|&(mnemonic, _)| is_name(mnemonic)).map(|(_, full)| full).collect();
        }

        let makes = |form: &Form| {
            form.result.any(&|part| matches!(part, Template::Instruction { opcode, .. } if opcodes.contains(opcode)))
        };
        let (mut forms, others): (Vec<_>, Vec<_>) =
            context.rules.all_forms().partition(|(rule, form)| rule.name == name && opcodes.is_empty() || makes(form));
        let has_register = |(_, form): &(_, &Form)| form.result.any(&|part| matches!(part, Template::Register(_)));
        if is_alias && spellings.is_some_and(|it| it.fixes_input(name)) && forms.iter().any(has_register) {
            forms.retain(has_register);
        }
        let (mut suppliers, mut reshapers) = (others.clone(), others);
        suppliers.retain(|(_, combine)| forms.iter().any(|(_, form)| supplies(combine, form)));
        reshapers.retain(|(rule, form)| {
            rule.is_combine() && form.result.parts().iter().any(|part| !matches!(part, Template::Matched(_)))
        });
        Self { name, opcodes, is_alias, forms, suppliers, reshapers, table }
    }

    /// Whether one of the forms is for what a combine in Rust would make.
    pub(super) fn takes(&self, product: Product) -> bool {
        self.forms.iter().any(|(rule, form)| match product {
            _ if rule.is_combine() => false,
            Product::Operation(ops) => {
                let has_constant = form.steps.iter().any(|it| matches!(it.test, Test::Constant | Test::Literal(_)));
                !has_constant && form.root().is_some_and(|op| ops.contains(&op))
            }
            Product::Access(op, memory) => {
                let is_it = |bits: u16| u32::from(bits) == memory.bits();
                let root = &form.steps[0];
                let ty = if op == Op::Store { form.steps.get(1).and_then(|it| it.required) } else { root.required };
                root.test == Test::Op(op)
                    && match root.access {
                        Some(Transfer::Extending(extension, bits)) => {
                            is_it(bits) && (extension == Extension::Sign) == memory.sign_extends
                        }
                        Some(Transfer::Truncating(bits)) => is_it(bits),
                        _ => matches!(ty, Some(TypeRef::Fixed(ty)) if !ty.is_float() && ty.bits() == memory.bits()),
                    }
            }
        })
    }

    /// Says what a finding about a combine has to do with the subject.
    pub(super) fn note_supplier(&self, finding: &mut Finding, made: &str) {
        finding.notes.push(format!("note: it would make the {made} that `{}` is selected for", self.name));
    }

    /// A combine that turns what `form` wants in `slot` into something of the shape of `node`.
    pub(super) fn combine_between(&self, form: &Form, slot: Slot, dag: &Dag, node: NodeId) -> Option<&'a Rule> {
        // Of a single operation, a combine takes only special cases.
        form.operands(slot).find(|&inner| matches!(form.steps[usize::from(inner)].test, Test::Op(_)))?;
        let mut combines = self.reshapers.iter();
        let found = combines.find(|(_, it)| overlaps((form, slot), (it, 0)) && resembles(&it.result, dag, node));
        found.map(|&(rule, _)| rule)
    }

    /// Whether `opcode` is the subject's, and no pseudo-instruction that may be printed as others.
    pub(super) fn is_encoded_as(&self, opcode: Opcode) -> bool {
        self.opcodes.contains(&opcode) && self.table[opcode].size() > 0
    }

    fn full_names(&self) -> String {
        let names: BTreeSet<_> = self.opcodes.iter().map(|&it| format!("`{}`", self.table[it].mnemonic())).collect();
        Vec::from_iter(names).join(" or ")
    }

    /// What selection has found is a use of an instruction only if that is printed, and under this name.
    pub(super) fn qualify(&self, mut finding: Finding) -> Finding {
        if self.opcodes.is_empty() {
            return finding;
        }
        let name = self.name;
        if finding.nearness == Nearness::Used && !self.is_alias {
            finding.nearness = Nearness::Selected;
            finding.message = format!("`{name}` is selected, but a later pass merges, replaces or drops it");
            finding.notes.push("help: -debug-only=passes shows which".into());
        } else if finding.nearness == Nearness::Used {
            finding.nearness = Nearness::Faint(usize::MAX);
            finding.message =
                format!("{} is selected, but does not end up with operands that `{name}` takes", self.full_names());
        } else if self.is_alias {
            // What brings the full instruction back need not bring the alias.
            if finding.nearness == Nearness::Destroyed {
                finding.nearness = Nearness::Faint(usize::MAX - 1);
            }
            finding.notes.retain(|note| !note.starts_with("help:"));
            finding.notes.insert(0, format!("note: `{name}` is a way to write some cases of {}", self.full_names()));
        }
        finding
    }
}

/// Whether what `combine` makes is all that `form` asks for: one operation, perhaps with a constant that fits a field.
fn supplies(combine: &Form, form: &Form) -> bool {
    let Template::Node { op, operands, .. } = &combine.result else { return false };
    let is_constant = |operand: &Template| match *operand {
        Template::Matched(slot) => combine.steps[usize::from(slot)].test == Test::Constant,
        _ => matches!(operand, Template::Constant(..)),
    };
    let takes_any_constant = || form.guards.iter().all(|guard| matches!(guard.test, Expr::Int(0) | Expr::Fits(..)));
    form.root() == Some(*op)
        && form.steps[1..].iter().all(|step| match step.test {
            Test::Constant => operands.get(usize::from(step.position)).is_some_and(is_constant) && takes_any_constant(),
            test => test == Test::Any,
        })
}

/// Whether two parts of patterns have the same operations, and no constants that differ.
fn overlaps((first, first_slot): (&Form, Slot), (second, second_slot): (&Form, Slot)) -> bool {
    match (first.steps[usize::from(first_slot)].test, second.steps[usize::from(second_slot)].test) {
        (Test::Op(a), Test::Op(b)) => {
            let mut operands = first.operands(first_slot).zip(second.operands(second_slot));
            a == b && operands.all(|(a, b)| overlaps((first, a), (second, b)))
        }
        (Test::Op(_) | Test::Fragment(..), _) | (_, Test::Op(_)) => false,
        (Test::Literal(a), Test::Literal(b)) => a == b,
        _ => true,
    }
}

fn resembles(template: &Template, dag: &Dag, node: NodeId) -> bool {
    match template {
        Template::Node { op, operands, .. } => {
            dag[node].op == *op && operands.iter().zip(dag.operands(node)).all(|(it, node)| resembles(it, dag, node))
        }
        Template::Constant(..) => dag[node].op == Op::Constant,
        other => matches!(other, Template::Matched(_)),
    }
}
