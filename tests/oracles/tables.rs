//! The tables that the assembler makes from directives mean what llvm-mc's do, once they have been linked.

use std::collections::HashMap;

use crate::common::{Sandbox, repository};

struct Target {
    clang: &'static str,
    assembler: &'static str,
    gnu_assembler: &'static str,
    gnu_linker: &'static str,
}

const RISCV32: Target = Target {
    clang: "--target=riscv32 -march=rv32imafc -mabi=ilp32f",
    assembler: "-triple=riscv32 -mattr=+m,+a,+f,+c,+relax -target-abi=ilp32f",
    gnu_assembler: "riscv64-unknown-elf-as -march=rv32imafc -mabi=ilp32f",
    gnu_linker: "riscv64-unknown-elf-ld -m elf32lriscv",
};
const RISCV64: Target = Target {
    clang: "--target=riscv64-linux-gnu -march=rv64gc",
    assembler: "-triple=riscv64 -mattr=+m,+a,+d,+c,+relax -target-abi=lp64d",
    gnu_assembler: "riscv64-linux-gnu-as -march=rv64gc",
    gnu_linker: "riscv64-linux-gnu-ld",
};
const THUMB: Target = Target {
    clang: "--target=thumbv6m-none-eabi",
    assembler: "-triple=thumbv6m-none-eabi",
    gnu_assembler: "arm-none-eabi-as -mcpu=cortex-m0 -mthumb",
    gnu_linker: "arm-none-eabi-ld",
};
const AARCH64: Target = Target {
    clang: "--target=aarch64-linux-gnu -mgeneral-regs-only",
    assembler: "-triple=aarch64",
    gnu_assembler: "aarch64-linux-gnu-as",
    gnu_linker: "aarch64-linux-gnu-ld",
};

/// `.eh_frame` comes last, so that its size moves nothing else.
const SCRIPT: &str = "
    ENTRY(main)
    SECTIONS {
        . = 0x10000;
        .text : { *(.text .text.*) }
        .ARM.exidx 0x80000 : { *(.ARM.exidx*) }
        .ARM.extab 0x90000 : { *(.ARM.extab*) }
        .gcc_except_table 0xa0000 : { *(.gcc_except_table*) }
        .rodata 0xb0000 : { *(.rodata* .srodata*) }
        .data 0xc0000 : { *(.data* .sdata*) }
        .tdata 0xd0000 : { *(.tdata*) }
        .bss 0xe0000 : { *(.bss* .sbss*) }
        .eh_frame 0xf0000 : { KEEP(*(.eh_frame)) }
    }";

/// Each frame's range, what its common entry says, and its rows, without what depends on the encoding.
fn frames(dump: &str) -> Vec<String> {
    const KEPT: [&str; 6] = ["Augmentation:", "Return address", "Personality Address", "LSDA Address", "CFA=", "0x"];
    let mut all = Vec::new();
    for table in dump.split(" contents:") {
        let mut entries: Vec<(&str, String)> = Vec::new();
        for line in table.lines() {
            if line.contains(" CIE") || line.contains(" FDE ") {
                entries.push((line, String::new()));
            } else if KEPT.iter().any(|start| line.trim_start().starts_with(start)) {
                entries.last_mut().unwrap().1.extend([line, "\n"]);
            }
        }
        let by_offset: HashMap<_, _> = entries.iter().map(|(header, body)| (&header[..8], body)).collect();
        let described = entries.iter().filter_map(|(header, rows)| {
            let (common, range) = header.split_once("cie=")?.1.split_once(' ')?;
            Some(format!("{range}\n{}{rows}", by_offset[common]))
        });
        let mut described: Vec<_> = described.collect();
        described.sort();
        all.extend(described);
    }
    all
}

/// What the tables of `program` mean, a line at a time.
fn meaning(sandbox: &Sandbox) -> Vec<String> {
    let dump = |arguments: &str| {
        let outcome = sandbox.run(&format!("llvm-dwarfdump-22 {arguments} program")).expect_status(0);
        assert!(!outcome.stderr.contains("error"), "{}", outcome.stderr);
        outcome.stdout
    };
    let mut text = frames(&dump("--debug-frame --eh-frame")).concat();
    text += &dump("--debug-line --debug-info --debug-loclists --debug-rnglists");
    if sandbox.run("llvm-readelf-22 -h program").succeeds().contains(" ARM\n") {
        // After Arm's tables, it lists `.eh_frame` as that is encoded.
        let unwind = sandbox.run("llvm-readelf-22 --unwind program").succeeds();
        text += unwind.split(".eh_frame section").next().unwrap();
    }
    text += &sandbox.run("llvm-readelf-22 -x .text -x .gcc_except_table -x .ARM.extab program").succeeds();
    let is_encoding = |line: &str| ["_length:", "debug_line[", "DW_AT_stmt_list"].iter().any(|it| line.contains(it));
    text.lines().filter(|line| !is_encoding(line)).map(String::from).collect()
}

/// Assembles each file with both assemblers, and once more by way of seldag's text. Each way, the objects are linked
/// together by both linkers, with and without their unused sections. The meanings must agree, and hold `wanted`.
fn compare(sandbox: &Sandbox, target: &Target, files: &[&str], wanted: &[&str]) {
    let flags = target.assembler;
    sandbox.write("script.ld", SCRIPT);
    for file in files {
        sandbox.run(&format!("llvm-mc-22 {flags} -filetype=obj {file}.s -o {file}-theirs.o")).succeeds();
        let ours = sandbox.run(&format!("seldag mc {flags} -filetype=obj {file}.s -o {file}-ours.o")).expect_status(0);
        assert_eq!(ours.stderr, "");
        sandbox.run(&format!("seldag mc {flags} {file}.s -o {file}-text.s")).succeeds();
        sandbox.run(&format!("llvm-mc-22 {flags} -filetype=obj {file}-text.s -o {file}-text.o")).succeeds();
    }
    // GNU ld 2.40 is older than these relocations, which DWARF 5's lists need on RISC-V.
    let needs_lld = sandbox.run(&format!("llvm-readelf-22 -r {}-theirs.o", files[0])).succeeds().contains("_ULEB128");
    let linkers = ["ld.lld-22"].into_iter().chain((!needs_lld).then_some(target.gnu_linker));
    for (linker, option) in linkers.flat_map(|linker| [(linker, ""), (linker, "--gc-sections")]) {
        let link = |way: &str| {
            let objects: Vec<_> = files.iter().map(|file| format!("{file}-{way}.o")).collect();
            let options = "-T script.ld --unresolved-symbols=ignore-all -o program";
            let linked = sandbox.run(&format!("{linker} {option} {options} {}", objects.join(" "))).expect_status(0);
            let is_understood = !linked.stderr.contains(".eh_frame");
            [meaning(sandbox), vec![format!("the linker understands the frames: {is_understood}")]].concat()
        };
        let theirs = link("theirs");
        for way in ["ours", "text"] {
            let ours = link(way);
            if let Some(at) = (0..ours.len().max(theirs.len())).find(|&at| ours.get(at) != theirs.get(at)) {
                let [ours, theirs] =
                    [&ours, &theirs].map(|lines| lines[at.saturating_sub(6)..lines.len().min(at + 4)].join("\n"));
                panic!("{flags}, {way}, {linker} {option}:\n{ours}\n-- but llvm-mc's has --\n{theirs}");
            }
        }
        for text in wanted {
            assert!(theirs.iter().any(|line| line.contains(text)), "{flags}, {linker} {option}: no `{text}`");
        }
    }
}

fn copy(sandbox: &Sandbox, path: &str, name: &str) {
    sandbox.write(name, std::fs::read(repository(path)).unwrap());
}

/// The two halves of the C++ program have the same templates, so the linker drops one group of each.
fn compile_exceptions(sandbox: &Sandbox, target: &Target, options: &str) {
    copy(sandbox, "tests/oracles/tables/exceptions.cpp", "exceptions.cpp");
    for half in ["THROWER", "CATCHER"] {
        sandbox.run(&format!("clang-22 {} {options} -D{half} -S exceptions.cpp -o {half}.s", target.clang)).succeeds();
    }
}

fn compare_compiled(target: &Target) {
    let sandbox = Sandbox::new();
    for options in ["-O0 -gdwarf-5", "-O1 -gdwarf-4", "-O2 -gdwarf-5 -ffunction-sections"] {
        compile_exceptions(&sandbox, target, options);
        compare(&sandbox, target, &["THROWER", "CATCHER"], &["CFA=", "prologue_end", "DW_TAG_subprogram"]);
    }
    copy(&sandbox, "tests/programs/simulated.c", "plain.c");
    let options = "-Os -g -gembed-source -ffreestanding -fno-vectorize -fno-slp-vectorize";
    let clang = target.clang.replace("-mgeneral-regs-only", "");
    sandbox.run(&format!("clang-22 {clang} {options} -S plain.c")).succeeds();
    compare(&sandbox, target, &["plain"], &["CFA=", "epilogue_begin"]);
}

#[test]
fn compiled_riscv32_code_is_described_as_by_llvm() {
    compare_compiled(&RISCV32);
}

#[test]
fn compiled_riscv64_code_is_described_as_by_llvm() {
    compare_compiled(&RISCV64);
}

#[test]
fn compiled_thumb_code_is_described_as_by_llvm() {
    compare_compiled(&THUMB);
}

#[test]
fn compiled_aarch64_code_is_described_as_by_llvm() {
    compare_compiled(&AARCH64);
}

#[test]
fn exceptions_unwind_through_assembled_code() {
    let sandbox = Sandbox::new();
    for (target, linker, emulator) in [
        (&RISCV64, "riscv64-linux-gnu-gcc", "qemu-riscv64 -L /usr/riscv64-linux-gnu"),
        (&AARCH64, "aarch64-linux-gnu-gcc", "qemu-aarch64 -L /usr/aarch64-linux-gnu"),
    ] {
        compile_exceptions(&sandbox, target, "-O2 -gdwarf-4 -ffunction-sections");
        for half in ["THROWER", "CATCHER"] {
            sandbox.run(&format!("seldag mc {} -filetype=obj {half}.s -o {half}.o", target.assembler)).succeeds();
        }
        sandbox.run(&format!("{linker} -Wl,--gc-sections THROWER.o CATCHER.o -lstdc++ -o program")).succeeds();
        sandbox.run(&format!("{emulator} program")).expect_status(42);
    }
}

/// Compares a file of `tests/oracles/tables`, after `prelude`. GNU as must take seldag's text of it too, without the
/// lines that only LLVM knows.
fn compare_written(target: &Target, prelude: &str, name: &str, wanted: &[&str]) {
    const ONLY_LLVM: [&str; 4] = [".cfi_llvm_", "_with_pc", ".cfi_mte_", " source "];
    let sandbox = Sandbox::new();
    let text = std::fs::read_to_string(repository("tests/oracles/tables").join(name)).unwrap();
    sandbox.write("case.s", format!("{prelude}\n{text}"));
    compare(&sandbox, target, &["case"], wanted);
    let printed = String::from_utf8(sandbox.read("case-text.s")).unwrap();
    let portable = printed.split_inclusive('\n').filter(|line| !ONLY_LLVM.iter().any(|word| line.contains(word)));
    sandbox.write("portable.s", portable.collect::<String>());
    sandbox.run(&format!("{} --gdwarf-5 portable.s -o portable.o", target.gnu_assembler)).succeeds();
}

/// Each target, with a macro `step` for a call, which a RISC-V linker shortens.
const STEPS: [(&Target, &str); 4] = [
    (&RISCV32, ".macro step; call main; .endm"),
    (&RISCV64, ".macro step; call main; .endm"),
    (&THUMB, ".syntax unified; .thumb; .macro step; bl main; .endm"),
    (&AARCH64, ".macro step; bl main; .endm"),
];

#[test]
fn each_call_frame_directive_means_what_it_does_to_llvm() {
    for (target, step) in STEPS {
        compare_written(target, step, "frames.s", &["\"zPLR\"", "\"zRS\"", "addrspace3", "undefined"]);
        // In `.debug_frame`, llvm-mc gives every frame the common entry of the first.
        let both = format!("{step}\n.cfi_sections .eh_frame, .debug_frame\nONE_KIND = 1");
        compare_written(target, &both, "frames.s", &["\"zPLR\"", "\"\"", "frames: true"]);
    }
    compare_written(&AARCH64, "", "frames-aarch64.s", &["\"zRBG\"", "reg34=1"]);
}

#[test]
fn each_line_directive_means_what_it_does_to_llvm() {
    for (target, step) in STEPS {
        compare_written(target, step, "lines.s", &["version: 4", "basic_block"]);
        let root = format!("{step}\n.file 0 \"/build\" \"src/main.c\"");
        compare_written(target, &root, "lines.s", &["version: 5", "basic_block"]);
    }
}

/// llvm-mc 22 gets this address wrong, so a symbol says what is right.
#[test]
fn a_row_may_follow_more_shrinking_code_than_an_advance_holds() {
    let sandbox = Sandbox::new();
    sandbox.write("a.s", ".file 1 \"a.c\"\n.loc 1 1\n_start: call far\n.space 70000\nfar:\n.loc 1 77\nret");
    sandbox.run(&format!("seldag mc {} -filetype=obj a.s -o a.o", RISCV32.assembler)).succeeds();
    sandbox.run("ld.lld-22 -Ttext=0x20000 a.o -o program").succeeds();
    let address = format!("{:08x}", 0x20000 + 4 + 70000);
    assert!(sandbox.run("llvm-nm-22 program").succeeds().contains(&format!("{address} t far")));
    assert!(sandbox.run("llvm-dwarfdump-22 --debug-line program").succeeds().contains(&format!("{address}     77 ")));
}

#[test]
fn each_arm_unwind_directive_means_what_it_does_to_llvm() {
    compare_written(&THUMB, "", "unwind-thumb1.s", &["CantUnwind", "PersonalityIndex: 2", "Generic", "pop {d8"]);
}

/// Each function is a chunk of its own, and the files of the line table are given in yet another.
#[test]
fn inline_assembly_of_many_functions_makes_one_table() {
    let sandbox = Sandbox::new();
    let function = |n: u32| {
        let body = format!(".cfi_startproc; .loc 1 {n} 0 is_stmt {}; call main; .cfi_def_cfa_offset {n}", n % 2);
        let name = if n == 1 { "main".into() } else { format!("f{n}") };
        format!("define void @{name}() nounwind {{ call void asm \"{body}; nop; .cfi_endproc\", \"\"()  ret void }}\n")
    };
    sandbox
        .write("in.ll", format!("module asm \".file 1 \\22a.c\\22\"\n{}", (1..200).map(function).collect::<String>()));
    let compile =
        |options: &str| sandbox.run(&format!("seldag llc {} in.ll {options}", "-mtriple=riscv32 -mattr=+c,+relax"));
    compile("-o in.s").succeeds();
    sandbox.run("llvm-mc-22 -triple=riscv32 -mattr=+c,+relax -filetype=obj in.s -o theirs.o").succeeds();
    for threads in [1, 4] {
        compile(&format!("-filetype=obj -threads={threads} -o ours{threads}.o")).succeeds();
    }
    assert!(sandbox.read("ours1.o") == sandbox.read("ours4.o"));
    sandbox.write("script.ld", SCRIPT);
    let [ours, theirs] = ["ours1.o", "theirs.o"].map(|object| {
        sandbox.run(&format!("ld.lld-22 -T script.ld {object} -o program")).succeeds();
        meaning(&sandbox)
    });
    assert!(ours.iter().any(|line| line.contains("CFA=X2+199")));
    assert_eq!(ours, theirs);
}

#[test]
fn the_simulator_loads_objects_with_these_tables() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "_Thread_local int t = 40; int two(void) { return 2; } int main(void) { return t + two(); }");
    for (triple, features) in [("riscv32", "-mattr=+m,+a,+c,+relax"), ("thumbv6m-none-eabi", ""), ("aarch64", "")] {
        let options = "-g -fasynchronous-unwind-tables";
        sandbox.run(&format!("clang-22 --target={triple} {options} -S a.c")).succeeds();
        sandbox.run(&format!("seldag mc -triple={triple} {features} -filetype=obj a.s -o a.o")).succeeds();
        sandbox.run(&format!("seldag run -mtriple={triple} {features} a.o")).expect_status(42);
    }
}
