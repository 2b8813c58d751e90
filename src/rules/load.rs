//! Makes a [`RuleSet`] of the user's files and the built-in ones.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::outline::Heading;
use super::{Dialect, Phases, Rule, RuleId, RuleSet, check};
use crate::dag::OpSet;
use crate::mc::Features;
use crate::support::diagnostic::{Diagnostic, Problem, Span};
use crate::support::index::IndexVec;
use crate::support::source::Source;
use crate::syntax::{self, Body, Item, Word};

/// The built-in names that version 1 of the format keeps from users' rules. A user may take any other, so that a new
/// built-in rule breaks no file; the built-in one then goes by `built_in.NAME`.
const RESERVED_NAMES: &str = include_str!("reserved-names.txt");

/// A built-in file of rules, as the build script has outlined it.
pub(crate) struct RuleFile {
    name: &'static str,
    text: &'static str,
    headings: &'static [Heading],
}

impl RuleFile {
    pub(crate) const fn new(name: &'static str, text: &'static str, headings: &'static [Heading]) -> Self {
        Self { name, text, headings }
    }
}

/// A `&'static [RuleFile]`, given the files' paths below `src/` without `.rules`.
macro_rules! rule_files {
    ($($path:literal),* $(,)?) => {{
        use std::borrow::Cow::Borrowed;

        use $crate::dag::{Op, OpSet};
        #[allow(unused_imports)]
        use $crate::rules::{Case, Heading, Output::*, RuleFile};
        use $crate::support::diagnostic::Span;
        static FILES: &[RuleFile] = &[$(include!(concat!(env!("OUT_DIR"), "/src/", $path, ".rs"))),*];
        FILES
    }};
}
pub(crate) use rule_files;

pub(crate) fn is_reserved(name: &str) -> bool {
    RESERVED_NAMES.split_ascii_whitespace().any(|reserved| reserved == name)
}

impl RuleSet {
    /// The user's rules come first, and are checked now. The dialect's table holds their instructions already.
    pub(crate) fn load<'a>(
        user_files: &[Arc<Source>],
        built_in: impl IntoIterator<Item = &'a RuleFile>,
        dialect: Dialect,
    ) -> Result<Self, Diagnostic> {
        let (mut rules, mut names) = (IndexVec::<RuleId, Rule>::default(), FxHashMap::default());
        for file in user_files {
            for item in syntax::parse(&file.text).map_err(|problem| file.locate(problem))? {
                let item = item.map_err(|problem| file.locate(problem))?;
                let Some(heading) = heading(&item) else { continue };
                // Each row of an instruction's `for` has a name of its own.
                let own_names: Vec<String> = match item.body {
                    Body::Instruction(_) => item.substitutions().map(|row| row.pasted(item.name).into()).collect(),
                    _ => vec![item.name.text.into()],
                };
                for name in own_names {
                    let id =
                        rules.push(Rule { name: name.clone(), ..Rule::new(file, heading.clone(), None, &dialect) });
                    if let Some(earlier) = names.insert(name, id) {
                        return Err(defined_twice(&rules[id], &rules[earlier]));
                    }
                }
            }
        }
        for file in built_in {
            rules.reserve(file.headings.len());
            let source = Arc::new(Source::new(file.name, file.text));
            for heading in file.headings {
                let mut rule = Rule::new(&source, heading.clone(), Some(file.text), &dialect);
                match names.get(&*rule.name) {
                    Some(&users) if is_reserved(&rule.name) => return Err(defined_twice(&rules[users], &rule)),
                    Some(_) => rule.name.insert_str(0, "built_in."),
                    None => {}
                }
                rules.push(rule);
            }
        }
        let set = Self::new(rules, dialect);
        set.rules.iter().take(names.len()).try_for_each(|rule| check::users_rule(rule, &set))?;
        Ok(set)
    }
}

/// A user's instruction is a rule too, whose patterns are derived from its meaning.
fn heading(item: &Item) -> Option<Heading> {
    let Body::Instruction(_) = item.body else { return Heading::of(item, &|_| OpSet::ALL) };
    let is_fixed = |word: Word| !word.text.is_empty() && item.parameters.iter().all(|it| it.text != word.text);
    let features = item.features.iter().filter(|&&(word, _)| is_fixed(word));
    Some(Heading {
        name: item.name.span,
        span: item.span,
        phases: Phases::SELECTION.bits(),
        features: features.map(|&(word, wanted)| (word.bare_span(), wanted)).collect(),
        roots: OpSet::ALL,
        within: None,
        outputs: Default::default(),
        cases: Default::default(),
    })
}

fn defined_twice(blamed: &Rule, other: &Rule) -> Diagnostic {
    let problem = Problem::error(blamed.heading.name, format!("`{}` is defined twice", blamed.name));
    blamed.source.locate(problem.note(format!("the other definition is at {}", other.place())))
}

impl Rule {
    fn new(source: &Arc<Source>, heading: Heading, built_in: Option<&'static str>, dialect: &Dialect) -> Self {
        let text = |span: Span| &source.text[span.start as usize..span.end as usize];
        let is_unmet = |&&(name, wanted): &&(Span, bool)| {
            feature_named(text(name), dialect).is_none_or(|feature| dialect.features.contains(feature) != wanted)
        };
        Self {
            name: text(heading.name).into(),
            phases: Phases::from_bits_retain(heading.phases),
            source: Arc::clone(source),
            is_built_in: built_in.is_some(),
            built_in: built_in.map(|text| (text, OnceLock::new())),
            unmet: heading.features.iter().find(is_unmet).map(|&(name, _)| name),
            heading,
            forms: OnceLock::new(),
            alternatives: OnceLock::new(),
        }
    }
}

/// A rule writes `_` for the `-` in a feature's name.
pub(super) fn feature_named(name: &str, dialect: &Dialect) -> Option<Features> {
    let known = dialect.table.features;
    Features::named(name, known).or_else(|| Features::named(&name.replace('_', "-"), known))
}
