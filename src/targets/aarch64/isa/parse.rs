//! What the assembler reads besides rows and aliases.

use super::accesses::ACCESSES;
use super::fixup::TPREL_HI12;
use super::op::*;
use super::{TABLE, address_parts, architecture, halfword, operands};
use crate::mc::{Access, Effects, Expr, Inst, Modifier, Opcode, Operand, OperandClass, Parsed, Parser};

pub(super) fn pseudo_instruction(mnemonic: &str, parser: &mut Parser) -> Option<Parsed<()>> {
    if mnemonic == "ldr" && parser.rest().contains('=') {
        return Some(constant(parser));
    }
    if mnemonic.starts_with("mov") {
        return address_parts::parse(mnemonic, parser);
    }
    // An offset that cannot be scaled makes `ldr` mean `ldur`.
    let start = parser.position();
    ACCESSES.iter().filter(|access| TABLE[access.scaled].mnemonic() == mnemonic).find_map(|access| {
        let opcode = access.unscaled?;
        parser.rewind(start);
        let operands = parser.operands_of(&TABLE[opcode]).ok()?;
        parser.features().contains(TABLE[opcode].needs).then(|| {
            parser.out.inst(opcode, &operands);
            Ok(())
        })
    })
}

/// `ldr x0, =value`: a move if one will do, or else a load from the next literal pool.
fn constant(parser: &mut Parser) -> Parsed<()> {
    let (to, is_wide) = operands::either_width(parser)?;
    let (size, movz, load) = if is_wide { (8, MOVZX, LDRX_PC) } else { (4, MOVZW, LDRW_PC) };
    parser.expect(",")?;
    parser.expect("=")?;
    let value = parser.expression()?;
    parser.end()?;
    match value {
        Expr::Number(number)
            if let Some((bits, shift)) = halfword(number, 64)
                && shift < 8 * i64::from(size) =>
        {
            parser.out.inst(movz, &[to.into(), bits.into(), shift.into()]);
        }
        _ => {
            let label = parser.literal(size, value)?;
            parser.out.inst(load, &[to.into(), label.into()]);
        }
    }
    Ok(())
}

pub(super) fn directive(name: &str, parser: &mut Parser) -> Option<Parsed<()>> {
    Some(match name {
        ".tlsdesccall" => parser.operands_of(&TABLE[TLS_MARK]).map(|operands| parser.out.inst(TLS_MARK, &operands)),
        ".arch" | ".arch_extension" | ".cpu" => architecture::directive(name, parser),
        ".inst" => parser.list(|parser| {
            let word = parser.constant_in(0..=u32::MAX.into())?;
            let code = crate::mc::Encoded { bits: word as u128, size: 4 };
            parser.out.raw_inst(code, &format!(".inst\t{word:#010x}"));
            Ok(())
        }),
        _ => return None,
    })
}

pub(super) fn check(inst: &Inst) -> Result<(), String> {
    match inst.operands[..] {
        [_, _, Operand::Ref(it), Operand::Imm(shift)]
            if !matches!(it.modifier, Modifier::NONE | Modifier::CONSTANT) =>
        {
            check_operator(inst.opcode, it.modifier, shift)
        }
        _ => check_overlaps(inst),
    }
}

/// Of an arithmetic instruction whose immediate is a part of an address.
fn check_operator(opcode: Opcode, modifier: Modifier, shift: i64) -> Result<(), String> {
    match (opcode, modifier == TPREL_HI12, shift) {
        (ADDW_I | ADDX_I, true, 12) | (ADDW_I | ADDX_I, false, 0) => Ok(()),
        (ADDW_I | ADDX_I, ..) => Err("`:tprel_hi12:` is shifted by 12, and no other operator is".into()),
        _ => Err("only `add` takes a relocation operator".into()),
    }
}

/// Refuses the loads and stores whose outcome the architecture leaves open.
fn check_overlaps(inst: &Inst) -> Result<(), String> {
    let row = &TABLE[inst.opcode];
    if !row.effects.intersects(Effects::LOADS | Effects::STORES) {
        return Ok(());
    }
    let registers =
        row.operands().iter().zip(&inst.operands).filter_map(|(kind, operand)| match (&kind.class, operand) {
            (OperandClass::Reg(access, _), Operand::Reg(reg)) => Some((*access, *reg)),
            _ => None,
        });
    for (index, (access, reg)) in registers.clone().enumerate() {
        for (earlier_access, _) in registers.clone().take(index).filter(|earlier| earlier.1 == reg) {
            match (earlier_access, access) {
                (_, Access::ReadWrite) => {
                    return Err("the base is written back, so it cannot be transferred too".into());
                }
                (Access::Write, Access::Write) => return Err("a pair cannot be loaded into one register".into()),
                (Access::Write, Access::Read) if !row.effects.contains(Effects::LOADS) => {
                    return Err("the status of an exclusive store cannot overwrite its data or its base".into());
                }
                _ => {}
            }
        }
    }
    Ok(())
}
