//! The RISC-V instruction set: rows, registers, aliases, compression and ELF details.

mod abi;
mod aliases;
mod csr;
mod directives;
mod elf;
pub(crate) mod feature;
mod fixup;
mod insn;
mod listing;
pub(crate) mod modifier;
pub(crate) mod op;
mod operands;
mod pairs;
pub(crate) mod reg;
mod rounding;
mod sequences;
mod stack_list;
#[cfg(test)]
mod tests;

pub(crate) use abi::Abi;
use feature::{EXACT, LONG_BRANCHES, NO_COMPRESS, RV32, RV64, ZCA, ZCF, ZCMP};
use object::elf::{NAMES_R_RISCV, RelocationType};
pub(crate) use operands::{ANY, DOUBLE, OPERANDS, SINGLE};
use operands::{DOUBLES, SINGLES};
pub(crate) use sequences::relative;
pub(crate) use stack_list::StackList;

use crate::mc::{
    Attribute, Builder, Description, Dialect, Dwarf, ElfFile, Features, Forms, Inst, Isa, Modifier, Opcode, Operand,
    Parsed, Parser, PhysReg, Reach, Table,
};

pub(crate) static TABLE: Table = Table::new(&op::ROWS, &[&reg::NAMES, &reg::FLOAT_NAMES], feature::FEATURES)
    .with_meanings(&op::DEFINITIONS, Some(reg::ZERO), None);
pub(super) static FORMS: Forms = Forms::new(&TABLE, &aliases::ALIASES, &pairs::PAIRS);

static DESCRIPTION: Description = Description {
    llvm_name: "riscv",
    architectures: &[("riscv32", RV32), ("riscv64", RV64)],
    cpus: &[
        ("generic-rv32", ""),
        ("generic-rv64", ""),
        ("rocket-rv32", "+zicsr,+zifencei"),
        ("rocket-rv64", "+zicsr,+zifencei"),
        ("sifive-e20", "+m,+c,+zicsr,+zifencei"),
        ("sifive-e21", "+m,+a,+c,+zicsr,+zifencei"),
        ("sifive-e24", "+m,+a,+f,+c,+zifencei"),
        ("sifive-e31", "+m,+a,+c,+zicsr,+zifencei"),
        ("sifive-e34", "+m,+a,+f,+c,+zifencei"),
        ("sifive-e76", "+m,+a,+f,+c,+zifencei"),
        ("sifive-s21", "+m,+a,+c,+zicsr,+zifencei"),
        ("sifive-s51", "+m,+a,+c,+zicsr,+zifencei"),
        ("sifive-s54", "+m,+a,+d,+c,+zifencei"),
        ("sifive-s76", "+m,+a,+d,+c,+zifencei"),
        ("sifive-u54", "+m,+a,+d,+c,+zifencei"),
        ("sifive-u74", "+m,+a,+d,+c,+zifencei"),
        ("rp2350-hazard3", "+m,+a,+c,+zicsr,+zifencei,+zba,+zbb,+zbs,+zbkb,+zcb,+zcmp"),
    ],
    dialect: Dialect {
        comment: "#",
        mnemonic_gap: '\t',
        distance_prefix: "",
        type_prefix: '@',
        data: [".byte", ".half", ".word", ".quad"],
        modifiers: modifier::SPELLINGS,
    },
    elf: Some(&elf::ELF),
    format_name: "littleriscv",
};

pub(crate) struct InstructionSet;

/// The conditional branch that is taken exactly when `branch` is not.
pub(crate) fn opposite(branch: Opcode) -> Option<Opcode> {
    let opposites = [[op::BEQ, op::BNE], [op::BLT, op::BGE], [op::BLTU, op::BGEU]];
    opposites.into_iter().find(|both| both.contains(&branch)).map(|both| both[usize::from(both[0] == branch)])
}

impl Isa for InstructionSet {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn forms(&self) -> &'static Forms {
        &FORMS
    }

    /// llvm-mc takes no quotes after `call` and `tail`.
    fn is_callable(&self, name: &str) -> bool {
        crate::mc::Printer::is_plain(name)
    }

    fn is_register(&self, word: &str) -> bool {
        reg::is_name(word)
    }

    fn check(&self, inst: &Inst, features: Features) -> Result<(), String> {
        let fault = match (inst.opcode, &inst.operands[..]) {
            (op::ADD_TPREL, &[_, _, source, _]) if source != reg::TP.into() => {
                "with `%tprel_add`, the second source must be tp"
            }
            (op::CM_MVSA01, [first, second]) if first == second => "the two registers must differ",
            (op::CM_PUSH | op::CM_POP | op::CM_POPRET | op::CM_POPRETZ, &[Operand::Imm(list)])
                if !StackList::from_number(list).is_some_and(|list| list.exists(features)) =>
            {
                "with +e, a list ends at s1"
            }
            _ => return Ok(()),
        };
        Err(fault.into())
    }

    fn for_abi(&self, features: Features, abi: Option<&str>) -> Result<Features, String> {
        Abi::choose(features, abi)
    }

    fn abi_name(&self, features: Features) -> String {
        Abi::of(features).name(features)
    }

    fn features_of_file(&self, file: &ElfFile) -> Features {
        elf::features_of(file)
    }

    fn preamble(&self, out: &mut Builder) {
        let features = out.machine().features;
        out.attribute(elf::STACK_ALIGN_TAG, Attribute::Number(Abi::of(features).stack_align(features).into()));
        out.attribute(elf::ARCH_TAG, Attribute::Text(feature::architecture(features)));
    }

    fn feature_directives(&self, from: Features, to: Features) -> Vec<String> {
        feature::directives(from, to)
    }

    fn compresses(&self, features: Features) -> bool {
        features.contains(ZCA) && !features.contains(EXACT) && !features.contains(NO_COMPRESS)
    }

    fn widen(&self, branch: &Inst, why: Reach, features: Features) -> Option<Vec<Inst>> {
        if features.contains(EXACT) {
            return None;
        }
        if let Some(full) = FORMS.expand(branch.opcode, &branch.operands, features) {
            return Some(vec![full]);
        }
        if why == Reach::Unknown && !features.contains(LONG_BRANCHES) {
            return None;
        }
        let (inverse, &[left, right, target]) = (opposite(branch.opcode)?, &branch.operands[..]) else { return None };
        let short =
            FORMS.compress(inverse, &[left, right, Operand::Imm(6)], features).filter(|_| self.compresses(features));
        let skip = short.unwrap_or_else(|| Inst::new(inverse, &[left, right, Operand::Imm(8)]));
        Some(vec![skip, Inst::new(op::JAL, &[reg::ZERO.into(), target])])
    }

    fn code_unit(&self, features: Features) -> u64 {
        if features.contains(ZCA) { 2 } else { 4 }
    }

    fn pad(&self, padding: &mut [u8]) {
        let (short, full) = padding.as_rchunks_mut();
        short.copy_from_slice(&[0x01, 0x00][..short.len()]);
        full.fill([0x13, 0x00, 0x00, 0x00]);
    }

    fn pseudo_instruction(&self, mnemonic: &str, parser: &mut Parser) -> Option<Parsed<()>> {
        sequences::parse(mnemonic, parser)
    }

    fn directive(&self, name: &str, parser: &mut Parser) -> Option<Parsed<()>> {
        directives::parse(name, parser)
    }

    fn dwarf(&self) -> Option<&'static Dwarf> {
        Some(&elf::DWARF)
    }

    fn is_thread_local(&self, modifier: Modifier) -> bool {
        modifier == modifier::DTPREL
    }

    fn relocation_name(&self, kind: RelocationType) -> Option<&'static str> {
        NAMES_R_RISCV.name(kind)
    }

    fn listed_features(&self) -> Features {
        // Zcmp has the bits of Zcd, and on RV32 Zcf follows from the rest.
        Abi::Soft.chosen_in(feature::all_extensions() - ZCMP - ZCF)
    }

    fn undecodable_size(&self, bytes: &[u8]) -> usize {
        listing::size(bytes[0])
    }

    fn destination(
        &self,
        inst: &Inst,
        address: u64,
        features: Features,
        known: &mut Vec<(PhysReg, u64)>,
    ) -> Option<u64> {
        listing::destination(inst, address, features, known)
    }
}
