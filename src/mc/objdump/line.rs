//! One line of a listing of code, which a target may lay out in its own way.

use crate::mc::{Inst, Printer};

/// One instruction of a listing, or the bytes that are none.
pub(crate) struct Line<'a> {
    pub(crate) address: u64,
    pub(crate) bytes: &'a [u8],
    /// The instruction and its text, or why the nearest attempt to decode one failed.
    pub(crate) decoded: Result<(&'a Inst, &'a str), &'a str>,
    /// The address that it names, and that address as `symbol` or `symbol+0x10`.
    pub(crate) target: Option<(u64, Option<String>)>,
    pub(crate) shows_address: bool,
    pub(crate) shows_bytes: bool,
}

impl Line<'_> {
    /// Prints the address, and the bytes as numbers of `group` bytes each.
    pub(crate) fn print_margin(&self, group: usize, printer: &mut Printer) {
        let start = printer.out.len();
        if self.shows_address {
            printer.display(format_args!("{:8x}:", self.address));
        }
        for unit in self.bytes.chunks(group).filter(|_| self.shows_bytes) {
            printer.text(" ");
            unit.iter().rev().for_each(|byte| _ = printer.display(format_args!("{byte:02x}")));
        }
        let (used, column) = (printer.out.len() - start, if self.shows_bytes { 23 } else { 15 });
        printer.text(&" ".repeat(if used < column { column - used } else { 7 - used % 8 })).text("\t");
    }

    /// Prints the usual layout: the margin, the instruction, and the symbol that it names.
    pub(crate) fn print(&self, group: usize, printer: &mut Printer) {
        self.print_margin(group, printer);
        match self.decoded {
            Ok((_, text)) => printer.text(text),
            Err(reason) => printer.text("<unknown> ").comment(reason),
        };
        if let Some((_, Some(name))) = &self.target {
            printer.display(format_args!(" <{name}>"));
        }
    }
}
