//! Attributes and module flags that ask for what seldag cannot do: mostly hardening and instrumentation.
//!
//! Code without these would run, but not do what its author relies on, so they are errors.

use crate::support::diagnostic::{Problem, Result, Span};

/// Each name, and what makes clang ask for it.
#[rustfmt::skip]
const REFUSED: &[(&str, &str)] = &[
    ("branch-protection-pauth-lr",        "-mbranch-protection"),
    ("branch-target-enforcement",         "-mbranch-protection"),
    ("guarded-control-stack",             "-mbranch-protection"),
    ("sign-return-address",               "-mbranch-protection"),
    ("cf-protection-branch",              "-fcf-protection"),
    ("cf-protection-return",              "-fcf-protection"),
    ("hw-shadow-stack",                   "-fcf-protection"),
    ("ptrauth-indirect-gotos",            "-fptrauth-indirect-gotos"),
    ("ptrauth-returns",                   "-fptrauth-returns"),
    ("kcfi",                              "-fsanitize=kcfi"),
    ("safestack",                         "-fsanitize=safe-stack"),
    ("sanitize_memtag",                   "-fsanitize=memtag"),
    ("shadowcallstack",                   "-fsanitize=shadow-call-stack"),
    ("speculative_load_hardening",        "-mspeculative-load-hardening"),
    ("zero-call-used-regs",               "-fzero-call-used-regs"),
    ("split-stack",                       "-fsplit-stack"),
    ("stackrealign",                      "-mstackrealign"),
    ("override-stack-alignment",          "-mstack-alignment"),
    ("trap-func-name",                    "-ftrap-function"),
    ("patchable-function-entry",          "-fpatchable-function-entry"),
    ("patchable-function-prefix",         "-fpatchable-function-entry"),
    ("instrument-function-entry-inlined", "-pg and -finstrument-functions-after-inlining"),
    ("instrument-function-exit-inlined",  "-finstrument-functions-after-inlining"),
    ("function-instrument",               "-fxray-instrument"),
    ("xray-instruction-threshold",        "-fxray-instrument"),
    ("cmse_nonsecure_call",               "-mcmse"),
    ("cmse_nonsecure_entry",              "-mcmse"),
    ("aarch64_pstate_sm_body",            "__arm_locally_streaming"),
    ("aarch64_pstate_sm_enabled",         "__arm_streaming"),
    ("bss-section",                       "#pragma clang section"),
    ("data-section",                      "#pragma clang section"),
    ("relro-section",                     "#pragma clang section"),
    ("rodata-section",                    "#pragma clang section"),
    ("implicit-section-name",             "#pragma clang section"),
];

/// Refuses `name`, unless it is harmless or its value turns it off.
pub(super) fn check(span: Span, name: &str, value: &str) -> Result<()> {
    match REFUSED.iter().find(|entry| entry.0 == name) {
        Some((_, flag)) if !matches!(value, "0" | "false" | "none" | "skip" | "xray-never") => {
            Err(Problem::error(span, format!("`{name}` is not supported")).help(format_args!("compile without {flag}")))
        }
        _ => Ok(()),
    }
}
