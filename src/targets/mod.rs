//! The targets. Nothing outside this folder names one.

mod aarch64;
mod common;
mod gfx11;
mod riscv;
mod thumb1;
mod xstg;

use std::sync::Arc;

use crate::hooks::{Backend, Simulator};
use crate::ir::verdicts::Verdicts;
use crate::mc::{ElfFile, Isa, Machine};
use crate::rules::declare;
use crate::support::diagnostic::{Diagnostic, suggestion};
use crate::support::source::Source;

#[rustfmt::skip]
pub(crate) static INSTRUCTION_SETS: &[&dyn Isa] = &[
    &riscv::isa::InstructionSet,
    &thumb1::isa::InstructionSet,
    &aarch64::isa::InstructionSet,
    &xstg::isa::InstructionSet,
    &gfx11::InstructionSet,
];

fn architectures() -> impl Iterator<Item = (&'static str, Machine)> {
    let named = |&isa: &&'static dyn Isa| {
        isa.description().architectures.iter().map(move |&(name, features)| (name, Machine::new(isa, features)))
    };
    INSTRUCTION_SETS.iter().flat_map(named)
}

/// What the code of a file called `name` is decoded as: `triple` or the file's own architecture, with every extension.
pub(crate) fn machine_to_list(
    name: &str,
    file: &ElfFile,
    triple: Option<&str>,
    rules: &[Arc<Source>],
) -> Result<Machine, Diagnostic> {
    let is_own =
        |own: &Machine| own.is_64() == file.is_64 && own.isa.elf().is_some_and(|elf| elf.machine == file.machine);
    let unknown =
        || Diagnostic::error(format!("`{name}` is for ELF machine {}, which is not supported", file.machine.0));
    let own = || architectures().map(|entry| entry.1).find(is_own).ok_or_else(unknown);
    let listed = declare(triple.map_or_else(own, machine)?, rules)?.with_listed_features();
    Ok(Machine { features: listed.features | listed.isa.features_of_file(file), ..listed })
}

/// The instruction sets that have a code generator.
#[rustfmt::skip]
pub(crate) static BACKENDS: &[&Backend] = &[
    &riscv::BACKEND,
    &thumb1::BACKEND,
    &aarch64::BACKEND,
    &xstg::BACKEND,
];

pub(crate) fn backend(machine: Machine) -> Result<&'static Backend, Diagnostic> {
    let name = machine.isa.llvm_name();
    let backend = BACKENDS.iter().copied().find(|backend| backend.isa.llvm_name() == name);
    backend.ok_or_else(|| Diagnostic::error(format!("{name} has an assembler but no code generator")))
}

/// What `backend` does about each attribute, module flag, feature and so on.
pub(crate) fn verdicts(backend: &Backend) -> Verdicts {
    Verdicts::new(backend.rows, |subject, name| BACKENDS.iter().find_map(|backend| (backend.rows)(subject, name)))
}

/// The back ends whose code `seldag run` can run.
#[rustfmt::skip]
pub(crate) static SIMULATORS: &[&Simulator] = &[
    &riscv::simulation::SIMULATOR,
    &thumb1::simulation::SIMULATOR,
    &aarch64::simulation::SIMULATOR,
    &Simulator::plain(&xstg::BACKEND),
];

/// Each code generator at each of its word sizes, without optional features.
pub(crate) fn every_machine() -> Vec<(&'static Backend, Machine)> {
    let variants = |&backend: &&'static Backend| {
        let mut all: Vec<_> =
            backend.isa.description().architectures.iter().map(|it| Machine::new(backend.isa, it.1)).collect();
        all.dedup_by_key(|machine| machine.is_64());
        all.into_iter().map(move |machine| (backend, machine))
    };
    BACKENDS.iter().flat_map(variants).collect()
}

/// The instruction set that the first word of `triple` names, without optional features.
pub(crate) fn machine(triple: &str) -> Result<Machine, Diagnostic> {
    let wanted = triple.split('-').next().unwrap_or_default();
    architectures().find(|entry| entry.0 == wanted).map(|entry| entry.1).ok_or_else(|| {
        let is_older_arm = |family| wanted.strip_prefix(family).is_some_and(|rest| !rest.starts_with(['6', '4']));
        if ["arm", "thumb"].into_iter().any(is_older_arm) {
            return Diagnostic::error(format!(
                "`{wanted}` is not supported: of 32-bit Arm, only little-endian Cortex-M is"
            ))
            .help(
                "name one with thumbv6m, thumbv7m, thumbv7em, thumbv8m.base or thumbv8m.main, or with clang's -mcpu",
            );
        }
        let names: Vec<_> = architectures().map(|entry| entry.0).collect();
        Diagnostic::error(format!("unknown architecture `{wanted}`{}", suggestion(wanted, names.clone())))
            .help(format!("a triple starts with one of {}", names.join(", ")))
    })
}

/// Whether an architecture that [`machine`] refuses is one of LLVM's, and so no misspelling.
pub(crate) fn is_foreign(architecture: &str) -> bool {
    const FAMILIES: &str = "x86 amd64 mips ppc powerpc sparc s390 systemz wasm hexagon bpf loongarch nvptx spir";
    const OTHERS: &str = "i386 i486 i586 i686 aarch64_be aarch64_32 riscv32be riscv64be arc avr csky dxil lanai m68k \
                          msp430 r600 ve xcore xtensa";
    const ARM: &str = r"^((arm|thumb)(eb)?(v[4-9](\.\d)?([aklrst]|te|t2|ve|kz|hl)?)?(eb)?|arm64(e|ec|_32))$";
    regex::Regex::new(ARM).unwrap().is_match(architecture)
        || FAMILIES.split(' ').any(|family| architecture.starts_with(family))
        || OTHERS.split(' ').any(|it| it == architecture)
}

#[cfg(test)]
mod tests {
    use crate::dag::Type;
    use crate::mc::{Operand, OperandClass};
    use crate::rules::Expr;
    use crate::rules::meaning::{Argument, Meaning};

    #[test]
    fn every_meaning_is_well_typed() {
        let mut random = fastrand::Rng::with_seed(1);
        for backend in super::BACKENDS {
            for &(_, base) in backend.isa.description().architectures {
                let target =
                    backend.for_machine(crate::mc::Machine::new(backend.isa, base).with_listed_features()).unwrap();
                let (table, features, word): (_, _, Type) =
                    (target.instructions(), target.features(), target.legality().word);
                for (opcode, row) in table.rows().filter(|(_, row)| features.contains(row.needs)) {
                    for _ in 0..20 {
                        let argument = |kind: &&crate::mc::OperandKind| {
                            let mut fields =
                                std::iter::repeat_with(|| random.u64(..1 << kind.stored_bits().end.min(63)))
                                    .take(10_000);
                            match fields.find_map(|field| kind.decode(field, features)) {
                                Some(Operand::Reg(reg)) => Argument::Register(Some(reg)),
                                Some(Operand::Imm(value)) => Argument::Number(Expr::Int(value.into())),
                                _ if matches!(kind.class, OperandClass::Reg(..)) => Argument::Register(None),
                                _ => Argument::Number(Expr::Int(0)),
                            }
                        };
                        let arguments: Vec<_> = row.operands().iter().map(argument).collect();
                        Meaning::of(table, word, opcode, &arguments).unwrap_or_else(|error| panic!("{error}"));
                    }
                }
            }
        }
    }

    #[test]
    fn every_instruction_set_reads_what_it_prints() {
        let mut seen = Vec::new();
        for machine in super::architectures().map(|entry| entry.1.with_listed_features()) {
            let identity = (std::ptr::from_ref(machine.table()), machine.features);
            if !seen.contains(&identity) {
                crate::mc::round_trip::check_alone(machine);
                seen.push(identity);
            }
        }
    }
}
