//! The helpers of Arm's run-time ABI.

use crate::hooks::Answer::{self, Boolean, Same, Second};
use crate::hooks::{Library, Transfer};

pub(super) static LIBRARY: Library = Library {
    replacements: HELPERS,
    transfers: TRANSFERS,
    thread_pointer: Some("__aeabi_read_tp"),
    cxx_cleanup_end: Some("__cxa_end_cleanup"),
    zero_counter: Some("__clzsi2"),
    ..Library::STANDARD
};

#[rustfmt::skip]
const HELPERS: &[(&str, &str, Answer)] = &[
    ("__divsi3", "__aeabi_idiv", Same),           ("__udivsi3", "__aeabi_uidiv", Same),
    ("__modsi3", "__aeabi_idivmod", Second),      ("__umodsi3", "__aeabi_uidivmod", Second),
    ("__divdi3", "__aeabi_ldivmod", Same),        ("__udivdi3", "__aeabi_uldivmod", Same),
    ("__moddi3", "__aeabi_ldivmod", Second),      ("__umoddi3", "__aeabi_uldivmod", Second),
    ("__muldi3", "__aeabi_lmul", Same),           ("__ashldi3", "__aeabi_llsl", Same),
    ("__lshrdi3", "__aeabi_llsr", Same),          ("__ashrdi3", "__aeabi_lasr", Same),

    ("__addsf3", "__aeabi_fadd", Same),           ("__adddf3", "__aeabi_dadd", Same),
    ("__subsf3", "__aeabi_fsub", Same),           ("__subdf3", "__aeabi_dsub", Same),
    ("__mulsf3", "__aeabi_fmul", Same),           ("__muldf3", "__aeabi_dmul", Same),
    ("__divsf3", "__aeabi_fdiv", Same),           ("__divdf3", "__aeabi_ddiv", Same),
    ("__eqsf2", "__aeabi_fcmpeq", Boolean),       ("__eqdf2", "__aeabi_dcmpeq", Boolean),
    ("__ltsf2", "__aeabi_fcmplt", Boolean),       ("__ltdf2", "__aeabi_dcmplt", Boolean),
    ("__lesf2", "__aeabi_fcmple", Boolean),       ("__ledf2", "__aeabi_dcmple", Boolean),
    ("__gtsf2", "__aeabi_fcmpgt", Boolean),       ("__gtdf2", "__aeabi_dcmpgt", Boolean),
    ("__gesf2", "__aeabi_fcmpge", Boolean),       ("__gedf2", "__aeabi_dcmpge", Boolean),
    ("__unordsf2", "__aeabi_fcmpun", Boolean),    ("__unorddf2", "__aeabi_dcmpun", Boolean),

    ("__fixsfsi", "__aeabi_f2iz", Same),          ("__fixdfsi", "__aeabi_d2iz", Same),
    ("__fixunssfsi", "__aeabi_f2uiz", Same),      ("__fixunsdfsi", "__aeabi_d2uiz", Same),
    ("__fixsfdi", "__aeabi_f2lz", Same),          ("__fixdfdi", "__aeabi_d2lz", Same),
    ("__fixunssfdi", "__aeabi_f2ulz", Same),      ("__fixunsdfdi", "__aeabi_d2ulz", Same),
    ("__floatsisf", "__aeabi_i2f", Same),         ("__floatsidf", "__aeabi_i2d", Same),
    ("__floatunsisf", "__aeabi_ui2f", Same),      ("__floatunsidf", "__aeabi_ui2d", Same),
    ("__floatdisf", "__aeabi_l2f", Same),         ("__floatdidf", "__aeabi_l2d", Same),
    ("__floatundisf", "__aeabi_ul2f", Same),      ("__floatundidf", "__aeabi_ul2d", Same),
    ("__extendsfdf2", "__aeabi_f2d", Same),       ("__truncdfsf2", "__aeabi_d2f", Same),
    // The first two have these names in both libgcc and compiler-rt.
    ("__extendhfsf2", "__gnu_h2f_ieee", Same),    ("__truncsfhf2", "__gnu_f2h_ieee", Same),
    ("__truncdfhf2", "__aeabi_d2h", Same),
];

#[rustfmt::skip]
const TRANSFERS: &[Transfer] = &[
    copy("__aeabi_memcpy8", 8),      copy("__aeabi_memcpy4", 4),      copy("__aeabi_memcpy", 1),
    overlap("__aeabi_memmove8", 8),  overlap("__aeabi_memmove4", 4),  overlap("__aeabi_memmove", 1),
    clear("__aeabi_memclr8", 8),     clear("__aeabi_memclr4", 4),     clear("__aeabi_memclr", 1),
    fill("__aeabi_memset8", 8),      fill("__aeabi_memset4", 4),      fill("__aeabi_memset", 1),
];

const fn copy(name: &'static str, align: u64) -> Transfer {
    Transfer { name, align, ..Transfer::standard("memcpy") }
}

const fn overlap(name: &'static str, align: u64) -> Transfer {
    Transfer { name, align, ..Transfer::standard("memmove") }
}

const fn clear(name: &'static str, align: u64) -> Transfer {
    Transfer { name, align, clears: true, positions: &[0, 2], ..Transfer::standard("memset") }
}

/// The length comes before the byte.
const fn fill(name: &'static str, align: u64) -> Transfer {
    Transfer { name, align, positions: &[0, 2, 1], ..Transfer::standard("memset") }
}
