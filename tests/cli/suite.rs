//! `seldag test`.
#![cfg(unix)]

use crate::common::Sandbox;

/// The first line of the report on a test with this text, and the rest.
fn verdict(test: &str) -> (String, String) {
    let outcome = Sandbox::new().write("a.test", test).run("seldag test -v --feature=ours a.test");
    let (status, details) = outcome.stdout.split_once(": a.test\n").unwrap_or_else(|| panic!("{outcome:?}"));
    assert_eq!(outcome.status, Some(i32::from(matches!(status, "FAIL" | "XPASS"))), "{outcome:?}");
    (status.into(), details.into())
}

#[test]
fn run_lines_are_a_small_shell() {
    for test in [
        "RUN: echo a \\\nRUN:   b | FileCheck %s\nCHECK: {{^a b$}}",
        "RUN: echo a > %t && echo b >>%t\nRUN: seldag filecheck %s <%t\nCHECK: a\nCHECK-NEXT: b",
        "RUN: false || true; true",
        "RUN: not seldag nonsense 2>&1 >/dev/null | FileCheck %s\nCHECK: unknown subcommand",
        "RUN: ! seldag nonsense 2>%t\nRUN: not not grep -q unknown %t",
        "RUN: not seldag nonsense &> %t; grep -q unknown %t",
        "RUN: echo 'a  |' \"b \\\" %%s\" c\\ d '' | grep -qx 'a  | b \" %%s c d '",
        "RUN: diff %s %S/%basename_t && diff %s %p/a.test",
        "RUN: mkdir %T/below && cd %T/below\nRUN: echo a > file\nRUN: grep -q a %T/below/file",
        "RUN: env NAME=%t printenv NAME | grep -qx %t",
        "RUN: true\nEND.\nRUN: false",
    ] {
        assert_eq!(verdict(test), ("PASS".into(), "1 passed\n".into()), "{test}");
    }
}

#[test]
fn lines_are_expanded_as_by_lit() {
    for test in [
        "RUN: touch %t.a %t.b .c d; echo %t.* %t.? %t.[a]* | grep -qx '%t.a %t.b %t.a %t.b %t.a'",
        "RUN: touch .a b; echo ** .* | grep -qx '%T/b %T/.a'",
        "RUN: mkdir d; touch d/e; cd d; echo * ../*/e | grep -qx '%T/d/e %T/d/../d/e'",
        "RUN: touch a; echo '*' \\? b* '?'* [* \"\\$\" | grep -qxF '* ? b* ?* [* $'",
        "RUN: echo a > %t.a; grep -q a < %t.*",
        "RUN: echo %(line) \\\nRUN: %(line) %(line+2) %(line - 1) | grep -qx '1 2 4 1'",
        "DEFINE: %{a} = x\nDEFINE: %{b} = echo %{a} \\\nDEFINE: %%{a} %(line) | grep -qx\nRUN: %{b} 'x %%{a} 3'\n\
         REDEFINE: %{a} = %basename_t\nRUN: %{b} 'a.test %%{a} 3'",
        "RUN: echo %if ours %{a %if !ours %{b%} %else %{c%}%} %else %{d%} %if other %{e%} f | grep -qx 'a c f'",
        "RUN: %if other %{ false %}",
        "RUN: echo %/s %/S %/p %/t /%:t %/et %{fs-src-root} %{fs-sep} %{pathsep} | grep -qx '%s %S %S %t %t %t / / :'",
        "RUN: echo %{s:basename} %{t:stem} %d | grep -qx 'a.test a.test %%d'; diff %{s:real} %{/s:regex_replacement}",
    ] {
        assert_eq!(verdict(test), ("PASS".into(), "1 passed\n".into()), "{test}");
    }
}

#[test]
fn failures_say_why() {
    for (test, why) in [
        ("; nothing", "a.test has no RUN line"),
        ("RUN: true\nRUN: false | true", "a.test:2:6: error: `false` failed with status 1"),
        ("RUN: false && true", "`false` failed"),
        ("RUN: not true", "`true` succeeded, but `not` expects it to fail"),
        ("RUN: not no-such-program", "cannot run `no-such-program`: no such file or folder"),
        ("RUN: not sh -c 'kill -9 $$'", "`sh` was stopped by signal"),
        ("RUN: not sh -c 'echo internal fault in seldag >&2; exit 1'", "a command reported a bug in seldag"),
        ("RUN: cat < missing", "cannot open `missing`"),
        ("RUN: echo 'a", "a ' is never closed"),
        ("RUN: echo found > %t.a\nRUN: not grep found %t.*", "a.test.tmp.*)"),
        ("RUN: touch a b; cat < *", "`*` must name one file, but matches 2"),
        ("RUN: not grep %{absent} %s", "`%{absent}` has no meaning here"),
        ("RUN: not %python -c 1", "`%python` has no meaning here"),
        ("RUN: echo %(line*2)", "`%(line*2)` has no meaning here"),
        ("RUN: echo %else %{a%}", "`%else` has no meaning here"),
        ("RUN: echo %if ours %{a", "has no `%}`"),
        ("DEFINE: %{a} = %{b}\nDEFINE: %{b} = c\nRUN: echo %{a}", "`%{b}` has no meaning here"),
        ("DEFINE: %{a} =\nDEFINE: %{a} = b\nRUN: true", "a.test:2:9: error: `%{a}` is already defined"),
        ("REDEFINE: %{a} = b\nRUN: true", "no DEFINE of `%{a}`"),
        ("DEFINE: a = b\nRUN: true", "expected a name such as `%{flags}`"),
        ("RUN: true |", "a command is missing"),
        ("RUN: true & true", "background"),
        ("RUN: true \\", "no RUN line continues this one"),
        ("RUN: true\nREQUIRES: (a", "a.test:2:11: error: a `(` has no `)`"),
    ] {
        let (status, details) = verdict(test);
        assert!(status == "FAIL" && details.contains(why), "{test}\n{details}");
    }
}

#[test]
fn conditions_choose_the_status() {
    for (test, expected) in [
        ("REQUIRES: asserts, riscv-registered-target, ours\nRUN: true", "PASS"),
        ("REQUIRES: asserts, other\nRUN: false", "UNSUPPORTED"),
        ("UNSUPPORTED: other, ours && !other\nRUN: false", "UNSUPPORTED"),
        ("XFAIL: *\nRUN: false", "XFAIL"),
        ("XFAIL: *\nRUN: true", "XPASS"),
        ("XFAIL: other\nRUN: false", "FAIL"),
    ] {
        assert_eq!(verdict(test).0, expected, "{test}");
    }
}

#[test]
fn a_foreign_target_is_unsupported() {
    const OURS: &str = "; RUN: llc -mtriple=riscv32 < %s | grep -q";
    for (test, expected) in [
        ("; RUN: llc -mtriple=x86_64-linux < %s 2>&1 | FileCheck %s\n; CHECK: retq", "UNSUPPORTED"),
        ("; RUN: llc -march x86-64 %s -o %t\n; RUN: grep retq %t\n; XFAIL: *", "UNSUPPORTED"),
        ("; RUN: llc < %s\ntarget triple = \"armv7-linux-gnueabi\"", "UNSUPPORTED"),
        ("; RUN: llc -mtriple=arm64-apple-ios < %s", "UNSUPPORTED"),
        ("; RUN: llc -mtriple=amdgcn < %s", "UNSUPPORTED"),
        ("; RUN: llvm-mc -triple=mips %s", "UNSUPPORTED"),
        (&format!("; RUN: llc -mtriple=mips < %s\n{OURS} file"), "UNSUPPORTED"),
        (&format!("; RUN: llc -mtriple=mips < %s\n{OURS} absent"), "FAIL"),
        (&format!("{OURS} absent\ntarget triple = \"mips\""), "FAIL"),
        ("; RUN: llc -mtriple=riscv23 < %s", "FAIL"),
        ("; RUN: llc -mtriple=thumb6m < %s", "FAIL"),
        ("; RUN: llc -mtriple=arm46 < %s", "FAIL"),
        ("; RUN: llc -mtriple=mips < %s\n; RUN: llc -mtriple=riscv32 < %s -o %t\n; RUN: grep absent %t", "FAIL"),
        ("; RUN: llc -mtriple=mips < %s\n; RUN: seldag run %s", "FAIL"),
        (&format!("{OURS} absent && llc -mtriple=mips < %s"), "FAIL"),
        ("; RUN: not llc -mtriple=mips < %s\n; RUN: false", "FAIL"),
        ("; RUN: not llc -mtriple=mips < %s", "PASS"),
    ] {
        assert_eq!(verdict(test).0, expected, "{test}");
    }
}

#[test]
fn the_default_triple_is_the_last_resort() {
    let sandbox = Sandbox::new();
    let test = |flags, head| {
        format!("; RUN: llc {flags} < %s | grep -q 'bx.lr'\n{head}\ndefine void @f() {{\n  ret void\n}}\n")
    };
    sandbox.write("plain.ll", test("", "; REQUIRES: target=thumb{{.*}}"));
    sandbox.write("plain.s", "@ RUN: llvm-mc %s\nbx lr\n");
    assert_eq!(sandbox.run("seldag test --default-triple=thumbv6m-eabi .").succeeds(), "2 passed\n");
    sandbox
        .write("t/march.ll", test("-march=thumbv6m", ""))
        .write("t/own.ll", test("", "target triple = \"thumbv6m\""));
    sandbox.write("t/triple.ll", test("-mtriple=thumbv6m", ""));
    let report = sandbox.run("seldag test --default-triple=riscv32 t plain.s").expect_status(1).stdout;
    assert!(report.ends_with(" test --default-triple=riscv32 plain.s\n3 passed, 1 failed\n"), "{report}");
    assert!(sandbox.run("seldag test --default-triple=z80 t").fails().contains("unknown architecture `z80`"));
}

#[test]
fn failures_are_counted_by_cause() {
    let sandbox = Sandbox::new();
    let compile = |flags, check| format!("; RUN: llc -mtriple=riscv32 < %s {flags} | FileCheck %s\n; CHECK: {check}\n");
    sandbox.write("a.ll", compile("", "mul")).write("b.ll", compile("", "error: absent"));
    sandbox.write("c.ll", compile("-run-pass=a", "mul")).write("d.ll", compile("-run-pass=b 2>&1", "error: absent"));
    sandbox.write("e.ll", compile("", "sw ra, 12(sp) # 4-byte Folded Spill")).write("f.ll", "").write("g.ll", "");
    sandbox.write("h.ll", compile("-mtriple=mips", "mul")).write("i.ll", compile("", "div"));
    let report = sandbox.run("seldag test .").expect_status(1).stdout;
    let summary = "\
Failures by cause:
     3  the output differs from the checks (as in ./a.ll)
     2  the test has no RUN line (as in ./f.ll)
     2  unknown flag `-run-pass` (as in ./c.ll)
     1  a check wants a comment that only llc prints (as in ./e.ll)
Unsupported targets: mips (1)
1 unsupported, 8 failed
";
    assert!(report.ends_with(summary), "{report}");
}

#[test]
fn block_comments_are_printed_for_a_test_that_mentions_them() {
    let test = |checks| {
        format!(
            "; RUN: llc -mtriple=riscv32 < %s | FileCheck %s\ndefine void @f() {{\n{checks}\nentry:\n  ret void\n}}\n"
        )
    };
    for checks in [
        "; CHECK: # %bb.0:\n; CHECK-NEXT: ret",
        "; CHECK: # %entry",
        "; CHECK-LABEL: f: # @f",
        "; CHECK-LABEL: f:\n; CHECK-NEXT: ret\n; CHECK-NOT: # %bb.\n; Prose about # %bb.0:",
    ] {
        assert_eq!(verdict(&test(checks)).0, "PASS", "{checks}");
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", test("; CHECK: # %bb.0:\n; CHECK-NEXT: jr ra")).run("seldag test --update a.ll").succeeds();
    let checks = "; CHECK-LABEL: f:\n; CHECK-NEXT:  # %bb.0: # %entry\n; CHECK-NEXT:    ret";
    assert!(String::from_utf8_lossy(&sandbox.read("a.ll")).ends_with(&test(checks)));
}

#[test]
fn idle_directives_get_a_warning() {
    let (status, details) = verdict(
        "; RUN: echo a | FileCheck %s -check-prefixes RV32\n; NOTE: prose\n; RV32: a\n; RV32-NXET: b\n; RV64: a\n; RV64-NEXT: b",
    );
    assert_eq!(status, "PASS");
    assert_eq!(
        details.lines().filter(|line| line.contains("warning")).collect::<Vec<_>>(),
        [
            "a.test:4:3: warning: `RV32-NXET` is not a directive; did you mean `RV32-NEXT`?",
            "a.test:5:3: warning: no RUN line uses the prefix `RV64`; did you mean `RV32`?"
        ]
    );
}

#[test]
fn a_slow_test_is_stopped() {
    let outcome = Sandbox::new().write("a.test", "RUN: sleep 600 | cat").run("seldag test --timeout=1 a.test");
    assert!(outcome.expect_status(1).stdout.contains("time limit of 1s"));
}

#[test]
fn folders_are_searched_and_filtered() {
    let sandbox = Sandbox::new();
    sandbox.write("t/b.ll", "; RUN: true").write("t/a/c.s", "# RUN: true").write("t/d.test", "RUN: true");
    sandbox.write("t/Inputs/e.ll", "").write("t/notes.txt", "").write("empty/notes.txt", "");
    let listed = sandbox.run("seldag test -v -j1 t t/b.ll").succeeds();
    assert_eq!(listed, "PASS: t/a/c.s\nPASS: t/b.ll\nPASS: t/d.test\n3 passed\n");
    assert_eq!(sandbox.run("seldag test t --filter=[bc]\\.").succeeds(), "2 passed\n");
    assert!(sandbox.run("seldag test t --filter=z").fails().contains("no test's path matches"));
    assert!(sandbox.run("seldag test empty").fails().contains("found no tests"));
    assert!(sandbox.run("seldag test missing").fails().contains("cannot read `missing`"));
}

#[test]
fn the_printed_commands_reproduce_a_failure_despite_an_odd_path() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t/it's \"a\" $b/c d.ll",
        "; RUN: not false < %s 2>&1 | cat - '%s' %S/c*.ll | FileCheck %s\n; CHECK: {{^absent}}\n",
    );
    let report = sandbox.run("seldag test t").expect_status(1).stdout;
    let line = report.lines().find_map(|line| line.strip_prefix("$ ")).unwrap();
    let test = report.lines().skip_while(|line| !line.starts_with("To run")).nth(1).unwrap();
    for command in [line, test] {
        let outcome = sandbox.run_words(["sh", "-c", command], "").expect_status(1);
        assert!((outcome.stdout + &outcome.stderr).contains("CHECK: expected text not found"), "{command}");
    }
}
