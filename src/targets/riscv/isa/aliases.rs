//! The pseudo-instructions that stand for one instruction.

use super::OPERANDS;
use super::feature::{I, RV32, RV64, ZBA};
use super::op::*;
use crate::mc::aliases;

aliases! {
    ALIASES using OPERANDS;

    "nop"                          I     =   ADDI        "zero, zero, 0";
    "li {rd}, {simm12}"            I     =   ADDI        "rd, zero, simm12";
    "mv {rd}, {rs1}"               I     =   ADDI        "rd, rs1, 0";
    "not {rd}, {rs1}"              I     =   XORI        "rd, rs1, -1";
    "neg {rd}, {rs2}"              I     =   SUB         "rd, zero, rs2";
    "negw {rd}, {rs2}"             RV64  =   SUBW        "rd, zero, rs2";
    "sext.w {rd}, {rs1}"           RV64  =   ADDIW       "rd, rs1, 0";
    "zext.b {rd}, {rs1}"           I     =   ANDI        "rd, rs1, 255";
    "zext.w {rd}, {rs1}"           ZBA   =   ADD_UW      "rd, rs1, zero";
    "seqz {rd}, {rs1}"             I     =   SLTIU       "rd, rs1, 1";
    "snez {rd}, {rs2}"             I     =   SLTU        "rd, zero, rs2";
    "sltz {rd}, {rs1}"             I     =   SLT         "rd, rs1, zero";
    "sgtz {rd}, {rs2}"             I     =   SLT         "rd, zero, rs2";
    "move {rd}, {rs1}"             I     =>  ADDI        "rd, rs1, 0";
    "sgt {rd}, {rs2}, {rs1}"       I     =>  SLT         "rd, rs1, rs2";
    "sgtu {rd}, {rs2}, {rs1}"      I     =>  SLTU        "rd, rs1, rs2";

    "beqz {rs1}, {branch}"         I     =   BEQ         "rs1, zero, branch";
    "bnez {rs1}, {branch}"         I     =   BNE         "rs1, zero, branch";
    "blez {rs1}, {branch}"         I     =   BGE         "zero, rs1, branch";
    "bgez {rs1}, {branch}"         I     =   BGE         "rs1, zero, branch";
    "bltz {rs1}, {branch}"         I     =   BLT         "rs1, zero, branch";
    "bgtz {rs1}, {branch}"         I     =   BLT         "zero, rs1, branch";
    "bgt {rs2}, {rs1}, {branch}"   I     =>  BLT         "rs1, rs2, branch";
    "ble {rs2}, {rs1}, {branch}"   I     =>  BGE         "rs1, rs2, branch";
    "bgtu {rs2}, {rs1}, {branch}"  I     =>  BLTU        "rs1, rs2, branch";
    "bleu {rs2}, {rs1}, {branch}"  I     =>  BGEU        "rs1, rs2, branch";
    "j {jump}"                     I     =   JAL         "zero, jump";
    "jal {jump}"                   I     =   JAL         "ra, jump";
    "ret"                          I     =   JALR        "zero, ra, 0";
    "jr {rs1}"                     I     =   JALR        "zero, rs1, 0";
    "jalr {rs1}"                   I     =   JALR        "ra, rs1, 0";
    "jalr {rd}, {rs1}"             I     =   JALR        "rd, rs1, 0";
    "jr {imm}({rs1})"              I     =   JALR        "zero, rs1, imm";
    "jalr {imm}({rs1})"            I     =   JALR        "ra, rs1, imm";
    "jr {rs1}, {imm}"              I     =>  JALR        "zero, rs1, imm";
    "jalr {rs1}, {imm}"            I     =>  JALR        "ra, rs1, imm";
    "jalr {rd}, {rs1}, {imm}"      I     =>  JALR        "rd, rs1, imm";

    "fence"                        I     =   FENCE       "15, 15";
    "pause"                        I     =>  FENCE       "1, 0";
    "sfence.vma"                   I     =   SFENCE_VMA  "zero, zero";
    "sfence.vma {rs1}"             I     =   SFENCE_VMA  "rs1, zero";
    "scall"                        I     =>  ECALL       "";
    "sbreak"                       I     =>  EBREAK      "";
    "rdcycle {rd}"                 I     =   CSRRS       "rd, 3072, zero";
    "rdtime {rd}"                  I     =   CSRRS       "rd, 3073, zero";
    "rdinstret {rd}"               I     =   CSRRS       "rd, 3074, zero";
    "rdcycleh {rd}"                RV32  =   CSRRS       "rd, 3200, zero";
    "rdtimeh {rd}"                 RV32  =   CSRRS       "rd, 3201, zero";
    "rdinstreth {rd}"              RV32  =   CSRRS       "rd, 3202, zero";
    "csrr {rd}, {csr}"             I     =   CSRRS       "rd, csr, zero";
    "csrw {csr}, {rs1}"            I     =   CSRRW       "zero, csr, rs1";
    "csrs {csr}, {rs1}"            I     =   CSRRS       "zero, csr, rs1";
    "csrc {csr}, {rs1}"            I     =   CSRRC       "zero, csr, rs1";
    "csrwi {csr}, {uimm5}"         I     =   CSRRWI      "zero, csr, uimm5";
    "csrsi {csr}, {uimm5}"         I     =   CSRRSI      "zero, csr, uimm5";
    "csrci {csr}, {uimm5}"         I     =   CSRRCI      "zero, csr, uimm5";

    // The `i` may be left out when the last operand is a number.
    "csrw {csr}, {uimm5}"          I     =>  CSRRWI      "zero, csr, uimm5";
    "csrs {csr}, {uimm5}"          I     =>  CSRRSI      "zero, csr, uimm5";
    "csrc {csr}, {uimm5}"          I     =>  CSRRCI      "zero, csr, uimm5";
    "csrrw {rd}, {csr}, {uimm5}"   I     =>  CSRRWI      "rd, csr, uimm5";
    "csrrs {rd}, {csr}, {uimm5}"   I     =>  CSRRSI      "rd, csr, uimm5";
    "csrrc {rd}, {csr}, {uimm5}"   I     =>  CSRRCI      "rd, csr, uimm5";
    "add {rd}, {rs1}, {imm}"       I     =>  ADDI        "rd, rs1, imm";
    "and {rd}, {rs1}, {imm}"       I     =>  ANDI        "rd, rs1, imm";
    "or {rd}, {rs1}, {imm}"        I     =>  ORI         "rd, rs1, imm";
    "xor {rd}, {rs1}, {imm}"       I     =>  XORI        "rd, rs1, imm";
    "slt {rd}, {rs1}, {imm}"       I     =>  SLTI        "rd, rs1, imm";
    "sltu {rd}, {rs1}, {imm}"      I     =>  SLTIU       "rd, rs1, imm";
    "addw {rd}, {rs1}, {imm}"      I     =>  ADDIW       "rd, rs1, imm";
    "sll {rd}, {rs1}, {shamt}"     I     =>  SLLI        "rd, rs1, shamt";
    "srl {rd}, {rs1}, {shamt}"     I     =>  SRLI        "rd, rs1, shamt";
    "sra {rd}, {rs1}, {shamt}"     I     =>  SRAI        "rd, rs1, shamt";
    "ror {rd}, {rs1}, {shamt}"     I     =>  RORI        "rd, rs1, shamt";
    "bclr {rd}, {rs1}, {shamt}"    I     =>  BCLRI       "rd, rs1, shamt";
    "bext {rd}, {rs1}, {shamt}"    I     =>  BEXTI       "rd, rs1, shamt";
    "binv {rd}, {rs1}, {shamt}"    I     =>  BINVI       "rd, rs1, shamt";
    "bset {rd}, {rs1}, {shamt}"    I     =>  BSETI       "rd, rs1, shamt";
    "sllw {rd}, {rs1}, {uimm5}"    I     =>  SLLIW       "rd, rs1, uimm5";
    "srlw {rd}, {rs1}, {uimm5}"    I     =>  SRLIW       "rd, rs1, uimm5";
    "sraw {rd}, {rs1}, {uimm5}"    I     =>  SRAIW       "rd, rs1, uimm5";
    "rorw {rd}, {rs1}, {uimm5}"    I     =>  RORIW       "rd, rs1, uimm5";
}
