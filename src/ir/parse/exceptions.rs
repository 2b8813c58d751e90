//! `invoke`, `landingpad` and `resume`.

use super::Reader;
use super::constants::Typed;
use super::lexer::Name;
use super::types::TypeExpr;
use crate::ir::{BlockId, Callee, Clause, Inst, Intrinsic, LandingPad, Operand, Type, TypeInfo};
use crate::support::diagnostic::{Problem, Result, Span};

impl Reader<'_, '_> {
    /// Names the call that was just pushed, and ends its block. `unwind` is the word between the two targets.
    pub(super) fn end_invoke(
        &mut self,
        offset: u32,
        name: Option<Name>,
        (normal, unwind, pad): (BlockId, Span, BlockId),
    ) -> Result<()> {
        if self.text(unwind) != "unwind" {
            return Err(Problem::error(unwind, "expected `unwind`"));
        }
        match &self.body.values.last().expect("the call has been pushed").inst {
            Inst::Call(call) if matches!(call.callee, Callee::Address(_)) => {}
            Inst::Intrinsic { intrinsic: Intrinsic::Nothing, .. } => {}
            _ => {
                let message = "an `invoke` of inline assembly or of an intrinsic is not supported";
                return Err(Problem::error(Span::at(offset), message));
            }
        }
        self.end_instruction(offset, name)?;
        self.body.has_exceptions = true;
        self.push(Inst::Invoked([normal, pad]), Type::Void);
        self.end_instruction(offset, None)
    }

    pub(super) fn add_clause(&self, mut pad: LandingPad, word: Span, value: Option<Typed>) -> Result<LandingPad> {
        let types = &self.module.types;
        match (self.text(word), value) {
            ("cleanup", None) => pad.is_cleanup = true,
            ("catch", Some(caught)) => pad.clauses.push(Clause::Catch(type_info(caught.operand, caught.span)?)),
            ("filter", Some(list)) => {
                self.require(list, matches!(list.ty, Type::Aggregate(_)), "an array of pointers")?;
                self.require_small(list.span, list.ty)?;
                let member =
                    |index| type_info(self.module.member(list.operand, index).unwrap_or(list.operand), list.span);
                pad.clauses.push(Clause::Filter((0..types.member_count(list.ty)).map(member).collect::<Result<_>>()?));
            }
            _ => return Err(Problem::error(word, "expected `cleanup`, or `catch` or `filter` and a constant")),
        }
        Ok(pad)
    }

    pub(super) fn landing_pad(&mut self, span: Span, ty: TypeExpr, pad: LandingPad) -> Result<()> {
        if !pad.is_cleanup && pad.clauses.is_empty() {
            return Err(Problem::error(span, "a `landingpad` needs `cleanup`, `catch` or `filter`"));
        }
        let (types, ty) = (&self.module.types, ty.object());
        let is_pair = matches!(ty, Type::Aggregate(_)) && types.member_count(ty) == 2;
        if !is_pair || [0, 1].map(|index| types.member(ty, index).0) != [Type::Ptr, Type::Int(32)] {
            return Err(self.wrong_type(span, "`{ ptr, i32 }`", ty));
        }
        self.body.has_exceptions = true;
        self.push(Inst::LandingPad(Box::new(pad)), ty);
        Ok(())
    }
}

fn type_info(operand: Operand, span: Span) -> Result<TypeInfo> {
    TypeInfo::of(operand).ok_or_else(|| Problem::error(span, TypeInfo::EXPECTED))
}
