//! The assembler's pseudo-instructions that stand for several instructions.

use super::feature::{PIC, RV64};
use super::modifier::{GOT_PCREL_HI, PCREL_HI, PCREL_LO, TLS_GD_PCREL_HI, TLS_IE_PCREL_HI};
use super::op::*;
use super::{ANY, TABLE};
use crate::mc::{Builder, Effects, Expr, Mistake, Modifier, Opcode, Operand, Parsed, Parser, Reference};
use crate::targets::riscv::constants;

/// An `auipc` into `base`, and an instruction on `value` and `base` that adds the low part.
pub(crate) fn relative(out: &mut Builder, second: Opcode, [value, base]: [Operand; 2], high: Operand) {
    let label = out.here("pcrel_hi");
    out.inst(AUIPC, &[base, high]);
    out.inst(second, &[value, base, Reference { modifier: PCREL_LO, ..Reference::to(label) }.into()]);
}

pub(super) fn parse(mnemonic: &str, parser: &mut Parser) -> Option<Parsed<()>> {
    let features = parser.features();
    let (xlen, load) = if features.contains(RV64) { (64, LD) } else { (32, LW) };
    Some(match mnemonic {
        "li" => constant(parser),
        "la" if features.contains(PIC) => address(parser, load, GOT_PCREL_HI),
        "la" | "lla" => address(parser, ADDI, PCREL_HI),
        "lga" => address(parser, load, GOT_PCREL_HI),
        "la.tls.ie" => address(parser, load, TLS_IE_PCREL_HI),
        "la.tls.gd" => address(parser, ADDI, TLS_GD_PCREL_HI),
        "sext.b" => extension(parser, SRAI, xlen - 8),
        "sext.h" => extension(parser, SRAI, xlen - 16),
        "zext.h" => extension(parser, SRLI, xlen - 16),
        "zext.w" if xlen == 64 => extension(parser, SRLI, 32),
        _ => {
            let mut accesses = [LB, LBU, LH, LHU, LW, LWU, LD, SB, SH, SW, SD, FLW, FLD, FSW, FSD].into_iter();
            let access = accesses.find(|&opcode| TABLE[opcode].name.eq_ignore_ascii_case(mnemonic))?;
            features.contains(TABLE[access].needs).then(|| memory(parser, access))?
        }
    })
}

fn first_register(parser: &mut Parser) -> Parsed<Operand> {
    let reg = parser.register(&ANY)?;
    parser.expect(",").map(|()| reg.into())
}

fn constant(parser: &mut Parser) -> Parsed<()> {
    let (to, features) = (first_register(parser)?, parser.features());
    let range = if features.contains(RV64) { i64::MIN..=i64::MAX } else { i32::MIN.into()..=u32::MAX.into() };
    let value = parser.constant_in(range)?;
    parser.end()?;
    constants::emit(parser.out, to, &constants::steps_for_assembly(value, features));
    Ok(())
}

/// A symbol may be named like a register here, but not in parentheses, where it would be a base.
fn target(parser: &mut Parser) -> Parsed<Expr> {
    if parser.rest().starts_with('(') && parser.is_at_register() {
        return Err(Mistake::expected(parser.position(), "a symbol"));
    }
    parser.expression()
}

fn address(parser: &mut Parser, second: Opcode, modifier: Modifier) -> Parsed<()> {
    let start = parser.position();
    let to = first_register(parser)?;
    if modifier != PCREL_HI && parser.is_at_literal_number() {
        return Err(Mistake::expected(parser.position(), "a symbol"));
    }
    let target = target(parser)?;
    parser.end()?;
    if matches!(target, Expr::Number(_)) && modifier == PCREL_HI {
        parser.rewind(start);
        return constant(parser);
    }
    let high = parser.reference(modifier, target);
    relative(parser.out, second, [to, to], high.into());
    Ok(())
}

/// An access to a symbol. The register for its address follows, unless an integer is loaded.
fn memory(parser: &mut Parser, access: Opcode) -> Parsed<()> {
    let value = parser.operand(TABLE[access].operands()[0])?;
    parser.expect(",")?;
    let (start, target) = (parser.position(), target(parser)?);
    if matches!(target, Expr::Number(_)) || parser.rest().starts_with('(') {
        return Err(Mistake::expected(start, "a symbol alone"));
    }
    let needs_base = TABLE[access].effects.contains(Effects::STORES) || matches!(access, FLW | FLD);
    let base = if needs_base { parser.expect(",").and_then(|()| parser.register(&ANY))?.into() } else { value };
    parser.end()?;
    let high = parser.reference(PCREL_HI, target);
    relative(parser.out, access, [value, base], high.into());
    Ok(())
}

fn extension(parser: &mut Parser, shift_back: Opcode, amount: i64) -> Parsed<()> {
    let (to, from) = (first_register(parser)?, parser.register(&ANY)?);
    parser.end()?;
    parser.out.inst(SLLI, &[to, from.into(), amount.into()]);
    parser.out.inst(shift_back, &[to, to, amount.into()]);
    Ok(())
}
