//! The vector ALU. Each operation is stated once, with its VOP3 opcode, and gets a row for each of its encodings.

use super::source::{ABS, NEG, Takes, VCC_LO, scalar_read};
use super::{Rows, operands, operations};
use crate::mc::{Operand, Row};

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Has: u8 {
        const CLAMP = 1 << 0;
        const OMOD = 1 << 1;
        const DPP = 1 << 2;
        const CARRY_OUT = 1 << 3;
    }
}

const NOTHING: Has = Has::empty();
const DPP: Has = Has::DPP;
const CLAMPED: Has = Has::DPP.union(Has::CLAMP);
const SCALED: Has = CLAMPED.union(Has::OMOD);
const CARRYING: Has = CLAMPED.union(Has::CARRY_OUT);

/// Where the opcodes of the 32-bit encodings start among those of VOP3. VOPC's start at 0.
const VOP2: u32 = 256;
const VOP1: u32 = 384;
const VOP3_ONLY: u32 = 512;
/// Turns a `v_cmp` into the `v_cmpx` that writes `exec_lo`.
const CMPX: u32 = 128;

/// The kind of the result, those of the sources, and the operations. A source `sgpr` is a mask of lanes.
#[rustfmt::skip]
const OPERATIONS: &[(&str, &[&str], Has, &str)] = &[
    ("vgpr", &["int"], DPP, "385 mov_b32  439 not_b32 bfrev_b32 clz_i32_u32 ctz_i32_b32 cls_i32  450 movreld_b32"),
    ("vgpr", &["vgpr"], DPP, "451 movrels_b32 movrelsd_b32  456 movrelsd_2_b32"),
    ("vgpr", &["int"], SCALED, "
        389 cvt_f32_i32 cvt_f32_u32  398 cvt_off_f32_i4
        401 cvt_f32_ubyte0 cvt_f32_ubyte1 cvt_f32_ubyte2 cvt_f32_ubyte3"),
    ("vgpr", &["float"], SCALED, "
        391 cvt_u32_f32 cvt_i32_f32  416 fract_f32 trunc_f32 ceil_f32 rndne_f32 floor_f32 exp_f32  423 log_f32
        426 rcp_f32 rcp_iflag_f32  430 rsq_f32  435 sqrt_f32  437 sin_f32 cos_f32  448 frexp_mant_f32"),
    ("vgpr", &["float"], CLAMPED, "396 cvt_nearest_i32_f32 cvt_floor_i32_f32  447 frexp_exp_i32_f32"),

    ("vgpr", &["int", "int"], DPP, "
        266 mul_hi_i32_i24  268 mul_hi_u32_u24  273 min_i32 max_i32 min_u32 max_u32
        280 lshlrev_b32 lshrrev_b32 ashrrev_i32 and_b32 or_b32 xor_b32 xnor_b32
        797 bfm_b32 bcnt_u32_b32 mbcnt_lo_u32_b32 mbcnt_hi_u32_b32"),
    ("vgpr", &["int", "int"], CLAMPED, "
        265 mul_i32_i24  267 mul_u32_u24  293 add_nc_u32 sub_nc_u32 subrev_nc_u32  805 sub_nc_i32 add_nc_i32"),
    ("vgpr", &["int", "int"], NOTHING, "812 mul_lo_u32 mul_hi_u32 mul_hi_i32"),
    ("vgpr", &["int", "int"], CARRYING, "768 add_co_u32 sub_co_u32 subrev_co_u32"),
    ("vgpr", &["int", "int", "sgpr"], CARRYING, "288 add_co_ci_u32 sub_co_ci_u32 subrev_co_ci_u32"),
    ("vgpr", &["float", "float", "sgpr"], DPP, "257 cndmask_b32"),
    ("vgpr", &["float", "float"], SCALED, "
        259 add_f32 sub_f32 subrev_f32  263 mul_dx9_zero_f32 mul_f32  271 min_f32 max_f32  299 fmac_f32"),
    ("vgpr", &["float", "float"], SCALED.difference(DPP), "262 fmac_dx9_zero_f32"),
    ("vgpr", &["float", "int"], SCALED, "796 ldexp_f32"),

    ("vgpr", &["int", "int", "int"], DPP, "
        528 bfe_u32 bfe_i32 bfi_b32  533 lerp_u8  538 min3_i32 min3_u32  541 max3_i32 max3_u32  544 med3_i32 med3_u32
        576 xor3_b32  580 perm_b32 xad_u32 lshl_add_u32 add_lshl_u32  597 add3_u32 lshl_or_b32 and_or_b32 or3_b32
        610 maxmin_u32 minmax_u32 maxmin_i32 minmax_i32"),
    ("vgpr", &["int", "int", "int"], CLAMPED,
        "522 mad_i32_i24 mad_u32_u24  546 sad_u8 sad_hi_u8  549 sad_u32  569 msad_u8"),
    ("vgpr", &["int", "int", "half"], CLAMPED, "534 alignbit_b32 alignbyte_b32"),
    ("vgpr", &["float", "int", "int"], CLAMPED, "550 cvt_pk_u8_f32"),
    ("vgpr", &["float", "float", "float"], SCALED, "
        524 cubeid_f32 cubesc_f32 cubetc_f32 cubema_f32  531 fma_f32  536 mullit_f32 min3_f32  540 max3_f32
        543 med3_f32  606 maxmin_f32 minmax_f32"),
    ("vgpr", &["float", "float", "float"], SCALED.difference(DPP),
        "521 fma_dx9_zero_f32  551 div_fixup_f32  567 div_fmas_f32"),
    ("vgpr", &["negatable"; 3], CARRYING.union(Has::OMOD).difference(DPP), "764 div_scale_f32"),

    ("sgpr", &["vgpr", "lane"], NOTHING, "864 readlane_b32"),
    ("vgpr", &["scalar", "lane"], NOTHING, "865 writelane_b32"),
    ("vgpr", &["vgpr", "lane", "lane"], NOTHING, "603 permlane16_b32 permlanex16_b32"),
    ("vgpr64", &["int", "int64"], NOTHING, "828 lshlrev_b64 lshrrev_b64 ashrrev_i64"),
    ("vgpr64", &["int", "int", "int64"], CARRYING.difference(DPP), "766 mad_u64_u32 mad_i64_i32"),
];

/// The kinds of the sources, the end of the name, and the conditions.
#[rustfmt::skip]
const COMPARISONS: &[(&[&str], Has, &str, &str)] = &[
    (&["float", "float"], CLAMPED, "f32", "16 f lt eq le gt lg ge o u nge nlg ngt nle neq nlt t"),
    (&["float", "int"],   DPP,     "f32", "126 class"),
    (&["int", "int"],     DPP,     "i32", "64 f lt eq le gt ne ge t"),
    (&["int", "int"],     DPP,     "u32", "72 f lt eq le gt ne ge t"),
];

/// Those that have only a 32-bit encoding.
#[rustfmt::skip]
const SHORT_ONLY: &[(&str, &str)] = &[
    ("v_nop",                                                "0111111 0*8 00000000 0*9"),
    ("v_pipeflush",                                          "0111111 0*8 00011011 0*9"),
    ("v_readfirstlane_b32 {data32.d}, {vgpr.0}",             "0111111 0 data32.d 00000010 1 vgpr.0"),
    ("v_swap_b32 {vgpr.d}, {vgpr.0}",                        "0111111 vgpr.d 01100101 1 vgpr.0"),
    ("v_permlane64_b32 {vgpr.d}, {vgpr.0}",                  "0111111 vgpr.d 01100111 1 vgpr.0"),
    ("v_swaprel_b32 {vgpr.d}, {vgpr.0}",                     "0111111 vgpr.d 01101000 1 vgpr.0"),
    ("v_fmamk_f32 {vgpr.d}, {int.0}, {literal}, {vgpr.1}",   "0 101100 vgpr.d vgpr.1 int.0"),
    ("v_fmaak_f32 {vgpr.d}, {int.0}, {vgpr.1}, {literal}",   "0 101101 vgpr.d vgpr.1 int.0"),
];

/// Where the first source's lanes come from.
#[derive(Clone, Copy, PartialEq)]
enum Lanes {
    Own,
    Dpp16,
    Dpp8,
}

struct Operation<'a> {
    name: &'a str,
    opcode: u32,
    /// A `v_cmpx` has none.
    result: Option<&'a str>,
    sources: &'a [&'a str],
    has: Has,
}

pub(super) fn add_rows(rows: &mut Rows) {
    for &(result, sources, has, list) in OPERATIONS {
        for (opcode, name) in operations(list) {
            Operation { name, opcode, result: Some(result), sources, has }.add_rows(rows);
        }
    }
    for &(sources, has, kind, list) in COMPARISONS {
        for (opcode, condition) in operations(list) {
            for (stem, opcode, result) in [("cmp", opcode, Some("sgpr")), ("cmpx", opcode + CMPX, None)] {
                Operation { name: &format!("{stem}_{condition}_{kind}"), opcode, result, sources, has }.add_rows(rows);
            }
        }
    }
    for &(syntax, encoding) in SHORT_ONLY {
        rows.add(syntax.into(), encoding.into());
    }
}

/// A source of one row: the name of its kind, and what that takes.
struct Input(String, Takes);

impl Input {
    fn new(stem: &str, position: usize) -> Self {
        let name = format!("{stem}.{position}");
        let takes = operands::source(&name).expect("the lists name known kinds").takes;
        Self(name, takes)
    }

    /// Its nine bits.
    fn code(&self) -> String {
        let name = &self.0;
        match (self.1.contains(Takes::VGPR), self.1.contains(Takes::SGPR)) {
            (true, true) => name.clone(),
            (true, false) => format!("1 {name}"),
            (false, _) if self.1.contains(Takes::INTEGER) => format!("0 {name}"),
            (false, _) => format!("00 {name}"),
        }
    }
}

/// The bit that says `|x|` or `-x` of a source, which may be absent.
fn sign_bit(input: Option<&Input>, sign: Takes) -> String {
    let bit = if sign == Takes::ABS { ABS } else { NEG }.ilog2();
    input.filter(|input| input.1.contains(sign)).map_or("0".into(), |input| format!("{}[{bit}]", input.0))
}

impl Lanes {
    /// The end of the syntax, the word that follows the instruction, and the bits in the place of the first source.
    /// `signs` are the sources whose `|x|` and `-x` go in that word.
    fn parts(self, first: &Input, signs: &[Input]) -> (&'static str, String, String) {
        let name = &first.0;
        match self {
            Self::Own => ("", String::new(), first.code()),
            Self::Dpp8 => (" {dpp8}{fi8}", format!("dpp8 {name}"), "0111010 fi8".into()),
            Self::Dpp16 => {
                let signs = [1, 0].map(|at| [Takes::ABS, Takes::NEG].map(|sign| sign_bit(signs.get(at), sign)));
                let word = format!("row_mask bank_mask {} bound_ctrl fi 0 dpp16 {name}", signs.concat().join(" "));
                (" {dpp16}{row_mask}{bank_mask}{bound_ctrl}{fi}", word, "011111010".into())
            }
        }
    }
}

impl Operation<'_> {
    /// The shortest encodings come first, since the assembler takes the first that fits.
    fn add_rows(&self, rows: &mut Rows) {
        let all = if self.has.contains(DPP) { &[Lanes::Own, Lanes::Dpp16, Lanes::Dpp8][..] } else { &[Lanes::Own] };
        for &lanes in all {
            if self.opcode < VOP3_ONLY {
                self.add_short(lanes, rows);
            }
            self.add_long(lanes, rows);
        }
    }

    /// VOP1, VOP2 or VOPC, where every mask of lanes is `vcc_lo`.
    fn add_short(&self, lanes: Lanes, rows: &mut Rows) {
        let inputs = self.sources.iter().take(2).enumerate().map(|(position, &stem)| match (lanes, position, stem) {
            (Lanes::Own, 0, "int" | "float") => Input::new("int", 0),
            (Lanes::Dpp16, _, "float") => Input::new("vgpr_float", position),
            _ => Input::new("vgpr", position),
        });
        let inputs: Vec<_> = inputs.collect();
        let (ending, word, first) = lanes.parts(&inputs[0], &inputs);
        let (result, bits) = match self.opcode {
            ..VOP2 => (self.result.map(|_| "vcc_lo"), format!("0111110 {:08b} {}", self.opcode, inputs[1].0)),
            VOP2..VOP1 => (Some("{vgpr.d}"), format!("0 {:06b} vgpr.d {}", self.opcode - VOP2, inputs[1].0)),
            VOP1.. => (Some("{vgpr.d}"), format!("0111111 vgpr.d {:08b}", self.opcode - VOP1)),
        };
        let suffix = match lanes {
            Lanes::Own => "_e32",
            _ if self.opcode < VOP2 => "unprinted_dpp",
            _ => "_dpp",
        };
        let results = result.into_iter().chain(self.has.contains(Has::CARRY_OUT).then_some("vcc_lo"));
        let sources = inputs.iter().map(|input| format!("{{{}}}", input.0));
        let mask = self.sources.get(2).map(|_| "vcc_lo".into());
        let operands: Vec<_> = results.map(String::from).chain(sources).chain(mask).collect();
        let syntax = format!("v_{}{{{suffix}}} {}{ending}", self.name, operands.join(", "));
        rows.add(syntax, format!("{word} {bits} {first}"));
    }

    /// VOP3.
    fn add_long(&self, lanes: Lanes, rows: &mut Rows) {
        let inputs = self.sources.iter().enumerate().map(|(position, &stem)| {
            let stem = match (position, stem) {
                _ if lanes == Lanes::Own => stem,
                (0 | 1, "float") => "vgpr_float",
                (0 | 1, _) => "vgpr",
                (_, "float") => "inline_float",
                (_, "int") => "inline_int",
                _ => stem,
            };
            Input::new(stem, position)
        });
        let inputs: Vec<_> = inputs.collect();
        let (ending, word, first) = lanes.parts(&inputs[0], &[]);
        let [third, second] = [2, 1].map(|at| inputs.get(at).map_or("?*9".into(), Input::code));
        let [abs, neg] =
            [Takes::ABS, Takes::NEG].map(|sign| [2, 1, 0].map(|at| sign_bit(inputs.get(at), sign)).join(" "));
        let option = |has, syntax, bits, zeros| if self.has.contains(has) { (syntax, bits) } else { ("", zeros) };
        let (clamp, clamp_bit) = option(Has::CLAMP, "{clamp}", "clamp", "0");
        let (omod, omod_bits) = option(Has::OMOD, "{omod}", "omod", "00");
        let carry = self.has.contains(Has::CARRY_OUT).then_some("sgpr.c");
        let middle = carry.map_or(format!("0000 {abs}"), String::from);
        let result = self.result.map(|stem| format!("{stem}.d"));
        let result_bits = match result.as_deref() {
            Some("sgpr.d") => "0 sgpr.d",
            Some(name) => name,
            None => "01111110",
        };
        let suffix = match lanes {
            Lanes::Own if self.opcode < VOP3_ONLY => "_e64",
            Lanes::Own => "unprinted_e64",
            _ => "_e64_dpp",
        };
        let names = result.as_deref().into_iter().chain(carry).chain(inputs.iter().map(|input| input.0.as_str()));
        let operands: Vec<_> = names.map(|name| format!("{{{name}}}")).collect();
        let low = format!("110101 {:010b} {clamp_bit} {middle} {result_bits}", self.opcode);
        rows.add(
            format!("v_{}{{{suffix}}} {}{clamp}{omod}{ending}", self.name, operands.join(", ")),
            format!("{word} {neg} {omod_bits} {third} {second} {first} {low}"),
        );
    }
}

/// The scalar registers and the literal of a vector instruction share a bus, which carries at most two values.
pub(super) fn check_scalar_reads(row: &Row, operands: &[Operand]) -> Result<(), String> {
    let mnemonic = row.mnemonic();
    if !mnemonic.starts_with("v_") {
        return Ok(());
    }
    let sources = row.operands().iter().zip(operands).filter(|(kind, _)| kind.name.ends_with(['0', '1', '2']));
    let read = sources.filter_map(|(kind, &operand)| {
        let source = operands::source(kind.name)?;
        Some((source.words, scalar_read(operand)?))
    });
    let implied = (mnemonic == "v_div_fmas_f32").then_some((1, VCC_LO));
    let mut read: Vec<_> = read.chain(implied).collect();
    read.sort_unstable();
    read.dedup();
    let is_wide_shift = mnemonic.contains("rev_") && mnemonic.ends_with("64");
    let (limit, allowed) =
        if is_wide_shift { (1, "one scalar register or literal") } else { (2, "two scalar registers or literals") };
    if read.len() > limit { Err(format!("`{mnemonic}` can read only {allowed}")) } else { Ok(()) }
}
