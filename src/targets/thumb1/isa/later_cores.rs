//! What the Cortex-M cores after ARMv6-M add, so that an error can say why an instruction is missing.

use super::LATER_CORE;
use crate::ir::verdicts::is_among;
use crate::mc::Features;

/// Mnemonics without a condition or an `s`. A `*` stands for any ending.
const THUMB2: &str = "addw bfc bfi blxns bxns cbnz cbz cdp* clrex clrm clz csdb csel csinc csinv csneg dbg dls* it itt*
    ite* lda* ldc* ldmdb ldmea ldrbt ldrd ldrex* ldrht ldrsbt ldrsht ldrt le letp mcr* mla mls movt movw mrc* mrrc* orn
    pkh* pld pli qadd* qasx qd* qsax qsub* rbit rrx sadd* sasx sbfx sdiv sel sg shadd* shasx shsax shsub* smla* smls*
    smm* smu* ssat* ssax ssub* stc* stl* stmdb stmfd strbt strd strex* strht strt subw sxta* sxtb16 tbb tbh teq tt tta
    ttat ttt uadd* uasx ubfx udiv uh* umaal umlal umull uq* usad* usat* usax usub* uxta* uxtb16 wls*";

const FLOAT: &str =
    "vabs vadd vcmp* vcvt* vdiv vfm* vfnm* vldm* vldr vlldm vlstm vmaxnm vminnm vml* vmov vmrs vmsr vmul
    vneg vnm* vpop vpush vrint* vsel* vsqrt vstm* vstr vsub";

const CONDITIONS: &str = "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le";

/// Why no row took an instruction, if a later core may have it. `is_known` says which mnemonics ARMv6-M has.
pub(crate) fn excuse(mnemonic: &str, features: Features, is_known: &dyn Fn(&str) -> bool) -> Option<&'static str> {
    if is_known(mnemonic) {
        return features
            .contains(LATER_CORE)
            .then_some("only the forms of ARMv6-M are supported, not those of Thumb-2");
    }
    let stem = mnemonic.split('.').next().unwrap_or_default();
    let unconditional = CONDITIONS.split(' ').find_map(|condition| stem.strip_suffix(condition));
    let is_listed =
        |list| [Some(stem), unconditional, stem.strip_suffix('s')].iter().flatten().any(|it| is_among(it, list));
    let sets_flags = |stem: &str| is_known(&format!("{stem}s"));
    let is_variant = |stem: Option<&str>| stem.is_some_and(|stem| is_known(stem) || sets_flags(stem));
    if is_listed(FLOAT) {
        Some("it needs a floating-point unit, and only ARMv6-M is supported")
    } else if sets_flags(mnemonic) {
        Some("without an `s` at its end it needs Thumb-2, and only ARMv6-M is supported")
    } else {
        let is_thumb2 = is_listed(THUMB2) || is_variant(unconditional) || is_variant(mnemonic.strip_suffix(".w"));
        is_thumb2.then_some("it needs Thumb-2, and only ARMv6-M is supported")
    }
}
