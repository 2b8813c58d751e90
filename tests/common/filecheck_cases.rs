//! A fixed case for each feature of FileCheck. One test asks seldag for the verdicts, another FileCheck itself.

use crate::common::Sandbox;

const PASS: i32 = 0;
const FAIL: i32 = 1;
const ERROR: i32 = 2;

/// Flags, check file, input and exit status.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, i32)] = &[
    ("", "CHECK: a\nCHECK: b", "a b", PASS),
    ("", "CHECK: a\nCHECK: b", "b a", FAIL),
    ("", "CHECK:\n", "a", ERROR),
    ("", "nothing", "a", ERROR),
    ("", "CHECK: a\r\nCHECK-NEXT: b{{$}}\r\n", "a\r\nb\r\n", PASS),
    ("", "CHECK: a\nCHECK-NEXT: b", "a\nb", PASS),
    ("", "CHECK: a\nCHECK-NEXT: b", "a\n\nb", FAIL),
    ("", "CHECK: a\nCHECK-NEXT: b", "a b\nb", FAIL),
    ("", "CHECK-DAG: a\nCHECK-NEXT: b", "a\nb", ERROR),
    ("", "CHECK: a\nCHECK-SAME: b", "a b", PASS),
    ("", "CHECK: a\nCHECK-SAME: b", "a\nb", FAIL),
    ("", "CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a b x", PASS),
    ("", "CHECK: a\nCHECK-NOT: x", "a b x", FAIL),
    ("", "CHECK-NOT: [[UNDEFINED]]", "a", FAIL),
    ("", "CHECK-DAG: b\nCHECK-DAG: a", "a b", PASS),
    ("", "CHECK-DAG: a\nCHECK-DAG: a", "a", FAIL),
    ("-allow-deprecated-dag-overlap", "CHECK-DAG: a\nCHECK-DAG: a", "a", PASS),
    ("", "CHECK-DAG: b\nCHECK-NOT: x\nCHECK-DAG: a", "a b", FAIL),
    ("", "CHECK: a\nCHECK-DAG-NOT: b", "a", ERROR),
    ("", "CHECK-LABEL: f:\nCHECK: a\nCHECK-LABEL: g:", "f: a g:", PASS),
    ("", "CHECK-LABEL: f:\nCHECK: a\nCHECK-LABEL: g:", "f: g: a g:", FAIL),
    ("", "CHECK-LABEL: [[X:f]]", "f", ERROR),
    ("", "CHECK: a\nCHECK-EMPTY:\nCHECK-EMPTY:\nCHECK-NEXT: b", "a\n\n\nb", PASS),
    ("", "CHECK: a\nCHECK-EMPTY:\n", "a\n \nb", FAIL),
    ("", "CHECK: a\nCHECK-EMPTY: b", "a\n\n", ERROR),
    ("", "CHECK-COUNT-3: a\nCHECK-NOT: a", "a a\na", PASS),
    ("", "CHECK-COUNT-3: a", "a a", FAIL),
    ("", "CHECK-COUNT-0: a", "a", ERROR),
    ("", "CHECK: a\nCHECK_NEXT: b", "a\nb", ERROR),
    ("", "CHECK{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}", PASS),
    ("", "CHECK: a\nCHECK-NEXT{LITERAL}: {{b}}", "a\nb", FAIL),
    ("", "COM: CHECK: x\nRUN: CHECK: y\nXCHECK: z\nCHECK: a", "a", PASS),
    ("", "COM-NEXT: CHECK: x", "a", FAIL),
    ("-comment-prefixes=SKIP", "SKIP: CHECK: x\nCOM: CHECK: a", "a", PASS),
    ("", "CHECK: {{^[[:alpha:]]+[[:space:]][[:digit:]]{2,3}$}}", "ab\n123", PASS),
    ("", "CHECK: a{{[^x]*}}b", "a\nb", FAIL),
    ("", r"CHECK: {{\d[\d]}}", r"d\", PASS),
    ("", "CHECK: {{a|ab}}\nCHECK-NOT: b", "ab", PASS),
    ("", "CHECK: {{[[:<:]]a[[:>:]]}}", "ab ba", FAIL),
    ("", "CHECK: {{a**}}", "a", ERROR),
    ("", "CHECK: {{a", "a", ERROR),
    ("", "CHECK: [[R:r[0-9]+]] =\nCHECK: use [[R]]", "r12 =\nuse r12", PASS),
    ("", "CHECK: [[R:r[0-9]+]] =\nCHECK: use [[R]]", "r12 =\nuse r1", FAIL),
    ("", "CHECK: op [[R:r[0-9]+]], [[R]]{{$}}\nCHECK-NEXT: end", "op r1, r12\nop r3, r3\nend", PASS),
    ("", "CHECK: [[[R:r.]]]\nCHECK: [[R]]", "[r1] r1", PASS),
    ("", "CHECK: [[#N:]]\nCHECK: [[#N+1]] [[#mul(N,N)-(N-2)]]", "7\n8 44", PASS),
    ("", "CHECK: [[#%#.4X,A:]]\nCHECK: [[#A+1]] [[#%d,0-A]] [[#%x,A]]", "0x00AF\n0x00B0 -175 af", PASS),
    ("", "CHECK: [[#%d,N:]]\nCHECK: [[#min(div(N,2),max(N,-4))]] [[#M:==sub(3,N)]] [[#]]", "-7\n-4 10 5", PASS),
    ("", "CHECK: [[#N:]]\nCHECK: [[#add(N,N)]]", "18446744073709551615\n36893488147419103230", PASS),
    ("", "CHECK: [[#N:]]\nCHECK: [[#N-8]]", "7\n-1", FAIL),
    ("", "CHECK: [[#div(1,0)]]", "0", FAIL),
    ("", "CHECK: [[#N:]] [[#N]]", "1 1", ERROR),
    ("", "CHECK: [[#%x,A:]] [[#B:]]\nCHECK: [[#A+B]]", "1 1 2", ERROR),
    ("", "\nCHECK: [[@LINE]] [[@LINE+1]] [[#@LINE-1]]", "2 3 1", PASS),
    ("-check-prefix=A -check-prefix B", "A: a\nCHECK: x\nB: b", "a b", PASS),
    ("--check-prefixes=A,B", "A: a", "a", ERROR),
    ("--check-prefixes=A,B -allow-unused-prefixes", "A: a", "a", PASS),
    ("--check-prefixes=A,A", "A: a", "a", ERROR),
    ("-input-file checks", "CHECK: itself", "a", PASS),
    ("-input-file=missing", "CHECK: a", "a", ERROR),
    ("-implicit-check-not=x", "CHECK: a x", "a x", PASS),
    ("-implicit-check-not=x", "CHECK: a", "a x", FAIL),
    ("-implicit-check-not=x", "", "a", PASS),
    ("-match-full-lines", "CHECK: a b", "  a   b ", PASS),
    ("-match-full-lines", "CHECK: a", "a b", FAIL),
    ("-match-full-lines -strict-whitespace", "CHECK: a", "a", FAIL),
    ("", "CHECK: a b", "a\t b", PASS),
    ("-strict-whitespace", "CHECK: a b", "a\tb", FAIL),
    ("-ignore-case", "CHECK: aB{{[c-d]}}", "AbC", PASS),
    ("-ignore-case -ignore-case=false", "CHECK: a", "A", FAIL),
    ("", "CHECK: [[X:a]]\nCHECK-LABEL: f\nCHECK: [[X]]", "a f a", PASS),
    ("-enable-var-scope", "CHECK: [[X:a]]\nCHECK-LABEL: f\nCHECK: [[X]]", "a f a", FAIL),
    ("-enable-var-scope", "CHECK: [[$X:a]]\nCHECK-LABEL: f\nCHECK: [[$X]]", "a f a", PASS),
    ("", "CHECK-NOT: a", "", ERROR),
    ("-allow-empty", "CHECK-NOT: a", "", PASS),
    ("-dump-input=always -dump-input-context=1 -dump-input-filter=all -vv", "CHECK: a", "a", PASS),
    ("-dump-input never", "CHECK: b", "a", FAIL),
    ("-DX=a.b -D#%x,N=0x10 -D#M=N+1", "CHECK: [[X]] [[#M]]", "a.b 11", PASS),
    ("-DX=a.b", "CHECK: [[X]]", "acb", FAIL),
    ("-DX=a -DX=b", "CHECK: [[X]]", "a", PASS),
    ("-DX", "CHECK: a", "a", ERROR),
];

pub fn check_verdicts_of(tool: &str) {
    let sandbox = Sandbox::new();
    let wrong = CASES.iter().filter_map(|case @ &(flags, checks, input, status)| {
        let outcome = sandbox.write("checks", checks).pipe(&format!("{tool} checks {flags}"), input);
        (outcome.status != Some(status) || outcome.stderr.contains("internal fault"))
            .then(|| format!("{case:?} gave {:?}\n{}", outcome.status, outcome.stderr))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}
