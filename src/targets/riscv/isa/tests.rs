use super::feature::{FEATURES, RV32, RV64, architecture, directives, with_architecture};
use super::{InstructionSet, op, reg};
use crate::mc::{self, ElfFile, Features, Format, Machine, Module, Request, Section, Style, Symbols};
use crate::support::diagnostic::Span;
use crate::support::source::Source;

const STYLE: Style = Style { aliases: true, hexadecimal: false };
const TEXT: Format = Format::Text { style: STYLE, show_encoding: false };

fn with(mut base: Features, list: &str) -> Features {
    assert!(base.apply(list, FEATURES).is_empty(), "{list}");
    base
}

fn machine(list: &str) -> Machine {
    Machine::new(&InstructionSet, with(RV32, list))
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
    Ok(mc::list("test", &ElfFile::parse(object)?, machine("+c"), &request))
}

/// A module whose two functions use a macro from its top-level assembly. The second has its own features.
fn two_functions(format: Format) -> Vec<u8> {
    let symbols = Symbols::default();
    let module = Module::new(machine("+c"), &symbols, format).unwrap();
    let mut chunks =
        vec![module.assemble(".equ STEP, 3\n.macro bump r; addi \\r, \\r, STEP; .endm", Span::at(0)).unwrap()];
    for (number, features) in [(0, "+c"), (1, "+zbb")] {
        let mut out = module.chunk(number);
        out.section(Section::named(".text"));
        out.set_features(with(RV32, features));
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
    let (assembled, _) = mc::assemble(&Source::new("test", text), machine("+c"), Format::Object).unwrap();
    let object = listing(&two_functions(Format::Object)).unwrap();
    assert!(object.contains(" 0000 0d05fdfd f5bf1305 3500e39e 05fe6ff0"), "{object}");
    assert_eq!(listing(&assembled).unwrap(), object);
}

#[test]
fn an_error_in_inline_assembly_points_at_its_instruction() {
    let (symbols, source) = (Symbols::default(), Source::new("f.ll", "\n  call void asm"));
    let module = Module::new(machine("+c"), &symbols, TEXT).unwrap();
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
    let (object, _) = mc::assemble(&Source::new("test", text), machine("+c"), Format::Object).unwrap();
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
        refused[0] += usize::from(mc::assemble(&Source::new("test", text), machine("+c,+relax"), format).is_err());
    }
    let (object, _) = mc::assemble(&Source::new("test", SAMPLES[2]), machine("+c,+relax"), Format::Object).unwrap();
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
    for (list, text) in [
        ("+m,+c,+zbb", "rv32i2p1_m2p0_c2p0_zbb1p0"),
        ("+e,+zca,+zaamo,+zalrsc", "rv32e2p0_a2p1_c2p0"),
        ("+d,+zcf,+zcmp", "rv32i2p1_f2p2_d2p2_zicsr2p0_zca1p0_zcf1p0_zcmp1p0"),
    ] {
        assert_eq!(architecture(with(RV32, list)), text);
    }
    let relaxing = with(RV64, "+relax");
    for text in ["rv64imc_zbb", "rv64i2p1_m2p0_c2p0_h1p0_zbb1p0_xvendor1p0", "rv64imczbb"] {
        assert_eq!(with_architecture(relaxing, text), Some(with(relaxing, "+m,+c,+zbb")), "{text}");
    }
    assert_eq!(with_architecture(RV64, "rv32i"), None);
}

#[test]
fn a_whole_takes_its_parts_with_it_only_if_it_was_on() {
    for (list, same) in [
        ("+c,+zca,+zcb,-c", ""),
        ("+a,+zaamo,+zalrsc,-a", ""),
        ("+f,+zca,+zaamo,-a,-c", "+f,+zca,+zaamo"),
        ("+a,-zaamo", "+zalrsc"),
        ("+d,+c", "+c,+zcf,+zcd"),
        ("+zbb,+zbkb,-zbb", "+zbkb"),
        ("+zbb,-zbb", ""),
    ] {
        assert_eq!(with(RV32, list), with(RV32, same), "{list}");
    }
}

#[test]
fn options_lead_between_features() {
    let options = |from, to| directives(with(RV32, from), with(RV32, to)).join("; ").replace(".option\t", "");
    assert_eq!(options("+c", "+zbb,+relax"), "arch, +zbb; norvc; relax");
    assert_eq!(options("+c,+d", "+zca,+f"), "arch, rv32i2p1_f2p2_zicsr2p0_zca1p0");
}

#[cfg(feature = "oracles")]
#[test]
fn encodings_agree_with_llvm() {
    let richest = "+m,+a,+f,+d,+c,+zcb,+zicond,+zba,+zbb,+zbkb,+zbs";
    for triple in ["riscv32", "riscv64"] {
        for (features, style) in
            [(richest, ""), (richest, "-M no-aliases"), ("+zcmp,+zbkb,+zalrsc", ""), ("+e,+zcmp", "")]
        {
            let mut machine = crate::targets::machine(triple).unwrap();
            machine.features.apply(features, FEATURES);
            let flags = format!("-triple={triple} -mattr={features} {style}");
            // llvm-mc also decodes the moves that are reserved: to one register twice, or with a register that E lacks.
            let is_reserved: fn(&str) -> bool = match features.starts_with("+e") {
                true => |text| text.starts_with("cm.mv"),
                false => |text| text.starts_with("cm.mvsa01") && text[10..12] == text[14..],
            };
            crate::mc::round_trip::check_against_llvm(machine, &flags, is_reserved);
        }
    }
}
