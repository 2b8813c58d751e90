//! What SDKs and kernels write gives the objects that llvm-mc or GNU as makes of it.

use crate::common::{Sandbox, repository};

/// The contents and relocations of an object's code and data, and its symbols other than those that assemblers make up.
fn essence(sandbox: &Sandbox, object: &str) -> Vec<String> {
    let listing = |flags: &str| sandbox.run(&format!("llvm-objdump-22 {flags} {object}")).succeeds();
    let (contents, relocations) = (listing("-s -j .text -j .data -j .other"), listing("-r"));
    let mut lines: Vec<_> = contents.lines().chain(relocations.lines()).map(String::from).collect();
    let symbols = sandbox.run(&format!("llvm-nm-22 {object}")).succeeds();
    lines.extend(symbols.lines().filter(|line| !line.contains(" $") && !line.contains(" .L")).map(String::from));
    lines.retain(|line| !line.contains("file format") && !line.is_empty());
    lines
}

/// `other` assembles `source`, and then the text that seldag prints, to what seldag itself assembles it to.
fn assert_alike(target: &str, other: &str, source: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("in.s", source);
    sandbox.run(&format!("seldag mc {target} in.s -o printed.s")).succeeds();
    sandbox.run(&format!("{other} in.s -o theirs.o")).succeeds();
    let expected = essence(&sandbox, "theirs.o");
    let ours = format!("seldag mc {target} -filetype=obj");
    for command in [format!("{ours} in.s"), format!("{ours} printed.s"), format!("{other} printed.s")] {
        sandbox.run(&format!("{command} -o ours.o")).succeeds();
        let found = essence(&sandbox, "ours.o");
        found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected, "{command}"));
        assert_eq!(found.len(), expected.len(), "{command}");
    }
}

fn assert_like_llvm(target: &str, source: &str) {
    assert_alike(target, &format!("llvm-mc-22 {target} -filetype=obj"), source);
}

/// seldag assembles `source` as llvm-mc does, and lists the object as llvm-objdump does.
fn assert_listed_like_llvm(target: &str, source: &str) {
    assert_like_llvm(target, source);
    let sandbox = Sandbox::new();
    sandbox.write("in.s", source);
    sandbox.run(&format!("seldag mc {target} -filetype=obj in.s -o a.o")).succeeds();
    let [ours, theirs] =
        ["seldag objdump", "llvm-objdump-22"].map(|tool| sandbox.run(&format!("{tool} -dr a.o")).succeeds());
    let code = |line: &str| line.split("//").next().unwrap().trim_end().to_owned();
    ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(code(ours), code(theirs)));
    assert_eq!(ours.lines().count(), theirs.lines().count());
}

#[test]
fn aarch64_system_registers_have_llvms_numbers_and_names() {
    let table = std::fs::read_to_string(repository("src/targets/aarch64/isa/system_registers.txt")).unwrap();
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    let mut names: Vec<_> = lines.flat_map(|line| line.split_whitespace().skip(5)).map(String::from).collect();
    assert!(names.len() > 200);
    for (family, count) in [
        ("dbgbvr#_el1 dbgbcr#_el1 dbgwvr#_el1 dbgwcr#_el1 ich_lr#_el2", 16),
        ("pmevcntr#_el0 pmevtyper#_el0", 31),
        ("icc_ap0r#_el1 icc_ap1r#_el1 ich_ap0r#_el2 ich_ap1r#_el2", 4),
    ] {
        names.extend(family.split(' ').flat_map(|name| (0..count).map(move |n| name.replace('#', &n.to_string()))));
    }
    let (mut allowed, mut forbidden) = (String::new(), String::new());
    for word in &names {
        let (name, only) = word.split_once(':').unwrap_or((word, ""));
        *(if only == "w" { &mut forbidden } else { &mut allowed }) += &format!("mrs x1, {name}\n");
        *(if only == "r" { &mut forbidden } else { &mut allowed }) += &format!("msr {name}, x2\n");
    }
    assert_listed_like_llvm("-triple=aarch64", &allowed);
    let sandbox = Sandbox::new();
    sandbox.write("forbidden.s", &forbidden);
    for tool in ["seldag mc", "llvm-mc-22"] {
        let errors = sandbox.run(&format!("{tool} -triple=aarch64 forbidden.s -o out.s")).fails();
        assert_eq!(errors.matches("error:").count(), forbidden.lines().count(), "{tool}");
    }
}

#[test]
fn aarch64_system_instructions_are_llvms() {
    let source = r"
        .irp op, s1e1r, s1e1w, s1e0r, s1e0w, s1e2r, s1e2w, s12e1r, s12e1w, s12e0r, s12e0w, s1e3r, S1E3W
            at \op, x3
        .endr
        .irp op, vae1, aside1, vaae1, vale1, vaale1, ipas2e1, ipas2le1, vae2, vale2, vae3, vale3
            tlbi \op, x4; tlbi \op\()is, xzr
        .endr
        .irp op, vmalle1, alle1, alle2, alle3, vmalls12e1
            tlbi \op; tlbi \op\()is
        .endr
        ic iallu; ic ialluis; ic ivau, x0; dc cisw, x1
        sys #1, c11, c2, #3, x4; sys 7, C15, C15, 7; sys #0, c7, c5, #0; sysl x5, #2, c11, c0, #1
        .irp n, 0, 1, 4, 8, 11, 15
            dsb #\n; dmb \n; isb #\n; clrex \n
        .endr
        dcps1; dcps2 #17; dcps3; drps; ssbb; pssbb; csdb
        bti; bti c; bti j; bti jc; xpaclri
        .irp key, a, b
            paci\key\()sp; paci\key\()z; paci\key\()1716; auti\key\()sp; auti\key\()z; auti\key\()1716
        .endr
        ldtr x0, [x1]; ldtrb w0, [sp, #-256]; ldtrsh x0, [x1, #3]; ldtrsw x0, [x1]; sttrh w0, [x1, #255]
        ldnp x0, x1, [x2, #-512]; stnp q0, q1, [sp, #32]
        prfm pldl1keep, [x0, x1, lsl #3]; prfm pstl2strm, [x0, w1, sxtw]; prfum plil3keep, [x0, #-1]; prfm pldl1strm, .
        ldaxr w0, [x1, #0]; stlxrb w2, w0, [x1, #0]; ldarh w0, [sp, 0]; stlr x0, [x1, #0]; dgh
        uxtb x0, w1; uxth x2, w3
        .arch armv8.2-a
        esb";
    assert_listed_like_llvm("-triple=aarch64", source);
}

#[test]
fn aarch64_atomics_are_llvms() {
    let mut source = String::from(".arch_extension lse\n");
    for (size, r) in [("b", 'w'), ("h", 'w'), ("", 'w'), ("", 'x')] {
        for order in ["", "a", "l", "al"] {
            for operation in ["add", "clr", "eor", "set", "smax", "smin", "umax", "umin"] {
                source += &format!("ld{operation}{order}{size} {r}1, {r}2, [x2]\n");
                source += &format!("ld{operation}{order}{size} {r}3, {r}zr, [sp]\n");
                if !order.contains('a') {
                    source += &format!("st{operation}{order}{size} {r}4, [x5]\n");
                }
            }
            source += &format!("swp{order}{size} {r}6, {r}6, [x7]\ncas{order}{size} {r}8, {r}9, [x8]\n");
            source += &format!("casp{order} {r}2, {r}3, {r}30, {r}zr, [x10]\n");
        }
    }
    for directive in [".arch armv8.1-a", ".arch armv8-a+crc+lse", ".cpu cortex-a55", ".arch armv9-a+nosimd"] {
        source += &format!(".arch armv8-a\n{directive}\nswp x0, x1, [x2]\n");
    }
    assert_listed_like_llvm("-triple=aarch64", &source);
}

#[test]
fn aarch64_wide_moves_have_llvms_relocations() {
    let source = r"
        .irp part, abs_g0, abs_g1, abs_g2, abs_g3, abs_g0_s, abs_g1_s, abs_g2_s, prel_g0, prel_g1, prel_g2, prel_g3
            movz x0, #:\part:far + 8; movn x1, :\part:near
        .endr
        .irp part, abs_g0_nc, abs_g1_nc, abs_g2_nc, abs_g3, prel_g0_nc, prel_g1_nc, prel_g2_nc, prel_g3
            movk x2, #:\part:far - 4
        .endr
        movz w3, :abs_g1:far; movk w3, :abs_g0_nc:far
        movz x4, :abs_g3:0xfedcba9876543210; movk x4, :abs_g2_nc:0xfedcba9876543210
        movz x5, :abs_g1_s:-0x12345; movn x5, :abs_g1_s:0x12345; movk x5, :abs_g0_nc:-0x12345
    near:
        movz x6, :abs_g1:LATER
        .set LATER, 0x76543210";
    assert_listed_like_llvm("-triple=aarch64", source);
    // llvm-mc takes no distances, and for a thread-local it writes a `movn`, which the linker replaces.
    let local = "movz x0, :tprel_g2:t; movk x0, :tprel_g1_nc:t; movk x0, :tprel_g0_nc:t; movz x1, :tprel_g1:t
        movz x2, :tprel_g0:t
        1: movk x6, :abs_g0_nc:2f - 1b; movz x7, #(2f - 1b); 2:\n";
    assert_alike("-triple=aarch64", "aarch64-linux-gnu-as", local);
}

const TARGETS: [&str; 4] = ["thumbv6m-none-eabi", "riscv32", "riscv64", "aarch64"];

#[test]
fn data_and_padding_are_llvms() {
    let source = r"
        .data
        .octa 5, 0x0123456789abcdef0011223344556677, 340282366920938463463374607431768211455
        .dc 1, -2; .dc.b 3; .dc.w 4; .dc.l 5; .dc.a 6, far; .dc.s 1.5; .dc.d -2.25
        .dcb 2, 0x1234; .dcb.b 3, 7; .dcb.w 1, 9; .dcb.l 2, 0x11223344
        .ds 1; .ds.b 2; .ds.w 1; .ds.l 1; .ds.s 1; .ds.d 1
        .balignw 16, 0x46c0; .long 1; .balignl 16, 0x11223344
        .short 2; .p2alignw 3, 0xbeef; .long 3; .p2alignl 4, 0xdeadbeef
        .short 4; .balignw 16, 0x5555, 4; .balignw 4; .byte 5";
    TARGETS.iter().for_each(|target| assert_like_llvm(&format!("-triple={target}"), source));
    let only_gnu = ".data; .byte 1; .even; .byte 2; .octa -1, -0x10000000000000000, 2 + 5
        .func f; .nolist; .byte 3; .align; .byte 4; .align; .endfunc\n";
    assert_alike("-triple=thumbv6m-none-eabi", "arm-none-eabi-as", only_gnu);
}

#[test]
fn alternate_macros_are_llvms_and_gnus() {
    let source = r"
        .data
        .macro entry n, more=0
            .long handler\n, \more
        .endm
        .altmacro
        .set index, 0
        .rept 3
            entry %index, %(index * 4 - 5)
            .set index, index + 1
        .endr
        .macro bare first, second
            .byte first, second
            .byte first && 1, first & 6
        .endm
        bare <1, 2>, <3 !> 2>
        .macro count from, to
            .byte from
            .if to - from
                count %from + 1, to
            .endif
        .endm
        count 5, 8
        .noaltmacro
        .set first, 9
        .macro plain first
            .byte first, \first
        .endm
        plain 7%4
    ";
    assert_like_llvm("-triple=riscv32", source);
    let joined = ".altmacro; .macro m n; n&_end: .long n&_end, \\n&_other; .endm; .globl a_end; m a";
    assert_like_llvm("-triple=riscv32", joined);
    let locals = "
        .altmacro
        .macro measured text, suffix
            LOCAL start, end
            local size
            .set size, 2
            start: .byte end - start, text, size
            end:
            name&suffix&_end:
        .endm
        .data
        measured <1, 2, 3>, a
        measured 4, b\n";
    assert_alike("-triple=aarch64", "aarch64-linux-gnu-as", locals);
}

#[test]
fn registers_take_other_names() {
    let thumb = "
        .syntax unified
        .thumb
        count .req r2
        Base .req R0
        same .req count
        top .req sp
        here .req pc
        count .req r2
        adds count, #1; ldr COUNT, [base, same]; push {base-count, lr}; ldm base!, {same}; str base, [top, #4]
        add top, #8; ldr count, =0x12345678; mov lr, same; movs base, count; ldr base, [here, #4]
        .unreq count
        count .req r5
        adds count, same, count
        .unreq count
        count: b count";
    assert_like_llvm("-triple=thumbv6m-none-eabi", thumb);
    let aarch64 = "
        lr .req x30
        next .req x3
        low .req w3
        vector .req v2
        real .req d4
        ldr low, [next, next, lsl #2]; stp next, lr, [sp, #-16]!; add next, next, low, uxtw
        movi vector.16b, #1; fadd real, real, real; movz next, :abs_g1:far; ldr low, =7; mrs next, daif";
    assert_like_llvm("-triple=aarch64", aarch64);
}

#[test]
fn subsections_follow_one_another() {
    let source = r#"
        .globl first, late, middle
        first: nop
        .subsection 2
        late: nop; .long first - late
        .previous
        nop
        .text 1
        middle: nop; .long late - middle
        .data 3
        .byte 3
        .pushsection .other, 1, "a"
        .byte 11
        .pushsection .other
        .byte 10
        .popsection
        .byte 12
        .popsection
        .balign 4; .long middle
        .data
        .byte 0
        .subsection 1
        .byte 1
        .section .text
        .long late - first
        .text 1
        .long 7"#;
    TARGETS[1..].iter().for_each(|target| assert_like_llvm(&format!("-triple={target}"), source));
    // Each subsection has its own literals.
    let pools = ".syntax unified; .thumb; ldr r0, =0x1111; .text 1; ldr r1, =0x2222; .text 0; bx lr; .ltorg
        .text 1; bx lr\n";
    assert_alike("-triple=thumbv6m-none-eabi", "arm-none-eabi-as -mcpu=cortex-m0", pools);
    let branches = "beqz a0, 1f; .subsection 1; 1: j 2f; .previous; .zero 300; 2: ret";
    assert_like_llvm("-triple=riscv32 -mattr=+c", branches);
}

#[test]
fn weak_references_and_stated_relocations_are_llvms() {
    let source = r"
        .data
        .globl here
        .weakref a, only_weakly
        .weakref b, also_directly
        .weakref c, unused
        .long a, b, also_directly, later, a
        .weakref later, declared_late
        here: .reloc ., BFD_RELOC_32, far
        .long 0
        .reloc here + 4, NONE, kept
        .long 0, 0
        .reloc 1f, BFD_RELOC_NONE
        1: .long 0";
    for (target, prefix) in TARGETS.into_iter().zip(["ARM", "RISCV", "RISCV", "AARCH64"]) {
        assert_like_llvm(&format!("-triple={target}"), &source.replace(" NONE", &format!(" R_{prefix}_NONE")));
    }
    let offsets = "nop; bl f; nop; .reloc 0, R_AARCH64_CALL26, g + 8; .reloc 8, R_AARCH64_ABS32, 5
        .globl defined; .weakref alias, defined; defined: .long alias + 4\n";
    assert_alike("-triple=aarch64", "aarch64-linux-gnu-as", offsets);
}

#[test]
fn riscv_formats_and_unsigned_immediates_are_llvms() {
    let source = r"
        .irp opcode, LOAD, LOAD_FP, CUSTOM_0, MISC_MEM, OP_IMM, AUIPC, OP_IMM_32, STORE, STORE_FP, CUSTOM_1, AMO, OP, LUI
            .insn r \opcode, 1, 2, a0, fa1, v2
        .endr
        .irp opcode, OP_32, MADD, MSUB, NMSUB, NMADD, OP_FP, OP_V, CUSTOM_2, BRANCH, JALR, JAL, SYSTEM, OP_VE, CUSTOM_3
            .insn i \opcode, 7, t6, s1, -2048
        .endr
    top:
        .insn r MADD, 1, 2, fa0, fa1, fa2, fa3; .insn r4 0x43, 7, 3, a0, a1, a2, a3
        .insn i LOAD, 2, a0, 12(sp); .insn i LOAD, 2, a0, (a1); .insn s STORE, 2, fa0, -4(a1); .insn s STORE, 2, a0, (a1)
        .insn u LUI, a0, 0xfffff; .insn u LUI, a0, %hi(far); .insn i OP_IMM, 0, a0, a0, %lo(far)
        .insn s STORE, 2, a1, %lo(far)(a0); .insn i LOAD, 2, a1, %lo(far)(a0)
        .insn b BRANCH, 2, a0, a1, top; .insn sb CUSTOM_1, 3, a0, a1, end; .insn b BRANCH, 0, a0, a1, -4096
        .insn j JAL, ra, far; .insn uj CUSTOM_2, a0, top
        .insn cr C2, 9, a0, s11; .insn ci C1, 2, a0, -32; .insn ciw C0, 0, a1, 0xa5; .insn css C2, 6, t0, 0x25
        .insn cl C0, 2, a0, 0x15(s1); .insn cl C0, 3, fa0, (a5); .insn cs C0, 6, a2, 0x0a(a3); .insn ca C1, 0x23, 2, s0, a5
        .insn cb C1, 6, a0, top; .insn cb 1, 7, s1, 0xaa; .insn cj C1, 5, end; .insn cj C1, 1, -0x556
    end:
        .insn 0x13; .insn 2, 1; .insn 6, 0x1f";
    assert_like_llvm("-triple=riscv32 -mattr=+c,+f", source);
    assert_like_llvm("-triple=riscv64 -mattr=+c,+f", source);
    let relative = ".option norelax; .insn u AUIPC, a0, %pcrel_hi(far)\n";
    assert_alike("-triple=riscv64", "riscv64-unknown-elf-as -march=rv64i", relative);
    let unsigned = "andi sp, sp, 0xfffffff0; and a0, a1, 0xfffff800; sw a0, 0xfffffffc(a1); c.addi a0, 0xffffffff
        c.addi16sp sp, 0xffffff00; jalr ra, 0xfffffffe(a0); beq a0, a1, 0xfffffff8; .insn i OP_IMM, 0, a0, a0, 0xffffffff";
    assert_like_llvm("-triple=riscv32 -mattr=+c", unsigned);
}

#[test]
fn arm_attributes_take_strings() {
    let sandbox = Sandbox::new();
    let source = r#"
        .eabi_attribute Tag_conformance, "2.09"
        .eabi_attribute Tag_CPU_raw_name, "mine"
        .eabi_attribute Tag_ABI_optimization_goals, 3
        .eabi_attribute Tag_compatibility, 1, "gnu"
        .eabi_attribute Tag_also_compatible_with, "\006\013""#;
    sandbox.write("in.s", source);
    sandbox.run("seldag mc -triple=thumbv6m in.s -o printed.s").succeeds();
    let [ours, printed, theirs] = ["seldag mc in.s", "llvm-mc-22 printed.s", "llvm-mc-22 in.s"].map(|command| {
        sandbox.run(&format!("{command} -triple=thumbv6m-none-eabi -filetype=obj -o a.o")).succeeds();
        sandbox.run("llvm-readelf-22 -x .ARM.attributes a.o").succeeds()
    });
    assert!(ours.contains("gnu"), "{ours}");
    assert_eq!([&ours, &printed], [&theirs; 2]);
}
