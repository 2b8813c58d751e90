//! The directives that choose a section.

use object::elf::{SHF_MERGE, SHF_STRINGS, SectionType};

use super::{Mistake, Parsed, Parser};
use crate::mc::Section;
use crate::mc::section::{FLAG_LETTERS, KIND_NAMES};

/// The sections that every file has, with the flags that their names imply.
const STANDARD: [&str; 3] = [".text", ".data", ".bss"];

impl Parser<'_, '_> {
    fn current_section(&self) -> Section {
        self.out.current_section().expect("assembly is always in a section").clone()
    }

    fn switch_to(&mut self, section: Section) -> Parsed<()> {
        self.end()?;
        self.scope.previous_section = Some(self.current_section());
        self.out.section(section);
        Ok(())
    }

    fn subsection_number(&mut self) -> Parsed<u32> {
        Ok(if self.is_at_end() { 0 } else { self.constant_in(0..=i32::MAX.into())? as u32 })
    }

    /// A directive that is named after its section, such as `.text 1`.
    pub(super) fn named_section(&mut self, name: &'static str) -> Parsed<()> {
        self.subsection_number().and_then(|subsection| self.switch_to(Section { subsection, ..Section::named(name) }))
    }

    pub(super) fn subsection(&mut self) -> Parsed<()> {
        self.subsection_number().and_then(|number| self.switch_to(self.current_section().in_subsection(number)))
    }

    pub(super) fn section(&mut self, takes_subsection: bool) -> Parsed<()> {
        let start = self.position();
        let name = match self.rest().starts_with('"') {
            true => self.name()?.into_owned(),
            false => self.take_while(|byte| byte != b',' && byte > b' ').into(),
        };
        if name.is_empty() {
            return Err(Mistake::expected(start, "the name of a section"));
        }
        let mut section = Section::named(name);
        let is_numbered = self.rest().strip_prefix(',').is_some_and(|next| !next.trim_ascii_start().starts_with('"'));
        let subsection = if takes_subsection && is_numbered { self.optional(Self::subsection_number)? } else { None };
        if self.eat(",") {
            let (flags, says_nothing) = (self.position(), self.rest().trim_ascii() == "\"\"");
            self.describe_section(&mut section)?;
            let standard = STANDARD.contains(&&*section.name).then(|| Section::named(section.name.clone()));
            let standard = standard.filter(|standard| standard.identity() == section.identity());
            match self.scope.declared_sections.get(&section.identity()).or(standard.as_ref()) {
                Some(earlier) if says_nothing => section = earlier.clone(),
                Some(earlier) if (earlier.flags, earlier.entry_size) != (section.flags, section.entry_size) => {
                    let message =
                        format!("`{}` already has other flags; `,unique,N` makes a second section", section.name);
                    return Err(Mistake::new(flags, message));
                }
                _ => {}
            }
            self.scope.declared_sections.insert(section.identity(), section.clone());
        } else if let Some(declared) = self.scope.declared_sections.get(&section.identity()) {
            section = declared.clone();
        }
        self.switch_to(Section { subsection: subsection.unwrap_or(0), ..section })
    }

    /// Reads the flags, and what they call for after the type.
    fn describe_section(&mut self, section: &mut Section) -> Parsed<()> {
        let (start, letters) = (self.position(), self.string()?);
        for &letter in letters.iter().filter(|letter| !b"oG?".contains(letter)) {
            let flag = FLAG_LETTERS.iter().find(|entry| entry.0 == char::from(letter));
            section.flags.0 |=
                flag.ok_or_else(|| Mistake::expected(start, "flags among a, w, x, e, o, M, S, G, R and T"))?.1.0;
        }
        if letters.contains(&b'?') {
            Section { group: section.group, is_comdat: section.is_comdat, .. } = self.current_section();
        }
        if self.eat(",") {
            let (start, name) = (self.position(), self.type_name());
            let numbered = || match name {
                "llvm_dependent_libraries" => Some(Section::DEPENDENT_LIBRARIES),
                _ => u32::from_str_radix(name.strip_prefix("0x")?, 16).ok().map(SectionType),
            };
            let kind = KIND_NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1).or_else(numbered);
            section.kind = kind.ok_or_else(|| Mistake::expected(start, "a type such as `progbits` or `nobits`"))?;
        }
        if section.has(SHF_MERGE) {
            self.expect(",")?;
            section.entry_size = self.constant_in(1..=u32::MAX.into())? as u32;
        }
        if letters.contains(&b'o') {
            self.expect(",")?;
            section.linked_to = Some(self.symbol()?);
        }
        if letters.contains(&b'G') {
            self.expect(",")?;
            section.group = Some(self.symbol()?);
            let comma = self.position();
            section.is_comdat = self.eat(",") && self.eat("comdat");
            if !section.is_comdat {
                self.rewind(comma);
            }
        }
        section.unique = self.optional(|parser| {
            parser.expect("unique").and_then(|()| parser.expect(","))?;
            parser.unsigned()
        })?;
        Ok(())
    }

    pub(super) fn push_section(&mut self) -> Parsed<()> {
        let saved = (self.current_section(), self.scope.previous_section.clone());
        self.section(true).map(|()| self.scope.saved_sections.push(saved))
    }

    pub(super) fn pop_section(&mut self) -> Parsed<()> {
        let saved = self.scope.saved_sections.pop();
        let (section, previous) = saved.ok_or_else(|| self.blame_statement("no `.pushsection` comes before this"))?;
        self.out.section(section);
        self.scope.previous_section = previous;
        Ok(())
    }

    pub(super) fn previous_section(&mut self) -> Parsed<()> {
        let previous = self.scope.previous_section.take();
        self.switch_to(previous.ok_or_else(|| self.blame_statement("no change of section comes before this"))?)
    }

    pub(super) fn ident(&mut self) -> Parsed<()> {
        if self.out.is_text() {
            return self.pass_through(".ident");
        }
        let (text, section) = (self.string()?, self.current_section());
        self.out.section(Section { flags: SHF_MERGE | SHF_STRINGS, entry_size: 1, ..Section::named(".comment") });
        self.out.bytes(&[&[0], &text[..], &[0]].concat());
        self.out.section(section);
        Ok(())
    }
}
