//! The reloads, stores and copies that join the pieces of each split web.
//!
//! Wherever a web is in memory, its slot holds its value. A value that leaves a register is stored there and then,
//! or else just after its definitions, whichever is cheaper; one that came from the slot is not stored again.

use petgraph::unionfind::UnionFind;

use super::nodes::{Kind, Node, list_nodes};
use super::pieces::{PieceId, Pieces};
use super::points::{Point, Segment};
use super::survey::Bundle;
use crate::mc::PhysReg;
use crate::mir::VReg;
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec};

/// A move in the gap before an instruction. No register means memory.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) index: u32,
    pub(super) web: VReg,
    pub(super) from: Option<PhysReg>,
    pub(super) to: Option<PhysReg>,
}

/// The transfers, and the webs that need a slot.
pub(super) fn plan_transfers(pieces: &Pieces) -> (Vec<Transfer>, Vec<VReg>) {
    let survey = pieces.survey;
    let wholes = pieces.all.iter().take(survey.liveness.registers.len());
    let split: Vec<_> = wholes.filter(|piece| piece.reg.is_none() & !piece.is_idle).map(|piece| piece.web).collect();
    if split.is_empty() {
        return (Vec::new(), split);
    }
    let mut planner = Planner { bundles: IndexVec::filled(None, 2 * survey.blocks.len()), ..Planner::default() };
    let parts = pieces.all.entries().filter(|(_, piece)| piece.depth > 0 && piece.reg.is_some());
    let parts: Vec<_> = parts.map(|(id, piece)| (piece.web.index(), id)).collect();
    let parts = Groups::new(survey.classes.len(), parts.iter().copied());
    let in_memory = split.into_iter().filter(|&web| planner.plan(pieces, web, parts.get(web.index()))).collect();
    (planner.transfers, in_memory)
}

/// Where a value in a register has come from since it was last in its slot: a definition or a bundle.
type Origin = u32;

/// A place where a store could go.
struct Store {
    origin: Origin,
    is_at_definition: bool,
    price: f32,
    transfer: Transfer,
}

#[derive(Default)]
struct Planner {
    transfers: Vec<Transfer>,
    nodes: Vec<Node>,
    /// Where the web is in a register, with and without that register.
    held: Vec<(Segment, PhysReg)>,
    wanted: Vec<Segment>,
    stores: Vec<Store>,
    /// The origin of each bundle, and the web that this is for.
    bundles: IndexVec<Bundle, Option<(VReg, Origin)>>,
}

impl Planner {
    /// Returns whether the web is ever read from a slot.
    fn plan(&mut self, pieces: &Pieces, web: VReg, parts: &[PieceId]) -> bool {
        let (survey, liveness) = (pieces.survey, &pieces.survey.liveness);
        self.held.clear();
        for &part in parts {
            let reg = pieces.all[part].reg.expect("only parts with a register are listed");
            self.held.extend(pieces.segments(part).iter().map(|&segment| (segment, reg)));
        }
        self.held.sort_unstable_by_key(|held| u64::from(held.0.start) << 32 | u64::from(held.0.end));
        self.wanted.clear();
        self.wanted.extend(self.held.iter().map(|held| held.0));
        list_nodes(survey, liveness.range(web), liveness.occurrences_of(web), &self.wanted, &mut self.nodes);

        // Pieces overlap only where an instruction reads, so at most one holds an odd point.
        let mut held = &self.held[..];
        let mut register_at = |point: Point| {
            while held.first().is_some_and(|first| first.0.end <= point) {
                held = &held[1..];
            }
            held.first().filter(|first| first.0.start <= point).map(|first| first.1)
        };
        let mut origins = UnionFind::<Origin>::with_capacity(self.nodes.len());
        let mut origin_of = |bundle: Bundle, origins: &mut UnionFind<Origin>| match self.bundles[bundle] {
            Some((owner, origin)) if owner == web => origin,
            _ => self.bundles[bundle].insert((web, origins.new_set())).1,
        };
        let (mut current, mut origin, mut is_read) = (None, None, false);
        for (position, node) in self.nodes.iter().enumerate() {
            let price = survey.blocks[node.rank].price;
            let mut transfer = |point: Point, from: Option<PhysReg>, to: Option<PhysReg>, origin: Option<Origin>| {
                let transfer = Transfer { index: point / 2, web, from, to };
                is_read |= from.is_none() && to.is_some();
                match (to, origin) {
                    _ if from == to => {}
                    (Some(_), _) => self.transfers.push(transfer),
                    (None, Some(origin)) => {
                        self.stores.push(Store { origin, is_at_definition: false, price, transfer })
                    }
                    (None, None) => {}
                }
                // The origin of what is in `to` afterwards.
                origin.filter(|_| to.is_some())
            };
            let next = self.nodes.get(position + 1).filter(|next| next.is_linked);
            let (start, end) = (node.extent.start, node.extent.end);
            let mut definition = None;
            let mut is_read_in_place = false;
            match node.kind {
                Kind::Entry(bundle) => {
                    current = register_at(start);
                    origin = current.map(|_| origin_of(bundle, &mut origins));
                }
                Kind::Exit(bundle) => {
                    if let Some(origin) = transfer(start, current, register_at(start + 1), origin) {
                        let bundle = origin_of(bundle, &mut origins);
                        origins.union(origin, bundle);
                    }
                }
                Kind::Occurrence(id) => {
                    let (occurrence, reg) = (&liveness.occurrences[id], pieces.register_of(id));
                    if occurrence.reads {
                        is_read_in_place = reg.is_none();
                        transfer(start, current, reg, origin);
                    }
                    if occurrence.writes {
                        (current, origin) = (reg, reg.map(|_| origins.new_set()));
                        definition = origin;
                    } else if next.is_some() {
                        let onward = register_at(end);
                        origin = if onward == reg {
                            origin.filter(|_| reg.is_some())
                        } else {
                            transfer(start, current, onward, origin)
                        };
                        current = onward;
                    }
                }
            }
            let at_definition = Transfer { index: end / 2, web, from: current, to: None };
            if end % 2 == 0 && next.is_some_and(|next| next.extent.start > end) {
                let onward = register_at(end + 1);
                origin = transfer(end, current, onward, origin);
                current = onward;
            }
            is_read |= is_read_in_place;
            if let (Some(origin), Some(_)) = (definition, next) {
                self.stores.push(Store { origin, is_at_definition: true, price, transfer: at_definition });
            }
        }
        let needs_slot = is_read && survey.constants.of(web).is_none();
        if needs_slot {
            self.choose_stores(&origins.into_labeling());
        }
        self.stores.clear();
        needs_slot
    }

    /// `groups` gives the origins that flow into each other one number. Each group takes all its stores of one kind.
    fn choose_stores(&mut self, groups: &[Origin]) {
        let mut prices = vec![[0.0f32; 2]; groups.len()];
        for store in &self.stores {
            prices[groups[store.origin as usize] as usize][usize::from(store.is_at_definition)] += store.price;
        }
        self.transfers.extend(self.stores.iter().filter_map(|store| {
            let [on_leaving, at_definitions] = prices[groups[store.origin as usize] as usize];
            (store.is_at_definition == (at_definitions <= on_leaving)).then_some(store.transfer)
        }));
    }
}
