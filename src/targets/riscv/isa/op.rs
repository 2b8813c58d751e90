//! Every instruction, stated once. Where two rows match the same bits, the decoder takes the earlier.

use super::OPERANDS;
use super::feature::*;
use crate::mc::instructions;

instructions! {
    ROWS using OPERANDS;

    // Arithmetic.
    LUI        "lui {rd}, {upper}"                "upper rd 0110111"                  I     PURE;
    AUIPC      "auipc {rd}, {pc_upper}"           "pc_upper rd 0010111"               I     PURE;
    ADDI       "addi {rd}, {rs1}, {imm}"          "imm rs1 000 rd 0010011"            I     PURE;
    SLTI       "slti {rd}, {rs1}, {imm}"          "imm rs1 010 rd 0010011"            I     PURE;
    SLTIU      "sltiu {rd}, {rs1}, {imm}"         "imm rs1 011 rd 0010011"            I     PURE;
    XORI       "xori {rd}, {rs1}, {imm}"          "imm rs1 100 rd 0010011"            I     PURE;
    ORI        "ori {rd}, {rs1}, {imm}"           "imm rs1 110 rd 0010011"            I     PURE;
    ANDI       "andi {rd}, {rs1}, {imm}"          "imm rs1 111 rd 0010011"            I     PURE;
    SLLI       "slli {rd}, {rs1}, {shamt}"        "000000 shamt rs1 001 rd 0010011"   I     PURE;
    SRLI       "srli {rd}, {rs1}, {shamt}"        "000000 shamt rs1 101 rd 0010011"   I     PURE;
    SRAI       "srai {rd}, {rs1}, {shamt}"        "010000 shamt rs1 101 rd 0010011"   I     PURE;
    ADD        "add {rd}, {rs1}, {rs2}"           "0000000 rs2 rs1 000 rd 0110011"    I     COMMUTES;
    SUB        "sub {rd}, {rs1}, {rs2}"           "0100000 rs2 rs1 000 rd 0110011"    I     PURE;
    SLL        "sll {rd}, {rs1}, {rs2}"           "0000000 rs2 rs1 001 rd 0110011"    I     PURE;
    SLT        "slt {rd}, {rs1}, {rs2}"           "0000000 rs2 rs1 010 rd 0110011"    I     PURE;
    SLTU       "sltu {rd}, {rs1}, {rs2}"          "0000000 rs2 rs1 011 rd 0110011"    I     PURE;
    XOR        "xor {rd}, {rs1}, {rs2}"           "0000000 rs2 rs1 100 rd 0110011"    I     COMMUTES;
    SRL        "srl {rd}, {rs1}, {rs2}"           "0000000 rs2 rs1 101 rd 0110011"    I     PURE;
    SRA        "sra {rd}, {rs1}, {rs2}"           "0100000 rs2 rs1 101 rd 0110011"    I     PURE;
    OR         "or {rd}, {rs1}, {rs2}"            "0000000 rs2 rs1 110 rd 0110011"    I     COMMUTES;
    AND        "and {rd}, {rs1}, {rs2}"           "0000000 rs2 rs1 111 rd 0110011"    I     COMMUTES;
    ADDIW      "addiw {rd}, {rs1}, {imm}"         "imm rs1 000 rd 0011011"            RV64  PURE;
    SLLIW      "slliw {rd}, {rs1}, {uimm5}"       "0000000 uimm5 rs1 001 rd 0011011"  RV64  PURE;
    SRLIW      "srliw {rd}, {rs1}, {uimm5}"       "0000000 uimm5 rs1 101 rd 0011011"  RV64  PURE;
    SRAIW      "sraiw {rd}, {rs1}, {uimm5}"       "0100000 uimm5 rs1 101 rd 0011011"  RV64  PURE;
    ADDW       "addw {rd}, {rs1}, {rs2}"          "0000000 rs2 rs1 000 rd 0111011"    RV64  COMMUTES;
    SUBW       "subw {rd}, {rs1}, {rs2}"          "0100000 rs2 rs1 000 rd 0111011"    RV64  PURE;
    SLLW       "sllw {rd}, {rs1}, {rs2}"          "0000000 rs2 rs1 001 rd 0111011"    RV64  PURE;
    SRLW       "srlw {rd}, {rs1}, {rs2}"          "0000000 rs2 rs1 101 rd 0111011"    RV64  PURE;
    SRAW       "sraw {rd}, {rs1}, {rs2}"          "0100000 rs2 rs1 101 rd 0111011"    RV64  PURE;
    /// An `add` of the thread pointer, marked so that the linker can remove it.
    ADD_TPREL  "add {rd}, {rs1}, {rs2}, {tprel}"  "0000000 rs2 rs1 000 rd 0110011"    I     PURE;

    // Memory. The operands are the value, the base and the offset.
    LB   "lb {rd}, {imm}({rs1})"     "imm rs1 000 rd 0000011"                      I     LOADS;
    LH   "lh {rd}, {imm}({rs1})"     "imm rs1 001 rd 0000011"                      I     LOADS;
    LW   "lw {rd}, {imm}({rs1})"     "imm rs1 010 rd 0000011"                      I     LOADS;
    LD   "ld {rd}, {imm}({rs1})"     "imm rs1 011 rd 0000011"                      RV64  LOADS;
    LBU  "lbu {rd}, {imm}({rs1})"    "imm rs1 100 rd 0000011"                      I     LOADS;
    LHU  "lhu {rd}, {imm}({rs1})"    "imm rs1 101 rd 0000011"                      I     LOADS;
    LWU  "lwu {rd}, {imm}({rs1})"    "imm rs1 110 rd 0000011"                      RV64  LOADS;
    SB   "sb {rs2}, {store}({rs1})"  "store[11:5] rs2 rs1 000 store[4:0] 0100011"  I     STORES;
    SH   "sh {rs2}, {store}({rs1})"  "store[11:5] rs2 rs1 001 store[4:0] 0100011"  I     STORES;
    SW   "sw {rs2}, {store}({rs1})"  "store[11:5] rs2 rs1 010 store[4:0] 0100011"  I     STORES;
    SD   "sd {rs2}, {store}({rs1})"  "store[11:5] rs2 rs1 011 store[4:0] 0100011"  RV64  STORES;

    // Control. The last four are an `auipc` and then a `jalr`, which stands first here because it is the upper word.
    BEQ       "beq {rs1}, {rs2}, {branch}"   "branch[12|10:5] rs2 rs1 000 branch[4:1|11] 1100011"                I  BRANCH;
    BNE       "bne {rs1}, {rs2}, {branch}"   "branch[12|10:5] rs2 rs1 001 branch[4:1|11] 1100011"                I  BRANCH;
    BLT       "blt {rs1}, {rs2}, {branch}"   "branch[12|10:5] rs2 rs1 100 branch[4:1|11] 1100011"                I  BRANCH;
    BGE       "bge {rs1}, {rs2}, {branch}"   "branch[12|10:5] rs2 rs1 101 branch[4:1|11] 1100011"                I  BRANCH;
    BLTU      "bltu {rs1}, {rs2}, {branch}"  "branch[12|10:5] rs2 rs1 110 branch[4:1|11] 1100011"                I  BRANCH;
    BGEU      "bgeu {rs1}, {rs2}, {branch}"  "branch[12|10:5] rs2 rs1 111 branch[4:1|11] 1100011"                I  BRANCH;
    JAL       "jal {rd}, {jump}"             "jump[20|10:1|11|19:12] rd 1101111"                                 I  BRANCH;
    JALR      "jalr {rd}, {imm}({rs1})"      "imm rs1 000 rd 1100111"                                            I  BRANCH;
    CALL      "call {far}"                   "far[11:0] 00001 000 00001 1100111 far[31:12] 00001 0010111"        I  CALL;
    CALL_REG  "call {scratch}, {far}"        "far[11:0] scratch 000 scratch 1100111 far[31:12] scratch 0010111"  I  CALL;
    TAIL      "tail {far}"                   "far[11:0] 00110 000 00000 1100111 far[31:12] 00110 0010111"        I  RETURN | BARRIER;
    JUMP_FAR  "jump {far}, {scratch}"        "far[11:0] scratch 000 00000 1100111 far[31:12] scratch 0010111"    I  BRANCH | BARRIER;

    // System.
    FENCE_TSO   "fence.tso"                    "1000 0011 0011 00000 000 00000 0001111"  I  LOADS | STORES | ORDERED;
    FENCE       "fence {pred}, {succ}"         "0000 pred succ 00000 000 00000 0001111"  I  LOADS | STORES | ORDERED;
    FENCE_I     "fence.i"                      "000000000000 00000 001 00000 0001111"    I  LOADS | STORES | ORDERED;
    ECALL       "ecall"                        "000000000000 00000 000 00000 1110011"    I  LOADS | STORES | ORDERED;
    EBREAK      "ebreak"                       "000000000001 00000 000 00000 1110011"    I  ORDERED;
    SRET        "sret"                         "000100000010 00000 000 00000 1110011"    I  RETURN | BARRIER;
    MRET        "mret"                         "001100000010 00000 000 00000 1110011"    I  RETURN | BARRIER;
    DRET        "dret"                         "011110110010 00000 000 00000 1110011"    I  RETURN | BARRIER;
    WFI         "wfi"                          "000100000101 00000 000 00000 1110011"    I  ORDERED;
    SFENCE_VMA  "sfence.vma {rs1}, {rs2}"      "0001001 rs2 rs1 000 00000 1110011"       I  LOADS | STORES | ORDERED;
    UNIMP       "unimp"                        "110000000000 00000 001 00000 1110011"    I  ORDERED;
    CSRRW       "csrrw {rd}, {csr}, {rs1}"     "csr rs1 001 rd 1110011"                  I  ORDERED;
    CSRRS       "csrrs {rd}, {csr}, {rs1}"     "csr rs1 010 rd 1110011"                  I  ORDERED;
    CSRRC       "csrrc {rd}, {csr}, {rs1}"     "csr rs1 011 rd 1110011"                  I  ORDERED;
    CSRRWI      "csrrwi {rd}, {csr}, {uimm5}"  "csr uimm5 101 rd 1110011"                I  ORDERED;
    CSRRSI      "csrrsi {rd}, {csr}, {uimm5}"  "csr uimm5 110 rd 1110011"                I  ORDERED;
    CSRRCI      "csrrci {rd}, {csr}, {uimm5}"  "csr uimm5 111 rd 1110011"                I  ORDERED;

    // Multiplication and division.
    MUL     "mul {rd}, {rs1}, {rs2}"     "0000001 rs2 rs1 000 rd 0110011"  ZMMUL         COMMUTES;
    MULH    "mulh {rd}, {rs1}, {rs2}"    "0000001 rs2 rs1 001 rd 0110011"  ZMMUL         COMMUTES;
    MULHSU  "mulhsu {rd}, {rs1}, {rs2}"  "0000001 rs2 rs1 010 rd 0110011"  ZMMUL         PURE;
    MULHU   "mulhu {rd}, {rs1}, {rs2}"   "0000001 rs2 rs1 011 rd 0110011"  ZMMUL         COMMUTES;
    DIV     "div {rd}, {rs1}, {rs2}"     "0000001 rs2 rs1 100 rd 0110011"  M             PURE;
    DIVU    "divu {rd}, {rs1}, {rs2}"    "0000001 rs2 rs1 101 rd 0110011"  M             PURE;
    REM     "rem {rd}, {rs1}, {rs2}"     "0000001 rs2 rs1 110 rd 0110011"  M             PURE;
    REMU    "remu {rd}, {rs1}, {rs2}"    "0000001 rs2 rs1 111 rd 0110011"  M             PURE;
    MULW    "mulw {rd}, {rs1}, {rs2}"    "0000001 rs2 rs1 000 rd 0111011"  ZMMUL + RV64  COMMUTES;
    DIVW    "divw {rd}, {rs1}, {rs2}"    "0000001 rs2 rs1 100 rd 0111011"  M + RV64      PURE;
    DIVUW   "divuw {rd}, {rs1}, {rs2}"   "0000001 rs2 rs1 101 rd 0111011"  M + RV64      PURE;
    REMW    "remw {rd}, {rs1}, {rs2}"    "0000001 rs2 rs1 110 rd 0111011"  M + RV64      PURE;
    REMUW   "remuw {rd}, {rs1}, {rs2}"   "0000001 rs2 rs1 111 rd 0111011"  M + RV64      PURE;

    // Atomics. The ordering is the first operand: 2 to acquire, plus 1 to release.
    LR_W       "lr.w{order} {rd}, ({rs1})"              "00010 order 00000 rs1 010 rd 0101111"  A         LOADS | ORDERED;
    SC_W       "sc.w{order} {rd}, {rs2}, ({rs1})"       "00011 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    AMOSWAP_W  "amoswap.w{order} {rd}, {rs2}, ({rs1})"  "00001 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    AMOADD_W   "amoadd.w{order} {rd}, {rs2}, ({rs1})"   "00000 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    AMOXOR_W   "amoxor.w{order} {rd}, {rs2}, ({rs1})"   "00100 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    AMOAND_W   "amoand.w{order} {rd}, {rs2}, ({rs1})"   "01100 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    AMOOR_W    "amoor.w{order} {rd}, {rs2}, ({rs1})"    "01000 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    AMOMIN_W   "amomin.w{order} {rd}, {rs2}, ({rs1})"   "10000 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    AMOMAX_W   "amomax.w{order} {rd}, {rs2}, ({rs1})"   "10100 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    AMOMINU_W  "amominu.w{order} {rd}, {rs2}, ({rs1})"  "11000 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    AMOMAXU_W  "amomaxu.w{order} {rd}, {rs2}, ({rs1})"  "11100 order rs2 rs1 010 rd 0101111"    A         LOADS | STORES | ORDERED;
    LR_D       "lr.d{order} {rd}, ({rs1})"              "00010 order 00000 rs1 011 rd 0101111"  A + RV64  LOADS | ORDERED;
    SC_D       "sc.d{order} {rd}, {rs2}, ({rs1})"       "00011 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;
    AMOSWAP_D  "amoswap.d{order} {rd}, {rs2}, ({rs1})"  "00001 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;
    AMOADD_D   "amoadd.d{order} {rd}, {rs2}, ({rs1})"   "00000 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;
    AMOXOR_D   "amoxor.d{order} {rd}, {rs2}, ({rs1})"   "00100 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;
    AMOAND_D   "amoand.d{order} {rd}, {rs2}, ({rs1})"   "01100 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;
    AMOOR_D    "amoor.d{order} {rd}, {rs2}, ({rs1})"    "01000 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;
    AMOMIN_D   "amomin.d{order} {rd}, {rs2}, ({rs1})"   "10000 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;
    AMOMAX_D   "amomax.d{order} {rd}, {rs2}, ({rs1})"   "10100 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;
    AMOMINU_D  "amominu.d{order} {rd}, {rs2}, ({rs1})"  "11000 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;
    AMOMAXU_D  "amomaxu.d{order} {rd}, {rs2}, ({rs1})"  "11100 order rs2 rs1 011 rd 0101111"    A + RV64  LOADS | STORES | ORDERED;

    // Address generation.
    SH1ADD     "sh1add {rd}, {rs1}, {rs2}"     "0010000 rs2 rs1 010 rd 0110011"   ZBA         PURE;
    SH2ADD     "sh2add {rd}, {rs1}, {rs2}"     "0010000 rs2 rs1 100 rd 0110011"   ZBA         PURE;
    SH3ADD     "sh3add {rd}, {rs1}, {rs2}"     "0010000 rs2 rs1 110 rd 0110011"   ZBA         PURE;
    ADD_UW     "add.uw {rd}, {rs1}, {rs2}"     "0000100 rs2 rs1 000 rd 0111011"   ZBA + RV64  PURE;
    SH1ADD_UW  "sh1add.uw {rd}, {rs1}, {rs2}"  "0010000 rs2 rs1 010 rd 0111011"   ZBA + RV64  PURE;
    SH2ADD_UW  "sh2add.uw {rd}, {rs1}, {rs2}"  "0010000 rs2 rs1 100 rd 0111011"   ZBA + RV64  PURE;
    SH3ADD_UW  "sh3add.uw {rd}, {rs1}, {rs2}"  "0010000 rs2 rs1 110 rd 0111011"   ZBA + RV64  PURE;
    SLLI_UW    "slli.uw {rd}, {rs1}, {shamt}"  "000010 shamt rs1 001 rd 0011011"  ZBA + RV64  PURE;

    // Basic bit manipulation.
    ANDN         "andn {rd}, {rs1}, {rs2}"     "0100000 rs2 rs1 111 rd 0110011"    ZBB         PURE;
    ORN          "orn {rd}, {rs1}, {rs2}"      "0100000 rs2 rs1 110 rd 0110011"    ZBB         PURE;
    XNOR         "xnor {rd}, {rs1}, {rs2}"     "0100000 rs2 rs1 100 rd 0110011"    ZBB         COMMUTES;
    MIN          "min {rd}, {rs1}, {rs2}"      "0000101 rs2 rs1 100 rd 0110011"    ZBB         COMMUTES;
    MINU         "minu {rd}, {rs1}, {rs2}"     "0000101 rs2 rs1 101 rd 0110011"    ZBB         COMMUTES;
    MAX          "max {rd}, {rs1}, {rs2}"      "0000101 rs2 rs1 110 rd 0110011"    ZBB         COMMUTES;
    MAXU         "maxu {rd}, {rs1}, {rs2}"     "0000101 rs2 rs1 111 rd 0110011"    ZBB         COMMUTES;
    ROL          "rol {rd}, {rs1}, {rs2}"      "0110000 rs2 rs1 001 rd 0110011"    ZBB         PURE;
    ROR          "ror {rd}, {rs1}, {rs2}"      "0110000 rs2 rs1 101 rd 0110011"    ZBB         PURE;
    RORI         "rori {rd}, {rs1}, {shamt}"   "011000 shamt rs1 101 rd 0010011"   ZBB         PURE;
    CLZ          "clz {rd}, {rs1}"             "0110000 00000 rs1 001 rd 0010011"  ZBB         PURE;
    CTZ          "ctz {rd}, {rs1}"             "0110000 00001 rs1 001 rd 0010011"  ZBB         PURE;
    CPOP         "cpop {rd}, {rs1}"            "0110000 00010 rs1 001 rd 0010011"  ZBB         PURE;
    SEXT_B       "sext.b {rd}, {rs1}"          "0110000 00100 rs1 001 rd 0010011"  ZBB         PURE;
    SEXT_H       "sext.h {rd}, {rs1}"          "0110000 00101 rs1 001 rd 0010011"  ZBB         PURE;
    ORC_B        "orc.b {rd}, {rs1}"           "0010100 00111 rs1 101 rd 0010011"  ZBB         PURE;
    ZEXT_H_RV32  "zext.h {rd}, {rs1}"          "0000100 00000 rs1 100 rd 0110011"  ZBB + RV32  PURE;
    ZEXT_H_RV64  "zext.h {rd}, {rs1}"          "0000100 00000 rs1 100 rd 0111011"  ZBB + RV64  PURE;
    REV8_RV32    "rev8 {rd}, {rs1}"            "0110100 11000 rs1 101 rd 0010011"  ZBB + RV32  PURE;
    REV8_RV64    "rev8 {rd}, {rs1}"            "0110101 11000 rs1 101 rd 0010011"  ZBB + RV64  PURE;
    CLZW         "clzw {rd}, {rs1}"            "0110000 00000 rs1 001 rd 0011011"  ZBB + RV64  PURE;
    CTZW         "ctzw {rd}, {rs1}"            "0110000 00001 rs1 001 rd 0011011"  ZBB + RV64  PURE;
    CPOPW        "cpopw {rd}, {rs1}"           "0110000 00010 rs1 001 rd 0011011"  ZBB + RV64  PURE;
    ROLW         "rolw {rd}, {rs1}, {rs2}"     "0110000 rs2 rs1 001 rd 0111011"    ZBB + RV64  PURE;
    RORW         "rorw {rd}, {rs1}, {rs2}"     "0110000 rs2 rs1 101 rd 0111011"    ZBB + RV64  PURE;
    RORIW        "roriw {rd}, {rs1}, {uimm5}"  "0110000 uimm5 rs1 101 rd 0011011"  ZBB + RV64  PURE;

    // Single bits.
    BCLR   "bclr {rd}, {rs1}, {rs2}"     "0100100 rs2 rs1 001 rd 0110011"   ZBS  PURE;
    BCLRI  "bclri {rd}, {rs1}, {shamt}"  "010010 shamt rs1 001 rd 0010011"  ZBS  PURE;
    BEXT   "bext {rd}, {rs1}, {rs2}"     "0100100 rs2 rs1 101 rd 0110011"   ZBS  PURE;
    BEXTI  "bexti {rd}, {rs1}, {shamt}"  "010010 shamt rs1 101 rd 0010011"  ZBS  PURE;
    BINV   "binv {rd}, {rs1}, {rs2}"     "0110100 rs2 rs1 001 rd 0110011"   ZBS  PURE;
    BINVI  "binvi {rd}, {rs1}, {shamt}"  "011010 shamt rs1 001 rd 0010011"  ZBS  PURE;
    BSET   "bset {rd}, {rs1}, {rs2}"     "0010100 rs2 rs1 001 rd 0110011"   ZBS  PURE;
    BSETI  "bseti {rd}, {rs1}, {shamt}"  "001010 shamt rs1 001 rd 0010011"  ZBS  PURE;

    // Compressed instructions. The code generator never selects one; `pairs.rs` says what each stands for.
    C_UNIMP     "c.unimp"                         "000 00000000 000 00"                          C         ORDERED;
    C_ADDI4SPN  "c.addi4spn {rd'}, sp, {slot}"    "000 slot[5:4|9:6|2|3] rd' 00"                 C         PURE;
    C_LW        "c.lw {rd'}, {word}({rs1'})"      "010 word[5:3] rs1' word[2|6] rd' 00"          C         LOADS;
    C_LD        "c.ld {rd'}, {double}({rs1'})"    "011 double[5:3] rs1' double[7:6] rd' 00"      C + RV64  LOADS;
    C_SW        "c.sw {rs2'}, {word}({rs1'})"     "110 word[5:3] rs1' word[2|6] rs2' 00"         C         STORES;
    C_SD        "c.sd {rs2'}, {double}({rs1'})"   "111 double[5:3] rs1' double[7:6] rs2' 00"     C + RV64  STORES;
    C_NOP       "c.nop"                           "000 0 00000 00000 01"                         C         PURE;
    C_NOP_HINT  "c.nop {nzimm6}"                  "000 nzimm6[5] 00000 nzimm6[4:0] 01"           C         PURE;
    C_ADDI      "c.addi {nzacc}, {imm6}"          "000 imm6[5] nzacc imm6[4:0] 01"               C         PURE;
    C_JAL       "c.jal {hop}"                     "001 hop[11|4|9:8|10|6|7|3:1|5] 01"            C + RV32  BRANCH;
    C_ADDIW     "c.addiw {nzacc}, {imm6}"         "001 imm6[5] nzacc imm6[4:0] 01"               C + RV64  PURE;
    C_LI        "c.li {rd}, {imm6}"               "010 imm6[5] rd imm6[4:0] 01"                  C         PURE;
    C_ADDI16SP  "c.addi16sp sp, {frame}"          "011 frame[9] 00010 frame[4|6|8:7|5] 01"       C         PURE;
    C_LUI       "c.lui {lui_rd}, {upper6}"        "011 upper6[5] lui_rd upper6[4:0] 01"          C         PURE;
    C_SRLI      "c.srli {acc'}, {shamt}"          "100 shamt[5] 00 acc' shamt[4:0] 01"           C         PURE;
    C_SRAI      "c.srai {acc'}, {shamt}"          "100 shamt[5] 01 acc' shamt[4:0] 01"           C         PURE;
    C_ANDI      "c.andi {acc'}, {imm6}"           "100 imm6[5] 10 acc' imm6[4:0] 01"             C         PURE;
    C_SUB       "c.sub {acc'}, {rs2'}"            "100 0 11 acc' 00 rs2' 01"                     C         PURE;
    C_XOR       "c.xor {acc'}, {rs2'}"            "100 0 11 acc' 01 rs2' 01"                     C         PURE;
    C_OR        "c.or {acc'}, {rs2'}"             "100 0 11 acc' 10 rs2' 01"                     C         PURE;
    C_AND       "c.and {acc'}, {rs2'}"            "100 0 11 acc' 11 rs2' 01"                     C         PURE;
    C_SUBW      "c.subw {acc'}, {rs2'}"           "100 1 11 acc' 00 rs2' 01"                     C + RV64  PURE;
    C_ADDW      "c.addw {acc'}, {rs2'}"           "100 1 11 acc' 01 rs2' 01"                     C + RV64  PURE;
    C_J         "c.j {hop}"                       "101 hop[11|4|9:8|10|6|7|3:1|5] 01"            C         BRANCH | BARRIER;
    C_BEQZ      "c.beqz {rs1'}, {near}"           "110 near[8|4:3] rs1' near[7:6|2:1|5] 01"      C         BRANCH;
    C_BNEZ      "c.bnez {rs1'}, {near}"           "111 near[8|4:3] rs1' near[7:6|2:1|5] 01"      C         BRANCH;
    C_SLLI      "c.slli {acc}, {shamt}"           "000 shamt[5] acc shamt[4:0] 10"               C         PURE;
    C_LWSP      "c.lwsp {nzrd}, {sp_word}(sp)"    "010 sp_word[5] nzrd sp_word[4:2|7:6] 10"      C         LOADS;
    C_LDSP      "c.ldsp {nzrd}, {sp_double}(sp)"  "011 sp_double[5] nzrd sp_double[4:3|8:6] 10"  C + RV64  LOADS;
    C_JR        "c.jr {nzrs1}"                    "100 0 nzrs1 00000 10"                         C         BRANCH | BARRIER;
    C_MV        "c.mv {rd}, {nzrs2}"              "100 0 rd nzrs2 10"                            C         PURE;
    C_EBREAK    "c.ebreak"                        "100 1 00000 00000 10"                         C         ORDERED;
    C_JALR      "c.jalr {nzrs1}"                  "100 1 nzrs1 00000 10"                         C         BRANCH;
    C_ADD       "c.add {acc}, {nzrs2}"            "100 1 acc nzrs2 10"                           C         PURE;
    C_SWSP      "c.swsp {rs2}, {sp_word}(sp)"     "110 sp_word[5:2|7:6] rs2 10"                  C         STORES;
    C_SDSP      "c.sdsp {rs2}, {sp_double}(sp)"   "111 sp_double[5:3|8:6] rs2 10"                C + RV64  STORES;
}
