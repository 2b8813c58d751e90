//! Every instruction of ARMv6-M, stated once. Where two rows match the same bits, the decoder takes the earlier.

use super::{BASE as V6M, OPERANDS};
use crate::mc::instructions;

instructions! {
    ROWS using OPERANDS;

    // Arithmetic on the low registers, all of which sets the flags.
    MOVS       "movs {rd}, {rm}"                "0000000000 rm rd"        V6M  SETS_FLAGS;
    LSLS_IMM   "lsls {rd}, {rm}, #{imm5}"       "00000 imm5 rm rd"        V6M  SETS_FLAGS;
    LSRS_IMM   "lsrs {rd}, {rm}, #{right}"      "00001 right rm rd"       V6M  SETS_FLAGS;
    ASRS_IMM   "asrs {rd}, {rm}, #{right}"      "00010 right rm rd"       V6M  SETS_FLAGS;
    ADDS       "adds {rd}, {rn}, {rm}"          "0001100 rm rn rd"        V6M  SETS_FLAGS | COMMUTES;
    SUBS       "subs {rd}, {rn}, {rm}"          "0001101 rm rn rd"        V6M  SETS_FLAGS;
    ADDS_IMM3  "adds {rd}, {rn}, #{imm3}"       "0001110 imm3 rn rd"      V6M  SETS_FLAGS;
    SUBS_IMM3  "subs {rd}, {rn}, #{imm3}"       "0001111 imm3 rn rd"      V6M  SETS_FLAGS;
    MOVS_IMM   "movs {rd}, #{imm8}"             "00100 rd imm8"           V6M  SETS_FLAGS;
    CMP_IMM    "cmp {rn}, #{imm8}"              "00101 rn imm8"           V6M  SETS_FLAGS;
    ADDS_IMM8  "adds {rdn}, #{imm8}"            "00110 rdn imm8"          V6M  SETS_FLAGS;
    SUBS_IMM8  "subs {rdn}, #{imm8}"            "00111 rdn imm8"          V6M  SETS_FLAGS;
    ANDS       "ands {rdn}, {rm}"               "0100000000 rm rdn"       V6M  SETS_FLAGS | COMMUTES;
    EORS       "eors {rdn}, {rm}"               "0100000001 rm rdn"       V6M  SETS_FLAGS | COMMUTES;
    LSLS       "lsls {rdn}, {rm}"               "0100000010 rm rdn"       V6M  SETS_FLAGS;
    LSRS       "lsrs {rdn}, {rm}"               "0100000011 rm rdn"       V6M  SETS_FLAGS;
    ASRS       "asrs {rdn}, {rm}"               "0100000100 rm rdn"       V6M  SETS_FLAGS;
    ADCS       "adcs {rdn}, {rm}"               "0100000101 rm rdn"       V6M  SETS_FLAGS | READS_FLAGS | COMMUTES;
    SBCS       "sbcs {rdn}, {rm}"               "0100000110 rm rdn"       V6M  SETS_FLAGS | READS_FLAGS;
    RORS       "rors {rdn}, {rm}"               "0100000111 rm rdn"       V6M  SETS_FLAGS;
    TST        "tst {rn}, {rm}"                 "0100001000 rm rn"        V6M  SETS_FLAGS;
    RSBS       "rsbs {rd}, {rn}, #0"            "0100001001 rn rd"        V6M  SETS_FLAGS;
    CMP        "cmp {rn}, {rm}"                 "0100001010 rm rn"        V6M  SETS_FLAGS;
    CMN        "cmn {rn}, {rm}"                 "0100001011 rm rn"        V6M  SETS_FLAGS;
    ORRS       "orrs {rdn}, {rm}"               "0100001100 rm rdn"       V6M  SETS_FLAGS | COMMUTES;
    MULS       "muls {rdn}, {rm}, {rdn}"        "0100001101 rm rdn"       V6M  SETS_FLAGS | COMMUTES;
    BICS       "bics {rdn}, {rm}"               "0100001110 rm rdn"       V6M  SETS_FLAGS;
    MVNS       "mvns {rd}, {rm}"                "0100001111 rm rd"        V6M  SETS_FLAGS;

    // Arithmetic that leaves the flags alone, and the comparison of any two registers.
    ADD_SP     "add {hdn}, sp, {hdn}"           "01000100 hdn[3] 1101 hdn[2:0]"  V6M  PURE;
    ADD        "add {hdn}, {hm}"                "01000100 hdn[3] hm hdn[2:0]"    V6M  PURE;
    CMP_HIGH   "cmp {hn}, {hm}"                 "01000101 hn[3] hm hn[2:0]"      V6M  SETS_FLAGS;
    MOV        "mov {hd}, {hm}"                 "01000110 hd[3] hm hd[2:0]"      V6M  PURE;
    ADR        "adr {rd}, {nearby}"             "10100 rd nearby"         V6M  PURE;
    SP_PLUS    "add {rd}, sp, #{slot}"          "10101 rd slot"           V6M  PURE;
    RAISE_SP   "add sp, #{frame}"               "101100000 frame"         V6M  PURE;
    LOWER_SP   "sub sp, #{frame}"               "101100001 frame"         V6M  PURE;
    SXTH       "sxth {rd}, {rm}"                "1011001000 rm rd"        V6M  PURE;
    SXTB       "sxtb {rd}, {rm}"                "1011001001 rm rd"        V6M  PURE;
    UXTH       "uxth {rd}, {rm}"                "1011001010 rm rd"        V6M  PURE;
    UXTB       "uxtb {rd}, {rm}"                "1011001011 rm rd"        V6M  PURE;
    REV        "rev {rd}, {rm}"                 "1011101000 rm rd"        V6M  PURE;
    REV16      "rev16 {rd}, {rm}"               "1011101001 rm rd"        V6M  PURE;
    REVSH      "revsh {rd}, {rm}"               "1011101011 rm rd"        V6M  PURE;

    // Memory.
    LDR_PC     "ldr {rd}, {literal}"            "01001 rd literal"        V6M  LOADS;
    STR        "str {rt}, [{rn}, {rm}]"         "0101000 rm rn rt"        V6M  STORES;
    STRH       "strh {rt}, [{rn}, {rm}]"        "0101001 rm rn rt"        V6M  STORES;
    STRB       "strb {rt}, [{rn}, {rm}]"        "0101010 rm rn rt"        V6M  STORES;
    LDRSB      "ldrsb {rd}, [{rn}, {rm}]"       "0101011 rm rn rd"        V6M  LOADS;
    LDR        "ldr {rd}, [{rn}, {rm}]"         "0101100 rm rn rd"        V6M  LOADS;
    LDRH       "ldrh {rd}, [{rn}, {rm}]"        "0101101 rm rn rd"        V6M  LOADS;
    LDRB       "ldrb {rd}, [{rn}, {rm}]"        "0101110 rm rn rd"        V6M  LOADS;
    LDRSH      "ldrsh {rd}, [{rn}, {rm}]"       "0101111 rm rn rd"        V6M  LOADS;
    STR_IMM    "str {rt}, [{rn}, #{word}]"      "01100 word rn rt"        V6M  STORES;
    LDR_IMM    "ldr {rd}, [{rn}, #{word}]"      "01101 word rn rd"        V6M  LOADS;
    STRB_IMM   "strb {rt}, [{rn}, #{imm5}]"     "01110 imm5 rn rt"        V6M  STORES;
    LDRB_IMM   "ldrb {rd}, [{rn}, #{imm5}]"     "01111 imm5 rn rd"        V6M  LOADS;
    STRH_IMM   "strh {rt}, [{rn}, #{half}]"     "10000 half rn rt"        V6M  STORES;
    LDRH_IMM   "ldrh {rd}, [{rn}, #{half}]"     "10001 half rn rd"        V6M  LOADS;
    STR_SP     "str {rt}, [sp, #{slot}]"        "10010 rt slot"           V6M  STORES;
    LDR_SP     "ldr {rd}, [sp, #{slot}]"        "10011 rd slot"           V6M  LOADS;
    PUSH       "push {pushed}"                  "1011010 pushed"          V6M  STORES;
    POP        "pop {popped}"                   "1011110 popped"          V6M  LOADS;
    STM        "stm {stored}"                   "11000 stored"            V6M  STORES;
    LDM        "ldm {loaded}"                   "11001 loaded"            V6M  LOADS;

    // Control. A 32-bit instruction is two halfwords, and the one that comes first in memory stands last here.
    BX         "bx {hm}"                        "010001110 hm ???"        V6M  BRANCH | BARRIER;
    BLX        "blx {hm}"                       "010001111 hm 000"        V6M  CALL;
    B_COND     "b{cond} {near}"                 "1101 cond near"          V6M  BRANCH | READS_FLAGS;
    B          "b {jump}"                       "11100 jump"              V6M  BRANCH | BARRIER;
    BL         "bl {far}"                       "11 far[23] 1 far[22] far[11:1] 11110 far[24] far[21:12]"  V6M  CALL;

    // The system.
    CPS        "cps{effect} {masks}"            "10110110011 effect 00 masks"  V6M  ORDERED;
    BKPT       "bkpt #{imm8}"                   "10111110 imm8"           V6M  ORDERED;
    HINT       "hint #{imm4}"                   "10111111 imm4 0000"      V6M  ORDERED;
    UDF        "udf #{imm8}"                    "11011110 imm8"           V6M  ORDERED;
    SVC        "svc #{imm8}"                    "11011111 imm8"           V6M  ORDERED;
    MSR        "msr {special}, {sn}"            "10001000 special[7:0] 111100111000 sn"   V6M  ORDERED | SETS_FLAGS;
    MRS        "mrs {sd}, {special}"            "1000 sd special[7:0] 1111001111101111"   V6M  ORDERED | READS_FLAGS;
    DSB        "dsb #{option}"                  "100011110100 option 1111001110111111"    V6M  ORDERED;
    DMB        "dmb #{option}"                  "100011110101 option 1111001110111111"    V6M  ORDERED;
    ISB        "isb #{option}"                  "100011110110 option 1111001110111111"    V6M  ORDERED;
}
