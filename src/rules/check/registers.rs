//! Refuses a selection pattern whose instructions the later stages could not handle.

use super::code::Purpose;
use super::{Binding, Checker};
use crate::dag::{Op, Type};
use crate::mc::{Effects, Opcode, OperandClass, OperandKind, RegSet};
use crate::rules::expr::{Function, Property};
use crate::rules::meaning::{Argument, Effect, Kind, Meaning, Place, Register, contents_type};
use crate::rules::{Expr, Holder, Slot, Step, Template, Test, TypeRef};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::syntax::Term;

const LEAVES: Effects = Effects::BRANCH.union(Effects::BARRIER).union(Effects::CALL).union(Effects::RETURN);

impl<'a> Checker<'a> {
    /// Whether an instruction's effects suit what it is there for.
    pub(super) fn check_use(&self, opcode: Opcode, purpose: Purpose, at: Span) -> Result<()> {
        let row = &self.dialect.table[opcode];
        let is_branch = purpose == Purpose::Effect(Op::BrCond);
        let fault = match purpose {
            _ if is_branch && row.effects & LEAVES != Effects::BRANCH => "is no conditional branch",
            _ if is_branch && opcode.is_users() => "is a branch that the code generator cannot invert or lengthen",
            _ if !is_branch && row.effects.intersects(LEAVES) => "jumps, which this pattern does not",
            Purpose::Flags if !row.effects.contains(Effects::SETS_FLAGS) => "does not set the flags",
            Purpose::Effect(Op::Store) if !row.effects.contains(Effects::STORES) => "stores nothing",
            Purpose::Result | Purpose::Input | Purpose::Flags if row.effects.contains(Effects::STORES) => {
                "stores, which this part of the pattern does not"
            }
            _ if self.rule.is_built_in => return Ok(()),
            _ => match self.hidden_operand(opcode) {
                Some(fault) => fault,
                None => return Ok(()),
            },
        };
        Err(Problem::error(at, format!("`{}` {fault}", row.name)))
    }

    /// What the allocator would not see of an instruction, or could not give it.
    fn hidden_operand(&self, opcode: Opcode) -> Option<&'static str> {
        let (table, kinds) = (self.dialect.table, self.dialect.table[opcode].operands());
        if kinds.iter().any(|kind| kind.only_symbolic) {
            return Some("takes a symbol, which a pattern cannot give it");
        }
        if kinds.iter().filter(|kind| kind.access() == Some(crate::mc::Access::ReadWrite)).count() > 1 {
            return Some("both reads and writes more than one register");
        }
        let argument = |kind: &&OperandKind| match kind.class {
            OperandClass::Reg(..) => Argument::Register(None),
            OperandClass::Choice([(_, first), ..]) => Argument::Number(Expr::Int((*first).into())),
            _ => Argument::Number(Expr::Here),
        };
        let Ok(meaning) = Meaning::of(table, self.dialect.word, opcode, &Vec::from_iter(kinds.iter().map(argument)))
        else {
            return Some("names registers by a number, which the allocator cannot follow");
        };
        let is_allocated = |reg| self.dialect.types.iter().any(|holder| holder.registers.contains(reg));
        let fixed = |place| match place {
            Place::Register(Register::Fixed(reg)) | Place::High(Register::Fixed(reg)) => Some(reg),
            _ => None,
        };
        let reads = meaning
            .terms
            .iter()
            .any(|term| matches!(term.kind, Kind::Read(place) if fixed(place).is_some_and(is_allocated)));
        let writes =
            meaning.actions.iter().any(|it| matches!(it.effect, Effect::Write(place, _) if fixed(place).is_some()));
        (reads || writes).then_some("uses a register that is not among its operands")
    }

    pub(super) fn check_input(&mut self, kind: &OperandKind, template: &Template, term: &Term) -> Result<()> {
        match *template {
            Template::Register(reg) if Some(reg) == self.dialect.table.zero => {
                self.check_register(kind, TypeRef::Fixed(self.dialect.word), term.span)
            }
            Template::Register(reg) if !kind.allows(reg) || kind.access() != Some(crate::mc::Access::Read) => {
                Err(Problem::error(term.span, format!("the operand `{}` cannot be this register", kind.name)))
            }
            Template::Register(_) => self.check_reserved(template, term.span),
            Template::Slot(_) => Ok(()),
            _ => self.check_register(kind, self.type_of(template), term.span),
        }
    }

    /// For a result that is no instruction, and so is copied.
    pub(super) fn check_copy(&mut self, template: &Template, at: Span) -> Result<()> {
        self.check_reserved(template, at)?;
        let (source, result) = (self.type_of(template), TypeRef::Of(0));
        match [source, result].map(|ty| self.is_float(ty)) {
            _ if self.canonical(source) == self.canonical(result) => Ok(()),
            [Some(true), _] | [_, Some(true)] => {
                Err(Problem::error(at, "this is in another kind of register than the result"))
            }
            _ => [source, result].into_iter().try_for_each(|ty| self.settle(ty, false, at)),
        }
    }

    /// A fragment gives only integers.
    pub(super) fn check_output(&mut self, template: &Template, at: Span) -> Result<()> {
        self.check_reserved(template, at)?;
        self.settle(self.type_of(template), false, at)
    }

    /// A fragment's cases are checked and proved only for integers, so a user's pattern may offer it nothing else.
    pub(super) fn check_fragments(&mut self) -> Result<()> {
        for slot in 0..self.steps.len() as Slot {
            let &Step { test, span, .. } = self.step_at(slot);
            if matches!(test, Test::Fragment(..)) && !self.rule.is_built_in {
                self.settle(TypeRef::Of(slot), false, span)?;
            }
        }
        Ok(())
    }

    fn check_reserved(&self, template: &Template, at: Span) -> Result<()> {
        match *template {
            Template::Register(reg) if self.dialect.types.iter().any(|holder| holder.registers.contains(reg)) => {
                Err(Problem::error(at, "the allocator uses this register, so it may hold anything"))
            }
            _ => Ok(()),
        }
    }

    fn type_of(&self, template: &Template) -> TypeRef {
        let labelled = |wanted: u8| {
            self.names.iter().find_map(|name| {
                if let Binding::Labelled(label, ty, _) = name.1 { ty.filter(|_| label == wanted) } else { None }
            })
        };
        match *template {
            Template::Matched(slot) => Some(TypeRef::Of(slot)),
            Template::Constant(ty, _) | Template::Instruction { ty, .. } => Some(ty),
            Template::Labelled(label) => labelled(label),
            _ => None,
        }
        .unwrap_or(TypeRef::Fixed(self.dialect.word))
    }

    /// The type of the register that an instruction within a result writes.
    pub(super) fn temporary_type(&mut self, kind: &OperandKind, tagged: Option<TypeRef>, at: Span) -> Result<TypeRef> {
        let OperandClass::Reg(_, view) = kind.class else { unreachable!("only a register is written") };
        let own = contents_type(view.contents, self.dialect.word);
        let widest = || self.holders(kind).map(|holder| holder.ty).max_by_key(|ty| ty.bits());
        let ty = tagged.unwrap_or_else(|| TypeRef::Fixed(if own.is_float() { own } else { widest().unwrap_or(own) }));
        self.check_register(kind, ty, at)?;
        // A proof follows all that the instruction writes, but a spill may keep only as much as a float's type has.
        Ok(if own.is_float() && !self.rule.is_built_in { TypeRef::Fixed(own) } else { ty })
    }

    /// The legal types that `kind` takes in whichever register the allocator gives them.
    fn holders(&self, kind: &OperandKind) -> impl Iterator<Item = &'a Holder> + use<'a> {
        let allowed = if let OperandClass::Reg(_, view) = kind.class { view.allowed() } else { RegSet::EMPTY };
        self.dialect.types.iter().filter(move |holder| (holder.registers - allowed).is_empty())
    }

    /// Whether the operand `kind` can be a value of type `ty`.
    pub(super) fn check_register(&mut self, kind: &OperandKind, ty: TypeRef, at: Span) -> Result<()> {
        let takes_floats =
            matches!(kind.class, OperandClass::Reg(_, view) if contents_type(view.contents, Type::I32).is_float());
        let is_absent = takes_floats && !self.dialect.types.iter().any(|holder| holder.ty.is_float());
        match self.holders(kind).next() {
            Some(holder) => self.settle(ty, holder.ty.is_float(), at),
            // The target has no such registers with these features, so the pattern never applies.
            None if self.rule.is_built_in || is_absent => {
                self.require(Expr::Int(0), at);
                Ok(())
            }
            None => Err(Problem::error(
                at,
                format!("the operand `{}` takes fewer registers than the allocator uses", kind.name),
            )),
        }
    }

    /// Keeps the case to a `ty` that is a float, or to one that is not.
    fn settle(&mut self, ty: TypeRef, is_float: bool, at: Span) -> Result<()> {
        let kinds = ["an integer", "a float"];
        match (self.is_float(ty), self.canonical(ty)) {
            (Some(is), _) if is != is_float => {
                let [is, wanted] = [is, is_float].map(|it| kinds[usize::from(it)]);
                return Err(Problem::error(at, format!("this is {is}, but its register is for {wanted}")));
            }
            (None, TypeRef::Of(slot)) if self.dialect.types.iter().any(|holder| holder.ty.is_float() != is_float) => {
                self.require(
                    Expr::of(Function::Equal, [Expr::Of(Property::IsFloat, slot), Expr::Int(is_float.into())]),
                    at,
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether `ty` is a float, if the pattern settles that.
    fn is_float(&self, ty: TypeRef) -> Option<bool> {
        let class = match self.canonical(ty) {
            TypeRef::Fixed(ty) => return Some(Type::is_float(ty)),
            TypeRef::Of(class) => class,
        };
        let by_itself = |slot: Slot| match self.step_at(slot).test {
            Test::Op(op) | Test::Fragment(_, Some(op)) => op.floats()[0],
            Test::Constant | Test::Literal(_) => Some(false),
            // A fragment is only for integers, but its last case may match anything.
            Test::Any | Test::Same(_) | Test::Fragment(..) => None,
        };
        let by_its_user = |slot: Slot| match (self.step_at(self.step_at(slot).parent).test, self.step_at(slot).position)
        {
            _ if slot == 0 => self.is_fragment().then_some(false),
            (Test::Op(Op::Store), 1) => Some(false),
            (Test::Op(op), 0) => op.floats()[1],
            _ => None,
        };
        let mut members = (0..self.steps.len() as Slot).filter(|&slot| self.step_at(slot).same_type_as == class);
        members.find_map(|slot| by_itself(slot).or(by_its_user(slot)))
    }
}
