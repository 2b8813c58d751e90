//! What each compressed instruction stands for. Operands that no pair takes make it a hint, which stays as it is.

use super::op::*;
use super::{OPERANDS, SINGLES};
use crate::mc::pairs;

pairs! {
    PAIRS using OPERANDS, SINGLES;

    C_LI        "{nzrd}, {imm6}"            =  ADDI    "nzrd, zero, imm6";
    C_MV        "{nzrd}, {nzrs2}"           =  ADDI    "nzrd, nzrs2, 0";
    C_ADDI      "{nzacc}, {nzimm6}"         =  ADDI    "nzacc, nzacc, nzimm6";
    C_ADDI4SPN  "{rd'}, {slot}"             =  ADDI    "rd', sp, slot";
    C_ADDI16SP  "{frame}"                   =  ADDI    "sp, sp, frame";
    C_NOP       ""                          =  ADDI    "zero, zero, 0";
    C_ADDIW     "{nzacc}, {imm6}"           =  ADDIW   "nzacc, nzacc, imm6";
    C_LUI       "{lui_nzrd}, {upper6}"      =  LUI     "lui_nzrd, upper6";
    C_SLLI      "{nzacc}, {nzshamt}"        =  SLLI    "nzacc, nzacc, nzshamt";
    C_SRLI      "{acc'}, {nzshamt}"         =  SRLI    "acc', acc', nzshamt";
    C_SRAI      "{acc'}, {nzshamt}"         =  SRAI    "acc', acc', nzshamt";
    C_ANDI      "{acc'}, {imm6}"            =  ANDI    "acc', acc', imm6";
    C_ADD       "{nzacc}, {nzrs2}"          =  ADD     "nzacc, nzacc, nzrs2";
    C_SUB       "{acc'}, {rs2'}"            =  SUB     "acc', acc', rs2'";
    C_XOR       "{acc'}, {rs2'}"            =  XOR     "acc', acc', rs2'";
    C_OR        "{acc'}, {rs2'}"            =  OR      "acc', acc', rs2'";
    C_AND       "{acc'}, {rs2'}"            =  AND     "acc', acc', rs2'";
    C_SUBW      "{acc'}, {rs2'}"            =  SUBW    "acc', acc', rs2'";
    C_ADDW      "{acc'}, {rs2'}"            =  ADDW    "acc', acc', rs2'";
    C_LW        "{rd'}, {rs1'}, {word}"     =  LW      "rd', rs1', word";
    C_SW        "{rs2'}, {rs1'}, {word}"    =  SW      "rs2', rs1', word";
    C_LWSP      "{nzrd}, {sp_word}"         =  LW      "nzrd, sp, sp_word";
    C_SWSP      "{rs2}, {sp_word}"          =  SW      "rs2, sp, sp_word";
    C_LD        "{rd'}, {rs1'}, {double}"   =  LD      "rd', rs1', double";
    C_SD        "{rs2'}, {rs1'}, {double}"  =  SD      "rs2', rs1', double";
    C_LDSP      "{nzrd}, {sp_double}"       =  LD      "nzrd, sp, sp_double";
    C_SDSP      "{rs2}, {sp_double}"        =  SD      "rs2, sp, sp_double";
    C_BEQZ      "{rs1'}, {near}"            =  BEQ     "rs1', zero, near";
    C_BNEZ      "{rs1'}, {near}"            =  BNE     "rs1', zero, near";
    C_J         "{hop}"                     =  JAL     "zero, hop";
    C_JAL       "{hop}"                     =  JAL     "ra, hop";
    C_JR        "{nzrs1}"                   =  JALR    "zero, nzrs1, 0";
    C_JALR      "{nzrs1}"                   =  JALR    "ra, nzrs1, 0";
    C_EBREAK    ""                          =  EBREAK  "";
    C_UNIMP     ""                          =  UNIMP   "";
    C_LBU       "{rd'}, {rs1'}, {byte}"     =  LBU     "rd', rs1', byte";
    C_LHU       "{rd'}, {rs1'}, {half}"     =  LHU     "rd', rs1', half";
    C_LH        "{rd'}, {rs1'}, {half}"     =  LH      "rd', rs1', half";
    C_SB        "{rs2'}, {rs1'}, {byte}"    =  SB      "rs2', rs1', byte";
    C_SH        "{rs2'}, {rs1'}, {half}"    =  SH      "rs2', rs1', half";
    C_ZEXT_B    "{acc'}"                    =  ANDI    "acc', acc', 255";
    C_SEXT_B    "{acc'}"                    =  SEXT_B  "acc', acc'";
    C_ZEXT_H    "{acc'}"                    =  ZEXT_H_RV32 "acc', acc'";
    C_ZEXT_H    "{acc'}"                    =  ZEXT_H_RV64 "acc', acc'";
    C_SEXT_H    "{acc'}"                    =  SEXT_H  "acc', acc'";
    C_ZEXT_W    "{acc'}"                    =  ADD_UW  "acc', acc', zero";
    C_NOT       "{acc'}"                    =  XORI    "acc', acc', -1";
    C_MUL       "{acc'}, {rs2'}"            =  MUL     "acc', acc', rs2'";
    C_FLW       "{fbits'}, {rs1'}, {word}"  =  FLW     "fbits', rs1', word";
    C_FLWSP     "{fbits}, {sp_word}"        =  FLW     "fbits, sp, sp_word";
    C_FSW       "{fbits'}, {rs1'}, {word}"  =  FSW     "fbits', rs1', word";
    C_FSWSP     "{fbits}, {sp_word}"        =  FSW     "fbits, sp, sp_word";
    C_FLD       "{fbits'}, {rs1'}, {double}" =  FLD     "fbits', rs1', double";
    C_FLDSP     "{fbits}, {sp_double}"      =  FLD     "fbits, sp, sp_double";
    C_FSD       "{fbits'}, {rs1'}, {double}" =  FSD     "fbits', rs1', double";
    C_FSDSP     "{fbits}, {sp_double}"      =  FSD     "fbits, sp, sp_double";

    // Other spellings of the same operations. They only compress, because an earlier pair expands.
    C_MV        "{nzrd}, {nzrs2}"           =  ADD     "nzrd, zero, nzrs2";
    C_MV        "{nzrd}, {nzrs2}"           =  ADD     "nzrd, nzrs2, zero";
    C_ADD       "{nzacc}, {nzrs2}"          =  ADD     "nzacc, nzrs2, nzacc";
    C_XOR       "{acc'}, {rs2'}"            =  XOR     "acc', rs2', acc'";
    C_OR        "{acc'}, {rs2'}"            =  OR      "acc', rs2', acc'";
    C_AND       "{acc'}, {rs2'}"            =  AND     "acc', rs2', acc'";
    C_ADDW      "{acc'}, {rs2'}"            =  ADDW    "acc', rs2', acc'";
    C_MUL       "{acc'}, {rs2'}"            =  MUL     "acc', rs2', acc'";
    C_LI        "{nzrd}, {imm6}"            =  ADDIW   "nzrd, zero, imm6";
    C_BEQZ      "{rs1'}, {near}"            =  BEQ     "zero, rs1', near";
    C_BNEZ      "{rs1'}, {near}"            =  BNE     "zero, rs1', near";
}
