//! Reads an instruction by trying each row and alias that has its mnemonic: rows first, in the order of their tables.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::parser::{Complaint, is_word_byte, prefix};
use super::{Mistake, Parsed, Parser};
use crate::mc::row::Element;
use crate::mc::{Features, Form, Inst, Opcode, Operand, OperandClass, OperandKind, Row, Table};
use crate::support::diagnostic::suggestion;

/// The rows and aliases that each mnemonic may start.
pub(in crate::mc) struct Mnemonics(FxHashMap<String, Vec<Candidate>>);

#[derive(Clone)]
struct Candidate {
    row: &'static Row,
    opcode: Opcode,
    alias: Option<&'static Form>,
    /// The operands that are part of the mnemonic.
    chosen: Vec<(usize, i64)>,
    /// How many elements of the syntax the mnemonic covers.
    elements: usize,
}

impl Mnemonics {
    pub(in crate::mc) fn new(table: &Table, aliases: &'static [Form]) -> Self {
        let rows = table.rows().map(|(opcode, row)| (row, opcode, None));
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for (row, opcode, alias) in rows.chain(aliases.iter().map(|alias| (&alias.row, alias.long, Some(alias)))) {
            for (mnemonic, candidate) in (Candidate { row, opcode, alias, chosen: Vec::new(), elements: 0 }).spellings()
            {
                all.entry(mnemonic).or_default().push(candidate);
            }
        }
        Self(all)
    }

    /// Those that have an operand of their instruction in them, such as a condition.
    pub(in crate::mc) fn with_operands(&self) -> impl Iterator<Item = (&str, Opcode)> {
        let all = self.0.iter().flat_map(|(mnemonic, candidates)| candidates.iter().map(move |it| (&**mnemonic, it)));
        all.filter(|(_, it)| it.alias.is_none() && !it.chosen.is_empty()).map(|(mnemonic, it)| (mnemonic, it.opcode))
    }
}

impl Candidate {
    /// Each mnemonic that the choices in it can make.
    fn spellings(self) -> Vec<(String, Self)> {
        let (row, first_word) = (self.row, prefix(self.row.syntax, |byte| byte != b' '));
        if !first_word.contains('{') {
            return vec![(first_word.to_ascii_lowercase(), Self { elements: 1, ..self })];
        }
        let mut spellings = vec![(String::new(), self)];
        for &element in &row.shape().syntax {
            let (operand, words) = match element {
                Element::Text(text) => (None, &[(text, 0)][..]),
                Element::Operand(index) if let OperandClass::Choice(words) = row.operands()[index].class => {
                    (Some(index), words)
                }
                _ => break,
            };
            let longer = spellings.iter().flat_map(|(start, candidate)| {
                words.iter().map(move |&(word, value)| {
                    let chosen = candidate.chosen.iter().copied().chain(operand.map(|index| (index, value))).collect();
                    ([start, word].concat(), Self { chosen, elements: candidate.elements + 1, ..*candidate })
                })
            });
            spellings = longer.collect();
        }
        spellings
    }
}

impl Parser<'_, '_> {
    /// Reads the operands of the instruction whose mnemonic is at `start`, and emits it.
    pub(super) fn instruction(&mut self, written: &str, start: usize) -> Parsed<()> {
        let (isa, features, operands_start) = (self.out.machine().isa, self.features(), self.position());
        let (mnemonic, mnemonics) = (isa.mnemonic(written), self.out.machine().forms().mnemonics());
        let mut mistakes = SmallVec::<[Mistake; 4]>::new();
        let (mut missing, mut objection) = (None, None);
        for candidate in mnemonics.0.get(mnemonic).into_iter().flatten() {
            let needs = candidate.row.needs | self.out.machine().table()[candidate.opcode].needs;
            match self.attempt(candidate, operands_start) {
                Ok(inst) if features.contains(needs) => {
                    match if inst.opcode.is_users() { Ok(()) } else { isa.check(&inst, features) } {
                        Ok(()) => {
                            self.out.inst(inst.opcode, &inst.operands);
                            return Ok(());
                        }
                        Err(reason) => _ = objection.get_or_insert(reason),
                    }
                }
                Ok(_) => missing = missing.into_iter().chain([needs - features]).min_by_key(|lacking| lacking.len()),
                Err(mistake) => mistakes.push(mistake),
            }
            self.rewind(operands_start);
        }
        if let Some(reason) = objection {
            return Err(Mistake::new(operands_start, reason));
        }
        match isa.pseudo_instruction(mnemonic, self) {
            Some(Ok(())) => return Ok(()),
            outcome => mistakes.extend(outcome.and_then(Result::err)),
        }

        if let Some(missing) = missing {
            let names = missing.spelled(self.out.machine().table().features);
            return Err(Mistake::new(start, format!("`{written}` needs {names}")));
        }
        let excuse = isa.excuse(mnemonic, features, &|word| mnemonics.0.contains_key(word));
        Err(match (furthest(&mistakes, features), excuse) {
            (Some(mistake), None) => mistake,
            (Some(mistake), Some(why)) => Mistake::new(mistake.at, format!("{}; {why}", mistake.message(features))),
            (None, Some(why)) => Mistake::new(start, format!("cannot assemble `{written}`: {why}")),
            (None, None) => {
                let nearest = suggestion(mnemonic, mnemonics.0.keys().map(String::as_str));
                Mistake::new(start, format!("unknown instruction `{written}`{nearest}"))
            }
        })
    }

    fn attempt(&mut self, candidate: &Candidate, start: usize) -> Parsed<Inst> {
        let table = self.out.machine().table();
        let operands = self.operands(candidate.row, candidate.elements, &candidate.chosen)?;
        let inst = match candidate.alias {
            Some(alias) => alias.expand(&operands, table),
            None => Some(Inst { opcode: candidate.opcode, operands }),
        };
        let is_encodable = |inst: &Inst| {
            let mut symbolic = inst.operands.iter().filter(|operand| matches!(operand, Operand::Ref(_)));
            symbolic.nth(1).is_none() && table[inst.opcode].encode(&inst.operands, self.features()).is_ok()
        };
        inst.filter(is_encodable).ok_or_else(|| {
            let last_operand = self.text.rfind(',').map_or(start, |comma| comma + 1);
            self.rewind(last_operand);
            Mistake::new(self.position(), "no encoding has these operands together")
        })
    }

    /// Reads the rest of the statement as the operands of `row`, whose mnemonic has no choice in it.
    pub(crate) fn operands_of(&mut self, row: &Row) -> Parsed<SmallVec<[Operand; 4]>> {
        self.operands(row, 1, &[])
    }

    fn operands(&mut self, row: &Row, skipped: usize, chosen: &[(usize, i64)]) -> Parsed<SmallVec<[Operand; 4]>> {
        let shape = row.shape();
        let mut operands: SmallVec<[_; 4]> = smallvec![None; shape.operands.len()];
        chosen.iter().for_each(|&(index, value)| operands[index] = Some(Operand::Imm(value)));
        for (position, &element) in shape.syntax.iter().enumerate().skip(skipped) {
            let next = shape.syntax.get(position + 1);
            match element {
                Element::Gap => {}
                Element::Text(text) => self.literal_text(text, next.is_some())?,
                Element::Operand(index) => {
                    let start = self.position();
                    let is_offset = matches!(next, Some(Element::Text(text)) if text.starts_with('('));
                    let operand =
                        if is_offset && self.is_at_base() { 0.into() } else { self.operand(shape.operands[index])? };
                    if is_offset && self.rest().starts_with('0') {
                        return Err(Mistake::expected(self.position(), "`(`"));
                    }
                    if *operands[index].get_or_insert(operand) != operand {
                        return Err(Mistake::expected(start, "the same operand as before"));
                    }
                }
            }
        }
        self.end()?;
        Ok(operands.into_iter().map(|operand| operand.expect("the syntax names every operand")).collect())
    }

    /// Whether `(register)` comes next, with no offset before it.
    fn is_at_base(&mut self) -> bool {
        let inside = self.rest().strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let table = self.out.machine().table();
        inside.is_some_and(|(name, _)| table.register(&self.register_meant(name.trim_ascii())).is_some())
    }

    /// Reads the text between operands. Spaces and `#` are optional, and a register may go by another of its names.
    fn literal_text(&mut self, text: &'static str, operand_follows: bool) -> Parsed<()> {
        let mut rest = text.trim_ascii_start();
        while !rest.is_empty() {
            let word = prefix(rest, is_word_byte);
            let (token, after) = rest.split_at(word.len().max(1));
            let start = self.position();
            let found = match token {
                "#" => {
                    self.eat("#");
                    true
                }
                // A base without an offset may still be written with a zero.
                "(" => self.eat("(") || self.eat("0") && self.eat("("),
                _ if word.is_empty() => self.eat(token),
                _ if after.is_empty() && operand_follows => {
                    let is_prefix = self.rest().get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
                    self.at += if is_prefix { word.len() } else { 0 };
                    is_prefix
                }
                _ => {
                    let (written, table) = (self.word(), self.out.machine().table());
                    let meant = self.register_meant(written);
                    if table.is_same_register(&meant, word) {
                        self.is_register_case(&meant)
                    } else {
                        written.eq_ignore_ascii_case(word)
                    }
                }
            };
            if !found {
                return Err(Mistake { at: start, complaint: Complaint::ExpectedText(token) });
            }
            rest = after.trim_ascii_start();
        }
        Ok(())
    }

    /// Reads one operand that `kind` takes.
    pub(crate) fn operand(&mut self, kind: &'static OperandKind) -> Parsed<Operand> {
        let start = self.position();
        self.fixups = kind.fixups;
        let parsed = match kind.class {
            OperandClass::Reg(_, view) => self.register(view).map(Operand::Reg),
            _ if kind.only_symbolic && self.is_at_literal_number() => Err(Mistake::expected(start, "")),
            OperandClass::Imm(field) | OperandClass::Target(field) => self.value().map(|operand| match operand {
                Operand::Imm(number) if !self.out.machine().is_64() => Operand::Imm(field.in_32_bits(number)),
                _ => operand,
            }),
            OperandClass::Choice(words) => self.choice(words).map(Operand::Imm).ok_or(Mistake::expected(start, "")),
            OperandClass::Custom(codec) => codec.parse(self),
        };
        self.fixups = &[];
        let parsed = parsed.map(|operand| match operand {
            Operand::Imm(number) if kind.only_symbolic => self.reference(Default::default(), number.into()).into(),
            _ => operand,
        });
        match parsed {
            Ok(operand) if kind.encode(operand, self.features()).is_some() => Ok(operand),
            Err(mistake) if mistake.at > start || matches!(mistake.complaint, Complaint::Other(_)) => Err(mistake),
            _ => Err(Mistake { at: start, complaint: Complaint::ExpectedOperand(kind) }),
        }
    }

    /// Reads the longest of `words` that comes next.
    pub(crate) fn choice(&mut self, words: &[(&str, i64)]) -> Option<i64> {
        let start = self.at;
        let found = words.iter().filter_map(|&(word, value)| {
            self.rewind(start);
            word.split_ascii_whitespace().all(|token| self.eat(token)).then_some((self.at, value))
        });
        let (end, value) = found.min_by_key(|found| std::cmp::Reverse(found.0)).unzip();
        self.rewind(end.unwrap_or(start));
        value
    }
}

/// What the attempts that got furthest have to say, together.
fn furthest(mistakes: &[Mistake], features: Features) -> Option<Mistake> {
    let at = mistakes.iter().map(|mistake| mistake.at).max()?;
    let mut expectations = Vec::new();
    for mistake in mistakes.iter().filter(|mistake| mistake.at == at) {
        match mistake.expectation(features) {
            Ok(expected) if !expectations.contains(&expected) => expectations.push(expected),
            Ok(_) => {}
            Err(message) => return Some(Mistake::new(at, message)),
        }
    }
    Some(Mistake::new(at, format!("expected {}", expectations.join(", or "))))
}
