//! Variables, and the headings of functions.

use super::Line;
use crate::ir::Module;
use crate::ir::parse::Reader;
use crate::ir::parse::attributes::Attribute;
use crate::ir::parse::globals::Item;
use crate::ir::parse::types::ParamExpr;
use crate::support::diagnostic::{Result, Span};

impl<'s> Module<'s> {
    pub(in crate::ir::parse) fn read_item(&self, item: Span) -> Result<Item<'s>> {
        self.match_global(item).map_or_else(|| Reader::new(self).parse_item(item), Ok)
    }

    pub(in crate::ir::parse) fn match_global(&self, item: Span) -> Option<Item<'s>> {
        let (reader, text) = (&mut Reader::new(self), &self.text.as_bytes()[..item.end as usize]);
        let mut line = Line { reader, text, at: item.start as usize, hint: None, depth: 0 };
        if line.eat(b"define ") || line.eat(b"declare ") { line.function() } else { line.variable() }
    }
}

impl<'s> Line<'_, '_, 's> {
    fn variable(&mut self) -> Option<Item<'s>> {
        self.expect(b"@")?;
        let name = self.name(self.at - 1)?;
        self.expect(b" = ")?;
        let head = self.attributes()?;
        let is_constant = self.eat(b"constant ");
        if !is_constant {
            self.expect(b"global ")?;
        }
        let ty = self.ty()?;
        let value = if self.eat(b" ") { Some(self.value()?) } else { None };
        let (start, mut tail) = (self.at, self.reader.no_attributes());
        if self.eat(b", align ") {
            let bytes = self.number()?;
            tail = self.reader.add_attribute(tail, Attribute::Align(Span::new(start, self.at), bytes));
        }
        self.end_of_item()?;
        self.reader.variable(name, [head, tail], is_constant, ty, value).ok()
    }

    fn function(&mut self) -> Option<Item<'s>> {
        let (head, result) = (self.attributes()?, self.ty()?);
        self.expect(b" @")?;
        let name = self.name(self.at - 1)?;
        self.expect(b"(")?;
        let mut is_variadic = false;
        while !is_variadic && !self.eat(b")") {
            if !self.reader.params.is_empty() {
                self.comma()?;
            }
            is_variadic = self.eat(b"...)");
            if !is_variadic {
                self.param()?;
            }
        }
        let tail = self.trailing_attributes().and_then(|list| self.group(list))?;
        self.end_of_item()?;
        self.reader.function(name, [head, tail], result, (0, is_variadic), None).ok()
    }

    fn param(&mut self) -> Option<()> {
        let (start, ty) = (self.at, self.ty()?);
        let (span, attributes) = (Span::new(start, self.at), self.trailing_attributes()?);
        let name = if self.eat(b" %") { Some(self.name(self.at - 1)?) } else { None };
        self.reader.add_param(ParamExpr { span, ty, attributes, name });
        Some(())
    }

    /// An item ends before a last `!dbg`, of which the lexer makes no token.
    fn end_of_item(&self) -> Option<()> {
        (self.at == self.text.len()).then_some(())
    }
}
