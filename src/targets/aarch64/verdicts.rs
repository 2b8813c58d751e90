//! AArch64's rows of the table in `ir::verdicts`.

use crate::ir::verdicts::Verdict::{Honoured, Implies, Refused};
use crate::ir::verdicts::{Subject, Verdict, harmless, is_among};

const EXTENSIONS: &str = "CONTEXTIDREL2 aes all altnzcv am amvs bf16 brbe bti btie ccdp ccidx ccpp chk clrbhb cmh cmpbr
    complxnum cpa crc crypto cssc d128 dit dotprod ecv el2vmsa el3 ete f16* f32mm f64mm f8* faminmax fgt flagm fmv fp16fml
    fp8* fpac fprcvt fptoint fullfp16 gcie gcs hbc hcx i8mm ite jsconv lor ls64 lscp lse* lsfe lsui lut mec mops* mpam*
    mte* nmi nv occmo pan* pauth* pcdphint perfmon poe2 pops predres prfm-slc-target rand ras* rcpc* rdm rme sb sel2 sha2
    sha3 sm4 sme* spe* ssbs ssve-* sve* tev the tlb* tme tracev8.4 trbe uaops v8* v9* vh wfxt xs";

const TUNING: &str = "a3* a5* a6* a7* addr-lsl-* aggressive-* alternate-sextload-cvt-f32-pattern alu-lsl-fast ampere*
    apple-* arith-* ascend-store-address avoid-ldapur balance-fp-ops c1-* carmel cmp-bcc-fusion cortex-* disable-*
    enable-select-opt exynos* falkor force-32bit-jump-tables fujitsu-monaka fuse-* kryo ldp-aligned-only
    max-interleave-factor-4 neoverse* no-sve-fp-ld1r no-zcz-* olympus oryon-1 predictable-select-expensive saphira slow-*
    store-pair-suppress stp-aligned-only thunderx* tsv110 use-* zcm* zcz*";

#[rustfmt::skip]
pub(super) fn rows(subject: Subject, name: &str) -> Option<Verdict> {
    use Subject::*;
    Some(match (subject, name) {
        (Attribute | ModuleFlag, "branch-target-enforcement" | "sign-return-address")
        | (Attribute, "sign-return-address-key")
        | (ModuleFlag, "sign-return-address-all" | "sign-return-address-with-bkey" | "guarded-control-stack") => Honoured,
        (Attribute, "guarded-control-stack") => harmless("every return already goes back to the latest call"),
        (Attribute | ModuleFlag, "branch-protection-pauth-lr") => Refused("the `+pc` of -mbranch-protection"),
        (Attribute, "aarch64-jump-table-hardening") => Refused("-faarch64-jump-table-hardening"),
        (Attribute, _) if name.starts_with("aarch64_") => Refused("SME's keywords, such as `__arm_streaming`"),
        (Attribute | ModuleFlag, _) if is_among(name, "ptrauth-* aarch64-elf-pauthabi-*") => Refused("-fptrauth-*"),

        (TriplePart, "android" | "androideabi" | "fuchsia" | "ohos" | "liteos") => Implies("+reserve-x18"),
        (TriplePart, "gnu_ilp") => Refused("the ILP32 ABI"),
        (TriplePart, "pauthtest") => Refused("the pointer authentication ABI"),

        (Feature, "execute-only") => Refused("-mexecute-only"),
        (Feature, "tagged-globals") => Refused("-fsanitize=hwaddress"),
        (Feature, "reserve-lr-for-ra") => Refused("-mlr-for-calls-only"),
        (Feature, _) if name.starts_with("reserve-x") => Refused("-ffixed-xN"),
        (Feature, _) if name.starts_with("call-saved-") => Refused("-fcall-saved-xN"),
        (Feature, _) if name.starts_with("tpidr") => Refused("-mtp"),
        (Feature, _) if name.starts_with("harden-sls-") => Refused("-mharden-sls"),
        (Feature, "no-bti-at-return-twice") => harmless("the marker that it would leave out is a hint"),
        (Feature, "no-neg-immediates") => harmless("it changes no instruction that is chosen"),
        (Feature, _) if is_among(name, EXTENSIONS) => harmless("it adds instructions, which need not be used"),
        (Feature, _) if is_among(name, TUNING) => harmless("it bears only on speed"),
        _ => return None,
    })
}
