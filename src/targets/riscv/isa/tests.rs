use super::feature::{C, M, RELAX, RV32, RV64, ZBB, ZMMUL, architecture, directives, with_architecture};
use super::{InstructionSet, op, reg};
use crate::mc::{self, ElfFile, Features, Format, Machine, Module, Request, Section, Style, Symbols};
use crate::support::diagnostic::Span;
use crate::support::source::Source;

const STYLE: Style = Style { aliases: true, hexadecimal: false };
const TEXT: Format = Format::Text { style: STYLE, show_encoding: false };

fn machine(features: Features) -> Machine {
    Machine::new(&InstructionSet, RV32 | features)
}

fn listing(object: &[u8]) -> Result<String, String> {
    let request = Request {
        section_headers: true,
        symbols: true,
        relocations: true,
        contents: true,
        code: true,
        only_sections: Vec::new(),
        only_symbols: Vec::new(),
        raw_bytes: false,
        leading_addresses: true,
        skips_zeros: true,
        style: STYLE,
    };
    Ok(mc::list("test", &ElfFile::parse(object)?, machine(C), &request))
}

/// A module whose two functions use a macro from its top-level assembly. The second has its own features.
fn two_functions(format: Format) -> Vec<u8> {
    let symbols = Symbols::default();
    let module = Module::new(machine(C), &symbols, format).unwrap();
    let mut chunks =
        vec![module.assemble(".equ STEP, 3\n.macro bump r; addi \\r, \\r, STEP; .endm", Span::at(0)).unwrap()];
    for (number, features) in [(0, C), (1, ZBB)] {
        let mut out = module.chunk(number);
        out.section(Section::named(".text"));
        out.set_features(RV32 | features);
        let top = out.label("BB", 1);
        out.define(top);
        out.assemble("1: bump a0; bnez a1, 1b", Span::at(0)).unwrap();
        out.inst(op::JAL, &[reg::ZERO.into(), top.into()]);
        chunks.push(out.finish());
    }
    module.finish(chunks).unwrap()
}

#[test]
fn chunks_make_the_same_code_as_text_and_as_an_object() {
    let text = String::from_utf8(two_functions(TEXT)).unwrap();
    assert_eq!(text.matches(".text").count(), 1, "{text}");
    assert!(text.contains(".LBB1_1:\n.Ltmp1_0:\n\taddi\ta0, a0, 3\n"), "{text}");
    let (assembled, _) = mc::assemble(&Source::new("test", text), machine(C), Format::Object).unwrap();
    let object = listing(&two_functions(Format::Object)).unwrap();
    assert!(object.contains(" 0000 0d05fdfd f5bf1305 3500e39e 05fe6ff0"), "{object}");
    assert_eq!(listing(&assembled).unwrap(), object);
}

#[test]
fn an_error_in_inline_assembly_points_at_its_instruction() {
    let (symbols, source) = (Symbols::default(), Source::new("f.ll", "\n  call void asm"));
    let module = Module::new(machine(C), &symbols, TEXT).unwrap();
    let error = source.locate(module.chunk(0).assemble("nop\n\tslli a0, a0, 40", Span::at(3)).unwrap_err());
    let text = error.to_string();
    assert!(text.starts_with("f.ll:2:3: error: expected an integer in the range [0, 31]"), "{text}");
    assert_eq!(error.notes, ["note: in the assembly text: slli a0, a0, 40"]);
}

/// Each branch is put out of reach by the widening of the next, which would take a pass for each.
#[test]
fn a_long_chain_of_widenings_ends() {
    let links = (1..=5000).map(|link| format!("beqz a0, .L{link}; .space 2; .L{}: .space 246\n", link - 1));
    let text = links.collect::<String>() + ".space 300; .L5000:";
    let (object, _) = mc::assemble(&Source::new("test", text), machine(C), Format::Object).unwrap();
    assert!(listing(&object).unwrap().contains(&format!(".text         {:08x}", 5000 * 252 + 300)));
}

#[test]
fn damaged_input_is_an_error_at_worst() {
    const ROUNDS: usize = 2000;
    const SAMPLES: [&str; 4] = [
        include_str!("../../../../ir-tests/mc/riscv/data.s"),
        include_str!("../../../../ir-tests/mc/riscv/macros.s"),
        include_str!("../../../../ir-tests/mc/riscv/linker-relaxation.s"),
        include_str!("../../../../ir-tests/mc/riscv/pseudo-instructions.s"),
    ];
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), [0; 2]);
    let lines = SAMPLES.iter().flat_map(|sample| sample.lines()).filter(|line| !line.starts_with('#'));
    let lines: Vec<Vec<_>> = lines.map(|line| line.split_inclusive([' ', ',', '(', ')', '"']).collect()).collect();
    let odd = ["é", "\\", "'", "\"", "-", ".", "0x7fffffffffffffff", "1f", "%", "=", ":", "\0"];
    let words: Vec<_> = lines.iter().flatten().copied().chain(odd.repeat(10)).collect();
    for _ in 0..ROUNDS {
        let mut text = String::new();
        for line in lines.iter().skip(random.usize(..lines.len())).take(random.usize(1..15)) {
            text.extend(
                line.iter().map(|&word| if random.u8(..20) == 0 { words[random.usize(..words.len())] } else { word }),
            );
            text.push('\n');
        }
        let format = if random.bool() { TEXT } else { Format::Object };
        refused[0] += usize::from(mc::assemble(&Source::new("test", text), machine(C | RELAX), format).is_err());
    }
    let (object, _) = mc::assemble(&Source::new("test", SAMPLES[2]), machine(C | RELAX), Format::Object).unwrap();
    for _ in 0..ROUNDS {
        let mut damaged = object.clone();
        (0..random.u8(1..6))
            .for_each(|_| damaged[random.usize(..object.len())] = random.u8(..) | if random.bool() { 0xff } else { 0 });
        damaged.truncate(random.usize(..10 * object.len()));
        refused[1] += usize::from(listing(&damaged).is_err());
    }
    assert!(refused.iter().all(|count| (ROUNDS / 10..ROUNDS - ROUNDS / 20).contains(count)), "{refused:?}");
}

#[test]
fn architecture_strings_are_read_and_written() {
    assert_eq!(architecture(RV32 | M | ZMMUL | C | ZBB), "rv32i2p1_m2p0_c2p0_zbb1p0");
    for text in ["rv64imc_zbb", "rv64i2p1_m2p0_f2p2_c2p0_zbb1p0_xvendor1p0", "rv64imczbb"] {
        assert_eq!(with_architecture(RV64 | RELAX, text), Some(RV64 | RELAX | M | ZMMUL | C | ZBB), "{text}");
    }
    assert_eq!(with_architecture(RV64, "rv32i"), None);
}

#[test]
fn options_lead_between_features() {
    assert_eq!(directives(RV32 | C, RV32 | ZBB | RELAX), [".option\tarch, +zbb", ".option\tnorvc", ".option\trelax"]);
}

#[cfg(feature = "oracles")]
#[test]
fn encodings_agree_with_llvm() {
    const FEATURES: &str = "+m,+a,+c,+zba,+zbb,+zbs";
    for triple in ["riscv32", "riscv64"] {
        let mut machine = crate::targets::machine(triple).unwrap();
        machine.features.apply(FEATURES, super::TABLE.features);
        for style in ["", "-M no-aliases"] {
            crate::mc::round_trip::check_against_llvm(
                machine,
                &format!("-triple={triple} -mattr={FEATURES} {style}"),
                |_| false,
            );
        }
    }
}
