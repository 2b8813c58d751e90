//! RISC-V's rows of the table in `ir::verdicts`.

use super::isa::feature;
use crate::ir::verdicts::Verdict::{ListsFeatures, Refused, Warned};
use crate::ir::verdicts::{Subject, Verdict, harmless, is_among};

/// Each of these brings registers that seldag neither uses nor saves. `create` acts on that.
pub(super) const MORE_REGISTERS: &str = "q v zve* zvf*";
pub(super) const IMPLYING_F: &str = "zfa zfh zfhmin zfbfmin";

const EXTENSIONS: &str = "h experimental* rva* rvb* rvi* sd* sha shcounterenw shgatpa shlcofideleg shtvala shv* sm* ss*
    supm sv* xandes* xcv* xmips* xqc* xsf* xsifive* xsmt* xthead* xventana* xwchc za64rs za128rs zabha zacas zalasr
    zama16b zawrs zbc zbk* zce zclsd zcm* zdinx zfinx zhinx* zic* zihint* zihpm zilsd* zimop zk* ztso zvb* zvk* zvl*";

const TUNING: &str = "add-load-fusion addi-load-fusion andes45 auipc-* bfext-fusion conditional-cmv-fusion disable-*
    dlen-factor-2 enable-vsetvli-sched-heuristic ld-add-fusion log-vrgather lui-* mips-p8700 no-default-unroll
    no-sink-splat-operands optimized-* permissive-zalrsc predictable-select-expensive prefer-*
    shifted-zextw-fusion short-forward-branch-* shxadd-load-fusion sifive7 single-element-vec-fp64 unaligned-*
    fast-unaligned-access use-postra-scheduler ventana-veyron vl-dependent-latency vxrm-pipeline-flush zext*";

#[rustfmt::skip]
pub(super) fn rows(subject: Subject, name: &str) -> Option<Verdict> {
    use Subject::*;
    Some(match (subject, name) {
        (Attribute | ModuleFlag, "cf-protection-branch" | "cf-protection-return" | "hw-shadow-stack")
            => Refused("-fcf-protection"),
        (ModuleFlag, "cf-branch-label-scheme") => harmless("it qualifies something that is refused"),
        (ModuleFlag, "riscv-isa") => ListsFeatures(feature::extension_list),
        (ClangFlag, "-enable-tlsdesc")
            => Warned("thread-locals are found with `__tls_get_addr`, not descriptors", "compile with -mtls-dialect=trad"),

        (Feature, "tagged-globals") => Refused("-fsanitize=hwaddress"),
        (Feature, _) if name.starts_with("reserve-x") => Refused("-ffixed-xN"),
        (Feature, "no-trailing-seq-cst-fence") => harmless("code with that fence works with code without it"),
        (Feature, _) if [MORE_REGISTERS, IMPLYING_F, EXTENSIONS].iter().any(|list| is_among(name, list))
            => harmless("it adds instructions, which need not be used"),
        (Feature, _) if is_among(name, TUNING) => harmless("it bears only on speed and size"),
        _ => return None,
    })
}
