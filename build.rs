//! Generates the IR's parser, and outlines the built-in `.rules` files so that start-up need not read them.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use outline::{Case, Heading};
use support::diagnostic::{Problem, Span};
use syntax::{Body, Item};

// The crate's own reader, and the little that it imports.
#[allow(dead_code)]
#[path = "src/dag/op.rs"]
mod dag;
#[allow(dead_code)]
#[path = "src/mc/effects.rs"]
mod mc;
#[allow(dead_code)]
#[path = "src/rules/outline.rs"]
mod outline;
#[allow(dead_code, unused_imports)]
#[path = "src/syntax/mod.rs"]
mod syntax;

mod support {
    pub(crate) mod diagnostic {
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Span {
            pub(crate) start: u32,
            pub(crate) end: u32,
        }

        pub(crate) struct Problem(pub(crate) Span, pub(crate) String);
        pub(crate) type Result<T> = std::result::Result<T, Problem>;

        impl Span {
            pub(crate) fn new(start: usize, end: usize) -> Self {
                Self { start: start as u32, end: end as u32 }
            }
        }

        impl Problem {
            pub(crate) fn error(span: Span, message: impl Into<String>) -> Self {
                Self(span, message.into())
            }
        }
    }
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    // Relocating the instruction tables at every start takes a tenth of the time of a small file.
    if env::var("TARGET")? == "x86_64-unknown-linux-gnu" {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // Whole folders, so that a new file is noticed too.
    println!("cargo::rerun-if-changed=src/targets");
    println!("cargo::rerun-if-changed=src/combine/rules");
    let shared = read_folder("src/targets/common".as_ref())?;
    for folder in fs::read_dir("src/targets")? {
        outline_folder(&read_folder(&folder?.path())?, &shared)?;
    }
    outline_folder(&read_folder("src/combine/rules".as_ref())?, &[])?;

    let mut lalrpop = lalrpop::Configuration::new();
    lalrpop.set_in_dir("src/ir/parse").emit_rerun_directives(true).emit_whitespace(false).process()
}

struct File {
    path: PathBuf,
    text: &'static str,
    items: Vec<Item<'static>>,
}

impl File {
    fn failure(&self, Problem(span, message): Problem) -> String {
        let line = 1 + self.text[..span.start as usize].matches('\n').count();
        format!("{}:{line}: {message}", self.path.display())
    }

    /// Its name in messages and its text, as two arguments.
    fn source(&self) -> String {
        let name = self.path.strip_prefix("src/targets").or(self.path.strip_prefix("src/combine/rules"));
        let name = name.unwrap_or(&self.path).to_string_lossy().replace('\\', "/");
        format!(r#"{name:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {:?}))"#, self.path)
    }
}

/// The `.rules` files at and below `path`.
fn read_folder(path: &Path) -> Result<Vec<File>> {
    if path.is_dir() {
        let mut paths: Vec<_> = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        paths.sort();
        return Ok(paths
            .iter()
            .map(|path| read_folder(path))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect());
    }
    if path.extension().is_none_or(|extension| extension != "rules") {
        return Ok(Vec::new());
    }
    let mut file = File { path: path.into(), text: fs::read_to_string(path)?.leak(), items: Vec::new() };
    file.items = syntax::parse(file.text).and_then(Iterator::collect).map_err(|problem| file.failure(problem))?;
    Ok(vec![file])
}

/// Writes a Rust file for each of `files`: its rows if it has instructions, or else the headings of its rules. A
/// `define` in any of them, or in one of `shared`, serves them all.
fn outline_folder(files: &[File], shared: &[File]) -> Result<()> {
    let items = files.iter().chain(shared).flat_map(|file| file.items.iter().map(move |item| (file, item)));
    let definitions: Vec<_> = items.filter(|(_, item)| matches!(item.body, Body::Define(..))).collect();
    let (mut outputs, mut operations) = (Vec::new(), Vec::new());
    for file in files {
        outputs.push(rows(file, &definitions, &mut operations)?);
    }
    let operations_of = |name: &str| operations.iter().find(|(row, _)| row == name).map(|it| it.1).unwrap_or_default();
    for (file, rows) in files.iter().zip(outputs) {
        let path = Path::new(&env::var("OUT_DIR")?).join(&file.path).with_extension("rs");
        fs::create_dir_all(path.parent().ok_or("a file is in a folder")?)?;
        fs::write(path, rows.unwrap_or_else(|| headings(file, &operations_of)))?;
    }
    Ok(())
}

/// An expression of type `RuleFile`.
fn headings(file: &File, operations_of: &dyn Fn(&str) -> dag::OpSet) -> String {
    let set =
        |ops: dag::OpSet| format!("OpSet::of(&[{}])", String::from_iter(ops.iter().map(|op| format!("Op::{op:?}, "))));
    let case = |&Case { span, pattern, roots }: &Case| {
        format!("Case {{ span: {span:?}, pattern: {pattern:?}, roots: {} }}, ", set(roots))
    };
    let heading = |Heading { name, span, phases, features, roots, within, outputs, cases }| {
        format!(
            "Heading {{ name: {name:?}, span: {span:?}, phases: {phases}, features: Borrowed(&{features:?}), \
             roots: {}, within: {within:?}, outputs: Borrowed(&{outputs:?}), cases: Borrowed(&[{}]) }},\n",
            set(roots),
            String::from_iter(cases.iter().map(case)),
        )
    };
    let all: String = file.items.iter().filter_map(|item| Heading::of(item, operations_of)).map(heading).collect();
    format!("{{ static HEADINGS: &[Heading] = &[\n{all}]; RuleFile::new({}, HEADINGS) }}", file.source())
}

/// An opcode constant for each instruction, and the statics `ROWS` and `DEFINITIONS`. `None` if it has no instruction.
fn rows(
    file: &File,
    definitions: &[(&File, &Item)],
    operations: &mut Vec<(String, dag::OpSet)>,
) -> Result<Option<String>> {
    let declaration = |file: &File, Span { start, end }| {
        format!(
            "crate::syntax::Declaration::new({}, crate::support::diagnostic::Span {{ start: {start}, end: {end} }})",
            file.source()
        )
    };
    let find = |name: &str| definitions.iter().map(|it| it.1).find(|item| item.name.text == name);
    let (mut out, mut rows) = (String::new(), Vec::new());
    for (number, item) in file.items.iter().enumerate() {
        let Body::Instruction(text) = &item.body else { continue };
        writeln!(out, "static DECLARATION_{number}: crate::syntax::Declaration = {};", declaration(file, item.span))?;
        for (repeat, row) in item.substitutions().enumerate() {
            let (footprint, ops) = outline::footprint(text, row, &find).map_err(|problem| file.failure(problem))?;
            let mc::Footprint { effects, reads, writes, work } = footprint;
            let [name, syntax, encoding] = [item.name, text.syntax, text.encoding].map(|word| row.pasted(word));
            let needs: Vec<_> = item.features.iter().map(|it| row.pasted(it.0)).filter(|it| !it.is_empty()).collect();
            let kinds = text.kinds.map(|word| row.pasted(word)).unwrap_or_default();
            writeln!(
                out,
                "#[allow(dead_code, clippy::identity_op)] pub(crate) const {name}: crate::mc::Opcode = crate::mc::Opcode(FIRST + {});",
                rows.len()
            )?;
            rows.push(format!(
                "crate::mc::Row::new({name:?}, {syntax:?}, {encoding:?}, crate::mc::Features::all_named(&{needs:?}, FEATURES), \
                 crate::mc::Effects::PURE, crate::mc::kinds_named({kinds:?}, KINDS)).meaning(&DECLARATION_{number}, {repeat}, \
                 crate::mc::Footprint {{ effects: crate::mc::Effects::from_bits_retain({}), reads: {reads}, writes: {writes}, \
                 work: crate::mc::Work::{work:?} }}, \
                 &{:?}),\n",
                effects.bits(),
                syntax::operand_names(&syntax),
            ));
            operations.push((name.into(), ops));
        }
    }
    writeln!(out, "pub(super) static ROWS: [crate::mc::Row; {}] = [\n{}];", rows.len(), rows.concat())?;
    writeln!(out, "#[allow(dead_code)] pub(super) static DEFINITIONS: crate::mc::Definitions =")?;
    writeln!(out, "crate::mc::Definitions {{ named: &NAMED, operands: KINDS }};")?;
    writeln!(out, "static NAMED: [(&str, crate::syntax::Declaration); {}] = [", definitions.len())?;
    for (file, item) in definitions {
        writeln!(out, "({:?}, {}),", item.name.text, declaration(file, item.span))?;
    }
    Ok((!rows.is_empty()).then(|| out + "];\n"))
}
