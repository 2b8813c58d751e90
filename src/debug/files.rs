//! The numbers of the source files. They are given before any function is compiled, so no worker waits for another.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{Fields, Module, Node};
use crate::mc::{Builder, LineDirective, SourceFile};
use crate::support::diagnostic::Result;

pub(super) struct Files {
    /// By path. The first is the one that was compiled.
    all: IndexMap<Vec<u8>, (Node, SourceFile), FxBuildHasher>,
    /// 0 in DWARF 5, and 1 before it.
    first_number: u32,
    numbers: FxHashMap<Node, u32>,
}

impl Files {
    pub(super) fn new(module: &Module, root: &str, version: u16) -> Result<Self> {
        let root = module.fields_of(root, "DIFile")?;
        let home = read(module, &root)?.directory;
        let mut files =
            Self { all: IndexMap::default(), first_number: (version < 5).into(), numbers: FxHashMap::default() };
        for node in std::iter::once(root.node).chain(module.file_nodes()) {
            let mut file = read(module, &module.fields(node)?)?;
            let is_root = files.all.is_empty();
            // Other directories count from that of the root, which only DWARF 5 puts in the line table.
            if file.name.starts_with(b"/") || file.directory == home {
                file.directory.clear();
            }
            let path = join(&file.directory, &file.name);
            let key = join(&home, &path);
            if version < 5 {
                file = SourceFile { name: path, ..SourceFile::default() };
            } else if is_root {
                file.directory.clone_from(&home);
            }
            let entry = files.all.entry(key);
            files.numbers.insert(node, files.first_number + entry.index() as u32);
            let (_, known) = entry.or_insert((node, SourceFile { md5: None, ..file }));
            known.md5 = known.md5.or(file.md5);
        }
        // An assembler wants a checksum for every file or for none.
        if files.all.values().any(|(_, file)| file.md5.is_none()) {
            files.all.values_mut().for_each(|(_, file)| file.md5 = None);
        }
        Ok(files)
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Node> {
        self.numbers.keys().copied()
    }

    pub(super) fn declare(&self, out: &mut Builder) {
        for ((node, file), number) in self.all.values().zip(self.first_number..) {
            out.set_origin(node.span().start);
            out.line(LineDirective::File(number, Box::new(file.clone())));
        }
    }

    /// The number of the `file` of a node, or else that of the file being compiled.
    pub(super) fn number(&self, module: &Module, fields: &Fields) -> Result<u32> {
        let Some(value) = fields.get("file") else { return Ok(self.first_number) };
        self.numbers.get(&module.resolve(value)?).copied().ok_or_else(|| module.expected(value, "a `!DIFile`"))
    }
}

/// DWARF has a place for no checksum but MD5.
fn read(module: &Module, fields: &Fields) -> Result<SourceFile> {
    let string = |name| fields.get(name).map(|value| module.bytes(value)).transpose();
    let md5 = fields.get("checksum").filter(|_| fields.get("checksumkind") == Some("CSK_MD5")).map(|value| {
        let number = u128::from_str_radix(value.trim_matches('"'), 16);
        number.map(u128::to_be_bytes).map_err(|_| module.expected(value, "an MD5 checksum"))
    });
    Ok(SourceFile {
        directory: string("directory")?.unwrap_or_default(),
        name: string("filename")?.filter(|name| !name.is_empty()).unwrap_or_else(|| b"<stdin>".into()),
        md5: md5.transpose()?,
        source: string("source")?,
    })
}

fn join(directory: &[u8], name: &[u8]) -> Vec<u8> {
    match directory.is_empty() || name.starts_with(b"/") {
        true => name.into(),
        false => [directory.strip_suffix(b"/").unwrap_or(directory), b"/", name].concat(),
    }
}
