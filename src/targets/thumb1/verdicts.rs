//! Thumb1's rows of the table in `ir::verdicts`.

use crate::ir::verdicts::Verdict::{Honoured, Impossible, Refused};
use crate::ir::verdicts::{Subject, Verdict, harmless, is_among};

const EXTENSIONS: &str = "8msecext aclass acquire-release aes armv* bf16 cde* clrbhb crc crypto d32 db dfb dotprod dsp
    fp-armv8* fp16* fp64 fpregs* fullfp16 hwdiv* i8mm iwmmxt* lob mclass mp mve* neon* noarm pacbti perfmon ras rclass
    sb sha2 thumb2 trustzone v4t v5t* v6* v7* v8* v9* vfp* virtualization xscale";

const TUNING: &str = "32bit a5 a7 a8 a9 a12 a15 a17 a32 a35 a53 a55 a57 a72 a73 a75 a76 a77 a78c avoid-* branch-align-64
    cheap-predicable-cpsr cortex-* disable-postra-scheduler dont-widen-vmovs expand-fp-mlx exynos fpao fuse-* krait kryo
    loop-align m3 m7 m55 m85 muxed-units neoverse-* no-branch-predictor nonpipelined-vfp prefer-* prof-unpr r4 r5 r52
    r52plus r7 ret-addr-stack slow* splat-vfp-neon swift use-mipipeliner use-misched vldn-align vmlx-* wide-stride-vfp zcz";

const HARD_FLOAT: Verdict = Impossible(
    "the hard-float ABI is not supported, since ARMv6-M has no float registers",
    "compile with -mfloat-abi=soft, for a triple that ends in `eabi`",
);

#[rustfmt::skip]
pub(super) fn rows(subject: Subject, name: &str) -> Option<Verdict> {
    use Subject::*;
    Some(match (subject, name) {
        (Attribute, "cmse_nonsecure_call" | "cmse_nonsecure_entry") => Refused("-mcmse"),
        (Attribute | ModuleFlag, "branch-target-enforcement" | "sign-return-address") => Refused("-mbranch-protection"),
        (Attribute, "use-soft-float" | "save-fp") | (Feature, "soft-float-abi")
            => harmless("ARMv6-M has no float registers"),
        (ModuleFlag, "wchar_size" | "min_enum_size") => Honoured,
        (ModuleFlag, _) if name.starts_with("arm-eabi-fp-") => harmless("the build attributes promise all of IEEE 754"),
        (TriplePart, "eabihf" | "gnueabihf" | "musleabihf" | "uclibceabihf") => HARD_FLOAT,
        (ClangFlag, "-mfloat-abi=hard") => HARD_FLOAT,

        (Feature, "execute-only") => Refused("-mexecute-only"),
        (Feature, "long-calls") => Refused("-mlong-calls"),
        (Feature, "reserve-r7") => Refused("-ffixed-r7"),
        (Feature, "big-endian-instructions") => Refused("-mbig-endian"),
        (Feature, _) if name.starts_with("harden-sls-") => Refused("-mharden-sls"),
        (Feature, _) if name.starts_with("read-tp-") => Refused("-mtp"),
        (Feature, "reserve-r9") => harmless("`r9` is never allocated"),
        (Feature, _) if is_among(name, "no-movt no-neg-immediates no-bti-at-return-twice fix-*")
            => harmless("it concerns instructions that are never chosen"),
        (Feature, _) if is_among(name, EXTENSIONS) => harmless("it adds instructions, which need not be used"),
        (Feature, _) if is_among(name, TUNING) => harmless("it bears only on speed"),
        _ => return None,
    })
}
