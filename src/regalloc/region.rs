//! Finds the part of a piece that gains most from a register which is free only in places.
//!
//! A *site* is a place where the value is either in the register or not: one occurrence, or all the
//! [nodes](super::nodes) of one [bundle](super::survey::Bundle) of edges. A *link* is the way from one site to the next
//! within a block. The region is a set of sites.
//!
//! A link is kept when both its ends are inside and the register is free along it; any other link costs a reload if its
//! end wants a register, and perhaps a store. The search starts from everything that can reach an occurrence, and sheds
//! whatever does not pay for itself.

use smallvec::SmallVec;

use super::nodes::{Kind, Node};
use super::pieces::{PieceId, Pieces};
use super::points::Segment;
use super::split::Partition;
use crate::mc::{PhysReg, RegSet};
use crate::mir::Goal;
use crate::support::index::{Idx, IndexVec, index_type};

index_type!(SiteId, "site");

/// Ends a list of links.
const END: u32 = u32::MAX;

/// Further regions save a few loads in loops, and cost space.
const MAX_REGIONS: usize = 2;
/// How many registers are tried for each region.
const CANDIDATES: usize = 2;
/// A web with one definition is stored once, there, however often it leaves a register.
const SINGLE_DEFINITION_STORE: f32 = 0.05;
/// Stands for whatever came before a node that has no link into it.
const MEMORY: SiteId = SiteId(0);

/// Where the value is when it is not in the region.
#[derive(Clone, Copy, PartialEq)]
enum Outside {
    Memory,
    Register,
}

/// A bundle or an occurrence.
#[derive(Clone, Copy)]
struct Site {
    free: RegSet,
    /// What it costs to be inside when none of its links is kept.
    price: f64,
    /// It is an occurrence that needs a load or a store when it is outside.
    is_occurrence: bool,
    /// For an operand of a copy, the price of that copy and the register that would make it vanish.
    copy: Option<(f32, Option<PhysReg>)>,
    part: Option<u32>,
    /// The lists of the links that end and that begin here.
    first_in: u32,
    first_out: u32,
}

/// Only those along which some register is free are listed.
#[derive(Clone, Copy)]
struct Link {
    from: SiteId,
    to: SiteId,
    /// The registers that are free along it and at both its ends.
    free: RegSet,
    /// The price of the reload, and perhaps the store, that keeping it saves.
    saving: f64,
    has_store: bool,
    /// The node that it leads to.
    node: u32,
    next_in: u32,
    next_out: u32,
}

#[derive(Default)]
pub(super) struct Regions {
    sites: IndexVec<SiteId, Site>,
    links: Vec<Link>,
    site_of_node: Vec<SiteId>,
    site_of_bundle: Vec<SiteId>,
    /// The sites that are occurrences.
    occurrences: Vec<SiteId>,
    /// The sites that have been inside.
    members: Vec<SiteId>,
    inside: IndexVec<SiteId, bool>,
    best: IndexVec<SiteId, bool>,
    /// What the region would lose without each site that is inside.
    worth: IndexVec<SiteId, f64>,
    pending: Vec<SiteId>,
}

impl Regions {
    /// Adds to `partition` the regions of `id` that are worth a register.
    pub(super) fn take(&mut self, pieces: &mut Pieces, id: PieceId, nodes: &[Node], partition: &mut Partition) {
        self.build(pieces, id, nodes, Outside::Memory);
        let class = pieces.survey.classes[pieces.all[id].web];
        let mut untried = pieces.survey.machine.members(class);
        for round in 0..if pieces.survey.machine.goal == Goal::Speed { MAX_REGIONS } else { 1 } {
            if round > 0 {
                self.links.retain(|link| self.sites[link.from].part.or(self.sites[link.to].part).is_none());
                self.thread_links();
            }
            let mut best = (None, 0.0);
            for reg in self.candidates(pieces, pieces.survey.machine.class(class).order, untried) {
                pieces.fuel.burn(self.links.len());
                let gain = self.search(reg, Outside::Memory) - pieces.entry_fee(reg);
                if gain > best.1 {
                    best = (Some(reg), gain);
                    std::mem::swap(&mut self.inside, &mut self.best);
                }
            }
            let Some(reg) = best.0 else { break };
            untried.remove(reg);
            let part = partition.add_part(Some(reg));
            for link in self.links.iter().filter(|link| link.is_kept(reg, &self.best)) {
                partition.of_link[link.node as usize] = part;
                self.sites[link.from].part = part;
                self.sites[link.to].part = part;
            }
        }
        partition.of_node.iter_mut().zip(&self.site_of_node).for_each(|(part, &site)| *part = self.sites[site].part);
    }

    /// Divides `id` between `reg`, where that makes copies vanish, and some other register. False if it does not pay.
    pub(super) fn take_for_copies(
        &mut self,
        pieces: &mut Pieces,
        id: PieceId,
        reg: PhysReg,
        nodes: &[Node],
        partition: &mut Partition,
    ) -> bool {
        self.build(pieces, id, nodes, Outside::Register);
        if self.search(reg, Outside::Register) <= 0.01 * pieces.survey.machine.space_price() {
            return false;
        }
        let (inside, outside) = (partition.add_part(Some(reg)), partition.add_part(None));
        partition.of_link.fill(outside);
        for link in self.links.iter().filter(|link| link.is_kept(reg, &self.inside)) {
            partition.of_link[link.node as usize] = inside;
        }
        for (part, &site) in partition.of_node.iter_mut().zip(&self.site_of_node) {
            *part = if self.inside[site] { inside } else { outside };
        }
        true
    }

    fn build(&mut self, pieces: &Pieces, id: PieceId, nodes: &[Node], outside: Outside) {
        let (survey, web) = (pieces.survey, pieces.all[id].web);
        let (busy, survives_calls) =
            (&pieces.occupancy.masks, survey.machine.class(survey.classes[web]).survives_calls);
        let members = survey.machine.members(survey.classes[web]);
        let is_constant = survey.constants.of(web).is_some();
        let (mut load, mut store) = survey.memory_prices(web);
        let writes = survey.liveness.occurrences_of(web).iter().filter(|&&id| survey.liveness.occurrences[id].writes);
        if outside == Outside::Register {
            (load, store) = (1.0, 1.0);
        } else if writes.take(2).count() == 1 {
            store *= SINGLE_DEFINITION_STORE;
        }
        self.sites.reset(Site::new(RegSet::EMPTY), 1);
        self.links.clear();
        self.occurrences.clear();
        self.site_of_node.clear();
        self.site_of_node.reserve(nodes.len());
        self.links.reserve(nodes.len());
        self.site_of_bundle.resize(2 * survey.blocks.len(), MEMORY);
        let mut is_changed = false;
        for (index, node) in nodes.iter().enumerate() {
            let price = survey.blocks[node.rank].price;
            let site = match node.kind {
                Kind::Entry(bundle) | Kind::Exit(bundle) => {
                    let site = &mut self.site_of_bundle[bundle.index()];
                    if *site == MEMORY {
                        *site = self.sites.push(Site::new(members));
                    }
                    let free = &mut self.sites[*site].free;
                    if !survives_calls && survey.crosses_call(&[node.extent]) {
                        *free = RegSet::EMPTY;
                    } else if !free.is_empty() {
                        *free = *free - busy.within_short(node.extent);
                    }
                    *site
                }
                // Making a constant where it was defined is no cheaper than making it later.
                Kind::Occurrence(id) if is_constant && survey.liveness.occurrences[id].writes => MEMORY,
                Kind::Occurrence(id) => {
                    self.occurrences.push(SiteId::new(self.sites.len()));
                    let is_copy = !survey.liveness.occurrences[id].needs_register;
                    let copy = is_copy.then(|| (price, pieces.gains(&[id]).particular.first().map(|entry| entry.0)));
                    let is_occurrence = outside == Outside::Memory;
                    self.sites.push(Site { is_occurrence, copy, ..Site::new(members - busy.within_short(node.extent)) })
                }
            };
            let reload = f64::from(load * price);
            if node.is_linked || matches!(node.kind, Kind::Exit(_)) {
                self.sites[site].charge(reload);
            }
            if node.is_linked {
                let (from, before) = (self.site_of_node[index - 1], nodes[index - 1].extent);
                let store = f64::from(if is_changed { store * price } else { 0.0 });
                self.sites[from].charge(store);
                let between = Segment::new(before.end.min(node.extent.start), node.extent.start);
                let mut free = self.sites[from].free & self.sites[site].free;
                if !free.is_empty() {
                    free = free - busy.within(Segment::new(before.start, node.extent.end));
                }
                if !free.is_empty() && (survives_calls || !survey.crosses_call(&[between])) {
                    self.links.push(Link {
                        from,
                        to: site,
                        free,
                        saving: reload + store,
                        has_store: store > 0.0,
                        node: index as u32,
                        next_in: END,
                        next_out: END,
                    });
                }
            }
            is_changed = outside == Outside::Register
                || !matches!(node.kind, Kind::Occurrence(id) if !survey.liveness.occurrences[id].writes);
            self.site_of_node.push(site);
        }
        for node in nodes {
            if let Kind::Entry(bundle) | Kind::Exit(bundle) = node.kind {
                self.site_of_bundle[bundle.index()] = MEMORY;
            }
        }
        self.links.retain_mut(|link| {
            link.free = link.free & self.sites[link.from].free & self.sites[link.to].free;
            !link.free.is_empty()
        });
        self.thread_links();
    }

    fn thread_links(&mut self) {
        self.sites.iter_mut().for_each(|site| (site.first_in, site.first_out) = (END, END));
        for (link, index) in self.links.iter_mut().zip(0..) {
            link.next_in = std::mem::replace(&mut self.sites[link.to].first_in, index);
            link.next_out = std::mem::replace(&mut self.sites[link.from].first_out, index);
        }
    }

    /// The registers of `untried` that are free along the most valuable links. Of those that look alike, only the first.
    fn candidates(&self, pieces: &Pieces, order: &[PhysReg], untried: RegSet) -> impl Iterator<Item = PhysReg> + use<> {
        // A register earns the growth of `total` for as long as it is free, so only a change has to be booked.
        let mut worth = [0.0f64; RegSet::CAPACITY];
        let (mut total, mut earning, mut useful) = (0.0, RegSet::EMPTY, RegSet::EMPTY);
        let mut switch_to = |free: RegSet, total: f64| {
            for reg in ((free - earning) | (earning - free)).iter() {
                worth[usize::from(reg.0)] = total - worth[usize::from(reg.0)];
            }
            earning = free;
        };
        for link in &self.links {
            switch_to(link.free, total);
            let touches_occurrence = self.sites[link.from].is_occurrence | self.sites[link.to].is_occurrence;
            total += if touches_occurrence { 1.0 } else { 0.2 } * link.saving;
            useful |= if touches_occurrence { link.free } else { RegSet::EMPTY };
        }
        switch_to(RegSet::EMPTY, total);
        for site in self.occurrences.iter().map(|&site| &self.sites[site]) {
            if let (Some((price, Some(reg))), None) = (site.copy, site.part)
                && site.free.contains(reg)
            {
                worth[usize::from(reg.0)] += f64::from(price);
            }
        }
        let mut ranked = SmallVec::<[(PhysReg, f32); CANDIDATES + 1]>::new();
        for &reg in order.iter().filter(|&&reg| (useful & untried).contains(reg)) {
            let worth = worth[usize::from(reg.0)] as f32 - pieces.entry_fee(reg);
            let place = ranked.iter().take_while(|other| other.1 > worth).count();
            if place < CANDIDATES && ranked.get(place).is_none_or(|other| other.1 < worth) {
                ranked.insert(place, (reg, worth));
                ranked.truncate(CANDIDATES);
            }
        }
        ranked.into_iter().map(|entry| entry.0)
    }

    /// Leaves the best region that it finds for `reg` in `self.inside`, and returns what that saves.
    fn search(&mut self, reg: PhysReg, outside: Outside) -> f32 {
        let reg = RegSet::single(reg);
        (self.grow(reg, outside) + self.shed(reg)) as f32
    }

    /// Starts with the occurrences, what their results flow into, and all that leads to them. Returns what that saves.
    fn grow(&mut self, reg: RegSet, outside: Outside) -> f64 {
        let Self { sites, links, members, inside, worth, .. } = self;
        inside.reset(false, sites.len());
        members.clear();
        let mut admit = |members: &mut Vec<SiteId>, id: SiteId| {
            if !std::mem::replace(&mut inside[id], true) {
                members.push(id);
            }
        };
        for &id in &self.occurrences {
            let site = &sites[id];
            if site.part.is_none() && site.free.meets(reg) && (site.is_occurrence || site.copy_cost(reg) < 0.0) {
                admit(members, id);
            }
        }
        worth.reset(0.0, sites.len());
        let (mut done, mut gain) = (0, 0.0);
        while let Some(&id) = members.get(done) {
            done += 1;
            let site = &sites[id];
            let mut own = -site.price - f64::from(site.copy_cost(reg));
            for link in follow(links, site.first_in, |link| link.next_in).filter(|link| link.free.meets(reg)) {
                admit(members, link.from);
                own += link.saving;
                worth[link.from] += if link.from == id { 0.0 } else { link.saving };
            }
            worth[id] += own;
            gain += own;
            if site.is_occurrence || outside == Outside::Register {
                for link in follow(links, site.first_out, |link| link.next_out) {
                    if link.free.meets(reg) && (link.has_store || outside == Outside::Register) {
                        admit(members, link.to);
                    }
                }
            }
        }
        gain
    }

    /// Returns what it gains by dropping the sites that are worth nothing.
    fn shed(&mut self, reg: RegSet) -> f64 {
        let Self { sites, links, inside, worth, pending, .. } = self;
        pending.extend(self.members.iter().filter(|&&id| worth[id] <= 0.0));
        pending.iter().for_each(|&id| inside[id] = false);
        let mut gain = 0.0;
        while let Some(id) = pending.pop() {
            gain -= worth[id];
            let mut cut = |link: &Link, other: SiteId| {
                if link.free.meets(reg) {
                    worth[other] -= link.saving;
                    if worth[other] <= 0.0 && std::mem::take(&mut inside[other]) {
                        pending.push(other);
                    }
                }
            };
            follow(links, sites[id].first_in, |link| link.next_in).for_each(|link| cut(link, link.from));
            follow(links, sites[id].first_out, |link| link.next_out).for_each(|link| cut(link, link.to));
        }
        gain
    }
}

#[inline]
fn follow(links: &[Link], first: u32, next: impl Fn(&Link) -> u32) -> impl Iterator<Item = &Link> {
    std::iter::successors(links.get(first as usize), move |link| links.get(next(link) as usize))
}

impl Site {
    fn new(free: RegSet) -> Self {
        Self { free, price: 0.0, is_occurrence: false, copy: None, part: None, first_in: END, first_out: END }
    }

    /// Adds the price of a load or a store, which an occurrence pays when it is outside as well.
    #[inline]
    fn charge(&mut self, price: f64) {
        self.price += if self.is_occurrence { 0.0 } else { price };
    }

    /// What being inside adds to the price of its copy. Outside, the copy is there too, or has become a load or store.
    fn copy_cost(&self, reg: RegSet) -> f32 {
        let Some((price, partner)) = self.copy else { return 0.0 };
        price * (f32::from(self.is_occurrence) - f32::from(partner.is_some_and(|partner| reg.contains(partner))))
    }
}

impl Link {
    fn is_kept(&self, reg: PhysReg, inside: &IndexVec<SiteId, bool>) -> bool {
        inside[self.from] && inside[self.to] && self.free.contains(reg)
    }
}
