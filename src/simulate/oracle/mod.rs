//! Checks the meaning of every row of a table against qemu-user.
//!
//! A trial is one instruction with a value for every register, for the flags, and for a window of memory. The
//! simulator's micro-operations run it first, which shows where the window must be. `harness.c` then runs it under
//! qemu, and the two must end with the same registers, flags, window and program counter.

mod samples;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::process::Command;

use self::samples::Sampler;
use self::trial::{ARENA, CODE_SIZE, Trial, WINDOW_SIZE};
use crate::dag::Type;
use crate::mc::{Machine, Opcode, PhysReg};
use crate::rules::Expr;
use crate::rules::meaning::{Argument, Effect, Meaning};

/// A row with fewer trials than this has not been checked.
const FEWEST_TRIALS: usize = 8;

/// A machine as qemu-user shows it.
pub(crate) struct Guest {
    pub(crate) machine: Machine,
    pub(crate) clang_flags: &'static str,
    pub(crate) qemu: &'static str,
    /// What `harness.c` needs to be told in C.
    pub(crate) prelude: &'static str,
    /// Two bytes, of which any run traps.
    pub(crate) filler: u16,
    /// Each register, with its offset and its size in a signal's context.
    pub(crate) registers: Vec<(PhysReg, usize, usize)>,
    pub(crate) pc_offset: usize,
    /// That of 32 bits which start with N, Z, C and V.
    pub(crate) flags_offset: Option<usize>,
    /// The bit among those that chooses this instruction set. To clear it counts as a trap.
    pub(crate) mode_bit: u32,
    pub(crate) traps_misaligned: bool,
    /// Given a row's name and its bits, an instruction that must run first. It changes no register.
    pub(crate) lead_in: fn(&str, u32) -> Option<u32>,
    /// Given a row's name, whether qemu is known to be wrong when one of its registers has a value.
    pub(crate) errs: fn(&str, u64) -> bool,
    /// The fields that matter, but that chance would seldom give.
    pub(crate) rare_fields: &'static [u64],
}

impl Guest {
    fn word(&self) -> Type {
        if self.machine.is_64() { Type::I64 } else { Type::I32 }
    }

    fn context_size(&self) -> usize {
        let ends = self.registers.iter().map(|&(_, offset, size)| offset + size);
        let others = [self.pc_offset + self.word().bytes() as usize, self.flags_offset.unwrap_or(0) + 4];
        ends.chain(others).fold(0, usize::max).next_multiple_of(8)
    }

    /// Whether a row says what it does, for some operands at least.
    fn has_meaning(&self, opcode: Opcode) -> bool {
        let open = |kind: &&crate::mc::OperandKind| match kind.access() {
            Some(_) => Argument::Register(None),
            None => Argument::Number(Expr::Ask("any", Vec::new())),
        };
        let table = self.machine.table();
        let meaning =
            Meaning::of(table, self.word(), opcode, &Vec::from_iter(table[opcode].operands().iter().map(open)));
        !meaning
            .is_ok_and(|it| it.actions.iter().any(|it| matches!(it.effect, Effect::Unknown) && it.condition.is_none()))
    }

    /// The records of the trials as qemu leaves them, one after another.
    fn run(&self, trials: &[Trial]) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let sizes = [
            ("CONTEXT_SIZE", self.context_size()),
            ("CODE_SIZE", CODE_SIZE),
            ("WINDOW_SIZE", WINDOW_SIZE),
            ("ARENA_SIZE", (ARENA.end - ARENA.start) as usize),
            ("FILLER", self.filler.into()),
        ];
        let sizes = sizes.map(|(name, value)| format!("#define {name} {value}\n")).concat();
        // The data is where no edge value of the stack pointer looks like the stack of the signal handler.
        let script = format!(
            "PHDRS {{ code PT_LOAD; data PT_LOAD; arena PT_LOAD FLAGS(7); }}
             SECTIONS {{ . = 0x10000; .text : {{ *(.text* .rodata* .srodata*) }} :code
                 . = 0x34560000; .data : {{ *(.data* .sdata* .sbss* .bss) }} :data
                 . = {}; .arena : {{ *(.bss.arena) }} :arena }}",
            ARENA.start
        );
        let mut input = trial::mask(self);
        trials.iter().for_each(|trial| input.extend_from_slice(&trial.record));
        let source = [&sizes, self.prelude, "\n", include_str!("harness.c")].concat();
        for (name, contents) in [("harness.c", source.as_bytes()), ("link.ld", script.as_bytes()), ("input", &input)] {
            std::fs::write(folder.path().join(name), contents).unwrap();
        }
        let run = |line: String| {
            let (words, input) = (Vec::from_iter(line.split(' ')), File::open(folder.path().join("input")).unwrap());
            let output =
                Command::new(words[0]).args(&words[1..]).current_dir(&folder).stdin(input).output().expect(&line);
            let (status, errors) = (output.status, String::from_utf8_lossy(&output.stderr));
            let last = trials.get(output.stdout.len() / trials[0].record.len()).map(|trial| trial.text(self));
            assert!(status.success(), "`{line}` ends with {status}, at {last:?}\n{errors}");
            output.stdout
        };
        run(format!(
            "clang-22 {} -O1 -w -ffreestanding -nostdlib -static -fuse-ld=lld -T link.ld harness.c",
            self.clang_flags
        ));
        // A wrong meaning may hide a jump that never ends.
        run(format!("timeout 600 {} a.out", self.qemu))
    }
}

/// The guests share a table. Each of its rows that has a meaning must be checked on every guest that has it, and on at
/// least one, unless it is `excused`, by name and with a reason.
pub(crate) fn check_meanings(guests: &[Guest], excused: &[(&str, &str)]) {
    let (mut checked, mut unchecked, mut differences) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
    let rows = Vec::from_iter(guests[0].machine.table().rows().filter(|&(opcode, _)| guests[0].has_meaning(opcode)));
    for guest in guests {
        let (mut sampler, mut trials) = (Sampler::new(guest), Vec::new());
        for &(opcode, row) in rows.iter().filter(|(_, row)| guest.machine.features.contains(row.needs)) {
            let own = sampler.trials(opcode);
            if own.len() >= FEWEST_TRIALS { &mut checked } else { &mut unchecked }.insert(row.name);
            trials.extend(own);
        }
        let (records, size) = (guest.run(&trials), trials[0].record.len());
        assert_eq!(records.len(), trials.len() * size, "{} stops early", guest.qemu);
        for (trial, record) in trials.iter().zip(records.chunks(size)) {
            if let Some(difference) = trial.difference(guest, record) {
                let name = guest.machine.table()[trial.inst.opcode].name;
                differences
                    .entry((guest.qemu, name))
                    .or_insert_with(|| format!("{name} under {}: {difference}", guest.qemu));
            }
        }
        println!("{} trials under {}", trials.len(), guest.qemu);
    }
    assert!(
        differences.is_empty(),
        "{} rows differ:\n{}",
        differences.len(),
        Vec::from_iter(differences.into_values()).join("\n")
    );
    unchecked.extend(rows.iter().map(|(_, row)| row.name).filter(|name| !checked.contains(name)));
    assert_eq!(
        unchecked,
        excused.iter().map(|excuse| excuse.0).collect(),
        "the rows that were not run are not those excused"
    );
}
