//! The tree of one function's scopes: itself, the calls inlined into it, and their blocks that declare anything.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{DebugInfo, MOST_DEPTH, too_deep};
use crate::ir::{Fields, Node};
use crate::mc::{Location, SymbolId};
use crate::support::diagnostic::{Problem, Result};
use crate::support::index::{IndexVec, index_type};

index_type! {
    /// A scope comes after the one that it is in.
    ScopeId, "scope"
}

impl ScopeId {
    pub(super) const FUNCTION: Self = Self(0);
}

/// A subprogram or a block. One that is inlined twice is two scopes.
pub(super) struct Scope {
    pub(super) node: Node,
    pub(super) parent: ScopeId,
    pub(super) depth: u32,
    /// Where it is called, if it is an inlined function.
    pub(super) call: Option<Location>,
    /// The start and the end of each run of its code.
    pub(super) ranges: SmallVec<[[SymbolId; 2]; 2]>,
}

/// What a `!DILocation` says.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Position {
    pub(super) scope: ScopeId,
    pub(super) location: Location,
}

/// A node that can be the scope of a location.
#[derive(Clone, Copy)]
struct ScopeNode {
    /// `None` for a subprogram.
    parent: Option<Node>,
    /// It only changes the file or the discriminator.
    is_file_change: bool,
    file: u32,
    discriminator: u32,
}

/// A scope's node, and the location of the call that it is inlined at.
type Instance = (Node, Option<Node>);

/// A `!DILocation`, with its scope not yet looked up.
#[derive(Clone, Copy)]
struct Site {
    instance: Instance,
    location: Location,
}

pub(super) struct Scopes<'a> {
    info: &'a DebugInfo<'a>,
    pub(super) all: IndexVec<ScopeId, Scope>,
    nodes: FxHashMap<Node, ScopeNode>,
    instances: FxHashMap<Instance, ScopeId>,
    /// Each variable, label or import, and the subprogram or block that declares it.
    pub(super) locals: FxHashMap<Node, Node>,
    declaring: FxHashSet<Node>,
}

impl<'a> Scopes<'a> {
    pub(super) fn new(info: &'a DebugInfo<'a>, subprogram: Node) -> Result<Self> {
        let function =
            Scope { node: subprogram, parent: ScopeId::FUNCTION, depth: 0, call: None, ranges: SmallVec::new() };
        let mut scopes = Self {
            info,
            all: vec![function].into(),
            nodes: FxHashMap::default(),
            instances: FxHashMap::from_iter([((subprogram, None), ScopeId::FUNCTION)]),
            locals: FxHashMap::default(),
            declaring: FxHashSet::default(),
        };
        scopes.read_scope(subprogram)?;
        Ok(scopes)
    }

    /// Notes a local, and returns the node that declares it. A block's locals must come before any position in it.
    pub(super) fn declare(&mut self, local: Node) -> Result<Node> {
        if let Some(&scope) = self.locals.get(&local) {
            return Ok(scope);
        }
        let module = self.info.module;
        let mut scope = module.resolve(module.fields(local)?.require("scope")?)?;
        for _ in 0..MOST_DEPTH {
            // A subprogram is not read as a scope here, since that is what leads to its locals.
            let outer = match self.nodes.get(&scope) {
                Some(known) => known.parent.filter(|_| known.is_file_change),
                None => {
                    let fields = module.fields(scope)?;
                    let is_file_change = fields.kind == "DILexicalBlockFile";
                    is_file_change.then(|| module.resolve(fields.require("scope")?)).transpose()?
                }
            };
            let Some(outer) = outer else {
                self.locals.insert(local, scope);
                self.declaring.insert(scope);
                return Ok(scope);
            };
            scope = outer;
        }
        Err(too_deep(scope))
    }

    pub(super) fn position(&mut self, location: &str) -> Result<Position> {
        let site = self.read_site(self.info.module.resolve(location)?)?;
        Ok(Position { scope: self.scope(site.instance)?, location: site.location })
    }

    /// The scope that `declarer` has in the inlined call, if any, that `location` is in.
    pub(super) fn scope_at(&mut self, declarer: Node, location: &str) -> Result<ScopeId> {
        let (_, inlined_at) = self.read_site(self.info.module.resolve(location)?)?.instance;
        self.scope((declarer, inlined_at))
    }

    fn read_site(&mut self, node: Node) -> Result<Site> {
        let (module, fields) = (self.info.module, self.info.module.fields(node)?);
        if fields.kind != "DILocation" {
            return Err(Problem::error(node.span(), "expected a `!DILocation`"));
        }
        let (mut location, mut inlined_at) = (Location::default(), None);
        for &(name, value) in &fields.all {
            match name {
                "line" => location.line = module.numeric(value)?,
                "column" => location.column = module.numeric(value)?,
                "inlinedAt" => inlined_at = Some(module.resolve(value)?),
                // The atoms offer a finer choice of statements than the changes of line that are used here.
                "scope" | "isImplicitCode" | "atomGroup" | "atomRank" => {}
                _ => self.info.ignore_field(&fields, name, value),
            }
        }
        let scope = module.resolve(fields.require("scope")?)?;
        let ScopeNode { file, discriminator, .. } = self.read_scope(scope)?;
        Ok(Site { instance: (scope, inlined_at), location: Location { file, discriminator, ..location } })
    }

    fn read_scope(&mut self, node: Node) -> Result<ScopeNode> {
        if let Some(&known) = self.nodes.get(&node) {
            return Ok(known);
        }
        let (module, fields) = (self.info.module, self.info.module.fields(node)?);
        let parent = match fields.kind {
            "DISubprogram" => None,
            "DILexicalBlock" | "DILexicalBlockFile" => {
                self.info.check_fields(&fields, &["scope", "file", "line", "column", "discriminator"]);
                Some(module.resolve(fields.require("scope")?)?)
            }
            _ => {
                return Err(Problem::error(
                    node.span(),
                    "expected a subprogram or a block, as this is a scope of code",
                ));
            }
        };
        let scope = ScopeNode {
            parent,
            is_file_change: fields.kind == "DILexicalBlockFile",
            file: self.info.files.number(module, &fields)?,
            discriminator: module.numeric_field(&fields, "discriminator")?,
        };
        self.nodes.insert(node, scope);
        self.declare_retained(&fields)?;
        Ok(scope)
    }

    fn declare_retained(&mut self, subprogram: &Fields) -> Result<()> {
        for local in self.info.module.list(subprogram.get("retainedNodes"))? {
            self.declare(self.info.module.resolve(local)?)?;
        }
        Ok(())
    }

    /// Walks outwards to a scope that is known, and then makes those on the way back.
    fn scope(&mut self, mut instance: Instance) -> Result<ScopeId> {
        let mut path = SmallVec::<[(Instance, Option<Location>); 8]>::new();
        let mut id = loop {
            if let Some(&id) = self.instances.get(&instance) {
                break id;
            }
            let (node, inlined_at) = instance;
            if path.len() > MOST_DEPTH as usize {
                return Err(too_deep(node));
            }
            let (outer, call) = match (self.read_scope(node)?.parent, inlined_at) {
                (Some(parent), _) => ((parent, inlined_at), None),
                (None, Some(call)) => self.read_site(call).map(|site| (site.instance, Some(site.location)))?,
                (None, None) => {
                    return Err(Problem::error(node.span(), "another function has a location in this subprogram"));
                }
            };
            path.push((std::mem::replace(&mut instance, outer), call));
        };
        for (instance @ (node, _), call) in path.into_iter().rev() {
            if call.is_some() || self.declaring.contains(&node) {
                let depth = self.all[id].depth + 1;
                id = self.all.push(Scope { node, parent: id, depth, call, ranges: SmallVec::new() });
                if depth > MOST_DEPTH {
                    return Err(too_deep(node));
                }
            }
            self.instances.insert(instance, id);
        }
        Ok(id)
    }

    /// Ends the ranges of the scopes that control leaves at `here`, and starts those of the ones that it enters.
    pub(super) fn cross(&mut self, mut from: ScopeId, mut to: ScopeId, here: SymbolId) {
        while from != to {
            if self.all[from].depth >= self.all[to].depth {
                self.all[from].ranges.last_mut().expect("it has been entered")[1] = here;
                from = self.all[from].parent;
            } else {
                self.all[to].ranges.push([here; 2]);
                to = self.all[to].parent;
            }
        }
    }
}
