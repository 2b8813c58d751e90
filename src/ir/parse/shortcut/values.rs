//! Types and values.

use memchr::memchr;

use super::Line;
use crate::ir::Type;
use crate::ir::parse::constants::{Atom, Bracket, Literal, LiteralKind, Typed};
use crate::ir::parse::keywords::Keyword;
use crate::ir::parse::lexer::{Token, integer_list_length};
use crate::ir::parse::types::TypeExpr;
use crate::support::diagnostic::Span;

/// Deeper brackets are left to the grammar, which has the limit on nesting.
const DEEPEST: u8 = 16;

impl Line<'_, '_, '_> {
    #[inline(always)]
    pub(super) fn scalar(&mut self) -> Option<Type> {
        self.common_scalar().or_else(|| if let Token::Scalar(ty) = self.word() { Some(ty) } else { None })
    }

    /// If more of a word follows, as in `i80`, whatever the caller expects next is not there.
    #[inline(always)]
    fn common_scalar(&mut self) -> Option<Type> {
        Some(match () {
            () if self.eat(b"ptr") => Type::Ptr,
            () if self.eat(b"i32") => Type::Int(32),
            () if self.eat(b"i64") => Type::Int(64),
            () if self.eat(b"i8") => Type::Int(8),
            () if self.text[self.at..].starts_with(b"i1 ") => {
                self.at += 2;
                Type::BOOL
            }
            () => return None,
        })
    }

    /// Any but a vector, a packed or empty struct, a function or a typed pointer.
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Option<TypeExpr> {
        self.common_scalar().map(TypeExpr::from).or_else(|| self.other_type())
    }

    #[inline]
    pub(super) fn ty_and_space(&mut self) -> Option<TypeExpr> {
        self.ty().filter(|_| self.eat(b" "))
    }

    fn other_type(&mut self) -> Option<TypeExpr> {
        let (start, first_field) = (self.at, self.reader.fields.len());
        if self.eat(b"%") {
            let name = self.name(start)?;
            self.reader.named_type(name).ok().filter(|ty| ty.signature.is_none())
        } else if self.eat(b"[") {
            let length = self.number()?;
            self.expect(b" x ")?;
            let element = self.nested(Self::ty)?;
            self.expect(b"]")?;
            self.reader.array_type(Span::new(start, self.at), length as i64, element).ok()
        } else if self.eat(b"{ ") {
            self.list(b" }", |line| line.ty().map(|field| line.reader.fields.push(field.object())))?;
            self.reader.struct_type(Span::new(start, self.at), first_field, false).ok()
        } else if self.eat(b"void") {
            Some(Type::Void.into())
        } else {
            self.scalar().map(TypeExpr::from)
        }
    }

    pub(super) fn typed(&mut self) -> Option<Typed> {
        let ty = self.scalar()?;
        if self.eat(b" %") {
            let name = self.name(self.at - 1)?;
            return self.reader.local(ty, name).ok();
        }
        self.expect(b" ")?;
        let value = self.value()?;
        self.reader.typed(ty, value).ok()
    }

    #[inline(always)]
    pub(super) fn value(&mut self) -> Option<Literal> {
        let start = self.at;
        let kind = match self.text.get(start)? {
            b'%' => LiteralKind::Local(self.skip().name(start)?),
            b'@' => LiteralKind::Global(self.skip().name(start)?),
            b'-' => LiteralKind::Int(-(self.skip().number()? as i64)),
            b'0'..=b'9' => LiteralKind::Int(self.number()? as i64),
            _ => self.other_value()?,
        };
        Some(Literal { kind, span: Span::new(start, self.at) })
    }

    fn other_value(&mut self) -> Option<LiteralKind> {
        let (start, first_member) = (self.at, self.reader.operands.len());
        if self.eat(b"c\"") {
            self.at += memchr(b'"', &self.text[self.at..])? + 1;
            return Some(LiteralKind::Atom(Atom::Bytes));
        } else if self.eat(b"{ ") {
            return self.list(b" }", Self::member).map(|()| LiteralKind::Members(Bracket::Struct, first_member));
        } else if self.eat(b"[") {
            let Some(length) = integer_list_length(&self.text[self.at..]) else {
                return self.list(b"]", Self::member).map(|()| LiteralKind::Members(Bracket::Array, first_member));
            };
            self.at += length;
            return Some(LiteralKind::Atom(Atom::Integers));
        }
        match self.word() {
            Token::Atom(atom) => Some(LiteralKind::Atom(atom)),
            Token::Keyword(Keyword::GetElementPtr) => {
                self.expect(b" ")?;
                self.address_flags();
                self.expect(b"(")?;
                let ty = self.ty()?;
                self.comma()?.list(b")", Self::member)?;
                self.reader.gep(ty, first_member).ok()?;
                self.reader.constant_expression(Span::new(start, self.at)).ok().map(LiteralKind::Known)
            }
            _ => None,
        }
    }

    /// Puts a constant of any type on the reader's stack.
    fn member(&mut self) -> Option<()> {
        let (ty, value) = (self.ty_and_space()?, self.value()?);
        let member = self.reader.typed(ty.object(), value).ok()?;
        self.reader.operands.push(member);
        Some(())
    }

    /// Items with commas between them, and the bracket that closes them.
    fn list<const N: usize>(&mut self, end: &[u8; N], item: impl Fn(&mut Self) -> Option<()>) -> Option<()> {
        self.nested(|line| {
            item(line)?;
            while line.eat(b", ") {
                item(line)?;
            }
            line.expect(end)
        })
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth <= DEEPEST { read(self) } else { None };
        self.depth -= 1;
        result
    }
}
