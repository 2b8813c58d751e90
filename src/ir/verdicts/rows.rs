//! The rows that hold for every target.

use super::Verdict::{Honoured, Impossible, Refused, Warned};
use super::{Subject, Verdict, harmless, is_among};

pub(super) fn shared(subject: Subject, name: &str) -> Option<Verdict> {
    match subject {
        Subject::Attribute => attribute(name),
        Subject::Metadata => metadata(name),
        Subject::ModuleFlag => module_flag(name),
        Subject::Feature => None,
        Subject::TriplePart => triple_part(name),
        Subject::ClangFlag => super::clang_flags::row(name),
    }
}

#[rustfmt::skip]
fn attribute(name: &str) -> Option<Verdict> {
    Some(match name {
        // Linkage, placement and calling conventions are written like attributes.
        "private" | "internal" | "available_externally" | "linkonce" | "linkonce_odr" | "weak" | "weak_odr" | "common"
        | "appending" | "extern_weak" | "external" | "default" | "hidden" | "protected" | "dso_local"
        | "dso_preemptable" | "unnamed_addr" | "thread_local" | "comdat" | "section"
        | "ccc" | "fastcc" | "coldcc" | "arm_aapcscc"
        // Of parameters.
        | "zeroext" | "signext" | "byval" | "sret" | "nest" | "returned" | "align" | "alignstack" | "elementtype"
        // Of functions and calls.
        | "minsize" | "optsize" | "optnone" | "noreturn" | "nounwind" | "cold" | "naked" | "returns_twice" | "nomerge"
        | "nooutline" | "noimplicitfloat" | "ssp" | "sspstrong" | "sspreq" | "target-cpu" | "target-features"
        | "target-abi" | "interrupt" | "frame-pointer" | "no-frame-pointer-elim" | "no-frame-pointer-elim-non-leaf"
        | "no-jump-tables" | "disable-tail-calls" | "probe-stack" | "warn-stack-size" | "dontcall-error"
        | "dontcall-warn" | "uwtable" | "stack-protector-buffer-size" | "stack-probe-size" => Honoured,

        "allocalign" | "allocptr" | "byref" | "captures" | "dead_on_return" | "dead_on_unwind" | "dereferenceable"
        | "dereferenceable_or_null" | "immarg" | "initializes" | "noalias" | "nocapture" | "noext" | "nofpclass"
        | "nonnull" | "noundef" | "range" | "readnone" | "readonly" | "writable" | "writeonly"
        | "allockind" | "allocsize" | "alloc-family" | "alloc-variant-zeroed" | "argmemonly"
        | "inaccessiblememonly" | "inaccessiblemem_or_argmemonly"
        | "memory" | "mustprogress" | "nocallback" | "nocreateundeforpoison"
        | "nofree" | "norecurse" | "nosync" | "speculatable" | "willreturn" | "vscale_range" | "modular-format"
        | "vector-function-abi-variant" | "llvm.assume"
            => harmless("a promise, of which no use need be made"),
        "alwaysinline" | "inlinehint" | "noinline" | "builtin" | "nobuiltin" | "no-builtins" | "convergent"
        | "nodivergencesource" | "noduplicate" | "optdebug" | "optforfuzzing" | "externally_initialized"
        | "function-inline-cost" | "function-inline-cost-multiplier" | "function-inline-threshold"
        | "call-inline-cost" | "call-threshold-bonus" | "inline-remark"
        | "inline-max-stacksize" | "no-inline-line-tables" | "thunk" | "fmv-features" | "presplitcoroutine"
        | "coro_elide_safe" | "coro_only_destroy_when_complete" | "coroutine.presplit" | "uniform-work-group-size"
        | "noprofile" | "skipprofile" | "use-sample-profile" | "profile-sample-accurate"
        | "sample-profile-suffix-elision-policy"
            => harmless("it steers the optimizer, which has already run"),
        "sanitize_address" | "sanitize_address_dyninit" | "sanitize_alloc_token" | "sanitize_hwaddress"
        | "sanitize_memory" | "sanitize_numerical_stability" | "sanitize_realtime" | "sanitize_realtime_blocking"
        | "sanitize_thread" | "sanitize_thread_no_checking_at_run_time" | "sanitize_type" | "no_sanitize_address"
        | "no_sanitize_hwaddress" | "nosanitize_bounds" | "nosanitize_coverage" | "disable_sanitizer_instrumentation"
        | "cfi-canonical-jump-table" | "instrument-function-entry" | "instrument-function-exit"
            => harmless("the optimizer adds this instrumentation, so it is already in the IR"),
        "approx-func-fp-math" | "correctly-rounded-divide-sqrt-fp-math" | "denormal-fp-math" | "denormal-fp-math-f32"
        | "fp-contract" | "less-precise-fpmad" | "no-infs-fp-math" | "no-nans-fp-math" | "no-signed-zeros-fp-math"
        | "no-trapping-math" | "reciprocal-estimates" | "unsafe-fp-math" | "strict-float-cast-overflow"
            => harmless("it permits inexact arithmetic, and seldag's is always exact"),
        "hot" | "tune-cpu" | "min-legal-vector-width" | "prefer-vector-width" | "jumptable"
            => harmless("it bears only on speed"),
        "ssp-buffer-size" => harmless("LLVM no longer reads it"),
        "xray-skip-entry" | "xray-skip-exit" | "xray-ignore-loops" | "xray-log-args" | "nocf_check"
            => harmless("it qualifies an attribute that has a diagnostic of its own"),
        "strictfp" => harmless("such code is made of constrained intrinsics, which are refused"),
        "noredzone" => harmless("nothing is ever kept below the stack pointer"),
        "null_pointer_is_valid" | "null-pointer-is-valid" => harmless("null is treated as any other address"),
        "nonlazybind" => harmless("a call through the procedure linkage table reaches the same function"),
        "no-realign-stack" | "realign-stack" => harmless("the stack is realigned only for an object that needs it"),
        "dllimport" | "dllexport" | "code_model" | "fn_ret_thunk_extern" | "hybrid_patchable" | "guard_nocf"
        | "no-prototype" | "indirect-tls-seg-refs" | "no-stack-arg-probe"
            => harmless("LLVM acts on it only for other machines or object formats"),

        "inreg" | "inalloca" | "preallocated" | "swiftself" | "swiftasync" | "swifterror"
            => Impossible("this attribute changes the ABI, and is not supported", "use the C calling convention"),
        "safestack"                          => Refused("-fsanitize=safe-stack"),
        "sanitize_memtag"                    => Refused("-fsanitize=memtag"),
        "shadowcallstack"                    => Refused("-fsanitize=shadow-call-stack"),
        "speculative_load_hardening"         => Refused("-mspeculative-load-hardening"),
        "zero-call-used-regs"                => Refused("-fzero-call-used-regs"),
        "split-stack"                        => Refused("-fsplit-stack"),
        "stackrealign"                       => Refused("-mstackrealign"),
        "trap-func-name"                     => Refused("-ftrap-function"),
        "partition"                          => Refused("-fsymbol-partition"),
        "fentry-call"                        => Refused("-mfentry"),
        "patchable-function"                 => Refused("-fms-hotpatch"),
        "patchable-function-entry" | "patchable-function-prefix" | "patchable-function-entry-section"
            => Refused("-fpatchable-function-entry"),
        "instrument-function-entry-inlined"  => Refused("-pg and -finstrument-functions-after-inlining"),
        "instrument-function-exit-inlined"   => Refused("-finstrument-functions-after-inlining"),
        "function-instrument" | "xray-instruction-threshold" => Refused("-fxray-instrument"),
        "bss-section" | "data-section" | "relro-section" | "rodata-section" | "implicit-section-name"
            => Refused("#pragma clang section"),

        _ if name.starts_with("no-builtin-") => harmless("a call that the source makes is always made"),
        _ => return None,
    })
}

#[rustfmt::skip]
fn metadata(name: &str) -> Option<Verdict> {
    Some(match name {
        "dbg" | "llvm.dbg.cu" | "stack-protector" => Honoured,
        "associated" | "exclude" | "llvm.module.flags" | "llvm.dependent-libraries" | "llvm.commandline" => Honoured,

        "prof" | "range" | "noundef" => harmless("a hint, which is used where it helps"),
        "tbaa" | "tbaa.struct" | "alias.scope" | "noalias" | "noalias.addrspace" | "invariant.load"
        | "invariant.group" | "nonnull" | "dereferenceable" | "dereferenceable_or_null" | "align" | "nofree"
        | "captures" | "callees" | "callee_type" | "callback" | "fpmath" | "mmra" | "absolute_symbol"
        | "llvm.access.group" | "llvm.mem.parallel_loop_access" | "llvm.errno.tbaa" | "errno.tbaa"
            => harmless("a promise, of which no use need be made"),
        "llvm.loop" | "irr_loop" | "nontemporal" | "unpredictable" | "make.implicit" | "section_prefix"
            => harmless("it bears only on speed"),
        "type" | "vcall_visibility" | "nosanitize" | "memprof" | "callsite" | "alloc_token" | "annotation"
        | "coro.outside.frame" | "PGOFuncName" | "PGOName" | "llvm.gcov" | "llvm.asan.globals" | "llvm.tysan.globals"
        | "cfi.functions" | "llvm.embedded.objects"
            => harmless("it steers the optimizer, which has already run"),
        "DIAssignID" => harmless("it helps to follow a variable into registers, where none is described"),
        "heapallocsite" => harmless("LLVM acts on it only for other machines or object formats"),
        "srcloc" => harmless("diagnostics point into the IR instead"),
        _ if name.starts_with("llvm.named.register.") => harmless("each access names the register itself"),
        "llvm.ident" => harmless("it only names the producer"),
        "llvm.linker.options" => harmless("no ELF linker reads the section that LLVM makes of it"),
        "implicit.ref" | "llvm.preserve.access.index"
            => harmless("LLVM acts on it only for other machines or object formats"),

        "llvm.pseudo_probe_desc" => Warned("pseudo probes are dropped", "compile without -fpseudo-probe-for-profiling"),
        "func_sanitize" => Warned(
            "`!func_sanitize` is ignored, so the types of calls to these functions are not checked",
            "compile with -fno-sanitize=function",
        ),

        "kcfi_type"  => Refused("-fsanitize=kcfi"),
        "pcsections" => Refused("-fexperimental-sanitize-metadata"),
        _ => return None,
    })
}

#[rustfmt::skip]
fn module_flag(name: &str) -> Option<Verdict> {
    Some(match name {
        "target-abi" | "PIC Level" | "PIE Level" | "Code Model" | "SmallDataLimit" => Honoured,
        "stack-protector-guard" | "stack-protector-guard-symbol" | "stack-protector-guard-reg"
        | "stack-protector-guard-offset" => Honoured,

        "uwtable" | "frame-pointer" | "probe-stack" | "stack-probe-size"
            => harmless("each function has the attribute too"),
        "SemanticInterposition" => harmless("`dso_local` says it of each global"),
        "direct-access-external-data" => harmless("the linker makes a direct access work, or reports it"),
        "Dwarf Version" | "Debug Info Version" => Honoured,
        "debug-info-assignment-tracking" => harmless("each `#dbg_assign` says it too"),
        "DWARF64" => Warned("debug information is written with 32-bit offsets", "compile without -gdwarf64"),
        "CodeView" => Warned("debug information is written as DWARF", "compile without -gcodeview"),
        "RtLibUseGOT" => harmless("a call through the procedure linkage table reaches the same function"),
        "ProfileSummary" | "CSProfileSummary" | "CG Profile" => harmless("it bears only on speed"),
        "EnableSplitLTOUnit" | "ThinLTO" | "UnifiedLTO" | "LTOPostLink" | "Virtual Function Elim"
        | "StrictVTablePointers" | "StrictVTablePointersRequirement" | "Cross-DSO CFI" | "CFI Canonical Jump Tables"
        | "cfi-normalize-integers" | "EnableValueProfiling" | "MemProfProfileFilename" | "openmp"
        | "Unique Source File Identifier"
            => harmless("it steers the optimizer, which has already run"),
        "Large Data Threshold" | "SDK Version" | "MaxTLSAlign" | "cfguard" | "ehcontguard"
        | "function_return_thunk_extern" | "indirect_branch_cs_prefix"
            => harmless("LLVM acts on it only for other machines or object formats"),

        "kcfi"                     => Refused("-fsanitize=kcfi"),
        "override-stack-alignment" => Refused("-mstack-alignment"),

        _ if is_among(name, "nosanitize_* alloc-token-*") => harmless("it steers the optimizer, which has already run"),
        _ if name.starts_with("kcfi-") => harmless("it qualifies something that is refused"),
        _ => return None,
    })
}

#[rustfmt::skip]
fn triple_part(name: &str) -> Option<Verdict> {
    Some(match name {
        "" | "unknown" | "none" | "pc" | "elf" | "eabi" | "gnu" | "gnueabi" | "musl" | "musleabi" | "uclibc"
        | "uclibceabi" | "llvm" | "mlibc" | "linux" | "freebsd" | "netbsd" | "openbsd" | "haiku" | "hurd" | "rtems"
        | "nuttx" | "zephyr" | "hermit" | "redox" | "managarm" | "serenity" | "suse" | "redhat" | "alpine" | "oe"
        | "poky" | "buildroot" | "esp" | "espidf"
            => harmless("it uses ELF and the architecture's standard calling convention"),

        "apple" | "macho" | "darwin" | "macos" | "macosx" | "ios" | "tvos" | "watchos" | "xros" | "driverkit"
        | "windows" | "win" | "mingw" | "cygwin" | "cygnus" | "msvc" | "coff" | "uefi" | "aix" | "xcoff" | "zos" | "goff"
            => Impossible(
                "this system has its own object format and calling convention",
                "seldag writes ELF; compile the source for Linux or bare metal",
            ),
        _ => return None,
    })
}
