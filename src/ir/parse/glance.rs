//! What the text of a body suggests before it is parsed.

use memchr::memchr2;

use super::scan::skip_while;
use crate::ir::{GlobalId, Module};

/// A callee is looked for among this many bytes after `call`.
const LONGEST_PREFIX: usize = 1024;

impl<'s> Module<'s> {
    /// The callee on each line of `function` that looks like a call, or `None` where that is no plainly named global.
    /// Intrinsics are left out.
    pub(crate) fn apparent_callees(&self, function: GlobalId) -> impl Iterator<Item = Option<GlobalId>> {
        let body = self.source(self.body_span(function));
        let bytes = body.as_bytes();
        memchr::memmem::find_iter(bytes, " call ").filter_map(move |at| {
            let stop = memchr2(b'@', b'\n', &bytes[at..bytes.len().min(at + LONGEST_PREFIX)]);
            let Some(sigil) = stop.filter(|&stop| bytes[at + stop] == b'@') else { return Some(None) };
            let start = at + sigil + 1;
            let end = skip_while(bytes, start, |byte| byte.is_ascii_alphanumeric() || b"$._-".contains(byte));
            let name = &body[start..end];
            (!name.starts_with("llvm.")).then(|| self.names.globals.get(name).copied())
        })
    }
}
