//! The instructions: the base integer set, scalar floating point, and the few vector instructions that scalar code uses.
//!
//! After the mnemonic, a name has `W` or `X` (`S` or `D`) for its width, and then its last operand: `_I` an immediate,
//! `_S` a shifted register, `_E` an extended one.

use super::families::{families, piece, row};
use super::feature::{BASE, FLOAT, NEON};
use super::operands::*;
use crate::mc::{Effects, Opcode, OperandKind, Row};

type Kinds = &'static [&'static [OperandKind]];

static PLAIN: Kinds = &[SIZE_8, COMMON];
pub(super) static W32: Kinds = &[WORD, COMMON];
pub(super) static X64: Kinds = &[DOUBLEWORD, COMMON];
pub(super) static F32: Kinds = &[SINGLE, COMMON];
pub(super) static F64: Kinds = &[DOUBLE, COMMON];
static BY_1: Kinds = &[SIZE_1, COMMON];
static BY_2: Kinds = &[SIZE_2, COMMON];
static BY_4: Kinds = &[SIZE_4, COMMON];
static BY_8: Kinds = &[SIZE_8, COMMON];
static BY_16: Kinds = &[SIZE_16, COMMON];

families! {
    widths W32 X64 BASE {
        ADDW_I   ADDX_I   "add {dsp}, {nsp}, #{imm12}{lsl12}"    (wide "00 100010 lsl12 imm12 nsp dsp")  PURE;
        ADDSW_I  ADDSX_I  "adds {d}, {nsp}, #{imm12}{lsl12}"     (wide "01 100010 lsl12 imm12 nsp d")    SETS_FLAGS;
        SUBW_I   SUBX_I   "sub {dsp}, {nsp}, #{imm12}{lsl12}"    (wide "10 100010 lsl12 imm12 nsp dsp")  PURE;
        SUBSW_I  SUBSX_I  "subs {d}, {nsp}, #{imm12}{lsl12}"     (wide "11 100010 lsl12 imm12 nsp d")    SETS_FLAGS;
        ADDW_S   ADDX_S   "add {d}, {n}, {m}{shift}"             (wide "00 01011 shift[7:6] 0 m shift[5:0] n d")  PURE;
        ADDSW_S  ADDSX_S  "adds {d}, {n}, {m}{shift}"            (wide "01 01011 shift[7:6] 0 m shift[5:0] n d")  SETS_FLAGS;
        SUBW_S   SUBX_S   "sub {d}, {n}, {m}{shift}"             (wide "10 01011 shift[7:6] 0 m shift[5:0] n d")  PURE;
        SUBSW_S  SUBSX_S  "subs {d}, {n}, {m}{shift}"            (wide "11 01011 shift[7:6] 0 m shift[5:0] n d")  SETS_FLAGS;
        ADDW_E   ADDX_E   "add {dsp}, {nsp}, {wm}{extend}"       (wide "00 01011001 wm extend nsp dsp")  PURE;
        ADDSW_E  ADDSX_E  "adds {d}, {nsp}, {wm}{extend}"        (wide "01 01011001 wm extend nsp d")    SETS_FLAGS;
        SUBW_E   SUBX_E   "sub {dsp}, {nsp}, {wm}{extend}"       (wide "10 01011001 wm extend nsp dsp")  PURE;
        SUBSW_E  SUBSX_E  "subs {d}, {nsp}, {wm}{extend}"        (wide "11 01011001 wm extend nsp d")    SETS_FLAGS;
        ADCW     ADCX     "adc {d}, {n}, {m}"                    (wide "00 11010000 m 000000 n d")  READS_FLAGS;
        ADCSW    ADCSX    "adcs {d}, {n}, {m}"                   (wide "01 11010000 m 000000 n d")  READS_FLAGS | SETS_FLAGS;
        SBCW     SBCX     "sbc {d}, {n}, {m}"                    (wide "10 11010000 m 000000 n d")  READS_FLAGS;
        SBCSW    SBCSX    "sbcs {d}, {n}, {m}"                   (wide "11 11010000 m 000000 n d")  READS_FLAGS | SETS_FLAGS;

        ANDW_I   ANDX_I   "and {dsp}, {n}, #{bitmask}"           (wide "00 100100 bitmask n dsp")  PURE;
        ORRW_I   ORRX_I   "orr {dsp}, {n}, #{bitmask}"           (wide "01 100100 bitmask n dsp")  PURE;
        EORW_I   EORX_I   "eor {dsp}, {n}, #{bitmask}"           (wide "10 100100 bitmask n dsp")  PURE;
        ANDSW_I  ANDSX_I  "ands {d}, {n}, #{bitmask}"            (wide "11 100100 bitmask n d")    SETS_FLAGS;
        ANDW_S   ANDX_S   "and {d}, {n}, {m}{turn}"              (wide "00 01010 turn[7:6] 0 m turn[5:0] n d")  PURE;
        BICW_S   BICX_S   "bic {d}, {n}, {m}{turn}"              (wide "00 01010 turn[7:6] 1 m turn[5:0] n d")  PURE;
        ORRW_S   ORRX_S   "orr {d}, {n}, {m}{turn}"              (wide "01 01010 turn[7:6] 0 m turn[5:0] n d")  PURE;
        ORNW_S   ORNX_S   "orn {d}, {n}, {m}{turn}"              (wide "01 01010 turn[7:6] 1 m turn[5:0] n d")  PURE;
        EORW_S   EORX_S   "eor {d}, {n}, {m}{turn}"              (wide "10 01010 turn[7:6] 0 m turn[5:0] n d")  PURE;
        EONW_S   EONX_S   "eon {d}, {n}, {m}{turn}"              (wide "10 01010 turn[7:6] 1 m turn[5:0] n d")  PURE;
        ANDSW_S  ANDSX_S  "ands {d}, {n}, {m}{turn}"             (wide "11 01010 turn[7:6] 0 m turn[5:0] n d")  SETS_FLAGS;
        BICSW_S  BICSX_S  "bics {d}, {n}, {m}{turn}"             (wide "11 01010 turn[7:6] 1 m turn[5:0] n d")  SETS_FLAGS;

        MOVNW    MOVNX    "movn {d}, #{imm16}{hw}"               (wide "00 100101 hw[1:0] imm16 d")    PURE;
        MOVZW    MOVZX    "movz {d}, #{imm16}{hw}"               (wide "10 100101 hw[1:0] imm16 d")    PURE;
        MOVKW    MOVKX    "movk {acc}, #{imm16}{hw}"             (wide "11 100101 hw[1:0] imm16 acc")  PURE;

        SBFMW    SBFMX    "sbfm {d}, {n}, #{immr}, #{imms}"      (wide "00 100110" wide "immr[5:0] imms[5:0] n d")    PURE;
        BFMW     BFMX     "bfm {acc}, {n}, #{immr}, #{imms}"     (wide "01 100110" wide "immr[5:0] imms[5:0] n acc")  PURE;
        UBFMW    UBFMX    "ubfm {d}, {n}, #{immr}, #{imms}"      (wide "10 100110" wide "immr[5:0] imms[5:0] n d")    PURE;
        EXTRW    EXTRX    "extr {d}, {n}, {m}, #{imms}"          (wide "00 100111" wide "0 m imms[5:0] n d")          PURE;

        UDIVW    UDIVX    "udiv {d}, {n}, {m}"                   (wide "00 11010110 m 000010 n d")  PURE;
        SDIVW    SDIVX    "sdiv {d}, {n}, {m}"                   (wide "00 11010110 m 000011 n d")  PURE;
        LSLW     LSLX     "lsl {d}, {n}, {m}"                    (wide "00 11010110 m 001000 n d")  PURE;
        LSRW     LSRX     "lsr {d}, {n}, {m}"                    (wide "00 11010110 m 001001 n d")  PURE;
        ASRW     ASRX     "asr {d}, {n}, {m}"                    (wide "00 11010110 m 001010 n d")  PURE;
        RORW     RORX     "ror {d}, {n}, {m}"                    (wide "00 11010110 m 001011 n d")  PURE;
        RBITW    RBITX    "rbit {d}, {n}"                        (wide "10 11010110 00000 000000 n d")        PURE;
        REV16W   REV16X   "rev16 {d}, {n}"                       (wide "10 11010110 00000 000001 n d")        PURE;
        REVW     REVX     "rev {d}, {n}"                         (wide "10 11010110 00000 00001" wide "n d")  PURE;
        CLZW     CLZX     "clz {d}, {n}"                         (wide "10 11010110 00000 000100 n d")        PURE;
        CLSW     CLSX     "cls {d}, {n}"                         (wide "10 11010110 00000 000101 n d")        PURE;
        MADDW    MADDX    "madd {d}, {n}, {m}, {a}"              (wide "00 11011 000 m 0 a n d")  COMMUTES;
        MSUBW    MSUBX    "msub {d}, {n}, {m}, {a}"              (wide "00 11011 000 m 1 a n d")  COMMUTES;

        CSELW    CSELX    "csel {d}, {n}, {m}, {cond}"           (wide "00 11010100 m cond 00 n d")  READS_FLAGS;
        CSINCW   CSINCX   "csinc {d}, {n}, {m}, {cond}"          (wide "00 11010100 m cond 01 n d")  READS_FLAGS;
        CSINVW   CSINVX   "csinv {d}, {n}, {m}, {cond}"          (wide "10 11010100 m cond 00 n d")  READS_FLAGS;
        CSNEGW   CSNEGX   "csneg {d}, {n}, {m}, {cond}"          (wide "10 11010100 m cond 01 n d")  READS_FLAGS;
        CCMNW    CCMNX    "ccmn {n}, {m}, #{imm4}, {cond}"       (wide "01 11010010 m cond 00 n 0 imm4")     READS_FLAGS | SETS_FLAGS;
        CCMPW    CCMPX    "ccmp {n}, {m}, #{imm4}, {cond}"       (wide "11 11010010 m cond 00 n 0 imm4")     READS_FLAGS | SETS_FLAGS;
        CCMNW_I  CCMNX_I  "ccmn {n}, #{imm5}, #{imm4}, {cond}"   (wide "01 11010010 imm5 cond 10 n 0 imm4")  READS_FLAGS | SETS_FLAGS;
        CCMPW_I  CCMPX_I  "ccmp {n}, #{imm5}, #{imm4}, {cond}"   (wide "11 11010010 imm5 cond 10 n 0 imm4")  READS_FLAGS | SETS_FLAGS;

        CBZW     CBZX     "cbz {n}, {branch}"                    (wide "011010 0 branch n")              BRANCH;
        CBNZW    CBNZX    "cbnz {n}, {branch}"                   (wide "011010 1 branch n")              BRANCH;
        TBZW     TBZX     "tbz {n}, #{imms}, {near}"             ("imms[5] 011011 0 imms[4:0] near n")   BRANCH;
        TBNZW    TBNZX    "tbnz {n}, #{imms}, {near}"            ("imms[5] 011011 1 imms[4:0] near n")   BRANCH;

        LDRW_PC  LDRX_PC  "ldr {d}, {literal}"                   ("0" wide "011000 literal d")  LOADS;
        LDARW    LDARX    "ldar{size} {d}, [{base}]"             ("size 001000 110 11111 1 11111 base d")  LOADS | ORDERED;
        STLRW    STLRX    "stlr{size} {n}, [{base}]"             ("size 001000 100 11111 1 11111 base n")  STORES | ORDERED;
        LDXRW    LDXRX    "ld{acquire}xr{size} {d}, [{base}]"           ("size 001000 010 11111 acquire 11111 base d")   LOADS | ORDERED;
        STXRW    STXRX    "st{release}xr{size} {wd}, {n}, [{base}]"     ("size 001000 000 wd release 11111 base n")      STORES | ORDERED;
        LDXPW    LDXPX    "ld{acquire}xp {d}, {d2}, [{base}]"           ("1" wide "001000 011 11111 acquire d2 base d")  LOADS | ORDERED;
        STXPW    STXPX    "st{release}xp {wd}, {n}, {m}, [{base}]"      ("1" wide "001000 001 wd release m base n")      STORES | ORDERED;
    }

    widths F32 F64 FLOAT {
        FMOVS    FMOVD    "fmov {d}, {n}"                        ("00011110 0" wide "1 000000 10000 n d")        PURE;
        FABSS    FABSD    "fabs {d}, {n}"                        ("00011110 0" wide "1 000001 10000 n d")        PURE;
        FNEGS    FNEGD    "fneg {d}, {n}"                        ("00011110 0" wide "1 000010 10000 n d")        PURE;
        FSQRTS   FSQRTD   "fsqrt {d}, {n}"                       ("00011110 0" wide "1 000011 10000 n d")        PURE;
        FCVTHS   FCVTHD   "fcvt {hd}, {n}"                       ("00011110 0" wide "1 000111 10000 n hd")       PURE;
        FCVTSH   FCVTDH   "fcvt {d}, {hn}"                       ("00011110 111 00010" wide "10000 hn d")        PURE;
        FRINTS   FRINTD   "frint{rounding} {d}, {n}"             ("00011110 0" wide "1 001 rounding 10000 n d")  PURE;
        FMULS    FMULD    "fmul {d}, {n}, {m}"                   ("00011110 0" wide "1 m 0000 10 n d")  COMMUTES;
        FDIVS    FDIVD    "fdiv {d}, {n}, {m}"                   ("00011110 0" wide "1 m 0001 10 n d")  PURE;
        FADDS    FADDD    "fadd {d}, {n}, {m}"                   ("00011110 0" wide "1 m 0010 10 n d")  COMMUTES;
        FSUBS    FSUBD    "fsub {d}, {n}, {m}"                   ("00011110 0" wide "1 m 0011 10 n d")  PURE;
        FMAXS    FMAXD    "fmax {d}, {n}, {m}"                   ("00011110 0" wide "1 m 0100 10 n d")  PURE;
        FMINS    FMIND    "fmin {d}, {n}, {m}"                   ("00011110 0" wide "1 m 0101 10 n d")  PURE;
        FMAXNMS  FMAXNMD  "fmaxnm {d}, {n}, {m}"                 ("00011110 0" wide "1 m 0110 10 n d")  PURE;
        FMINNMS  FMINNMD  "fminnm {d}, {n}, {m}"                 ("00011110 0" wide "1 m 0111 10 n d")  PURE;
        FNMULS   FNMULD   "fnmul {d}, {n}, {m}"                  ("00011110 0" wide "1 m 1000 10 n d")  COMMUTES;
        FMADDS   FMADDD   "fmadd {d}, {n}, {m}, {a}"             ("00011111 0" wide "0 m 0 a n d")  COMMUTES;
        FMSUBS   FMSUBD   "fmsub {d}, {n}, {m}, {a}"             ("00011111 0" wide "0 m 1 a n d")  COMMUTES;
        FNMADDS  FNMADDD  "fnmadd {d}, {n}, {m}, {a}"            ("00011111 0" wide "1 m 0 a n d")  COMMUTES;
        FNMSUBS  FNMSUBD  "fnmsub {d}, {n}, {m}, {a}"            ("00011111 0" wide "1 m 1 a n d")  COMMUTES;
        FCMPS    FCMPD    "fcmp{signaling} {n}, {m}"             ("00011110 0" wide "1 m 001000 n signaling 0000")      SETS_FLAGS;
        FCMPS_0  FCMPD_0  "fcmp{signaling} {n}, #0.0"            ("00011110 0" wide "1 00000 001000 n signaling 1000")  SETS_FLAGS;
        FCCMPS   FCCMPD   "fccmp{signaling} {n}, {m}, #{imm4}, {cond}"  ("00011110 0" wide "1 m cond 01 n signaling imm4")  READS_FLAGS | SETS_FLAGS;
        FCSELS   FCSELD   "fcsel {d}, {n}, {m}, {cond}"          ("00011110 0" wide "1 m cond 11 n d")          READS_FLAGS;
        FMOVS_I  FMOVD_I  "fmov {d}, #{float}"                   ("00011110 0" wide "1 float 100 00000 d")      PURE;
        LDRS_PC  LDRD_PC  "ldr {d}, {literal}"                   ("0" wide "011100 literal d")                  LOADS;
        FCVTWS   FCVTWD   "fcvt{conversion} {wd}, {n}"           ("00011110 0" wide "1 conversion 000000 n wd")   PURE;
        FCVTXS   FCVTXD   "fcvt{conversion} {xd}, {n}"           ("10011110 0" wide "1 conversion 000000 n xd")   PURE;
        CVTFSW   CVTFDW   "{sign}cvtf {d}, {wn}"                 ("00011110 0" wide "1 0001 sign 000000 wn d")    PURE;
        CVTFSX   CVTFDX   "{sign}cvtf {d}, {xn}"                 ("10011110 0" wide "1 0001 sign 000000 xn d")    PURE;
    }

    widths W32 X64 FLOAT {
        FIXWS    FIXXS    "fcvtz{sign} {d}, {sn}, #{fraction}"   (wide "0011110 000 1100 sign fraction sn d")  PURE;
        FIXWD    FIXXD    "fcvtz{sign} {d}, {dn}, #{fraction}"   (wide "0011110 010 1100 sign fraction dn d")  PURE;
        UNFIXSW  UNFIXSX  "{sign}cvtf {sd}, {n}, #{fraction}"    (wide "0011110 000 0001 sign fraction n sd")  PURE;
        UNFIXDW  UNFIXDX  "{sign}cvtf {dd}, {n}, #{fraction}"    (wide "0011110 010 0001 sign fraction n dd")  PURE;
    }

    widths F32 F64 NEON {
        FCVTZS   FCVTZD   "fcvtz{sign} {d}, {n}"                 ("01 sign 11110 1" wide "10000 11011 10 n d")  PURE;
        CVTFS    CVTFD    "{sign}cvtf {d}, {n}"                  ("01 sign 11110 0" wide "10000 11101 10 n d")  PURE;
        FABDS    FABDD    "fabd {d}, {n}, {m}"                   ("011 11110 1" wide "1 m 110101 n d")          PURE;
    }

    plain {
        ADDX_X     "add {xdsp}, {base}, {xm}{xextend}"   "100 01011001 xm xextend base xdsp"  BASE  PURE;
        ADDSX_X    "adds {xd}, {base}, {xm}{xextend}"    "101 01011001 xm xextend base xd"    BASE  SETS_FLAGS;
        SUBX_X     "sub {xdsp}, {base}, {xm}{xextend}"   "110 01011001 xm xextend base xdsp"  BASE  PURE;
        SUBSX_X    "subs {xd}, {base}, {xm}{xextend}"    "111 01011001 xm xextend base xd"    BASE  SETS_FLAGS;
        ADR        "adr {xd}, {label}"                   "0 label[1:0] 10000 label[20:2] xd"   BASE  PURE;
        ADRP       "adrp {xd}, {page}"                   "1 page[13:12] 10000 page[32:14] xd"  BASE  PURE;
        REV32      "rev32 {xd}, {xn}"                    "110 11010110 00000 000010 xn xd"    BASE  PURE;
        SMADDL     "smaddl {xd}, {wn}, {wm}, {xa}"       "100 11011 001 wm 0 xa wn xd"        BASE  COMMUTES;
        SMSUBL     "smsubl {xd}, {wn}, {wm}, {xa}"       "100 11011 001 wm 1 xa wn xd"        BASE  COMMUTES;
        UMADDL     "umaddl {xd}, {wn}, {wm}, {xa}"       "100 11011 101 wm 0 xa wn xd"        BASE  COMMUTES;
        UMSUBL     "umsubl {xd}, {wn}, {wm}, {xa}"       "100 11011 101 wm 1 xa wn xd"        BASE  COMMUTES;
        SMULH      "smulh {xd}, {xn}, {xm}"              "100 11011 010 xm 0 11111 xn xd"     BASE  COMMUTES;
        UMULH      "umulh {xd}, {xn}, {xm}"              "100 11011 110 xm 0 11111 xn xd"     BASE  COMMUTES;
        LDRSW_PC   "ldrsw {xd}, {literal}"               "10 011000 literal xd"               BASE  LOADS;
        PRFM       "prfm {prefetch}, [{base}{offset}]"   "11 1110 01 10 offset base prefetch" BASE  ORDERED;

        B          "b {jump}"                            "000101 jump"                        BASE  BRANCH | BARRIER;
        BL         "bl {callee}"                         "100101 callee"                      BASE  CALL;
        B_COND     "b.{cond} {branch}"                   "01010100 branch 0 cond"             BASE  BRANCH | READS_FLAGS;
        BR         "br {xn}"                             "1101011 0000 11111 000000 xn 00000" BASE  BRANCH | BARRIER;
        BLR        "blr {xn}"                            "1101011 0001 11111 000000 xn 00000" BASE  CALL;
        RET_TO     "ret {xn}"                            "1101011 0010 11111 000000 xn 00000" BASE  RETURN | BARRIER;
        ERET       "eret"                                "1101011 0100 11111 000000 11111 00000"  BASE  RETURN | BARRIER;
        TLS_MARK   ".tlsdesccall {descriptor}"           ""                                   BASE  ORDERED;

        SVC        "svc #{code}"                         "11010100 000 code 000 01"           BASE  ORDERED;
        HVC        "hvc #{code}"                         "11010100 000 code 000 10"           BASE  ORDERED;
        SMC        "smc #{code}"                         "11010100 000 code 000 11"           BASE  ORDERED;
        BRK        "brk #{code}"                         "11010100 001 code 000 00"           BASE  ORDERED;
        HLT        "hlt #{code}"                         "11010100 010 code 000 00"           BASE  ORDERED;
        UDF        "udf #{imm16}"                        "0000000000000000 imm16"             BASE  ORDERED;
        HINT       "hint #{hint}"                        "1101010100 000 011 0010 hint 11111"         BASE  ORDERED;
        CLREX      "clrex"                               "1101010100 000 011 0011 1111 010 11111"     BASE  ORDERED;
        DSB        "dsb {barrier}"                       "1101010100 000 011 0011 barrier 100 11111"  BASE  ORDERED;
        DMB        "dmb {barrier}"                       "1101010100 000 011 0011 barrier 101 11111"  BASE  ORDERED;
        ISB        "isb"                                 "1101010100 000 011 0011 1111 110 11111"     BASE  ORDERED;
        SPSEL      "msr SPSel, #{imm4}"                  "1101010100 000 000 0100 imm4 101 11111"     BASE  ORDERED;
        DAIFSET    "msr DAIFSet, #{imm4}"                "1101010100 000 011 0100 imm4 110 11111"     BASE  ORDERED;
        DAIFCLR    "msr DAIFClr, #{imm4}"                "1101010100 000 011 0100 imm4 111 11111"     BASE  ORDERED;
        MSR        "msr {sysreg}, {xn}"                  "1101010100 01 sysreg xn"                    BASE  ORDERED;
        MRS        "mrs {xd}, {sysreg}"                  "1101010100 11 sysreg xd"                    BASE  PURE;
        DC         "dc {cache}, {xn}"                    "1101010100 001 cache[13:0] xn"              BASE  ORDERED;
        IC_IVAU    "ic ivau, {xn}"                       "1101010100 001 011 0111 0101 001 xn"        BASE  ORDERED;
        IC_IALLU   "ic iallu"                            "1101010100 001 000 0111 0101 000 11111"     BASE  ORDERED;
        TLBI       "tlbi vmalle1"                        "1101010100 001 000 1000 0111 000 11111"     BASE  ORDERED;
        TLBI_IS    "tlbi vmalle1is"                      "1101010100 001 000 1000 0011 000 11111"     BASE  ORDERED;

        FCVTDS     "fcvt {dd}, {sn}"                     "00011110 001 000101 10000 sn dd"    FLOAT  PURE;
        FCVTSD     "fcvt {sd}, {dn}"                     "00011110 011 000100 10000 dn sd"    FLOAT  PURE;
        FMOVWS     "fmov {wd}, {sn}"                     "00011110 001 00110 000000 sn wd"    FLOAT  PURE;
        FMOVSW     "fmov {sd}, {wn}"                     "00011110 001 00111 000000 wn sd"    FLOAT  PURE;
        FMOVXD     "fmov {xd}, {dn}"                     "10011110 011 00110 000000 dn xd"    FLOAT  PURE;
        FMOVDX     "fmov {dd}, {xn}"                     "10011110 011 00111 000000 xn dd"    FLOAT  PURE;
        FMOVXV     "fmov {xd}, {vn}.d[1]"                "10011110 101 01110 000000 vn xd"    FLOAT  PURE;
        FMOVVX     "fmov {vacc}.d[1], {xn}"              "10011110 101 01111 000000 xn vacc"  FLOAT  PURE;
        LDRQ_PC    "ldr {qd}, {literal}"                 "10 011100 literal qd"               FLOAT  LOADS;

        MOVID      "movi {dd}, #{bytemask}"                   "001 0111100000 bytemask[7:5] 111001 bytemask[4:0] dd"    NEON  PURE;
        MOVI_2D    "movi {vd}.2d, #{bytemask}"                "011 0111100000 bytemask[7:5] 111001 bytemask[4:0] vd"    NEON  PURE;
        MOVI_B     "movi {vd}{bytes}, #{imm8}"                "0 bytes 0 0111100000 imm8[7:5] 111001 imm8[4:0] vd"      NEON  PURE;
        MOVI_S     "movi {vd}{singles}, #{imm8}{lsl8}"        "0 singles 0 0111100000 imm8[7:5] 0 lsl8 001 imm8[4:0] vd"  NEON  PURE;
        MVNI_S     "mvni {vd}{singles}, #{imm8}{lsl8}"        "0 singles 1 0111100000 imm8[7:5] 0 lsl8 001 imm8[4:0] vd"  NEON  PURE;
        AND_V      "and {vd}{bytes}, {vn}{bytes}, {vm}{bytes}"    "0 bytes 0 01110 001 vm 000111 vn vd"    NEON  PURE;
        ORR_V      "orr {vd}{bytes}, {vn}{bytes}, {vm}{bytes}"    "0 bytes 0 01110 101 vm 000111 vn vd"    NEON  PURE;
        EOR_V      "eor {vd}{bytes}, {vn}{bytes}, {vm}{bytes}"    "0 bytes 1 01110 001 vm 000111 vn vd"    NEON  PURE;
        BSL        "bsl {vacc}{bytes}, {vn}{bytes}, {vm}{bytes}"  "0 bytes 1 01110 011 vm 000111 vn vacc"  NEON  PURE;
        BIT        "bit {vacc}{bytes}, {vn}{bytes}, {vm}{bytes}"  "0 bytes 1 01110 101 vm 000111 vn vacc"  NEON  PURE;
        BIF        "bif {vacc}{bytes}, {vn}{bytes}, {vm}{bytes}"  "0 bytes 1 01110 111 vm 000111 vn vacc"  NEON  PURE;
        CNT        "cnt {vd}{bytes}, {vn}{bytes}"        "0 bytes 0 01110 00 10000 00101 10 vn vd"  NEON  PURE;
        ADDV       "addv {bd}, {vn}{bytes}"              "0 bytes 0 01110 00 11000 11011 10 vn bd"  NEON  PURE;
        UADDLV     "uaddlv {hd}, {vn}{bytes}"            "0 bytes 1 01110 00 11000 00011 10 vn hd"  NEON  PURE;
        FNEG_2D    "fneg {vd}.2d, {vn}.2d"               "011 01110 11 10000 01111 10 vn vd"        NEON  PURE;
        DUP_B      "dup {vd}{bytes}, {wn}"               "0 bytes 0 01110000 00001 000011 wn vd"    NEON  PURE;
        DUP_2D     "dup {vd}.2d, {xn}"                   "010 01110000 01000 000011 xn vd"          NEON  PURE;
        INS_D      "mov {vacc}.d[{lane}], {xn}"          "010 01110000 lane 1000 000111 xn vacc"    NEON  PURE;
        UMOV_D     "mov {xd}, {vn}.d[{lane}]"            "010 01110000 lane 1000 001111 vn xd"      NEON  PURE;
    }

    // The mnemonic around its `r` or `ur`, the register, `size 111 V`, and `opc`.
    accesses {
        STRB    "st" "b"   "wn"  "00 111 0" "00"  BY_1   BASE   STORES;
        LDRB    "ld" "b"   "wd"  "00 111 0" "01"  BY_1   BASE   LOADS;
        LDRSBX  "ld" "sb"  "xd"  "00 111 0" "10"  BY_1   BASE   LOADS;
        LDRSBW  "ld" "sb"  "wd"  "00 111 0" "11"  BY_1   BASE   LOADS;
        STRH    "st" "h"   "wn"  "01 111 0" "00"  BY_2   BASE   STORES;
        LDRH    "ld" "h"   "wd"  "01 111 0" "01"  BY_2   BASE   LOADS;
        LDRSHX  "ld" "sh"  "xd"  "01 111 0" "10"  BY_2   BASE   LOADS;
        LDRSHW  "ld" "sh"  "wd"  "01 111 0" "11"  BY_2   BASE   LOADS;
        STRW    "st" ""    "wn"  "10 111 0" "00"  BY_4   BASE   STORES;
        LDRW    "ld" ""    "wd"  "10 111 0" "01"  BY_4   BASE   LOADS;
        LDRSW   "ld" "sw"  "xd"  "10 111 0" "10"  BY_4   BASE   LOADS;
        STRX    "st" ""    "xn"  "11 111 0" "00"  BY_8   BASE   STORES;
        LDRX    "ld" ""    "xd"  "11 111 0" "01"  BY_8   BASE   LOADS;
        STRFB   "st" ""    "bn"  "00 111 1" "00"  BY_1   FLOAT  STORES;
        LDRFB   "ld" ""    "bd"  "00 111 1" "01"  BY_1   FLOAT  LOADS;
        STRFH   "st" ""    "hn"  "01 111 1" "00"  BY_2   FLOAT  STORES;
        LDRFH   "ld" ""    "hd"  "01 111 1" "01"  BY_2   FLOAT  LOADS;
        STRS    "st" ""    "sn"  "10 111 1" "00"  BY_4   FLOAT  STORES;
        LDRS    "ld" ""    "sd"  "10 111 1" "01"  BY_4   FLOAT  LOADS;
        STRD    "st" ""    "dn"  "11 111 1" "00"  BY_8   FLOAT  STORES;
        LDRD    "ld" ""    "dd"  "11 111 1" "01"  BY_8   FLOAT  LOADS;
        STRQ    "st" ""    "qn"  "00 111 1" "10"  BY_16  FLOAT  STORES;
        LDRQ    "ld" ""    "qd"  "00 111 1" "11"  BY_16  FLOAT  LOADS;
    }

    // The mnemonic, the registers, `opc 101 V`, and `L`.
    pairs {
        STPW    "stp"    "wn" "wm"   "00 101 0" "0"  BY_4   BASE   STORES;
        LDPW    "ldp"    "wd" "wd2"  "00 101 0" "1"  BY_4   BASE   LOADS;
        LDPSW   "ldpsw"  "xd" "xd2"  "01 101 0" "1"  BY_4   BASE   LOADS;
        STPX    "stp"    "xn" "xm"   "10 101 0" "0"  BY_8   BASE   STORES;
        LDPX    "ldp"    "xd" "xd2"  "10 101 0" "1"  BY_8   BASE   LOADS;
        STPS    "stp"    "sn" "sm"   "00 101 1" "0"  BY_4   FLOAT  STORES;
        LDPS    "ldp"    "sd" "sd2"  "00 101 1" "1"  BY_4   FLOAT  LOADS;
        STPD    "stp"    "dn" "dm"   "01 101 1" "0"  BY_8   FLOAT  STORES;
        LDPD    "ldp"    "dd" "dd2"  "01 101 1" "1"  BY_8   FLOAT  LOADS;
        STPQ    "stp"    "qn" "qm"   "10 101 1" "0"  BY_16  FLOAT  STORES;
        LDPQ    "ldp"    "qd" "qd2"  "10 101 1" "1"  BY_16  FLOAT  LOADS;
    }
}
