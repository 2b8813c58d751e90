//! Damaged lines of assembly. What llvm-mc refuses must be refused, and what both take must have the same bytes.
//!
//! The lines start as the disassembly of random bits, and as those of `lines/`, which has what that seldom or never
//! prints. `MUTANTS=200000` in the environment searches for longer.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use object::read::elf::{ElfFile32, ElfFile64};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};
use regex::Regex;

use crate::common::{Sandbox, repository};

const LLVM: &str = "llvm-mc-22 --disable-symbolication";
const MUTANTS: usize = 15_000;
const RANDOM_WORDS: usize = 20_000;
/// seldag stops after a thousand errors.
const BATCH: usize = 990;

#[rustfmt::skip]
const NUMBERS: &[i64] = &[
    0, 1, 2, 3, 4, 5, 7, 8, 12, 15, 16, 24, 31, 32, 33, 48, 63, 64, 127, 128, 255, 256, 508, 1020, 1024, 2047, 2048, 4095,
    4096, 0xffff, 0x10000, 0xfffff, 0xfff000, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 0x1_0000_0000, i64::MAX,
];

/// A line's words, numbers, marks and spaces.
type Tokens = Vec<String>;

fn tokens(line: &str) -> Tokens {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    let runs = line.as_bytes().chunk_by(|left, right| is_word(left) && is_word(right));
    runs.map(|run| String::from_utf8_lossy(run).replace('\t', " ")).collect()
}

struct Mutator {
    random: Rng,
    lines: Vec<Tokens>,
    /// Names of registers and the like, which stand in no sound line.
    odd_words: Tokens,
}

impl Mutator {
    fn mutant(&mut self) -> String {
        let mut line = self.any_line();
        (0..self.random.choice([1, 1, 1, 2, 2, 3]).unwrap()).for_each(|_| self.damage(&mut line));
        line.concat()
    }

    fn any_line(&mut self) -> Tokens {
        self.random.choice(&self.lines).unwrap().clone()
    }

    fn damage(&mut self, line: &mut Tokens) {
        let (other, random) = (self.any_line(), &mut self.random);
        let words =
            |line: &Tokens| Vec::from_iter((1..line.len()).filter(|&at| line[at].starts_with(char::is_alphanumeric)));
        let (at, other_at) = (random.usize(1..=line.len()), random.usize(1..=other.len()));
        let (word, second_word) = (random.choice(words(line)), random.choice(words(line)));
        let other_word = random.choice(words(&other));
        match (random.u8(..14), word) {
            (0 | 1, Some(word)) => line[word] = line[second_word.unwrap()].clone(),
            (2, Some(word)) => line.swap(word, second_word.unwrap()),
            (3 | 4, Some(word)) if let Some(other_word) = other_word => line[word] = other[other_word].clone(),
            (5 | 6, Some(word)) => line[word] = random.choice(&self.odd_words).unwrap().clone(),
            (7 | 8, Some(word)) => {
                let number = random.choice(NUMBERS).unwrap();
                line[word] = if random.u8(..4) == 0 { -number } else { *number }.to_string();
            }
            (9, _) if at < line.len() => _ = line.remove(at),
            (10, _) => line.truncate(at),
            (11, _) => line.insert(at, other[other_at - 1].clone()),
            (12, _) => _ = line.splice(at.., other[other_at..].iter().cloned()),
            _ => line[0] = other[0].clone(),
        }
    }
}

struct Assemblers<'a> {
    sandbox: Sandbox,
    flags: &'a str,
}

impl Assemblers<'_> {
    /// One line for each way of writing operands that random bits lead to.
    fn disassembled(&self, random: &mut Rng) -> Vec<Tokens> {
        let word = |_| format!("[{}]\n", random.u32(..).to_le_bytes().map(|byte| format!("{byte:#x}")).join(" "));
        self.sandbox.write("words.txt", (0..RANDOM_WORDS).map(word).collect::<String>());
        let (numbers, mut shapes) = (Regex::new(r"-?\d+|\bf?[ast]\d+|\b(zero|ra|[gt]p)\b").unwrap(), BTreeMap::new());
        for style in ["", "-M no-aliases"] {
            let listing = self.sandbox.run(&format!("seldag mc {} {style} -disassemble words.txt", self.flags)).stdout;
            for line in listing.lines().map(str::trim) {
                shapes.entry(numbers.replace_all(line, "").into_owned()).or_insert_with(|| tokens(line));
            }
        }
        assert!(shapes.len() > 50, "only {} kinds of line were decoded", shapes.len());
        shapes.into_values().collect()
    }

    /// The bytes and relocations of each of `lines` that `tool` takes.
    fn accepted<'a>(&self, tool: &str, mut lines: Vec<&'a str>) -> BTreeMap<&'a str, String> {
        const LINES_EACH: usize = 4;
        let error = Regex::new(r"(?m)^in\.s:([0-9]+):[0-9]+: error").unwrap();
        loop {
            let framed = |(index, line)| format!(".section .case{index},\"ax\"\n{line}\n.p2align 2\n1: .word 0\n");
            self.sandbox.write("in.s", lines.iter().enumerate().map(framed).collect::<String>());
            let outcome = self.sandbox.run(&format!("{tool} {} -filetype=obj in.s -o out.o", self.flags));
            if outcome.status == Some(0) {
                break;
            }
            let numbers = error.captures_iter(&outcome.stderr).map(|found| found[1].parse::<usize>().unwrap());
            let refused: BTreeSet<_> = numbers.map(|number| lines[(number - 1) / LINES_EACH]).collect();
            if refused.is_empty() || outcome.stderr.contains("internal fault") {
                // llvm-mc crashes on some lines, and gives no place for others. Either is a refusal.
                assert!(tool == LLVM, "{tool}: {}", outcome.stderr);
                let halves = lines.chunks(lines.len().div_ceil(2)).filter(|half| half.len() < lines.len());
                return halves.flat_map(|half| self.accepted(tool, half.into())).collect();
            }
            lines.retain(|line| !refused.contains(line));
        }
        let file = self.sandbox.read("out.o");
        let mut sections = match ElfFile32::<object::Endianness>::parse(&*file) {
            Ok(file) => contents(&file),
            Err(_) => contents(&ElfFile64::<object::Endianness>::parse(&*file).unwrap()),
        };
        let described = |(index, line)| (line, sections.remove(&format!(".case{index}")).unwrap());
        lines.into_iter().enumerate().map(described).collect()
    }
}

/// The bytes and relocations of each section. Assemblers are free in how they name a place within the file.
fn contents<'a>(file: &impl Object<'a>) -> BTreeMap<String, String> {
    let sections = file.sections().map(|section| {
        let mut text = format!("{:02x?}", section.data().unwrap());
        for (offset, relocation) in section.relocations() {
            text += &format!(" {offset}: {:?}", relocation.flags());
            if let RelocationTarget::Symbol(index) = relocation.target()
                && let Some(symbol) = file.symbol_by_index(index).ok().filter(ObjectSymbol::is_undefined)
            {
                text += &format!(" {}{:+}", symbol.name().unwrap(), relocation.addend());
            }
        }
        (section.name().unwrap().into(), text)
    });
    sections.collect()
}

struct Target {
    seldag: &'static str,
    /// It holds the odd words, an empty line, and sound statements.
    file: &'static str,
    /// A regex for what seldag reads although llvm-mc does not. The manual lists these.
    wider: &'static str,
    /// A regex for what may be other bytes of the same meaning.
    other_bytes: &'static str,
}

/// An immediate may be a distance that only layout finds.
const DISTANCE: &str = r"1f[ +0-9]*-|- ?1f|far-far";

const AARCH64: Target = Target {
    seldag: "seldag mc",
    file: "aarch64.txt",
    wider: r"^(ldr|ldrsw|cbn?z|tbn?z) .*, *(lsl|lsr|asr|ror|msl|[su]xt[bhwx])\b|[^#]:tprel_hi12:.*lsl|:lo12: *-?[0-9]|\bip[01]\b|^adrp .*:pg_hi21:|(lsl|lsr|asr|ror|msl|[su]xt[bhwx]) *[-+(]",
    // llvm-mc does not cut a number down to its low 12 bits.
    other_bytes: ":lo12: *[0-9]",
};

const THUMB1: Target = Target {
    seldag: "seldag mc",
    file: "thumb1.txt",
    wider: r"^(cpy|neg |p?ssbb)|^rsbs +\w+ *,[^,]*$|^add .*pc *,[ #]*[0-9]|\[ *(pc|r15) *\]|^b.*[-+]|^[^#]*-[0-9]|-0\b|^(add|sub)s .*-|\.-\.",
    // An address in this file may be counted from a label or from its section.
    other_bytes: r"= *(1f|\.)",
};

const RISCV: Target = Target {
    seldag: "seldag mc -mattr=+long-branches",
    file: "riscv.txt",
    wider: r#"^pause|\bA0\b|^fence .*[A-Z]|^jump .*@plt|^c\.[bj].*[-+]|- *-|- *\(|^(call|tail|jump)\b.*([-+("]|1f| \.)"#,
    other_bytes: r"\bA0\b|^(li|la|lla) .*, *[-(]*[0-9]|^(la|lla|auipc|[ls][bhwd]u?) .*(1f|[ ,(]\.)|^j.*1f\+|%(hi|lo)\( *-?[0-9]",
};

fn check(flags: &str, Target { seldag, file, wider, other_bytes }: Target) {
    let text = std::fs::read_to_string(repository("tests/oracles/lines").join(file)).unwrap();
    let (odd_words, sound) = text.split_once("\n\n").unwrap();
    let sound: Vec<_> = sound.lines().flat_map(|line| line.split("; ")).collect();
    let (assemblers, mut random) = (Assemblers { sandbox: Sandbox::new(), flags }, Rng::with_seed(1));
    let mut lines = assemblers.disassembled(&mut random);
    // The written lines are about as likely as the decoded ones.
    lines.extend(sound.iter().map(|line| tokens(line)).cycle().take(lines.len().max(sound.len())));
    let odd_words = odd_words.split_whitespace().map(Into::into).collect();
    let mut mutator = Mutator { random, lines, odd_words };

    let count = std::env::var("MUTANTS").map_or(MUTANTS, |count| count.parse().unwrap());
    let mutants: BTreeSet<_> = (0..count).map(|_| mutator.mutant()).collect();
    let all: Vec<_> = mutants.iter().map(String::as_str).chain(sound.iter().copied()).collect();
    let ours: BTreeMap<_, _> = all.chunks(BATCH).flat_map(|lines| assemblers.accepted(seldag, lines.into())).collect();
    assert!((all.len() / 20..all.len() / 2).contains(&ours.len()), "{} of {} are taken", ours.len(), all.len());
    let theirs = assemblers.accepted(LLVM, ours.keys().chain(&sound).copied().collect());

    let [wider, other_bytes] = [wider, other_bytes].map(|lines| Regex::new(&format!("{lines}|{DISTANCE}")).unwrap());
    let mut differences = Vec::new();
    for (line, ours) in &ours {
        match theirs.get(line) {
            None if !wider.is_match(line) => differences.push(format!("`{line}` is not refused")),
            Some(theirs) if theirs != ours && !other_bytes.is_match(line) => {
                differences.push(format!("`{line}` is {ours}, not {theirs}"))
            }
            _ => {}
        }
    }
    let lost = sound.iter().filter(|&line| theirs.contains_key(line) && !ours.contains_key(line));
    differences.extend(lost.map(|line| format!("`{line}` is refused")));
    assert!(differences.is_empty(), "{} differences under {flags}:\n{}", differences.len(), differences.join("\n"));
}

#[test]
fn aarch64() {
    check("-triple=aarch64", AARCH64);
}

#[test]
fn thumb1() {
    check("-triple=thumbv6m-none-eabi", THUMB1);
}

#[test]
fn riscv32() {
    check("-triple=riscv32 -mattr=+m,+a,+d,+c,+zcb,+zicond,+zba,+zbb,+zbkb,+zbs", RISCV);
}

#[test]
fn riscv64() {
    check("-triple=riscv64 -mattr=+m,+a,+d,+c,+zcb,+zicond,+zba,+zbb,+zbkb,+zbs", RISCV);
}

#[test]
fn riscv_with_pushes_and_pops() {
    check("-triple=riscv64 -mattr=+f,+zcmp,+zbkb,+zaamo", RISCV);
    check("-triple=riscv32 -mattr=+e,+zcmp", RISCV);
}

#[test]
fn riscv32_without_extensions() {
    check("-triple=riscv32", RISCV);
}
