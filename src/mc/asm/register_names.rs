//! The names that `.req` gives to registers. They are replaced as they are read, so printed text has none.

use std::borrow::Cow;

use super::parser::is_word_byte;
use super::{Mistake, Parsed, Parser};

impl Parser<'_, '_> {
    /// The register that `word` was made a name of, in either case, or else `word` itself.
    #[inline]
    pub(super) fn register_meant<'w>(&self, word: &'w str) -> Cow<'w, str> {
        let names = &self.scope.known.register_names;
        if names.is_empty() {
            return word.into();
        }
        names.get(&word.to_ascii_lowercase()).map_or(word.into(), |register| register.clone().into())
    }

    /// Whether `.req` and a register follow the first word of the statement.
    pub(super) fn is_at_register_naming(&mut self) -> bool {
        let start = self.position();
        let is_naming = self.rest().starts_with('.') && self.eat(".req") && !self.is_at_end();
        self.rewind(start);
        is_naming
    }

    /// Reads what follows `name`, which is in lower case and starts at `at`.
    pub(super) fn name_register(&mut self, name: &str, at: usize) -> Parsed<()> {
        if !name.bytes().all(is_word_byte) {
            return Err(Mistake::expected(at, "a name of letters, digits and underscores"));
        }
        self.expect(".req")?;
        let (start, word, table) = (self.position(), self.word(), self.out.machine().table());
        let register = self.register_meant(word).to_ascii_lowercase();
        if table.register(&register).is_none() {
            return Err(Mistake::expected(start, "a register"));
        }
        self.end()?;
        let earlier = self.register_meant(name);
        if table.register(&earlier).is_none() {
            self.scope.known.register_names.insert(name.into(), register);
        } else if !table.is_same_register(&earlier, &register) {
            let remedy = if earlier == name { String::new() } else { format!("; `.unreq {name}` frees the name") };
            return Err(Mistake::new(at, format!("`{name}` already names another register{remedy}")));
        }
        Ok(())
    }

    pub(super) fn forget_register_name(&mut self) -> Parsed<()> {
        let name = self.name()?.to_ascii_lowercase();
        self.scope.known.register_names.remove(&name);
        Ok(())
    }
}
