//! RISC-V's own directives.

use super::elf::{ARCH_TAG, STACK_ALIGN_TAG};
use super::feature::{self, EXACT, FEATURES, PIC, RELAX, RV64, changed};
use super::modifier::DTPREL;
use crate::mc::{Attribute, Expr, Features, Mistake, Parsed, Parser, Printer, Reference};

pub(super) fn parse(name: &str, parser: &mut Parser) -> Option<Parsed<()>> {
    Some(match name {
        ".option" => option(parser),
        ".attribute" => attribute(parser),
        ".insn" => super::insn::parse(parser),
        ".dtprelword" => thread_local_offset(parser, name, 4),
        ".dtpreldword" => thread_local_offset(parser, name, 8),
        _ => return None,
    })
}

fn thread_local_offset(parser: &mut Parser, name: &str, size: u8) -> Parsed<()> {
    let start = parser.position();
    let Expr::Ref(reference) = parser.expression()? else {
        return Err(Mistake::expected(start, "a thread-local symbol"));
    };
    parser.end()?;
    let print = |printer: &mut Printer| _ = printer.text("\t").text(name).text("\t").reference(reference);
    parser.out.data_as(size, Reference { modifier: DTPREL, ..reference }, print);
    Ok(())
}

fn option(parser: &mut Parser) -> Parsed<()> {
    let (start, features) = (parser.position(), parser.features());
    // GNU as can check that each control register exists, which is not done here either way.
    if parser.eat("csr-check") || parser.eat("no-csr-check") {
        return Ok(());
    }
    let features = match parser.word() {
        "push" => {
            parser.saved_features().push(features);
            features
        }
        "pop" => {
            parser.saved_features().pop().ok_or_else(|| Mistake::new(start, "no `.option push` comes before this"))?
        }
        "rvc" => changed(features, "+c"),
        "norvc" => changed(features, "-zca"),
        "relax" => features | RELAX,
        "norelax" => features - RELAX,
        "pic" => features | PIC,
        "nopic" => features - PIC,
        "exact" => (features | EXACT) - RELAX,
        "noexact" => (features - EXACT) | RELAX,
        "arch" => parser.expect(",").and_then(|()| extensions(parser))?,
        _ => {
            return Err(Mistake::expected(
                start,
                "push, pop, arch, or one of rvc, relax, pic and exact, or `no` and that",
            ));
        }
    };
    parser.end()?;
    feature::check(features).map_err(|why| Mistake::new(start, why))?;
    parser.out.assume_features(features);
    parser.rewind(start);
    parser.pass_through(".option")
}

/// Reads a whole architecture string, or changes such as `+zbb, -c`.
fn extensions(parser: &mut Parser) -> Parsed<Features> {
    let mut features = parser.features();
    parser.list(|parser| {
        let (start, item) = (parser.position(), parser.take_while(|byte| byte != b',').trim_ascii_end());
        if !item.starts_with(['+', '-']) {
            features = architecture(features, item, start)?;
        } else if !features.apply(feature::without_version(item), FEATURES).is_empty() {
            parser.warn(start, format!("the extension `{}` is not supported, and is ignored", &item[1..]));
        }
        Ok(())
    })?;
    Ok(features)
}

fn architecture(features: Features, text: &str, at: usize) -> Parsed<Features> {
    let example =
        if features.contains(RV64) { "an architecture such as rv64imac" } else { "an architecture such as rv32imac" };
    feature::with_architecture(features, text).ok_or_else(|| Mistake::expected(at, example))
}

fn attribute(parser: &mut Parser) -> Parsed<()> {
    const TAG_PREFIX: &str = "Tag_RISCV_";
    const TAGS: &[(&str, u32)] = &[
        ("stack_align", STACK_ALIGN_TAG),
        ("arch", ARCH_TAG),
        ("unaligned_access", 6),
        ("priv_spec", 8),
        ("priv_spec_minor", 10),
        ("priv_spec_revision", 12),
        ("atomic_abi", 14),
    ];
    let start = parser.position();
    if parser.rest().starts_with(TAG_PREFIX) {
        parser.rewind(start + TAG_PREFIX.len());
    }
    let (tag, mut value) = parser.attribute(TAGS)?;
    // A reader tells a value's type from its tag.
    if (tag % 2 == 1) != matches!(value, Attribute::Text(_)) {
        return Err(Mistake::new(start, "an odd tag takes a string, and an even one a number"));
    }
    if let (ARCH_TAG, Attribute::Text(text)) = (tag, &mut value) {
        let features = architecture(parser.features(), text, start)?;
        feature::check(features).map_err(|why| Mistake::new(start, why))?;
        parser.out.declare_features(features);
        // Linkers want each extension apart, with its version.
        if !text.split('_').all(|part| part.ends_with(|c: char| c.is_ascii_digit())) {
            *text = feature::architecture(features);
        }
    }
    parser.out.attribute(tag, value);
    Ok(())
}
