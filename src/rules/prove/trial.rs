//! Checks combines without a solver, with the compiler's own arithmetic: on samples, or on every input.

use smallvec::SmallVec;

use super::instance::{Instance, resolve_conversion};
use crate::dag::evaluate::{Operation, sample};
use crate::dag::{Cond, Extension, Known, Op};
use crate::rules::expr::Property;
use crate::rules::{Expr, Slot, Template, Test, Transfer};
use crate::support::bits::{low_mask, sign_extend};

/// The value of each node that a trial has needed. The inner `None` is poison.
pub(super) type Inputs = Vec<Option<Option<u64>>>;

/// Tries edge and random values until one shows the combine wrong.
pub(super) fn search(instance: &Instance, tries: usize) -> Option<Inputs> {
    let random = Some(fastrand::Rng::with_seed(instance.widths().sum::<u32>().into()));
    let mut trial = Trial::new(instance, Choices { random, ..Choices::default() });
    (0..tries).any(|_| trial.run() == Some(false)).then_some(trial.nodes)
}

/// Tries every input at the widths up to 4, and samples at some larger ones. Returns how many inputs met the premises,
/// or a counterexample.
#[cfg(test)]
pub(crate) fn exhaust(claim: &super::Claim) -> Result<usize, String> {
    let mut count = 0;
    let describe =
        |instance: &Instance, nodes| format!("`{}` is wrong at {:?}: {nodes:?}", claim.rule.name, instance.types);
    for &(_, form) in &claim.forms {
        for instance in
            Instance::of_combine(form, &[1, 2, 3, 4]).iter().filter(|it| it.types.iter().all(|ty| ty.bits() <= 4))
        {
            let mut trial = Trial::new(instance, Choices::default());
            loop {
                match trial.run() {
                    Some(false) => return Err(describe(instance, trial.nodes)),
                    applied => count += usize::from(applied.is_some()),
                }
                if !trial.choices.advance() {
                    break;
                }
            }
        }
        for instance in Instance::of_combine(form, &[1, 7, 16, 24, 32, 64]) {
            search(&instance, 100).map_or(Ok(()), |nodes| Err(describe(&instance, nodes)))?;
        }
    }
    Ok(count)
}

/// Walks the tree of all choices, one path a trial, or else chooses at random.
#[derive(Default)]
struct Choices {
    random: Option<fastrand::Rng>,
    /// Each choice on the path, and its greatest value.
    path: Vec<(u64, u64)>,
    depth: usize,
}

impl Choices {
    fn up_to(&mut self, greatest: u64) -> u64 {
        if let Some(random) = &mut self.random {
            return random.u64(..=greatest);
        }
        if self.depth == self.path.len() {
            self.path.push((0, greatest));
        }
        self.depth += 1;
        self.path[self.depth - 1].0
    }

    fn bits(&mut self, width: u32) -> u64 {
        self.random.as_mut().map(|random| sample(random, width)).unwrap_or_else(|| self.up_to(low_mask(width)))
    }

    /// Returns whether there is another path.
    #[cfg(test)]
    fn advance(&mut self) -> bool {
        self.depth = 0;
        while self.path.pop_if(|(choice, greatest)| choice == greatest).is_some() {}
        self.path.last_mut().map(|(choice, _)| *choice += 1).is_some()
    }
}

/// Values are chosen only when they are needed, so a premise that fails cuts off a whole subtree.
struct Trial<'a> {
    instance: &'a Instance<'a>,
    choices: Choices,
    nodes: Inputs,
    facts: Vec<((Property, Slot), i128)>,
    is_undefined: bool,
}

impl<'a> Trial<'a> {
    fn new(instance: &'a Instance<'a>, choices: Choices) -> Self {
        let nodes = vec![None; instance.types.len()];
        Self { instance, choices, nodes, facts: Vec::new(), is_undefined: false }
    }

    /// Whether the result refines the pattern, if the premises hold.
    fn run(&mut self) -> Option<bool> {
        self.nodes.fill(None);
        self.facts.clear();
        self.is_undefined = false;
        let form = self.instance.form;
        if form.guards.iter().any(|guard| guard.is_premise && self.number(&guard.test) == 0) {
            return None;
        }
        let old = self.node(0);
        if self.is_undefined {
            return None;
        }
        let (new, _) = self.template(&form.result);
        let is_open = form.root() == Some(Op::Freeze) && self.node(1).is_none();
        let agree = |old: u64, new: u64| is_open || (old ^ new) & low_mask(self.instance.fixed_bits(0)) == 0;
        Some(!self.is_undefined && old.is_none_or(|old| new.is_some_and(|new| agree(old, new))))
    }

    fn node(&mut self, slot: Slot) -> Option<u64> {
        let index = usize::from(slot);
        if let Some(value) = self.nodes[index] {
            return value;
        }
        let width = self.instance.bits(slot);
        let value = match self.instance.form.steps[index].test {
            Test::Any if self.choices.up_to(1) == 1 => None,
            Test::Any | Test::Constant => Some(self.choices.bits(width)),
            Test::Literal(value) => Some(value as u64 & low_mask(width)),
            Test::Same(earlier) => self.node(earlier),
            Test::Fragment(..) => unreachable!("a combine has no fragment"),
            Test::Op(Op::Store) => self.node(slot + 1),
            Test::Op(Op::Load) => {
                let loaded = self.choices.bits(self.instance.bits_accessed(slot).unwrap_or(width));
                Some(extended(loaded, self.instance.form.steps[index].access, width))
            }
            Test::Op(op) => {
                let operands: SmallVec<[_; 3]> = self.instance.form.operands(slot).map(|it| self.node(it)).collect();
                let attribute = self.fact(Property::Attribute, slot) as i64;
                self.operation(Operation { op, width, input_width: self.instance.bits(slot + 1), attribute }, &operands)
            }
        };
        self.nodes[index] = Some(value);
        value
    }

    /// The value and its width.
    fn template(&mut self, template: &Template) -> (Option<u64>, u32) {
        match *template {
            Template::Matched(slot) => (self.node(slot), self.instance.bits(slot)),
            Template::Constant(ty, ref value) => {
                let width = self.instance.width(ty);
                (Some(self.number(value) as u64 & low_mask(width)), width)
            }
            Template::Node { op, ty, ref operands, ref attribute } => {
                let (operands, widths): (SmallVec<[_; 3]>, SmallVec<[_; 3]>) =
                    operands.iter().map(|operand| self.template(operand)).unzip();
                let attribute = attribute.as_ref().map_or(0, |it| self.number(it) as i64);
                let (width, input_width) = (self.instance.width(ty), widths[0]);
                let operation = resolve_conversion(op, input_width, width).map(|op| Operation {
                    op,
                    width,
                    input_width,
                    attribute,
                });
                (operation.map_or(operands[0], |operation| self.operation(operation, &operands)), width)
            }
            Template::Store(ref value) => self.template(value),
            Template::Load { ty, access, ref offset } => {
                let (whole, width) =
                    (self.instance.form.load().and_then(|slot| self.node(slot)), self.instance.width(ty));
                (whole.map(|whole| extended(whole >> (8 * self.number(offset)), Some(access), width)), width)
            }
            _ => unreachable!("a combine makes no instructions"),
        }
    }

    fn operation(&mut self, operation: Operation, operands: &[Option<u64>]) -> Option<u64> {
        if matches!(operation.op, Op::UDiv | Op::URem | Op::SDiv | Op::SRem) {
            let worst = [operands[0].unwrap_or(1 << (operation.width - 1)), operands[1].unwrap_or(0)];
            self.is_undefined |= operation.evaluate(&worst).is_none();
        }
        operation.evaluate_with_poison(operands, || self.choices.bits(operation.width))
    }

    fn number(&mut self, expr: &Expr) -> i128 {
        match *expr {
            Expr::Int(value) => value,
            Expr::Of(property, slot) => self.fact(property, slot),
            Expr::Apply(function, ref arguments) => {
                function.apply([self.number(&arguments[0]), arguments.get(1).map_or(0, |it| self.number(it))])
            }
            Expr::Case(ref index, ref choices) => {
                let index = self.number(index);
                self.number(Expr::pick(index, choices))
            }
            Expr::AccessSize => self.instance.access_size.into(),
            _ => self.choices.up_to(1).into(),
        }
    }

    /// The analyses may know any part of the truth about a value, and may claim anything of poison.
    fn fact(&mut self, property: Property, slot: Slot) -> i128 {
        if let Some(&(_, answer)) = self.facts.iter().find(|fact| fact.0 == (property, slot)) {
            return answer;
        }
        let (step, width) = (&self.instance.form.steps[usize::from(slot)], self.instance.bits(slot));
        let signed = |bits| sign_extend(bits, width).into();
        let answer = match property {
            Property::Width => return width.into(),
            Property::Value => signed(self.node(slot).unwrap_or(0)),
            Property::Unsigned => self.node(slot).unwrap_or(0).into(),
            Property::IsFloat => 0,
            Property::OperandCount => self.instance.form.operands(slot).count() as i128,
            Property::Alignment => 1,
            Property::UseCount => self.choices.up_to(3).into(),
            Property::OneUse | Property::IsConstant | Property::IsNeeded | Property::IsDirect | Property::IsPlain => {
                self.choices.up_to(1).into()
            }
            Property::Attribute => match (step.attribute, step.test) {
                (None, Test::Op(Op::SetCc)) => self.choices.up_to(Cond::ALL.len() as u64 - 1).into(),
                (None, Test::Op(Op::SignExtendInReg)) => (1 + self.choices.up_to(u64::from(width) - 2)).into(),
                (fixed, _) => fixed.unwrap_or(0).into(),
            },
            Property::KnownZero => signed(!self.node(slot).unwrap_or(0) & self.choices.bits(width)),
            Property::KnownOne => signed(self.node(slot).unwrap_or(u64::MAX) & self.choices.bits(width)),
            Property::SignBits => {
                let most = Known::constant(width, self.node(slot).unwrap_or(0)).sign_bits();
                (1 + self.choices.up_to(u64::from(most) - 1)).into()
            }
            Property::SignificantBits => {
                let least = Known::constant(width, self.node(slot).unwrap_or(0)).significant_bits();
                (u64::from(least) + self.choices.up_to((width - least).into())).into()
            }
        };
        self.facts.push(((property, slot), answer));
        answer
    }
}

/// The value that a load of `width` bits makes of the bytes at its address.
fn extended(bytes: u64, access: Option<Transfer>, width: u32) -> u64 {
    low_mask(width)
        & match access {
            Some(Transfer::Extending(Extension::Sign, bits)) => sign_extend(bytes, bits.into()) as u64,
            Some(Transfer::Extending(_, bits)) => bytes & low_mask(bits.into()),
            _ => bytes,
        }
}
