//! The other names of instructions. With `=` the printer uses one too, the first that fits; with `=>` it is only read.

use super::conversions::At;
use super::feature::{BASE, BTI, BTIE, LSE, PAUTH, RAS, V8_2};
use super::op::*;
use crate::mc::{Form, aliases};

macro_rules! conversion {
    ($width:literal) => {
        None
    };
    ($width:literal $name:ident) => {
        Some(&At::<$width>::$name)
    };
}

macro_rules! forms {
    (
        widths { $($syntax:literal $needs:ident $arrow:tt $narrow:ident $wide:ident $operands:literal $(via $via:ident)?;)* }
        plain { $($plain_syntax:literal $plain_arrow:tt $long:ident $plain_operands:literal;)* }
        hints { $($hint_syntax:literal $hint_needs:ident $hint_arrow:tt $number:literal;)* }
    ) => {
        pub(super) static ALIASES: [Form; 2 * [$($syntax),*].len() + [$($plain_syntax,)* $($hint_syntax),*].len()] = [
            $(Form::new($hint_syntax, $hint_needs, X64, HINT, $number, None, aliases!(@printed $hint_arrow), None),)*
            $(Form::new($plain_syntax, BASE, X64, $long, $plain_operands, None, aliases!(@printed $plain_arrow), None),)*
            $(
                Form::new($syntax, $needs, W32, $narrow, $operands, None, aliases!(@printed $arrow), conversion!(32 $($via)?)),
                Form::new($syntax, $needs, X64, $wide, $operands, None, aliases!(@printed $arrow), conversion!(64 $($via)?)),
            )*
        ];
    };
}

forms! {
    widths {
        "mov {d}, {m}"                        BASE  =   ORRW_S  ORRX_S   "d, xzr, m, 0";
        "mov {stack}, {nsp}"                  BASE  =   ADDW_I  ADDX_I   "stack, nsp, 0, 0";
        "mov {dsp}, {stack}"                  BASE  =   ADDW_I  ADDX_I   "dsp, stack, 0, 0";
        "mov {d}, #{value}"                   BASE  =   MOVZW   MOVZX    "d, value, 0"         via MOVE_ZERO;
        "mov {d}, #{value}"                   BASE  =   MOVNW   MOVNX    "d, value, 0"         via MOVE_NOT;
        "mov {dsp}, #{value}"                 BASE  =   ORRW_I  ORRX_I   "dsp, xzr, value"     via MOVE_MASK;
        "movz {d}, #{part}"                   BASE  =   MOVZW   MOVZX    "d, part, 0"          via IMPLIED_SHIFT;
        "movn {d}, #{part}"                   BASE  =   MOVNW   MOVNX    "d, part, 0"          via IMPLIED_SHIFT;
        "movk {d}, #{part}"                   BASE  =   MOVKW   MOVKX    "d, part, 0"          via IMPLIED_SHIFT;
        "mvn {d}, {m}{turn}"                  BASE  =   ORNW_S  ORNX_S   "d, xzr, m, turn";

        "cmp {nsp}, #{imm12}{lsl12}"          BASE  =   SUBSW_I SUBSX_I  "xzr, nsp, imm12, lsl12";
        "cmn {nsp}, #{imm12}{lsl12}"          BASE  =   ADDSW_I ADDSX_I  "xzr, nsp, imm12, lsl12";
        "cmp {n}, {m}{shift}"                 BASE  =   SUBSW_S SUBSX_S  "xzr, n, m, shift";
        "cmn {n}, {m}{shift}"                 BASE  =   ADDSW_S ADDSX_S  "xzr, n, m, shift";
        "cmp {stack}, {m}{lsl}"               BASE  =   SUBSW_E SUBSX_X  "xzr, stack, m, lsl";
        "cmn {stack}, {m}{lsl}"               BASE  =   ADDSW_E ADDSX_X  "xzr, stack, m, lsl";
        "cmp {nsp}, {wm}{extend}"             BASE  =   SUBSW_E SUBSX_E  "xzr, nsp, wm, extend";
        "cmn {nsp}, {wm}{extend}"             BASE  =   ADDSW_E ADDSX_E  "xzr, nsp, wm, extend";
        "tst {n}, #{bitmask}"                 BASE  =   ANDSW_I ANDSX_I  "xzr, n, bitmask";
        "tst {n}, {m}{turn}"                  BASE  =   ANDSW_S ANDSX_S  "xzr, n, m, turn";
        "neg {d}, {m}{shift}"                 BASE  =   SUBW_S  SUBX_S   "d, xzr, m, shift";
        "negs {d}, {m}{shift}"                BASE  =   SUBSW_S SUBSX_S  "d, xzr, m, shift";
        "ngc {d}, {m}"                        BASE  =   SBCW    SBCX     "d, xzr, m";
        "ngcs {d}, {m}"                       BASE  =   SBCSW   SBCSX    "d, xzr, m";

        "add {dsp}, {nsp}, {high}"            BASE  =   ADDW_I  ADDX_I   "dsp, nsp, high, 12";
        "add {stack}, {nsp}, {m}{lsl}"        BASE  =   ADDW_E  ADDX_X   "stack, nsp, m, lsl";
        "add {dsp}, {stack}, {m}{lsl}"        BASE  =   ADDW_E  ADDX_X   "dsp, stack, m, lsl";
        "sub {stack}, {nsp}, {m}{lsl}"        BASE  =   SUBW_E  SUBX_X   "stack, nsp, m, lsl";
        "sub {dsp}, {stack}, {m}{lsl}"        BASE  =   SUBW_E  SUBX_X   "dsp, stack, m, lsl";
        "adds {d}, {stack}, {m}{lsl}"         BASE  =   ADDSW_E ADDSX_X  "d, stack, m, lsl";
        "subs {d}, {stack}, {m}{lsl}"         BASE  =   SUBSW_E SUBSX_X  "d, stack, m, lsl";

        "add {dsp}, {nsp}, #{value}"          BASE  =>  ADDW_I  ADDX_I   "dsp, nsp, value, 0"  via SPLIT;
        "add {dsp}, {nsp}, #{value}"          BASE  =>  SUBW_I  SUBX_I   "dsp, nsp, value, 0"  via NEGATE;
        "sub {dsp}, {nsp}, #{value}"          BASE  =>  SUBW_I  SUBX_I   "dsp, nsp, value, 0"  via SPLIT;
        "sub {dsp}, {nsp}, #{value}"          BASE  =>  ADDW_I  ADDX_I   "dsp, nsp, value, 0"  via NEGATE;
        "adds {d}, {nsp}, #{value}"           BASE  =>  ADDSW_I ADDSX_I  "d, nsp, value, 0"    via SPLIT;
        "adds {d}, {nsp}, #{value}"           BASE  =>  SUBSW_I SUBSX_I  "d, nsp, value, 0"    via NEGATE;
        "subs {d}, {nsp}, #{value}"           BASE  =>  SUBSW_I SUBSX_I  "d, nsp, value, 0"    via SPLIT;
        "subs {d}, {nsp}, #{value}"           BASE  =>  ADDSW_I ADDSX_I  "d, nsp, value, 0"    via NEGATE;
        "cmp {nsp}, #{value}"                 BASE  =>  SUBSW_I SUBSX_I  "xzr, nsp, value, 0"  via SPLIT;
        "cmp {nsp}, #{value}"                 BASE  =>  ADDSW_I ADDSX_I  "xzr, nsp, value, 0"  via NEGATE;
        "cmn {nsp}, #{value}"                 BASE  =>  ADDSW_I ADDSX_I  "xzr, nsp, value, 0"  via SPLIT;
        "cmn {nsp}, #{value}"                 BASE  =>  SUBSW_I SUBSX_I  "xzr, nsp, value, 0"  via NEGATE;
        "bic {dsp}, {n}, #{value}"            BASE  =>  ANDW_I  ANDX_I   "dsp, n, value"       via COMPLEMENT;
        "bics {d}, {n}, #{value}"             BASE  =>  ANDSW_I ANDSX_I  "d, n, value"         via COMPLEMENT;
        "orn {dsp}, {n}, #{value}"            BASE  =>  ORRW_I  ORRX_I   "dsp, n, value"       via COMPLEMENT;
        "eon {dsp}, {n}, #{value}"            BASE  =>  EORW_I  EORX_I   "dsp, n, value"       via COMPLEMENT;

        "sxtb {d}, {wn}"                      BASE  =   SBFMW   SBFMX    "d, wn, 0, 7";
        "sxth {d}, {wn}"                      BASE  =   SBFMW   SBFMX    "d, wn, 0, 15";
        "asr {d}, {n}, #{lsb}"                BASE  =   SBFMW   SBFMX    "d, n, lsb, 0"        via SHIFT_RIGHT;
        "sbfiz {d}, {n}, #{lsb}, #{length}"   BASE  =   SBFMW   SBFMX    "d, n, lsb, length"   via INSERT;
        "sbfx {d}, {n}, #{lsb}, #{length}"    BASE  =   SBFMW   SBFMX    "d, n, lsb, length"   via EXTRACT;
        "lsl {d}, {n}, #{lsb}"                BASE  =   UBFMW   UBFMX    "d, n, lsb, 0"        via SHIFT_LEFT;
        "lsr {d}, {n}, #{lsb}"                BASE  =   UBFMW   UBFMX    "d, n, lsb, 0"        via SHIFT_RIGHT;
        "ubfiz {d}, {n}, #{lsb}, #{length}"   BASE  =   UBFMW   UBFMX    "d, n, lsb, length"   via INSERT;
        "ubfx {d}, {n}, #{lsb}, #{length}"    BASE  =   UBFMW   UBFMX    "d, n, lsb, length"   via EXTRACT;
        "bfc {d}, #{lsb}, #{length}"          V8_2  =   BFMW    BFMX     "d, xzr, lsb, length" via CLEAR;
        "bfi {d}, {n}, #{lsb}, #{length}"     BASE  =   BFMW    BFMX     "d, n, lsb, length"   via INSERT;
        "bfxil {d}, {n}, #{lsb}, #{length}"   BASE  =   BFMW    BFMX     "d, n, lsb, length"   via EXTRACT;
        "ror {d}, {n}, #{imms}"               BASE  =   EXTRW   EXTRX    "d, n, n, imms";
        "lslv {d}, {n}, {m}"                  BASE  =>  LSLW    LSLX     "d, n, m";
        "lsrv {d}, {n}, {m}"                  BASE  =>  LSRW    LSRX     "d, n, m";
        "asrv {d}, {n}, {m}"                  BASE  =>  ASRW    ASRX     "d, n, m";
        "rorv {d}, {n}, {m}"                  BASE  =>  RORW    RORX     "d, n, m";

        "mul {d}, {n}, {m}"                   BASE  =   MADDW   MADDX    "d, n, m, xzr";
        "mneg {d}, {n}, {m}"                  BASE  =   MSUBW   MSUBX    "d, n, m, xzr";
        "cset {d}, {opposite}"                BASE  =   CSINCW  CSINCX   "d, xzr, xzr, opposite";
        "csetm {d}, {opposite}"               BASE  =   CSINVW  CSINVX   "d, xzr, xzr, opposite";
        "cinc {d}, {n}, {opposite}"           BASE  =   CSINCW  CSINCX   "d, n, n, opposite";
        "cinv {d}, {n}, {opposite}"           BASE  =   CSINVW  CSINVX   "d, n, n, opposite";
        "cneg {d}, {n}, {opposite}"           BASE  =   CSNEGW  CSNEGX   "d, n, n, opposite";

        "ldar{size} {d}, [{base}, #0]"             BASE =>  LDARW   LDARX    "size, d, base";
        "stlr{size} {n}, [{base}, #0]"             BASE =>  STLRW   STLRX    "size, n, base";
        "ld{acquire}xr{size} {d}, [{base}, #0]"    BASE =>  LDXRW   LDXRX    "acquire, size, d, base";
        "st{release}xr{size} {wd}, {n}, [{base}, #0]"  BASE =>  STXRW STXRX  "release, size, wd, n, base";
        "st{update}{release}{size} {m}, [{base}]"  LSE  =  UPDATEW UPDATEX  "update, 0, release, size, m, xzr, base";
    }

    plain {
        "sxtw {xd}, {wn}"                     =   SBFMX    "xd, wn, 0, 31";
        "uxtb {wd}, {wn}"                     =   UBFMW    "wd, wn, 0, 7";
        "uxth {wd}, {wn}"                     =   UBFMW    "wd, wn, 0, 15";
        "uxtb {xd}, {wn}"                     =>  UBFMW    "xd, wn, 0, 7";
        "uxth {xd}, {wn}"                     =>  UBFMW    "xd, wn, 0, 15";
        "uxtw {xd}, {wn}"                     =>  UBFMX    "xd, wn, 0, 31";
        "cmp {stack}, {m}{lsl}"               =   SUBSX_X  "xzr, stack, m, lsl";
        "cmn {stack}, {m}{lsl}"               =   ADDSX_X  "xzr, stack, m, lsl";
        "cmp {base}, {xm}{xextend}"           =   SUBSX_X  "xzr, base, xm, xextend";
        "cmn {base}, {xm}{xextend}"           =   ADDSX_X  "xzr, base, xm, xextend";
        "smull {xd}, {wn}, {wm}"              =   SMADDL   "xd, wn, wm, xzr";
        "umull {xd}, {wn}, {wm}"              =   UMADDL   "xd, wn, wm, xzr";
        "smnegl {xd}, {wn}, {wm}"             =   SMSUBL   "xd, wn, wm, xzr";
        "umnegl {xd}, {wn}, {wm}"             =   UMSUBL   "xd, wn, wm, xzr";
        "b{cond} {branch}"                    =>  B_COND   "cond, branch";
        "ret"                                 =   RET_TO   "x30";
        "ssbb"                                =   DSB      "0";
        "pssbb"                               =   DSB      "4";
        "dcps{level}"                         =   DCPS     "level, 0";
        "sys #{op1}, {crn}, {crm}, #{op2}"    =   SYS      "op1, crn, crm, op2, xzr";
        "isb sy"                              =>  ISB      "";
        "mov {vd}{bytes}, {vn}{bytes}"        =   ORR_V    "vd, bytes, vn, vn";
        "ins {vacc}.d[{lane}], {xn}"          =>  INS_D    "vacc, lane, xn";
        "umov {xd}, {vn}.d[{lane}]"           =>  UMOV_D   "xd, vn, lane";
        "fmov {sd}, #0.0"                     =>  FMOVSW   "sd, xzr";
        "fmov {dd}, #0.0"                     =>  FMOVDX   "dd, xzr";
    }

    // As in llvm-mc, some are always read but are printed by name only with their feature.
    hints {
        "nop"             BASE   =   "0";
        "yield"           BASE   =   "1";
        "wfe"             BASE   =   "2";
        "wfi"             BASE   =   "3";
        "sev"             BASE   =   "4";
        "sevl"            BASE   =   "5";
        "dgh"             BASE   =   "6";
        "esb"             RAS    =   "16";
        "csdb"            BASE   =   "20";
        "{signing}"       BASE   =>  "signing";
        "{signing}"       PAUTH  =   "signing";
        "bti r"           BASE   =>  "32";
        "bti r"           BTIE   =   "32";
        "bti {arrivals}"  BASE   =>  "arrivals";
        "bti {arrivals}"  BTI    =   "arrivals";
    }
}
