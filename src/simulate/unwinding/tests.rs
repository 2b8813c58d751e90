//! Steps through a program, and at each instruction unwinds the whole stack with gimli's reader. Every frame must have
//! the return address, the stack pointer and the callee-saved registers that its function was entered with.

use std::ops::Range;
use std::process::Command;

use gimli::{BaseAddresses, CfaRule, CieOrFde, EndianSlice, LittleEndian, Register, RegisterRule, UnwindSection};
use object::{Object, ObjectSection, ObjectSymbol};
use rustc_hash::FxHashMap;

use super::memory::STACK_TOP;
use super::processor::Processor;
use super::{Input, Platform, link};
use crate::mc::{Machine, PhysReg};
use crate::pipeline::{self, FileType, Options};
use crate::support::source::Source;
use crate::targets::{self, SIMULATORS};

/// Only AArch64 has a rule for it: on RISC-V the number is that of a float register which no call preserves.
const RA_SIGN_STATE: Register = gimli::AArch64::RA_SIGN_STATE;

struct Row {
    /// From the start of the function.
    offsets: Range<u64>,
    cfa: CfaRule<usize>,
    rules: Vec<(Register, RegisterRule<usize>)>,
    return_address: Register,
    is_signed: bool,
}

type Tables = FxHashMap<String, Vec<Row>>;
type Registers = FxHashMap<Register, u64>;

fn read_tables(program: &[u8]) -> Tables {
    let file = object::File::parse(program).unwrap();
    let address_size = if file.is_64() { 8 } else { 4 };
    if let Some(section) = file.section_by_name(".debug_frame") {
        let mut frames = gimli::DebugFrame::new(section.data().unwrap(), LittleEndian);
        frames.set_address_size(address_size);
        frames.set_vendor(gimli::Vendor::AArch64);
        return rows(&file, &frames, &BaseAddresses::default());
    }
    let section = file.section_by_name(".eh_frame").unwrap();
    let mut frames = gimli::EhFrame::new(section.data().unwrap(), LittleEndian);
    frames.set_address_size(address_size);
    frames.set_vendor(gimli::Vendor::AArch64);
    rows(&file, &frames, &BaseAddresses::default().set_eh_frame(section.address()))
}

fn rows<'a, Frames: UnwindSection<EndianSlice<'a, LittleEndian>>>(
    file: &object::File,
    frames: &Frames,
    bases: &BaseAddresses,
) -> Tables {
    let (mut tables, mut entries, mut context) =
        (Tables::default(), frames.entries(bases), gimli::UnwindContext::new());
    while let Some(entry) = entries.next().unwrap() {
        let CieOrFde::Fde(entry) = entry else { continue };
        let entry = entry.parse(Frames::cie_from_offset).unwrap();
        let start = entry.initial_address();
        let mut functions = file.symbols().filter(|symbol| symbol.kind() == object::SymbolKind::Text);
        let name = functions.find(|symbol| symbol.address() & !1 == start).unwrap().name().unwrap();
        let mut table = entry.rows(frames, bases, &mut context).unwrap();
        while let Some(row) = table.next_row().unwrap() {
            tables.entry(name.into()).or_default().push(Row {
                offsets: row.start_address() - start..row.end_address() - start,
                cfa: row.cfa().clone(),
                rules: row.registers().filter(|rule| rule.0 != RA_SIGN_STATE).cloned().collect(),
                is_signed: row.registers().any(|rule| *rule == (RA_SIGN_STATE, RegisterRule::Constant(1))),
                return_address: entry.cie().return_address_register(),
            });
        }
    }
    tables
}

struct Checker {
    tables: Tables,
    stack_pointer: Register,
    link: Register,
    /// The stack pointer and the callee-saved registers.
    compared: Vec<Register>,
    /// Each register, with the bytes of it that are compared.
    all: Vec<(Register, PhysReg, u32)>,
    /// What each active function was entered with. Outlined code is not listed.
    entries: Vec<Registers>,
    /// The stack pointers with which return addresses are now signed. The simulator itself passes over those hints.
    signed: Vec<u64>,
    checked: usize,
}

fn is_outlined(name: &str) -> bool {
    name.starts_with("OUTLINED_FUNCTION")
}

impl Checker {
    fn watch(&mut self, processor: &mut Processor, pc: u64) {
        let low = |value: u64, bytes: u32| value & u64::MAX >> (64 - 8 * bytes);
        let now: Registers =
            self.all.iter().map(|&(it, reg, bytes)| (it, low(processor.register(reg), bytes))).collect();
        let function = processor.image.function_at(pc).filter(|function| self.tables.contains_key(function.1));
        let function = function.map(|(start, name)| (start, name.to_owned()));
        let top = self.entries.last().map(|entry| (entry[&self.link] & !1, entry[&self.stack_pointer]));
        match &function {
            _ if top == Some((pc, now[&self.stack_pointer])) => _ = self.entries.pop(),
            Some((_, name)) if is_outlined(name) => {}
            Some((start, _)) if *start == pc && top != Some((now[&self.link] & !1, now[&self.stack_pointer])) => {
                self.entries.push(now.clone());
            }
            _ => {}
        }
        if let Some((start, name)) = function {
            self.checked += 1;
            let place = format!("at {name}+{:#x}, `{}`: ", pc - start, processor.text(pc).unwrap_or_default());
            let stack_pointer = now[&self.stack_pointer];
            self.unwind_all(processor, pc, now).unwrap_or_else(|why| panic!("{place}{why}"));
            match processor.text(pc).as_deref() {
                Some("hint #25" | "paciasp") => self.signed.push(stack_pointer),
                Some("hint #29" | "autiasp") => assert_eq!(self.signed.pop(), Some(stack_pointer)),
                _ => {}
            }
        }
    }

    fn unwind_all(&self, processor: &mut Processor, mut lookup: u64, mut registers: Registers) -> Result<(), String> {
        // Nothing below the stack pointer can be read.
        processor.image.memory.stack_pointer = registers[&self.stack_pointer];
        for (depth, entry) in self.entries.iter().rev().enumerate() {
            let is_in_outlined = is_outlined(processor.image.function_at(lookup).unwrap().1);
            let mut pc = self.unwind(processor, lookup, &mut registers)?;
            if is_in_outlined
                && (pc, registers[&self.stack_pointer]) != (entry[&self.link] & !1, entry[&self.stack_pointer])
            {
                pc = self.unwind(processor, pc - 1, &mut registers)?;
            }
            if pc != entry[&self.link] & !1 {
                return Err(format!("frame {depth} returns to {pc:#x}"));
            }
            if let Some(wrong) = self.compared.iter().find(|reg| registers.get(reg) != entry.get(reg)) {
                return Err(format!("frame {depth} has {:x?} in {wrong:?}", registers.get(wrong)));
            }
            lookup = pc - 1;
        }
        Ok(())
    }

    /// Turns `registers` into the caller's, and gives the return address.
    fn unwind(&self, processor: &mut Processor, pc: u64, registers: &mut Registers) -> Result<u64, String> {
        let (start, name) = processor.image.function_at(pc).ok_or("the return address is wild")?;
        let row = self.tables.get(name).and_then(|rows| rows.iter().find(|row| row.offsets.contains(&(pc - start))));
        let row = row.ok_or("there is no row")?;
        let CfaRule::RegisterAndOffset { register, offset } = row.cfa else { panic!("the CFA is an expression") };
        let cfa = registers.get(&register).ok_or("the CFA is lost")?.wrapping_add_signed(offset);
        // Called outlined code may have its CFA where its user signed, but has a return address of its own.
        let returns_for_user = self.entries.last().is_some_and(|entry| entry[&self.stack_pointer] == cfa);
        if row.is_signed != self.signed.contains(&cfa) && (!is_outlined(name) || row.is_signed || returns_for_user) {
            return Err(format!("`{name}` is wrong about its signature"));
        }
        let (old, memory) = (registers.clone(), &mut processor.image.memory);
        for (reg, rule) in &row.rules {
            let bytes = self.all.iter().find(|it| it.0 == *reg).unwrap().2;
            let value = match *rule {
                RegisterRule::Offset(offset) => {
                    memory.read_number(cfa.wrapping_add_signed(offset), bytes).ok().map(|it| it as u64)
                }
                RegisterRule::Register(holder) => old.get(&holder).copied(),
                _ => None,
            };
            registers.remove(reg);
            registers.extend(value.map(|value| (*reg, value)));
        }
        registers.insert(self.stack_pointer, cfa);
        Ok(registers.get(&row.return_address).ok_or("the return address is lost")? & !1)
    }
}

fn output(line: &str, folder: &std::path::Path) -> Vec<u8> {
    let mut words = line.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn check(triple: &str, flags: &str) {
    println!("{triple} {flags}");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.c"), include_str!("../../../tests/programs/frames.c")).unwrap();
    let ir =
        output(&format!("clang-22 --target={triple} {flags} -ffreestanding -S -emit-llvm a.c -o -"), folder.path());
    let source = Source::new("a.ll", String::from_utf8(ir).unwrap());
    let compiled = pipeline::compile(&source, &Options { filetype: FileType::Obj, ..Options::default() }).unwrap();
    std::fs::write(folder.path().join("a.o"), &compiled.contents).unwrap();
    // The simulator's linker neither relaxes nor keeps the tables.
    output("ld.lld-22 --no-relax --unresolved-symbols=ignore-all -e main a.o -o a", folder.path());
    let tables = read_tables(&std::fs::read(folder.path().join("a")).unwrap());

    let machine = Machine { features: compiled.features, ..targets::machine(triple).unwrap() };
    let simulator = *SIMULATORS.iter().find(|it| it.backend.isa.llvm_name() == machine.isa.llvm_name()).unwrap();
    let target = simulator.backend.for_machine(machine).unwrap();
    let platform = Platform { simulator, machine, target: &*target, long_form_bits: &|_| None };
    let image = link::link(platform, &[Input { name: "a.o".into(), bytes: compiled.contents }]).unwrap();
    let main = image.labels.iter().find(|label| label.1 == "main").unwrap().0;
    let mut processor = Processor::new(platform, image, 1 << 20);

    let dwarf = machine.isa.dwarf().unwrap();
    let number = |reg| dwarf.number(reg).unwrap();
    let preserved: Vec<_> = target.callee_saved().iter().filter(|&reg| reg != target.link_register()).collect();
    let registers = (0..128).map(PhysReg).filter_map(|reg| Some((dwarf.number(reg)?, reg)));
    let bytes = |number: Register| if number.0 < 32 { platform.word().bytes() } else { 4 };
    let mut checker = Checker {
        tables,
        stack_pointer: number(dwarf.stack_pointer),
        link: number(dwarf.return_address),
        compared: [dwarf.stack_pointer].iter().chain(&preserved).map(|&reg| number(reg)).collect(),
        all: registers.map(|(number, reg)| (number, reg, bytes(number))).collect(),
        entries: Vec::new(),
        signed: Vec::new(),
        checked: 0,
    };
    preserved.iter().for_each(|&reg| processor.set_register(reg, 0x5eed_0000 + u128::from(reg.0)));
    processor.set_register(dwarf.stack_pointer, STACK_TOP.into());
    assert!(processor.call_watched(main, |processor, pc| checker.watch(processor, pc)).is_ok());
    assert_eq!(checker.entries.len(), 1);
    assert!(checker.checked > 1500 && checker.signed.is_empty());
    assert_eq!(checker.tables.values().flatten().any(|row| row.is_signed), flags.contains("-mbranch-protection"));
    assert_eq!(checker.tables.keys().any(|name| is_outlined(name)), flags.contains("-Oz"));
}

fn check_levels(triple: &str, flags: &str) {
    for level in ["-O0", "-O2", "-Oz", "-Oz -fno-omit-frame-pointer"] {
        check(triple, &format!("-fomit-frame-pointer {flags} {level}"));
    }
}

#[test]
fn riscv32_unwinds_at_every_instruction() {
    check_levels("riscv32", "-march=rv32imc -g");
    check_levels("riscv32", "-march=rv32imfc -mabi=ilp32f -msave-restore -funwind-tables");
    check("riscv32", "-march=rv32ec -mabi=ilp32e -msave-restore -funwind-tables -Os");
}

#[test]
fn riscv64_unwinds_at_every_instruction() {
    check_levels("riscv64", "-march=rv64imfd -mabi=lp64d -funwind-tables");
    check_levels("riscv64", "-march=rv64im_zcmp -mabi=lp64 -funwind-tables");
}

#[test]
fn thumb1_unwinds_at_every_instruction() {
    check_levels("thumbv6m-none-eabi", "-g");
    check("thumbv6m-none-eabi", "-g -O2 -fno-omit-frame-pointer -mframe-chain=aapcs");
}

#[test]
fn aarch64_unwinds_at_every_instruction() {
    check_levels("aarch64", "-funwind-tables");
}

#[test]
fn hardened_frames_unwind_at_every_instruction() {
    let hardening = "-fstack-protector-strong -Xclang -fstack-clash-protection";
    check_levels("aarch64", &format!("-funwind-tables -mbranch-protection=standard {hardening}"));
    check("aarch64", "-g -Oz -fomit-frame-pointer -mbranch-protection=pac-ret+leaf");
    check_levels("riscv64", &format!("-march=rv64imc -mabi=lp64 -funwind-tables {hardening}"));
    check("riscv32", &format!("-march=rv32im_zcmp -g -O2 -fomit-frame-pointer -mstack-probe-size=256 {hardening}"));
    check("riscv32", &format!("-march=rv32imc -g -Oz -fomit-frame-pointer -msave-restore {hardening}"));
    check_levels("thumbv6m-none-eabi", &format!("-g {hardening}"));
}
