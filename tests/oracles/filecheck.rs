//! `seldag filecheck` gives the verdicts of FileCheck 22.

#[path = "../common/filecheck_cases.rs"]
mod cases;

use fastrand::Rng;
use rayon::prelude::*;

use crate::common::{Sandbox, repository};

#[test]
fn the_fixed_cases_hold_filechecks_verdicts() {
    cases::check_verdicts_of("FileCheck-22");
}

#[test]
fn random_directives_get_the_same_verdict() {
    const SEEDS: u64 = 3000;
    let verdicts = (0..SEEDS).into_par_iter().map_init(Sandbox::new, |sandbox, seed| {
        let case = Case::random(&mut Rng::with_seed(seed));
        sandbox.write("checks", &case.checks);
        let [ours, theirs] = ["seldag filecheck", "FileCheck-22"]
            .map(|tool| sandbox.pipe(&format!("{tool} checks -dump-input=never {}", case.flags), &case.input));
        let agree = ours.status == theirs.status && !ours.stderr.contains("internal fault");
        (theirs.status, (!agree).then(|| format!("seed {seed}: {case:#?}\n{}--\n{}", ours.stderr, theirs.stderr)))
    });
    let (verdicts, differences): (Vec<_>, Vec<_>) = verdicts.unzip();
    let differences: Vec<_> = differences.into_iter().flatten().collect();
    let shown = differences[..differences.len().min(10)].join("\n");
    assert!(differences.is_empty(), "{} verdicts differ; seldag's comes first\n{shown}", differences.len());
    for (status, least_share) in [(0, 5), (1, 5), (2, 20)] {
        let count = verdicts.iter().filter(|&&verdict| verdict == Some(status)).count();
        assert!(count >= verdicts.len() / least_share, "only {count} cases end with status {status}");
    }
}

/// Each word of the input, with patterns that may match it. Few words make for many near misses.
#[rustfmt::skip]
const WORDS: &[(&str, &[&str])] = &[
    ("a", &["{{a|ab}}", "[[X:[a-z]+]]", "[[X]]", "{{[[:lower:]]}}", "A", "[[$G:.]]", "{{a?}}", "{{^a}}"]),
    ("ab", &["{{a|ab}}", "[[X:a|ab]]", "[[X:a*]][[Y:.*]]", "[[X]]", "{{(ab)+}}", "[[$G]]b", "{{.*}}", "b{{$}}"]),
    ("aa", &["[[X:a]][[X]]", "[[Y:a+]]", "[[Y]]", "{{a{2,3} ?}}", "[[X:.+]]{{ *}}[[X]]", "[[X]][[X]]"]),
    ("B", &["b", "{{[^a ]}}", "{{[[:upper:]]+}}", "[[Y:[A-Z]]]", "[[Y]]", "{{[[:space:]]*B}}"]),
    ("f:", &["{{f|g}}:", "{{^}}f:", "{{[[:alpha:]][[:punct:]]}}"]),
    ("[x]", &["[[[Y:x]]]", r"{{\[x]}}", "{{[][x]+}}", "[{{.}}]"]),
    ("1", &["[[#N:]]", "[[#N]]", "[[#N-1]]", "[[#]]", "[[@LINE]]", "[[#div(N,2)]]", "[[#min(N, M)]]", "[[#$K:]]"]),
    ("2", &["[[#N:]]", "[[#N+1]]", "[[#M:N+1]]", "[[#mul(N,2)]]", "[[#@LINE]]", "[[@LINE-1]]", "[[#$K+1]]"]),
    ("010", &["[[#%.3u,]]", "[[#%.2,M:]]", "[[#%.3u,N+9]]", "[[#N:]]", "0[[#012]]", "[[#%.3x, 0b10000]]"]),
    ("-3", &["[[#%d,S:]]", "[[#S]]", "[[#%d,N-4]]", "[[#N-4]]", "-[[#M:]]", "[[#%d, == -(3)]]", "[[#%d,-3]]"]),
    ("0x1f", &["[[#%#x,H:]]", "[[#H]]", "0x[[#%x,N+30]]", "[[#%#X,]]", "[[#H+N]]", "[[#%#.2x,max(H,0x1F)]]"]),
];

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "-match-full-lines", "-strict-whitespace", "-ignore-case", "-enable-var-scope", "-allow-empty",
    "-implicit-check-not=B", "-implicit-check-not={{[0-9]}}", "-allow-deprecated-dag-overlap",
    "-check-prefixes=CHECK,CHECK-B -allow-unused-prefixes",
];

#[derive(Debug)]
struct Case {
    flags: String,
    checks: String,
    input: String,
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Some of `atoms` in a row, which is seldom well formed.
fn jumble(rng: &mut Rng, atoms: &str) -> String {
    let atoms: Vec<_> = atoms.split(' ').collect();
    (0..rng.usize(1..6)).map(|_| pick(rng, &atoms)).collect()
}

impl Case {
    /// The directives roughly follow the input, so that the later ones are reached.
    fn random(rng: &mut Rng) -> Self {
        let mut flags: Vec<_> = FLAGS.iter().copied().filter(|_| rng.usize(..9) == 0).collect();
        if rng.usize(..4) > 0 {
            flags.push("-DX=a -DY=B -D$G=a -D#N=1 -D#M=2 -D#$K=1 -D#%d,S=-3 -D#%#x,H=31");
        }
        let (mut checks, mut input) = (Vec::new(), String::new());
        for _ in 0..rng.usize(1..6) {
            let mut patterns = Vec::new();
            for _ in 0..rng.usize(..4) {
                let (word, alternatives) = WORDS[rng.usize(..WORDS.len())];
                input.extend([word, pick(rng, &[" ", " ", " ", " ", " ", "  ", "\t"])]);
                patterns.push(match rng.usize(..40) {
                    0 => format!("{{{{{} }}}}", jumble(rng, r"a b . * + ? | ( ) [ ] ^ $ - \ {1} {1, [:digit:]")),
                    1 => format!("[[#{}]]", jumble(rng, "N M X 1 0x + - ( ) , : % %x, .2 == add( @LINE")),
                    2..20 => pick(rng, alternatives).into(),
                    _ => word.into(),
                });
            }
            if rng.usize(..4) > 0 {
                input.truncate(input.trim_end_matches([' ', '\t']).len());
            }
            input += pick(rng, &["\n", "\n", "\n", "\n", "\n", "\r\n", "\n\n", ""]);
            if patterns.is_empty() && !checks.is_empty() {
                checks.push("CHECK-EMPTY:".to_owned());
            }
            for group in patterns.chunks(rng.usize(1..4)) {
                let mut suffixes = vec!["", "", "", "", "-DAG", "-DAG", "-DAG", "-NOT", "-COUNT-1", "{LITERAL}", "-B"];
                if !checks.is_empty() {
                    suffixes.extend(["-NEXT", "-NEXT", "-SAME", "-COUNT-2"]);
                }
                if !group.concat().contains("[[") || rng.usize(..8) == 0 {
                    suffixes.extend(["-LABEL"; 3]);
                }
                let lead = pick(rng, &["; ", "; ", "; ", "; ", "", "", "", "x ", "COM: ", "-"]);
                let gap = pick(rng, &["", " ", "  "]);
                checks.push(format!("{lead}CHECK{}:{gap}{}", pick(rng, &suffixes), group.join(" ")));
            }
        }
        if checks.len() > 1 && rng.usize(..4) == 0 {
            let at = rng.usize(1..checks.len());
            checks.swap(at - 1, at);
        }
        // FileCheck misreads a directive whose colon is the last byte of the file.
        Self { flags: flags.join(" "), checks: checks.join("\n") + "\n", input }
    }
}

#[test]
fn checks_written_from_llcs_output_satisfy_filecheck() {
    let targets = [("riscv32", "CHECK,RV"), ("thumbv6m", "CHECK,THUMB"), ("aarch64", "CHECK,A64")];
    let runs = targets.map(|(triple, prefixes)| {
        format!("; RUN: llc-22 -mtriple={triple} < %s | FileCheck-22 %s -check-prefixes={prefixes}\n")
    });
    let program = std::fs::read_to_string(repository("tests/pitfalls/rotate-lookalikes.ll")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", runs.concat() + &program);
    assert!(sandbox.run("seldag test --update a.ll").succeeds().ends_with("1 updated\n"));
    assert_eq!(sandbox.run("seldag test --update a.ll").succeeds(), "1 passed\n");
    let labels = String::from_utf8(sandbox.read("a.ll")).unwrap().matches("-LABEL: ").count();
    assert_eq!(labels, targets.len() * program.matches("\ndefine ").count());
}
