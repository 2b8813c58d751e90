//! Finds the part of a piece that gains most from a register which is free only in places.
//!
//! Each bundle and each occurrence is inside the region or not. A link is kept when both its ends are inside and the
//! register is free along it; any other link costs a reload if its end wants a register, and perhaps a store. The
//! search starts from everything that can reach an occurrence, and sheds whatever does not pay for itself.

use smallvec::SmallVec;

use super::nodes::{Kind, Node};
use super::pieces::{PieceId, Pieces};
use super::points::Segment;
use super::split::Partition;
use crate::mc::{PhysReg, RegSet};
use crate::mir::Goal;
use crate::support::graph::Groups;
use crate::support::index::{Idx, IndexVec, index_type};

index_type!(SiteId, "site");

/// Further regions save a few loads in loops, and cost space.
const MAX_REGIONS: usize = 3;
/// How many registers are tried for each region.
const CANDIDATES: usize = 4;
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
#[derive(Clone, Copy, Default)]
struct Site {
    free: RegSet,
    /// It is an occurrence that needs a load or a store when it is outside.
    is_occurrence: bool,
    /// For an operand of a copy, the price of that copy and the register that would make it vanish.
    copy: Option<(f32, Option<PhysReg>)>,
    part: Option<u32>,
}

#[derive(Clone, Copy)]
struct Link {
    from: SiteId,
    to: SiteId,
    /// The registers that are free along it and at both its ends.
    free: RegSet,
    reload: f32,
    store: f32,
    /// The node that it leads to.
    node: u32,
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
    pending: Vec<SiteId>,
}

impl Regions {
    /// Adds to `partition` the regions of `id` that are worth a register.
    pub(super) fn take(&mut self, pieces: &mut Pieces, id: PieceId, nodes: &[Node], partition: &mut Partition) {
        let links_at = self.build(pieces, id, nodes, Outside::Memory);
        let class = pieces.survey.classes[pieces.all[id].web];
        let mut untried = pieces.survey.machine.members(class);
        for _ in 0..if pieces.survey.machine.goal == Goal::Speed { MAX_REGIONS } else { 1 } {
            let mut best = (None, 0.0);
            for reg in self.candidates(pieces, pieces.survey.machine.class(class).order, untried) {
                pieces.fuel.burn(self.links.len());
                let gain = self.search(reg, &links_at, Outside::Memory) - pieces.entry_fee(reg);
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
            for link in
                self.links.iter_mut().filter(|link| self.sites[link.from].part.or(self.sites[link.to].part).is_some())
            {
                link.free = RegSet::EMPTY;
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
        let links_at = self.build(pieces, id, nodes, Outside::Register);
        if self.search(reg, &links_at, Outside::Register) <= 0.01 * pieces.survey.machine.space_price() {
            return false;
        }
        let (inside, outside) = (partition.add_part(Some(reg)), partition.add_part(None));
        for link in &self.links {
            partition.of_link[link.node as usize] = if link.is_kept(reg, &self.inside) { inside } else { outside };
        }
        for (part, &site) in partition.of_node.iter_mut().zip(&self.site_of_node) {
            *part = if self.inside[site] { inside } else { outside };
        }
        true
    }

    /// Returns the links at each site.
    fn build(&mut self, pieces: &Pieces, id: PieceId, nodes: &[Node], outside: Outside) -> Groups<u32> {
        let (survey, web) = (pieces.survey, pieces.all[id].web);
        let (busy, survives_calls) =
            (&pieces.occupancy.masks, survey.machine.class(survey.classes[web]).survives_calls);
        let is_constant = survey.constants.of(web).is_some();
        let (mut load, mut store) = survey.memory_prices(web);
        let writes = survey.liveness.occurrences_of(web).iter().filter(|&&id| survey.liveness.occurrences[id].writes);
        if outside == Outside::Register {
            (load, store) = (1.0, 1.0);
        } else if writes.take(2).count() == 1 {
            store *= SINGLE_DEFINITION_STORE;
        }
        self.sites.reset(Site::default(), 1);
        self.links.clear();
        self.occurrences.clear();
        self.site_of_node.clear();
        self.site_of_bundle.resize(2 * survey.blocks.len(), MEMORY);
        let mut is_changed = false;
        for (index, node) in nodes.iter().enumerate() {
            let price = survey.blocks[node.rank].price;
            let site = match node.kind {
                Kind::Entry(bundle) | Kind::Exit(bundle) => {
                    let site = &mut self.site_of_bundle[bundle.index()];
                    if *site == MEMORY {
                        *site = self.sites.push(Site { free: RegSet::ALL, ..Site::default() });
                    }
                    self.sites[*site].free = self.sites[*site].free - busy.within(node.extent);
                    *site
                }
                // Making a constant where it was defined is no cheaper than making it later.
                Kind::Occurrence(id) if is_constant && survey.liveness.occurrences[id].writes => MEMORY,
                Kind::Occurrence(id) => {
                    self.occurrences.push(SiteId::new(self.sites.len()));
                    let is_copy = !survey.liveness.occurrences[id].needs_register;
                    let copy = is_copy.then(|| (price, pieces.gains(&[id]).particular.first().map(|entry| entry.0)));
                    self.sites.push(Site {
                        free: RegSet::ALL - busy.within(node.extent),
                        is_occurrence: outside == Outside::Memory,
                        copy,
                        part: None,
                    })
                }
            };
            let (reload, at) = (load * price, index as u32);
            if node.is_linked {
                let (from, before) = (self.site_of_node[index - 1], nodes[index - 1].extent);
                let between = Segment::new(before.end.min(node.extent.start), node.extent.start);
                let is_cut = !survives_calls && survey.crosses_call(&[between]);
                let free = if is_cut { RegSet::EMPTY } else { RegSet::ALL - busy.within(between) };
                self.links.push(Link {
                    from,
                    to: site,
                    free,
                    reload,
                    store: if is_changed { store * price } else { 0.0 },
                    node: at,
                });
            } else if let Kind::Exit(_) = node.kind {
                self.links.push(Link { from: MEMORY, to: site, free: RegSet::EMPTY, reload, store: 0.0, node: at });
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
        for link in &mut self.links {
            link.free = link.free & self.sites[link.from].free & self.sites[link.to].free;
        }
        let ends =
            self.links.iter().zip(0..).flat_map(|(link, index)| [(link.from.index(), index), (link.to.index(), index)]);
        Groups::new(self.sites.len(), ends)
    }

    /// The registers of `untried` that are free along the most valuable links. Of those that look alike, only the first.
    fn candidates(&self, pieces: &Pieces, order: &[PhysReg], untried: RegSet) -> SmallVec<[PhysReg; CANDIDATES]> {
        let mut worth = [0.0f32; RegSet::CAPACITY];
        let mut credit =
            |regs: RegSet, amount: f32| (regs & untried).iter().for_each(|reg| worth[usize::from(reg.0)] += amount);
        let (mut useful, mut run) = (RegSet::EMPTY, (RegSet::EMPTY, 0.0));
        for link in &self.links {
            let (from, to) = (&self.sites[link.from], &self.sites[link.to]);
            let free = link.free & untried;
            if free.is_empty() {
                continue;
            }
            if free != run.0 {
                credit(run.0, run.1);
                run = (free, 0.0);
            }
            let touches_occurrence = from.is_occurrence || to.is_occurrence;
            run.1 += if touches_occurrence { 1.0 } else { 0.2 } * (link.reload + link.store);
            useful |= if touches_occurrence { free } else { RegSet::EMPTY };
        }
        credit(run.0, run.1);
        for site in self.occurrences.iter().map(|&site| &self.sites[site]).filter(|site| site.part.is_none()) {
            if let Some((price, Some(reg))) = site.copy {
                credit(RegSet::single(reg) & site.free, price);
            }
        }
        let ranked = order.iter().filter(|&&reg| (useful & untried).contains(reg));
        let mut ranked: SmallVec<[_; 32]> =
            ranked.map(|&reg| (reg, worth[usize::from(reg.0)] - pieces.entry_fee(reg))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.dedup_by_key(|entry| entry.1);
        ranked.iter().take(CANDIDATES).map(|entry| entry.0).collect()
    }

    /// Leaves the best region that it finds for `reg` in `self.inside`, and returns what that saves.
    fn search(&mut self, reg: PhysReg, links_at: &Groups<u32>, outside: Outside) -> f32 {
        let reg = RegSet::single(reg);
        self.grow(reg, links_at, outside);
        self.shed(reg, links_at);
        let mut gain = 0.0;
        for &site in self.members.iter().filter(|&&site| self.inside[site]) {
            gain -= self.sites[site].copy_cost(reg);
            for link in links_at.get(site.index()).iter().map(|&index| &self.links[index as usize]) {
                gain += self.stakes(link, site, reg).0;
            }
        }
        gain
    }

    /// Starts with the occurrences, what their results flow into, and all that leads to them.
    fn grow(&mut self, reg: RegSet, links_at: &Groups<u32>, outside: Outside) {
        self.inside.reset(false, self.sites.len());
        self.members.clear();
        for &id in &self.occurrences {
            let site = &self.sites[id];
            if site.part.is_none() && meet(site.free, reg) && (site.is_occurrence || site.copy_cost(reg) < 0.0) {
                self.inside[id] = true;
                self.members.push(id);
            }
        }
        let mut done = 0;
        while let Some(&site) = self.members.get(done) {
            done += 1;
            for link in links_at.get(site.index()).iter().map(|&index| &self.links[index as usize]) {
                let goes_forward = link.from == site
                    && (outside == Outside::Register || self.sites[site].is_occurrence && link.store > 0.0);
                let next = if goes_forward { link.to } else { link.from };
                if !self.inside[next] && meet(link.free, reg) {
                    self.inside[next] = true;
                    self.members.push(next);
                }
            }
        }
    }

    fn shed(&mut self, reg: RegSet, links_at: &Groups<u32>) {
        self.pending.clone_from(&self.members);
        while let Some(site) = self.pending.pop() {
            if !self.inside[site] || self.sites[site].is_occurrence && self.sites[site].copy.is_none() {
                continue;
            }
            let links = links_at.get(site.index()).iter().map(|&index| &self.links[index as usize]);
            let worth: f32 =
                links.clone().map(|link| self.stakes(link, site, reg)).map(|(own, other)| own + other).sum();
            if worth <= self.sites[site].copy_cost(reg) {
                self.inside[site] = false;
                let neighbours = links.filter(|link| meet(link.free, reg)).map(|link| link.other_end(site));
                self.pending.extend(neighbours.filter(|&other| self.inside[other]));
            }
        }
    }

    /// What `link` saves at `site`, an end that is inside, and what its other end would then have to pay without it.
    #[inline]
    fn stakes(&self, link: &Link, site: SiteId, reg: RegSet) -> (f32, f32) {
        let other = link.other_end(site);
        let (here, there) = match link.from == site {
            // A link from a bundle to itself is listed twice.
            _ if other == site => (0.5 * (link.store + link.reload), 0.0),
            true => (link.store, link.reload),
            false => (link.reload, link.store),
        };
        let outside = if self.sites[site].is_occurrence { here } else { 0.0 };
        if self.inside[other] && meet(link.free, reg) { (outside, there) } else { (outside - here, 0.0) }
    }
}

#[inline]
fn meet(first: RegSet, second: RegSet) -> bool {
    !(first & second).is_empty()
}

impl Site {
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

    fn other_end(&self, site: SiteId) -> SiteId {
        if self.from == site { self.to } else { self.from }
    }
}
