//! The assembler's objects link with both linkers and run, and its text is read by both other assemblers.

use crate::common::{Sandbox, repository};

/// Exits with 42 if every kind of reference leads to the right place.
const PROGRAM: &str = r#"
    .attribute stack_align, 16
    .macro expect reg, value
        li t6, \value
        bne \reg, t6, fail
    .endm

    .globl _start
_start:
    .option push
    .option norelax
    lla gp, __global_pointer$
    .option pop

    lui a0, %hi(words + 4)
    lw a1, %lo(words + 4)(a0)
    expect a1, 0x7654321
    sw a1, zeros + 8, t0
    .option pic
    la a0, zeros
    lw a2, 8(a0)
    bne a1, a2, fail

    lla tp, zeros
    lui a0, %tprel_hi(second)
    add a0, a0, tp, %tprel_add(second)
    addi a0, a0, %tprel_lo(second)
    sub a0, a0, tp
    expect a0, 8
    la.tls.ie a0, second
    expect a0, 8

    lui a0, %hi("odd name")
    jalr %lo("odd name")(a0)
    expect a0, 7
    la a0, absent
    bnez a0, fail
    lla a0, .Lgreeting + 1
    lbu a0, (a0)
    expect a0, 'i'

    lla a0, table
    lw a1, (a0)
    add a0, a0, a1
    jr a0
    unimp
    .p2align 5
aligned:
    auipc a0, 0
    andi a0, a0, 31
    bnez a0, fail
    lw a0, words
    lla a1, aligned
    lla a2, _start
    sub a1, a1, a2
    beq a0, a1, 1f
    .rept 3000
        unimp
    .endr
1:  li a0, 42
    tail exit
fail:
    li a0, 1
exit:
    li a7, 93
    ecall

    .section .text.odd,"axG",@progbits,"odd name",comdat
    .weak "odd name", absent
"odd name":
    li a0, 7
    ret

    .section .rodata.str1.1,"aMS",@progbits,1
    .asciz "oh hi"
.Lgreeting:
    .asciz "hi"
    .section .rodata
    .p2align 2
table:
    .word aligned - table
    .data
    .p2align 2
words:
    .word aligned - _start, 0x7654321
    .section .tbss,"awT",@nobits
    .zero 8
second:
    .zero 4
    .local zeros
    .comm zeros, 16, 8
"#;

#[test]
fn riscv_objects_link_and_run() {
    let sandbox = Sandbox::new();
    sandbox.write("program.s", PROGRAM);
    for (bits, abi) in [(32, "ilp32"), (64, "lp64")] {
        for (features, letters) in [("-c", "i"), ("+c", "ic"), ("+relax", "i"), ("+c,+relax", "ic")] {
            let target = format!("-triple=riscv{bits} -mattr={features}");
            sandbox.run(&format!("seldag mc {target} program.s -o printed.s")).succeeds();
            for assembler in [
                format!("seldag mc {target} -filetype=obj program.s"),
                format!("llvm-mc-22 {target} -filetype=obj printed.s"),
                format!("riscv64-unknown-elf-as -march=rv{bits}{letters} -mabi={abi} printed.s"),
            ] {
                sandbox.run(&format!("{assembler} -o program.o")).succeeds();
                let linkers = ["ld.lld-22", "riscv64-unknown-elf-ld"];
                for linker in &linkers[..if assembler.starts_with("seldag") { 2 } else { 1 }] {
                    sandbox.run(&format!("{linker} -m elf{bits}lriscv program.o -o program")).succeeds();
                    let status = sandbox.run(&format!("qemu-riscv{bits} program")).status;
                    assert_eq!(status, Some(42), "{assembler}, then {linker}");
                }
            }
        }
    }
}

#[test]
fn executables_are_listed_as_by_llvm() {
    let sandbox = Sandbox::new();
    sandbox.write("program.s", PROGRAM);
    sandbox.run("seldag mc -triple=riscv64 -mattr=+c,+relax -filetype=obj program.s -o program.o").succeeds();
    sandbox.run("ld.lld-22 program.o -o program").succeeds();
    for arguments in
        ["-drt program.o", "-hrs program.o", "-dht program", "-s -j .data program", "-d -M no-aliases program"]
    {
        let [ours, theirs] =
            ["seldag objdump", "llvm-objdump-22"].map(|tool| sandbox.run(&format!("{tool} {arguments}")).succeeds());
        ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{arguments}"));
        assert_eq!(ours.len(), theirs.len(), "{arguments}");
    }
}

/// Past 65,279 sections, their numbers need a table of their own.
#[test]
fn an_object_may_have_very_many_sections() {
    let sandbox = Sandbox::new();
    let functions =
        (0..35_000).map(|n| format!(".section .text.f{n},\"axG\",@progbits,f{n},comdat\nf{n}: j f{}\n", n + 1));
    sandbox.write(
        "many.s",
        format!(".globl _start\n_start: j f0\n{}f35000: li a0, 42; li a7, 93; ecall", functions.collect::<String>()),
    );
    sandbox.run("seldag mc -triple=riscv32 -filetype=obj many.s -o many.o").succeeds();
    sandbox.run("ld.lld-22 many.o -o many").succeeds();
    sandbox.run("qemu-riscv32 many").expect_status(42);
}

#[test]
fn riscv_headers_name_the_abi_that_llvm_mc_does() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.s", "nop");
    sandbox.write("declared.s", ".attribute arch, \"rv32gc\"\nfadd.d fa0, fa0, fa1");
    for arguments in [
        "-triple=riscv32 -mattr=+e plain.s",
        "-triple=riscv32 -mattr=+e,+f,+zca plain.s",
        "-triple=riscv32 -mattr=+zcf plain.s",
        "-triple=riscv32 -target-abi=ilp32e plain.s",
        "-triple=riscv32 -mattr=+c declared.s",
        "-triple=riscv64 -mattr=+d plain.s",
        "-triple=riscv64 -mattr=+d,+c -target-abi=lp64f plain.s",
        "-triple=riscv64 -mcpu=sifive-u74 -target-abi=lp64 plain.s",
    ] {
        let [ours, theirs] = ["seldag mc", "llvm-mc-22"].map(|tool| {
            sandbox.run(&format!("{tool} {arguments} -filetype=obj -o a.o")).succeeds();
            let header = sandbox.run("llvm-readelf-22 -h a.o").succeeds();
            header.lines().find(|line| line.contains("Flags:")).unwrap().to_owned()
        });
        assert_eq!(ours, theirs, "{arguments}");
    }
}

/// `c.fsdsp` and `cm.push` have the same bits, so the file's attributes decide.
#[test]
fn riscv_floats_and_pushes_are_listed_as_by_llvm() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", std::fs::read(repository("tests/programs/riscv-extensions.c")).unwrap());
    for (bits, letters) in [(32, "gc"), (64, "gc_zbb_zbkb"), (32, "imf_zcf_zcb_zcmp_zicond"), (32, "e_zcmp")] {
        sandbox.run(&format!("clang-22 --target=riscv{bits} -march=rv{bits}{letters} -Os -c a.c")).succeeds();
        for arguments in ["-dr a.o", "-d -M no-aliases a.o"] {
            let [ours, theirs] = ["seldag objdump", "llvm-objdump-22"]
                .map(|tool| sandbox.run(&format!("{tool} {arguments}")).succeeds());
            ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{letters}"));
            assert_eq!(ours.len(), theirs.len(), "{letters}");
        }
    }
}
