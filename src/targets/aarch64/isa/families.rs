//! Instructions come in families that differ in a bit or two: a width, or an addressing mode. A line of the table
//! states a whole family, whose rows are neighbours.

use crate::mc::Opcode;

/// How a load or a store finds its address. Its opcode constant names the first mode, and a pair has the first three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Offset,
    PreIndex,
    PostIndex,
    Unscaled,
    WordIndex,
    Index,
}

impl Mode {
    pub(crate) const ALL: [Self; 6] =
        [Self::Offset, Self::PreIndex, Self::PostIndex, Self::Unscaled, Self::WordIndex, Self::Index];

    pub(crate) const fn of(self, access: Opcode) -> Opcode {
        Opcode(access.0 + self as u16)
    }
}

/// The 32-bit row of a family, or its 64-bit neighbour.
pub(crate) const fn sized(narrow: Opcode, bits: u32) -> Opcode {
    Opcode(narrow.0 + (bits > 32) as u16)
}

/// A piece of an encoding, in which `wide` is 0 or 1 by the width.
macro_rules! piece {
    ($bit:literal, wide) => {
        $bit
    };
    ($bit:literal, $text:literal) => {
        $text
    };
}

macro_rules! row {
    ($name:expr, $syntax:expr, [$($encoding:expr),*], $needs:ident, [$($effects:ident)+], $kinds:ident) => {
        Row::new(
            $name,
            $syntax,
            concat!($($encoding, " "),*),
            $needs,
            Effects::PURE$(.union(Effects::$effects))+,
            $kinds,
        )
    };
}

/// Declares `ROWS` and an opcode constant for each name. See `op.rs` for the columns of each section.
macro_rules! families {
    (
        $(widths $narrow_kinds:ident $wide_kinds:ident $needs:ident {
            $($narrow:ident $wide:ident $syntax:literal ($($piece:tt)*) $($effects:ident)|+;)*
        })*
        plain {
            $($plain:ident $plain_syntax:literal $encoding:literal $plain_needs:ident $($plain_effects:ident)|+;)*
        }
        accesses {
            $($access:ident $verb:literal $suffix:literal $t:literal $high:literal $opc:literal
              $size:ident $access_needs:ident $access_effect:ident;)*
        }
        pairs {
            $($pair:ident $mnemonic:literal $t1:literal $t2:literal $pair_high:literal $loads:literal
              $pair_size:ident $pair_needs:ident $pair_effect:ident;)*
        }
    ) => {
        #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
        enum Single { $($($narrow, $wide,)*)* $($plain,)* End }
        #[allow(clippy::upper_case_acronyms)]
        enum Access { $($access,)* End }
        #[allow(clippy::upper_case_acronyms)]
        enum Pair { $($pair,)* End }

        pub(crate) const FIRST_ACCESS: u16 = Single::End as u16;
        pub(crate) const FIRST_PAIR: u16 = FIRST_ACCESS + 6 * Access::End as u16;

        families!(@constants
            $($($narrow = Single::$narrow as u16; $wide = Single::$wide as u16;)*)*
            $($plain = Single::$plain as u16;)*
            $($access = FIRST_ACCESS + 6 * Access::$access as u16;)*
            $($pair = FIRST_PAIR + 3 * Pair::$pair as u16;)*);

        pub(super) static ROWS: [Row; FIRST_PAIR as usize + 3 * Pair::End as usize] = [
            $($(
                row!(stringify!($narrow), $syntax, [$(piece!("0", $piece)),*], $needs, [$($effects)+], $narrow_kinds),
                row!(stringify!($wide), $syntax, [$(piece!("1", $piece)),*], $needs, [$($effects)+], $wide_kinds),
            )*)*
            $(row!(stringify!($plain), $plain_syntax, [$encoding], $plain_needs, [$($plain_effects)+], PLAIN),)*
            $(
                row!(stringify!($access), concat!($verb, "r", $suffix, " {", $t, "}, [{base}{offset}]"),
                    [$high, "01", $opc, "offset base", $t], $access_needs, [$access_effect], $size),
                row!(concat!(stringify!($access), "_PRE"), concat!($verb, "r", $suffix, " {", $t, "}, [{moved}, #{step}]!"),
                    [$high, "00", $opc, "0 step 11 moved", $t], $access_needs, [$access_effect], $size),
                row!(concat!(stringify!($access), "_POST"), concat!($verb, "r", $suffix, " {", $t, "}, [{moved}], #{step}"),
                    [$high, "00", $opc, "0 step 01 moved", $t], $access_needs, [$access_effect], $size),
                row!(concat!(stringify!($access), "_UNSCALED"), concat!($verb, "ur", $suffix, " {", $t, "}, [{base}{unscaled}]"),
                    [$high, "00", $opc, "0 unscaled 00 base", $t], $access_needs, [$access_effect], $size),
                row!(concat!(stringify!($access), "_W"), concat!($verb, "r", $suffix, " {", $t, "}, [{base}, {wm}{windex}]"),
                    [$high, "00", $opc, "1 wm windex[1] 10 windex[0] 10 base", $t], $access_needs, [$access_effect], $size),
                row!(concat!(stringify!($access), "_X"), concat!($verb, "r", $suffix, " {", $t, "}, [{base}, {xm}{xindex}]"),
                    [$high, "00", $opc, "1 xm xindex[1] 11 xindex[0] 10 base", $t], $access_needs, [$access_effect], $size),
            )*
            $(
                row!(stringify!($pair), concat!($mnemonic, " {", $t1, "}, {", $t2, "}, [{base}{pair_offset}]"),
                    [$pair_high, "010", $loads, "pair_offset", $t2, "base", $t1], $pair_needs, [$pair_effect], $pair_size),
                row!(concat!(stringify!($pair), "_PRE"), concat!($mnemonic, " {", $t1, "}, {", $t2, "}, [{moved}, #{pair_step}]!"),
                    [$pair_high, "011", $loads, "pair_step", $t2, "moved", $t1], $pair_needs, [$pair_effect], $pair_size),
                row!(concat!(stringify!($pair), "_POST"), concat!($mnemonic, " {", $t1, "}, {", $t2, "}, [{moved}], #{pair_step}"),
                    [$pair_high, "001", $loads, "pair_step", $t2, "moved", $t1], $pair_needs, [$pair_effect], $pair_size),
            )*
        ];
    };
    (@constants $($name:ident = $position:expr;)*) => {$(
        // Rules and assembly text reach most rows by name alone.
        #[allow(dead_code)]
        pub(crate) const $name: Opcode = Opcode($position);
    )*};
}

pub(super) use {families, piece, row};
