//! Other ways to write one instruction.

use super::op::*;
use super::{BASE as V6M, OPERANDS};
use crate::mc::{Conversion, Operand, aliases};

/// Adding a negative number is subtracting a positive one, and the other way round.
const NEGATED: Conversion = Conversion { read: negate_last, print: negate_last };

fn negate_last(operands: &mut [Operand]) -> bool {
    let Some(Operand::Imm(value)) = operands.last_mut() else { return false };
    *value = value.wrapping_neg();
    true
}

aliases! {
    ALIASES using OPERANDS;

    "ldr {rd}, [{rn}]"               V6M  =   LDR_IMM    "rd, rn, 0";
    "ldrh {rd}, [{rn}]"              V6M  =   LDRH_IMM   "rd, rn, 0";
    "ldrb {rd}, [{rn}]"              V6M  =   LDRB_IMM   "rd, rn, 0";
    "ldr {rd}, [sp]"                 V6M  =   LDR_SP     "rd, 0";
    "str {rt}, [{rn}]"               V6M  =   STR_IMM    "rt, rn, 0";
    "strh {rt}, [{rn}]"              V6M  =   STRH_IMM   "rt, rn, 0";
    "strb {rt}, [{rn}]"              V6M  =   STRB_IMM   "rt, rn, 0";
    "str {rt}, [sp]"                 V6M  =   STR_SP     "rt, 0";
    "ldmia {loaded}"                 V6M  =>  LDM        "loaded";
    "ldmfd {loaded}"                 V6M  =>  LDM        "loaded";
    "stmia {stored}"                 V6M  =>  STM        "stored";
    "stmea {stored}"                 V6M  =>  STM        "stored";

    "nop"                            V6M  =   HINT       "0";
    "yield"                          V6M  =   HINT       "1";
    "wfe"                            V6M  =   HINT       "2";
    "wfi"                            V6M  =   HINT       "3";
    "sev"                            V6M  =   HINT       "4";
    "trap"                           V6M  =   UDF        "254";
    "__brkdiv0"                      V6M  =   UDF        "249";
    "bkpt"                           V6M  =>  BKPT       "0";
    "swi #{imm8}"                    V6M  =>  SVC        "imm8";
    "bal {jump}"                     V6M  =>  B          "jump";
    "ssbb"                           V6M  =   DSB        "0";
    "pssbb"                          V6M  =   DSB        "4";
    "dsb {domain}"                   V6M  =   DSB        "domain";
    "dmb {domain}"                   V6M  =   DMB        "domain";
    "isb sy"                         V6M  =   ISB        "15";
    "dsb"                            V6M  =>  DSB        "15";
    "dmb"                            V6M  =>  DMB        "15";
    "isb"                            V6M  =>  ISB        "15";

    // A result that is also an input may be written once or twice.
    "adds {rdn}, {rm}"               V6M  =>  ADDS       "rdn, rdn, rm";
    "subs {rdn}, {rm}"               V6M  =>  SUBS       "rdn, rdn, rm";
    "lsls {rdn}, #{imm5}"            V6M  =>  LSLS_IMM   "rdn, rdn, imm5";
    "lsrs {rdn}, #{right}"           V6M  =>  LSRS_IMM   "rdn, rdn, right";
    "asrs {rdn}, #{right}"           V6M  =>  ASRS_IMM   "rdn, rdn, right";
    "rsbs {rdn}, #0"                 V6M  =>  RSBS       "rdn, rdn";
    "muls {rdn}, {rm}"               V6M  =>  MULS       "rdn, rm";
    "muls {rdn}, {rdn}, {rm}"        V6M  =>  MULS       "rdn, rm";
    "adds {rdn}, {rdn}, #{imm8}"     V6M  =>  ADDS_IMM8  "rdn, imm8";
    "subs {rdn}, {rdn}, #{imm8}"     V6M  =>  SUBS_IMM8  "rdn, imm8";
    "ands {rdn}, {rdn}, {rm}"        V6M  =>  ANDS       "rdn, rm";
    "ands {rdn}, {rm}, {rdn}"        V6M  =>  ANDS       "rdn, rm";
    "eors {rdn}, {rdn}, {rm}"        V6M  =>  EORS       "rdn, rm";
    "eors {rdn}, {rm}, {rdn}"        V6M  =>  EORS       "rdn, rm";
    "orrs {rdn}, {rdn}, {rm}"        V6M  =>  ORRS       "rdn, rm";
    "orrs {rdn}, {rm}, {rdn}"        V6M  =>  ORRS       "rdn, rm";
    "adcs {rdn}, {rdn}, {rm}"        V6M  =>  ADCS       "rdn, rm";
    "adcs {rdn}, {rm}, {rdn}"        V6M  =>  ADCS       "rdn, rm";
    "sbcs {rdn}, {rdn}, {rm}"        V6M  =>  SBCS       "rdn, rm";
    "bics {rdn}, {rdn}, {rm}"        V6M  =>  BICS       "rdn, rm";
    "lsls {rdn}, {rdn}, {rm}"        V6M  =>  LSLS       "rdn, rm";
    "lsrs {rdn}, {rdn}, {rm}"        V6M  =>  LSRS       "rdn, rm";
    "asrs {rdn}, {rdn}, {rm}"        V6M  =>  ASRS       "rdn, rm";
    "rors {rdn}, {rdn}, {rm}"        V6M  =>  RORS       "rdn, rm";
    "add {hdn}, {hdn}, {hm}"         V6M  =>  ADD        "hdn, hm";
    "add {hdn}, {hm}, {hdn}"         V6M  =>  ADD        "hdn, hm";
    "add sp, sp, #{frame}"           V6M  =>  RAISE_SP   "frame";
    "sub sp, sp, #{frame}"           V6M  =>  LOWER_SP   "frame";

    "negs {rd}, {rn}"                V6M  =>  RSBS       "rd, rn";
    "neg {rd}, {rn}"                 V6M  =>  RSBS       "rd, rn";
    "cpy {hd}, {hm}"                 V6M  =>  MOV        "hd, hm";
    "add {rd}, pc, #{slot}"          V6M  =>  ADR        "rd, slot";
    "adds {rd}, {rn}, #{minus}"      V6M  =>  SUBS_IMM3  "rd, rn, minus"   via NEGATED;
    "subs {rd}, {rn}, #{minus}"      V6M  =>  ADDS_IMM3  "rd, rn, minus"   via NEGATED;
    "adds {rdn}, #{minus}"           V6M  =>  SUBS_IMM8  "rdn, minus"      via NEGATED;
    "subs {rdn}, #{minus}"           V6M  =>  ADDS_IMM8  "rdn, minus"      via NEGATED;
    "add sp, #{minus}"               V6M  =>  LOWER_SP   "minus"           via NEGATED;
    "add sp, sp, #{minus}"           V6M  =>  LOWER_SP   "minus"           via NEGATED;
    "adds {rdn}, {rdn}, #{minus}"    V6M  =>  SUBS_IMM8  "rdn, minus"      via NEGATED;
    "subs {rdn}, {rdn}, #{minus}"    V6M  =>  ADDS_IMM8  "rdn, minus"      via NEGATED;
}
