//! The left side of a rule: turns a term into steps, and binds its names.

use super::{Binding, Checker, unknown};
use crate::dag::{Extension, Op, Shape, Type};
use crate::rules::expr::{Function, Property};
use crate::rules::rule::MOST_SLOTS;
use crate::rules::{Expr, Pattern, Slot, Step, Test, Transfer, TypeRef};
use crate::support::diagnostic::{Problem, Result};
use crate::syntax::{Term, TermForm, Word};

/// A constant or an attribute that must equal an expression, whose names may be bound further on.
type Deferred<'a> = (Property, Slot, &'a Term<'a>);

impl<'a> Checker<'a> {
    pub(super) fn pattern(&mut self, root: &'a Term<'a>) -> Result<()> {
        if root.form != TermForm::Node && !self.is_fragment() {
            return Err(Problem::error(root.span, "a pattern starts with an operation, such as `(add x, y)`"));
        }
        let mut deferred = Vec::new();
        self.step(root, 0, 0, None, &mut deferred)?;
        for (property, slot, term) in deferred {
            let mut wanted = self.expression(term)?;
            if property == Property::Value {
                wanted = Expr::Apply(Function::SignExtend, vec![wanted, Expr::Of(Property::Width, slot)]);
            }
            self.require(Expr::Apply(Function::Equal, vec![Expr::Of(property, slot), wanted]), term.span);
        }
        if matches!(self.steps[0].test, Test::Fragment(_, None)) && !self.is_fragment() {
            let problem =
                Problem::error(root.head.span, "a pattern that starts with a fragment must name an operation");
            return Err(problem.help(format!("tag it: `({}:setcc ...)`", root.head.text)));
        }
        self.check_fragments()
    }

    /// Its steps, without the guards that it implies.
    pub(super) fn pattern_alone(mut self, root: &'a Term<'a>) -> Result<Pattern> {
        self.step(root, 0, 0, None, &mut Vec::new())?;
        Ok(Pattern(self.steps))
    }

    /// The operation that a node names, its operands, and the term for its attribute if it has one.
    pub(super) fn operation(&self, term: &'a Term<'a>) -> Result<(Op, &'a [Term<'a>], Option<&'a Term<'a>>)> {
        let head = self.substitute(term.head);
        let op = Op::named(head.text).ok_or_else(|| unknown("operation", head, Op::ALL.iter().map(|op| op.name())))?;
        let (is_selection, is_pattern) = (!self.rule.is_combine(), self.rule.phases == crate::rules::Phases::SELECTION);
        let (operands, attributes) = match (op.shape().arity(), op) {
            (Some(arity), _) => arity,
            (_, Op::Load) if !self.is_fragment() => (1, 0),
            (_, Op::Store) if !self.is_fragment() => (2, 0),
            (_, Op::FrameIndex | Op::GlobalAddress) if is_selection => (0, 0),
            (_, Op::SetCcParts) if is_selection => (4, 1),
            (_, Op::AddParts | Op::SubParts) if is_pattern => (4, 0),
            (_, Op::BrCond) if is_pattern => (1, 0),
            (_, Op::Trap | Op::DebugTrap) if is_pattern => (0, 0),
            _ => return Err(Problem::error(head.span, format!("this kind of rule cannot hold `{}`", head.text))),
        };
        if term.items.len() != operands + attributes {
            let message = format!("`{}` takes {} operands, not {}", head.text, operands + attributes, term.items.len());
            return Err(Problem::error(term.span, message));
        }
        Ok((op, &term.items[..operands], term.items.get(operands)))
    }

    fn step(
        &mut self,
        term: &'a Term<'a>,
        parent: Slot,
        position: u8,
        typed_like: Option<Slot>,
        deferred: &mut Vec<Deferred<'a>>,
    ) -> Result<()> {
        if self.steps.len() == MOST_SLOTS {
            return Err(Problem::error(term.span, format!("a pattern may have at most {MOST_SLOTS} nodes")));
        }
        let slot = self.steps.len() as Slot;
        let same_type_as = typed_like.map_or(slot, |other| self.steps[usize::from(other)].same_type_as);
        let (test, span) = (Test::Any, term.span);
        self.steps.push(Step {
            parent,
            position,
            test,
            attribute: None,
            access: None,
            required: None,
            same_type_as,
            span,
        });
        let head = self.substitute(term.head).text;
        let fragment =
            (term.form == TermForm::Node && Op::named(head).is_none()).then(|| self.set.fragment(head, self.rule));
        self.steps[usize::from(slot)].test = match (fragment.flatten(), term.form) {
            (Some(fragment), _) => self.fragment(fragment, term, slot)?,
            (_, TermForm::Node) => Test::Op(self.operands(term, slot, deferred)?),
            _ => {
                term.tags.iter().try_for_each(|&tag| self.tag(tag, slot))?;
                self.leaf(term, slot, deferred)
            }
        };
        if matches!(self.step_at(slot).test, Test::Same(earlier) if self.ancestry(parent).any(|it| it == earlier)) {
            return Err(Problem::error(term.span, "a node cannot be an operand of itself"));
        }
        Ok(())
    }

    fn tag(&mut self, tag: Word<'a>, slot: Slot) -> Result<()> {
        let Some(ty) = self.type_named(tag) else {
            self.names.push((tag.text, Binding::Value(slot)));
            return Ok(());
        };
        match (self.canonical(TypeRef::Of(slot)), self.canonical(ty)) {
            (TypeRef::Fixed(has), TypeRef::Fixed(wanted)) if has != wanted => {
                return Err(Problem::error(tag.span, format!("this is an {has}, so it cannot be an {wanted}")));
            }
            _ => self.require_type(slot, ty),
        }
        if let TypeRef::Of(other) = ty {
            self.unify(slot, other);
        }
        Ok(())
    }

    /// A step tests for one type, so any other that it has been asked for becomes a guard.
    fn require_type(&mut self, slot: Slot, ty: TypeRef) {
        let step = &mut self.steps[usize::from(slot)];
        let (Some(earlier), span) = (step.required.replace(ty).filter(|&it| it != ty), step.span) else { return };
        let wanted = match earlier {
            TypeRef::Of(other) => [Property::Width, Property::IsFloat].map(|property| Expr::Of(property, other)),
            TypeRef::Fixed(ty) => [Expr::Int(ty.bits().into()), Expr::Int(ty.is_float().into())],
        };
        for (property, wanted) in [Property::Width, Property::IsFloat].into_iter().zip(wanted) {
            self.require(Expr::of(Function::Equal, [Expr::Of(property, slot), wanted]), span);
        }
    }

    /// Binds the names of a fragment's outputs. A tag may be the operation that the node must be.
    fn fragment(&mut self, fragment: crate::rules::RuleId, term: &'a Term<'a>, slot: Slot) -> Result<Test> {
        let outputs = &self.set[fragment].heading.outputs;
        if self.rule.is_combine() {
            return Err(Problem::error(term.head.span, "only a selection pattern can hold a fragment"));
        }
        if term.items.len() != outputs.len() {
            let message = format!("`{}` gives {} outputs, not {}", term.head.text, outputs.len(), term.items.len());
            return Err(Problem::error(term.span, message));
        }
        let mut op = None;
        for &tag in &term.tags {
            match Op::named(self.substitute(tag).text) {
                Some(named) if named.is_chained() => return Err(Problem::error(tag.span, "a fragment has no effect")),
                Some(named) => op = Some(named),
                None => self.tag(tag, slot)?,
            }
        }
        for ((position, item), &kind) in (0..).zip(&term.items).zip(outputs.iter()) {
            let name =
                self.new_name(item).ok_or_else(|| Problem::error(item.span, "expected a new name for this output"))?;
            self.names.push((name, Binding::Output(slot, position, kind)));
        }
        Ok(Test::Fragment(fragment, op))
    }

    /// The load within `(zero_extend (load:i8 ...))` or the like, which is one node, and what it accesses.
    pub(super) fn extended_load(&self, term: &'a Term<'a>) -> Result<Option<(&'a Term<'a>, Transfer)>> {
        let is_load = |inner: &&Term<'a>| inner.form == TermForm::Node && self.substitute(inner.head).text == "load";
        let (Some(load), 1) = (term.items.first().filter(is_load), term.items.len()) else { return Ok(None) };
        let extension = match self.substitute(term.head).text {
            "zero_extend" => Extension::Zero,
            "sign_extend" => Extension::Sign,
            _ => return Ok(None),
        };
        match (self.access_type(load)?, load.tags.len()) {
            (Some(Type::Int(bits)), 1) => Ok(Some((load, Transfer::Extending(extension, bits)))),
            _ => Err(Problem::error(load.span, "a load that is extended has one tag, such as `i8`")
                .help("put a name on the extension")),
        }
    }

    /// The type in memory that an access is tagged with.
    pub(super) fn access_type(&self, access: &Term<'a>) -> Result<Option<Type>> {
        let fixed =
            |&tag: &Word<'a>| if let TypeRef::Fixed(ty) = self.type_named(tag)? { Some((ty, tag.span)) } else { None };
        match access.tags.iter().find_map(fixed) {
            Some((ty, span)) if ty.bits() < 8 || !ty.bits().is_power_of_two() => {
                Err(Problem::error(span, format!("no access to memory is an {ty}")))
            }
            found => Ok(found.map(|(ty, _)| ty)),
        }
    }

    /// Reads the tags of a load or a store, and says what it accesses.
    fn access(&mut self, op: Op, term: &'a Term<'a>, slot: Slot) -> Result<Transfer> {
        if self
            .steps
            .iter()
            .any(|step| step.access.is_some() && (step.test == Test::Op(Op::Load) || self.rule.is_combine()))
        {
            return Err(Problem::error(term.span, "this is one access to memory too many for a pattern"));
        }
        if op == Op::Load {
            return Ok(Transfer::Whole);
        }
        self.names.extend(
            term.tags
                .iter()
                .filter(|&&tag| self.type_named(tag).is_none())
                .map(|tag| (tag.text, Binding::Value(slot)))
                .collect::<Vec<_>>(),
        );
        Ok(if let Some(Type::Int(bits)) = self.access_type(term)? {
            Transfer::Truncating(bits)
        } else {
            Transfer::Whole
        })
    }

    fn operands(&mut self, outer: &'a Term<'a>, slot: Slot, deferred: &mut Vec<Deferred<'a>>) -> Result<Op> {
        let extended = self.extended_load(outer)?;
        let term = extended.map_or(outer, |(load, _)| load);
        let (op, operands, attribute) = self.operation(term)?;
        if slot > 0 && (op.is_chained() && op != Op::Load || matches!(op, Op::AddParts | Op::SubParts)) {
            return Err(Problem::error(term.span, format!("`{}` has no value", op.name())));
        }
        if op != Op::Store {
            outer.tags.iter().try_for_each(|&tag| self.tag(tag, slot))?;
        }
        if matches!(op, Op::Load | Op::Store) {
            let access = self.access(op, term, slot)?;
            let step = &mut self.steps[usize::from(slot)];
            (step.test, step.access) = (Test::Op(op), Some(extended.map_or(access, |(_, access)| access)));
            // Only selection may change how a volatile or an atomic access is written, and it may not move one.
            if self.rule.is_combine() || slot > 0 {
                self.require(Expr::Of(Property::IsPlain, slot), term.span);
            }
        }
        if matches!(op, Op::AddParts | Op::SubParts | Op::SetCcParts) {
            self.require(Expr::of(Function::Equal, [Expr::Of(Property::OperandCount, slot), Expr::Int(4)]), term.span);
        }
        for (position, operand) in (0..).zip(operands) {
            let typed_like = match (op.shape(), position) {
                (Shape::Uniform(_) | Shape::InRegister, _) | (Shape::Select, 1..) => Some(slot),
                (Shape::Compare, 1) => Some(slot + 1),
                _ => None,
            };
            let inner = self.steps.len() as Slot;
            self.step(operand, slot, position, typed_like, deferred)?;
            let fixed = match (op, position) {
                (Op::Load, _) | (Op::Store, 1) | (Op::AddParts | Op::SubParts | Op::SetCcParts, _) => {
                    Some(self.dialect.word)
                }
                (Op::Store, _) => self.access_type(term)?.filter(|ty| ty.is_float()),
                _ => None,
            };
            if let Some(ty) = fixed {
                self.require_type(inner, TypeRef::Fixed(ty));
            }
        }
        if op.is_leaf() {
            self.require_type(slot, TypeRef::Fixed(self.dialect.word));
        }
        if let Some(term) = attribute {
            match (self.literal(term), self.new_name(term)) {
                (Some(value), _) => self.steps[usize::from(slot)].attribute = Some(value as i64),
                (_, Some(name)) => self.names.push((name, Binding::Attribute(slot))),
                _ => deferred.push((Property::Attribute, slot, term)),
            }
        }
        Ok(op)
    }

    fn leaf(&mut self, term: &'a Term<'a>, slot: Slot, deferred: &mut Vec<Deferred<'a>>) -> Test {
        if let Some(value) = self.literal(term) {
            return Test::Literal(value as i64);
        }
        if let Some(name) = self.new_name(term) {
            let is_constant = name.starts_with(|first: char| first.is_ascii_uppercase());
            self.names.push((name, if is_constant { Binding::Constant(slot) } else { Binding::Value(slot) }));
            return if is_constant { Test::Constant } else { Test::Any };
        }
        if let (TermForm::Atom, Some(Binding::Value(earlier))) = (term.form, self.lookup(term.head)) {
            self.unify(slot, earlier);
            return Test::Same(earlier);
        }
        deferred.push((Property::Value, slot, term));
        Test::Constant
    }

    /// The name that a term introduces, if it is one that means nothing yet.
    fn new_name(&self, term: &'a Term<'a>) -> Option<&'a str> {
        let is_name = term.form == TermForm::Atom && term.head.text.starts_with(|first: char| first.is_alphabetic());
        let is_taken = self.lookup(term.head).is_some() || self.predefined(self.substitute(term.head)).is_some();
        (is_name && !is_taken).then_some(term.head.text)
    }

    fn unify(&mut self, one: Slot, other: Slot) {
        let [one, other] = [one, other].map(|slot| self.steps[usize::from(slot)].same_type_as);
        for step in self.steps.iter_mut().filter(|step| step.same_type_as == one.max(other)) {
            step.same_type_as = one.min(other);
        }
    }
}
