//! Where a target's run-time library differs from libgcc and the C library.

/// How a routine gives its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    /// As the standard routine does.
    Same,
    /// As the second of two results of one type: a remainder after its quotient.
    Second,
    /// A comparison gives 1 if it holds and 0 if not, where libgcc's gives an order.
    Boolean,
}

/// A routine that does the work of `memcpy`, `memmove` or `memset` in some cases.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub(crate) standard: &'static str,
    /// The least alignment of the addresses that it takes.
    pub(crate) align: u64,
    /// It is a `memset` to zero.
    pub(crate) clears: bool,
    pub(crate) name: &'static str,
    /// The positions in the standard function of the arguments that it takes.
    pub(crate) positions: &'static [usize],
}

impl Transfer {
    pub(crate) const fn standard(name: &'static str) -> Self {
        Self { standard: name, align: 1, clears: false, name, positions: &[0, 1, 2] }
    }
}

pub(crate) struct Library {
    /// A standard routine's name, the name of the one that replaces it, and how that answers.
    pub(crate) replacements: &'static [(&'static str, &'static str, Answer)],
    /// The first that suits a transfer is called.
    pub(crate) transfers: &'static [Transfer],
    /// The routine that gives the thread pointer, if no register holds that. A `TlsAddress` in one of the two exec
    /// models then stands for the offset from it.
    pub(crate) thread_pointer: Option<&'static str>,
    /// The routine that finds a thread-local of the dynamic models from its `TlsAddress`. With none, that address is
    /// a descriptor, which is called.
    pub(crate) thread_local_finder: Option<&'static str>,
    /// The routine that goes on unwinding after a clean-up in C++, if that is not `_Unwind_Resume`. It has no arguments.
    pub(crate) cxx_cleanup_end: Option<&'static str>,
    /// The routine that counts the leading zeros of a word that is not zero, if it is no slower than doing so in line.
    pub(crate) zero_counter: Option<&'static str>,
    /// The routine that makes the code between two addresses safe to run, and any arguments that it takes after them.
    pub(crate) cache_flush: (&'static str, &'static [i64]),
}

impl Library {
    pub(crate) const STANDARD: Self = Self {
        replacements: &[],
        transfers: &[],
        thread_pointer: None,
        thread_local_finder: Some("__tls_get_addr"),
        cxx_cleanup_end: None,
        zero_counter: None,
        cache_flush: ("__clear_cache", &[]),
    };

    /// The name of the routine to call for what libgcc or the C library calls `standard`, and how it answers.
    pub(crate) fn routine<'a>(&self, standard: &'a str) -> (&'a str, Answer) {
        let replacement = self.replacements.iter().find(|row| row.0 == standard);
        replacement.map_or((standard, Answer::Same), |&(_, name, answer)| (name, answer))
    }

    pub(crate) fn gives_quotient_with_remainder(&self) -> bool {
        self.replacements.iter().any(|row| row.2 == Answer::Second)
    }

    /// The routine for a transfer between addresses with this alignment. `clears` tells that it stores only zeros.
    pub(crate) fn transfer(&self, standard: &'static str, align: u64, clears: bool) -> Transfer {
        let suits = |it: &Transfer| it.standard == standard && it.align <= align && (clears || !it.clears);
        self.transfers.iter().copied().find(suits).unwrap_or(Transfer::standard(standard))
    }
}
