//! What the simulator needs to link and run RISC-V code.

use object::elf::*;

use super::isa::Abi;
use super::isa::feature::RV64;
use super::isa::reg::TP;
use crate::hooks::Field::{Data, Like, Nothing, Wrapping};
use crate::hooks::Origin::{Place, ThreadPointer};
use crate::hooks::Referent::{AddressEntry, ModuleEntry, OffsetEntry, Partner};
use crate::hooks::{Relocation, Simulator, Update};
use crate::mc::Features;

pub(in crate::targets) static SIMULATOR: Simulator = Simulator {
    abi_flags: EF_RISCV_FLOAT_ABI | EF_RISCV_RVE.0 | EF_RISCV_RV64ILP32.0,
    thread_pointer: Some(TP),
    module_offset_bias: Some(0x800),
    relocations: RELOCATIONS,
    runtime,
    ..Simulator::plain(&super::BACKEND)
};

const RELOCATIONS: &[Relocation] = &[
    Relocation::new(R_RISCV_CALL, Like(R_RISCV_CALL_PLT)),
    Relocation::new(R_RISCV_PCREL_HI20, Like(R_RISCV_HI20)).from(Place),
    Relocation::new(R_RISCV_GOT_HI20, Like(R_RISCV_HI20)).of(AddressEntry).from(Place),
    Relocation::new(R_RISCV_TLS_GOT_HI20, Like(R_RISCV_HI20)).of(OffsetEntry).from(Place),
    Relocation::new(R_RISCV_TLS_GD_HI20, Like(R_RISCV_HI20)).of(ModuleEntry).from(Place),
    Relocation::new(R_RISCV_PCREL_LO12_I, Like(R_RISCV_LO12_I)).of(Partner),
    Relocation::new(R_RISCV_PCREL_LO12_S, Like(R_RISCV_LO12_S)).of(Partner),
    Relocation::new(R_RISCV_TPREL_HI20, Like(R_RISCV_HI20)).from(ThreadPointer),
    Relocation::new(R_RISCV_TPREL_LO12_I, Like(R_RISCV_LO12_I)).from(ThreadPointer),
    Relocation::new(R_RISCV_TPREL_LO12_S, Like(R_RISCV_LO12_S)).from(ThreadPointer),
    Relocation::new(R_RISCV_TPREL_ADD, Nothing),
    Relocation::new(R_RISCV_32_PCREL, Data(32)).from(Place),
    Relocation::new(R_RISCV_PLT32, Data(32)).from(Place),
    Relocation::new(R_RISCV_GOT32_PCREL, Data(32)).of(AddressEntry).from(Place),
    Relocation::new(R_RISCV_SUB6, Wrapping(6, Update::Subtract)),
    Relocation::new(R_RISCV_SET6, Wrapping(6, Update::Set)),
    Relocation::new(R_RISCV_SET8, Wrapping(8, Update::Set)),
    Relocation::new(R_RISCV_SET16, Wrapping(16, Update::Set)),
    Relocation::new(R_RISCV_SET32, Wrapping(32, Update::Set)),
];

/// The prologues and epilogues that `-msave-restore` calls: each handles `ra` and the first few saved registers.
fn runtime(name: &str, features: Features) -> Option<String> {
    let (action, count) = name.strip_prefix("__riscv_")?.split_once('_')?;
    let count = count.parse::<usize>().ok().filter(|&count| count <= 12)?;
    let (width, word) = if features.contains(RV64) { ('d', 8) } else { ('w', 4) };
    let size = (word * (count + 1)).next_multiple_of(Abi::of(features).stack_align(features) as usize);
    let accesses = |direction: char| -> String {
        let registers = ["ra".into()].into_iter().chain((0..count).map(|number| format!("s{number}")));
        registers.zip(1..).map(|(name, at)| format!("{direction}{width} {name}, {}(sp)\n", size - at * word)).collect()
    };
    match action {
        "save" => Some(format!("addi sp, sp, -{size}\n{}jr t0", accesses('s'))),
        "restore" => Some(format!("{}addi sp, sp, {size}\nret", accesses('l'))),
        _ => None,
    }
}

#[cfg(all(test, feature = "oracles"))]
mod tests {
    use super::super::isa::feature::{ZCB, ZCMP, ZICOND};
    use crate::mc::{Features, PhysReg};
    use crate::simulate::oracle::{Guest, check_meanings};
    use crate::support::source::Source;

    const NEWER_THAN_QEMU: Features = ZCB.union(ZCMP).union(ZICOND);

    const PRELUDE: &str = r#"
        enum { READ = 63, WRITE = 64, EXIT = 93, SIGALTSTACK = 132, SIGACTION = 134 };
        static long system_call(long number, long a, long b, long c, long d) {
          register long a7 asm("a7") = number, a0 asm("a0") = a, a1 asm("a1") = b, a2 asm("a2") = c, a3 asm("a3") = d;
          asm volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2), "r"(a3) : "memory");
          return a0;
        }"#;

    /// A context has the program counter where the zero register would be, and then the float registers.
    fn guest(name: &str, clang_flags: &'static str, qemu: &'static str, pc_offset: usize, word: usize) -> Guest {
        let mut machine = crate::targets::machine(name).unwrap().with_listed_features();
        machine.features = machine.features - NEWER_THAN_QEMU;
        let integers = (1..32).map(|number| (number, pc_offset + number * word, word));
        let floats = (0..32).map(|number| (32 + number, pc_offset + 32 * word + 8 * number, 8));
        Guest {
            machine,
            clang_flags,
            qemu,
            prelude: PRELUDE,
            filler: 0,
            registers: integers
                .chain(floats)
                .map(|(number, offset, size)| (PhysReg(number as u16), offset, size))
                .collect(),
            pc_offset,
            flags_offset: None,
            mode_bit: 0,
            traps_misaligned: false,
            // An `sc` succeeds after an `lr zero` of its size and address.
            lead_in: |name, bits| name.starts_with("SC_").then_some(bits & 0xf_f07f | 0x1000_0000),
            // qemu 7.2 counts on into the upper half, where the manual says that the result is 32.
            errs: |name, value| name == "CTZW" && (33..64).contains(&value.trailing_zeros()),
            rare_fields: &[],
        }
    }

    fn narrow_guest() -> Guest {
        guest("riscv32", "--target=riscv32-linux -march=rv32i -mabi=ilp32", "qemu-riscv32 -cpu rv32,zbkb=true", 160, 4)
    }

    #[test]
    fn meanings_agree_with_qemu() {
        let guests = [
            narrow_guest(),
            guest(
                "riscv64",
                "--target=riscv64-linux -march=rv64i -mabi=lp64",
                "qemu-riscv64 -cpu rv64,zbkb=true",
                176,
                8,
            ),
        ];
        let newer = guests[0].machine.table().rows().filter(|(_, row)| row.needs.meets(NEWER_THAN_QEMU));
        let excuse = "qemu 7.2 lacks it, so `tests/oracles/simulator.rs` runs llc's code for it";
        check_meanings(&guests, &Vec::from_iter(newer.map(|(_, row)| (row.name, excuse))));
    }

    #[test]
    #[should_panic(expected = "1 rows differ:\nCLMUL under")]
    fn a_new_row_with_a_wrong_meaning_is_found() {
        let text =
            r#"instruction CLMUL "clmul {rd}, {rs1}, {rs2}" "0000101 rs2 rs1 001 rd 0110011": rd = (mul rs1, rs2)"#;
        let (guest, base) = (narrow_guest(), crate::targets::machine("riscv32").unwrap());
        let machine = crate::rules::declare(base, &[Source::new("wrong.rules", text).into()]).unwrap();
        check_meanings(&[Guest { machine, ..guest }], &[]);
    }
}
