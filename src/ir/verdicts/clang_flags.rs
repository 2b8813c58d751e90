//! The rows for options that clang's driver addresses to its code generator or its assembler.
//!
//! The IR says nothing of these, so `seldag cc` has to ask. Any other option of the front end acts through the IR. A
//! row names an option alone, or as `NAME=VALUE`, which is looked up first.

use super::Verdict::{Honoured, Impossible, Refused, Warned};
use super::{Verdict, harmless, is_among};

#[rustfmt::skip]
pub(super) fn row(name: &str) -> Option<Verdict> {
    Some(match name {
        "-triple" | "-target-cpu" | "-target-feature" | "-target-abi" | "-mcmodel" | "-mrelocation-model=static"
        | "-mrelocation-model=pic" | "-ffunction-sections" | "-fdata-sections" | "-fstack-size-section"
        | "-stack-usage-file" | "-femulated-tls" | "-mllvm=-enable-machine-outliner=never" | "-o" | "-I"
        | "-filetype=obj" | "-filetype=null"
        | "--defsym" | "-mnoexecstack" | "-massembler-no-warn" | "-massembler-fatal-warnings" | "-main-file-name"
        | "-debug-info-kind" | "-dwarf-version" | "-fdebug-compilation-dir" | "-fdebug-prefix-map" => Honoured,
        _ if name.starts_with("-mllvm=") && name.ends_with("-add-build-attributes") => Honoured,

        "-dwarf-debug-producer" | "-dwarf-debug-flags" | "-object-file-name" | "-record-command-line"
        | "-fcoverage-compilation-dir" | "-debug-info-macro" | "-gdwarf32" | "-gdwarf64" | "-gcodeview"
            => harmless("the IR carries it, and an assembly file has no use for it"),
        "-as-secure-log-file" | "-mincremental-linker-compatible" | "-mrelax-relocations" | "-femit-dwarf-unwind"
        | "-femit-compact-unwind-non-canonical" => harmless("LLVM acts on it only for other machines or object formats"),
        "-faddrsig" => harmless("without the table, a linker takes every address to matter"),
        "-fbinutils-version" | "-mmapsyms" | "-mrelax-all" | "-tune-cpu" | "-mllvm=-enable-machine-outliner"
            => harmless("it permits something, which need not be done"),
        "-mthread-model=posix" | "-meabi=default" | "-meabi=4" | "-meabi=5" | "-mtls-size=12" | "-mtls-size=24"
            => harmless("the code is that already, or reaches further"),
        _ if is_among(name, "-mllvm=-treat-scalable-fixed-error-as-warning -mllvm=-enable-constraint-elimination")
            => harmless("it steers the optimizer, which clang runs"),

        "-split-dwarf-file" | "-split-dwarf-output"
            => Warned("debug information stays in the object, and no `.dwo` file is written", "compile without -gsplit-dwarf"),
        "--compress-debug-sections" | "-compress-debug-sections"
            => Warned("the object's debug sections are not compressed", "give -gz only when linking"),
        "-fforce-dwarf-frame" => Warned("`-fforce-dwarf-frame` is ignored", "use -g or -fasynchronous-unwind-tables"),
        "-falign-loops"       => Warned("loops are not aligned", "compile without -falign-loops"),
        "-msave-temp-labels"  => Warned("labels that start with `.L` are not kept", "compile without -Wa,-L"),
        "--crel"              => Warned("relocations are written in the ordinary format", "compile without -Wa,--crel"),
        "--gsframe"           => Warned("no `.sframe` section is written", "compile without -Wa,--gsframe"),
        "-mthread-model"      => Warned("atomic operations stay atomic", "compile without -mthread-model single"),

        "-flto" => Impossible(
            "link-time optimization is not supported, since it leaves the code to the linker's copy of LLVM",
            "compile without -flto",
        ),
        "-mrelocation-model"               => Refused("-fropi and -frwpi"),
        "-meabi"                           => Refused("-meabi"),
        "-mtls-size"                       => Refused("-mtls-size"),
        "-exception-model"                 => Refused("-fsjlj-exceptions, -fdwarf-exceptions and their kin"),
        "-fno-use-init-array"              => Refused("-fno-use-init-array"),
        "-fno-zero-initialized-in-bss"     => Refused("-fno-zero-initialized-in-bss"),
        "-fno-unique-section-names"        => Refused("-fno-unique-section-names"),
        "-fseparate-named-sections"        => Refused("-fseparate-named-sections"),
        "-fbasic-block-sections"           => Refused("-fbasic-block-sections"),
        "-fbasic-block-address-map"        => Refused("-fbasic-block-address-map"),
        "-fsplit-machine-functions"        => Refused("-fsplit-machine-functions"),
        "-fpartition-static-data-sections" => Refused("-fpartition-static-data-sections"),
        "-fexperimental-call-graph-section" => Refused("-fexperimental-call-graph-section"),
        "-fjmc"                            => Refused("-fjmc"),
        _ => return None,
    })
}
