//! Variables that lie at known distances from one another, so that code can reach several from the address of one.
//!
//! A cluster holds those variables of one section that no linker can move, drop or replace on their own. Each keeps its
//! symbol. Their order is fixed before any function is compiled, and applies only if some function relies on it.

use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::data::{classify, is_for_compiler};
use super::sections::Sections;
use crate::ir::{GlobalId, GlobalKind, Module};

/// Small data has sections of its own, which one instruction reaches already. Constants are seldom used side by side.
const SECTIONS: [&str; 2] = [".bss", ".data"];
/// A cluster is aligned like its strictest member, which would waste too much beyond this.
const STRICTEST_ALIGN: u64 = 64;

#[derive(Default)]
pub(crate) struct Clusters {
    all: [Cluster; SECTIONS.len()],
    places: FxHashMap<GlobalId, Place>,
}

#[derive(Default)]
pub(super) struct Cluster {
    /// From the lowest address up.
    pub(super) members: Vec<Member>,
    is_relied_on: AtomicBool,
}

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) id: GlobalId,
    pub(crate) offset: u64,
    pub(crate) align: u64,
    size: u64,
}

/// Places are ordered like addresses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub(crate) cluster: u8,
    index: u32,
}

impl Clusters {
    pub(super) fn new(module: &Module, sections: &Sections, is_position_independent: bool) -> Self {
        // A function could reach one of these by two symbols that seem unrelated, or a linker must single it out.
        let mut apart: FxHashSet<_> = module.globals.iter().filter_map(|global| global.associated).collect();
        apart.extend(module.globals.iter().filter_map(|global| match global.kind {
            GlobalKind::Alias { target, .. } => Some(target),
            _ => None,
        }));
        let candidate = |id: GlobalId| {
            let global = &module.globals[id];
            let GlobalKind::Variable(variable) = &global.kind else { return None };
            let is_final = global.linkage.is_strong() && (global.dso_local || !is_position_independent);
            let is_free = global.section.is_none() && !sections.stands_alone(id) && !apart.contains(&id);
            let value = variable
                .initializer
                .filter(|_| is_final && is_free && !variable.constant && !is_for_compiler(global))?;
            let (size, align) = (module.types.size(variable.ty), module.definition_align(global, variable));
            let section = sections.variable(id, variable, classify(module, value, global).ok()?, align);
            let cluster = SECTIONS.iter().position(|&name| name == section.name)?;
            (size > 0 && align <= STRICTEST_ALIGN).then_some((cluster, Member { id, offset: 0, align, size }))
        };
        let mut clusters = Self::default();
        for (cluster, member) in module.globals.ids().filter_map(candidate) {
            clusters.all[cluster].members.push(member);
        }
        for (cluster, Cluster { members, .. }) in (0..).zip(&mut clusters.all) {
            // The narrower an access, the less far its offset reaches.
            members.sort_by_key(|member| member.size);
            let mut end = 0u64;
            for (index, member) in (0..).zip(members) {
                let Some(offset) = end.checked_next_multiple_of(member.align) else { break };
                (member.offset, end) = (offset, offset.saturating_add(member.size));
                clusters.places.insert(member.id, Place { cluster, index });
            }
        }
        clusters
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    #[inline]
    pub(crate) fn place_of(&self, id: GlobalId) -> Option<Place> {
        self.places.get(&id).copied()
    }

    pub(crate) fn member(&self, place: Place) -> Member {
        self.all[usize::from(place.cluster)].members[place.index as usize]
    }

    /// The last member up to the one at `place` whose address is a multiple of `align`, which some member must need.
    pub(crate) fn aligned_member(&self, place: Place, align: u64) -> Member {
        let earlier = &self.all[usize::from(place.cluster)].members[..=place.index as usize];
        *earlier.iter().rfind(|member| member.offset.is_multiple_of(align)).expect("the first is at offset 0")
    }

    /// Some code counts from one member of this cluster to another.
    pub(crate) fn rely_on(&self, cluster: u8) {
        self.all[usize::from(cluster)].is_relied_on.store(true, Ordering::Relaxed);
    }

    /// The cluster that `id` must be written as a part of. Ask once all functions have been compiled.
    pub(super) fn holding(&self, id: GlobalId) -> Option<&Cluster> {
        let cluster = &self.all[usize::from(self.place_of(id)?.cluster)];
        cluster.is_relied_on.load(Ordering::Relaxed).then_some(cluster)
    }
}
