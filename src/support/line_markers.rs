//! The lines such as `# 12 "start.S"` by which a preprocessor says where its output comes from.

use super::diagnostic::Diagnostic;
use super::source::Source;

pub(crate) struct LineMarkers<'a> {
    pub(crate) source: &'a Source,
    /// In order: a marker's own line, and the number and the file that it gives the next line.
    markers: Vec<(usize, u32, Vec<u8>)>,
}

impl<'a> LineMarkers<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        let marker = |(text, line)| read_marker(text).map(|(number, file)| (line, number, file));
        Self { source, markers: source.text.lines().zip(1..).filter_map(marker).collect() }
    }

    /// The file that the preprocessor was given.
    pub(crate) fn main_file(&self) -> &[u8] {
        self.markers.first().filter(|first| first.0 == 1).map_or(self.source.name.as_bytes(), |first| &first.2)
    }

    /// The file and the line that a line of the source stands for.
    pub(crate) fn place(&self, line: usize) -> (&[u8], usize) {
        match &self.markers[..self.markers.partition_point(|marker| marker.0 < line)] {
            [.., (own, next, file)] => (file, *next as usize + (line - own - 1)),
            [] => (self.source.name.as_bytes(), line),
        }
    }

    pub(crate) fn relocate(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let locations = diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.location.as_deref_mut());
        for location in locations.filter(|location| location.file == self.source.name) {
            let (file, line) = self.place(location.line);
            (location.file, location.line) = (String::from_utf8_lossy(file).into(), line);
        }
        diagnostics
    }
}

fn read_marker(text: &str) -> Option<(u32, Vec<u8>)> {
    let (number, quoted) = text.strip_prefix("# ")?.split_once(" \"")?;
    let (mut rest, mut name) = (quoted.as_bytes(), Vec::new());
    loop {
        let (byte, length) = match *rest {
            [b'"', ..] => return Some((number.parse().ok()?, name)).filter(|(_, name)| !name.contains(&0)),
            [b'\\', b'0'..=b'3', _, _, ..] => (u8::from_str_radix(str::from_utf8(&rest[1..4]).ok()?, 8).ok()?, 4),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte, ..] => (byte, 2),
            _ => (*rest.first()?, 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}
