//! Lists ELF objects and executables as llvm-objdump does.

mod code;
mod file;
mod line;
mod tables;

pub(crate) use file::ElfFile;
pub(crate) use line::Line;

use super::{Machine, Style};

/// What to list.
pub(crate) struct Request {
    pub(crate) section_headers: bool,
    pub(crate) symbols: bool,
    pub(crate) relocations: bool,
    pub(crate) contents: bool,
    pub(crate) code: bool,
    /// Only these sections, unless there are none.
    pub(crate) only_sections: Vec<String>,
    /// Only the code of these symbols, unless there are none.
    pub(crate) only_symbols: Vec<String>,
    pub(crate) raw_bytes: bool,
    pub(crate) leading_addresses: bool,
    pub(crate) skips_zeros: bool,
    pub(crate) style: Style,
}

impl Request {
    /// What `-dr` lists.
    pub(crate) fn code(style: Style) -> Self {
        Self {
            section_headers: false,
            symbols: false,
            relocations: true,
            contents: false,
            code: true,
            only_sections: Vec::new(),
            only_symbols: Vec::new(),
            raw_bytes: true,
            leading_addresses: true,
            skips_zeros: true,
            style,
        }
    }
}

struct Listing<'a> {
    file: &'a ElfFile<'a>,
    machine: Machine,
    request: &'a Request,
    out: String,
}

/// Appends a line to a listing.
macro_rules! put_line {
    ($listing:expr, $($format:tt)*) => {{
        let text = format!($($format)*);
        $listing.out.extend([&text, "\n"]);
    }};
}
use put_line;

/// The listing of a file called `name`.
pub(crate) fn list(name: &str, file: &ElfFile, machine: Machine, request: &Request) -> String {
    let mut listing = Listing { file, machine, request, out: String::new() };
    put_line!(
        listing,
        "\n{name}:\tfile format elf{}-{}",
        if file.is_64 { 64 } else { 32 },
        machine.isa.description().format_name
    );
    if request.section_headers {
        listing.section_headers();
    }
    if request.symbols {
        listing.symbols();
    }
    if request.relocations && !request.code {
        listing.relocations();
    }
    if request.contents {
        listing.contents();
    }
    if request.code {
        listing.code();
    }
    listing.out
}

impl<'a> Listing<'a> {
    /// The digits of an address.
    fn width(&self) -> usize {
        if self.file.is_64 { 16 } else { 8 }
    }

    fn chosen_sections(&self) -> impl Iterator<Item = (usize, &'a file::Section<'a>)> + use<'a> {
        let names = &self.request.only_sections;
        self.file
            .sections
            .iter()
            .enumerate()
            .filter(|(_, section)| names.is_empty() || names.iter().any(|name| *name == section.name))
    }
}
