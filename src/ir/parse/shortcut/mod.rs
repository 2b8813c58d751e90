//! A short cut past the lexer and the grammar, for the lines that make up most of a compiler's output.
//!
//! The grammar alone defines the language and reports errors, but its tables cost several times what the rest of
//! reading does. Here a common instruction or global, spaced as LLVM prints it, is matched directly and given to the
//! same actions. Any other line goes to the grammar. If that fails, be it an error or just an instruction wrapped over
//! lines, the caller starts again with the grammar alone.

mod attributes;
mod cursor;
mod globals;
mod values;

use super::Reader;
use super::calls::CalleeExpr;
use super::constants::{Literal, Typed};
use super::keywords::Keyword;
use super::lexer::{Hint, Name, Token, attachment};
use super::memory::Suffix;
use super::scan::{line_end, skip_brackets, skip_while};
use super::types::Signature;
use crate::ir::{BlockId, Flags, Inst, TailCall, Type};
use crate::support::diagnostic::{Result, Span};

impl Reader<'_, '_> {
    pub(super) fn read_lines(&mut self, statements: Span) -> Result<()> {
        let text = &self.module.text.as_bytes()[..statements.end as usize];
        let mut line = Line { reader: self, text, at: statements.start as usize, hint: None, depth: 0 };
        while line.at < text.len() {
            line.eat(b"  ");
            let Some(first) = text.get(line.at) else { break };
            match first {
                b' ' | b'\n' | b'\t' => line.at += 1,
                b';' => line.at = line_end(text, line.at),
                b'#' if text[line.at..].starts_with(b"#dbg_") && line.skip_debug_record() => {}
                _ => line.statement()?,
            }
        }
        Ok(())
    }
}

/// Each method returns `None` at anything unexpected, having added nothing to the body that matters.
struct Line<'r, 'm, 's> {
    reader: &'r mut Reader<'m, 's>,
    text: &'s [u8],
    at: usize,
    hint: Option<Hint>,
    /// How many brackets of types and constants are open.
    depth: u8,
}

impl Line<'_, '_, '_> {
    fn statement(&mut self) -> Result<()> {
        let start = self.at;
        let mut name = None;
        if self.eat(b"%") {
            name = self.name(start).filter(|_| self.eat(b" = "));
        } else if let Some(label) = self.label() {
            return self.reader.begin_block(label);
        }
        self.hint = None;
        if (name.is_some() || self.at == start) && self.instruction().is_some() {
            self.reader.end_instruction(start as u32, name)?;
            if let Some(hint) = self.hint {
                self.reader.attach(hint)?;
            }
            return Ok(());
        }
        self.reader.operands.clear();
        self.at = line_end(self.text, start);
        // LLVM indents the further lines of an `invoke` or a `landingpad` so.
        while self.text[self.at..].starts_with(b"\n          ") && self.text[self.at - 1] != b'[' {
            self.at = line_end(self.text, self.at + 1);
        }
        if self.text[self.at - 1] == b'[' {
            self.at = skip_brackets(self.text, self.at - 1).map_or(self.at, |end| line_end(self.text, end));
        }
        self.reader.parse_statements(Span::new(start, self.at))
    }

    /// A label at the start of its line, and the comment that LLVM pads it out to.
    #[inline(always)]
    fn label(&mut self) -> Option<Name> {
        let start = self.at;
        if self.text[start - 1] != b'\n' {
            return None;
        }
        let label = self.name(start).filter(|_| self.eat(b":"));
        match label {
            Some(_) => while self.eat(b"        ") {},
            None => self.at = start,
        }
        label
    }

    /// The first word of an instruction, and the space after it. The commonest are not looked up.
    #[inline(always)]
    fn opcode(&mut self) -> Option<Token> {
        Some(Token::Keyword(match () {
            () if self.eat(b"br ") => Keyword::Br,
            () if self.eat(b"load ") => Keyword::Load,
            () if self.eat(b"getelementptr ") => Keyword::GetElementPtr,
            () if self.eat(b"icmp ") => Keyword::ICmp,
            () if self.eat(b"store ") => Keyword::Store,
            () if self.eat(b"phi ") => Keyword::Phi,
            () if self.eat(b"unreachable") => Keyword::Unreachable,
            () => return Some(self.word()).filter(|_| self.eat(b" ")),
        }))
    }

    fn instruction(&mut self) -> Option<()> {
        let (opcode, start) = (self.opcode()?, self.at as u32 - 1);
        match opcode {
            Token::Keyword(Keyword::Load) => {
                let (volatile, ty) = (self.eat(b"volatile "), self.ty()?.ty);
                let (address, suffix) = (self.comma()?.typed()?, self.suffix()?);
                self.reader.load(volatile, ty, address, suffix).ok()
            }
            Token::Keyword(Keyword::Store) => {
                let (volatile, value) = (self.eat(b"volatile "), self.typed()?);
                let (address, suffix) = (self.comma()?.typed()?, self.suffix()?);
                self.reader.store(volatile, value, address, suffix).ok()
            }
            Token::Keyword(Keyword::Alloca) => {
                let (ty, suffix) = (self.ty()?, self.suffix()?);
                self.reader.alloca(start, ty, None, suffix).ok()
            }
            Token::Keyword(Keyword::GetElementPtr) => {
                self.address_flags();
                let ty = self.ty()?;
                let (base, index) = (self.comma()?.typed()?, self.comma()?.typed()?);
                if let (false, Type::Int(8), Some(offset)) = (self.is_at_index(), ty.ty, index.operand.signed()) {
                    self.end()?;
                    return self.reader.byte_offset(base, offset).ok();
                }
                self.reader.operands.extend([base, index]);
                while self.is_at_index() {
                    let index = self.comma()?.typed()?;
                    self.reader.operands.push(index);
                }
                self.end()?;
                self.reader.gep(ty, 0).ok()
            }
            Token::Binary(op) => {
                let (flags, (lhs, rhs)) = (self.flags(), self.two_operands()?);
                self.reader.binary(op, flags, lhs, rhs).ok()
            }
            Token::Cast(op) => {
                let (flags, value) = (self.flags(), self.typed()?);
                self.expect(b" to ")?;
                let ty = self.ty()?;
                self.end()?;
                self.reader.cast(op, flags, value, ty).ok()
            }
            Token::Keyword(Keyword::ICmp) => {
                let (flags, Token::Predicate(predicate)) = (self.flags(), self.word()) else { return None };
                self.expect(b" ")?;
                let (lhs, rhs) = self.two_operands()?;
                self.reader.icmp(flags, predicate, lhs, rhs).ok()
            }
            Token::Keyword(Keyword::Select) => {
                let (condition, if_true, if_false) = (self.typed()?, self.comma()?.typed()?, self.comma()?.typed()?);
                self.end()?;
                self.reader.select(condition, if_true, if_false).ok()
            }
            Token::Keyword(Keyword::Phi) => self.phi(),
            Token::Keyword(Keyword::Switch) => self.switch(),
            Token::Keyword(Keyword::Call) => self.call(TailCall::No),
            Token::Tail(tail) => self.expect(b"call ").and_then(|()| self.call(tail)),
            Token::Keyword(Keyword::Unreachable) => {
                self.end().map(|()| self.reader.push(Inst::Unreachable, Type::Void))
            }
            Token::Keyword(Keyword::Br) => {
                if let Some(target) = self.target() {
                    return self.end().map(|()| self.reader.push(Inst::Jump(target), Type::Void));
                }
                let (condition, if_true, if_false) = (self.typed()?, self.comma()?.target()?, self.comma()?.target()?);
                self.end()?;
                self.reader.branch(condition, if_true, if_false).ok()
            }
            Token::Keyword(Keyword::Ret) => {
                let value = if self.eat(b"void") { None } else { Some(self.typed()?) };
                self.end()?;
                self.reader.ret(Span::at(start), value).ok()
            }
            _ => None,
        }
    }

    /// Two of one type, and the end of the line.
    #[inline]
    fn two_operands(&mut self) -> Option<(Typed, Literal)> {
        let operands = (self.typed()?, self.comma()?.value()?);
        self.end().map(|()| operands)
    }

    /// They promise nothing that is of use.
    fn address_flags(&mut self) {
        self.eat(b"inbounds ");
        self.eat(b"nuw ");
    }

    #[inline]
    fn is_at_index(&self) -> bool {
        self.text[self.at..].starts_with(b", i")
    }

    fn phi(&mut self) -> Option<()> {
        let mut phi = (self.ty()?.ty, self.reader.body.incoming.len());
        self.expect(b" [ ")?;
        loop {
            let value = self.value()?;
            self.expect(b", %")?;
            let block = self.name(self.at - 1)?;
            phi = self.reader.add_incoming(phi, value, block).ok()?;
            if !self.eat(b" ], [ ") {
                self.expect(b" ]")?;
                return self.end().map(|()| self.reader.phi(phi));
            }
        }
    }

    fn switch(&mut self) -> Option<()> {
        let (value, default) = (self.typed()?, self.comma()?.target()?);
        self.expect(b" [")?;
        let start = self.reader.body.cases.len();
        while self.eat(b"\n    ") {
            let (value, target) = (self.typed()?, self.comma()?.target()?);
            self.reader.add_case(value, target);
        }
        self.expect(b"\n  ]")?;
        self.end()?;
        self.reader.switch(value, default, start).ok()
    }

    fn call(&mut self, tail: TailCall) -> Option<()> {
        self.eat(b"fastcc ");
        let (head, mut ty) = (self.attributes()?, self.ty_and_space()?);
        if self.eat(b"(") {
            let mut params = 0;
            while !self.eat(b"...) ") {
                self.scalar().and_then(|_| self.comma())?;
                params += 1;
            }
            ty.signature = Some(Signature { params, variadic: true, behind_pointer: false });
        }
        let (callee, start) = (self.value()?, self.reader.body.arguments.len());
        self.expect(b"(")?;
        while !self.eat(b")") {
            if !self.reader.operands.is_empty() {
                self.comma()?;
            }
            let (ty, attributes, value) = (self.ty_and_space()?, self.attributes()?, self.value()?);
            self.reader.add_attributed_argument(ty, attributes, value).ok()?;
        }
        let rest = self.group(self.reader.no_attributes())?;
        self.end()?;
        self.reader.call(tail, [head, rest], ty, CalleeExpr::Address(callee), start, None).ok()
    }

    /// In the order that LLVM prints them.
    #[inline]
    fn flags(&mut self) -> Flags {
        let flag = |is_there: bool, flag| if is_there { flag } else { Flags::empty() };
        flag(self.eat(b"nuw "), Flags::NUW)
            | flag(self.eat(b"nsw "), Flags::NSW)
            | flag(self.eat(b"nneg "), Flags::NNEG)
            | flag(self.eat(b"exact "), Flags::EXACT)
            | flag(self.eat(b"disjoint "), Flags::DISJOINT)
            | flag(self.eat(b"samesign "), Flags::SAME_SIGN)
    }

    #[inline]
    fn target(&mut self) -> Option<BlockId> {
        self.expect(b"label %")?;
        let name = self.name(self.at - 1)?;
        Some(self.reader.block_reference(name))
    }

    /// An alignment and the end of the line.
    #[inline]
    fn suffix(&mut self) -> Option<Suffix> {
        self.expect(b", align ")?;
        let bytes = self.number()?;
        self.end()?;
        Suffix::plain(Span::at(self.at as u32)).aligned(bytes).ok()
    }

    /// Attachments and the end of the line.
    #[inline]
    fn end(&mut self) -> Option<()> {
        if self.eat(b", !tbaa !") {
            self.number()?;
        }
        if self.eat(b"\n") { Some(()) } else { self.attachments() }
    }

    fn attachments(&mut self) -> Option<()> {
        while self.text[self.at..].starts_with(b", !") {
            let (end, hint) = attachment(self.text, self.at + 2)?;
            if hint.is_some() && self.hint.is_some() {
                return None;
            }
            (self.at, self.hint) = (end, self.hint.or(hint));
        }
        self.expect(b"\n")
    }

    fn skip_debug_record(&mut self) -> bool {
        let kind = self.at + "#dbg_".len();
        let open = skip_while(self.text, kind, |&byte| byte.is_ascii_lowercase() || byte == b'_');
        let end =
            (open > kind && self.text[open..].starts_with(b"(")).then(|| skip_brackets(self.text, open)).flatten();
        end.map(|end| self.at = end).is_some()
    }
}
