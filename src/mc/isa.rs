//! What an instruction set supplies to the machine-code layer.

use object::elf::{self, RelocationType};

use super::{
    Additions, Builder, Dwarf, ElfFile, Features, Forms, Inst, Line, Modifier, Parsed, Parser, PhysReg, Printer, Table,
};
use crate::support::diagnostic::{Diagnostic, suggestion};

/// The facts about an instruction set that need no code.
pub(crate) struct Description {
    /// What LLVM calls its back end, in lower case, as in a test's `REQUIRES: NAME-registered-target`.
    pub(crate) llvm_name: &'static str,
    /// The first words of its triples, each with the features that it sets.
    pub(crate) architectures: &'static [(&'static str, Features)],
    /// The names that `-mcpu` takes besides `generic`, each with a list such as `+m,+c`.
    pub(crate) cpus: &'static [(&'static str, &'static str)],
    pub(crate) dialect: Dialect,
    /// `None` for an instruction set that has only text.
    pub(crate) elf: Option<&'static Elf>,
    /// What follows `elf32-` or `elf64-` at the top of a listing.
    pub(crate) format_name: &'static str,
}

pub(crate) trait Isa: Sync {
    fn description(&self) -> &'static Description;

    /// Its table, aliases and pairs. They are apart from the description so that they can be made on first use.
    fn forms(&self) -> &'static Forms;

    /// The features with which a file is assembled for the ABI called `abi`. The error says what does not go together.
    fn for_abi(&self, features: Features, abi: Option<&str>) -> Result<Features, String> {
        abi.map_or(Ok(features), |_| Err("this target's objects do not depend on `-target-abi`".into()))
    }

    /// The name of the ABI that these features stand for, if there is more than one.
    fn abi_name(&self, _features: Features) -> String {
        String::new()
    }

    /// What a file says of its machine that [`Self::listed_features`] leaves open, such as its ABI.
    fn features_of_file(&self, _file: &ElfFile) -> Features {
        Features::NONE
    }

    /// Writes what every compiled file starts with, such as its build attributes.
    fn preamble(&self, _out: &mut Builder) {}

    /// The directives that take an assembler from one set of features to another.
    fn feature_directives(&self, _from: Features, _to: Features) -> Vec<String> {
        Vec::new()
    }

    /// Whether an instruction is replaced by the short side of its pair.
    fn compresses(&self, _features: Features) -> bool {
        true
    }

    /// What replaces a branch whose fixup is `widening`. The last instruction keeps the target, and all of them
    /// together take at most 16 bytes. Only a single instruction is widened again.
    fn widen(&self, _branch: &Inst, _why: Reach, _features: Features) -> Option<Vec<Inst>> {
        None
    }

    /// Whether such a relocation names the section of a local symbol and an offset, as other assemblers make it. A linker
    /// may treat the two differently. The addend must be in the relocation.
    fn relocates_by_section(&self, _kind: RelocationType) -> bool {
        false
    }

    /// Whether every assembler takes a symbol of this name as the target of a call.
    fn is_callable(&self, _name: &str) -> bool {
        true
    }

    /// Whether assemblers read the first word of an operand as a register, even one that no row takes. The word
    /// includes a `(` before it.
    fn is_register(&self, word: &str) -> bool {
        self.forms().table.register(word).is_some()
    }

    /// The size of the shortest instruction, which is also the alignment of code.
    fn code_unit(&self, _features: Features) -> u64 {
        4
    }

    /// Fills `padding`, which is all zeros and ends on an instruction boundary, with instructions that do nothing.
    fn pad(&self, _padding: &mut [u8]) {}

    /// The mnemonic under which a lower-case one is looked up, such as without a width suffix.
    fn mnemonic<'a>(&self, written: &'a str) -> &'a str {
        written
    }

    /// Refuses, with a reason, assembly whose operands are each allowed but not together.
    fn check(&self, _inst: &Inst, _features: Features) -> Result<(), String> {
        Ok(())
    }

    /// Reads and emits an instruction that no row or alias took, such as one that stands for several. It emits nothing
    /// unless it has read to the end of the statement. `None` if it does not know the mnemonic.
    fn pseudo_instruction(&self, _mnemonic: &str, _parser: &mut Parser) -> Option<Parsed<()>> {
        None
    }

    /// Why nothing took an instruction that may belong to an extension with no rows. `is_known` says which mnemonics have any.
    fn excuse(&self, _mnemonic: &str, _features: Features, _is_known: &dyn Fn(&str) -> bool) -> Option<&'static str> {
        None
    }

    /// Reads a directive of its own. `None` leaves it to the shared ones.
    fn directive(&self, _name: &str, _parser: &mut Parser) -> Option<Parsed<()>> {
        None
    }

    /// `None` for an instruction set without call-frame information.
    fn dwarf(&self) -> Option<&'static Dwarf> {
        None
    }

    /// Whether data under this relocation operator makes its symbol a thread-local one.
    fn is_thread_local(&self, _modifier: Modifier) -> bool {
        false
    }

    /// The features with which a file is listed, unless `-mattr` takes them away.
    fn listed_features(&self) -> Features {
        Features::NONE
    }

    /// How many of `bytes`, which start with no instruction, to pass over.
    fn undecodable_size(&self, _bytes: &[u8]) -> usize {
        4
    }

    /// Where an instruction goes, when no operand says so. It may keep the values that it has seen put in registers in
    /// `known`, which starts empty at each symbol.
    fn destination(
        &self,
        _inst: &Inst,
        _address: u64,
        _features: Features,
        _known: &mut Vec<(PhysReg, u64)>,
    ) -> Option<u64> {
        None
    }

    /// Prints one line of a listing, without its end.
    fn list(&self, line: &Line, printer: &mut Printer) {
        line.print(4, printer);
    }

    /// What a listing calls a relocation. The `object` crate has a table for each machine, such as `NAMES_R_ARM`.
    fn relocation_name(&self, _kind: RelocationType) -> Option<&'static str> {
        None
    }
}

impl dyn Isa + '_ {
    #[inline]
    pub(crate) fn dialect(&self) -> &'static Dialect {
        &self.description().dialect
    }

    #[inline]
    pub(crate) fn elf(&self) -> Option<&'static Elf> {
        self.description().elf
    }

    pub(crate) fn llvm_name(&self) -> &'static str {
        self.description().llvm_name
    }
}

/// Why a branch needs a longer form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    TooFar,
    /// Only the linker will know the distance.
    Unknown,
}

/// How an instruction set's assembly text differs from others'.
pub(crate) struct Dialect {
    /// What starts a comment anywhere on a line. `//`, `/* */` and a `#` that starts a line always do.
    pub(crate) comment: &'static str,
    /// What stands between a mnemonic and its operands.
    pub(crate) mnemonic_gap: char,
    /// What precedes a branch distance that is written as a number.
    pub(crate) distance_prefix: &'static str,
    /// What precedes `function` and `progbits`.
    pub(crate) type_prefix: char,
    /// The directives printed for data of 1, 2, 4 and 8 bytes.
    pub(crate) data: [&'static str; 4],
    /// Each relocation operator, with the text before and after its operand: `%hi(` and `)`, `:lo12:` and nothing,
    /// or nothing and `@plt`.
    pub(crate) modifiers: Spellings,
}

pub(crate) type Spellings = &'static [(Modifier, &'static str, &'static str)];

/// How an instruction set's objects differ from others'. All are little-endian.
pub(crate) struct Elf {
    pub(crate) machine: elf::Machine,
    /// The system's ABI and its version.
    pub(crate) os_abi: (elf::OsAbi, u8),
    pub(crate) is_64: fn(Features) -> bool,
    /// `e_flags`, from the features that the file as a whole declares.
    pub(crate) flags: fn(Features) -> u32,
    /// Addends are in the relocations (`RELA`), not in the bytes that those patch (`REL`).
    pub(crate) explicit_addends: bool,
    /// Added to the value of a function's symbol: the Thumb bit.
    pub(crate) function_bit: u64,
    /// The mapping symbol that starts code, as `$d` starts data.
    pub(crate) code_mapping: Option<&'static str>,
    /// The relocation for data of some size in bytes, under an operator, and relative to its own place or not.
    pub(crate) data_relocation: fn(u8, Modifier, bool) -> Option<RelocationType>,
    pub(crate) attributes: Option<AttributeSection>,
    pub(crate) relaxation: Option<LinkerRelaxation>,
}

/// Where build attributes go.
pub(crate) struct AttributeSection {
    pub(crate) directive: &'static str,
    pub(crate) name: &'static str,
    pub(crate) kind: elf::SectionType,
    pub(crate) vendor: &'static str,
}

/// What a linker that shortens code has to be told.
pub(crate) struct LinkerRelaxation {
    pub(crate) enabled_by: Features,
    /// Follows the relocation of an instruction that may shrink.
    pub(crate) marker: RelocationType,
    /// Marks padding, of which the linker keeps what alignment needs.
    pub(crate) padding: RelocationType,
    /// Add one address and subtract another, in data of 1, 2, 4 and 8 bytes.
    pub(crate) differences: [[RelocationType; 2]; 4],
    pub(crate) uleb128_difference: [RelocationType; 2],
    /// Set one address and subtract another, in the 6, 8, 16 and 32 bits of an advance in call-frame information.
    pub(crate) advances: [[RelocationType; 2]; 4],
}

/// An instruction set with its features chosen.
#[derive(Clone, Copy)]
pub(crate) struct Machine {
    pub(crate) isa: &'static dyn Isa,
    pub(crate) features: Features,
    pub(crate) additions: Option<&'static Additions>,
}

impl Machine {
    pub(crate) const fn new(isa: &'static dyn Isa, features: Features) -> Self {
        Self { isa, features, additions: None }
    }

    /// Those of its instruction set, with a table that has the user's rows too.
    #[inline]
    pub(crate) fn forms(self) -> &'static Forms {
        let base = self.isa.forms();
        self.additions.map_or(base, |additions| additions.over_forms(base))
    }

    #[inline]
    pub(crate) fn table(self) -> &'static Table {
        self.forms().table
    }

    pub(crate) fn with_cpu(mut self, cpu: &str) -> Result<Self, Diagnostic> {
        let cpus = self.isa.description().cpus;
        if let Some((_, features)) = cpus.iter().find(|known| known.0 == cpu) {
            self.features.apply(features, self.table().features);
        } else if !matches!(cpu, "" | "generic") {
            let names: Vec<_> = ["generic"].into_iter().chain(cpus.iter().map(|known| known.0)).collect();
            let error = Diagnostic::error(format!("unknown processor `{cpu}`{}", suggestion(cpu, names.clone())));
            return Err(error.help(format!("this target has {}", names.join(", "))));
        }
        Ok(self)
    }

    /// Applies a processor, then lists of features. As in LLVM, an unknown feature is only a warning.
    pub(crate) fn configured(self, cpu: &str, lists: &[String]) -> Result<(Self, Vec<Diagnostic>), Diagnostic> {
        let (mut machine, known) = (self.with_cpu(cpu)?, self.table().features);
        let ignored = lists.iter().flat_map(|list| machine.features.apply(list, known)).map(|item| {
            let nearest = suggestion(item.trim_start_matches(['+', '-']), known.iter().map(|feature| feature.name));
            let message = format!("`{item}` is no feature of this target, and is ignored{nearest}");
            Diagnostic::warning(message)
        });
        let ignored = ignored.collect();
        Ok((machine, ignored))
    }

    pub(crate) fn for_abi(self, abi: Option<&str>) -> Result<Self, Diagnostic> {
        Ok(Self { features: self.isa.for_abi(self.features, abi).map_err(Diagnostic::error)?, ..self })
    }

    /// With every extension that a listing decodes.
    pub(crate) fn with_listed_features(self) -> Self {
        let users = self.additions.map_or(Features::NONE, |_| Features::USERS);
        Self { features: (self.features | self.isa.listed_features() | users).settled(self.table().features), ..self }
    }

    pub(crate) fn address_size(self) -> u8 {
        if self.is_64() { 8 } else { 4 }
    }

    pub(crate) fn is_64(self) -> bool {
        self.isa.elf().is_none_or(|elf| (elf.is_64)(self.features))
    }

    pub(super) fn address_mask(self) -> u64 {
        if self.is_64() { u64::MAX } else { u32::MAX.into() }
    }
}
