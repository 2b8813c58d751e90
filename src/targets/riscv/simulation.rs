//! What the simulator needs to link and run RISC-V code.

use object::elf::*;

use super::isa::feature::RV64;
use super::isa::reg::TP;
use crate::hooks::Field::{Data, Like, Nothing, Wrapping};
use crate::hooks::Origin::{Place, ThreadPointer};
use crate::hooks::Referent::{AddressEntry, ModuleEntry, OffsetEntry, Partner};
use crate::hooks::{Relocation, Simulator, Update};
use crate::mc::Features;

pub(in crate::targets) static SIMULATOR: Simulator = Simulator {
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
    let size = (word * (count + 1)).next_multiple_of(16);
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
