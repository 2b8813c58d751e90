//! A RISC-V interrupt handler gives back every register, and `fcsr`, under every ABI. qemu's user mode has no `mret`,
//! so the handler is called, and returns, like a function.

use crate::common::Sandbox;

/// Rounding towards zero, and a division by zero.
const STATUS: u32 = 0x28;

fn lines(numbers: impl Iterator<Item = usize>, line: impl Fn(usize) -> String) -> String {
    numbers.map(|number| line(number) + "\n").collect()
}

/// `@handler` rounds a third and, if it `calls`, has a function overwrite all the registers that that may.
fn module(calls: bool) -> String {
    let spoil = lines(5..32, |n| format!("li x{n}, -1")) + &lines(0..32, |n| format!("fmv.w.x f{n}, zero"));
    let clobbers: Vec<_> = (5..32).map(|n| format!("~{{x{n}}}")).chain((0..32).map(|n| format!("~{{f{n}}}"))).collect();
    format!(
        r#"@third = global float 1.0
        define void @spoil() noinline {{
          call void asm sideeffect "{spoil}", "{}"()
          ret void
        }}
        define void @handler() "interrupt"="machine" {{
          %one = load volatile float, ptr @third
          %third = fdiv float %one, 3.0
          {}
          store volatile float %third, ptr @third
          ret void
        }}"#,
        clobbers.join(","),
        if calls { "call void @spoil()" } else { "" },
    )
}

/// Exits with 0, or with the number of what went wrong. `float` is the letter of the widest float load.
fn interrupted_program(float: char) -> String {
    let floats = |action: char, base: &str| lines(0..32, |n| format!("f{action}{float} f{n}, {}({base})", 8 * n));
    let step = if float == 'd' { 4 } else { 8 };
    [
        &format!(".globl _start\n_start:\nla a0, patterns\n{}li a0, {STATUS}\nfscsr a0\n", floats('l', "a0")),
        &lines(5..32, |n| format!("li x{n}, {n}")),
        "call handler\n",
        &lines(5..32, |n| format!("addi x{n}, x{n}, -{n}\nli ra, 1\nbnez x{n}, exit")),
        &format!("li ra, 2\nfrcsr a0\nli a1, {STATUS}\nbne a0, a1, exit\n"),
        "li ra, 3\nlw a0, third\nli a1, 0x3eaaaaab\nbne a0, a1, exit\n",
        &format!("li ra, 4\nla a0, patterns\naddi sp, sp, -256\n{}", floats('s', "sp")),
        &lines((0..256).step_by(step), |at| format!("lw a1, {at}(a0)\nlw a2, {at}(sp)\nbne a1, a2, exit")),
        "li ra, 0\nexit:\nmv a0, ra\nli a7, 93\necall\n.data\n.balign 8\npatterns:\n",
        &lines(0..64, |n| format!(".word {}", 0x1234_0000 + n)),
    ]
    .concat()
}

#[test]
fn a_handler_leaves_no_trace() {
    let machines = [
        (32, "+f", "ilp32"),
        (32, "+f,+c", "ilp32f"),
        (32, "+f,+zca", "ilp32e"),
        (32, "+f,+d", "ilp32"),
        (32, "+f,+d,+c", "ilp32f"),
        (32, "+f,+d", "ilp32d"),
        (64, "+f,+d", "lp64f"),
        (64, "+f,+d,+c", "lp64d"),
    ];
    for (bits, features, abi) in machines {
        for calls in [false, true] {
            let (sandbox, flags) = (Sandbox::new(), format!("-mattr={features} -target-abi={abi}"));
            let compile = format!("seldag llc -march=riscv{bits} {flags} -verify-machineinstrs");
            let handler = sandbox.pipe(&compile, module(calls)).succeeds().replace("\tmret", "\tret");
            let program = interrupted_program(if features.contains("+d") { 'd' } else { 'w' });
            for (name, text) in [("handler", handler), ("program", program)] {
                let assemble = format!("llvm-mc-22 -triple=riscv{bits} -mattr={features} -filetype=obj -o {name}.o");
                sandbox.pipe(&assemble, text).succeeds();
            }
            sandbox.run("ld.lld-22 handler.o program.o -o program").succeeds();
            let status = sandbox.run(&format!("qemu-riscv{bits} program")).status;
            assert_eq!(status, Some(0), "{flags}, calls: {calls}");
        }
    }
}
