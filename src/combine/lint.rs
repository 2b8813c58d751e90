//! Finds the selection patterns that never get to match, because the combiner first rewrites their shape.
//!
//! Each form is given examples: DAGs of just its shape, with types and constants drawn until its guards hold. It is
//! tried at each legal type, and is reachable at that type as soon as one example still matches after the combiner.

use fastrand::Rng;

use super::Combiner;
use crate::dag::{Address, Cond, Dag, Detail, Extension, Memory, NodeId, Op, Reach, Shape, Type};
use crate::hooks::{Context, Target};
use crate::mc::{SymbolId, Symbols};
use crate::mir::{BlockId, Goal, SlotId, VReg};
use crate::rules::{Form, Phases, Rule, RuleId, RuleSet, Slot, Test, Transfer, TypeRef};
use crate::support::bits::low_mask;
use crate::support::diagnostic::Problem;
use crate::support::source::Source;
use crate::trace::{self, Plan, Record, Stage, Trace};

const MOST_FRAGMENTS: usize = 16;
const DRAWS: usize = 2000;
/// A form does not exist at a type if so many draws give no legal DAG.
const DRAWS_FOR_A_SHAPE: usize = 200;
/// Where examples are rare, the first may be a corner case, so a loss makes the search go on for longer.
const DRAWS_AFTER_A_LOSS: usize = 100_000;
/// A form is lost once so many of its examples are.
const ENOUGH_EXAMPLES: usize = 24;

pub(crate) enum Verdict {
    Reachable,
    /// No example was found, or the target's features rule the form out.
    Untried,
    Lost(Problem),
}

/// A verdict on each form of each selection pattern.
pub(crate) fn lint<'a>(target: &dyn Target, rules: &'a RuleSet) -> Vec<(&'a Rule, &'a Form, Verdict)> {
    let (options, source) = (trace::Options::default().explaining(), Source::new("", ""));
    let (plan, symbols) = (Plan::new(&options, &source), Symbols::default());
    let legality = crate::hooks::legality(target, rules, |_| true);
    let context = Context { target, legality: &legality, rules, symbols: &symbols, modifiers: &[], goal: Goal::Speed };
    let mut linter =
        Linter { plan: &plan, context, function: symbols.intern("example"), dag: Dag::default(), fragments_drawn: 0 };
    let forms = rules.all_forms().filter(|(rule, _)| !rule.is_combine());
    forms.map(|(rule, form)| (rule, form, linter.judge(rule, form))).collect()
}

struct Linter<'a> {
    plan: &'a Plan<'a>,
    context: Context<'a>,
    function: SymbolId,
    dag: Dag,
    fragments_drawn: usize,
}

impl Linter<'_> {
    /// A form is lost if it is lost at any type.
    fn judge(&mut self, rule: &Rule, form: &Form) -> Verdict {
        let Some(slot) = open_slot(form) else { return self.judge_at(rule, form, None) };
        let mut verdict = Verdict::Untried;
        for &(ty, _) in &self.context.legality.types {
            match self.judge_at(rule, form, Some((slot, ty))) {
                lost @ Verdict::Lost(_) => return lost,
                Verdict::Reachable => verdict = Verdict::Reachable,
                Verdict::Untried => {}
            }
        }
        verdict
    }

    fn judge_at(&mut self, rule: &Rule, form: &Form, pinned: Option<(Slot, Type)>) -> Verdict {
        let (mut random, mut losses, mut has_shape) = (Rng::with_seed(1), Vec::new(), pinned.is_none());
        for draw in 0..DRAWS_AFTER_A_LOSS {
            let is_in_vain = draw == DRAWS && losses.is_empty() || draw == DRAWS_FOR_A_SHAPE && !has_shape;
            if rule.unmet.is_some() || !form.can_apply() || is_in_vain {
                break;
            }
            self.context.goal = if random.bool() { Goal::Speed } else { Goal::MinSize };
            let is_drawn = self.draw_example(form, pinned, &mut random).is_some();
            has_shape |= is_drawn;
            if !is_drawn || !self.matches(rule, form) {
                continue;
            }
            let record = self.combine();
            if self.matches(rule, form) {
                return Verdict::Reachable;
            }
            // An example that comes to a constant or to one of its operands needs no pattern.
            losses.extend(Some(record).filter(|_| self.root().is_some_and(|root| !self.is_trivial(root))));
            if losses.len() == ENOUGH_EXAMPLES {
                break;
            }
        }
        let Some(plainest) = losses.into_iter().min_by_key(|record| trace::rewrite_count(std::slice::from_ref(record)))
        else {
            return Verdict::Untried;
        };
        let message = format!("pattern `{}` loses its input before selection", rule.name);
        let mut problem = Problem::warning(form.place, message);
        if let Some(text) = &form.derived {
            problem = problem.note(format!("its meaning gives {text}"));
        }
        for (_, rewrite) in trace::combines(&[plainest]).take(3) {
            problem = problem.note(format!("{} rewrites {}", rewrite.rule, rewrite.summary));
        }
        if let Some((_, ty)) = pinned.filter(|_| self.context.legality.types.len() > 1) {
            problem = problem.note(format!("that happens at {ty}"));
        }
        Verdict::Lost(problem.help("have the combine decline here, or match its result instead"))
    }

    /// What the example's last effect is or uses.
    fn root(&self) -> Option<NodeId> {
        let effect = self.dag.effects().last()?;
        let value = if self.dag[effect].op == Op::CopyToReg { self.dag.operand(effect, 0) } else { effect };
        Some(if self.dag[value].op == Op::Result { self.dag.operand(value, 0) } else { value })
    }

    fn is_trivial(&self, root: NodeId) -> bool {
        self.dag[root].op.is_leaf() || self.dag[root].op == Op::Br
    }

    fn matches(&self, rule: &Rule, form: &Form) -> bool {
        self.root().is_some_and(|root| self.context.matcher().approach(&self.dag, root, rule, form).miss.is_none())
    }

    fn combine(&mut self) -> Record {
        let (dag, context, mut combiner) = (&mut self.dag, &self.context, Combiner::default());
        let mut trace = Trace::new(self.plan, *context, self.function, Record::default());
        trace.stage(Stage::Initial, dag);
        // Rules that never end leave the DAG in some state, which is judged like any other.
        let phases = [Phases::INITIAL, Phases::TYPED, Phases::LEGAL];
        if phases.into_iter().all(|phase| combiner.run(dag, context, phase, &mut trace).is_ok()) {
            combiner.choose_constants(dag, context, &mut trace).expect("only verification can fail here");
        }
        trace.finish()
    }

    /// `None` if what was drawn is not a legal DAG.
    fn draw_example(&mut self, form: &Form, pinned: Option<(Slot, Type)>, random: &mut Rng) -> Option<()> {
        self.dag.reset();
        let mut root = self.draw_form(form, pinned, random)?;
        if matches!(self.dag[root].op, Op::AddParts | Op::SubParts) {
            root = self.dag.result(self.context.legality.word, root, 1);
        }
        if self.dag[root].ty != Type::Chain {
            self.dag.effect(Op::CopyToReg, &[root], Detail::Reg(VReg(0)));
        }
        Some(())
    }

    /// `pinned` is a slot whose type is settled.
    fn draw_form(&mut self, form: &Form, pinned: Option<(Slot, Type)>, random: &mut Rng) -> Option<NodeId> {
        let legal = &self.context.legality.types;
        let mut types: Vec<_> = form.steps.iter().map(|_| legal[random.usize(..legal.len())].0).collect();
        for step in &form.steps {
            if let Some(TypeRef::Fixed(ty)) = step.required {
                types[usize::from(step.same_type_as)] = ty;
            }
        }
        if let Some((slot, ty)) = pinned {
            types[usize::from(slot)] = ty;
        }
        self.draw_node(form, 0, &types, &mut Vec::new(), random)
    }

    fn draw_fragment(&mut self, fragment: RuleId, ty: Type, random: &mut Rng) -> Option<NodeId> {
        let rules = self.context.rules;
        let forms: Vec<_> = rules.members(fragment).flat_map(|id| rules.forms(&rules[id])).collect();
        // The count also ends a fragment that keeps choosing itself.
        self.fragments_drawn += 1;
        let form = random.choice(forms).filter(|_| !self.fragments_drawn.is_multiple_of(MOST_FRAGMENTS))?;
        self.draw_form(form, Some((0, ty)), random)
    }

    fn draw_node(
        &mut self,
        form: &Form,
        slot: Slot,
        types: &[Type],
        made: &mut Vec<(Slot, NodeId)>,
        random: &mut Rng,
    ) -> Option<NodeId> {
        let (step, legality) = (&form.steps[usize::from(slot)], self.context.legality);
        let ty = Some(types[usize::from(step.same_type_as)]).filter(|&ty| legality.is_legal(ty))?;
        let node = match step.test {
            Test::Any => self.dag.node(Op::CopyFromReg, ty, &[], Detail::Reg(VReg(self.dag.len() as u32))),
            Test::Fragment(fragment, _) => self.draw_fragment(fragment, ty, random)?,
            Test::Op(Op::FrameIndex) => self.dag.node(Op::FrameIndex, ty, &[], Detail::Slot(SlotId(0))),
            Test::Op(Op::GlobalAddress) => {
                let address = Address { symbol: self.function, reach: Reach::Direct, align_log2: 4 };
                self.dag.node(Op::GlobalAddress, ty, &[], Detail::Symbol(address))
            }
            Test::Same(earlier) => made.iter().find(|(other, _)| *other == earlier)?.1,
            Test::Literal(value) => self.dag.constant(ty, value),
            Test::Constant => {
                let earlier: Vec<_> = made.iter().filter_map(|&(_, node)| self.dag.signed_value(node)).collect();
                let value = match random.choice(earlier).filter(|_| random.bool()) {
                    Some(it) => [it, !it, it.trailing_zeros().into(), it.trailing_ones().into()][random.usize(0..4)],
                    None => draw_constant(ty, random),
                };
                // With a zero, most operations are not what the pattern is for.
                self.dag.constant(ty, Some(value).filter(|&value| value != 0)?)
            }
            Test::Op(op) => {
                let slots = (0..).map_while(|position| form.operand(slot, position));
                let operands: Vec<_> =
                    slots.map(|it| self.draw_node(form, it, types, made, random)).collect::<Option<_>>()?;
                let input = operands.first().map_or(ty, |&first| self.dag[first].ty);
                let attribute = match op {
                    Op::SetCc => Some(random.i64(0..Cond::ALL.len() as i64)),
                    Op::SetCcParts => random.choice([Cond::Lt, Cond::Ge, Cond::Ult, Cond::Uge]).map(|it| it as i64),
                    Op::FSetCc => Some(random.i64(1..15)),
                    Op::SignExtendInReg => Some(8 << random.u32(0..3)),
                    _ => None,
                };
                let attribute = step.attribute.or(attribute);
                let fits = op.shape() != Shape::InRegister || attribute < Some(ty.bits().into());
                if !fits || !op.takes(ty, input) || !legality.supports(op, if input.is_float() { input } else { ty }) {
                    return None;
                }
                match op {
                    Op::BrCond => self.dag.effect(op, &operands, Detail::Blocks(BlockId(1), BlockId(2))),
                    Op::Load | Op::Store => {
                        let whole = if op == Op::Load { ty } else { input };
                        let (bits, is_signed) = match step.access? {
                            Transfer::Whole => (whole.bits(), false),
                            Transfer::Extending(how, bits) => (bits.into(), how == Extension::Sign),
                            Transfer::Truncating(bits) => (bits.into(), false),
                        };
                        let memory = Memory::new(bits / 8, (bits / 8).into()).extending(is_signed);
                        let is_sound = bits == whole.bits() || bits < whole.bits() && !whole.is_float();
                        let ty = Some(if op == Op::Load { ty } else { Type::Chain }).filter(|_| is_sound)?;
                        self.dag.node(op, ty, &operands, Detail::Memory(memory))
                    }
                    _ if op.is_chained() => self.dag.effect(op, &operands, Detail::None),
                    _ => self.dag.node(op, ty, &operands, attribute.map_or(Detail::None, Detail::Int)),
                }
            }
        };
        made.push((slot, node));
        Some(node)
    }
}

/// The first slot whose type the form leaves open. The types of effects and of truth values do not count.
fn open_slot(form: &Form) -> Option<Slot> {
    let has_own_type = |op: Op| op.shape() == Shape::Compare || op.is_chained() && op != Op::Load;
    let is_settled = |slot: Slot| {
        form.steps.iter().filter(|step| step.same_type_as == slot).any(|step| {
            matches!(step.required, Some(TypeRef::Fixed(_))) || matches!(step.test, Test::Op(op) if has_own_type(op))
        })
    };
    form.steps.iter().map(|step| step.same_type_as).find(|&slot| !is_settled(slot))
}

/// The kinds of numbers that guards ask for: small ones, single bits, runs of bits, the bits of a float that is a
/// power of two, and their neighbours.
fn draw_constant(ty: Type, random: &mut Rng) -> i64 {
    let [shift, length] = [(); 2].map(|()| random.u32(0..ty.bits().min(64)));
    let value = match random.u8(0..9) {
        0 | 1 => return shift.into(),
        2 => random.i64(0..9),
        3 => 1 << shift,
        4 => low_mask(length) as i64,
        5 => (low_mask(length) << shift) as i64,
        6 => random.i64(1..10) << shift,
        7 if matches!(ty.bits(), 32 | 64) => ty.power_of_two_bits(random.i64(-32..32)) as i64,
        _ => random.i64(0..5000),
    };
    [value, value, !value, value.wrapping_neg()][random.usize(0..4)]
}
