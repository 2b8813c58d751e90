//! The scalar ALU and program control.

use super::Rows;

/// The kinds of the result and of the two sources, and the operations that have them.
#[rustfmt::skip]
const SOP2: &[([&str; 3], &str)] = &[
    (["sgpr", "scalar", "scalar"], "
        0 add_u32 sub_u32 add_i32 sub_i32 addc_u32 subb_u32 absdiff_i32  8 lshl_b32  10 lshr_b32  12 ashr_i32
        14 lshl1_add_u32 lshl2_add_u32 lshl3_add_u32 lshl4_add_u32 min_i32 min_u32 max_i32 max_u32  22 and_b32
        24 or_b32  26 xor_b32  28 nand_b32  30 nor_b32  32 xnor_b32  34 and_not1_b32  36 or_not1_b32  38 bfe_u32 bfe_i32
        42 bfm_b32  44 mul_i32 mul_hi_u32 mul_hi_i32  48 cselect_b32
        50 pack_ll_b32_b16 pack_lh_b32_b16 pack_hh_b32_b16 pack_hl_b32_b16"),
    (["sgpr64", "scalar64", "scalar64"], "
        23 and_b64  25 or_b64  27 xor_b64  29 nand_b64  31 nor_b64  33 xnor_b64  35 and_not1_b64  37 or_not1_b64
        49 cselect_b64"),
    (["sgpr64", "scalar64", "scalar"], "9 lshl_b64  11 lshr_b64  13 ashr_i64  40 bfe_u64 bfe_i64"),
    (["sgpr64", "scalar", "scalar"], "43 bfm_b64"),
];

/// The operands, their bits in the fields of the result and of the source, and the operations.
#[rustfmt::skip]
const SOP1: &[(&str, &str, &str)] = &[
    (" {sgpr.d}, {scalar.0}", "sgpr.d OP scalar.0", "
        0 mov_b32  2 cmov_b32  4 brev_b32  8 ctz_i32_b32  10 clz_i32_u32  12 cls_i32  14 sext_i32_i8 sext_i32_i16
        16 bitset0_b32  18 bitset1_b32  21 abs_i32 bcnt0_i32_b32  24 bcnt1_i32_b32  26 quadmask_b32  28 wqm_b32
        30 not_b32  32 and_saveexec_b32  34 or_saveexec_b32  36 xor_saveexec_b32  38 nand_saveexec_b32
        40 nor_saveexec_b32  42 xnor_saveexec_b32  44 and_not0_saveexec_b32  46 or_not0_saveexec_b32
        48 and_not1_saveexec_b32  50 or_not1_saveexec_b32  52 and_not0_wrexec_b32  54 and_not1_wrexec_b32
        66 movreld_b32  68 movrelsd_2_b32"),
    (" {sgpr64.d}, {scalar64.0}", "sgpr64.d OP scalar64.0", "
        1 mov_b64  3 cmov_b64  5 brev_b64  27 quadmask_b64  29 wqm_b64  31 not_b64  33 and_saveexec_b64
        35 or_saveexec_b64  37 xor_saveexec_b64  39 nand_saveexec_b64  41 nor_saveexec_b64  43 xnor_saveexec_b64
        45 and_not0_saveexec_b64  47 or_not0_saveexec_b64  49 and_not1_saveexec_b64  51 or_not1_saveexec_b64
        53 and_not0_wrexec_b64  55 and_not1_wrexec_b64  67 movreld_b64"),
    (" {sgpr.d}, {scalar64.0}", "sgpr.d OP scalar64.0",
        "9 ctz_i32_b64  11 clz_i32_u64  13 cls_i32_i64  23 bcnt0_i32_b64  25 bcnt1_i32_b64"),
    (" {sgpr64.d}, {scalar.0}", "sgpr64.d OP scalar.0",   "17 bitset0_b64  19 bitset1_b64 bitreplicate_b64_b32"),
    (" {sgpr.d}, {sgpr.0}",     "sgpr.d OP 0 sgpr.0",     "64 movrels_b32"),
    (" {sgpr64.d}, {sgpr64.0}", "sgpr64.d OP 0 sgpr64.0", "65 movrels_b64  73 swappc_b64"),
    (" {sgpr64.d}",             "sgpr64.d OP 0*8",        "71 getpc_b64"),
    (" {sgpr64.0}",             "0*7 OP 0 sgpr64.0",      "72 setpc_b64  74 rfe_b64"),
    (" {sgpr.d}, {message}",    "sgpr.d OP message",      "76 sendmsg_rtn_b32"),
    (" {sgpr64.d}, {message}",  "sgpr64.d OP message",    "77 sendmsg_rtn_b64"),
];

#[rustfmt::skip]
const SOPC: &[([&str; 2], &str)] = &[
    (["scalar", "scalar"], "
        0 cmp_eq_i32 cmp_lg_i32 cmp_gt_i32 cmp_ge_i32 cmp_lt_i32 cmp_le_i32
        6 cmp_eq_u32 cmp_lg_u32 cmp_gt_u32 cmp_ge_u32 cmp_lt_u32 cmp_le_u32 bitcmp0_b32 bitcmp1_b32"),
    (["scalar64", "scalar"], "14 bitcmp0_b64 bitcmp1_b64"),
    (["scalar64", "scalar64"], "16 cmp_eq_u64 cmp_lg_u64"),
];

#[rustfmt::skip]
const SOPK: &[(&str, &str, &str)] = &[
    (" {sgpr.d}, {imm16}", "sgpr.d imm16", "
        0 movk_i32  2 cmovk_i32 cmpk_eq_i32 cmpk_lg_i32 cmpk_gt_i32 cmpk_ge_i32 cmpk_lt_i32 cmpk_le_i32
        15 addk_i32 mulk_i32"),
    (" {sgpr.d}, {uimm16}", "sgpr.d uimm16",
        "9 cmpk_eq_u32 cmpk_lg_u32 cmpk_gt_u32 cmpk_ge_u32 cmpk_lt_u32 cmpk_le_u32"),
    (" {sgpr.d}, {hwreg}",    "sgpr.d hwreg",    "17 getreg_b32"),
    (" {hwreg}, {sgpr.0}",    "sgpr.0 hwreg",    "18 setreg_b32"),
    (" {hwreg}, {imm32}",     "0*7 hwreg",       "19 setreg_imm32_b32"),
    (" {sgpr64.d}, {target}", "sgpr64.d target", "20 call_b64"),
    (" null, {imm16}",        "1111100 imm16",   "24 waitcnt_vscnt waitcnt_vmcnt waitcnt_expcnt waitcnt_lgkmcnt"),
];

#[rustfmt::skip]
const SOPP: &[(&str, &str, &str)] = &[
    ("", "0*16", "10 wait_idle  31 code_end  49 endpgm_saved endpgm_ordered_ps_done  52 wakeup  58 ttracedata
        60 icache_inv barrier"),
    (" {count}", "count",
        "0 nop setkill sethalt sleep  16 trap  18 denorm_mode  53 setprio  56 incperflevel decperflevel"),
    (" {imm16}", "imm16", "4 set_inst_prefetch_distance clause  11 wait_event  17 round_mode  59 ttracedata_imm"),
    (" {target}", "target", "
        32 branch cbranch_scc0 cbranch_scc1 cbranch_vccz cbranch_vccnz cbranch_execz cbranch_execnz
        39 cbranch_cdbgsys cbranch_cdbguser cbranch_cdbgsys_or_user cbranch_cdbgsys_and_user"),
    (" {delay}",        "0*5 delay",    "7 delay_alu"),
    (" {dependencies}", "dependencies", "8 waitcnt_depctr"),
    (" {counters}",     "counters",     "9 waitcnt"),
    (" {exit_code}",    "exit_code",    "48 endpgm"),
    (" {message}",      "0*8 message",  "54 sendmsg sendmsghalt"),
];

pub(super) fn add_rows(rows: &mut Rows) {
    for ([result, left, right], list) in SOP2 {
        let operands = format!(" {{{result}.d}}, {{{left}.0}}, {{{right}.1}}");
        rows.family("s_", &operands, &format!("10 OP {result}.d {right}.1 {left}.0"), 7, list);
    }
    for ([left, right], list) in SOPC {
        let operands = format!(" {{{left}.0}}, {{{right}.1}}");
        rows.family("s_", &operands, &format!("101111110 OP {right}.1 {left}.0"), 7, list);
    }
    for (start, width, families) in [("101111101", 8, SOP1), ("1011 OP", 5, SOPK), ("101111111 OP", 7, SOPP)] {
        for (operands, fields, list) in families {
            rows.family("s_", operands, &format!("{start} {fields}"), width, list);
        }
    }
}
