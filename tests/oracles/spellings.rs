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
