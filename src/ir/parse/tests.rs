use std::fmt::Write;

use super::*;
use crate::ir::{Address, Call, Datum, GlobalKind, Inst, Operand, Variable};
use crate::support::source::Source;

const LAYOUT: &str = "e-p:32:32-i64:64";
const PRINTED: &str = include_str!("../../../tests/ir/printed.ll");
const SAMPLES: [&str; 3] =
    [include_str!("../../../tests/ir/features.ll"), include_str!("../../../tests/ir/old.ll"), PRINTED];

fn module(text: &str) -> Result<Module<'_>> {
    Outline::scan(text)?.into_module(LAYOUT)
}

/// Everything in a body but its places in the source and the numbers of pooled things.
fn dump(module: &Module<'_>, body: &Body) -> String {
    let mut text = String::new();
    for (id, value) in body.values.entries() {
        write!(text, "{id}: {} = {:?}", module.types.display(value.ty), value.inst).unwrap();
        match value.inst {
            Inst::Call(Call { arguments, .. }) | Inst::Intrinsic { arguments, .. } => {
                write!(text, " {:?}", &body[arguments])
            }
            Inst::Gep { indices, .. } => write!(text, " {:?}", &body[indices]),
            Inst::Phi(incoming) => write!(text, " {:?}", &body[incoming]),
            Inst::Switch { cases, .. } => write!(text, " {:?}", &body[cases]),
            _ => Ok(()),
        }
        .unwrap();
        body.for_each_operand(&value.inst, |operand| {
            if let Operand::Constant(id) = operand {
                write!(text, " {:?}", module.constant(id)).unwrap();
            }
        });
        text.push('\n');
    }
    without_noise(&text)
}

fn without_noise(text: &str) -> String {
    thread_local!(static NOISE: regex::Regex = regex::Regex::new(r"\d+\.\.\d+|(const|type)\d+|Span \{.*?\}").unwrap());
    NOISE.with(|noise| noise.replace_all(text, "_").into())
}

fn by_grammar_alone(module: &Module<'_>, function: GlobalId) -> Result<Body> {
    read_body(module, function, Reader::parse_statements)
}

fn read_with(text: &str, takes_short_cut: bool) -> std::result::Result<String, String> {
    let read = || {
        let parse = if takes_short_cut { parse_body } else { by_grammar_alone };
        let module = match takes_short_cut {
            true => module(text)?,
            false => Outline::scan(text)?.read_globals(LAYOUT, |module, item| Reader::new(module).parse_item(item))?,
        };
        let mut dumps = String::new();
        for (id, global) in module.globals.entries() {
            dumps += &without_noise(&format!("{global:?}\n"));
            match &global.kind {
                GlobalKind::Function(function) if function.body.is_some() => {
                    dumps += &dump(&module, &parse(&module, id)?)
                }
                GlobalKind::Variable(Variable { initializer: Some(value), .. }) => {
                    module.flatten(*value, global.span, &mut |datum| write!(dumps, "{datum:?}").unwrap())?
                }
                _ => {}
            }
        }
        Ok(dumps)
    };
    read().map_err(|problem| Source::new("a.ll", text).locate(problem).to_string())
}

fn read(text: &str) -> std::result::Result<String, String> {
    read_with(text, true)
}

/// Without the lines that describe globals.
fn read_bodies(text: &str) -> String {
    read(text).unwrap().split_inclusive('\n').filter(|line| !line.starts_with("Global {")).collect()
}

#[test]
fn the_short_cut_agrees_with_the_grammar_even_on_damaged_text() {
    let mut random = fastrand::Rng::with_seed(1);
    for sample in SAMPLES {
        assert_eq!(read(sample).unwrap(), read_with(sample, false).unwrap());
        let pieces: Vec<&str> = sample.split_inclusive([' ', '\n', ',', '(', ')', '[', '%', '@']).collect();
        for _ in 0..1000 {
            let (mut damaged, at, other) =
                (pieces.clone(), random.usize(..pieces.len()), pieces[random.usize(..pieces.len())]);
            match random.u8(..4) {
                0 => damaged[at] = "",
                1 => damaged[at] = other,
                2 => damaged.insert(at, other),
                _ => damaged
                    .insert(at, random.choice(["\n", "\"", ";", "é", "-", "0", "99999999999999999999", "!"]).unwrap()),
            }
            let damaged = damaged.concat();
            assert_eq!(read(&damaged), read_with(&damaged, false), "{damaged}");
        }
    }
}

#[test]
fn the_short_cut_takes_printed_globals() {
    let read_item = |module: &Module<'static>, item| match module.source(item) {
        text if text.starts_with("attributes") => module.read_item(item),
        text => Ok(module.match_global(item).expect(text)),
    };
    assert_eq!(Outline::scan(PRINTED).unwrap().read_globals(LAYOUT, read_item).unwrap().globals.len(), 8);
}

#[test]
fn the_short_cut_agrees_with_the_grammar_on_damage_at_every_place() {
    let code = PRINTED.split_once('\n').unwrap().1;
    let pieces: Vec<&str> = code.split_inclusive([' ', '\n', ',', '(', '[', '#', '_']).collect();
    for (at, piece) in pieces.iter().enumerate() {
        let insertions = [" !prof !1,", " !tbaa !,", "000000000"].map(|extra| format!("{extra}{piece}"));
        for new in ["", "(", "void "].into_iter().chain(insertions.iter().map(String::as_str)) {
            let damaged = [&pieces[..at], &[new], &pieces[at + 1..]].concat().concat();
            assert_eq!(read(&damaged), read_with(&damaged, false), "{damaged}");
        }
    }
}

#[test]
fn layout_of_the_text_does_not_matter() {
    for sample in SAMPLES {
        let expected = read(sample).unwrap();
        let code: Vec<&str> = sample.lines().filter_map(|line| line.split(';').next()).collect();
        let respace = |space: &str| {
            let parts: Vec<String> = code
                .join(" ")
                .split('"')
                .zip(0..)
                .map(|(part, index)| if index % 2 == 0 { part.replace(' ', space) } else { part.into() })
                .collect();
            parts.join("\"")
        };
        for space in [" ", "\t", "\n", "  \n "] {
            assert_eq!(read(&respace(space)).unwrap(), expected, "{space:?}");
        }
    }
}

#[test]
fn old_forms_mean_what_new_ones_do() {
    let old = "%s = type { i8, %s*, [2 x i64] }
        declare i32 @printf(i8*, ...)
        declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i32, i1)
        define void @f(%s* byval %p, i8* %q) #0 {
          %a = getelementptr inbounds %s* %p, i32 1, i32 2, i32 1
          %b = load i64* %a, align 0
          call void @llvm.memcpy.p0i8.p0i8.i32(i8* %q, i8* bitcast (i32 (i8*, ...)* @printf to i8*), i32 9, i32 4, i1 false)
          call void @llvm.lifetime.end(i64 8, i8* %q)
          call i32 (i8*, ...)* @printf(i8* %q, %s* byval %p)
          ret void
        }";
    let new = "%s = type { i8, ptr, [2 x i64] }
        declare i32 @printf(ptr, ...)
        define void @f(ptr byval(%s) %p, ptr %q) {
          %a = getelementptr inbounds i8, ptr %p, i32 40
          %b = load i64, ptr %a, align 8
          call void @llvm.memcpy.p0.p0.i32(ptr align 4 %q, ptr align 4 @printf, i32 9, i1 false)
          call void @llvm.lifetime.end.p0(ptr %q)
          call i32 (ptr, ...) @printf(ptr %q, ptr byval(%s) %p)
          ret void
        }";
    assert_eq!(read_bodies(old), read_bodies(new));
}

#[test]
fn hints_and_attributes_are_kept() {
    insta::assert_snapshot!(read_bodies(
        "declare signext i8 @g(i16 zeroext) #0
             define void @f(ptr %p) {
               %x = load atomic volatile i16, ptr %p acquire, align 2, !tbaa !9, !range !0, !noundef !9
               %y = tail call i8 @g(i16 %x) cold
               %c = icmp samesign ult i8 %y, -1
               br i1 %c, label %a, label %b, !prof !1
             a:
               switch i8 %y, label %b [ i8 3, label %a ], !prof !1
             b:
               ret void
             dead:
               resume i32 0
             }
             attributes #0 = { returns_twice memory(none) }
             !0 = !{i16 -4, i16 9}
             !1 = !{!\"branch_weights\", !\"expected\", i32 1, i32 2000}"
    ));
}

#[test]
fn initializers_flatten_to_runs() {
    let module = module(
        "@a = global { i8, i32, [2 x i16], [3 x i8], ptr, i32, <4 x i1>, [9 x i64], float } { i8 1, i32 0,
           [2 x i16] [i16 2, i16 -3], [3 x i8] c\"a\\00\\\\\", ptr getelementptr (i16, ptr @b, i32 -2),
           i32 sub (i32 ptrtoint (ptr @b to i32), i32 ptrtoint (ptr getelementptr (i8, ptr @a, i32 4) to i32)),
           <4 x i1> <i1 1, i1 0, i1 1, i1 1>, [9 x i64] zeroinitializer, float 0x7FF4000000000000 }
         @b = external global i8",
    )
    .unwrap();
    let GlobalKind::Variable(Variable { initializer: Some(value @ Operand::Constant(_)), .. }) =
        module.globals[GlobalId(0)].kind
    else {
        panic!("`@a` has an initializer");
    };
    let [a, b] = [0, 1].map(|id| Address::Global(GlobalId(id)));
    let mut expected = [
        Datum::Bytes { bytes: &[1], unit: 1 },
        Datum::Zeros(7),
        Datum::Bytes { bytes: &[2, 0, 0xfd, 0xff], unit: 2 },
        Datum::Bytes { bytes: b"a\0\\", unit: 1 },
        Datum::Zeros(1),
        Datum::Relocation { size: 4, plus: b, minus: None, addend: -4 },
        Datum::Relocation { size: 4, plus: b, minus: Some(a), addend: -4 },
        Datum::Bytes { bytes: &[0b1101], unit: 1 },
        Datum::Zeros(79),
        Datum::Bytes { bytes: &[0, 0, 0xa0, 0x7f], unit: 4 },
        Datum::Zeros(4),
    ]
    .into_iter();
    module.flatten(value, Span::default(), &mut |datum| assert_eq!(Some(datum), expected.next())).unwrap();
    assert_eq!(expected.next(), None);
}

fn errors(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().map(|text| read(&text).expect_err(&text) + "\n\n").collect()
}

#[test]
fn errors_in_modules() {
    let texts = [
        "#include <stdio.h>",
        "int main(void) { return 0; }",
        "BC\u{fffd}\u{fffd}5",
        "target datalayout = \"E-p:32:32\"",
        "target triple = riscv32",
        "define void @f() {\n  ret void",
        "define void @f()",
        "declare void @f()\ndeclare void @f()",
        "declare ghccc void @f()",
        "declare void @f(i32 inreg)",
        "declare void @f(float signext)",
        "declare void @f(ptr addrspace(1))",
        "declare x86_fp80 @f()",
        "@a = global i32",
        "@a = global i32 0, align 3",
        "@a = global [2 x i8] c\"abc\"",
        "@a = global { i8, i8 } { i8 1 }",
        "@a = global float 0.1",
        "@a = global ptr @b",
        "@a = global [1 x i8] c\"a",
        "@a = global i32 mul (i32 ptrtoint (ptr @a to i32), i32 2)",
        "@a = global i32 0, comdat",
        "@a = alias i8, ptr @b\n@b = alias i8, ptr @a",
        "%a = type { %b }\n%b = type [2 x %a]",
        "@a = global ptr blockaddress(@f, %b)\ndefine void @f() {\n  ret void\n}",
        "@a = global i5000 0",
        "@a = global <2000 x i8> zeroinitializer",
        "@a = global [99999999999 x [99999999999 x i8]] zeroinitializer",
    ];
    insta::assert_snapshot!(errors(texts.map(String::from)));
}

#[test]
fn errors_in_bodies() {
    let bodies = [
        "%y = ad i32 %x, 1",
        "%y = add i32 %x 1",
        "%y = add i32 %x,",
        "%y = add %x, 1",
        "%y = add i64 %x, 1",
        "%y = add i32 %x, %z\n  ret i32 %y",
        "%y = fadd i32 %x, 1",
        "%y = icmp less i32 %x, 1",
        "%y = zext i32 %x to i8",
        "%x = add i32 1, 1",
        "%0 = add i32 1, 1",
        "%y = store i32 %x, ptr null",
        "%y = load i32 %x",
        "%y = load [70000 x i8], ptr null",
        "%y = getelementptr { i8 }, ptr null, i32 0, i32 %x",
        "%y = extractvalue { i8 } undef, 1",
        "%y = call i32 @llvm.ctpop.i32(i64 1)",
        "invoke void @f() to label %a unwind label %a\na:\n  unreachable",
        "%y = landingpad i32 cleanup",
        "%y = cleanuppad within none []",
        "invoke void @f() to label %a otherwise label %a",
        "invoke void asm unwind \"\", \"\"() to label %a unwind label %a",
        "%y = landingpad { ptr, i32 }\n  unreachable",
        "%y = landingpad { ptr, i32 } catch i32 1\n  unreachable",
        "%y = landingpad { ptr, i32 } filter [1 x i8] [i8 1]\n  unreachable",
        "%y = landingpad { ptr, i32 } cleanup\n  unreachable",
        "br label %a\na:\n  %y = landingpad { ptr, i32 } cleanup\n  unreachable",
        "%y = invoke i32 @f(i32 1) to label %a unwind label %b\nb:\n  landingpad { ptr, i32 } cleanup\n  br label %a\na:\n  ret i32 %y",
        "ret i8 0",
        "%y = add i32 %x, 1",
        "br label %x",
        "br label %0",
        "switch i32 %x, label %a [ i32 1, label %a  i32 1, label %a ]",
        "%y = add i32 %y, 1\n  ret i32 %y",
        "br i1 true, label %a, label %b\na:\n  %y = add i32 %x, 1\n  br label %b\nb:\n  ret i32 %y",
        "br i1 true, label %a, label %b\na:\n  br label %b\nb:\n  %y = phi i32 [ 1, %0 ]\n  ret i32 %y",
        "br label %a\na:\n  %y = phi i32 [ 1, %0 ], [ 2, %a ]\n  ret i32 %y",
        "br i1 true, label %a, label %a\na:\n  %y = phi i32 [ 1, %0 ], [ 2, %0 ]\n  ret i32 %y",
        "br label %a\na:\n  fence acquire\n  %y = phi i32 [ 1, %0 ]\n  ret i32 %y",
    ];
    insta::assert_snapshot!(errors(bodies.map(|body| format!("define i32 @f(i32 %x) {{\n  {body}\n}}"))));
}

#[test]
fn deep_nesting_is_refused() {
    let depth = 100_000;
    let chain: String = (0..depth).map(|level| format!("%t{level} = type {{ %t{} }}\n", level + 1)).collect();
    for text in [
        format!("@a = global {}i8{} zeroinitializer", "[1 x ".repeat(depth), "]".repeat(depth)),
        format!("@a = global {}i8 1{}", "i8 add (".repeat(depth), ", i8 1)".repeat(depth)),
        format!("{chain}%t{depth} = type i8"),
    ] {
        assert!(read(&text).unwrap_err().contains("deeper than 256"));
    }
}
