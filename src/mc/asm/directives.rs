//! The directives that every instruction set has, and those among them that describe symbols.

use std::path::PathBuf;

use super::{Mistake, Parsed, Parser};
use crate::mc::{Attribute, Binding, SymbolId, SymbolKind, Visibility};
use crate::support::diagnostic::{Severity, suggestion};

type Handler = fn(&mut Parser) -> Parsed<()>;

#[rustfmt::skip]
const DIRECTIVES: &[(&[&str], Handler)] = &[
    (&[".byte", ".dc.b"],                    |parser| parser.integers(1)),
    (&[".half", ".hword", ".short", ".2byte", ".dc", ".dc.w"], |parser| parser.integers(2)),
    (&[".word", ".long", ".int", ".4byte", ".dc.l"], |parser| parser.integers(4)),
    (&[".quad", ".dword", ".xword", ".8byte"], |parser| parser.integers(8)),
    (&[".octa"],                             |parser| parser.wide_integers()),
    (&[".dc.a"],                             |parser| parser.addresses()),
    (&[".float", ".single", ".dc.s"],        |parser| parser.floats(4)),
    (&[".double", ".dc.d"],                  |parser| parser.floats(8)),
    (&[".uleb128"],                          |parser| parser.leb128(false)),
    (&[".sleb128"],                          |parser| parser.leb128(true)),
    (&[".ascii"],                            |parser| parser.strings(b"")),
    (&[".asciz", ".string"],                 |parser| parser.strings(b"\0")),
    (&[".zero", ".space", ".skip"],          |parser| parser.space()),
    (&[".fill"],                             |parser| parser.fill()),
    (&[".dcb.b"],                            |parser| parser.block(1, true)),
    (&[".dcb", ".dcb.w"],                    |parser| parser.block(2, true)),
    (&[".dcb.l"],                            |parser| parser.block(4, true)),
    (&[".ds.b"],                             |parser| parser.block(1, false)),
    (&[".ds", ".ds.w"],                      |parser| parser.block(2, false)),
    (&[".ds.l", ".ds.s"],                    |parser| parser.block(4, false)),
    (&[".ds.d"],                             |parser| parser.block(8, false)),
    (&[".incbin"],                           |parser| parser.include_binary()),
    (&[".p2align", ".align"],                |parser| parser.align_to_power(1)),
    (&[".p2alignw"],                         |parser| parser.align_to_power(2)),
    (&[".p2alignl"],                         |parser| parser.align_to_power(4)),
    (&[".balign"],                           |parser| parser.align_to_bytes(1)),
    (&[".balignw"],                          |parser| parser.align_to_bytes(2)),
    (&[".balignl"],                          |parser| parser.align_to_bytes(4)),
    (&[".even"],                             |parser| { parser.out.align(2); Ok(()) }),
    (&[".org"],                              |parser| parser.advance()),
    (&[".ltorg", ".pool"],                   |parser| { parser.scope.flush_pool(parser.out); Ok(()) }),

    (&[".text"],                             |parser| parser.named_section(".text")),
    (&[".data"],                             |parser| parser.named_section(".data")),
    (&[".bss"],                              |parser| parser.named_section(".bss")),
    (&[".rodata"],                           |parser| parser.named_section(".rodata")),
    (&[".section"],                          |parser| parser.section(false)),
    (&[".subsection"],                       |parser| parser.subsection()),
    (&[".pushsection"],                      |parser| parser.push_section()),
    (&[".popsection"],                       |parser| parser.pop_section()),
    (&[".previous"],                         |parser| parser.previous_section()),
    (&[".ident"],                            |parser| parser.ident()),

    (&[".globl", ".global"],                 |parser| parser.bindings(Binding::Global)),
    (&[".weak"],                             |parser| parser.bindings(Binding::Weak)),
    (&[".weakref"],                          |parser| parser.weak_reference()),
    (&[".local"],                            |parser| parser.bindings(Binding::Local)),
    (&[".internal"],                         |parser| parser.visibilities(Visibility::Internal)),
    (&[".hidden"],                           |parser| parser.visibilities(Visibility::Hidden)),
    (&[".protected"],                        |parser| parser.visibilities(Visibility::Protected)),
    (&[".type"],                             |parser| parser.kind()),
    (&[".size"],                             |parser| parser.size()),
    (&[".set", ".equ"],                      |parser| parser.equate(",", true)),
    (&[".equiv"],                            |parser| parser.equate(",", false)),
    (&[".comm"],                             |parser| parser.common(false)),
    (&[".lcomm"],                            |parser| parser.common(true)),
    (&[".reloc"],                            |parser| parser.relocation()),
    (&[".file"],                             |parser| parser.file_name()),
    (&[".loc"],                              |parser| parser.location()),
    // Without a table of the symbols whose addresses matter, a linker assumes that all do.
    (&[".extern", ".addrsig", ".addrsig_sym"], |parser| { parser.take_rest(); Ok(()) }),

    (&[".error", ".err"],                    |parser| Err(parser.remark()?)),
    (&[".warning"],                          |parser| parser.report(Severity::Warning)),
    (&[".print"],                            |parser| parser.report(Severity::Note)),

    (&[".altmacro"],                         |parser| { parser.scope.known.has_alternate_macros = true; Ok(()) }),
    (&[".noaltmacro"],                       |parser| { parser.scope.known.has_alternate_macros = false; Ok(()) }),
    (&[".unreq"],                            |parser| parser.forget_register_name()),
    // These are for GNU's listings and for stabs, which are not made.
    (&[".func", ".endfunc", ".list", ".nolist", ".title", ".sbttl"], |parser| { parser.take_rest(); Ok(()) }),
];

impl Parser<'_, '_> {
    pub(super) fn directive(&mut self, name: &str, start: usize) -> Parsed<()> {
        if let Some(outcome) = self.out.machine().isa.directive(name, self) {
            return outcome;
        }
        if name.starts_with(".cfi_") {
            return self.frame_directive(name, start);
        }
        let Some((_, handler)) = DIRECTIVES.iter().find(|entry| entry.0.contains(&name)) else {
            let nearest = suggestion(name, DIRECTIVES.iter().flat_map(|entry| entry.0).copied());
            return Err(Mistake::new(start, format!("unknown directive `{name}`{nearest}")));
        };
        handler(self)
    }

    fn bindings(&mut self, binding: Binding) -> Parsed<()> {
        self.list(|parser| parser.symbol().map(|symbol| parser.out.binding(symbol, binding)))
    }

    fn visibilities(&mut self, visibility: Visibility) -> Parsed<()> {
        self.list(|parser| parser.symbol().map(|symbol| parser.out.visibility(symbol, visibility)))
    }

    /// The word in `@word`, `%word`, `#word` or `"word"`.
    pub(super) fn type_name(&mut self) -> &str {
        self.take_while(|byte| b"@%#\"".contains(&byte));
        let word = self.word();
        self.eat("\"");
        word
    }

    fn kind(&mut self) -> Parsed<()> {
        let symbol = self.symbol()?;
        self.eat(",");
        let start = self.position();
        let kind = match self.type_name() {
            "notype" | "STT_NOTYPE" => return Ok(()),
            "STT_FUNC" => Some(SymbolKind::Function),
            "STT_OBJECT" => Some(SymbolKind::Object),
            name => SymbolKind::NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1),
        };
        self.out.kind(symbol, kind.ok_or_else(|| Mistake::expected(start, "a type such as `function` or `object`"))?);
        Ok(())
    }

    fn size(&mut self) -> Parsed<()> {
        let symbol = self.symbol()?;
        self.expect(",")?;
        self.expression().map(|size| self.out.size(symbol, size))
    }

    fn already_defined(&self, symbol: SymbolId, at: usize) -> Mistake {
        Mistake::new(at, format!("`{}` is already defined", self.out.module.symbols.name(symbol)))
    }

    /// Reads a symbol, `separator` and the symbol's value.
    pub(super) fn equate(&mut self, separator: &'static str, may_redefine: bool) -> Parsed<()> {
        let start = self.position();
        let name = self.name()?;
        self.expect(separator)?;
        if name == "." {
            return self.advance();
        }
        let (symbol, value) = (self.out.intern(&name), self.expression()?);
        if self.scope.is_label(symbol) || !may_redefine && self.scope.is_defined(symbol) {
            return Err(self.already_defined(symbol, start));
        }
        self.scope.set(self.out, symbol, value);
        Ok(())
    }

    /// Reads a symbol and its value, which it may have already. Unlike with `.set`, it cannot have another: uses of a
    /// later value would lose the symbol's `kind`.
    pub(crate) fn alias(&mut self, kind: SymbolKind) -> Parsed<()> {
        let (start, symbol) = (self.position(), self.symbol()?);
        self.expect(",")?;
        let value = self.expression()?;
        if self.scope.is_defined(symbol) && self.scope.equation(symbol) != Some(&value) {
            return Err(self.already_defined(symbol, start));
        }
        self.scope.set(self.out, symbol, value);
        self.out.kind(symbol, kind);
        Ok(())
    }

    fn common(&mut self, is_local: bool) -> Parsed<()> {
        let (start, symbol) = (self.position(), self.symbol()?);
        self.expect(",")?;
        let size = self.constant_in(0..=i64::MAX)? as u64;
        let align = self.optional(Self::alignment)?.unwrap_or(1);
        if self.scope.is_defined(symbol) {
            return Err(self.already_defined(symbol, start));
        }
        if is_local {
            self.out.binding(symbol, Binding::Local);
        }
        self.out.common(symbol, size, align);
        Ok(())
    }

    fn weak_reference(&mut self) -> Parsed<()> {
        let (start, alias) = (self.position(), self.symbol()?);
        self.expect(",")?;
        let target = self.symbol()?;
        if self.scope.is_defined(alias) {
            return Err(self.already_defined(alias, start));
        }
        self.out.weak_reference(alias, target);
        Ok(())
    }

    fn text_string(&mut self) -> Parsed<String> {
        Ok(String::from_utf8_lossy(&self.string()?).into_owned())
    }

    fn file_name(&mut self) -> Parsed<()> {
        // With a number first, it belongs to the line table.
        if !self.rest().starts_with('"') {
            return self.numbered_file();
        }
        self.text_string().map(|name| self.out.file(&name))
    }

    /// The operand of `.error` or `.warning`.
    fn remark(&mut self) -> Parsed<Mistake> {
        let start = self.position();
        Ok(Mistake::new(start, if self.is_at_end() { "the source asks for this".into() } else { self.text_string()? }))
    }

    fn report(&mut self, severity: Severity) -> Parsed<()> {
        if severity == Severity::Note && self.is_at_end() {
            return Err(Mistake::expected(self.at, "a string"));
        }
        self.remark().map(|remark| self.scope.remarks.push((severity, remark)))
    }

    /// The string of a build attribute, which an object ends with a zero byte.
    pub(crate) fn attribute_text(&mut self) -> Parsed<String> {
        let start = self.position();
        let text = String::from_utf8(self.string()?).ok().filter(|text| !text.contains('\0'));
        text.ok_or_else(|| Mistake::expected(start, "a string in UTF-8 without a zero byte"))
    }

    /// Reads a build attribute's tag, as a number or one of `names`, and then its value.
    pub(crate) fn attribute(&mut self, names: &[(&str, u32)]) -> Parsed<(u32, Attribute)> {
        let tag = match names.iter().find(|entry| self.eat(entry.0)) {
            Some(entry) => entry.1,
            None => self.unsigned()?,
        };
        self.expect(",")?;
        if self.rest().starts_with('"') {
            return Ok((tag, Attribute::Text(self.attribute_text()?)));
        }
        Ok((tag, Attribute::Number(self.constant_in(0..=i64::MAX)? as u64)))
    }

    /// Reads the name of a file, and then the file, from the working folder or else the first of `-I` that has it.
    pub(super) fn file(&mut self) -> Parsed<(String, Vec<u8>)> {
        let (start, name) = (self.position(), PathBuf::from(self.text_string()?));
        let elsewhere = self.out.module.include_folders.iter().map(|folder| folder.join(&name));
        let found = [name.clone()].into_iter().chain(elsewhere).find(|path| path.exists() && !path.is_dir());
        let path = found.unwrap_or(name);
        // A device might never end.
        if std::fs::metadata(&path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Mistake::new(start, format!("`{}` is not a regular file", path.display())));
        }
        let bytes = crate::support::files::read(&path).map_err(|error| Mistake::new(start, error.message))?;
        Ok((path.display().to_string(), bytes))
    }
}
