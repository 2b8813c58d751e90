//! `movz`, `movn` and `movk` of sixteen bits of an address, as in `movk x0, #:abs_g1_nc:symbol`. The operator also
//! gives the instruction its shift.

use object::elf::*;

use super::op::*;
use super::operands;
use crate::mc::{Conversion, Fixup, Mistake, Modifier, Operand, Parsed, Parser};

/// What an operator demands of the bits above its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Above {
    Anything,
    Zeros,
    /// They are copies of the sign, which chooses between `movz` and `movn`.
    Signs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Zero,
    Place,
    ThreadPointer,
}

struct Part {
    spelling: &'static str,
    /// Which sixteen bits, from 0 for the lowest.
    group: usize,
    above: Above,
    origin: Origin,
    relocation: RelocationType,
}

const fn part(spelling: &'static str, group: usize, above: Above, origin: Origin, relocation: RelocationType) -> Part {
    Part { spelling, group, above, origin, relocation }
}

#[rustfmt::skip]
const PARTS: &[Part] = {
    use {Above::*, Origin::*};
    &[
        part(":abs_g0:",      0, Zeros,    Zero,          R_AARCH64_MOVW_UABS_G0),
        part(":abs_g1:",      1, Zeros,    Zero,          R_AARCH64_MOVW_UABS_G1),
        part(":abs_g2:",      2, Zeros,    Zero,          R_AARCH64_MOVW_UABS_G2),
        part(":abs_g3:",      3, Anything, Zero,          R_AARCH64_MOVW_UABS_G3),
        part(":abs_g0_nc:",   0, Anything, Zero,          R_AARCH64_MOVW_UABS_G0_NC),
        part(":abs_g1_nc:",   1, Anything, Zero,          R_AARCH64_MOVW_UABS_G1_NC),
        part(":abs_g2_nc:",   2, Anything, Zero,          R_AARCH64_MOVW_UABS_G2_NC),
        part(":abs_g0_s:",    0, Signs,    Zero,          R_AARCH64_MOVW_SABS_G0),
        part(":abs_g1_s:",    1, Signs,    Zero,          R_AARCH64_MOVW_SABS_G1),
        part(":abs_g2_s:",    2, Signs,    Zero,          R_AARCH64_MOVW_SABS_G2),
        part(":prel_g0:",     0, Signs,    Place,         R_AARCH64_MOVW_PREL_G0),
        part(":prel_g1:",     1, Signs,    Place,         R_AARCH64_MOVW_PREL_G1),
        part(":prel_g2:",     2, Signs,    Place,         R_AARCH64_MOVW_PREL_G2),
        part(":prel_g3:",     3, Signs,    Place,         R_AARCH64_MOVW_PREL_G3),
        part(":prel_g0_nc:",  0, Anything, Place,         R_AARCH64_MOVW_PREL_G0_NC),
        part(":prel_g1_nc:",  1, Anything, Place,         R_AARCH64_MOVW_PREL_G1_NC),
        part(":prel_g2_nc:",  2, Anything, Place,         R_AARCH64_MOVW_PREL_G2_NC),
        part(":tprel_g0:",    0, Signs,    ThreadPointer, R_AARCH64_TLSLE_MOVW_TPREL_G0),
        part(":tprel_g1:",    1, Signs,    ThreadPointer, R_AARCH64_TLSLE_MOVW_TPREL_G1),
        part(":tprel_g2:",    2, Signs,    ThreadPointer, R_AARCH64_TLSLE_MOVW_TPREL_G2),
        part(":tprel_g0_nc:", 0, Anything, ThreadPointer, R_AARCH64_TLSLE_MOVW_TPREL_G0_NC),
        part(":tprel_g1_nc:", 1, Anything, ThreadPointer, R_AARCH64_TLSLE_MOVW_TPREL_G1_NC),
    ]
};

/// The operators are numbered from here, past those of `fixup`.
const FIRST_MODIFIER: usize = 32;

const fn modifier(index: usize) -> Modifier {
    Modifier((FIRST_MODIFIER + index) as u8)
}

fn part_of(modifier: Modifier) -> Option<&'static Part> {
    PARTS.get(usize::from(modifier.0).checked_sub(FIRST_MODIFIER)?)
}

pub(super) const COUNT: usize = PARTS.len();

pub(super) const fn spelling(index: usize) -> (Modifier, &'static str, &'static str) {
    (modifier(index), PARTS[index].spelling, "")
}

const fn fixup(index: usize) -> Fixup {
    type Values = [fn(i64, i64) -> i64; 4];
    // A value that is left too large for the operand is refused.
    const CHECKED: Values = [|it, _| it, |it, _| it >> 16, |it, _| it >> 32, |it, _| it >> 48];
    const CUT: Values =
        [|it, _| it & 0xffff, |it, _| it >> 16 & 0xffff, |it, _| it >> 32 & 0xffff, |it, _| it >> 48 & 0xffff];
    let part = &PARTS[index];
    let fixup = Fixup::new(modifier(index), "fixup_aarch64_movw", part.relocation).read_apart();
    match (part.origin, part.above) {
        (Origin::Zero, Above::Zeros) => fixup.absolute(CHECKED[part.group]),
        (Origin::Zero, Above::Anything) => fixup.absolute(CUT[part.group]),
        (Origin::ThreadPointer, _) => fixup.thread_local(),
        _ => fixup,
    }
}

pub(super) static FIXUPS: [Fixup; COUNT] = {
    let (mut all, mut index) = ([const { fixup(0) }; COUNT], 0);
    while index < COUNT {
        all[index] = fixup(index);
        index += 1;
    }
    all
};

/// Leaves the shift that an operator implies out of the text.
pub(super) const IMPLIED_SHIFT: Conversion = Conversion {
    read: |_| false,
    print: |operands| {
        operands[2] = Operand::Imm(0);
        matches!(operands[1], Operand::Ref(reference) if part_of(reference.modifier).is_some())
    },
};

/// `None` unless the statement is such a move with an operator.
pub(super) fn parse(mnemonic: &str, parser: &mut Parser) -> Option<Parsed<()>> {
    let rows = match mnemonic {
        "movz" => [MOVZW, MOVZX],
        "movn" => [MOVNW, MOVNX],
        "movk" => [MOVKW, MOVKX],
        _ => return None,
    };
    let (to, is_wide) = operands::either_width(parser).ok()?;
    parser.expect(",").ok()?;
    parser.eat("#");
    let start = parser.position();
    let index = PARTS.iter().position(|part| parser.eat(part.spelling))?;
    let (part, shift) = (&PARTS[index], 16 * PARTS[index].group as i64);
    let mut read = || {
        if shift >= 32 && !is_wide {
            return Err(Mistake::new(start, "a 32-bit register has only the groups 0 and 1"));
        }
        if mnemonic == "movk" && part.above == Above::Signs && part.group < 3 {
            return Err(Mistake::new(
                start,
                "this operator chooses between `movz` and `movn`, so `movk` cannot take it",
            ));
        }
        let value = parser.expression()?;
        // Text without aliases has the shift.
        if parser.eat(",") {
            parser.expect("lsl")?;
            parser.eat("#");
            parser.constant_in(shift..=shift)?;
        }
        parser.end()?;
        let (rows, bits) = match (parser.known_number(&value), part.origin, part.above) {
            (None, ..) => (rows, parser.reference(modifier(index), value).into()),
            (Some(number), Origin::Zero, Above::Anything) => (rows, Operand::Imm(number >> shift & 0xffff)),
            (Some(number), Origin::Zero, Above::Zeros) => (rows, Operand::Imm(number >> shift)),
            (Some(number @ 0..), Origin::Zero, Above::Signs) => ([MOVZW, MOVZX], Operand::Imm(number >> shift)),
            (Some(number), Origin::Zero, Above::Signs) => ([MOVNW, MOVNX], Operand::Imm(!number >> shift)),
            (Some(_), ..) => return Err(Mistake::new(start, "this operator needs a symbol, not a number")),
        };
        if matches!(bits, Operand::Imm(..0 | 0x10000..)) {
            return Err(Mistake::new(start, format!("this operator needs a value of at most {} bits", shift + 16)));
        }
        parser.out.inst(rows[usize::from(is_wide)], &[to.into(), bits, shift.into()]);
        Ok(())
    };
    Some(read())
}
