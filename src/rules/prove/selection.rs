//! The question for a selection pattern: can its instructions do anything but what the pattern says?
//!
//! A fragment is proved once. Each of its cases must keep the fragment's promise, and a pattern that uses the fragment
//! may assume only that promise.

use std::array;

use super::encoder::Encoder;
use super::instance::Instance;
use super::machine::{Machine, Operand, Stated, arguments};
use super::operations::Value;
use super::query::{Fault, Query};
use super::script::Term;
use crate::dag::{Op, Type};
use crate::rules::meaning::{BOX, Kind, Meaning};
use crate::rules::{Expr, Form, Output, Rule, RuleId, RuleSet, Slot, Template, Test};
use crate::syntax::{self, Body};

/// The sizes of access that a fragment may be asked about.
const ACCESS_SIZES: [u32; 5] = [1, 2, 4, 8, 16];

/// The instances of a form at the types that the target has.
pub(super) fn instances<'a>(rules: &RuleSet, rule: &Rule, form: &'a Form) -> Vec<Instance<'a>> {
    let types: Vec<_> = rules.dialect.types.iter().map(|holder| holder.ty).collect();
    let mut all = Instance::all(form, &types);
    all.retain(|instance| instance.types.iter().all(|ty| types.contains(ty)));
    let Some(fragment) = rules.fragment_of(rule) else { return all };
    all.retain(|instance| !instance.types[0].is_float());
    let used = form.steps.iter().filter_map(|step| if let Test::Fragment(it, _) = step.test { Some(it) } else { None });
    if !used.chain([fragment]).map(|it| &rules[it]).chain([rule]).any(|it| it.text().contains("access_size")) {
        return all;
    }
    all.iter()
        .flat_map(|instance| ACCESS_SIZES.map(|access_size| Instance { access_size, ..instance.clone() }))
        .collect()
}

pub(super) fn query(instance: &Instance, rules: &RuleSet, rule: &Rule) -> Stated<Query> {
    let mut proof =
        Proof { machine: Machine::new(Encoder::new(instance, rules, false)), faults: Vec::new(), inputs: Vec::new() };
    for (slot, step) in (0..).zip(&instance.form.steps) {
        if let Test::Fragment(fragment, _) = step.test {
            proof.assume_promise(rule, fragment, slot)?;
        }
    }
    let (result, root) = (&instance.form.result, proof.machine.encoder.nodes[0].clone());
    match (rules.fragment_of(rule), instance.form.steps[0].test) {
        (Some(fragment), _) => proof.keep_promise(fragment, &root)?,
        (_, Test::Op(Op::AddParts | Op::SubParts)) => {
            let word = rules.dialect.word;
            for (lowest, part) in [0, word.bits()].into_iter().zip(result.parts()) {
                let wanted = Value::definite(proof.machine.encoder.script.extract(&root.term, lowest, word.bits()));
                proof.gives(part, &wanted, (word, word.bits()))?;
            }
        }
        (_, Test::Op(op)) if op.is_chained() && op != Op::Load => _ = proof.machine.run(result)?,
        _ => proof.gives(result, &root, (instance.types[0], instance.fixed_bits(0)))?,
    }
    proof.check_deeds(&root);
    Ok(Query::new(proof.machine.encoder, proof.faults, proof.inputs))
}

struct Proof<'a> {
    machine: Machine<'a>,
    faults: Vec<Fault>,
    inputs: Vec<(String, Value)>,
}

impl Proof<'_> {
    fn fault(&mut self, holds: impl std::fmt::Display, message: &str, shown: &[&Term]) {
        let (holds, shown) =
            (self.machine.encoder.script.truth(holds), shown.iter().map(|&it| Value::definite(it.clone())).collect());
        self.faults.push(Fault { holds, message: message.into(), shown });
    }

    /// The result must hold the low `bits` bits of `wanted`, in the way that the target keeps a `ty`.
    fn gives(&mut self, result: &Template, wanted: &Value, (ty, bits): (Type, u32)) -> Stated<()> {
        let (register, dialect) = (self.machine.operand(result)?, &self.machine.encoder.rules.dialect);
        let (given, low) = (self.machine.bits_of(&register, ty.bits()), self.machine.bits_of(&register, bits));
        let wanted_low = self.machine.encoder.script.unsigned(&wanted.term, bits);
        let differs = format!("(and (not {}) (distinct {low} {wanted_low}))", wanted.is_poison);
        self.fault(differs, "the pattern is {}, but the instructions give {}", &[&wanted.term, &given]);
        // Even poison must be, since a `freeze` only copies it.
        if dialect.holder(ty).is_some_and(|holder| holder.is_extended) {
            let (whole, extended) = (
                self.machine.bits_of(&register, dialect.word.bits()),
                self.machine.encoder.script.signed(&given, dialect.word.bits()),
            );
            self.fault(
                format!("(distinct {whole} {extended})"),
                &format!("an {ty} must be sign-extended in its register, but that holds {{}}"),
                &[&whole],
            );
        }
        if dialect.holder(ty).is_some_and(|holder| holder.is_boxed) {
            let whole = self.machine.bits_of(&register, 64);
            let message = format!("an {ty} must have ones above it in its register, but that holds {{}}");
            self.fault(format!("(bvult {whole} {})", Term::literal(BOX, 64)), &message, &[&whole]);
        }
        Ok(())
    }

    /// Whether `outputs` and the flags say of `node` what `fragment` promises, and whether they meet its `if`.
    fn promise(&mut self, fragment: RuleId, node: &Term, outputs: &[Operand]) -> Stated<(Term, String, Vec<Term>)> {
        let (rules, access_size) = (self.machine.encoder.rules, self.machine.encoder.instance.access_size);
        let item = syntax::reparse(&rules[fragment].source.text, rules[fragment].heading.span);
        let Body::Rule(syntax::RuleText { contract: Some(contract), .. }) = &item.body else {
            unreachable!("a fragment has a contract")
        };
        let stated = Meaning::of_contract(
            rules.setting(&rules[fragment]),
            (contract, Type::int(node.bits), access_size),
            &arguments(outputs),
        );
        let (meaning, value, guards) = stated.map_err(|problem| rules[fragment].source.locate(problem).to_string())?;
        // An output that is the node itself holds it as the target does.
        let is_held = matches!(meaning.terms[value].kind, Kind::Read(_) | Kind::Number(_))
            && rules.dialect.holder(Type::int(node.bits)).is_some_and(|holder| holder.is_extended);
        let value = self.machine.terms(&meaning, outputs)[value].clone();
        let script = &mut self.machine.encoder.script;
        let is_kept = match contract.is_test {
            true => format!("(= (= {node} {}) (= {value} {}))", node.zero(), value.zero()),
            false if is_held => format!("(= {} {value})", script.signed(node, value.bits)),
            false => format!("(= {node} {})", script.unsigned(&value, node.bits)),
        };
        Ok((value, is_kept, guards.iter().map(|guard| self.machine.encoder.holds(guard)).collect()))
    }

    fn assume_promise(&mut self, rule: &Rule, fragment: RuleId, slot: Slot) -> Stated<()> {
        let (rules, instance) = (self.machine.encoder.rules, self.machine.encoder.instance);
        let output = |(position, kind): (u8, &Output)| match kind {
            Output::Number | Output::Offset => Operand::Number(Expr::Output(slot, position)),
            _ => Operand::Register(self.machine.anything()),
        };
        let outputs: Vec<_> = (0..).zip(rules[fragment].heading.outputs.iter()).map(output).collect();
        let given = array::from_fn(|_| self.machine.encoder.script.declare(1));
        let (before, strays) = (std::mem::replace(&mut self.machine.flags, given), self.machine.deeds.strays.len());
        let node = self.machine.encoder.nodes[usize::from(slot)].term.clone();
        let (_, is_kept, guards) = self.promise(fragment, &node, &outputs)?;
        // Its cases have been shown to keep clear of these.
        let strays: Vec<_> =
            self.machine.deeds.strays.drain(strays..).map(|(holds, _)| format!("(not {holds})")).collect();
        let assumptions = guards.iter().map(Term::to_string).chain(strays).chain([is_kept]);
        assumptions.for_each(|assumption| self.machine.encoder.script.assume(assumption));
        let given = std::mem::replace(&mut self.machine.flags, before);
        self.machine.given_flags.push((slot, given));

        let text = instance.form.excerpt(rule, instance.form.steps[usize::from(slot)].span);
        let names =
            text.trim_end_matches(')').split_once(char::is_whitespace).map_or("", |(_, names)| names).split(',');
        for ((position, output), name) in (0..).zip(outputs).zip(names.map(str::trim)) {
            if rules[fragment].heading.outputs[usize::from(position)] != Output::Flags {
                self.inputs
                    .push((name.into(), Value::definite(self.machine.bits_of(&output, rules.dialect.word.bits()))));
            }
            self.machine.outputs.push(((slot, position), output));
        }
        Ok(())
    }

    fn keep_promise(&mut self, fragment: RuleId, root: &Value) -> Stated<()> {
        let (rules, form) = (self.machine.encoder.rules, self.machine.encoder.instance.form);
        let typed = || rules[fragment].heading.outputs.iter().zip(form.result.parts());
        let mut outputs = Vec::new();
        for (&kind, output) in typed() {
            // A user may emit the outputs in any order, with its own instructions between them.
            self.machine.forget_flags();
            outputs.push(if kind == Output::Flags {
                Operand::Number(Expr::Int(0))
            } else {
                self.machine.operand(output)?
            });
        }
        self.machine.forget_flags();
        typed()
            .filter(|(kind, _)| **kind == Output::Flags)
            .try_for_each(|(_, setter)| self.machine.run(setter).map(drop))?;
        let (value, is_kept, guards) = self.promise(fragment, &root.term, &outputs)?;
        let name = &rules[fragment].name;
        self.fault(
            format!("(not (or {} {is_kept}))", root.is_poison),
            &format!("the pattern is {{}}, but by its outputs `{name}` is {{}}"),
            &[&root.term, &value],
        );
        for guard in guards {
            self.fault(format!("(not {guard})"), &format!("the outputs do not meet the `if` of `{name}`"), &[]);
        }
        Ok(())
    }

    /// The instructions must access just what the pattern does, and jump or trap just when it does.
    fn check_deeds(&mut self, root: &Value) {
        let (deeds, instance) = (std::mem::take(&mut self.machine.deeds), self.machine.encoder.instance);
        let (form, nodes) = (instance.form, self.machine.encoder.nodes.clone());
        let address =
            |slot: Slot| nodes[usize::from(form.operands(slot).last().expect("an access has an address"))].term.clone();
        let any = |conditions: &[Term]| {
            format!("(or false{})", conditions.iter().map(|it| format!(" {it}")).collect::<String>())
        };

        let load = form.load().filter(|&slot| slot == 0 || form.folded_load.is_some());
        let loaded = load.map(address).zip(self.machine.encoder.loaded.clone());
        for ([_, value], wanted) in deeds.loads.iter().zip(self.tile(&deeds.loads, loaded.as_ref(), "load")) {
            self.machine.encoder.script.assume(format_args!("(= {value} {wanted})"));
        }
        let stored = instance.bits_accessed(0).filter(|_| form.root() == Some(Op::Store));
        let stored = stored.map(|bits| {
            (address(0), Value { term: self.machine.encoder.script.unsigned(&root.term, bits), ..root.clone() })
        });
        for ([_, value], wanted) in deeds.stores.iter().zip(self.tile(&deeds.stores, stored.as_ref(), "store")) {
            self.fault(
                format!("(and (not {}) (distinct {value} {wanted}))", root.is_poison),
                "the pattern stores {}, but the instructions {}",
                &[&wanted, value],
            );
        }

        let is_taken = if form.root() == Some(Op::BrCond) {
            format!("(distinct {} {})", root.term, root.term.zero())
        } else {
            "false".into()
        };
        for (pattern, code, message) in [
            (&is_taken, format!("(not {})", any(&deeds.jumps)), "the pattern branches, but the instructions do not"),
            (&format!("(not {is_taken})"), any(&deeds.jumps), "the instructions branch, but the pattern does not"),
        ] {
            self.fault(format!("(and (not {}) {pattern} {code})", root.is_poison), message, &[]);
        }
        match form.root() {
            Some(Op::Trap | Op::DebugTrap) => {
                self.fault(format!("(not {})", any(&deeds.traps)), "the instructions do not trap", &[])
            }
            _ => self.fault(any(&deeds.traps), "the instructions trap", &[]),
        }
        deeds.strays.iter().for_each(|(holds, message)| self.fault(holds, message, &[]));
    }

    /// The piece of the pattern's access that each of `accesses` stands for. They must cover it, in order.
    fn tile(&mut self, accesses: &[[Term; 2]], whole: Option<&(Term, Value)>, verb: &str) -> Vec<Term> {
        let (bits, wanted) =
            (accesses.iter().map(|[_, value]| value.bits).sum::<u32>(), whole.map_or(0, |it| it.1.term.bits));
        let Some((start, value)) = whole.filter(|_| bits == wanted) else {
            let message = format!("the pattern {verb}s {} bytes, but the instructions {verb} {}", wanted / 8, bits / 8);
            self.fault(bits != wanted, &message, &[]);
            return Vec::new();
        };
        let mut lowest = 0;
        let piece = |[address, part]: &[Term; 2]| {
            let script = &mut self.machine.encoder.script;
            let wanted =
                script.define(start.bits, format_args!("(bvadd {start} {})", Term::literal(lowest / 8, start.bits)));
            let piece = script.extract(&value.term, lowest, part.bits);
            lowest += part.bits;
            // A wrong address is the cause of whatever else goes wrong.
            self.fault(
                format!("(distinct {address} {wanted})"),
                &format!("the pattern {verb}s at {{}}, but the instructions at {{}}"),
                &[&wanted, address],
            );
            self.faults.rotate_right(1);
            piece
        };
        accesses.iter().map(piece).collect()
    }
}
